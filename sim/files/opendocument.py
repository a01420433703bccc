"""The errors, formulas and merged cells of an .ods sheet, which calamine does not give."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

from sim.files.sheets import ERROR, MOST_ROWS, Area, Sheet

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


def with_details(sheets: list[Sheet], content: bytes) -> list[Sheet]:
    """The sheets of an .ods file, with their errors, formulas and merged cells added."""
    document = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("content.xml"))
    tables = {table.get(f"{TABLE}name"): table for table in document.iter(f"{TABLE}table")}
    return [_with_details(sheet, tables[sheet.name]) if sheet.rows else sheet for sheet in sheets]


def _with_details(sheet: Sheet, table: ElementTree.Element) -> Sheet:
    """The sheet with the errors, formulas and merged cells that its XML holds."""
    width = len(sheet.rows[0])
    rows, formulas, merged = [list(row) for row in sheet.rows], {}, []
    for row, place, cell in _cells(table, width):
        rows += [[""] * width for _ in range(len(rows), row + 1)]
        shown = "".join(text for each in cell.findall(PARAGRAPH) for text in each.itertext())
        if ERROR.fullmatch(shown):
            rows[row][place] = shown
        elif formula := cell.get(f"{TABLE}formula"):
            gives_empty_text = not rows[row][place] and cell.find(PARAGRAPH) is not None
            formulas[row, place] = "" if gives_empty_text else formula.removeprefix("of:")
        down, across = (_count(cell, f"number-{way}-spanned") for way in ("rows", "columns"))
        if down * across > 1:
            merged.append(Area(range(row, row + down), range(place, place + across)))
    return replace(sheet, rows=rows, formulas=formulas, merged=merged)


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
