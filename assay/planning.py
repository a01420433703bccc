"""From a study to a plan: every arm checked and numbered, before anything is played or written."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from assay.grids import Grid, LineUp
from assay.stopping import FIRST_CHECK, check_precision
from assay.studies import Study
from assay.tournaments import seatings
from assay.values import MOST_ARMS
from sim.arms import Arm
from sim.errors import InputError
from sim.plans import Plan
from strategies.specs import read_strategy

FEWEST_SEATS = 2


def plan_study(study: Study, command: str = "") -> Plan:
    _check_size(sum(math.prod(map(len, g.vary.values())) * len(g.line_ups) for g in study.grids))
    files: dict[Any, Any] = {}
    cells = [cell for grid in study.grids for cell in _cells(grid, files)]
    _check_size(len(cells))
    arms = [_arm(number, *cell, files) for number, cell in enumerate(cells)]
    games = study.games_by_arm or [line_up.games or grid.games for grid, _, _, line_up in cells]
    if len(games) != len(arms):
        raise InputError(f"games lists {len(games)} numbers, but there are {len(arms)} arms.")
    deals = [-(-n // arm.rotations) for n, arm in zip(games, arms, strict=True)]

    settings: dict[str, Any] = {
        "thresholds": study.thresholds,
        "totals_only": study.totals_only,
        "seconds": study.seconds,
        "tournaments": [grid.name for grid in study.grids if grid.entrants],
    }
    if study.precision:
        check_precision(study.precision, arms)
        settings |= {"precision": study.precision, "most_deals": deals}
        deals = [min(most, FIRST_CHECK) for most in deals]
    return Plan(
        arms, deals, study.seed, study.logged_games, study.title, command, study.text, settings
    )


def _check_size(arms: int) -> None:
    if arms > MOST_ARMS:
        raise InputError(f"That is {arms:,} arms; the limit is {MOST_ARMS:,}. Vary fewer values.")


def _cells(grid: Grid, files: dict[Any, Any]) -> Iterator[tuple[Grid, dict[str, Any], int, LineUp]]:
    for values in product(*grid.vary.values()):
        varied = dict(zip(grid.vary, values, strict=True))
        line_ups = grid.line_ups
        if grid.entrants:
            line_ups = _tables(grid, grid.game.variant({**grid.settings, **varied}, files).seats)
        for place, line_up in enumerate(line_ups):
            yield grid, varied, place, line_up


def _tables(grid: Grid, seats: int) -> list[LineUp]:
    """A table plays as few games as its slowest entrant was given."""
    names = [entrant.strategies[0] for entrant in grid.entrants]
    limits = {entrant.strategies[0]: entrant.games for entrant in grid.entrants}
    return [
        LineUp(
            table, grid.entrants[0].folder, min(filter(None, map(limits.get, table)), default=None)
        )
        for table in seatings(names, seats, field=grid.against_field)
    ]


def _arm(
    number: int,
    grid: Grid,
    varied: dict[str, Any],
    place: int,
    line_up: LineUp,
    files: dict[Any, Any],
) -> Arm:
    seats = {"seats": max(len(line_up.strategies), FEWEST_SEATS)}
    variant = grid.game.variant({**seats, **grid.settings, **varied}, files)
    if len(line_up.strategies) > variant.seats:
        raise InputError(
            f"The line-up {','.join(line_up.strategies)} is too long for {variant.seats} seats."
        )
    specs = {
        text: read_strategy(text, variant, line_up.folder)
        for text in dict.fromkeys(line_up.strategies)
    }
    names = line_up.strategies * variant.seats
    strategies = tuple(specs[name] for name in names[: variant.seats])
    return Arm(number, variant, strategies, grid.name, varied, place, grid.equal_length)
