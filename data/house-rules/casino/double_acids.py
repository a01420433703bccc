"""An acid scores double."""


def points(view, move, params):
    return move.points if move.text("class") == "acid" else 0
