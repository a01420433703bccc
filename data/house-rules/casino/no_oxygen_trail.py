"""Oxygen may not be trailed, unless the hand holds nothing else.

ru: Кислород нельзя выкладывать на стол, если на руке есть другие карты.

fr: On ne peut poser un oxygène sur la table que si l’on n’a rien d’autre en main.
"""


def allows(view, move, params):
    trails_oxygen = move.is_trail and move.from_hand["O"] > 0
    return not trails_oxygen or view.hand["O"] == view.hand.sum()
