"""What a game supplies, and finding the games. Each folder with a `game.py` is one."""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from sim.components import Component
from sim.errors import unknown
from sim.files.tables import Record
from sim.options import Options
from sim.review.metrics import Metric
from sim.review.tuning import Tuning
from sim.totals import Totals

if TYPE_CHECKING:
    from sim.hosting import Host
    from sim.review.exhibits import Section
    from sim.review.sources import RunFigures
    from sim.state import LegalMoves, SeatView, State
    from sim.tally import Tally

# What a strategy is denied, by the name of the restriction.
Restrictions = Mapping[str, Any]


@dataclass(frozen=True)
class StoredMove:
    """A decision as the `moves` table shows it."""

    move: str
    subject: str | None  # what was made
    cards: str
    trick: int | None = None


class Engine(Protocol):
    """One variant's compiled rules."""

    state_class: ClassVar[type["State"]]
    view_class: ClassVar[type["SeatView"]]
    moves_class: ClassVar[type["LegalMoves"]]

    def new_state(self, restrictions: Sequence[Restrictions]) -> Any:
        """A state to play on, for a line-up with these restrictions."""

    def new_tally(self) -> "Tally": ...

    def name_totals(self, counted: Totals) -> Totals:
        """The totals to store, worked out from those that were cheap to count."""

    def stored_move(self, code: int) -> StoredMove: ...

    def piles(self, seed: int, deal: int) -> dict[str, list[Any]]:
        """Each shuffled pile, top first, before any card is dealt."""

    def tell_move(self, state: Any, move: int) -> dict[str, Any]:
        """A listed move as a replay's JSON gives it."""


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    credit: str
    version: int  # goes up when a seed would give other games
    options: type[Options]
    components: Mapping[str, Component]
    endings: tuple[str, ...]  # the last is the safety stop
    metrics: tuple[Metric, ...]  # beyond those of every game
    length_option: str | None  # a number that makes games longer as it grows
    settle: Callable[["Variant"], "Variant"]  # checks the options against the components
    doubts: Callable[["Variant"], Iterable[str]]  # what is allowed, but probably not meant
    engine: Callable[["Variant"], Engine]
    say_move: Callable[[Mapping[str, Any]], str]
    host: Callable[["Variant"], "Host"]  # for watching and playing
    sections: Callable[["RunFigures"], list["Section"]]
    has_points: bool = True  # False where a score only measures who leads
    restrictions: Mapping[str, str] = field(default_factory=dict)  # name → help
    tuning: Tuning = field(default_factory=Tuning)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's workers have the game already, so only its name travels."""
        return find_game, (self.name,)

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / self.name

    def variant(
        self, settings: Mapping[str, Any], files: dict[Any, list[Record]] | None = None
    ) -> "Variant":
        """Check settings and read their components. Variants that share `files` share readings."""
        options = self.options.from_settings(settings)
        files = {} if files is None else files
        components = {}
        for name, component in self.components.items():
            choice = getattr(options, name)
            if (name, choice) not in files:
                files[name, choice] = component.read(choice)
            components[name] = files[name, choice]
        return self.settle(Variant(self, options, components))


@dataclass(frozen=True, eq=False)
class Variant:
    """A game with one setting of its options, and the components that those name."""

    game: Game
    options: Any
    components: Mapping[str, list[Record]]

    @cached_property
    def rules(self) -> dict[str, Any]:
        return dict(self.options.model_dump())

    @property
    def seats(self) -> int:
        return int(self.options.seats)

    @property
    def changed_options(self) -> list[str]:
        """The options that are not at their default."""
        fields = self.game.options.model_fields
        return [name for name, value in self.rules.items() if value != fields[name].default]

    @property
    def guessed_components(self) -> list[str]:
        """The components that are bundled reconstructions and not the designer's own."""
        components = self.game.components
        return [name for name in components if self.rules[name] in components[name].bundled]


def game_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))


@cache
def find_game(name: str) -> Game:
    if name not in game_names():
        raise unknown("game", name, game_names())
    game: Game = importlib.import_module(f"sim.{name}.game").GAME
    return game
