"""Whoever builds a noble gas plays again."""

NOBLE_GASES = ["He", "Ne", "Ar", "Kr", "Xe", "Rn"]


def after_move(game, move, params):
    if move.symbol in NOBLE_GASES:
        game.play_again()
