"""Tells from a game's file whether greedy players have anything to go by."""

import ast
from functools import cache

from sim.model.game import GameSpec

GREEDY, RANDOM = "greedy", "random"
POINTS_PLACE = 5  # of `points` among the arguments of `offer`, from 0


def is_greedy_random(game: GameSpec) -> bool:
    """Whether this is a one-file game that never gives a move `points`.

    The counters cannot tell, since they miss points below zero, which greedy does avoid.
    """
    return game.file is not None and not _gives_points(game.file.source)


@cache
def _gives_points(source: str) -> bool:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return any(
        any(keyword.arg == "points" for keyword in call.keywords)
        or (ast.unparse(call.func).endswith("offer") and len(call.args) > POINTS_PLACE)
        for call in calls
    )
