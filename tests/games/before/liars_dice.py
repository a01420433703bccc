"""Liar's Dice with one die each. Raise the bid or call it a lie. Sixes are wild."""

# Truth: first seat's value -7/258, so it wins 48.64%.
from assay.kit import Game, Move, Number, Numbers, PerSeat, counter


class Liar(Game, seats=(2, 2)):
    die = PerSeat(secret=True)
    bid = Number()
    said = Numbers(12)

    BID = Move("bids {number}")
    CALL = Move("calls it a lie")

    bluffs = counter("Last bids on a face that the bidder does not hold.")

    def set_up(game):
        for seat in range(2):
            game.die[seat] = game.roll(6)

    def guess(game):
        game.die[1 - game.seat] = game.roll(6)

    def moves(game):
        for bid in range(game.bid + 1, 13):
            game.offer(game.BID, number=bid)
        if game.bid > 0:
            game.offer(game.CALL)

    def play(game, move):
        if move.kind == game.BID:
            game.bid = move.number
            game.said[move.number - 1] = 1
            game.next_turn()
            return
        need, face, have = (game.bid - 1) // 6 + 1, (game.bid - 1) % 6 + 1, 0
        for seat in range(2):
            have += game.die[seat] == face or game.die[seat] == 6
        game.bluffs += game.die[1 - game.seat] != 6 and game.die[1 - game.seat] != face
        game.win(1 - game.seat if have >= need else game.seat)
