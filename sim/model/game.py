"""What a game supplies, and a variant of one."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from sim.errors import InputError
from sim.files.tables import Record
from sim.model.components import Component
from sim.model.file_cache import FileCache
from sim.model.house_rules import ENDING, HouseRule, read_house_rules
from sim.model.metrics import Metric
from sim.model.options import HOUSE_RULES, Options, factions_named

# What a strategy is denied, by the name of the restriction.
Restrictions = Mapping[str, Any]
MOST_SEATS = 7


@dataclass(frozen=True)
class GameFile:
    """A designer's own game, as it is stored."""

    path: str
    source: str
    # Whether the code is held to Python's meaning. Assay 0.1 did not hold it so, and a run that it
    # stored must replay and resume as it was played.
    is_strict: bool = True


@dataclass(frozen=True)
class GameSpec:
    """A game's description: its options, components and metrics, and how to get its engine."""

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
    keeps_scores: bool = True  # False where the rules never touch a score
    lowest_wins: bool = False
    teams: Sequence[str] = ()  # their names; one alone if all win or lose together
    # Whether seat s is always in team s mod teams. If not, only a game's end tells the teams.
    has_fixed_teams: bool = True
    factions: Sequence[str] = ()  # their names
    faction_option: str | None = None  # says which of them play
    can_be_lost_by_all: bool = False  # whether its rules may end a game with no winner
    # A round has a turn for each seat, or one in which all move at once, or that varies.
    turns_per_round: Literal["seats", "one", "varies"] = "seats"
    has_named_endings: bool = True  # False where all proper endings share one name
    has_own_remarks: bool = False  # whether its rules, and not only house rules, comment on moves
    has_binding_points: bool = True  # False where a move may score other than its points
    has_text_fields: bool = False  # whether its rules read texts, which strategies see as numbers
    can_run_in_plain_python: bool = False  # as `assay step` needs
    file: GameFile | None = None  # a designer's source; ask the fields above what a game can do
    restrictions: Mapping[str, str] = field(default_factory=dict)  # name → help
    # The components whose cells a house rule can read, by what it calls a row; "" is a move's.
    sheets: Mapping[str, str] = field(default_factory=dict)
    # What a reader calls the cards and the like that counters know by a key.
    names: Callable[["Variant"], Mapping[str, str]] = lambda variant: {}

    @property
    def family(self) -> str:
        """The name of its folders in sim/games, analysis/games and data."""
        return "kit" if self.file else self.name

    @cached_property
    def allowed_seats(self) -> list[int]:
        """Every number of seats that can play, fewest first."""
        allowed = []
        for seats in range(1, MOST_SEATS + 1):
            with suppress(InputError):
                allowed.append(self.options.from_settings({"seats": seats}).seats)
        return allowed

    @property
    def has_interchangeable_teams(self) -> bool:
        """Whether its teams are fixed and unnamed, so that only their seats tell them apart."""
        numbered = [f"team {number}" for number in range(1, len(self.teams) + 1)]
        return self.has_fixed_teams and list(self.teams) == numbered

    @property
    def name_or_path(self) -> str:
        """What names the game in a command or a study."""
        return self.file.path if self.file else self.name

    @property
    def usual_seats(self) -> int:
        """The fewest who can play, not counting one alone unless the game is only for one."""
        return int(self.options.model_fields["seats"].default)

    @property
    def seat_counts(self) -> list[int]:
        """The usual number of seats and the others that are worth trying, fewest first."""
        return sorted({self.usual_seats, *self.options.about("seats").readings})

    def variant(
        self, settings: Mapping[str, Any], file_cache: FileCache | None = None
    ) -> "Variant":
        """Check settings and read their components. Variants that share a cache read files once."""
        file_cache = file_cache or FileCache()
        options, rules = self.read_settings(settings, file_cache)
        components = {
            n: self.read_component(n, options, rules, file_cache) for n in self.components
        }
        choices = [(name, getattr(options, name)) for name in self.components]
        originals = {
            each[0]: file_cache.originals[each] for each in choices if each in file_cache.originals
        }
        return self.settle(Variant(self, options, components, rules, originals))

    def read_settings(
        self, settings: Mapping[str, Any], file_cache: FileCache | None = None
    ) -> tuple[Any, tuple[HouseRule, ...]]:
        """The game's own options, and the house rules with theirs."""
        fields, stored = (
            list(self.options.model_fields),
            file_cache.stored_rules if file_cache else {},
        )
        rules = read_house_rules(settings, fields, stored) if HOUSE_RULES in fields else ()
        theirs = {key for rule in rules for key in rule.settings}
        own = {key: value for key, value in settings.items() if key not in theirs}
        return self.options.from_settings(own), rules

    def component_for(self, name: str, options: Any, rules: Sequence[HouseRule]) -> Component:
        """With those of the designer's own columns that an option or a house rule asks for."""
        cells = (cell for rule in rules for cell in rule.cells_read())
        headings = [heading for sheet, heading, _ in cells if self.sheets.get(sheet) == name]
        return self.components[name].for_options(options).with_headings(headings)

    def read_component(
        self, name: str, options: Any, rules: Sequence[HouseRule], file_cache: FileCache
    ) -> list[Record]:
        component, usual = self.component_for(name, options, rules), self.components[name].layout
        extra = [column.name for column in component.layout.columns if column not in usual.columns]
        return file_cache.rows((name, getattr(options, name)), component, extra)


@dataclass(frozen=True, eq=False)
class Variant:
    """A game with one setting of its options, and the components that those name."""

    game: GameSpec
    options: Any
    components: Mapping[str, list[Record]]
    house_rules: Sequence[HouseRule] = ()
    originals: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # for a run to store

    @cached_property
    def rules(self) -> dict[str, Any]:
        """The value of every option, the house rules' among them."""
        theirs = {key: value for rule in self.house_rules for key, value in rule.settings.items()}
        return dict(self.options.model_dump()) | theirs

    @cached_property
    def names(self) -> Mapping[str, str]:
        return self.game.names(self)

    @property
    def code_files(self) -> list[GameFile | HouseRule]:
        """The designer's Python that these rules run: the game's file, then the house rules."""
        return [each for each in (self.game.file, *self.house_rules) if each]

    @property
    def endings(self) -> tuple[str, ...]:
        return (*self.game.endings, ENDING) if self.house_rules else tuple(self.game.endings)

    def meaning(self, option: str) -> str:
        owner = next((rule.name for rule in self.house_rules if option in rule.settings), None)
        return f"A parameter of {owner}." if owner else self.game.options.about(option).help

    def with_option(self, name: str, value: Any) -> "Variant":
        """For an option of the game's own, which no component depends on."""
        options = self.game.options.from_settings(self.options.model_dump() | {name: value})
        return replace(self, options=options)

    @property
    def seats(self) -> int:
        return int(self.options.seats)

    @property
    def is_cooperative(self) -> bool:
        """Whether the whole table wins or loses together, as it does when one plays alone."""
        return self.seats == 1 or len(self.game.teams) == 1

    @property
    def has_teams(self) -> bool:
        """Whether teams play against each other."""
        return bool(self.game.teams) and not self.is_cooperative

    @property
    def has_secret_teams(self) -> bool:
        return self.has_teams and not self.game.has_fixed_teams

    @property
    def sides(self) -> list[range]:
        """The seats of each team, or each seat by itself. Secret teams give none."""
        if self.has_secret_teams:
            return []
        count = 1 if self.is_cooperative else len(self.game.teams) or self.seats
        return [range(first, self.seats, count) for first in range(count)]

    @property
    def has_equal_sides(self) -> bool:
        """Whether rival sides of one size meet, so that each should win equally often."""
        return len(self.sides) > 1 and self.seats % len(self.sides) == 0

    @property
    def is_judged_by_team(self) -> bool:
        """Whether teams are secret or unequal, so that wins overall could hide a weak team."""
        return self.has_teams and not self.has_equal_sides

    @property
    def factions(self) -> list[str]:
        """The factions that are dealt to the seats, repeated until there are enough."""
        if not self.game.faction_option:
            return []
        named = factions_named(self.rules[self.game.faction_option], self.game.factions)
        return named * math.ceil(self.seats / len(named))

    @property
    def changed_options(self) -> list[str]:
        """The options that are not at their default."""
        usual = {name: field.default for name, field in self.game.options.model_fields.items()}
        usual |= {key: value for rule in self.house_rules for key, value in rule.defaults.items()}
        return [name for name, value in self.rules.items() if value != usual[name]]

    @property
    def guessed_components(self) -> list[str]:
        """The components that are bundled reconstructions and not the designer's own."""
        components = {name: each for name, each in self.game.components.items() if not each.is_own}
        return [name for name in components if self.rules[name] in components[name].bundled]
