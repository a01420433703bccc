"""Keeping a trained player from some moves, or making it take one.

A card move is a card with a kind of move that names it, such as buying Gold. Each has a number, its
place among `Engine.card_moves`.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Row, Struct
from sim.play.engine import Engine
from sim.play.state import card_moves_in
from strategies.learning.network import Network

# A move that is preferred so much less than every other is never chosen, nor drawn by lot.
PENALTY = 30.0


class Denial(Struct):
    """The card moves that a player may make only where it has no other move."""

    is_on: bool
    is_denied: Row[np.uint8]  # by card move
    found: Row[np.int64]  # room for the card moves of one move


def new_denial(engine: Engine, denied: Collection[str] = ()) -> Denial:
    flags = np.array([each in denied for each in engine.card_moves()], np.uint8)
    return Denial(is_on=bool(denied), is_denied=flags, found=np.zeros(len(flags) + 1, np.int64))


@compiled
def is_denied(denial: Denial, state: Any, move: int) -> bool:
    is_so = False
    for place in range(card_moves_in(state, move, denial.found)):
        is_so |= denial.is_denied[denial.found[place]] != 0
    return is_so


@compiled
def avoid_denied(denial: Denial, net: Network, state: Any) -> None:
    """Put the denied moves last. If all moves are denied, they keep their order."""
    penalty = spread_of_preferences(net, state) + PENALTY
    for move in range(state.n_moves):
        net.preferences[move] -= penalty * is_denied(denial, state, move)


@compiled
def insist_on(card_move: int, found: Row[np.int64], net: Network, state: Any) -> bool:
    """Put first the moves that make a card move, and say whether the player has a choice of it."""
    bonus, moves = spread_of_preferences(net, state) + PENALTY, 0
    for move in range(state.n_moves):
        for place in range(card_moves_in(state, move, found)):
            net.preferences[move] += bonus * (found[place] == card_move)
            moves += found[place] == card_move
    return bool(0 < moves < state.n_moves)


@compiled
def spread_of_preferences(net: Network, state: Any) -> float:
    least, most = np.inf, -np.inf
    for move in range(state.n_moves):
        least, most = min(least, net.preferences[move]), max(most, net.preferences[move])
    return most - least
