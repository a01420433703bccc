"""What a game supplies so that people can watch it and play it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from sim.stepping import Sitting

# A follow-up question lists no more ways than this.
MOST_WAYS = 9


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
    """The table at one moment. Every scene of a game has the same spreads, in the same order."""

    spreads: Sequence[Spread]
    pawns: Mapping[str, int] = field(default_factory=dict)  # a cell's name → the seat that has it


@dataclass(frozen=True)
class Way:
    """A legal move that typed words could mean."""

    choices: tuple[int, ...]  # for `Sitting.decide`
    words: str


@dataclass(frozen=True)
class Reading:
    ways: Sequence[Way]  # from one to MOST_WAYS
    others: str = ""  # how to name the ways that were left out, if any were


class RefusedError(Exception):
    """Typed words that are no legal move. The message says why, in the rules' terms."""


class Host(Protocol):
    """Shows one variant to people, and understands them. It leaves a sitting as it found it."""

    @property
    def board(self) -> Sequence[Cell]:
        """Empty for a game without one."""

    @property
    def aim(self) -> str:
        """How the game is won, in a sentence."""

    @property
    def phrases(self) -> Mapping[str, str]:
        """What a person can type, by example, and what each does."""

    def scene(self, sitting: "Sitting") -> Scene: ...

    def read_move(self, sitting: "Sitting", typed: str) -> Reading:
        """What the seat to move could mean. Raises RefusedError if that is nothing legal."""

    def hint(self, sitting: "Sitting", about: str) -> list[str]:
        """What is within the mover's reach, or the hint table's entry for `about`, if given."""
