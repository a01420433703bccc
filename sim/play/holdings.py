"""What a seat owns, by which a move that builds something up is told from one that does not.

Only a one-file game has holdings. In a built-in one, no move gains anything but points.
"""

from typing import Any

import numpy as np

from sim.compiled.jit import GameStep, compiled
from sim.compiled.structs import Index, Row, Struct
from sim.play.state import State

MOST_PILES = 32  # of one seat, that are looked at


class Holdings(Struct):
    """One seat's piles and numbers at some moment."""

    sizes: Row[np.int64]  # by pile
    n_piles: Index
    numbers: int  # a hash of them


def new_holdings() -> Holdings:
    return Holdings(sizes=np.zeros(MOST_PILES, np.int64))


@GameStep
def note_holdings(state: Any, seat: int, holdings: Holdings) -> None:
    """Write down what a seat owns now."""


@GameStep
def copies_held(state: Any, seat: int, card_move: int) -> int:  # type: ignore[empty-body]
    """How many copies a seat owns of the card of one of `Engine.card_moves`."""


@note_holdings.of(State)
def note_nothing(state: State, seat: int, holdings: Holdings) -> None:
    pass


@copies_held.of(State)
def no_copies(state: State, seat: int, card_move: int) -> int:
    return 0


@compiled
def has_gained_cards(before: Holdings, after: Holdings) -> bool:
    """Whether any of the seat's piles has grown."""
    has_grown = False
    for pile in range(before.n_piles):
        has_grown |= after.sizes[pile] > before.sizes[pile]
    return has_grown


@compiled
def has_invested(before: Holdings, after: Holdings) -> bool:
    """Whether the seat has gained cards, or any number of its own has changed."""
    return has_gained_cards(before, after) or after.numbers != before.numbers
