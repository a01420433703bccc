"""A study says what to play. It comes from a TOML file, from flags, or from both."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from analysis.games import default_thresholds
from assay.shell import command_line
from assay.study.grids import GRID_KEYS, MOST_GAMES, Grid, LineUp, dotted, read_grid, read_line_ups
from assay.study.robustness import robustness_grids
from assay.study.values import check_keys, plain, positive, typed, whole
from sim.errors import InputError, unknown
from sim.files.cells import read_text
from sim.games import find_game, game_names
from sim.model.game import Game
from sim.model.options import as_typed

DEFAULT_LOGGED_GAMES = 1000
LARGEST_SEED = 2**63 - 1
# With a precision or a time budget, `games` is only a cap.
DEFAULT_CAP = 100_000_000
# The key of a precision that is asked of every main figure.
EVERY_FIGURE = "all"

VARIANT_KEYS = ("name", "game", *GRID_KEYS, "equal_length")
STUDY_KEYS = (
    *("game", "title", *GRID_KEYS, "seed", "log_moves", "totals_only"),
    *("precision", "seconds", "robustness", "thresholds", "variants"),
)


@dataclass(frozen=True)
class Study:
    grids: Sequence[Grid]
    title: str = ""
    seed: int = 0
    logged_games: int = DEFAULT_LOGGED_GAMES
    totals_only: bool = False
    precision: Mapping[str, float] = field(default_factory=dict)
    seconds: float | None = None
    games_by_arm: Sequence[int] = ()
    thresholds: Mapping[str, float] = field(default_factory=dict)
    text: str = ""

    @property
    def game(self) -> Game:
        return self.grids[0].game


def open_study(game_or_file: str | Path, flags: Mapping[str, Any] | None = None) -> Study:
    """Flags are named as a study's keys, and win over every part of the study."""
    flags = {key: value for key, value in (flags or {}).items() if value is not None}
    name = str(game_or_file)
    table, text = ({"game": name}, "") if name in game_names() else read_toml(name, "study")
    try:
        study = _read_study(table, Path(name).parent, text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

    if isinstance(flags.get("games"), list | tuple):
        counts = [whole("games", games, 1, MOST_GAMES) for games in flags.pop("games")]
        study = replace(study, games_by_arm=counts, seconds=None, precision={})
    study = _read_run_keys(flags, study)
    grids = [_override(grid, flags) for grid in study.grids]
    if (study.precision or study.seconds) and "games" not in table | flags:
        grids = [replace(g, games=DEFAULT_CAP) if g.games == Grid.games else g for g in grids]
    if typed(table | flags, "robustness", bool, False):
        grids = robustness_grids(grids[0])
    return replace(study, grids=grids)


def read_toml(name: str, what: str) -> tuple[dict[str, Any], str]:
    """A file's table, and its text."""
    path = Path(name)
    if path.suffix.lower() != ".toml":
        raise unknown("game", name, game_names(), f"A {what} file's name ends in .toml.")
    if not path.exists():
        raise unknown(what, name, map(str, path.parent.glob("*.toml")), "There is no such file.")
    text = read_text(path)
    try:
        return tomllib.loads(text), text
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def game_of(table: Mapping[str, Any], known_keys: Sequence[str]) -> Game:
    """The game that a file names, once its keys are checked."""
    if "game" not in table:
        check_keys(table, known_keys)
        raise InputError(f'The file must name its game, as in game = "{game_names()[0]}".')
    game = find_game(typed(table, "game", str, ""))
    check_keys(table, known_keys, game.options.model_fields)
    return game


def _override(grid: Grid, flags: Mapping[str, Any]) -> Grid:
    def without_own_games(line_ups: Sequence[LineUp]) -> list[LineUp]:
        return [replace(line_up, games=None) for line_up in line_ups]

    if "games" in flags:
        line_ups, entrants = without_own_games(grid.line_ups), without_own_games(grid.entrants)
        grid = replace(grid, line_ups=line_ups, entrants=entrants)
    return read_grid(flags, grid, Path())


def _read_study(table: dict[str, Any], folder: Path, text: str) -> Study:
    base = read_grid(table, Grid(game_of(table, STUDY_KEYS)), folder)
    grids: list[Grid] = []
    for number, entry in enumerate(typed(table, "variants", list, []), start=1):
        if not isinstance(entry, dict):
            raise InputError("Each variant is a table that begins with [[variants]].")
        game = game_of({"game": base.game.name} | entry, VARIANT_KEYS)
        name = typed(entry, "name", str, f"variant {number}")
        if any(name == earlier.name for earlier in grids):
            raise InputError(f"Two variants are named '{name}'.")
        # Another game has other options, so it inherits none.
        inherited = base if game is base.game else replace(base, game=game, settings={}, vary={})
        grid = read_grid(entry, inherited, folder)
        grids.append(
            replace(grid, name=name, equal_length=typed(entry, "equal_length", bool, False))
        )
    return _read_run_keys(table, Study(grids or [base], text=text))


def _read_run_keys(table: Mapping[str, Any], study: Study) -> Study:
    logged = table.get("log_moves", study.logged_games)
    if logged != "all":
        logged = whole("log_moves, unless 'all',", logged, 0, MOST_GAMES)
    thresholds = {**study.thresholds, **typed(table, "thresholds", dict, {})}
    default_thresholds().changed(thresholds)
    if "precision" in table and "seconds" in table:
        raise InputError("Ask for a precision or for a time in seconds, not both.")
    if "precision" in table:
        study = replace(study, precision=_read_precision(table["precision"]), seconds=None)
    if "seconds" in table:
        study = replace(study, seconds=positive("seconds", table["seconds"]), precision={})
    return replace(
        study,
        title=typed(table, "title", str, study.title),
        seed=whole("seed", table.get("seed", study.seed), 0, LARGEST_SEED),
        logged_games=MOST_GAMES if logged == "all" else logged,
        totals_only=typed(table, "totals_only", bool, study.totals_only),
        thresholds=thresholds,
    )


def _read_precision(given: Any) -> dict[str, float]:
    by_figure = given if isinstance(given, dict) else {EVERY_FIGURE: given}
    return {name: positive("precision", reach) for name, reach in by_figure.items()}


def repeat_command(words: Sequence[str], flags: Mapping[str, Any], study: Study) -> str:
    """`words` begin the command. A time budget's pilot adds the counts that it settles on."""
    flags = {key: value for key, value in flags.items() if value is not None}
    pairs = [("--set", f"{key}={as_typed(plain(v))}") for key, v in dotted(flags, "set").items()]
    for key in dotted(flags, "vary"):
        pairs.append(("--vary", f"{key}={','.join(map(as_typed, study.grids[0].vary[key]))}"))
    for line_up in read_line_ups(flags["players"], Path()) if "players" in flags else []:
        own_games = f"@{line_up.games}" if line_up.games else ""
        pairs.append(("--players", ",".join(line_up.strategies) + own_games))
    if not study.seconds and ("games" in flags or not study.text):
        pairs.append(("--games", as_typed(list(study.games_by_arm) or study.grids[0].games)))
    for name, reach in study.precision.items() if "precision" in flags else []:
        pairs.append(("--precision", f"{reach:g}" if name == EVERY_FIGURE else f"{name}={reach:g}"))
    if "log_moves" in flags:
        pairs.append(("--log-moves", str(flags["log_moves"])))
    pairs += [("--threshold", f"{key}={v}") for key, v in flags.get("thresholds", {}).items()]
    pairs.append(("--seed", str(study.seed)))
    switches = ["--totals-only"] * bool(flags.get("totals_only"))
    return command_line(["assay", *words, *switches, *(word for pair in pairs for word in pair)])
