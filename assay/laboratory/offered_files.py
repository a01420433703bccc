"""The files of the lab's folder that its menus offer. They are read for that, and never run."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from assay.checks.games import is_game_file
from assay.checks.house_rules import is_house_rule
from assay.checks.strategies import CHOOSER
from assay.design.restoring import TABLE_SUFFIXES
from assay.laboratory.workspace import file_stamp
from sim.errors import InputError
from sim.files.cells import read_sheets
from sim.files.layouts import FileLayout
from sim.files.sources import read_source
from sim.files.tables import find_tables
from sim.games import game_names
from sim.model.game import GameSpec
from sim.model.options import HOUSE_RULES

PLAYERS = "@players"
MOST_FILES = 500  # at each depth
LARGEST_OFFERED = 2_000_000  # bytes; a larger file would hold up the lab, and can be typed


def offered_files(root: Path, game: GameSpec) -> dict[str, list[str]]:
    """By field, the files near the top of a folder that fit it."""
    offered: dict[str, list[str]] = {key: [] for key in (*game.components, HOUSE_RULES, PLAYERS)}
    for path in _files(root, game):
        name, stamp = path.relative_to(root).as_posix(), file_stamp(path)
        if path.suffix == ".py":
            for field, function in _uses_of_code(path, stamp):
                offered[field].append(name + function)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            for option, component in game.components.items():
                offered[option] += [name + s for s in _sheets_for(path, stamp, component.layout)]
    return offered


def _files(root: Path, game: GameSpec) -> Iterator[Path]:
    """The files to look at. `assay init` gives each built-in game a folder of its own."""
    others = set(game_names()) - {game.name}
    for depth in ("*", "*/*", f"*/{game.family}/*"):
        for path in sorted(root.glob(depth))[:MOST_FILES]:
            parts = path.relative_to(root).parts
            if others & set(parts) or any(part.startswith((".", "~$", "__")) for part in parts):
                continue
            try:
                is_small = path.is_file() and path.stat().st_size <= LARGEST_OFFERED
            except OSError:
                continue
            if is_small and path.resolve().is_relative_to(root):
                yield path


@lru_cache(4 * MOST_FILES)
def _uses_of_code(path: Path, stamp: object) -> list[tuple[str, str]]:
    """The fields that a Python file fits, each with what must follow its name there."""
    try:
        choosers = CHOOSER.findall(read_source(path))
    except InputError:
        return []
    if is_game_file(path):
        return []
    if is_house_rule(str(path)):
        return [(HOUSE_RULES, "")]
    return [(PLAYERS, "" if name == "choose" else f":{name}") for name in choosers]


@lru_cache(4 * MOST_FILES)
def _sheets_for(path: Path, stamp: object, layout: FileLayout) -> list[str]:
    """What follows a file's name for each of its sheets that has a layout's headings."""
    try:
        sheets = list(read_sheets(path))
    except InputError:
        return []
    tables = find_tables(path, sheets, layout, exact=True)
    tables = tables or [t for t in find_tables(path, sheets, layout, exact=False) if t.records]
    names = list(dict.fromkeys(table.sheet.name for table in tables))
    return [""] if len(names) == 1 else [f"#{name}" for name in names]
