"""Nim. Take any number from one heap. Whoever takes the last wins.

By Bouton's rule, the first seat loses if `last` is 7, and otherwise wins.
"""

from assay.kit import Game, Move, Numbers, option


class Nim(Game, seats=2):
    last = option(7, 1, 15, "The fourth heap.")

    heap = Numbers(4)

    A = Move("takes {number} from A")
    B = Move("takes {number} from B")
    C = Move("takes {number} from C")
    D = Move("takes {number} from D")

    def set_up(game):
        for heap, size in enumerate((1, 3, 5, game.last)):
            game.heap[heap] = size

    def moves(game):
        for heap, kind in enumerate((game.A, game.B, game.C, game.D)):
            for number in range(1, game.heap[heap] + 1):
                game.offer(kind, number=number)

    def play(game, move):
        game.heap[move.kind - game.A] -= move.number
        if game.heap.sum():
            game.next_turn()
        else:
            game.win(game.seat)
