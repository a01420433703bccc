"""Cards that are added or removed in the lab.

No option can do that, so the design plays a changed copy of the designer's sheet. A run stores that
copy as it would the file, so printing, reopening and restoring need to know nothing of the edits.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.printing.shown_rows import COUNT
from assay.design.grids import StudyGrid
from assay.laboratory.sheet_texts import Cells, SheetText
from assay.laboratory.workspace import RowEdits
from sim.errors import InputError
from sim.files.layouts import name_of
from sim.files.sheets import clean
from sim.games.kit.declarations import CELL
from sim.model.file_cache import FileCache
from sim.model.game import Variant


@dataclass(frozen=True)
class EditedSheet:
    """What a draft's edits of rows have made of one sheet."""

    # Each card's name in the edits. The design calls "Scout (red)" Scout once it has no namesake.
    names: Sequence[str]
    added: Collection[str]
    removed: Sequence[str]


def with_rows_edited(
    grid: StudyGrid, edits: Mapping[str, RowEdits]
) -> tuple[StudyGrid, dict[str, EditedSheet]]:
    """A grid that plays edited copies of its sheets. Edits that the files have adopted lapse."""
    cache = grid.file_cache or FileCache()
    settings = grid.settings_with({}, *grid.line_ups)
    unedited = grid.game.variant({k: v for k, v in settings.items() if "." not in k}, cache)
    originals, stored, sheets = dict(cache.originals), dict(cache.stored_rows), {}
    for option in edits.keys() & unedited.originals.keys():
        text, edit = SheetText.of(unedited, option), edits[option]
        kept = [(name, cells) for name, cells in text.rows if name not in edit.removed]
        taken = {name for name, _ in kept}
        added = {name: cells for name, cells in edit.added.items() if name not in taken}
        if len(kept) == len(text.rows) and not added:
            continue
        if not (kept or added):
            raise InputError("That is the last card, so it cannot be removed.")
        headings = dict(text.headings)
        if any(cells.get(COUNT, "1") != "1" for cells in added.values()):
            headings.setdefault(COUNT, COUNT)
        edited = replace(text, headings=headings, rows=[*kept, *added.items()])
        choice = option, unedited.rules[option]
        component = grid.game.component_for(option, unedited.options, unedited.house_rules)
        originals[choice] = content = edited.as_file()
        stored[choice] = component.table_in(choice[1], content, quiet=True).rows
        for name in added.keys() - set(map(name_of, stored[choice])):
            raise InputError(f"A spreadsheet would not give '{name}' as a card. Name it otherwise.")
        removed = [name for name in text.names if name in edit.removed and name not in added]
        sheets[option] = EditedSheet(edited.names, list(added), removed)
    cache = FileCache(originals, stored, cache.stored_rules)
    return replace(grid, file_cache=cache), sheets


def without_cells_of(settings: Mapping[str, Any], cards: Collection[str]) -> dict[str, Any]:
    """The settings but for those of these cards' cells, such as `count.O` or `cell.Ace.rank`."""

    def card_of(key: str) -> str:
        option, _, entry = key.partition(".")
        return entry.rpartition(".")[0] if option == CELL else entry

    return {key: value for key, value in settings.items() if card_of(key) not in cards}


def card_form(variant: Variant, option: str, like: str | None) -> list[dict[str, str]]:
    """The fields of a new card, name first. They hold the cells of the card `like`, if any."""
    text = SheetText.of(variant, option)
    numbers = (column for column in text.layout.columns if column.blank is not None)
    cells: Cells = {column.name: str(column.blank) for column in numbers}
    if like is not None:
        rows = [each for name, each in text.rows if name == like]
        if not rows:
            raise InputError(f"There is no card '{like}'.")
        cells = {**rows[0], COUNT: str(sum(int(each[COUNT]) for each in rows))}
    key = text.layout.key.name
    return [
        {"key": column, "heading": heading, "text": cells.get(column, "")}
        for column, heading in ({key: key} | dict(text.headings)).items()
    ]


def checked_name(variant: Variant, option: str, cells: Cells, replaced: str | None) -> str:
    """A new card's name, once its cells are known to be readable and the name to be free."""
    layout = variant.game.components[option].layout
    if not clean(cells.get(layout.key.name, "")):
        raise InputError("Give the card a name.")
    values = {}
    for column in layout.columns:
        try:
            if text := clean(cells.get(column.name, "")):
                values[column.name] = column.read(text)
        except ValueError as error:
            raise InputError(f"The {column.name.replace('_', ' ')} {error}.") from None
    name, rows = str(values[layout.key.name]), variant.components[option]
    taken = {each for row in rows for each in (name_of(row), str(row[layout.key.name]))}
    if name in taken - {replaced}:
        raise InputError(f"There is a card called {name} already. Choose another name.")
    return name
