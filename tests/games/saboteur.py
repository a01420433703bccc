"""Dig the tunnel in three rounds. One player is secretly a saboteur, who wins if it is not dug."""

from assay.kit import Game, Move, Number, PerSeat, option


class Saboteur(Game, seats=(3, 5), teams=("miners", "saboteur")):
    length = option(4, 1, 9, "How far each miner must dig.")
    is_first = option(False, help="Whether the saboteur is always in the first seat.")

    is_saboteur = PerSeat(secret=True)
    dug = Number()

    DIG = Move("digs")
    BLAST = Move("blasts")
    BLOCK = Move("blocks the tunnel", secret="digs")

    def set_up(game):
        game.is_saboteur[0 if game.is_first else game.roll(game.seats) - 1] = 1

    def guess(game):
        if not (game.is_saboteur[game.seat] or game.is_first):
            saboteur = (game.seat + game.roll(game.seats - 1)) % game.seats
            for seat in range(game.seats):
                game.is_saboteur[seat] = int(seat == saboteur)

    def team(game, seat):
        return game.is_saboteur[seat]

    def moves(game):
        game.offer(game.DIG)
        game.offer(game.BLAST)
        if game.is_saboteur[game.seat]:
            game.offer(game.BLOCK)

    def play(game, move):
        if move.kind == game.DIG:
            game.dug += 1
        elif move.kind == game.BLAST:
            game.dug += game.roll(6) - 2
        else:
            game.dug -= game.roll(2) - 1
        game.scores[game.seat] += move.kind == game.BLAST
        if game.turn < 3 * game.seats:
            game.next_turn()
        else:
            game.win("miners" if game.dug >= game.length * (game.seats - 1) else "saboteur")
