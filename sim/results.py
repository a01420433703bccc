"""What comes of playing a chunk."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from sim.totals import Totals

Columns = dict[str, NDArray[Any]]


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
    def rows(self) -> int:
        return sum(len(columns["game"]) for columns in (self.games, self.moves) if columns)
