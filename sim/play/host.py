"""What a game supplies so that people can watch it and play it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sim.model.scenes import Cell, Scene
from sim.play.stepper import Decision, Stepper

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


@dataclass(frozen=True)
class PartialMove:
    """What a seat is told of another's move that it could not wholly see."""

    words: str
    remark: str = ""  # what it did see


# For a move and another seat: what that seat is told of it, or None if it is told everything.
MoveFilter = Callable[[Decision, int], PartialMove | None]


class RefusedError(Exception):
    """Typed words that are no legal move. The message says why, in the rules' terms."""


class Host(Protocol):
    """Shows one variant to people, and understands them. It leaves a stepper as it found it."""

    board: Sequence[Cell]  # empty for a game without one
    has_menu: bool  # whether the hint is shown unasked, as the way to choose a move
    aim: str  # how the game is won, in a sentence
    rules: Sequence[str] = ()  # any further paragraphs on how it is played
    card_notes: Mapping[str, str] = {}  # by a card's name: what is printed on it
    phrases: Mapping[str, str]  # what a person can type, by example, and what each does

    def scene(self, stepper: Stepper, seat: int | None = None) -> Scene:
        """The table as a seat knows it, or with no seat as it really is."""

    def move_filter(self, stepper: Stepper) -> MoveFilter:
        """Call this before a move, and its result straight after, for each move then revealed."""
        return lambda made, seat: None

    def read_move(self, stepper: Stepper, typed: str) -> ParsedInput:
        """What the seat to move could mean. Raises RefusedError if that is nothing legal."""

    def touched_by(self, stepper: Stepper, move: Mapping[str, Any]) -> list[tuple[str, str]]:
        """What a person would point at for a legal move: a spread's label, and an item of it.

        The label is "board" for a cell, and "" for a card wherever it lies.
        """

    def hint(self, stepper: Stepper, about: str) -> list[str]:
        """What is within the mover's reach, or the hint table's entry for `about`, if given."""
