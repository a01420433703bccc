"""What the table looks like at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Spread:
    """Things that lie side by side, such as a hand."""

    label: str
    items: Sequence[str]
    seat: int | None = None  # whose they are; None for the middle of the table
    look: Literal["cards", "pieces", "words"] = "cards"
    is_secret: bool = False  # from the other seats


@dataclass(frozen=True)
class Cell:
    """A place on a board. Rows and columns count from 1."""

    name: str
    row: int
    column: int
    note: str = ""
    is_goal: bool = False


@dataclass(frozen=True)
class Scene:
    """The table at one moment. A game's whole scenes all have the same spreads, in one order."""

    spreads: Sequence[Spread]
    pawns: Mapping[str, int] = field(default_factory=dict)  # a cell's name → the seat that has it

    def seen_by(self, seat: int | None) -> "Scene":
        """The scene with the other seats' secrets face down. With no seat, it is left whole."""
        spreads = [
            replace(spread, items=[""] * len(spread.items))
            if spread.is_secret and seat not in (None, spread.seat)
            else spread
            for spread in self.spreads
        ]
        return replace(self, spreads=spreads)
