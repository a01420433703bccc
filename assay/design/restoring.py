"""Writing a stored study back as files that a designer can edit."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import tomlkit

from assay.design.grids import DEFAULT_STRATEGY, LineUp, StudyGrid
from assay.design.studies import Study
from sim.errors import InputError
from sim.files.atomic_write import write_atomically
from sim.files.sheets import EXTRACT_MARK
from sim.files.tables import Record, split_sheet_name
from sim.model.components import data_folder
from sim.model.options import HOUSE_RULES, as_typed, rule_files
from sim.model.plan import StrategySpec, is_person
from strategies.specs import take_apart
from strategies.weights import weights_as_toml

STUDY = "study.toml"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def write_study(study: Study, folder: Path) -> list[Path]:
    """Write a stored study and its files into a folder, and give their paths, the study's first.

    Nothing is written if any of them would replace another file.
    """
    files = RestoredFiles()
    text = study_text(
        "Edit this and the files beside it, and play them with `assay run`.",
        _study_table(study, files),
    )
    paths = {
        folder / name: file for name, file in ({STUDY: text.encode()} | files.contents).items()
    }
    for path, content in paths.items():
        if path.is_symlink() or (path.exists() and (path.is_dir() or path.read_bytes() != content)):
            raise InputError(f"{path} is there already, and differs. Choose another folder.")
    for path, content in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        write_atomically(path, content)
    return list(paths)


def study_text(comment: str, table: Mapping[str, Any]) -> str:
    """The text of a study file that begins with a comment."""
    return f"# {comment}\n{tomlkit.dumps(table)}"


class RestoredFiles:
    """The files that a restored study names, by their relative paths in its folder."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}

    def add(self, path: str, content: str | bytes, suffixes: Sequence[str]) -> str:
        """Add a file, and return its relative path.

        The name is made safe, since a stranger's database may hold any name. Different files of the
        same name go in numbered folders.
        """
        file = PureWindowsPath(path)
        stem = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in file.stem)
        suffix = file.suffix if file.suffix.lower() in suffixes else suffixes[0]
        name = (stem.lstrip(".")[:200] or "file") + suffix
        content = content.encode() if isinstance(content, str) else content
        taken = {place.lower(): other for place, other in self.contents.items()} | {STUDY: b""}
        places = [name, *(f"{n + 1}/{name}" for n in range(1, len(taken) + 1))]
        place = next(each for each in places if taken.get(each.lower(), content) == content)
        self.contents[place] = content
        return place


def _study_table(study: Study, files: RestoredFiles) -> dict[str, Any]:
    first = study.grids[0]
    table: dict[str, Any] = {"game": _game(first, files), "log_moves": study.logged_games}
    optional = ("title", "seed", "totals_only", "ignore", "thresholds", "change", "keep")
    table |= {key: value for key in optional if (value := getattr(study, key))}
    if len(study.grids) == 1 and not first.name:
        return table | _grid_table(first, files)
    table["variants"] = []
    for grid in study.grids:
        variant: dict[str, Any] = {"name": grid.name}
        if grid.game.name != first.game.name:
            variant["game"] = _game(grid, files)
        if grid.equal_length:
            variant["equal_length"] = True
        table["variants"].append(variant | _grid_table(grid, files))
    return table


def _game(grid: StudyGrid, files: RestoredFiles) -> str:
    file = grid.game.file
    return files.add(file.path, file.source, [".py"]) if file else grid.game.name


def _grid_table(grid: StudyGrid, files: RestoredFiles) -> dict[str, Any]:
    table: dict[str, Any] = {"games": grid.games}
    if grid.entrants:
        table["tournament"] = [_players(each, grid, files)[0] for each in grid.entrants]
        table["field"] = grid.against_field
    else:
        table["players"] = [_players(each, grid, files) for each in grid.line_ups]
    defaults = {name: grid.game.options.model_fields[name].default for name in grid.game.components}
    table["set"] = {
        key: _setting(key, value, grid, files)
        for key, value in (defaults | dict(grid.settings)).items()
        if key not in grid.vary
    }
    table["vary"] = {
        key: [_setting(key, value, grid, files) for value in values]
        for key, values in grid.vary.items()
    }
    return {key: value for key, value in table.items() if value}


def _setting(option: str, value: Any, grid: StudyGrid, files: RestoredFiles) -> Any:
    """An option's value as the study gives it. Any file that it names is added."""
    file_cache, component = grid.file_cache, grid.game.components.get(option)
    assert file_cache is not None, "a stored study has what its files held"
    if option == HOUSE_RULES:
        rules = [file_cache.stored_rules[file] for file in rule_files(value)]
        return [files.add(f"{rule.name}.py", rule.source, [".py"]) for rule in rules] or "none"
    if component is None:
        return value
    path, sheet = split_sheet_name(value)
    if original := file_cache.originals.get((option, value)):
        suffixes = [".xlsx"] if original.endswith(EXTRACT_MARK) else TABLE_SUFFIXES
        place = files.add(str(path), original, suffixes)
        return f"{place}#{sheet}" if sheet else place
    if component.own_file(value):  # from before runs kept whole files
        return files.add(str(path), as_csv(file_cache.stored_rows[option, value]), [".csv"])
    if option in grid.vary:
        return value
    return files.add(option, (data_folder() / component.bundled[value]).read_bytes(), [".csv"])


def _players(line_up: LineUp, grid: StudyGrid, files: RestoredFiles) -> list[str]:
    *others, last = (
        _player(line_up.stored[name], grid, files) if name in line_up.stored else name
        for name in line_up.strategies
    )
    return [*others, f"{last}@{line_up.games}" if line_up.games else last]


def _player(spec: StrategySpec, grid: StudyGrid, files: RestoredFiles) -> str:
    """A stored strategy as a study names it. Any file that it needs is added."""
    if is_person(spec):
        return DEFAULT_STRATEGY
    typed = take_apart(spec.name)
    head, settings = typed.head, dict(typed.settings)
    if spec.path and spec.built_in is None:
        head = files.add(spec.path, spec.source, [".py"])
        if spec.function != "choose":
            head += f":{spec.function}"
    elif spec.path and spec.knowledge:
        head = files.add(spec.path, spec.knowledge, [".json"])
    elif spec.path:
        weights = weights_as_toml(spec.params, grid.game.name, "As a run stored them.")
        head = files.add(spec.path, weights, [".toml"])
    for key, names in spec.lists.items():
        if Path(str(settings[key])).suffix:
            rows = [{"formula": name} for name in names]
            settings[key] = files.add(settings[key], as_csv(rows), [".csv"])
    inside = ",".join(f"{key}={as_typed(value)}" for key, value in settings.items())
    return f"{head}[{inside}]" if inside else head


def as_csv(rows: Sequence[Record]) -> str:
    """A component's rows as the text of a CSV file."""
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({key: None for row in rows for key in row}), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
