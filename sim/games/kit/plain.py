"""Running a game's functions as plain Python, on the same state and under the same steps."""

from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from sim.files.sources import run_source
from sim.games.kit import declarations as kit
from sim.games.kit import verbs
from sim.games.kit.declarations import HOOKS, VERBS, hooks_of
from sim.games.kit.facts import Facts
from sim.games.kit.fields import field_of, singles_of
from sim.games.kit.piles import NAMING_TEAMS, PLAYING, REVEALING
from sim.games.kit.state import Chosen, Kit
from sim.model.game import GameFile
from sim.scripts.plain import PlainArray, PlainFile, relay_to, unless_fraction


class PlainGame(Facts):
    """The `game` of a function that is not compiled."""

    def __init__(self, facts: Facts, state: Kit, file: PlainFile) -> None:
        cells = {each.name: cell for cell, each in enumerate(singles_of(facts._rules))}
        vars(self).update(vars(facts), _state=state, _cells=cells, _file=file)

    def __getattr__(self, name: str) -> Any:
        state, member = self._state, vars(self._rules).get(name)
        if name in self._cells:
            return int(state.cells[self._cells[name]])
        if name in VERBS and member is None:
            return partial(getattr(verbs, name), state.house, state)
        if name in ("seat", "turn"):
            return getattr(state, name)
        if name == "scores":
            return state.own_scores.view(PlainArray)
        match member:
            case kit.Hands():
                return _Hands(state, getattr(state, field_of(name)))
            case kit.Factions():
                return _BySeat(state, [member.names[each] for each in state.faction[: state.seats]])
            case kit.Pile():
                return getattr(state, field_of(name))
            case kit.Numbers() | kit.table():
                return getattr(state, field_of(name)).view(PlainArray)
            case kit.Cards():
                return self._known[name]
            case FunctionType():
                return MethodType(self._file.copy(member), self)
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._cells:
            super().__setattr__(name, value)
        self._state.cells[self._cells[name]] = unless_fraction(value)


class _BySeat:
    """A value for each seat, with the seat's number checked as in compiled code."""

    def __init__(self, state: Kit, values: Any) -> None:
        self._state, self._values = state, values

    def __getitem__(self, seat: int) -> Any:
        return self._values[verbs.seat_numbered(self._state.house, self._state, seat)]

    def __repr__(self) -> str:
        return str(list(self._values))


class _Hands(_BySeat):
    """A pile for each seat."""

    def pass_on(self, step: int = 1) -> None:
        verbs.pass_on(self._state.house, self._state, self._values, step)


def run_plainly(facts: Facts, state: Kit, file: GameFile, *, is_quiet: bool = False) -> None:
    """Point a state's hooks at Python."""
    house = state.house
    plain = PlainFile(run_source(file.source, file.path), house, is_quiet=is_quiet)
    game = PlainGame(facts, state, plain)

    def hook() -> int:
        house.line = state.lines[house.hook]
        function, seats = getattr(game, list(HOOKS)[house.hook]), range(state.seats)
        if house.hook == PLAYING:
            function(_chosen(state, house.code))
        elif house.hook == REVEALING:
            function([_chosen(state, state.most_moves + seat) for seat in seats])
        elif house.hook == NAMING_TEAMS:
            for seat in seats:
                verbs.join_team(house, state, seat, function(seat))
        else:
            function()
        return 0

    address = relay_to(hook, house, lambda: file.path)
    state.hooks[:] = [address if name in hooks_of(facts._rules) else 0 for name in HOOKS]


def _chosen(state: Kit, move: int) -> Chosen:
    parts = (state.move_kind, state.move_card, state.move_seat, state.move_number, state.points)
    kind, card, seat, number, points = (int(column[move]) for column in parts)
    cards = state.move_cards[move, : state.move_size[move]].astype(np.int64).view(PlainArray)
    return Chosen(kind, card, cards, seat, number, -points if state.lowest_wins else points)
