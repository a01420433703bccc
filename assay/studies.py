"""A study says what to play. It comes from a TOML file, from flags, or from both."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from assay.values import plain, read_sweep, split_list, whole
from sim.errors import InputError, unknown
from sim.files.cells import read_text
from sim.games import Game, find_game, game_names
from sim.review.thresholds import Thresholds

DEFAULT_GAMES = 100_000
DEFAULT_LOGGED_GAMES = 1000
MOST_GAMES = 10**12
LARGEST_SEED = 2**63 - 1

SHARED_KEYS = ("set", "vary", "players", "games")
VARIANT_KEYS = ("name", *SHARED_KEYS, "equal_length")
STUDY_KEYS = ("game", "title", *SHARED_KEYS, "seed", "log_moves", "variants", "thresholds")


@dataclass(frozen=True)
class LineUp:
    strategies: tuple[str, ...]
    folder: Path = Path()  # where its files are
    games: int | None = None


@dataclass(frozen=True)
class Grid:
    """One named variant: its settings, crossed with the varied options and the line-ups."""

    name: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    line_ups: Sequence[LineUp] = (LineUp(("greedy", "greedy")),)
    games: int = DEFAULT_GAMES
    equal_length: bool = False


@dataclass(frozen=True)
class Study:
    game: Game
    grids: Sequence[Grid] = (Grid(),)
    title: str = ""
    seed: int = 0
    logged_games: int = DEFAULT_LOGGED_GAMES
    thresholds: Mapping[str, float] = field(default_factory=dict)
    text: str = ""


def open_study(game_or_file: str | Path) -> Study:
    name = str(game_or_file)
    if name in game_names():
        return Study(find_game(name))
    path = Path(name)
    if path.suffix.lower() != ".toml":
        raise unknown("game", name, game_names(), "A study file's name ends in .toml.")
    if not path.exists():
        raise unknown("study", name, map(str, path.parent.glob("*.toml")), "There is no such file.")
    text = read_text(path)
    try:
        return _read_study(tomllib.loads(text), path.parent, text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def override(study: Study, flags: Mapping[str, Any]) -> Study:
    """Apply flags, named as a study's keys. They win over every part of the study."""
    flags = {key: value for key, value in flags.items() if value is not None}
    grids = [_read_grid(flags, grid, study.game, Path()) for grid in study.grids]
    if "games" in flags and "players" not in flags:
        grids = [
            replace(grid, line_ups=[replace(line_up, games=None) for line_up in grid.line_ups])
            for grid in grids
        ]
    return _read_run_keys(flags, replace(study, grids=grids))


def _read_study(table: dict[str, Any], folder: Path, text: str) -> Study:
    if "game" not in table:
        _check_keys(table, STUDY_KEYS, ())
        raise InputError(f'a study must name its game, as in game = "{game_names()[0]}".')
    game = find_game(_typed(table, "game", str, ""))
    _check_keys(table, STUDY_KEYS, game.options.model_fields)
    base = _read_grid(table, Grid(), game, folder)
    grids = []
    for number, entry in enumerate(_typed(table, "variants", list, []), start=1):
        if not isinstance(entry, dict):
            raise InputError("each variant is a table that begins with [[variants]].")
        _check_keys(entry, VARIANT_KEYS, game.options.model_fields)
        grid = _read_grid(entry, base, game, folder)
        name = _typed(entry, "name", str, f"variant {number}")
        if any(name == earlier.name for earlier in grids):
            raise InputError(f"two variants are named '{name}'.")
        grids.append(
            replace(grid, name=name, equal_length=_typed(entry, "equal_length", bool, False))
        )
    return _read_run_keys(table, Study(game, grids or [base], text=text))


def _read_run_keys(table: Mapping[str, Any], study: Study) -> Study:
    logged = table.get("log_moves", study.logged_games)
    thresholds = {**study.thresholds, **_typed(table, "thresholds", dict, {})}
    Thresholds().changed(thresholds)
    return replace(
        study,
        title=_typed(table, "title", str, study.title),
        seed=whole("seed", table.get("seed", study.seed), 0, LARGEST_SEED),
        logged_games=MOST_GAMES
        if logged == "all"
        else whole("log_moves, unless 'all',", logged, 0, MOST_GAMES),
        thresholds=thresholds,
    )


def _read_grid(table: Mapping[str, Any], inherited: Grid, game: Game, folder: Path) -> Grid:
    def located(option: str, value: Any) -> Any:
        component = game.components.get(option)
        is_file = component and isinstance(value, str) and value not in component.bundled
        return str(folder / Path(value).expanduser()) if is_file else plain(value)

    settings = {key: located(key, plain(value)) for key, value in _dotted(table, "set").items()}
    vary = {
        key: [located(key, value) for value in read_sweep(key, values)]
        for key, values in _dotted(table, "vary").items()
    }
    if both := settings.keys() & vary.keys():
        raise InputError(f"{min(both)} is both set and varied. Choose one.")
    return replace(
        inherited,
        settings={key: v for key, v in inherited.settings.items() if key not in vary} | settings,
        vary={key: v for key, v in inherited.vary.items() if key not in settings} | vary,
        line_ups=read_line_ups(table["players"], folder)
        if "players" in table
        else inherited.line_ups,
        games=whole("games", table.get("games", inherited.games), 1, MOST_GAMES),
    )


def read_line_ups(given: Any, folder: Path) -> list[LineUp]:
    """One line-up, as "a,b" or ["a", "b"], or a list of those. "a,b@500" plays 500 games."""
    given = plain(given)
    if not isinstance(given, list) or all(_is_one_name(item) for item in given):
        given = [given]
    line_ups = []
    for entry in given:
        names = split_list(entry) if isinstance(entry, str) else entry
        if not isinstance(names, list) or not names or not all(map(_is_one_name, names)):
            raise InputError(f"players cannot be '{entry}'. A line-up is like greedy,random.")
        own = re.fullmatch(r"(.+?) *@ *([\d_]*\d)", names[-1])
        games = whole("games", int(own[2].replace("_", "")), 1, MOST_GAMES) if own else None
        line_ups.append(LineUp((*names[:-1], own[1] if own else names[-1]), folder, games))
    return line_ups


def _is_one_name(item: Any) -> bool:
    return isinstance(item, str) and bool(item) and len(split_list(item)) == 1


def _dotted(table: Mapping[str, Any], key: str) -> dict[str, Any]:
    """A table of options, with TOML's reading of `count.O = 60` undone."""
    flat = {}
    for option, value in _typed(table, key, dict, {}).items():
        is_table = isinstance(value, dict)
        flat |= {f"{option}.{k}": v for k, v in value.items()} if is_table else {str(option): value}
    return flat


def _typed(table: Mapping[str, Any], key: str, kind: type, default: Any) -> Any:
    value = table.get(key, default)
    if not isinstance(value, kind):
        words = {str: "text in quotes", bool: "true or false", dict: "a table", list: "a list"}
        raise InputError(f"{key} cannot be '{value}'. It takes {words[kind]}.")
    return value


def _check_keys(table: Mapping[str, Any], known: Sequence[str], options: Any) -> None:
    for key in table:
        if key in options:
            raise InputError(f"'{key}' is an option of the game, so it belongs under [set].")
        if key not in known:
            raise unknown("key", key, known)
