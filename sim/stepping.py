"""One game, a move at a time, from Python: for replays and tests."""

from collections.abc import Sequence
from typing import Any

from sim.compiled.jit import entry_point
from sim.games import Engine, Restrictions, StoredMove
from sim.state import describe_moves, list_moves, move_code, play, set_up


class Sitting:
    """The same compiled rules as in a run, stopped at each decision."""

    def __init__(self, engine: Engine, restrictions: Sequence[Restrictions]) -> None:
        self.engine = engine
        self.state = engine.new_state(restrictions)
        self.view: Any = engine.view_class(self.state)
        self.moves: Any = engine.moves_class(self.state)
        self.piles: dict[str, list[Any]] = {}

    def deal(self, seed: int, deal: int, rotation: int = 0) -> None:
        self.state.rotation = rotation
        _set_up(self.state, seed, deal)
        self.piles = self.engine.piles(seed, deal)
        _look(self.state)

    def play(self, move: int) -> None:
        _play(self.state, self._listed(move))
        if not self.over:
            _look(self.state)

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

    def _listed(self, move: int) -> int:
        if self.over or not 0 <= move < self.state.n_moves:
            raise IndexError(f"there is no move {move}")
        return move


@entry_point
def _set_up(state: Any, seed: int, deal: int) -> None:
    set_up(state, seed, deal)


@entry_point
def _look(state: Any) -> None:
    list_moves(state)
    describe_moves(state)


@entry_point
def _play(state: Any, move: int) -> None:
    play(state, move)


@entry_point
def _move_code(state: Any, move: int) -> int:
    return move_code(state, move)
