"""What a game supplies, and a variant of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sim.files.tables import Record
from sim.model.components import Component
from sim.model.metrics import Metric
from sim.model.options import Options

# What a strategy is denied, by the name of the restriction.
Restrictions = Mapping[str, Any]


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
    engine: Callable[["Variant"], Any]  # gives an `Engine` of sim.play
    say_move: Callable[[Mapping[str, Any]], str]
    host: Callable[["Variant"], Any]  # gives a `Host`, for watching and playing
    has_points: bool = True  # False where a score only measures who leads
    restrictions: Mapping[str, str] = field(default_factory=dict)  # name → help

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
