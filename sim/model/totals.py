"""Integer totals by bucket: what is kept of every game, and what every figure is made from.

A deal's bucket is its number modulo BUCKETS. Intervals come from how much the buckets differ.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

BUCKETS = 256
# Counters with no more keys than this are read for every arm.
SHORT_COUNTER = 8
# A win in units that any number of seats can share equally.
WHOLE_WIN = 420
# How many bits each seat has, from the lowest up, in a game's `teams` and `factions`.
TEAM_BITS, FACTION_BITS = 4, 8
# A share of a game's length, in whole units.
WHOLE_GAME = 10**9
# Chances of winning are sorted into this many bands, to compare each band with the wins that
# followed.
CHANCE_BANDS = 10
# Where each bar of a count by turns or rounds begins; the last has no end.
LENGTH_STEPS = (*range(100), *range(100, 500, 10), *range(500, 5001, 100))
# The turns or rounds in each of those bars but the last.
LENGTH_SPANS = tuple(range(start, stop) for start, stop in pairwise(LENGTH_STEPS))

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Count:
    """One counter. `values` has a column for each key, and a row for each bucket (or just one)."""

    keys: tuple[str, ...]
    values: NDArray[np.int64]

    def __getitem__(self, key: object) -> NDArray[np.int64]:
        """The buckets of one key. Keys that never counted anything are not kept, and give 0."""
        column = self._columns.get(str(key))
        return np.zeros(len(self.values), np.int64) if column is None else self.values[:, column]

    def __add__(self, other: "Count") -> "Count":
        if self.keys == other.keys:
            return Count(self.keys, self.values + other.values)
        keys = tuple(dict.fromkeys(other.keys + self.keys))
        return Count(keys, self._values_of(keys) + other._values_of(keys))

    def _values_of(self, keys: Sequence[str]) -> NDArray[np.int64]:
        """The columns of these keys, with zeros for those that it lacks."""
        ending_in_zeros = np.pad(self.values, ((0, 0), (0, 1)))
        return ending_in_zeros[:, [self._columns.get(key, -1) for key in keys]]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.keys)}

    @cached_property
    def all(self) -> NDArray[np.int64]:
        """The buckets, over all keys together."""
        return np.asarray(self.values.sum(axis=1))

    def without_zeros(self) -> "Count":
        """The counter without the keys that counted nothing.

        A short counter is kept whole. If it were missing, reading it would load the long counters.
        """
        kept = np.flatnonzero(self.values.any(axis=0) | (len(self.keys) <= SHORT_COUNTER))
        return Count(tuple(self.keys[column] for column in kept), self.values[:, kept])

    def by_key(self) -> dict[str, int]:
        return dict(zip(self.keys, self.values.sum(axis=0).tolist(), strict=True))


Totals = dict[str, Count]


def add_totals(first: Totals, second: Totals) -> Totals:
    return first | {name: first[name] + n if name in first else n for name, n in second.items()}


def as_stored(totals: Totals) -> Totals:
    """The totals as the database gives them back, without long counters' empty keys."""
    counts = {name: count.without_zeros() for name, count in totals.items()}
    return {name: count for name, count in counts.items() if count.keys}


@dataclass(frozen=True)
class Chunk:
    """The results of a range of whole deals of one arm."""

    arm: int
    deals: range
    games: Columns
    moves: Columns | None
    totals: Totals
    seconds: float

    @property
    def logged_moves(self) -> int:
        return len(self.moves["game"]) if self.moves else 0

    @property
    def nbytes(self) -> int:
        """The memory that its rows take."""
        return sum(
            column.nbytes for rows in (self.games, self.moves or {}) for column in rows.values()
        )


def unpacked(packed: Any, bits: int, seat: Any) -> Any:
    """A seat's part of a game's `teams` or `factions`. It works on arrays too."""
    return packed >> bits * seat & (1 << bits) - 1


def pair_key(first: str, second: str) -> str:
    """The key of a counter that goes by two card moves."""
    return f"{first} > {second}"
