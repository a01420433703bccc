"""Clearing the table earns a bonus of {bonus}.

ru: Кто забирает со стола все карты, получает премиальные очки: {bonus}.

fr: Vider la table rapporte un bonus de {bonus}.
"""

PARAMS = {"bonus": 5}


def points(view, move, params):
    if move.is_capture and move.from_table.sum() == view.table.sum() > 0:
        return params["bonus"]
    return 0
