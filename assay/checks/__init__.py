"""`assay check`: finding a designer's files, and passing each to the check for its kind."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from assay.checks.components import check_tables
from assay.checks.games import check_game, is_game_file, sheets_of_game
from assay.checks.house_rules import check_house_rule, is_house_rule
from assay.checks.inspections import Inspection, settings_for
from assay.checks.strategies import check_plug_in, check_weights, game_of_weights
from assay.checks.studies import check_study
from assay.design.forms import plain
from assay.design.studies import StudyFile, read_toml
from assay.search.tuning.spec import open_spec
from sim.errors import InputError, unknown
from sim.files.tables import split_sheet_name
from sim.games import find_game, game_names

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".toml", ".py")
# Hidden files, caches, and the lock files of an open workbook.
IGNORED = (".", "__", "~$")
MOST_FILES = 500


def check(*paths: str | Path, set: Mapping[str, Any] | None = None) -> list[Inspection]:
    """What is wrong or suspicious in a designer's files, or in folders of them."""
    settings = {key: plain(value) for key, value in (set or {}).items()}
    files = _files(paths)
    games = [path for path in files if path.lower().endswith(".py") and is_game_file(path)]
    if not games:
        _refuse_unknown_options(settings)
    inspections, tables = [], {}
    for path, was_named in files.items():
        if not os.path.lexists(split_sheet_name(path)[0]):
            inspections.append(Inspection(path, "file", [f"There is no file {path}."]))
        elif path in games:
            inspections.append(check_game(path, settings, is_only_file=len(files) == 1))
        elif path.lower().endswith(".py"):
            rule = check_house_rule(path, settings) if is_house_rule(path) else None
            inspections.append(rule or check_plug_in(path, games, was_named=was_named))
        elif path.lower().endswith(".toml"):
            inspections.append(_check_toml(path, settings, was_named=was_named))
        else:
            tables[path] = was_named
    games_sheets = {sheet for path in games for sheet in sheets_of_game(path)}
    tables = {
        path: named for path, named in tables.items() if Path(path).resolve() not in games_sheets
    }
    inspections += check_tables(tables, settings)
    return sorted(inspections, key=lambda inspection: inspection.path)


def _refuse_unknown_options(settings: Mapping[str, Any]) -> None:
    games = [find_game(name) for name in game_names()]
    for key in settings:
        if not any(key in settings_for(game, settings) for game in games):
            raise unknown("option", key, [name for g in games for name in g.options.model_fields])


def _files(paths: tuple[str | Path, ...]) -> dict[str, bool]:
    """Each file, and whether it was named rather than found in a folder."""
    files: dict[str, bool] = {}
    for path in (Path(each).expanduser() for each in paths):
        if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for an absurd name)
            files[str(path)] = True
            continue
        found = list(islice(_files_within(path), MOST_FILES + 1))
        if not found:
            raise InputError(f"{path} has no component, study or strategy files.")
        if len(found) > MOST_FILES:
            raise InputError(f"{path} has over {MOST_FILES} files to check. Name fewer.")
        files = dict.fromkeys(found, False) | files
    return files


def _files_within(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(IGNORED) and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith(IGNORED):
                yield str(Path(parent, name))


def _check_toml(path: str, settings: Mapping[str, Any], *, was_named: bool) -> Inspection:
    try:
        table, _ = read_toml(path, "study")
    except InputError as error:
        return Inspection(path, "TOML file", [str(error)])
    if "goals" in table:
        inspection = Inspection(path, "goals file")
        with inspection.noting():
            open_spec(path)
        return inspection
    study_keys = table.keys() & StudyFile.model_fields.keys()
    if study_keys <= {"game"} and (game := game_of_weights(table)):
        return check_weights(path, table, game)
    if study_keys or was_named:
        return check_study(path, table, settings)
    return Inspection(path, None)
