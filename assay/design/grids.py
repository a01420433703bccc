"""The part of a study that says what is played: options, what varies, and who plays.

A `StudyGrid` has a cell for each combination of the varied options' values. Each cell with each
`LineUp` becomes an arm.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator, ValidationInfo

from assay.design.forms import AnyTable, Form, Switch, between, checked, plain, takes
from assay.design.values import read_sweep, split_list, whole
from sim.errors import InputError
from sim.games import find_game
from sim.model.file_cache import FileCache
from sim.model.game import GameSpec, Variant
from sim.model.options import HOUSE_RULES, rule_files, rule_names
from sim.model.plan import TRAINED, StrategySpec
from strategies.specs import read_strategy

DEFAULT_STRATEGY = TRAINED  # it plays wherever no players are named
DEFAULT_GAMES = 100_000
MOST_GAMES = 10**12


@dataclass(frozen=True)
class LineUp:
    """The names of the strategies at one table, as a study gives them."""

    strategies: tuple[str, ...]
    folder: Path = Path()  # where its files are
    games: int | None = None  # its own number of games, as in `greedy@500`
    # By name, a stored run's strategies that are used as they are, and not read again.
    stored: Mapping[str, StrategySpec] = field(default_factory=dict, compare=False)

    def seated(self, variant: Variant) -> tuple[StrategySpec, ...]:
        """A strategy for each seat. A short line-up repeats, and gives whole teams if it can."""
        if len(self.strategies) > variant.seats:
            raise InputError(
                f"The line-up {','.join(self.strategies)} is too long for {variant.seats} seats."
            )
        names = self.strategies
        if variant.has_teams and len(names) < len(variant.sides):
            names = (names * variant.seats)[: len(variant.sides)]
        names = (names * variant.seats)[: variant.seats]
        specs = {
            name: self.stored.get(name) or read_strategy(name, variant, self.folder)
            for name in dict.fromkeys(names)
        }
        return tuple(specs[name] for name in names)


def table_of(strategy: str, game: GameSpec) -> LineUp:
    """The line-up with one strategy in every seat."""
    return LineUp((strategy,) * min(game.seat_counts[0], 2))


def read_line_ups(given: Any, folder: Path) -> list[LineUp]:
    """One line-up, as "a,b" or ["a", "b"], or a list of those."""
    given = plain(given)
    if not isinstance(given, list) or all(_is_one_name(item) for item in given):
        given = [given]
    return [_read_line_up(entry, folder) for entry in given]


def _read_line_up(entry: Any, folder: Path) -> LineUp:
    """Read one line-up. With `@500` at its end, it plays 500 games."""
    names = split_list(entry) if isinstance(entry, str) else entry
    if not isinstance(names, list) or not names or not all(map(_is_one_name, names)):
        raise InputError(f"The players cannot be '{entry}'. Name strategies, as in greedy,random.")
    own = re.fullmatch(r"(.+?) *@ *([\d_]{0,30}\d)", names[-1])
    games = whole("games", int(own[2].replace("_", "")), 1, MOST_GAMES) if own else None
    return LineUp((*names[:-1], own[1] if own else names[-1]), folder, games)


def _is_one_name(item: Any) -> bool:
    return isinstance(item, str) and bool(item) and len(split_list(item)) == 1


def _read_entrants(given: Any, info: ValidationInfo[Any]) -> list[LineUp]:
    """A tournament's entrants, each as a line-up of one strategy."""
    if isinstance(given, str):
        given = split_list(given)
    names = checked("tournament", given, Annotated[list[Any], takes("a list")])
    return [_read_line_up([name], info.context["folder"]) for name in names or [""]]


def variant_for(game: str, players: int, settings: Mapping[str, Any]) -> Variant:
    """The variant for one table, which has a seat for each player unless the seats are set."""
    found = find_game(game)
    return found.variant({"seats": max(players, found.usual_seats), **settings})


def dotted(table: Mapping[Any, Any]) -> dict[str, Any]:
    """Flatten nested tables into dotted keys: {"count": {"O": 60}} becomes {"count.O": 60}."""
    flat: dict[str, Any] = {}
    for option, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{option}.{key}": each for key, each in dotted(value).items()}
        else:
            flat[str(option)] = value
    return flat


def _read_sweeps(table: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {option: read_sweep(option, given) for option, given in table.items()}


SettingsKey = Annotated[AnyTable, AfterValidator(dotted)]
Sweeps = Annotated[SettingsKey, AfterValidator(_read_sweeps)]
PlayersKey = Annotated[
    Sequence[LineUp],
    PlainValidator(lambda given, info: read_line_ups(given, info.context["folder"])),
]


class GridKeys(Form):
    """The keys that a study, each of its variants and the flags can all give.

    A key that is left out is inherited: see `StudyGrid.changed`.
    """

    set: SettingsKey = {}
    vary: Sweeps = {}
    players: PlayersKey = ()
    tournament: Annotated[Sequence[LineUp], PlainValidator(_read_entrants)] = ()
    field: Switch = False
    games: Annotated[int, *between(1, MOST_GAMES)] = DEFAULT_GAMES


@dataclass(frozen=True)
class StudyGrid:
    """One named variant: its settings, crossed with the varied options and the line-ups."""

    game: GameSpec
    name: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    line_ups: Sequence[LineUp] = ()  # by default, `DEFAULT_STRATEGY` in every seat
    has_named_players: bool = False
    entrants: Sequence[LineUp] = ()  # of a tournament, which then makes the line-ups
    against_field: bool = False  # whether the first entrant meets a table of each of the others
    games: int = DEFAULT_GAMES
    equal_length: bool = False  # whether a pilot is to even out the lengths of its games
    house_rules: frozenset[str] = frozenset()  # all that were named, here or in what it inherits
    file_cache: FileCache | None = None  # for a stored design: what its files held

    def __post_init__(self) -> None:
        if not self.line_ups:
            object.__setattr__(self, "line_ups", (table_of(DEFAULT_STRATEGY, self.game),))

    @property
    def cell_count(self) -> int:
        return math.prod(map(len, self.vary.values()))

    def by_default(self, strategy: str) -> "StudyGrid":
        """This grid with a strategy in every seat, unless it names its players."""
        if self.has_named_players:
            return self
        return replace(self, line_ups=(table_of(strategy, self.game),))

    def cells(self) -> Iterator[dict[str, Any]]:
        """Each way to give the varied options their values."""
        for values in product(*self.vary.values()):
            yield dict(zip(self.vary, values, strict=True))

    def settings_with(self, changes: Mapping[str, Any], *line_ups: LineUp) -> dict[str, Any]:
        """The settings with these changes. By default, the seats fit the longest line-up."""
        seats = max(self.game.usual_seats, *(len(line_up.strategies) for line_up in line_ups))
        settings = {"seats": seats, **self.settings, **changes}
        # A house rule's parameters hold where the rule does.
        absent = self.house_rules - {*rule_names(settings.get(HOUSE_RULES, []))}
        absent -= self.game.options.model_fields.keys()
        return {key: v for key, v in settings.items() if key.partition(".")[0] not in absent}

    def changed(self, keys: GridKeys, folder: Path) -> "StudyGrid":
        """This grid with the given keys applied. File names in them are relative to `folder`."""

        def located(option: str, value: Any) -> Any:
            if option == HOUSE_RULES and (files := rule_files(value)):
                paths = [str(folder / Path(file).expanduser()) for file in files]
                return paths if isinstance(value, list) or len(paths) > 1 else paths[0]
            component = self.game.components.get(option)
            is_file = component and isinstance(value, str) and value not in component.bundled
            return str(folder / Path(value).expanduser()) if is_file else value

        settings = {key: located(key, plain(value)) for key, value in keys.set.items()}
        vary = {key: [located(key, v) for v in values] for key, values in keys.vary.items()}
        if both := settings.keys() & vary.keys():
            raise InputError(f"{min(both)} is both set and varied. Choose one.")
        if keys.players and keys.tournament:
            raise InputError("A tournament makes its own line-ups, so it takes no players.")
        named = [settings.get(HOUSE_RULES, []), *vary.get(HOUSE_RULES, [])]
        return replace(
            self,
            file_cache=self.file_cache and self.file_cache.without({*settings, *vary}),
            house_rules=self.house_rules.union(*map(rule_names, named)),
            settings={key: v for key, v in self.settings.items() if key not in vary} | settings,
            vary={key: v for key, v in self.vary.items() if key not in settings} | vary,
            line_ups=keys.players or self.line_ups,
            has_named_players=self.has_named_players or bool(keys.players),
            entrants=() if keys.players else keys.tournament or self.entrants,
            against_field=keys.field if keys.has("field") else self.against_field,
            games=keys.games if keys.has("games") else self.games,
        )
