"""Roll a die as often as you dare, and hold to bank the total. A 1 loses it.

A 1, or holding, ends your turn. The first to bank the target wins.
"""

from assay.kit import Game, Move, Number, counter, option


class Pig(Game, seats=(2, 7)):
    target = option(100, 1, 10_000, "The score that wins.")

    at_stake = Number()

    ROLL = Move("rolls")
    HOLD = Move("holds")

    busts = counter("Turns that end with a 1.")

    def moves(game):
        game.offer(game.ROLL)
        game.offer(game.HOLD, points=game.at_stake)

    def play(game, move):
        if move.kind == game.HOLD:
            game.scores[game.seat] += game.at_stake
            if game.scores[game.seat] >= game.target:
                game.end()
            game.pass_the_die()
            return
        die = game.roll(6)
        game.say("a {number}", number=die)
        if die == 1:
            game.busts += 1
            game.pass_the_die()
        else:
            game.at_stake += die

    def pass_the_die(game):
        game.at_stake = 0
        game.next_turn()
