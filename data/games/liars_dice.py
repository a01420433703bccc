"""Each player rolls one die in secret. Raise the bid, or call it a lie.

A bid says that one die, or both, show a face. Sixes count as any face. Any bid of two dice is
higher than any bid of one. After a call, the bidder wins if the bid was true, and else the caller.
"""

from assay.kit import Game, Move, Number, Numbers, PerSeat, counter

WILD = 6


class LiarsDice(Game, seats=2):
    die = PerSeat(secret=True)
    dice_bid = Number()
    face_bid = Number()
    said = Numbers(12)  # which bids have been made, for players to remember

    ONE = Move("bids one {number}")
    TWO = Move("bids two {number}s")
    CALL = Move("calls it a lie")

    bluffs = counter("Last bids on a face that the bidder does not hold.")

    def set_up(game):
        for seat in range(game.seats):
            game.die[seat] = game.roll(6)

    def guess(game):
        game.die[1 - game.seat] = game.roll(6)

    def moves(game):
        for dice, kind in ((1, game.ONE), (2, game.TWO)):
            for face in range(1, 7):
                if (dice, face) > (game.dice_bid, game.face_bid):
                    game.offer(kind, number=face)
        if game.dice_bid:
            game.offer(game.CALL)

    def play(game, move):
        if move.kind == game.CALL:
            game.call()
            return
        game.dice_bid, game.face_bid = 1 if move.kind == game.ONE else 2, move.number
        game.said[6 * (game.dice_bid - 1) + game.face_bid - 1] = 1
        game.next_turn()

    def call(game):
        caller, bidder = game.seat, 1 - game.seat
        for seat in range(game.seats):
            game.say("{seat} has a {number}", seat=seat, number=game.die[seat])
        game.bluffs += not game.fits(bidder)
        is_true = game.fits(bidder) + game.fits(caller) >= game.dice_bid
        game.win(bidder if is_true else caller)

    def fits(game, seat):
        return game.die[seat] in (game.face_bid, WILD)
