"""Computer players at a sitting, who choose just as they would in the same game of a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.chunks import Strategy, fault_of, no_such_move, watched
from sim.compiled.jit import entry_point, ready
from sim.compiled.structs import Struct
from sim.games import Restrictions
from sim.loop import Halt, IllegalMoveError, Player, ask
from sim.stepping import Sitting
from sim.streams import Stream, restart


class Asking(Struct):
    """As much of the loop's `Batch` as asking one player takes."""

    player: Player
    halt: Halt
    choice: int


class Bench:
    """The strategies of a line-up, by place. Places that people take are left out."""

    def __init__(
        self,
        sitting: Sitting,
        strategies: Mapping[int, Strategy],
        restrictions: Sequence[Restrictions],
    ) -> None:
        self._sitting, self._strategies = sitting, strategies
        self._world = sitting.engine.new_state(restrictions)
        self._players = {
            place: strategy.take_place(sitting.view, sitting.moves)
            for place, strategy in strategies.items()
        }

    def begin_game(self, seed: int, game: int, rotation: int) -> None:
        for place, player in self._players.items():
            _restart(player.rng, seed, (place - rotation) % self._sitting.view.seats, game)

    def choose(self, place: int) -> tuple[int, ...]:
        """A strategy's answers to every part of the decision. The position is left as it was."""
        sitting, choice = self._sitting, self._ask(place)
        with sitting.trying(choice):
            return (choice, *self.choose(place)) if sitting.view.stage else (choice,)

    def _ask(self, place: int) -> int:
        sitting, strategy, player = self._sitting, self._strategies[place], self._players[place]
        asking = Asking(player=player, halt=Halt())
        arguments = (asking, sitting.state, sitting.view, sitting.moves, self._world)
        ready(_ask, *arguments)
        where = f"turn {sitting.view.turn}"
        try:
            return watched(lambda: _ask(*arguments), asking.halt, lambda: (strategy, where))
        except IllegalMoveError:
            cause = no_such_move(asking.choice, sitting.state.n_moves)
        except Exception as error:
            cause = strategy.explain(error, sitting.view, sitting.moves, player)
        raise fault_of(strategy, where, cause)


@entry_point
def _restart(rng: Stream, seed: int, seat: int, game: int) -> None:
    restart(rng, seed, seat, game)


@entry_point
def _ask(asking: Any, state: Any, view: Any, moves: Any, world: Any) -> int:
    return ask(asking, asking.player, state, (view, moves, world))
