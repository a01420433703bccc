"""From rows of cells to checked records: find the header, read each cell, list every fault."""

import logging
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from sim.elements import LOOK_ALIKES
from sim.errors import InputError, nearest
from sim.files.cells import Sheet, readings

log = logging.getLogger("assay")

Record = dict[str, Any]

HEADER_WITHIN = 50
MOST_FAULTS_SHOWN = 100
TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totaux|sum|somme|итого?|всего|сумма)\b", re.IGNORECASE
)
# The zero-width joiner is kept where it holds an emoji together.
INVISIBLE = re.compile("[\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad]|\u200d(?![\u2600-\U0001faff])")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Column:
    """`read` turns a cell into a value, or raises ValueError with the cause."""

    name: str
    read: Callable[[str], Any] = str
    aliases: tuple[str, ...] = ()
    required: bool = True

    @cached_property
    def headings(self) -> set[str]:
        return {_plain(heading) for heading in (self.name, *self.aliases)}


@dataclass(frozen=True)
class Layout:
    """What one kind of file holds. The first column names the row."""

    what: str
    columns: tuple[Column, ...]
    most_rows: int
    # Rows with one identity are the same thing; records come sorted by it.
    identity: Callable[[Any], Hashable] = lambda name: name
    repeats_allowed: bool = False


@dataclass
class _Attempt:
    place: str
    columns_found: int
    records: dict[Any, Record] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A reader of whole numbers as spreadsheets write them: 4, 4.0, 4,0 or 1 000."""

    def read(cell: str) -> int:
        text = cell.replace("−", "-").replace("–", "-").removeprefix("'")
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise ValueError(f"'{cell}' could be thousands or decimals; write it with no separator")
        text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text).replace(",", ".")
        if not re.fullmatch(r"[+-]?\d{1,30}(\.\d*)?([eE][+-]?\d{1,2})?", text):
            raise ValueError(f"'{cell}' is not a number")
        number = float(text)
        if not number.is_integer() or not low <= number <= high:
            raise ValueError(f"'{cell}' must be a whole number from {low:,} to {high:,}")
        return int(number)

    return read


def read_table(location: str | Path, layout: Layout) -> list[Record]:
    """Read a file, or one sheet of a workbook given as `book.xlsx#Sheet`."""
    path, sheet_name = split_sheet_name(location)
    sheets = list(readings(path, sheet_name))
    attempts = [attempt for sheet in sheets if (attempt := _read_sheet(path, sheet, layout))]
    if not attempts:
        raise _no_header(path, sheets, layout)
    if len({attempt.place for attempt in attempts}) > 1:
        choices = " or ".join(attempt.place for attempt in attempts)
        raise InputError(f"Several sheets of {path} hold a {layout.what}. Name one: {choices}.")
    best = min(attempts, key=lambda attempt: (-attempt.columns_found, len(attempt.faults)))
    if best.faults:
        shown = best.faults[:MOST_FAULTS_SHOWN]
        if hidden := len(best.faults) - len(shown):
            shown.append(f"… and {hidden:,} more.")
        raise InputError("\n".join(shown))
    for note in best.notes:
        log.warning(note)
    return [best.records[identity] for identity in sorted(best.records)]


def likeness(sheets: Iterable[Sheet], layout: Layout) -> float:
    """The share of a layout's required columns that the likeliest header row has."""
    required = {column for column in layout.columns if column.required}
    rows = (row for sheet in sheets for row in sheet.rows[:HEADER_WITHIN])
    found = (len(required & _find_columns(row, layout).keys()) for row in rows)
    return max(found, default=0) / len(required)


def split_sheet_name(location: str | Path) -> tuple[Path, str | None]:
    named = re.fullmatch(r"(.*\.(?:xls[xmb]?|ods))#(.+)", str(location), re.IGNORECASE)
    return (Path(named[1]), named[2]) if named else (Path(location), None)


def _clean(cell: str) -> str:
    words = INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split()
    return CONTROL.sub("\ufffd", " ".join(words))


@lru_cache(maxsize=4096)
def _plain(heading: str) -> str:
    """A heading without its case, accents, punctuation or remark in brackets."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", heading[:100]))
    return "".join(filter(str.isalnum, letters)).upper().translate(LOOK_ALIKES)


def _find_columns(cells: list[str], layout: Layout) -> dict[Column, list[int]]:
    """Where each column may be. A column's own name outranks its aliases."""
    headings = [_plain(cell) for cell in cells[:500]]
    places = {}
    for column in layout.columns:
        exact = [i for i, heading in enumerate(headings) if heading == _plain(column.name)]
        if found := exact or [i for i, name in enumerate(headings) if name in column.headings]:
            places[column] = found
    return places


def _read_sheet(path: Path, sheet: Sheet, layout: Layout) -> _Attempt | None:
    headers = [
        (number, places)
        for number, cells in enumerate(sheet.rows[:HEADER_WITHIN], start=1)
        if (places := _find_columns(cells, layout))
        and all(column in places for column in layout.columns if column.required)
    ]
    if not headers:
        return None
    # A title can be the very word that heads a column; the real header has more of them.
    header_row, places = max(headers, key=lambda header: len(header[1]))
    attempt = _Attempt(f"{path}#{sheet.name}" if sheet.name else str(path), len(places))
    for column, found in places.items():
        if len(found) > 1 and column.required:
            cause = f"{len(found)} columns could be '{column.name}'; rename all but one"
            attempt.faults.append(f"{attempt.place}, row {header_row}: {cause}.")
    if not attempt.faults:
        columns = {column: found[0] for column, found in places.items()}
        _read_rows(sheet, header_row, columns, layout, attempt)
    return attempt


def _read_rows(
    sheet: Sheet, header_row: int, columns: dict[Column, int], layout: Layout, attempt: _Attempt
) -> None:
    width = len(sheet.rows[header_row - 1])
    key = layout.columns[0]
    first_rows: dict[Any, int] = {}
    for number, raw in enumerate(sheet.rows, start=1):
        where = f"{attempt.place}, row {number}"
        if sheet.name is None and _swallows_rows(raw, columns):
            cause = "a quotation mark is not closed, and swallows the rows below"
            attempt.faults.append(f"{where}: {cause}.")
            continue
        cells = [_clean(cell) for cell in raw] + [""] * (width - len(raw))
        given = {column: cells[place] for column, place in columns.items()}
        if number == header_row or _holds_no_record(cells, given, key):
            continue
        record, causes = _read_record(given)
        if number < header_row:
            # Titles belong here, but sorting a sheet can put records here too.
            if not causes:
                attempt.faults.append(f"{where}: {given[key]} stands above the header; move it.")
            continue
        if not given[key] and _is_last(sheet, number, columns) and _adds_up(given, attempt):
            attempt.notes.append(f"{where} has no {key.name}, and is taken for a totals row.")
            continue
        if any(cells[width:]):
            causes.append("more cells than the header has; put quotes around a cell with a comma")
        if key.name in record:
            identity = layout.identity(record[key.name])
            first = first_rows.setdefault(identity, number)
            if first == number:
                attempt.records[identity] = record
            elif layout.repeats_allowed:
                attempt.notes.append(f"{where}: {given[key]} repeats row {first}; it counts once.")
            else:
                causes.append(f"{given[key]} is listed twice, first in row {first}")
        attempt.faults += [f"{where}: {cause}." for cause in causes]
        if len(attempt.records) > layout.most_rows:
            limit = f"the limit for a {layout.what} is {layout.most_rows:,}"
            attempt.faults.insert(0, f"{attempt.place} has too many rows; {limit}.")
            return
    if not attempt.records and not attempt.faults:
        attempt.faults.append(f"{attempt.place} has no rows below its header.")


def _swallows_rows(raw: list[str], columns: dict[Column, int]) -> bool:
    """Whether a cell runs over lines that are records of their own, and not just a long note."""
    for line in (line for cell in raw for line in cell.split("\n")[1:]):
        cells = [_clean(cell).strip('"') for cell in re.split(r"[,;\t|]", line)]
        given = {column: cells[i] if i < len(cells) else "" for column, i in columns.items()}
        _, causes = _read_record(given)
        if not causes:
            return True
    return False


def _holds_no_record(cells: list[str], given: dict[Column, str], key: Column) -> bool:
    """Empty rows, remarks, a repeated header and labelled totals."""
    first_text = next((cell for cell in cells if cell), "")
    return (
        not any(given.values())
        or bool(re.match(r"#(\s|$)", first_text))
        or _plain(given[key]) in key.headings
        or bool(TOTAL.match(given[key] or first_text))
    )


def _adds_up(given: dict[Column, str], attempt: _Attempt) -> bool:
    """Whether every cell that is filled holds the sum of its column."""
    for column, cell in given.items():
        if cell:
            above = (record.get(column.name) for record in attempt.records.values())
            numbers = [value for value in above if isinstance(value, int)]
            if len(numbers) < 2 or re.sub(r" |[.,]0+$", "", cell) != str(sum(numbers)):
                return False
    return True


def _is_last(sheet: Sheet, number: int, columns: dict[Column, int]) -> bool:
    below = (sheet.rows[index] for index in range(number, len(sheet.rows)))
    return not any(row[i].strip() for row in below for i in columns.values() if i < len(row))


def _read_record(given: dict[Column, str]) -> tuple[Record, list[str]]:
    record, causes = {}, []
    for column, cell in given.items():
        try:
            if cell:
                record[column.name] = column.read(cell)
            elif column.required:
                causes.append(f"the {column.name} is missing")
        except ValueError as error:
            causes.append(f"{column.name} {error}"[:400])
    return record, causes


def _no_header(path: Path, sheets: list[Sheet], layout: Layout) -> InputError:
    required = [column for column in layout.columns if column.required]
    message = (
        f"{path} has no header row for a {layout.what}, which needs the "
        f"column{'s' * (len(required) > 1)} {', '.join(column.name for column in required)}."
    )
    rows = [(n, row) for sheet in sheets for n, row in enumerate(sheet.rows[:HEADER_WITHIN], 1)]
    number, cells = max(rows, key=lambda row: len(_find_columns(row[1], layout)), default=(0, []))
    found = _find_columns(cells, layout)
    for column in required if found else []:
        if column not in found:
            guess = nearest(column.name, map(_clean, cells), cutoff=0.6)
            message += f" Row {number} lacks '{column.name}'"
            message += f"; is that '{guess}'?" if guess else "."
    return InputError(message)
