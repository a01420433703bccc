"""What a game supplies so that people can watch it and play it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sim.model.scenes import Cell, Scene
from sim.play.stepper import Stepper

# A follow-up question lists no more ways than this.
MOST_WAYS = 9


@dataclass(frozen=True)
class MoveMatch:
    """A legal move that typed words could mean."""

    choices: tuple[int, ...]  # for `Stepper.decide`
    words: str


@dataclass(frozen=True)
class ParsedInput:
    """The legal moves that typed words could mean."""

    ways: Sequence[MoveMatch]  # from one to MOST_WAYS
    others: str = ""  # how to name the ways that were left out, if any were


class RefusedError(Exception):
    """Typed words that are no legal move. The message says why, in the rules' terms."""


class Host(Protocol):
    """Shows one variant to people, and understands them. It leaves a stepper as it found it."""

    @property
    def board(self) -> Sequence[Cell]:
        """Empty for a game without one."""

    @property
    def has_menu(self) -> bool:
        """Whether the hint is shown unasked, as the way to choose a move."""

    @property
    def aim(self) -> str:
        """How the game is won, in a sentence."""

    @property
    def phrases(self) -> Mapping[str, str]:
        """What a person can type, by example, and what each does."""

    def scene(self, stepper: Stepper) -> Scene: ...

    def read_move(self, stepper: Stepper, typed: str) -> ParsedInput:
        """What the seat to move could mean. Raises RefusedError if that is nothing legal."""

    def touched_by(self, stepper: Stepper, move: Mapping[str, Any]) -> list[tuple[str, str]]:
        """What a person would point at for a legal move: a spread's label, and an item of it.

        The label is "board" for a cell, and "" for a card wherever it lies.
        """

    def hint(self, stepper: Stepper, about: str) -> list[str]:
        """What is within the mover's reach, or the hint table's entry for `about`, if given."""
