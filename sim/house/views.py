"""What a house rule is given in every game: a view, a move, and a game with verbs.

A verb is a method that changes the game. It checks all its arguments, since the engine checks
nothing. The checks of what a hook returns are here too.
"""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload

from sim.compiled.jit import INNER_OPTIONS, compiled, signed
from sim.compiled.struct_views import StructView, behind
from sim.house.referee import MOST_POINTS, book_points, note
from sim.play.house import AFTER_DEAL, House
from sim.play.state import SeatView, State
from sim.play.streams import LARGEST_CHOICE, below, fraction
from sim.scripts.guards import LARGEST, MistakeError, about, amount, probability, whole
from sim.scripts.texts import TEXT, code_of, known, text_of

NOTHING = known("")
GIVES_POINTS = known("gives {seat} {number} point{s}")
TAKES_POINTS = known("takes {number} point{s} from {seat}")
PLAYS_AGAIN = known("lets {seat} play again")
MISSES_TURN = known("makes {seat} miss a turn")
ENDS = known("ends the game")
WINS = known("ends the game, with {seat} as a winner")


class RuleView(SeatView):
    """The part of a house rule's `view` that every game has."""

    __slots__ = ()

    def recall(self, seat: int, name: str) -> int:
        """What this rule last remembered for a seat under a name, or 0."""
        house = behind(self).house
        return int(house.memory[seat_named(behind(self), seat), memory_named(house, name)])


class RuleMove(StructView[Any]):
    """The part of a house rule's `move` that every game has."""

    __slots__ = ()

    @property
    def points(self) -> int:
        """What it scores: in `points`, without any house rule; elsewhere, with them all."""
        return int(behind(self).house.points)


class Verbs(RuleView):
    """What a house rule can do to any game."""

    __slots__ = ()

    def give_points(self, seat: int, points: int) -> None:
        """Add to a seat's score."""
        add_points(behind(self), seat, whole(behind(self).house, points))

    def take_points(self, seat: int, points: int) -> None:
        """Take from a seat's score, which may go below 0."""
        add_points(behind(self), seat, -whole(behind(self).house, points))

    def play_again(self) -> None:
        """The next turn is the mover's too. It does nothing before the first turn."""
        state = behind(self)
        if state.turn and not state.house.plays_again:
            state.house.plays_again = True
            note_odd_turn(state.house, PLAYS_AGAIN, state.seat)

    def miss_turn(self, seat: int) -> None:
        """A seat misses its next turn. Each call adds one."""
        state = behind(self)
        state.house.misses[seat_named(state, seat)] += 1
        note_odd_turn(state.house, MISSES_TURN, int(seat))

    def remember(self, seat: int, name: str, number: int) -> None:
        """Keep a whole number for a seat, under a name, until the game ends."""
        house = behind(self).house
        place = seat_named(behind(self), seat), memory_named(house, name)
        house.memory[place] = whole(house, number)

    def chance(self, share: float) -> bool:
        """True this share of the time."""
        return fraction(behind(self).house.rng) < probability(behind(self).house, share)

    def roll(self, sides: int) -> int:
        """A die: a whole number from 1 to `sides`."""
        house = behind(self).house
        if not 1 <= whole(house, sides) <= LARGEST_CHOICE:
            raise MistakeError("a die cannot have {number} sides")
        return below(house.rng, int(sides)) + 1

    def end(self) -> None:
        """End the game. The highest score wins."""
        end_game(behind(self).house, ENDS, 0)

    def win(self, seat: int) -> None:
        """End the game with a seat as the winner. Several calls make a draw among those seats."""
        state = behind(self)
        state.house.winners |= 1 << seat_named(state, seat)
        end_game(state.house, WINS, int(seat))


@compiled
def seat_named(state: State, seat: Any) -> int:
    """A seat's number as a rule gave it, once it is checked."""
    if not 0 <= whole(state.house, seat) < state.seats:
        raise MistakeError("there is no seat {number}. The next one is (seat + 1) % seats")
    return int(seat)


@compiled
def memory_named(house: House, name: Any) -> int:
    """The column of `House.memory` that the running rule keeps under a name."""
    rule = house.rules[house.rule]
    for memory in range(len(rule.memories)):
        if rule.memories[memory] == code_of(name):
            return rule.first_memory + memory
    about(house, name)
    raise MistakeError('no line remembers "{text}", in quotes')


@compiled
def add_points(state: State, seat: Any, points: int) -> None:
    house, owner = state.house, seat_named(state, seat)
    if amount(house, abs(points)):
        state.scores[owner] += points
        book_points(house, owner, points)
        note(house, GIVES_POINTS if points > 0 else TAKES_POINTS, owner, abs(points), 0)
    if abs(state.scores[owner]) > MOST_POINTS:
        raise MistakeError("it takes a score past a thousand million")


@compiled
def note_odd_turn(house: House, words: Any, seat: int) -> None:
    """Log an extra or a missed turn, and keep its line in case the game never ends."""
    house.odd_rule, house.odd_line = house.rule, house.line
    note(house, words, seat, 0, 0)


@compiled
def end_game(house: House, words: Any, seat: int) -> None:
    if house.hook == AFTER_DEAL:
        raise MistakeError("a game cannot end before its first move")
    house.is_ended = True
    note(house, words, seat, 0, 0)


def row_of(house: House, sheet: int, row: Any) -> int:
    """The number of a sheet's row, given its name or number. A mask or a list is left to NumPy."""
    if isinstance(row, str):
        return _row_named(house, sheet, row)
    return _row_numbered(house, sheet, row)


@overload(row_of, jit_options=INNER_OPTIONS | {"_nrt": True}, strict=False)
def _row_of(house: Any, sheet: Any, row: Any) -> Any:
    if row == TEXT:
        return _row_named
    return _row_numbered if isinstance(row, types.Number) else lambda house, sheet, row: row


def _row_named(house: House, sheet: int, row: Any) -> int:
    names = house.sheets[sheet].names
    for number in range(len(names)):
        if names[number] == code_of(row):
            return number
    about(house, row)
    raise MistakeError("this game has no '{text}' of that kind")


def _row_numbered(house: House, sheet: int, row: Any) -> int:
    if 0 <= whole(house, row) < len(house.sheets[sheet].names):
        return int(row)
    if row == -1:
        raise MistakeError("the index is −1, as where a move makes nothing. Test for that")
    raise MistakeError("the index {number} is out of range")


@compiled
def name_in(house: House, sheet: int, row: int) -> Any:
    """A row's name. Here and below, row −1 stands for a move that makes nothing."""
    return NOTHING if row < 0 else text_of(house.sheets[sheet].names[row])


@compiled
def text_in(house: House, sheet: int, row: int, heading: Any) -> Any:
    column = column_of(house, sheet, heading)
    return NOTHING if row < 0 else text_of(house.sheets[sheet].texts[column, row])


@compiled
def number_in(house: House, sheet: int, row: int, heading: Any) -> float:
    column = column_of(house, sheet, heading)
    number = 0.0 if row < 0 else float(house.sheets[sheet].numbers[column, row])
    if number != number:
        house.text = house.sheets[sheet].texts[column, row]
        raise MistakeError("the cell '{text}' is not a number")
    return number


@compiled
def column_of(house: House, sheet: int, heading: Any) -> int:
    headings = house.sheets[sheet].headings
    for column in range(len(headings)):
        if headings[column] == code_of(heading):
            return column
    about(house, heading)
    raise MistakeError('write the heading "{text}" in quotes on this line')


def points_returned(house: House, value: Any) -> int:
    """Check what a `points` hook returned, and give it as a whole number."""
    return _as_points(house, value) if isinstance(value, Real) else _not_points(house, value)


def verdict_returned(house: House, value: Any) -> int:
    """Check what an `allows` hook returned, and give it as 0 or 1."""
    is_truth = isinstance(value, Integral | np.bool_)
    return _as_verdict(house, value) if is_truth else _not_verdict(house, value)


# The hooks that return something, each with the check of its result.
RESULT_CHECKS = {"points": points_returned, "allows": verdict_returned}


@overload(points_returned, jit_options=INNER_OPTIONS | {"_nrt": True}, strict=False)
def _points_returned(house: Any, value: Any) -> Any:
    return _as_points if isinstance(value, types.Integer | types.Float) else _not_points


@overload(verdict_returned, jit_options=INNER_OPTIONS | {"_nrt": True}, strict=False)
def _verdict_returned(house: Any, value: Any) -> Any:
    return _as_verdict if isinstance(value, types.Boolean | types.Integer) else _not_verdict


def _as_points(house: House, value: Any) -> int:
    if abs(whole(house, value)) > LARGEST:
        raise MistakeError("points returned {number}; the limit is a million")
    return signed(value)


def _not_points(house: House, value: Any) -> int:
    if house.line:  # always so, but numba needs a way to return
        raise MistakeError("points must return a number: 0 for no extra points")
    return 0


def _as_verdict(house: House, value: Any) -> int:
    return signed(value != 0)


def _not_verdict(house: House, value: Any) -> int:
    if house.line:
        raise MistakeError("allows must return True or False")
    return 0
