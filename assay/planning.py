"""From a study to a plan: every arm checked and numbered, before anything is played or written."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from assay.studies import Grid, LineUp, Study
from assay.values import MOST_ARMS
from sim.arms import Arm
from sim.errors import InputError
from sim.plans import Plan
from strategies.specs import read_strategy

FEWEST_SEATS = 2


def plan_study(study: Study, command: str = "") -> Plan:
    size = sum(math.prod(map(len, g.vary.values())) * len(g.line_ups) for g in study.grids)
    if size > MOST_ARMS:
        raise InputError(f"That is {size:,} arms; the limit is {MOST_ARMS:,}. Vary fewer values.")
    arms: list[Arm] = []
    deals = []
    files: dict[Any, Any] = {}
    for grid, varied, place, line_up in _cells(study):
        seats = {"seats": max(len(line_up.strategies), FEWEST_SEATS)}
        variant = study.game.variant({**seats, **grid.settings, **varied}, files)
        if len(line_up.strategies) > variant.seats:
            raise InputError(
                f"The line-up {','.join(line_up.strategies)} is too long for {variant.seats} seats."
            )
        specs = [read_strategy(text, variant, line_up.folder) for text in line_up.strategies]
        strategies = tuple(specs[seat % len(specs)] for seat in range(variant.seats))
        arm = Arm(len(arms), variant, strategies, grid.name, varied, place, grid.equal_length)
        arms.append(arm)
        deals.append(-(-(line_up.games or grid.games) // arm.rotations))
    return Plan(
        arms=arms,
        deals=deals,
        seed=study.seed,
        logged_games=study.logged_games,
        title=study.title,
        command=command,
        study=study.text,
        settings={"thresholds": study.thresholds},
    )


def _cells(study: Study) -> Iterator[tuple[Grid, dict[str, Any], int, LineUp]]:
    for grid in study.grids:
        for values in product(*grid.vary.values()):
            for place, line_up in enumerate(grid.line_ups):
                yield grid, dict(zip(grid.vary, values, strict=True)), place, line_up
