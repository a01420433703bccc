"""One game, a move at a time, from Python: for replays, for people at the keyboard, and tests."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.compiled.jit import entry_point
from sim.compiled.structs import Grid, Row
from sim.model.game import Restrictions
from sim.play import steps
from sim.play.engine import Engine, StoredMove
from sim.play.house import Event
from sim.play.state import State, move_code
from sim.play.streams import Stream

MOST_BARRED = 4  # forbidden moves that are kept as examples, for each house rule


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
    barred: Mapping[str, Sequence[dict[str, Any]]]  # by house rule: the moves that it struck
    events: Sequence[Event]  # what the rules then did
    is_sealed: bool  # whether it waits to be revealed with the moves that follow it
    score_changes: Sequence[int]  # by seat


class Stepper:
    """The same compiled rules as in a run, stopped at each decision."""

    def __init__(self, engine: Engine, restrictions: Sequence[Restrictions]) -> None:
        self.engine = engine
        self.state = engine.new_state(restrictions)
        self.view: Any = engine.view_class(self.state)
        self.moves: Any = engine.moves_class(self.state)
        self.history: list[Decision] = []  # of the moves made with `decide` or `repeat`
        self.opening_events: list[Event] = []
        self._shuffle = (0, 0)
        self._choices: list[int] = []

    def deal(self, seed: int, deal: int, rotation: int = 0) -> None:
        self.state.rotation = rotation
        self._shuffle, self._choices, self.history = (seed, deal), [], []
        self._step(steps.deal, seed, deal)
        self.opening_events = self.state.house.told()
        self.look()

    @property
    def piles(self) -> dict[str, list[Any]]:
        """Each pile as it was before the deal, top first."""
        return self.engine.piles(*self._shuffle)

    def play(self, move: int) -> None:
        """Answer one part of a decision."""
        self._step(steps.make, self._listed(move))
        self._choices.append(move)
        self.look()

    def decide(self, choices: Sequence[int]) -> Decision:
        """Make a whole move and note it. Raises IndexError if the choices are not one."""
        view, last = self.view, choices[-1]
        seat, turn, options, scores = view.seat, view.turn, self.moves.options, view.scores.copy()
        points = int(self.moves.points[self._listed(choices[0])])
        points, barred = -points if self.state.lowest_wins else points, self._barred()
        for choice in choices[:-1]:
            self.play(choice)
            barred = self._barred() | barred
        stored, told, parts_asked = self.stored(last), self.tell(last), view.stage + 1
        self.play(last)
        if view.stage or parts_asked != len(choices):
            raise IndexError(f"{choices} is not one whole move")
        made = Decision(
            seat=seat,
            turn=turn,
            choices=tuple(choices),
            options=options,
            points=points,
            stored=stored,
            told=told,
            barred=barred,
            events=self.state.house.told(),
            is_sealed=bool(self.state.sealed),
            score_changes=(view.scores - scores).tolist(),
        )
        self.history.append(made)
        return made

    def repeat(self, decision: Decision) -> None:
        """Make a move that was made from this very position before."""
        for choice in decision.choices:
            self.play(choice)
        self.history.append(decision)

    def follow(self, choices: Sequence[int]) -> Grid[np.int64]:
        """Make many choices in one compiled call, and give the seats' scores after each."""
        scores = np.empty((len(choices), self.view.seats), np.int64)
        made = self._step(_follow, np.array(choices, np.int64), scores)
        self._choices += choices[:made]
        self.look()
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
            with self._overruling(0):
                self.deal(*self._shuffle, self.state.rotation)
                self.follow(choices)
            self.history = history

    @contextmanager
    def allowing(self, rules: Iterable[int]) -> Iterator[None]:
        """Within the block, also list the moves that these house rules forbid. Do not play them."""
        with self._overruling(sum(1 << rule for rule in rules)):
            self.look()
            yield

    @contextmanager
    def _overruling(self, rules: int) -> Iterator[None]:
        house = self.state.house
        before, house.overruled = house.overruled, rules
        try:
            yield
        finally:
            house.overruled = before
            if before != rules:
                self.look()

    def _barred(self) -> dict[str, list[dict[str, Any]]]:
        """By house rule, some of the moves that it alone keeps off the list."""
        house, barred = self.state.house, {}
        banning = [rule for rule in range(house.n_rules) if house.banning >> rule & 1]
        listed = set(self.codes()) if banning else set()
        for rule in banning:
            with self.allowing([rule]):
                new = [move for move, code in enumerate(self.codes()) if code not in listed]
                barred[house.name_of(rule)] = list(map(self.tell, new[:MOST_BARRED]))
        return {rule: moves for rule, moves in barred.items() if moves}

    def codes(self) -> list[int]:
        """A number that names each legal move."""
        return [_move_code(self.state, move) for move in range(self.state.n_moves)]

    @contextmanager
    def seen_by(self, seat: int) -> Iterator[Any]:
        """The view of any seat, also after the game's end."""
        state = self.state
        mover, n_moves = state.seat, state.n_moves
        state.seat, state.n_moves = seat, 0
        steps.describe(state)
        try:
            yield self.view
        finally:
            state.seat, state.n_moves = mover, n_moves
            if not self.over:
                steps.describe(state)

    @property
    def over(self) -> bool:
        return bool(self.state.is_over)

    @property
    def winners(self) -> list[int]:
        return [seat for seat in range(self.state.seats) if self.state.winners >> seat & 1]

    def determinize(self, state: State, luck: int) -> None:
        """Copy another game's position, and deal again all that its mover cannot see."""
        self._step(steps.redeal_into, state, Stream(position=luck))
        self.look()

    def tell(self, move: int) -> dict[str, Any]:
        """A legal move as a replay's JSON gives it."""
        return self.engine.tell_move(self.state, self._listed(move))

    def stored(self, move: int) -> StoredMove:
        """A legal move as the database stores it."""
        return self.engine.stored_move(_move_code(self.state, self._listed(move)))

    def look(self) -> None:
        """List the moves afresh."""
        if not self.over:
            self._step(steps.list_legal)
            steps.describe(self.state)

    def _step(self, step: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return step(self.state, *arguments)
        except Exception as error:
            where = f"deal {self._shuffle[1]}, turn {self.state.turn}"
            raise self.state.house.fault(error, where) or error from None

    def _listed(self, move: int) -> int:
        if self.over or not 0 <= move < self.state.n_moves:
            raise IndexError(f"there is no move {move}")
        return move


@entry_point
def _move_code(state: Any, move: int) -> int:
    return move_code(state, move)


@entry_point
def _follow(state: Any, choices: Row[np.int64], scores: Grid[np.int64]) -> int:
    """Play choices for as long as they are legal, and say how many were."""
    for made in range(len(choices)):
        if state.is_over or not 0 <= choices[made] < state.n_moves:
            return made
        steps.make(state, choices[made])
        if not state.is_over:
            steps.list_legal(state)
        for seat in range(state.seats):
            scores[made, seat] = state.scores[seat]
    return len(choices)
