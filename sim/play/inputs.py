"""What a learner is told: whole numbers that the mover can see, and how each move changes them.

A game lists its inputs in groups, after those of every game, and supplies two steps that add to
them. Seats are counted from the mover's, so that one learner can play them all.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.compiled.jit import GameStep, compiled, unsigned
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.play.results import best_rival_score, side_score
from sim.play.state import State
from sim.scripts.texts import string_of

LARGE = 1 << 20
INPUT_VERSIONS = range(2)
SCORE, LEAD, RIVAL_SCORE, SEAT, TURN, MEMORY, MISSES, FIRST_OWN_GROUP = range(8)


class Group(NamedTuple):
    """Inputs of one sort. A learner cannot tell a value beyond the limits from the limit."""

    name: str
    keys: Sequence[object]
    high: int
    low: int = 0


class Inputs(Struct):
    """A position's inputs, and the changes that a learner has not yet taken in."""

    version: Index  # of the game's list of inputs; a stored player keeps the one that it learned
    viewer: Index  # the mover's row of the next two
    values: Grid[np.int64]  # by input, in the position that was told last
    tracked: Grid[np.int16]  # the game's own record of that position; it is zeros at first
    first: Row[np.int64]  # by group: its first input
    changes: Row[np.int64]  # by input
    changed: Row[np.uint32]  # the inputs that may have one; one that went back to 0 may come twice
    n_changed: Index


@GameStep
def note_position(state: Any, inputs: Inputs) -> None:
    """Add how the game's own inputs, as they stand before the move, differ from `values`."""


@GameStep
def note_move(state: Any, move: int, inputs: Inputs) -> None:
    """Add what a listed move would change, short of any luck. It must complete its decision."""


@GameStep
def appraise(inputs: Any) -> float:  # type: ignore[empty-body]
    """The learner's step: its odds of winning after the changes added, which it then forgets."""


@GameStep
def keep_piece(inputs: Any, piece: int) -> None:
    """The learner's step: keep the changes added under a number, for many moves to share."""


@GameStep
def appraise_pieces(inputs: Any, first: int, second: int, third: int) -> float:  # type: ignore[empty-body]
    """The learner's step: its odds after three pieces, no two of which change the same input."""


@GameStep
def appraise_first_parts(state: Any, inputs: Any, odds: Row[np.float64]) -> None:
    """Give each listed first part of a decision the odds of its best second part."""


@appraise_first_parts.of(State)
def appraise_nothing(state: State, inputs: Any, odds: Row[np.float64]) -> None:
    """Most games ask each decision in one part."""


@compiled
def add(inputs: Inputs, group: int, key: int, amount: int) -> None:
    """Add to the pending change of one input, which is number `key` of its group."""
    number = unsigned(inputs.first[group] + key)
    has_room = inputs.n_changed + 1 < len(inputs.changed)
    inputs.changed[inputs.n_changed] = number
    inputs.n_changed += (inputs.changes[number] == 0) & (amount != 0) & has_room
    inputs.changes[number] += amount


@compiled
def value_of(inputs: Inputs, group: int, key: int) -> int:
    return int(inputs.values[inputs.viewer, unsigned(inputs.first[group] + key)])


@compiled
def put(inputs: Inputs, group: int, key: int, value: int) -> None:
    """Give one input of a position its value."""
    add(inputs, group, key, value - value_of(inputs, group, key))


def common_groups(state: State) -> list[Group]:
    """The groups of inputs that every game has, in the order of SCORE, LEAD and so on."""
    seats, reach = range(state.seats), 2 * state.finish_line or LARGE
    memories = (string_of(text) for rule in state.house.rules for text in rule.memories.tolist())
    remembered = [f"{n} {name} {seat}" for n, name in enumerate(memories) for seat in seats]
    return [
        Group("score", [""], LARGE if not state.finish_line else 8, -reach),
        Group("lead", [""], reach, -reach),
        Group("rival's score", seats[1:], LARGE if not state.finish_line else 8, -reach),
        Group("seat", seats, 1),
        Group("turn", [""], 1024),
        Group("memory", remembered, 1024, -1024),
        Group("misses", seats if state.house.n_rules else (), 2),
    ]


@compiled
def seat_after(state: State, steps: int) -> int:
    """The seat that is so many places after the mover's."""
    seat = state.seat + steps
    return seat if seat < state.seats else seat - state.seats


@compiled
def note_all_of_position(state: Any, inputs: Inputs) -> None:
    """Add every input of a position: the common ones, and then the game's own.

    Scores are counted from the finish line, so what is learned carries over to another target.
    """
    house, score = state.house, side_score(state, state.seat)
    for steps in range(1, state.seats):
        theirs = state.scores[seat_after(state, steps)]
        put(inputs, RIVAL_SCORE, steps - 1, theirs - state.finish_line)
    put(inputs, SCORE, 0, score - state.finish_line)
    put(inputs, LEAD, 0, score - best_rival_score(state, state.seat))
    put(inputs, SEAT, state.seat, 1)
    put(inputs, TURN, 0, state.turn)
    for steps in range(state.seats if house.n_rules else 0):
        seat = seat_after(state, steps)
        put(inputs, MISSES, steps, house.misses[seat])
        for memory in range(house.memory.shape[1]):
            put(inputs, MEMORY, memory * state.seats + steps, house.memory[seat, memory])
    note_position(state, inputs)


@compiled
def add_points(inputs: Inputs, points: int) -> None:
    add(inputs, SCORE, 0, points)
    add(inputs, LEAD, 0, points)
