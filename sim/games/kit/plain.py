"""Running a game's functions as plain Python, on the same state and under the same steps."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np

from sim.compiled.intrinsics import address_of, call_python
from sim.compiled.jit import entry_point
from sim.files.sources import lines_passed
from sim.games.kit import declarations as kit
from sim.games.kit import verbs
from sim.games.kit.declarations import VERBS
from sim.games.kit.facts import Facts
from sim.games.kit.fields import field_of, singles_of
from sim.games.kit.piles import PLAYING
from sim.games.kit.state import HOOKS, Chosen, Kit
from sim.play.house import House


class PlainGame(Facts):
    """The `game` of a function that is not compiled."""

    def __init__(self, facts: Facts, state: Kit) -> None:
        cells = {each.name: cell for cell, each in enumerate(singles_of(facts._rules))}
        vars(self).update(vars(facts), _state=state, _cells=cells)

    def __getattr__(self, name: str) -> Any:
        state, member = self._state, vars(self._rules).get(name)
        if name in self._cells:
            return int(state.cells[self._cells[name]])
        if name in VERBS:
            return partial(getattr(verbs, name), state.house, state)
        if name in ("seat", "turn", "scores"):
            return getattr(state, "own_scores" if name == "scores" else name)
        if isinstance(member, kit.Hands):
            return _Hands(state, getattr(state, field_of(name)))
        if isinstance(member, kit.Pile | kit.Numbers):
            return getattr(state, field_of(name))
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._cells:
            super().__setattr__(name, value)
        self._state.cells[self._cells[name]] = value


class _Hands:
    def __init__(self, state: Kit, piles: Any) -> None:
        self._state, self._piles = state, piles

    def __getitem__(self, seat: int) -> Any:
        return self._piles[verbs.seat_numbered(self._state.house, self._state, seat)]

    def __repr__(self) -> str:
        return str(list(self._piles))


class PlainError(Exception):
    """A C callback cannot raise, so the real exception waits in the trace."""


def run_plainly(facts: Facts, state: Kit, path: str) -> None:
    """Point a state's hooks at Python."""
    game, house = PlainGame(facts, state), state.house

    def answer() -> None:
        try:
            with np.errstate(divide="raise"):
                moves = [_chosen(state, house.code)] if house.hook == PLAYING else []
                getattr(game, HOOKS[house.hook])(*moves)
        except BaseException as error:
            house.line = (lines_passed(error, path) or [state.lines[house.hook]])[-1]
            house._raised, state.has_failed = error, True

    callback: Callable[[], None] = ctypes.CFUNCTYPE(None)(answer)
    state._callback = callback  # which keeps it alive
    state.callback = ctypes.cast(callback, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
    types = (House._numba_type_, Kit._numba_type_)
    for hook, name in enumerate(HOOKS):
        if name in vars(facts._rules):
            relay = (_relay_move, (*types, numba.int64)) if hook == PLAYING else (_relay, types)
            state.hooks[hook] = address_of(*relay)


def _chosen(state: Kit, move: int) -> Chosen:
    parts = (state.move_kind, state.move_card, state.move_seat, state.move_number, state.points)
    kind, card, seat, number, points = (int(column[move]) for column in parts)
    cards = state.move_cards[move, : state.move_size[move]].astype(np.int64)
    return Chosen(kind, card, cards, seat, number, -points if state.lowest_wins else points)  # type: ignore[arg-type]


@entry_point
def _relay(trace: House, game: Kit) -> int:
    game.has_failed = False
    call_python(game.callback)
    if game.has_failed:
        raise PlainError
    return 0


@entry_point
def _relay_move(trace: House, game: Kit, move: int) -> int:
    return _relay(trace, game)
