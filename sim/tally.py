"""Counters that the play loop adds to, and the totals by bucket that they become.

Games that share a deal are not independent, so intervals are taken over buckets of whole deals.
Every figure is a ratio of integer totals, which add up the same in any order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.compiled.structs import Grid, Row, Struct
from sim.totals import LENGTH_STEPS, Count, Totals


@dataclass(frozen=True)
class Keys:
    """The names of one row of counters. Long rows that need no interval skip the buckets."""

    names: Sequence[str]
    by_bucket: bool = True


class Tally(Struct):
    """The counters of every game; a game's own tally adds more. Meanings: docs/database.md."""

    _bucketed: dict[str, slice]
    cells: Row[np.int64]  # every bucketed counter, end to end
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

    def __init__(self, keys: Mapping[str, Keys], **workspace: Any) -> None:
        numbers = [name for name, field in self._fields.items() if field.is_number]
        self._keys = {name: Keys([""]) for name in numbers} | dict(keys)
        self._bucketed, end = {}, 0
        for name, row in self._keys.items():
            if row.by_bucket:
                self._bucketed[name] = slice(end, end := end + len(row.names))
        first_number = self._size - len(numbers)
        words = np.zeros(first_number + end, np.int64)
        cells = words[first_number:]
        rows = {
            name: cells[self._bucketed[name]]
            if row.by_bucket
            else np.zeros(len(row.names), np.int64)
            for name, row in keys.items()
        }
        super().__init__(words, cells=cells, **rows, **workspace)

    def totals(self, by_bucket: Grid[np.int64]) -> Totals:
        """Name the columns of `by_bucket`, whose rows are `cells` at the end of each bucket."""
        return {
            name: Count(
                tuple(row.names),
                by_bucket[:, self._bucketed[name]] if row.by_bucket else getattr(self, name)[None],
            )
            for name, row in self._keys.items()
        }


def common_keys(seats: int, endings: Sequence[str], cards: Sequence[str]) -> dict[str, Keys]:
    by_seat = Keys([str(seat) for seat in range(seats)])
    by_length = Keys([str(step) for step in LENGTH_STEPS])
    by_seat_and_card = Keys([f"{seat}:{card}" for seat in range(seats) for card in cards])
    return {
        **dict.fromkeys(("seat_wins", "place_wins", "seat_points", "place_points"), by_seat),
        **dict.fromkeys(("lengths", "round_checkpoints", "round_gaps"), by_length),
        **dict.fromkeys(
            ("opening_copies", "opening_copies_squared", "opening_wins"), by_seat_and_card
        ),
        "endings": Keys(endings),
    }
