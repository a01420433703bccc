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
    def logged_moves(self) -> int:
        return len(self.moves["game"]) if self.moves else 0

    @property
    def nbytes(self) -> int:
        """The memory that its rows take."""
        return sum(
            column.nbytes for rows in (self.games, self.moves or {}) for column in rows.values()
        )
