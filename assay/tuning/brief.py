"""A goals file, read and checked: the present design, the goals, and what may change."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from analysis.games import CardNumbers, review_of
from assay.study.grids import MOST_GAMES, Grid, LineUp, dotted, read_grid
from assay.study.plans import FEWEST_SEATS, plan_study
from assay.study.studies import LARGEST_SEED, Study, game_of, read_toml
from assay.study.values import check_keys, positive, read_sweep, typed, whole
from assay.tuning.designs import Column, Constraints, Dial, Space
from assay.tuning.goals import Goal, guarded_figures, read_goals
from sim.errors import InputError, unknown
from sim.model.game import Game, Variant
from sim.model.plan import Arm
from strategies.fitting import MOST_EFFORT
from strategies.specs import read_strategy

BRIEF_KEYS = (
    *("game", "title", "set", "players", "goals", "guards", "change", "keep"),
    *("seed", "trials", "games", "check_games", "stronger_games", "fit_effort"),
)
DEFAULTS = {"trials": 400, "games": 4000, "check_games": 100_000, "stronger_games": 20_000}
FEWEST_GAMES = 100

KEEP_KEYS = ("deck_size", "abundance_order")
LARGEST_DECK = 10_000


@dataclass(frozen=True)
class Brief:
    game: Game
    title: str
    settings: Mapping[str, Any]  # of the present design
    goals: Sequence[Goal]
    guards: Sequence[Goal]  # the designer's own
    default_guards: Sequence[str]  # the figures that are guarded without being asked
    space: Space
    seed: int
    trials: int
    games: int
    check_games: int
    stronger_games: int
    fit_effort: float
    table: Mapping[str, Any]
    _files: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def line_ups(self) -> list[LineUp]:
        return list(dict.fromkeys(goal.line_up for goal in (*self.goals, *self.guards)))

    # Choosing, fitting and checking each have deals of their own.
    @property
    def check_seed(self) -> int:
        return self.seed + 1

    @property
    def fit_seed(self) -> int:
        return self.seed + 2

    def variant(self, changes: Mapping[str, Any], line_up: LineUp | None = None) -> Variant:
        """By default for the largest table."""
        line_up = line_up or max(self.line_ups, key=lambda each: len(each.strategies))
        seats = _seats(self.settings, line_up)
        return self.game.variant({**self.settings, **changes, "seats": seats}, self._files)

    def arm(self, number: int, changes: Mapping[str, Any], line_up: LineUp) -> Arm:
        variant = self.variant(changes, line_up)
        specs = {name: read_strategy(name, variant, line_up.folder) for name in line_up.strategies}
        names = (line_up.strategies * variant.seats)[: variant.seats]
        return Arm(number, variant, tuple(specs[name] for name in names))

    @property
    def fingerprint(self) -> str:
        """Changes with anything that a trial depends on, but not with the file's comments."""
        arms = [self.arm(0, {}, line_up) for line_up in self.line_ups]
        players = [(s.digest, s.params, s.lists) for arm in arms for s in arm.strategies]
        essence = [self.table, self.game.version, arms[0].variant.components, players]
        return hashlib.sha256(json.dumps(essence, default=str).encode()).hexdigest()


def open_brief(path: str | Path) -> Brief:
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"'{path}' is not a goals file, whose name ends in .toml.")
    table, _ = read_toml(str(path), "goals file")
    try:
        return _read_brief(table, Path(path).resolve().parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _seats(settings: Mapping[str, Any], line_up: LineUp) -> int:
    seats: int = settings.get("seats", max(len(line_up.strategies), FEWEST_SEATS))
    return seats


def _read_brief(table: dict[str, Any], folder: Path) -> Brief:
    game = game_of(table, BRIEF_KEYS)
    grid = read_grid(table, Grid(game), folder)
    plan_study(Study([grid]))
    seats_of = partial(_seats, grid.settings)

    def read(key: str) -> list[Goal]:
        return list(read_goals(typed(table, key, dict, {}), game, grid.line_ups, folder, seats_of))

    goals, guards = read("goals"), [replace(guard, is_guard=True) for guard in read("guards")]
    if not goals:
        raise InputError("Give a goal under [goals], as in turns = { min = 20, max = 30 }.")
    line_ups = [goal.line_up for goal in goals + guards]
    arms = plan_study(Study([replace(grid, line_ups=line_ups)])).arms
    largest = max((arm.variant for arm in arms), key=lambda variant: variant.seats)
    change = {key: read_sweep(key, given) for key, given in dotted(table, "change").items()}
    effort = positive("fit_effort", table.get("fit_effort", 1))
    if effort > MOST_EFFORT:
        raise InputError(f"fit_effort cannot be {effort:g}. The most is {MOST_EFFORT:,}.")

    def games(key: str) -> int:
        return whole(key, table.get(key, DEFAULTS[key]), FEWEST_GAMES, MOST_GAMES)

    return Brief(
        game=game,
        title=typed(table, "title", str, f"{game.title}, tuned"),
        settings=grid.settings,
        goals=goals,
        guards=guards,
        default_guards=[
            name for name in guarded_figures(game) if name not in table.get("guards", {})
        ],
        space=read_space(change, typed(table, "keep", dict, {}), largest),
        seed=whole("seed", table.get("seed", 0), 0, LARGEST_SEED - 2),
        trials=whole("trials", table.get("trials", DEFAULTS["trials"]), 1, 1_000_000),
        games=games("games"),
        check_games=games("check_games"),
        stronger_games=games("stronger_games"),
        fit_effort=effort,
        table=table,
    )


def read_space(
    change: Mapping[str, Sequence[Any]], keep: Mapping[str, Any], present: Variant
) -> Space:
    check_keys(keep, KEEP_KEYS)
    tuning = review_of(present.game).tuning
    deck = {numbers.option: numbers for numbers in tuning.card_numbers(present)}
    dials: dict[str, Dial] = {}
    lists: dict[str, list[Any]] = {}
    # A single card's range comes last, to replace the range given for all cards.
    for key, choices in sorted(change.items(), key=lambda item: "." in item[0]):
        option, _, card = key.partition(".")
        if option in deck:
            found = _card_dials(deck[option], card, choices)
        elif key not in present.rules:
            raise unknown("option", key, present.rules)
        elif key == "seats" or key in present.game.components:
            raise InputError(f"{key} cannot be tuned. Compare its values with assay run --vary.")
        elif isinstance(present.rules[key], list) and not isinstance(choices[0], list):
            places = lists[key] = list(present.rules[key])
            if key in tuning.by_seat:
                places[:] = (places + [tuning.by_seat[key]] * present.seats)[: present.seats]
            found = [Dial(key, place, value, choices) for place, value in enumerate(places)]
        else:
            found = [Dial(key, None, present.rules[key], choices)]
        for dial in found[:1]:
            _check_choices(dial, present)
        dials |= {dial.key: dial for dial in found}
    if not dials:
        raise InputError('Say what may change, under [change], as in hand_size = "4:8".')

    options = {dial.option for dial in dials.values()}
    columns = [
        _column(numbers, dials, keep) for numbers in deck.values() if numbers.option in options
    ]
    if type(keep.get("deck_size", True)) is not bool and not any(
        c.numbers.is_count for c in columns
    ):
        raise InputError("deck_size is given a number, but [change] lets no card's count change.")
    return Space(list(dials.values()), columns, lists)


def _check_choices(dial: Dial, present: Variant) -> None:
    """Each choice must suit its option. Whether it suits the other options shows in the search."""
    fields = present.game.options
    for choice in dial.choices:
        value = [choice] if isinstance(dial.entry, int) else choice
        setting = {dial.option if isinstance(dial.entry, int) else dial.key: value}
        with suppress(InputError):
            fields.from_settings(setting)
            continue
        fields.from_settings(present.rules | setting)


def _card_dials(numbers: CardNumbers, card: str, choices: Sequence[Any]) -> list[Dial]:
    option = numbers.option
    if card and card not in numbers.present:
        raise unknown("card", f"{option}.{card}", [f"{option}.{c}" for c in numbers.present])
    is_whole = all(type(choice) is int for choice in choices)
    if not is_whole or list(choices) != list(range(choices[0], choices[0] + len(choices))):
        raise InputError(f'{option} takes a range of whole numbers with no step, such as "2:20".')
    cards = [card] if card else list(numbers.present)
    return [Dial(option, each, numbers.present[each], choices) for each in cards]


def _column(numbers: CardNumbers, dials: Mapping[str, Dial], keep: Mapping[str, Any]) -> Column:
    bounds = {}
    for card, number in numbers.present.items():
        dial = dials.get(f"{numbers.option}.{card}")
        bounds[card] = (dial.choices[0], dial.choices[-1]) if dial else (number, number)
    order = numbers.largest_first if typed(keep, "abundance_order", bool, True) else ()
    size, total = keep.get("deck_size", True), None
    if size is not False and numbers.is_count:
        total = sum(numbers.present.values())
        total = total if size is True else whole("deck_size", size, 1, LARGEST_DECK)

    if Constraints(bounds, order).nearest(numbers.present) is None:
        raise InputError(
            f"No {numbers.option} within the ranges of [change] follows the order of abundance. "
            "Let more cards change, or put abundance_order = false under [keep]."
        )
    constraints = Constraints(bounds, order, total)
    if constraints.nearest(numbers.present) is None:
        raise InputError(
            f"The ranges of {numbers.option} under [change] cannot add up to {total:,} cards. "
            "Widen them, or put deck_size = false under [keep]."
        )
    return Column(numbers, constraints)
