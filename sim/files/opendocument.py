"""What calamine does not give of an .ods sheet: errors, formulas, formats and merged cells."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, product, repeat
from xml.etree import ElementTree

from sim.files.opendocument_formats import formats_by_style
from sim.files.sheets import ERROR, MOST_ROWS, Area, Sheet

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


def with_details(sheets: list[Sheet], content: bytes) -> list[Sheet]:
    """The sheets of an .ods file, with those details added."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = (name for name in ("content.xml", "styles.xml") if name in archive.namelist())
    document, *styles = (ElementTree.fromstring(archive.read(name)) for name in names)
    codes = formats_by_style([*styles, document])
    tables = {table.get(f"{TABLE}name"): table for table in document.iter(f"{TABLE}table")}
    return [_with_details(each, tables[each.name], codes) if each.rows else each for each in sheets]


def _with_details(
    sheet: Sheet, table: ElementTree.Element, codes: Mapping[str | None, str]
) -> Sheet:
    """The sheet with the details that its XML holds. `codes` has the cell styles' formats."""
    width = len(sheet.rows[0])
    rows, formulas, formats, merged = [list(row) for row in sheet.rows], {}, {}, []
    column_styles = _column_styles(table, width)
    for row, place, cell in _cells(table, width):
        rows += [[""] * width for _ in range(len(rows), row + 1)]
        shown = "".join(text for each in cell.findall(PARAGRAPH) for text in each.itertext())
        if ERROR.fullmatch(shown):
            rows[row][place] = shown
        elif formula := cell.get(f"{TABLE}formula"):
            gives_empty_text = not rows[row][place] and cell.find(PARAGRAPH) is not None
            formulas[row, place] = "" if gives_empty_text else formula.removeprefix("of:")
        code = codes.get(cell.get(f"{TABLE}style-name", column_styles.get(place)), "General")
        if (row, place) in sheet.values and code != "General":
            formats[row, place] = code
        down, across = (_count(cell, f"number-{way}-spanned") for way in ("rows", "columns"))
        if down * across > 1:
            merged.append(Area(range(row, row + down), range(place, place + across)))
    return replace(sheet, rows=rows, formulas=formulas, formats=formats, merged=merged)


def _column_styles(table: ElementTree.Element, width: int) -> dict[int, str | None]:
    """By column, the style of the cells that name none."""
    runs = (
        repeat(each.get(f"{TABLE}default-cell-style-name"), _count(each, "number-columns-repeated"))
        for each in table.iter(f"{TABLE}table-column")
    )
    return dict(enumerate(islice(chain.from_iterable(runs), width)))


def _cells(
    table: ElementTree.Element, width: int
) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Each cell that holds something, with its row and column from 0."""
    top = 0
    for line in table.iter(f"{TABLE}table-row"):
        bottom, left = top + _count(line, "number-rows-repeated"), 0
        for cell in line:
            right = left + _count(cell, "number-columns-repeated")
            if len(cell) or cell.get(f"{TABLE}formula"):
                area = product(range(top, min(bottom, MOST_ROWS)), range(left, min(right, width)))
                yield from ((row, place, cell) for row, place in area)
            left = right
        top = bottom


def _count(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(TABLE + attribute, 1))
