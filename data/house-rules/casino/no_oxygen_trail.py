"""Oxygen may not be trailed, unless the hand holds nothing else."""


def allows(view, move, params):
    trails_oxygen = move.is_trail and move.from_hand["O"] > 0
    return not trails_oxygen or view.hand["O"] == view.hand.sum()
