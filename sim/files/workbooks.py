"""Reading a workbook's sheets.

Calamine reads every format, but gives errors as empty cells. So errors and formulas are added from
openpyxl for .xlsx, and from the XML for .ods.
"""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import openpyxl
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from sim.errors import InputError, unknown
from sim.files import opendocument
from sim.files.sheets import MOST_ROWS, Area, Sheet

LARGEST_UNPACKED = 100_000_000
MOST_CELLS = 5_000_000
# A filled cell far from the top left, in a sheet's XML.
FAR_CELL = re.compile(rb'<c r="(?:[A-Z]+\d{6,}|[A-Z]{3}\d{4,})"[^>/]*><(?!/)')


def workbook_sheets(path: Path, content: bytes, wanted: str | None) -> list[Sheet]:
    """Read every sheet of a workbook, or only the `wanted` one."""
    try:
        sheets = list(_values(path, content, wanted))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a readable workbook ({error}).") from None
    try:
        if content.startswith(b"PK") and "content.xml" in _archive(content).namelist():
            return opendocument.with_details(sheets, content)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            typed, stored = (
                openpyxl.load_workbook(
                    io.BytesIO(content), read_only=True, data_only=results, keep_links=False
                )
                for results in (False, True)
            )
            return [
                _with_formulas(sheet, typed, stored) if sheet.rows else sheet for sheet in sheets
            ]
    except Exception:  # openpyxl reads no .xls or .xlsb, and has no one error for what it cannot
        return sheets


def _values(path: Path, content: bytes, wanted: str | None) -> Iterator[Sheet]:
    """The sheets as calamine reads them, which is without errors and formulas."""
    too_large = InputError(f"{path} is too large: keep the table near the top of its sheet.")
    if content.startswith(b"PK") and _unpacks_too_large(content):
        raise too_large
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if wanted is not None and wanted not in workbook.sheet_names:
        raise unknown(f"sheet of {path}", wanted, workbook.sheet_names)
    for about in (each for each in workbook.sheets_metadata if wanted in (None, each.name)):
        sheet = workbook.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        if last_row > MOST_ROWS or last_row * last_column > MOST_CELLS:
            raise too_large
        try:
            rows = sheet.to_python(skip_empty_area=False) if sheet.end else []
        except BaseException as error:
            # A panic of Rust's is no Exception, and its class cannot be imported.
            if type(error).__name__ not in ("PanicException", "OverflowError"):
                raise
            raise InputError(
                f"{path}#{about.name} has a number too large for its date or time format. "
                "Clear the cell that shows ####, or format it as a number."
            ) from None
        hidden = about.visible != SheetVisibleEnum.Visible and wanted is None
        cells = [[_as_shown(cell) for cell in row] for row in rows]
        values = {
            (row, place): float(cells[row][place]) if isinstance(cell, float) else cell
            for row, line in enumerate(rows)
            for place, cell in enumerate(line)
            if not isinstance(cell, str)
        }
        merged = [
            Area(range(top, bottom + 1), range(left, right + 1))
            for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
        ]
        yield Sheet(cells, about.name, hidden=hidden, formulas=None, values=values, merged=merged)


def _archive(content: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(content))


def _unpacks_too_large(content: bytes) -> bool:
    archive = _archive(content)
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
        return True
    # Calamine allocates every cell up to the farthest one: gigabytes for one stray entry.
    sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return any(FAR_CELL.search(archive.read(name)) for name in sheets)


def _as_shown(cell: object) -> str:
    """A cell's text. Spreadsheets show 15 digits, so a formula's 3.0000000000000004 is 3."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _with_formulas(sheet: Sheet, typed: Any, stored: Any) -> Sheet:
    """The sheet with its errors spelled out, given openpyxl's books of formulas and of results."""
    width = len(sheet.rows[0])
    area = {"max_row": min(MOST_ROWS, MOST_CELLS // width) + 1, "max_col": width}
    rows, formulas, formats = [list(row) for row in sheet.rows], {}, {}
    both = zip(*(book[sheet.name].iter_rows(**area) for book in (typed, stored)), strict=True)
    for row, (entries, results) in enumerate(both):
        for place, (entry, result) in enumerate(zip(entries, results, strict=True)):
            if (row, place) in sheet.values and entry.number_format not in (None, "General"):
                formats[row, place] = entry.number_format
            if entry.data_type not in ("e", "f"):
                continue
            rows += [[""] * width for _ in range(len(rows), row + 1)]
            if result.data_type == "e":
                rows[row][place] = rows[row][place] or result.value or "#N/A"
            elif result.data_type == "str":  # openpyxl's type for a result of empty text
                formulas[row, place] = ""
            else:
                formulas[row, place] = str(getattr(entry.value, "text", entry.value))
    return replace(sheet, rows=rows, formulas=formulas, formats=formats)
