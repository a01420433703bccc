"""Reading a file into checked records, by the best of its sheets, encodings and header rows.

Headings that are a column's name or alias are "exact", and are tried first. Synonyms and headings
that only contain such a word are "loose".
"""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from sim.errors import InputError, nearest
from sim.files.cells import read_sheets
from sim.files.headers import headers
from sim.files.layouts import Column, FileLayout, Record, whole_number
from sim.files.rows import ParsedTable
from sim.files.sheets import Sheet, clean

__all__ = ["Column", "FileLayout", "Record", "whole_number"]

T = TypeVar("T", bound=ParsedTable)

log = logging.getLogger("assay")

MOST_FAULTS_SHOWN = 100
MOST_LOOSE_HEADERS = 4  # header rows that are tried on one sheet


class TableError(InputError):
    """A spreadsheet has faults. The message shows the first faults, and `faults` has them all."""

    def __init__(self, *faults: str) -> None:
        super().__init__("\n".join(first_faults(faults)))
        self.faults = faults


class NoHeaderError(InputError):
    """No row of a file has all the required headings."""


def first_faults(faults: Sequence[str]) -> list[str]:
    rest = len(faults) - MOST_FAULTS_SHOWN
    shown = list(faults[:MOST_FAULTS_SHOWN])
    if rest > 0:
        shown.append(f"… and {rest:,} more.")
    return shown


def read_table(location: str | Path, layout: FileLayout, *, quiet: bool = False) -> list[Record]:
    """Read a file, or one sheet of a workbook given as `book.xlsx#Sheet`."""
    path, sheet_name = split_sheet_name(location)
    return best_table(path, list(read_sheets(path, sheet_name)), layout, quiet=quiet).rows


def best_table(
    path: Path, sheets: list[Sheet], layout: FileLayout, *, quiet: bool = False
) -> ParsedTable:
    """The soundest table among a file's sheets. Logs its notes, and raises its faults."""
    tables = of_one_sheet(path, find_tables(path, sheets, layout, exact=True))
    best = min(tables, key=lambda t: (-len(t.header.exact), len(t.faults)), default=None)
    if best is None or best.faults:
        # Looser headings get their turn only now, so they never change a table that is sound.
        on_sheet = [sheet for sheet in sheets if best is None or sheet.name == best.sheet.name]
        loose = find_tables(path, on_sheet, layout, exact=False)
        tables = [best, *loose] if best else of_one_sheet(path, loose, by_records=True)
        if not tables:
            raise _no_header(path, sheets, layout)
        best = min(tables, key=lambda t: (-len(t.header.places), len(t.faults), -len(t.headings)))
    for note in () if quiet else (*best.notes, *doubt_of_encoding(best, tables)):
        log.warning(note)
    if best.faults:
        raise TableError(*best.faults)
    return best


def find_tables(
    path: Path, sheets: Sequence[Sheet], layout: FileLayout, *, exact: bool
) -> list[ParsedTable]:
    """The likely ways to read the sheets: under names and aliases, or under looser headings."""
    needed = {column for column in layout.required if column.name != layout.copies_column}
    tables = []
    for sheet in sheets:
        place = f"{path}#{sheet.name}" if sheet.name else str(path)
        whole = [
            header
            for header in headers(sheet, layout)
            if header.places.keys() >= needed and header.exact.issuperset(layout.required) == exact
        ]
        # A title can be the very word that heads a column; the real header has more of them.
        whole.sort(
            key=lambda header: (
                -len(header.exact if exact else header.places),
                sum(map(bool, sheet.rows[header.row - 1])) == 1,
            )
        )
        tried = whole[: 1 if exact else MOST_LOOSE_HEADERS]
        tables += [ParsedTable(place, sheet, header, layout) for header in tried]
    # With no repeated row, the counts are likelier to be under a heading that we missed.
    return [table for table in tables if table.has_repeats or not table.is_tallied]


def likeness(sheets: Sequence[Sheet], layout: FileLayout, *, exact: bool) -> float:
    """The share of a layout's required columns that the likeliest header row has."""
    required = set(layout.required)
    found = (
        len(required.intersection(header.exact if exact else header.places))
        for sheet in sheets
        for header in headers(sheet, layout)
    )
    return max(found, default=0) / len(required)


def split_sheet_name(location: str | Path) -> tuple[Path, str | None]:
    named = re.fullmatch(r"(.*\.(?:xls[xmb]?|ods))#(.+)", str(location), re.IGNORECASE)
    return (Path(named[1]), named[2]) if named else (Path(location), None)


def of_one_sheet(path: Path, tables: list[T], *, by_records: bool = False) -> list[T]:
    """The tables of the one sheet that is meant. Raises if several sheets are as likely.

    A visible sheet comes before a hidden one. With `by_records`, one with records comes first.
    """

    def standing(table: ParsedTable) -> tuple[bool, bool]:
        return by_records and bool(table.records), not table.sheet.hidden

    highest = max(map(standing, tables), default=None)
    places = list(dict.fromkeys(table.place for table in tables if standing(table) == highest))
    if len(places) > 1:
        what, choices = tables[0].layout.what, " or ".join(places)
        raise InputError(f"Several sheets of {path} hold a {what}. Name one: {choices}.")
    return [table for table in tables if table.place in places]


def doubt_of_encoding(best: ParsedTable, tables: Sequence[ParsedTable]) -> Iterator[str]:
    """Warn if another encoding reads the file as well, but gives other text.

    A few words are too little to be sure of a code page.
    """
    for rival in tables:
        if rival.columns == best.columns and not rival.faults and not best.faults:
            for identity, record in best.records.items():
                other = rival.records.get(identity, record)
                for text in (record[name] for name in record if record[name] != other.get(name)):
                    yield (
                        f"{best.place} is read as {best.sheet.encoding}, which gives '{text}'. "
                        "If that is garbled, save the file as CSV UTF-8."
                    )
                    return


def _no_header(path: Path, sheets: list[Sheet], layout: FileLayout) -> InputError:
    """The error for a file with no complete header, which names the columns that it lacks."""
    names = [column.name for column in layout.required]
    found = [(header, sheet) for sheet in sheets for header in headers(sheet, layout)]
    message = (
        f"{path} has no {'complete ' if found else ''}header row for a {layout.what}, "
        f"which needs the column{'s' if len(names) > 1 else ''} {', '.join(names)}."
    )
    if found:
        header, sheet = max(found, key=lambda each: len(each[0].places))
        taken = {place for places in header.places.values() for place in places}
        spare = [clean(cell) for i, cell in enumerate(sheet.rows[header.row - 1]) if i not in taken]
        for column in (column for column in layout.required if column not in header.places):
            guess = nearest(column.name, spare, cutoff=0.75)
            message += f" Row {header.row} lacks '{column.name}'"
            message += f"; is that '{guess}'?" if guess else "."
    return NoHeaderError(message)
