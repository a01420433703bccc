"""The records below one header, with every fault and everything that is left out."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from sim.errors import some_of
from sim.files.headers import ALIAS, CONTAINS, NAME, Header, heading_fit, plain
from sim.files.layouts import Column, Layout, Record
from sim.files.sheets import Sheet, clean, column_letters

TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totaux|sum|somme|итого?|всего|сумма)\b", re.IGNORECASE
)
MEAN = re.compile(r"(average|avg|mean|median|moyenne|среднее)\b", re.IGNORECASE)
REMARK = re.compile(r"#(\s|$)")
# As spreadsheets write them in any language, in a workbook or in the CSV that they save.
ERROR = re.compile(r"#(N/A|Н/Д|[A-ZА-Я_/0]+[!?])|#{3,}|(Err|Ошибка) ?:\d{3}")
RECALCULATE = "recalculate the workbook in a spreadsheet, and save it"

Cells = dict[Column, str]


class Table:
    """A sheet, read on the assumption that a given row is its header."""

    def __init__(self, place: str, sheet: Sheet, header: Header, layout: Layout) -> None:
        self.place, self.sheet, self.header, self.layout = place, sheet, header, layout
        self.headings = [clean(cell) for cell in sheet.rows[header.row - 1]]
        self.columns = {
            column: header.places[column][0]
            for column in layout.columns
            if len(header.places.get(column, ())) == 1 or column in header.exact
        }
        self.is_tallied = not header.places.keys() >= set(layout.required)
        self.has_repeats = False
        self.records: dict[Any, Record] = {}
        self.faults: list[str] = []
        self._first_rows: dict[Any, int] = {}
        self._noted_rows: dict[str, list[int]] = defaultdict(list)  # by note
        self._check_header()
        if not self.faults:
            self._read_rows()

    @property
    def notes(self) -> list[str]:
        """Rows with the same note share it."""
        notes = [
            f"{self.place}, row{'s' * (len(rows) > 1)} {some_of(list(map(str, rows)))}: {note}"
            + "." * (not note.endswith("?"))
            for note, rows in self._noted_rows.items()
        ]
        if self.sheet.hidden:
            notes.append(f"{self.place} is read, although it is a hidden sheet.")
        if unused := self._unused_columns():
            these = "these columns are" if len(unused) > 1 else "this column is"
            uses = (
                f" To play with {heading}, set {each.option}={each.value}."
                for each in self.layout.spare
                for heading in unused
                if heading_fit(heading, each.column) in (NAME, ALIAS)
            )
            notes.append(f"{self.place}: {these} not used: {some_of(unused, 40)}.{''.join(uses)}")
        return notes

    def _fault(self, row: int, cause: str) -> None:
        self.faults.append(f"{self.place}, row {row}: {cause}.")

    def _note(self, row: int, note: str) -> None:
        self._noted_rows[note].append(row)

    def _check_header(self) -> None:
        row = self.header.row
        for column, places in self.header.places.items():
            headings = ", ".join(f"'{self.headings[place]}'" for place in places)
            if len(places) > 1 and column.required:
                cause = f"{len(places)} columns could be '{column.name}' ({headings})"
                self._fault(row, f"{cause}; give that heading to just one")
            elif len(places) == 1 and self.header.fits[column] == CONTAINS:
                self._note(row, f"{headings} is read as '{column.name}'")
        if self.is_tallied:
            self._note(row, f"there is no column '{self.layout.tally}', so each row counts as one")

    def _unused_columns(self) -> list[str]:
        below = self.sheet.rows[self.header.row :]
        return [
            f"'{heading[:40]}'" if heading else column_letters(place)
            for place, heading in enumerate(self.headings)
            if place not in self.columns.values()
            and plain(heading) not in map(plain, self.layout.unread)
            and any(cells[place].strip() for cells in below if place < len(cells))
        ]

    def _read_rows(self) -> None:
        for row, raw in enumerate(self.sheet.rows, start=1):
            if self.sheet.name is None and self._swallows_rows(raw):
                self._fault(row, "a quotation mark is not closed, and swallows the rows below")
            elif row != self.header.row:
                self._read_row(row, [clean(cell) for cell in raw])
            if len(self.records) > self.layout.most_rows:
                limit = f"the limit for a {self.layout.what} is {self.layout.most_rows:,}"
                self.faults.insert(0, f"{self.place} has too many rows; {limit}.")
                return
        if not self.records and not self.faults:
            self.faults.append(f"{self.place} has no rows below its header.")

    def _read_row(self, row: int, cells: list[str]) -> None:
        key, given = self.layout.key, self._given(cells)
        first_text = next(filter(None, cells), "")
        if plain(given[key]) in self._key_headings:
            self._check_repeated_header(row, given)
            return
        broken = self._broken_cells(row, given)
        given |= dict.fromkeys(broken, "")
        record, causes = _read_record(given, broken)
        filled = self._filled(given)
        is_list = self.layout.is_list
        is_summary = is_list and (TOTAL.match(first_text) or MEAN.match(first_text))
        if REMARK.match(first_text) or TOTAL.match(given[key] or first_text) or is_summary:
            if not causes or is_summary:
                self._note(row, f"skipped, as '{first_text[:40]}' marks a remark or a total")
        elif row < self.header.row:
            # Titles belong here, but sorting a sheet can put records here too.
            if not causes:
                self._fault(row, f"{given[key]} stands above the header; move it")
        elif not filled and key not in broken:
            if first_text or broken or (row - 1, self.columns[key]) in (self.sheet.formulas or {}):
                self._note(row, f"skipped, as there is no {key.name}")
            elif self.sheet.formulas is None:
                self._note(row, "skipped as empty; if it shows an error, save the file as .xlsx")
        elif (
            filled and (is_list or not given[key]) and self._is_last(row) and self._adds_up(filled)
        ):
            why = "it is the sum of those above" if is_list else f"there is no {key.name}"
            self._note(row, f"taken for a totals row, as {why}")
        else:
            if any(cells[len(self.headings) :]):
                causes.append(
                    "more cells than the header has; put quotes around a cell with a comma"
                )
            causes = causes or list(self.layout.check(record))
            if key.name in record:
                causes += self._keep(row, given[key], record)
            for cause in causes:
                self._fault(row, cause)
            self._note_doubts(row, given, record, broken)

    @cached_property
    def _key_headings(self) -> set[str]:
        """By which a header that is repeated further down is known."""
        key = self.layout.key
        return set(map(plain, (key.name, *key.aliases, self.headings[self.columns[key]])))

    def _check_repeated_header(self, row: int, given: Cells) -> None:
        """Tables that are pasted one below another may have their columns in another order."""
        pairs = (
            (cell, other) for column, cell in given.items() for other in given.keys() - {column}
        )
        if row > self.header.row and any(heading_fit(*pair) in (NAME, ALIAS) for pair in pairs):
            self._fault(row, f"a second header, in another order than row {self.header.row}")

    def _given(self, cells: list[str]) -> Cells:
        return {column: cells[i] if i < len(cells) else "" for column, i in self.columns.items()}

    def _filled(self, given: Cells) -> Cells:
        """The cells that make a row a record. A guessed optional column may hold subtitles."""
        return {
            column: cell
            for column, cell in given.items()
            if cell.strip() and (column.required or column in self.header.exact)
        }

    def _formula(self, row: int, column: Column) -> str:
        formula = (self.sheet.formulas or {}).get((row - 1, self.columns[column]), "")
        return clean(formula[:60])

    def _cell(self, row: int, column: Column) -> str:
        return f"the {column.name} in cell {column_letters(self.columns[column])}{row}"

    def _broken_cells(self, row: int, given: Cells) -> Cells:
        """What is wrong with each cell that the spreadsheet itself could not work out."""
        broken = {}
        for column, cell in given.items():
            if ERROR.fullmatch(cell):
                broken[column] = f"{self._cell(row, column)} is the error {cell}"
            elif (formula := self._formula(row, column)) and (
                not cell or (cell == "0" and not column.accepts(cell))
            ):
                broken[column] = (
                    f"{self._cell(row, column)} is {formula}, with no stored result; {RECALCULATE}"
                )
        return broken

    def _note_doubts(self, row: int, given: Cells, record: Record, broken: Cells) -> None:
        for column, cell in given.items():
            if column in broken and not column.required:
                self._note(row, f"{broken[column]}; it is left empty")
            # Programs that write workbooks store 0 for every formula.
            if cell == "0" and (formula := self._formula(row, column)):
                stored = f"{self._cell(row, column)} is {formula}, whose stored result is 0"
                self._note(row, f"{stored}; if that is wrong, {RECALCULATE}")
            for doubt in column.doubts(cell) if column.name in record else ():
                self._note(row, doubt)

    def _keep(self, row: int, name: str, record: Record) -> list[str]:
        """Add a record, or give the cause why it clashes with an earlier one."""
        identity = (
            row if self.layout.is_list else self.layout.identity(record[self.layout.key.name])
        )
        first = self._first_rows.setdefault(identity, row)
        kept = self.records.setdefault(identity, record)
        self.has_repeats |= first != row
        if self.is_tallied and (tally := self.layout.tally):
            kept[tally] = kept.get(tally, 0) + 1
            differing = [part for part in record if kept.get(part, record[part]) != record[part]]
            return [f"{name} has another {part} than in row {first}" for part in differing]
        if first == row:
            return []
        if not self.layout.repeats_allowed:
            return [f"{name} is listed twice, first in row {first}"]
        self._note(row, f"{name} repeats row {first}; it counts once")
        return []

    def _swallows_rows(self, raw: list[str]) -> bool:
        """Whether a cell runs over lines that are records of their own, and not a long note."""
        for line in (line for cell in raw for line in cell.split("\n")[1:]):
            cells = [clean(cell).strip('"') for cell in re.split(r"[,;\t|]", line)]
            _, causes = _read_record(self._given(cells), {})
            if not causes:
                return True
        return False

    def _is_last(self, row: int) -> bool:
        below = (self.sheet.rows[index] for index in range(row, len(self.sheet.rows)))
        return not any(self._filled(self._given(cells)) for cells in below)

    def _adds_up(self, filled: Cells) -> bool:
        """Whether each cell holds the sum of its column."""
        for column, cell in filled.items():
            above = (record.get(column.name) for record in self.records.values())
            numbers = [value for value in above if isinstance(value, int)]
            if len(numbers) < 2 or re.sub(r" |[.,]0+$", "", cell) != str(sum(numbers)):
                return False
        return True


def _read_record(given: Cells, broken: Cells) -> tuple[Record, list[str]]:
    record, causes = {}, []
    for column, cell in given.items():
        try:
            if cell:
                record[column.name] = column.read(cell)
            elif column.required:
                causes.append(broken.get(column, f"the {column.name} is missing"))
        except ValueError as error:
            causes.append(f"{column.name} {error}"[:400])
    return record, causes
