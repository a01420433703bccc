"""One sheet of a workbook, copied into a workbook of its own so that a run can store it.

The copy is built from the cells' values. So it has nothing else of the original: no other sheet,
formula, comment, macro, picture or document property.
"""

import io
import warnings
import zipfile
from datetime import datetime
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.workbook.child import INVALID_TITLE_REGEX
from openpyxl.writer.excel import ExcelWriter

from sim.files.rows import ParsedTable
from sim.files.sheets import EXTRACT_MARK, clean

# A fixed date makes equal sheets give equal bytes, which a database stores once.
NO_DATE = datetime(1980, 1, 1)


def extract(table: ParsedTable) -> bytes:
    """An .xlsx file that reads as the table did, with its number formats and merged cells."""
    sheet, formulas = table.sheet, table.sheet.formulas or {}
    # Without its formulas, a totals row would be wrong after the first edit.
    left_out = {row for row, _ in formulas if row + 1 in table.totals_rows}
    book: Any = openpyxl.Workbook()
    book.properties.creator, book.properties.created = "Assay", NO_DATE
    book.properties.modified = NO_DATE
    with warnings.catch_warnings(action="ignore"):  # about a long name
        book.active.title = INVALID_TITLE_REGEX.sub("_", sheet.name or "Sheet")
    for row, texts in enumerate(sheet.rows):
        for place, text in enumerate(texts):
            is_uncalculated = not text and formulas.get((row, place))
            if (text or is_uncalculated) and row not in left_out:
                cell = book.active.cell(row + 1, place + 1)
                _fill(cell, sheet.values.get((row, place), text or "#N/A"))
                cell.number_format = sheet.formats.get((row, place), cell.number_format)
    for rows, columns in sheet.merged:
        first, last = (book.active.cell(rows[end] + 1, columns[end] + 1) for end in (0, -1))
        book.active.merged_cells.add(f"{first.coordinate}:{last.coordinate}")
    return _saved(book)


def _fill(cell: Any, value: Any) -> None:
    if isinstance(value, str):
        cell.value = ILLEGAL_CHARACTERS_RE.sub(lambda found: clean(found[0]) or " ", value)
        cell.data_type = "s"  # text that begins with = stays text
    else:
        cell.value = value


def _saved(book: Any) -> bytes:
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as archive:
        for name in source.namelist():
            archive.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
        archive.comment = EXTRACT_MARK
    return undated.getvalue()
