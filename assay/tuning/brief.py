"""A goals file, read and checked: the present design, the goals, and what may change."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from assay.grids import MOST_GAMES, Grid, LineUp, dotted, read_grid
from assay.planning import FEWEST_SEATS, plan_study
from assay.studies import LARGEST_SEED, Study, game_of, read_toml
from assay.tuning.designs import Space
from assay.tuning.freedoms import read_space
from assay.tuning.goals import Goal
from assay.tuning.ranges import guarded_figures, read_goals
from assay.values import positive, read_sweep, typed, whole
from sim.arms import Arm
from sim.errors import InputError
from sim.games import Game, Variant
from strategies.fitting import MOST_EFFORT
from strategies.specs import read_strategy

BRIEF_KEYS = (
    *("game", "title", "set", "players", "goals", "guards", "change", "keep"),
    *("seed", "trials", "games", "check_games", "stronger_games", "fit_effort"),
)
DEFAULTS = {"trials": 400, "games": 4000, "check_games": 100_000, "stronger_games": 20_000}
FEWEST_GAMES = 100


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
