"""A study says what to play. It comes from a TOML file, from flags, or from both."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    SkipValidation,
    model_validator,
)

from analysis.games import checked_ignore, default_thresholds
from assay.design.forms import (
    AnyTable,
    Form,
    Positive,
    Switch,
    TextKey,
    between,
    checked,
    naming,
    takes,
)
from assay.design.grids import MOST_GAMES, GridKeys, LineUp, StudyGrid, Sweeps, read_line_ups
from assay.design.limits import KeepKey, KeepTable
from assay.design.robustness import robustness_grids
from assay.design.values import whole
from sim.errors import InputError, unknown
from sim.files.cells import read_text
from sim.games import find_game, game_names, is_game

DEFAULT_LOGGED_GAMES = 1000
LARGEST_SEED = 2**63 - 1
# With a precision or a time budget, `games` is only a cap.
DEFAULT_CAP = 100_000_000
# The key of a precision that is asked of every main figure.
EVERY_FIGURE = "all"


def _by_figure(precision: Any) -> Any:
    return precision if isinstance(precision, dict) else {EVERY_FIGURE: precision}


def _all_or_count(logged: Any) -> Any:
    return MOST_GAMES if logged == "all" else logged


def _known_thresholds(thresholds: dict[str, Any]) -> dict[str, Any]:
    default_thresholds().changed(thresholds)
    return thresholds


def _each_a_table(variants: Any) -> Any:
    if isinstance(variants, list) and not all(isinstance(each, dict) for each in variants):
        raise InputError("Each variant is a table that begins with [[variants]].")
    return variants


class FileHeading(Form):
    """The keys with which both a study and a goals file begin."""

    game: TextKey = ""
    title: TextKey = ""

    @model_validator(mode="after")
    def _names_its_game(self) -> Self:
        if not self.has("game"):
            raise InputError(f'The file must name its game, as in game = "{game_names()[0]}".')
        return self


class RunKeys(Form):
    """What a study or the flags say of the whole run."""

    seed: Annotated[int, *between(0, LARGEST_SEED)] = 0
    log_moves: Annotated[
        int, *between(0, MOST_GAMES, "log_moves, unless 'all',"), BeforeValidator(_all_or_count)
    ] = DEFAULT_LOGGED_GAMES
    totals_only: Switch = False
    precision: Annotated[dict[Any, Positive], BeforeValidator(_by_figure)] = {}
    seconds: Positive = 0
    advise: Switch = False
    robustness: SkipValidation[bool] = False  # checked once the flags have had their say
    thresholds: Annotated[AnyTable, AfterValidator(_known_thresholds)] = {}
    ignore: Annotated[Sequence[str], PlainValidator(checked_ignore)] = ()

    @model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if self.has("precision") and self.has("seconds"):
            raise InputError("Ask for a precision or for a time in seconds, not both.")
        return self


class VariantHeading(Form):
    name: TextKey = ""  # by default, its number
    game: TextKey = ""  # by default, the study's


# Messages list the keys of the last base first.
class VariantTable(GridKeys, VariantHeading):
    equal_length: Switch = False


class StudyFile(RunKeys, GridKeys, FileHeading):
    variants: Annotated[list[VariantTable], takes("a list"), BeforeValidator(_each_a_table)] = []
    change: Sweeps = {}
    keep: KeepKey = KeepTable.model_construct()


class Overrides(RunKeys, GridKeys):
    """The flags that override a study's keys of the same names. Others, like `db`, are ignored."""

    model_config = ConfigDict(extra="ignore")


@dataclass(frozen=True)
class Study:
    """The grids that a run is to play, and what holds for all of them."""

    grids: Sequence[StudyGrid]
    title: str = ""
    seed: int = 0
    logged_games: int = DEFAULT_LOGGED_GAMES
    totals_only: bool = False
    precision: Mapping[str, float] = field(default_factory=dict)
    seconds: float | None = None
    games_by_arm: Sequence[int] = ()
    thresholds: Mapping[str, float] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    change: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    keep: Mapping[str, bool | int] = field(default_factory=dict)  # the keys that were given
    advise: bool = False
    text: str = ""  # of its file


def open_study(game_or_file: str | Path, flags: Mapping[str, Any] | None = None) -> Study:
    """The study of a game or a file. Flags are named as its keys, and override all of it."""
    name, folder = str(game_or_file), Path(game_or_file).parent
    table, text = ({"game": name}, "") if is_game(name) else read_toml(name, "study")
    folder = folder if text else Path()
    with naming(name) if text else nullcontext():
        file = StudyFile.read(table, folder)
        file.keep.check()
        grids = _grids(file, folder)
    return replace(_with_flags(file, grids, flags or {}), text=text)


def changed_study(stored: Study, flags: Mapping[str, Any]) -> Study:
    """A stored run's study, with flags applied over it as `open_study` applies them."""
    kept = ("title", "seed", "totals_only", "thresholds", "ignore", "change")
    file = StudyFile.model_construct(
        log_moves=stored.logged_games,
        keep=KeepTable.read(dict(stored.keep)),
        **{key: getattr(stored, key) for key in kept},
    )
    grids = stored.grids
    if flags.get("players"):
        longest = max(len(each.strategies) for each in read_line_ups(flags["players"], Path()))
        grids = [_with_room_for(longest, grid) for grid in grids]
    study = _with_flags(file, grids, flags)
    recounts = any(flags.get(key) for key in ("games", "precision", "seconds", "players"))
    if recounts or [g.vary for g in study.grids] != [g.vary for g in stored.grids]:
        return study
    # A precision or a time budget gave each arm its own number of games. Keep those if they fit.
    arms = sum(grid.cell_count * len(grid.line_ups) for grid in study.grids)
    is_alike = arms == len(stored.games_by_arm) and not any(g.entrants for g in study.grids)
    return replace(study, games_by_arm=stored.games_by_arm) if is_alike else study


def _with_room_for(players: int, grid: StudyGrid) -> StudyGrid:
    """The grid without its setting of `seats`, if that is too few for so many players."""
    settings = {key: v for key, v in grid.settings.items() if key != "seats" or v >= players}
    return replace(grid, settings=settings)


def _with_flags(file: StudyFile, grids: Sequence[StudyGrid], flags: Mapping[str, Any]) -> Study:
    """The study that a file and its grids give, once the flags have overridden them."""
    flags = {key: value for key, value in flags.items() if value is not None}
    games_by_arm, file_sets_limits = [], not flags.keys() & {"precision", "seconds"}
    if isinstance(flags.get("games"), list | tuple):
        games_by_arm = [whole("games", games, 1, MOST_GAMES) for games in flags.pop("games")]
        file_sets_limits = False
    overrides = Overrides.read(flags)
    keys = file.model_copy(update={key: v for key, v in overrides if overrides.has(key)})
    limits = file if file_sets_limits else overrides

    grids = [_overridden(grid, overrides) for grid in grids]
    if (limits.precision or limits.seconds) and not keys.has("games"):
        grids = [replace(g, games=DEFAULT_CAP) if g.games == StudyGrid.games else g for g in grids]
    if checked("robustness", keys.robustness, Switch):
        grids = robustness_grids(grids)
    return Study(
        grids,
        title=file.title,
        seed=keys.seed,
        logged_games=keys.log_moves,
        totals_only=keys.totals_only,
        precision=limits.precision,
        seconds=limits.seconds or None,
        games_by_arm=games_by_arm,
        thresholds=dict(file.thresholds) | overrides.thresholds,
        ignore=list(dict.fromkeys([*file.ignore, *overrides.ignore])),
        change=file.change,
        keep={key: value for key, value in file.keep if file.keep.has(key)},
        advise=keys.advise,
    )


def read_toml(name: str, what: str) -> tuple[dict[str, Any], str]:
    """A file's table, and its text."""
    path = Path(name)
    if path.suffix.lower() != ".toml":
        hint = f"A {what} file ends in .toml; a game, in .py. A deck goes in --set deck=FILE."
        raise unknown("game", name, game_names(), hint)
    if not path.exists():
        raise unknown(what, name, map(str, path.parent.glob("*.toml")), "There is no such file.")
    text = read_text(path)
    try:
        return tomllib.loads(text), text
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _grids(file: StudyFile, folder: Path) -> list[StudyGrid]:
    """A grid for each of the file's variants, or a single grid if it names none."""
    base = StudyGrid(find_game(file.game, folder)).changed(file, folder)
    grids: list[StudyGrid] = []
    for number, variant in enumerate(file.variants, start=1):
        name = variant.name if variant.has("name") else f"variant {number}"
        if any(name == earlier.name for earlier in grids):
            raise InputError(f"Two variants are named '{name}'.")
        grid = replace(base, name=name, equal_length=variant.equal_length)
        if variant.has("game") and variant.game != file.game:
            # Another game has other options, so it inherits none.
            grid = replace(grid, game=find_game(variant.game, folder), settings={}, vary={})
        grids.append(grid.changed(variant, folder))
    return grids or [base]


def _overridden(grid: StudyGrid, overrides: Overrides) -> StudyGrid:
    """A grid with the flags applied. `--games` also replaces a line-up's own number of games."""

    def without_own_games(line_ups: Sequence[LineUp]) -> list[LineUp]:
        return [replace(line_up, games=None) for line_up in line_ups]

    if overrides.has("games"):
        line_ups, entrants = without_own_games(grid.line_ups), without_own_games(grid.entrants)
        grid = replace(grid, line_ups=line_ups, entrants=entrants)
    return grid.changed(overrides, Path())
