"""Clearing the table earns a bonus."""

PARAMS = {"bonus": 5}


def points(view, move, params):
    if move.is_capture and move.from_table.sum() == view.table.sum() > 0:
        return params["bonus"]
    return 0
