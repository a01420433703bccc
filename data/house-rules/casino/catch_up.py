"""A player who ends a turn far behind the leader draws an extra card, a few times a game."""

PARAMS = {"behind": 20, "times": 3}


def after_turn(game, params):
    seat = game.seat
    used = game.recall(seat, "extra cards")
    if game.scores.max() - game.scores[seat] >= params["behind"] and used < params["times"]:
        game.draw(seat, 1)
        game.remember(seat, "extra cards", used + 1)
