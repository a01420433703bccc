"""Whoever builds a noble gas plays again.

ru: Кто построил благородный газ, ходит ещё раз.

fr: Qui construit un gaz noble rejoue.
"""

NOBLE_GASES = ["He", "Ne", "Ar", "Kr", "Xe", "Rn"]


def after_move(game, move, params):
    if move.symbol in NOBLE_GASES:
        game.play_again()
