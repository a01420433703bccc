"""One game, a move at a time, from Python: for replays, for people at the keyboard, and tests."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.compiled.jit import entry_point
from sim.compiled.structs import Grid, Row
from sim.model.game import Restrictions
from sim.play.engine import Engine, StoredMove
from sim.play.state import describe_moves, list_moves, move_code, play, set_up


@dataclass(frozen=True)
class Decision:
    """A move that has been made."""

    seat: int
    turn: int
    choices: tuple[int, ...]  # for each part that it was asked in, a place among the legal moves
    options: int
    points: int
    stored: StoredMove
    told: dict[str, Any]  # as `Engine.tell_move` gives it


class Stepper:
    """The same compiled rules as in a run, stopped at each decision."""

    def __init__(self, engine: Engine, restrictions: Sequence[Restrictions]) -> None:
        self.engine = engine
        self.state = engine.new_state(restrictions)
        self.view: Any = engine.view_class(self.state)
        self.moves: Any = engine.moves_class(self.state)
        self.history: list[Decision] = []  # of the moves made with `decide` or `repeat`
        self._shuffle = (0, 0)
        self._choices: list[int] = []

    def deal(self, seed: int, deal: int, rotation: int = 0) -> None:
        self.state.rotation = rotation
        self._shuffle, self._choices, self.history = (seed, deal), [], []
        _set_up(self.state, seed, deal)
        self._look()

    @property
    def piles(self) -> dict[str, list[Any]]:
        """Each pile as it was before the deal, top first."""
        return self.engine.piles(*self._shuffle)

    def play(self, move: int) -> None:
        """Answer one part of a decision."""
        _play(self.state, self._listed(move))
        self._choices.append(move)
        self._look()

    def decide(self, choices: Sequence[int]) -> Decision:
        """Make a whole move and note it. Raises IndexError if the choices are not one."""
        view, last = self.view, choices[-1]
        seat, turn, options = view.seat, view.turn, self.moves.options
        points = int(self.moves.points[self._listed(choices[0])])
        for choice in choices[:-1]:
            self.play(choice)
        decision = Decision(
            seat, turn, tuple(choices), options, points, self.stored(last), self.tell(last)
        )
        parts_asked = view.stage + 1
        self.play(last)
        if view.stage or parts_asked != len(choices):
            raise IndexError(f"{choices} is not one whole move")
        self.history.append(decision)
        return decision

    def repeat(self, decision: Decision) -> None:
        """Make a move that was made from this very position before."""
        for choice in decision.choices:
            self.play(choice)
        self.history.append(decision)

    def follow(self, choices: Sequence[int]) -> Grid[np.int64]:
        """Answer many times over, quickly, and give the seats' scores after each answer."""
        scores = np.empty((len(choices), self.view.seats), np.int64)
        made = _follow(self.state, np.array(choices, np.int64), scores)
        self._choices += choices[:made]
        self._look()
        if made < len(choices):
            raise IndexError(f"there is no move {choices[made]}")
        return scores

    @contextmanager
    def trying(self, move: int) -> Iterator[None]:
        """Look at what follows a choice, and then take it back."""
        choices, history = list(self._choices), self.history
        self.play(move)
        try:
            yield
        finally:
            self.deal(*self._shuffle, self.state.rotation)
            self.follow(choices)
            self.history = history

    @contextmanager
    def seen_by(self, seat: int) -> Iterator[Any]:
        """The view of any seat, also after the game's end."""
        state = self.state
        mover, n_moves = state.seat, state.n_moves
        state.seat, state.n_moves = seat, 0
        _describe(state)
        try:
            yield self.view
        finally:
            state.seat, state.n_moves = mover, n_moves
            if not self.over:
                _describe(state)

    @property
    def over(self) -> bool:
        return bool(self.state.winners)

    @property
    def winners(self) -> list[int]:
        return [seat for seat in range(self.state.seats) if self.state.winners >> seat & 1]

    def tell(self, move: int) -> dict[str, Any]:
        return self.engine.tell_move(self.state, self._listed(move))

    def stored(self, move: int) -> StoredMove:
        return self.engine.stored_move(_move_code(self.state, self._listed(move)))

    def _look(self) -> None:
        if not self.over:
            _list(self.state)
            _describe(self.state)

    def _listed(self, move: int) -> int:
        if self.over or not 0 <= move < self.state.n_moves:
            raise IndexError(f"there is no move {move}")
        return move


@entry_point
def _set_up(state: Any, seed: int, deal: int) -> None:
    set_up(state, seed, deal)


@entry_point
def _list(state: Any) -> None:
    list_moves(state)


@entry_point
def _describe(state: Any) -> None:
    describe_moves(state)


@entry_point
def _play(state: Any, move: int) -> None:
    play(state, move)


@entry_point
def _move_code(state: Any, move: int) -> int:
    return move_code(state, move)


@entry_point
def _follow(state: Any, choices: Row[np.int64], scores: Grid[np.int64]) -> int:
    """Play choices for as long as they are legal, and say how many were."""
    for made in range(len(choices)):
        if state.winners or not 0 <= choices[made] < state.n_moves:
            return made
        _play(state, choices[made])
        if not state.winners:
            _list(state)
        for seat in range(state.seats):
            scores[made, seat] = state.scores[seat]
    return len(choices)
