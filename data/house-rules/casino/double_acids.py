"""An acid scores double.

ru: Кислота приносит вдвое больше очков.

fr: Un acide rapporte le double.
"""


def points(view, move, params):
    return move.points if move.text("class") == "acid" else 0
