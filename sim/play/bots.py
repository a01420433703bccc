"""Computer players for a `Stepper`. They choose just as they would in the same game of a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.compiled.jit import entry_point, ready
from sim.compiled.structs import Struct
from sim.model.game import Restrictions
from sim.play.dealer import Asked, Strategy, watched
from sim.play.loop import Halt, Player, ask
from sim.play.stepper import Stepper
from sim.play.streams import Stream, restart


class Asking(Struct):
    """As much of the loop's `Batch` as asking one player takes."""

    player: Player
    halt: Halt
    choice: int


class Bots:
    """The strategies of a line-up, by place. Places that people take are left out."""

    def __init__(
        self,
        stepper: Stepper,
        strategies: Mapping[int, Strategy],
        restrictions: Sequence[Restrictions],
    ) -> None:
        self._stepper, self._strategies = stepper, strategies
        self._world = stepper.engine.new_state(restrictions)
        self._players = {
            place: strategy.take_place(stepper.view, stepper.moves)
            for place, strategy in strategies.items()
        }

    def begin_game(self, seed: int, game: int, rotation: int) -> None:
        for place, player in self._players.items():
            _restart(player.rng, seed, (place - rotation) % self._stepper.view.seats, game)

    def choose(self, place: int) -> tuple[int, ...]:
        """A strategy's answers to every part of the decision. The position is left as it was."""
        stepper, choice = self._stepper, self._ask(place)
        if stepper.view.stage or not stepper.engine.has_stages:
            return (choice,)
        with stepper.trying(choice):
            return (choice, self._ask(place))

    def _ask(self, place: int) -> int:
        stepper, strategy, player = self._stepper, self._strategies[place], self._players[place]
        asking = Asking(player=player, halt=Halt())
        arguments = (asking, stepper.state, stepper.view, stepper.moves, self._world)
        ready(_ask, *arguments)
        asked = Asked(strategy, player, f"turn {stepper.view.turn}")
        return watched(lambda: _ask(*arguments), asking, arguments[2:], lambda: asked)


@entry_point
def _restart(rng: Stream, seed: int, seat: int, game: int) -> None:
    restart(rng, seed, seat, game)


@entry_point
def _ask(asking: Any, state: Any, view: Any, moves: Any, world: Any) -> int:
    return ask(asking, asking.player, state, (view, moves, world))
