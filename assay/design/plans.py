"""From a study to a plan: every arm checked and numbered, before anything is played or written.

A tournament's seatings are worked out here too.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from assay.design.grids import LineUp, StudyGrid
from assay.design.limits import KeepTable, all_card_numbers, changeable, deck_columns
from assay.design.precision import FIRST_CHECK, check_precision
from assay.design.studies import Study
from assay.design.values import MOST_ARMS
from sim.errors import InputError
from sim.model.file_cache import FileCache
from sim.model.options import HOUSE_RULES, rule_files
from sim.model.plan import Arm, Plan, Settings

Seating = tuple[str, ...]  # a strategy's name for each seat


def plan_study(study: Study) -> Plan:
    """Read a study's files, and make an arm of each variant with each line-up."""
    _check_size(sum(grid.cell_count * len(grid.line_ups) for grid in study.grids))
    file_cache = FileCache()
    places = [
        (grid, varied, place, line_up)
        for grid in study.grids
        for varied in grid.cells()
        for place, line_up in enumerate(_line_ups(grid, varied, file_cache))
    ]
    _check_size(len(places))
    # Warnings about a spreadsheet come from its first reading. House rules may use more of its
    # columns, so variants that have them are read first.
    cells = [(grid.game, grid.settings_with(varied, each)) for grid, varied, _, each in places]
    reading_order = sorted(range(len(cells)), key=lambda n: not _has_house_rules(cells[n][1]))
    variants = {
        n: cells[n][0].variant(cells[n][1], places[n][0].file_cache or file_cache)
        for n in reading_order
    }
    if len({game.name for game, _ in cells}) < len({game.file or game.name for game, _ in cells}):
        raise InputError("Two of the games are files of the same name. Rename one.")
    arms: list[Arm] = []
    for number, (grid, varied, place, line_up) in enumerate(places):
        variant = variants[number]
        strategies = line_up.seated(variant)
        arms.append(Arm(number, variant, strategies, grid.name, varied, place, grid.equal_length))
    games = study.games_by_arm or [line_up.games or grid.games for grid, _, _, line_up in places]
    if len(games) != len(arms):
        raise InputError(f"games lists {len(games)} numbers, but there are {len(arms)} arms.")
    deals = [-(-n // arm.rotations) for n, arm in zip(games, arms, strict=True)]

    settings: dict[str, Any] = {
        "thresholds": study.thresholds,
        "totals_only": study.totals_only,
        "seconds": study.seconds,
        "tournaments": [grid.name for grid in study.grids if grid.entrants],
    }
    settings |= {key: v for key in ("ignore", "change", "keep") if (v := getattr(study, key))}
    if study.change:
        deck = all_card_numbers(arms[0].variant)
        parameters = changeable(study.change, arms[0].variant, deck)
        deck_columns(deck, parameters, KeepTable.read(dict(study.keep)))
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
        study=study.text,
        settings=Settings(**settings),
    )


def _has_house_rules(settings: dict[str, Any]) -> bool:
    return bool(rule_files(settings.get(HOUSE_RULES, [])))


def _check_size(arms: int) -> None:
    if arms > MOST_ARMS:
        raise InputError(f"That is {arms:,} arms; the limit is {MOST_ARMS:,}. Vary fewer values.")


def _line_ups(grid: StudyGrid, varied: dict[str, Any], file_cache: FileCache) -> Sequence[LineUp]:
    """A grid's line-ups. At a tournament's table, the entrant with fewest games sets the number."""
    if not grid.entrants:
        return grid.line_ups
    variant = grid.game.variant(
        grid.settings_with(varied, *grid.entrants[:1]), grid.file_cache or file_cache
    )
    # Where the teams are equal, an entrant takes all the seats of one.
    sides = len(variant.sides) if variant.has_equal_sides else variant.seats
    names = [entrant.strategies[0] for entrant in grid.entrants]
    limits = {entrant.strategies[0]: entrant.games for entrant in grid.entrants}
    stored = {name: spec for entrant in grid.entrants for name, spec in entrant.stored.items()}
    folder = grid.entrants[0].folder
    return [
        LineUp(table, folder, min(filter(None, map(limits.get, table)), default=None), stored)
        for table in seatings(
            names, 1 if variant.is_cooperative else sides, field=grid.against_field
        )
    ]


def seatings(entrants: Sequence[str], seats: int, *, field: bool) -> list[Seating]:
    """Round robin; or, with `field`, the first entrant against a table of each of the others.

    With one seat, each entrant has a table to itself.
    """
    if len(entrants) < 2:
        raise InputError("A tournament needs two strategies or more, as in: greedy random.")
    if twice := [name for name in entrants if entrants.count(name) > 1]:
        raise InputError(f"The tournament names '{twice[0]}' twice.")
    if seats == 1:
        return [(name,) for name in entrants]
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
    """Two seatings of two entrants at a larger table, which give each as many seats in all."""
    in_turn = tuple((first, second)[seat % 2] for seat in range(seats))
    if seats % 2:
        return [in_turn, tuple(first if name == second else second for name in in_turn)]
    return [in_turn, (first,) * (seats // 2) + (second,) * (seats // 2)]
