"""The part of a study that says what is played: options, what varies, and who plays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from assay.study.values import plain, read_sweep, split_list, typed, whole
from sim.errors import InputError
from sim.model.game import Game

DEFAULT_GAMES = 100_000
MOST_GAMES = 10**12
GRID_KEYS = ("set", "vary", "players", "tournament", "field", "games")


@dataclass(frozen=True)
class LineUp:
    strategies: tuple[str, ...]
    folder: Path = Path()  # where its files are
    games: int | None = None


@dataclass(frozen=True)
class Grid:
    """One named variant: its settings, crossed with the varied options and the line-ups."""

    game: Game
    name: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    line_ups: Sequence[LineUp] = (LineUp(("greedy", "greedy")),)
    entrants: Sequence[LineUp] = ()  # of a tournament, which then makes the line-ups
    against_field: bool = False
    games: int = DEFAULT_GAMES
    equal_length: bool = False


def read_grid(table: Mapping[str, Any], inherited: Grid, folder: Path) -> Grid:
    """Apply a study's table, or flags by the same names, over what it inherits."""

    def located(option: str, value: Any) -> Any:
        component = inherited.game.components.get(option)
        is_file = component and isinstance(value, str) and value not in component.bundled
        return str(folder / Path(value).expanduser()) if is_file else value

    settings = {key: located(key, plain(value)) for key, value in dotted(table, "set").items()}
    vary = {
        key: [located(key, value) for value in read_sweep(key, values)]
        for key, values in dotted(table, "vary").items()
    }
    if both := settings.keys() & vary.keys():
        raise InputError(f"{min(both)} is both set and varied. Choose one.")
    grid = replace(
        inherited,
        settings={key: v for key, v in inherited.settings.items() if key not in vary} | settings,
        vary={key: v for key, v in inherited.vary.items() if key not in settings} | vary,
        against_field=typed(table, "field", bool, inherited.against_field),
        games=whole("games", table.get("games", inherited.games), 1, MOST_GAMES),
    )
    if "players" in table and "tournament" in table:
        raise InputError("A tournament makes its own line-ups, so it takes no players.")
    if "players" in table:
        return replace(grid, line_ups=read_line_ups(table["players"], folder), entrants=())
    if "tournament" in table:
        given = table["tournament"]
        names = (
            split_list(given) if isinstance(given, str) else typed(table, "tournament", list, [])
        )
        return replace(grid, entrants=[_read_line_up([name], folder) for name in names or [""]])
    return grid


def read_line_ups(given: Any, folder: Path) -> list[LineUp]:
    """One line-up, as "a,b" or ["a", "b"], or a list of those."""
    given = plain(given)
    if not isinstance(given, list) or all(_is_one_name(item) for item in given):
        given = [given]
    return [_read_line_up(entry, folder) for entry in given]


def _read_line_up(entry: Any, folder: Path) -> LineUp:
    """With `@500` at its end, a line-up plays 500 games."""
    names = split_list(entry) if isinstance(entry, str) else entry
    if not isinstance(names, list) or not names or not all(map(_is_one_name, names)):
        raise InputError(f"The players cannot be '{entry}'. Name strategies, as in greedy,random.")
    own = re.fullmatch(r"(.+?) *@ *([\d_]{0,30}\d)", names[-1])
    games = whole("games", int(own[2].replace("_", "")), 1, MOST_GAMES) if own else None
    return LineUp((*names[:-1], own[1] if own else names[-1]), folder, games)


def _is_one_name(item: Any) -> bool:
    return isinstance(item, str) and bool(item) and len(split_list(item)) == 1


def dotted(table: Mapping[str, Any], key: str) -> dict[str, Any]:
    """A table of options, with TOML's reading of `count.O = 60` undone."""
    flat: dict[str, Any] = {}
    for option, value in typed(table, key, dict, {}).items():
        is_table = isinstance(value, dict)
        flat |= {f"{option}.{k}": v for k, v in value.items()} if is_table else {str(option): value}
    return flat
