"""Counters that the play loop adds to, and the totals by bucket that they become.

Games that share a deal are not independent, so intervals are taken over buckets of whole deals.
Every figure is a ratio of integer totals, which add up the same in any order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.lanes import LANE_BYTES, aligned, padded
from sim.compiled.structs import Grid, Row, Struct
from sim.model.game import Variant
from sim.model.totals import LENGTH_STEPS, Count, Totals
from sim.play.house import COUNTERS

CARD_LANES = 32  # counts by kind of card are added this many at a time


@dataclass(frozen=True)
class Keys:
    """The names of one row of counters. Long rows may skip the buckets, to save time."""

    names: Sequence[str | None]  # None for a cell that is only there to be written
    by_bucket: bool = True


class Counters(Struct):
    """A struct of counters.

    Each number field of a subclass is a counter, and so is each array that is given `Keys`. Other
    fields, passed as `workspace`, are only working memory.
    """

    _bucketed: dict[str, slice]
    cells: Row[np.int64]  # every bucketed counter, end to end; the struct's own numbers first

    def __init__(self, keys: Mapping[str, Keys], **workspace: Any) -> None:
        numbers = [name for name, field in self._fields.items() if field.is_number]
        self._keys = {name: Keys([""]) for name in numbers} | dict(keys)
        self._arguments = keys, workspace
        first_number = self._below
        self._bucketed, end = {}, 0
        for name, row in self._keys.items():
            if row.by_bucket:
                if len(row.names) % CARD_LANES == 0:  # starts on a cache line, for `add_to`
                    end = padded(first_number + end, LANE_BYTES // 8) - first_number
                self._bucketed[name] = slice(end, end := end + len(row.names))
        words = aligned(np.zeros(first_number + end, np.int64))
        cells = words[first_number:]
        rows = {
            name: cells[self._bucketed[name]]
            if row.by_bucket
            else np.zeros(len(row.names), np.int64)
            for name, row in keys.items()
        }
        super().__init__(words, cells=cells, **rows, **workspace)

    def with_all_buckets(self) -> Self:
        """Empty counters like these, in which no row skips the buckets."""
        keys, workspace = self._arguments
        return type(self)({n: replace(k, by_bucket=True) for n, k in keys.items()}, **workspace)

    def totals(self, by_bucket: Grid[np.int64]) -> Totals:
        """Name the columns of `by_bucket`, whose rows are `cells` at the end of each bucket."""
        totals = {}
        for name, row in self._keys.items():
            cells = self._bucketed.get(name)
            values = by_bucket[:, cells] if cells else getattr(self, name)[None]
            if None in row.names:
                values = values[:, [key is not None for key in row.names]]
            totals[name] = Count(tuple(key for key in row.names if key is not None), values)
        return totals


class Tally(Counters):
    """The counters of every game; a game's own tally adds more. Meanings: docs/database.md."""

    seat_wins: Row[np.int64]
    place_wins: Row[np.int64]
    seat_points: Row[np.int64]
    place_points: Row[np.int64]
    endings: Row[np.int64]
    lengths: Row[np.int64]
    round_checkpoints: Row[np.int64]
    round_gaps: Row[np.int64]
    opening_copies: Row[np.int64]
    opening_copies_squared: Row[np.int64]
    opening_wins: Row[np.int64]
    house: Row[np.int64]  # by a house's counter, then rule
    deals: int
    games: int
    turns: int
    decisions: int
    scoring_turns: int
    options: int
    rich_decisions: int
    dry_decisions: int
    lead_changes: int
    draws: int
    decided_games: int
    decided_at: int
    margin: int
    comeback_games: int
    comebacks: int
    deals_won_by_one_seat: int

    def totals(self, by_bucket: Grid[np.int64]) -> Totals:
        totals = super().totals(by_bucket)
        house = totals.pop("house")
        rules = tuple(dict.fromkeys(key.partition(":")[2] for key in house.keys))
        for name, values in zip(COUNTERS, np.split(house.values, len(COUNTERS), 1), strict=True):
            totals |= {f"house_{name}": Count(rules, values)} if rules else {}
        return totals


@compiled
def close_bucket(counters: Counters, bucket: Row[np.int64]) -> None:
    """Move the counts so far into a bucket's row, and start again from 0."""
    for cell in range(len(counters.cells)):
        bucket[cell] = counters.cells[cell]
        counters.cells[cell] = 0


def in_lanes(names: Sequence[str]) -> list[str | None]:
    """Names by kind of card, for a row that is added to CARD_LANES at a time."""
    return [*names, *[None] * (padded(len(names), CARD_LANES) - len(names))]


def common_keys(variant: Variant, cards: Sequence[str]) -> dict[str, Keys]:
    """The keys of the rows of `Tally`. `cards` names each kind of card."""
    seats, rules = variant.seats, [rule.name for rule in variant.house_rules]
    by_seat = Keys([str(seat) for seat in range(seats)])
    by_length = Keys([str(step) for step in LENGTH_STEPS])
    by_seat_and_card = Keys(
        [name for seat in range(seats) for name in in_lanes([f"{seat}:{card}" for card in cards])]
    )
    return {
        **dict.fromkeys(("seat_wins", "place_wins", "seat_points", "place_points"), by_seat),
        **dict.fromkeys(("lengths", "round_checkpoints", "round_gaps"), by_length),
        **dict.fromkeys(
            ("opening_copies", "opening_copies_squared", "opening_wins"), by_seat_and_card
        ),
        "endings": Keys(variant.endings),
        "house": Keys([f"{counter}:{rule}" for counter in COUNTERS for rule in rules]),
    }
