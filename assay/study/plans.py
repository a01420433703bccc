"""From a study to a plan: every arm checked and numbered, before anything is played or written."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any

from assay.study.grids import Grid, LineUp
from assay.study.precision import FIRST_CHECK, check_precision
from assay.study.studies import Study
from assay.study.values import MOST_ARMS
from sim.errors import InputError
from sim.model.plan import Arm, Plan, Settings
from strategies.specs import read_strategy

FEWEST_SEATS = 2

Seating = tuple[str, ...]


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
        arms,
        deals,
        study.seed,
        study.logged_games,
        study.title,
        command,
        study.text,
        Settings(**settings),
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


def seatings(entrants: Sequence[str], seats: int, *, field: bool) -> list[Seating]:
    """Round robin; or, with `field`, the first entrant against a table of each of the others."""
    if len(entrants) < 2:
        raise InputError("A tournament needs two strategies or more, as in: greedy random.")
    if twice := [name for name in entrants if entrants.count(name) > 1]:
        raise InputError(f"The tournament names '{twice[0]}' twice.")
    if field:
        return [(entrants[0], *[other] * (seats - 1)) for other in entrants[1:]]
    if math.comb(len(entrants), seats) > MOST_ARMS:
        raise InputError(
            f"That tournament has over {MOST_ARMS:,} tables. Enter fewer strategies, or use "
            "--field."
        )
    if len(entrants) < seats:
        return [each for pair in combinations(entrants, 2) for each in _split_tables(*pair, seats)]
    return [
        tuple(table[place] for place in order)
        for table in combinations(entrants, seats)
        for order in _balanced_orders(seats)
    ]


def _balanced_orders(seats: int) -> list[tuple[int, ...]]:
    """Orders around a table in which everyone follows everyone else equally often.

    Walecki's construction: one player sits still, and the rest zigzag around a turning ring.
    """
    ring = seats - 1
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(ring)]
    turns = [[1 + (start + offset) % ring for offset in zigzag] for start in range(ring)]
    return sorted({(0, *order) for turn in turns for order in (turn, turn[::-1])})


def _split_tables(first: str, second: str, seats: int) -> list[Seating]:
    """Too few entrants to fill a table: two share it, with as many seats each over all."""
    in_turn = tuple((first, second)[seat % 2] for seat in range(seats))
    if seats % 2:
        return [in_turn, tuple(first if name == second else second for name in in_turn)]
    return [in_turn, (first,) * (seats // 2) + (second,) * (seats // 2)]
