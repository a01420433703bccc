"""Telling which component a spreadsheet holds, and checking components against each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from assay.checks.inspections import Inspection, settings_for, sound_variant
from sim.errors import InputError
from sim.files.cells import read_sheets
from sim.files.tables import find_tables, likeness, split_sheet_name
from sim.games import find_game, game_names
from sim.model.file_cache import FileCache
from sim.model.game import GameSpec

# A file whose header has this share of a component's columns is taken for that component, with
# faults.
LIKELY = 0.5


def check_tables(paths: Mapping[str, bool], settings: Mapping[str, Any]) -> list[Inspection]:
    """Check spreadsheets. `paths` says of each whether it was named, or just found in a folder."""
    inspections = []
    by_game: dict[str, list[tuple[str, Inspection]]] = defaultdict(list)
    for path, was_named in paths.items():
        try:
            kinds = _kinds(path, was_named=was_named)
        except InputError as error:
            inspections.append(Inspection(path, "table", [str(error)]))
            continue
        for game, name in kinds:
            inspections.append(
                Inspection(path, f"{game.title} {game.components[name].layout.what}")
            )
            by_game[game.name].append((name, inspections[-1]))
        if not kinds:
            inspections.append(
                Inspection(path, "table", [_no_kind(path)]) if was_named else Inspection(path, None)
            )
    for name, files in by_game.items():
        _check_together(find_game(name), files, settings)
    return inspections


def _kinds(path: str, *, was_named: bool) -> list[tuple[GameSpec, str]]:
    """The components that a file holds, each with its game. A workbook may hold several."""
    file, sheet_name = split_sheet_name(path)
    sheets = list(read_sheets(file, sheet_name))
    layouts = [
        ((game, name), component.layout)
        for game in map(find_game, game_names())
        for name, component in game.components.items()
    ]
    exact = [find_tables(file, sheets, layout, exact=True) for _, layout in layouts]
    # Looser headings count only on a sheet that is nothing else, and where they give records.
    claimed = {table.sheet.name for tables in exact for table in tables}
    spare = [sheet for sheet in sheets if sheet.name not in claimed]
    whole = [
        kind
        for (kind, layout), tables in zip(layouts, exact, strict=True)
        if tables or any(table.records for table in find_tables(file, spare, layout, exact=False))
    ]
    if whole:
        return whole
    shares = [(likeness(sheets, layout, exact=not was_named), kind) for kind, layout in layouts]
    share, kind = max(shares, key=lambda each: each[0])
    return [kind] if share >= LIKELY else []


def _no_kind(path: str) -> str:
    """The fault of a spreadsheet that holds no known component."""
    kinds = [
        f"{', '.join(column.name for column in layout.required)} ({game.title} {layout.what})"
        for game in map(find_game, game_names())
        for layout in (component.layout for component in game.components.values())
    ]
    return f"{path} has no header row that Assay knows. It takes one of: {'; '.join(kinds)}."


def _check_together(
    game: GameSpec, files: Sequence[tuple[str, Inspection]], settings: Mapping[str, Any]
) -> None:
    """Check one game's components against each other. `files` has each one's component name.

    Each file is tried with one file of each other kind: the designer's, if exactly one of those has
    no faults, and otherwise the bundled one.
    """
    file_cache = FileCache()
    sound, own = defaultdict(list), settings_for(game, settings)
    for name, inspection in files:
        with inspection.noting():
            options, rules = game.read_settings({**own, name: inspection.path})
            game.read_component(name, options, rules, file_cache)
            sound[name].append(inspection.path)
    companions = {name: paths[0] for name, paths in sound.items() if len(paths) == 1}
    checked = []
    for name, inspection in files:
        chosen = {**companions, **own, name: inspection.path}
        if not inspection.faults and chosen not in checked:
            checked.append(chosen)
            variant = sound_variant(inspection, game, chosen, file_cache)
            for doubt in game.doubts(variant) if variant else ():
                inspection.doubt(doubt)
