"""A design's spreadsheet as rows of text, and as a file of the kind that the designer gave."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from analysis.printing.shown_rows import COUNT, ShownRow, shown_rows, with_copies
from sim.files.extracts import extract
from sim.files.layouts import Column, FileLayout, name_of
from sim.files.sheets import Sheet
from sim.files.tables import best_table
from sim.model.game import Variant

# A row's texts, by the game's name for each column, or by its heading if the game has none.
Cells = Mapping[str, str]
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?")


@dataclass(frozen=True)
class SheetText:
    """A spreadsheet's header and cards. Its titles, remarks and totals rows are left out."""

    layout: FileLayout
    form: Sheet  # has no rows, but the file's separator or the name of its sheet
    headings: Cells
    rows: Sequence[tuple[str, Cells]]  # with their cards' names. Copies may have a row each.

    @classmethod
    def of(cls, variant: Variant, option: str) -> Self:
        """A component with its numbers as they are played, and the columns that play ignores."""
        component = variant.game.component_for(option, variant.options, variant.house_rules)
        layout, location = component.layout, component.own_file(variant.rules[option])
        sheet = Sheet([], separator=",")
        if location and option in variant.originals:
            sheet = component.table_in(location, variant.originals[option], quiet=True).sheet
        cards, mark = shown_rows(variant, option), _decimal_mark(sheet)
        headings = {c.column or c.heading: c.heading for row, *_ in cards for c in row.cells}
        if any(COUNT in record for record in variant.components[option]):
            headings.setdefault(COUNT, COUNT)
        rows = [
            (name_of(row.record), _cells(row, layout, mark) | {COUNT: str(copies)})
            for card in cards
            for row, copies in _with_counts(card, layout)
        ]
        return cls(layout, Sheet([], sheet.name, separator=sheet.separator), headings, rows)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.rows))

    @property
    def suffix(self) -> str:
        return ".csv" if self.form.separator else ".xlsx"

    def as_file(self) -> bytes:
        """A workbook if it came from one, and otherwise text with the same separator."""
        lines = [list(self.headings.values())]
        lines += [[cells.get(key, "") for key in self.headings] for _, cells in self.rows]
        if separator := self.form.separator:
            text = io.StringIO()
            # LibreOffice may split at commas as well, unless all cells are quoted, as in "unix".
            dialect = "excel" if separator == "," else "unix"
            csv.writer(text, dialect, delimiter=separator, lineterminator="\n").writerows(lines)
            return text.getvalue().encode("utf-8-sig")  # by which Excel knows UTF-8
        numbers = {
            (row, place): float(cell)
            for row, line in enumerate(lines)
            for place, cell in enumerate(line)
            if PLAIN_NUMBER.fullmatch(cell)
        }
        sheet = replace(self.form, rows=lines, values=numbers)
        return extract(best_table(Path(self.layout.what), [sheet], self.layout, quiet=True))


def _with_counts(card: Sequence[ShownRow], layout: FileLayout) -> Iterator[tuple[ShownRow, int]]:
    """A card's rows with their copies. It has one row unless its file may repeat a name."""
    copies = card[0].record.get(COUNT, 1)
    return (
        with_copies(card, copies) if copies and layout.names_repeat else iter([(card[0], copies)])
    )


def _cells(row: ShownRow, layout: FileLayout, decimal_mark: str) -> dict[str, str]:
    """A row's cells as its file shows them, but for those that would not be read as played."""
    cells = {cell.column or cell.heading: cell.text for cell in row.cells}
    zeros = {cell.column for cell in row.cells if cell.is_zero}
    for column in layout.columns:
        if column.name in cells and column.name in row.record:
            text, value = cells[column.name], row.record[column.name]
            is_foreign = isinstance(value, float) and "." in text and decimal_mark != "."
            is_right = column.accepts(text) and column.read(text) == value and not is_foreign
            if not is_right and (value or column.name not in zeros or is_foreign):
                cells[column.name] = _as_text(value, column, decimal_mark)
    return cells


def _as_text(value: Any, column: Column, decimal_mark: str) -> str:
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}".replace(".", decimal_mark)
    return text if column.accepts(text) else f"{text}0"  # 1,125 could be over a thousand


def _decimal_mark(sheet: Sheet) -> str:
    """The mark that a text file's numbers have, or else the one that goes with its separator."""
    found = (re.fullmatch(r"-?\d+([.,])\d+ ?%?", cell) for row in sheet.rows for cell in row)
    usual = "," if sheet.separator == ";" else "."
    marks = {number[1] for number in found if number} if sheet.separator else set()
    return marks.pop() if len(marks) == 1 else usual
