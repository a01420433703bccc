"""A heavy atom may decay, and its builder then loses the star that it earned."""

PARAMS = {"protons": 55, "chance": 0.5}


def after_move(game, move, params):
    if move.number("protons") >= params["protons"] and game.chance(params["chance"]):
        game.take_star(game.seat, move.star)
