"""Reading the rows below one header into records.

A mistake that stops the file from being used is a fault. Anything that was guessed or left out gets
a note, which is a warning. Rows are numbered from 1, as in a spreadsheet. A row's `cells` are all
its texts, and `given` has those under the layout's columns. The key is the column that names the
row.
"""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from sim.errors import some_of
from sim.files.headers import (
    ALIAS,
    CONTAINS,
    NAME,
    SYNONYM,
    Header,
    column_headed,
    heading_fit,
    mentions,
    plain,
)
from sim.files.layouts import Column, FileLayout, Record
from sim.files.sheets import ERROR, Address, Sheet, clean, clean_lines, column_letters
from sim.files.totals import LABEL, STARTS_WITH_TOTAL, SUM_FORMULA, is_total_of

REMARK = re.compile(r"#(\s|$)")
# A line of dashes across the table. A shorter one can be a card's name.
RULE = re.compile(r"-{3,}")
# What people type in a column of numbers, for none.
NOTHING = re.compile(r"[-‐‑‒–—−]+|n/?a|н/д", re.IGNORECASE)
RECALCULATE = "recalculate the workbook in a spreadsheet, and save it"

RowCells = dict[Column, str]


class ParsedTable:
    """A sheet, read on the assumption that a given row is its header."""

    def __init__(self, place: str, sheet: Sheet, header: Header, layout: FileLayout) -> None:
        self.place, self.sheet, self.header, self.layout = place, sheet, header, layout
        self.headings = [clean(cell) for cell in sheet.rows[header.row - 1]]
        self.columns = {
            column: header.places[column][0]
            for column in layout.columns
            if len(header.places.get(column, ())) == 1 or column in header.exact
        }
        # True if the column of counts is missing, so that each row stands for one copy.
        self.is_tallied = not header.places.keys() >= set(layout.required)
        self.has_repeats = False
        self.records: dict[Any, Record] = {}
        self.faults: list[str] = []
        self.totals_rows: list[int] = []  # from 1
        # The rows that were read as records, in groups that totals rows divide.
        self._groups: list[list[list[str]]] = [[]]
        self._first_rows: dict[Any, int] = {}
        self._noted_rows: dict[str, list[int]] = defaultdict(list)  # by note
        self._check_header()
        if not self.faults:
            self._read_rows()

    @property
    def rows(self) -> list[Record]:
        order = self.records if self.layout.keeps_order else sorted(self.records)
        rows = [self.records[identity] for identity in order]
        # A column of text with nothing in it yet must not look like one that the file lacks.
        texts = (column.name for column in self.columns if column.keeps_lines)
        unfilled = {name: "" for name in texts if not any(name in row for row in rows)}
        return [row | unfilled for row in rows]

    @property
    def notes(self) -> list[str]:
        """The warnings about the table. Rows with the same note share it."""
        notes = [
            f"{self.place}, row{'s' if len(rows) > 1 else ''} "
            f"{some_of(list(map(str, rows)))}: {note}" + ("" if note.endswith("?") else ".")
            for note, rows in self._noted_rows.items()
        ]
        if self.sheet.hidden:
            notes.append(f"{self.place} is read, although it is a hidden sheet.")
        if unused := self._unused_columns():
            these = "these columns do" if len(unused) > 1 else "this column does"
            uses = [
                f" To play with {heading}, set {each.option}={each.value}."
                for each in self.layout.conditional
                for heading in unused
                if heading_fit(heading, each.column) in (NAME, ALIAS)
            ]
            uses += [
                f" If {heading} gives the copies of each card, head it '{column.name}'."
                for column in self.layout.columns
                for heading in unused
                if column.qualifiers and column not in self.columns and mentions(heading, column)
            ]
            named = some_of(unused, 40)
            notes.append(f"{self.place}: {these} not affect play: {named}.{''.join(uses)}")
        return notes

    def _fault(self, row: int, cause: str) -> None:
        self.faults.append(f"{self.place}, row {row}: {cause}.")

    def _note(self, row: int, note: str) -> None:
        if row not in self._noted_rows[note][-1:]:
            self._noted_rows[note].append(row)

    def _check_header(self) -> None:
        row = self.header.row
        for column, places in self.header.places.items():
            headings = ", ".join(f"'{self.headings[place]}'" for place in places)
            is_needed = column.required or column.blank is not None
            is_guess = self.header.fits[column] >= (SYNONYM if column.qualifiers else CONTAINS)
            if len(places) > 1 and is_needed:
                cause = f"{len(places)} columns could be '{column.name}' ({headings})"
                self._fault(row, f"{cause}; give that heading to just one")
            elif len(places) == 1 and is_guess:
                self._note(row, f"{headings} is read as '{column.name}'")
        if self.is_tallied:
            self._note(
                row, f"there is no column '{self.layout.copies_column}', so each row counts as one"
            )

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
            if self._swallows_rows(row, raw):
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
        """Take one row as a record, a fault, or something to leave out.

        A row that could be a record is read or refused, unless its cells prove that it is not one.
        """
        key, given = self.layout.key, self._given(cells)
        if self._is_header(cells, given):
            self._check_repeated_header(row, given)
            return
        if given[key]:
            given |= self._cells_as_shown(row)
        broken = self._broken_cells(row, given)
        given |= dict.fromkeys(broken, "")
        record, causes = _read_record(given, broken)
        first_text = next(filter(None, cells), "")
        if self.layout.is_list and not causes:  # no one cell makes a row of a list a record
            causes = list(self.layout.check(record))
        is_readable = not causes and not self._is_lone_text(cells)
        could_be_record = is_readable and not _is_caption(cells, given)
        if REMARK.match(first_text):
            if could_be_record:
                advice = "take away the '# ', or empty the other cells"
                self._fault(row, f"'{first_text[:40]}' could be a remark or not; {advice}")
        elif row < self.header.row:
            # Titles belong here, but sorting a sheet can put records here too.
            is_one_column = sum(map(bool, self.headings)) == 1
            if not causes and (could_be_record or is_one_column):
                advice = "move it, or begin it with '# ' if it is a title"
                self._fault(row, f"{given[key] or first_text} stands above the header; {advice}")
            elif is_readable:
                self._note(row, "skipped, as it stands above the header")
        elif self._is_unused(given, record) and key not in broken:
            if first_text or broken or (row - 1, self.columns[key]) in (self.sheet.formulas or {}):
                self._note(row, f"skipped, as there is no {key.name}")
            elif self.sheet.formulas is None:
                self._note(row, "skipped as empty; if it shows an error, save the file as .xlsx")
        elif self._is_totals_row(row, cells, given):
            self.totals_rows.append(row)
            self._groups.append([])
        else:
            self._groups[-1].append(cells)
            if any(cells[len(self.headings) :]):
                causes.append(
                    "more cells than the header has; put quotes around a cell with a comma"
                )
            if not causes and self._has_only_a_name(cells, given):
                advice = "fill in a cell, or begin it with '# ' if it is a remark"
                causes.append(f"'{given[key][:40]}' has nothing beside it; {advice}")
            if not causes and not self.layout.is_list:
                causes = list(self.layout.check(record))
            if key.name in record or self.layout.is_list:
                causes += self._keep(row, given[key], record)
            for cause in causes:
                self._fault(row, cause)
            self._note_doubts(row, given, record, broken)

    def _is_unused(self, given: RowCells, record: Record) -> bool:
        """Whether a row holds only what is filled down a sheet: dashes, zeros, unticked boxes."""
        return all(
            RULE.fullmatch(cell) or (column.blank is not None and record.get(column.name) == 0)
            for column, cell in self._filled(given).items()
        )

    def _is_lone_text(self, cells: list[str]) -> bool:
        """Whether a row has one cell, in a table where any text would pass for a name."""
        takes_any_text = self.layout.key.read is str or self.layout.is_list
        return takes_any_text and sum(map(bool, cells)) == 1

    def _has_only_a_name(self, cells: list[str], given: RowCells) -> bool:
        """Whether a row may be a subtitle, or an element that is not in the deck."""
        if self.layout.copies_column:
            return len(self._filled(given)) == 1
        has_numbers = any(column.blank is not None for column in given)
        return has_numbers and self._is_lone_text(cells) and sum(map(bool, self.headings)) > 2

    def _is_header(self, cells: list[str], given: RowCells) -> bool:
        """Whether a row repeats the header. One cell that is like its heading proves nothing."""
        key = self.layout.key
        if plain(given[key]) in self._key_headings and not key.accepts(given[key]):
            return True
        texts = sorted(cell.casefold() for cell in cells if cell)
        return len(texts) > 1 and texts == self._sorted_headings

    @cached_property
    def _key_headings(self) -> set[str]:
        key = self.layout.key
        names = (key.name, *key.aliases, self.headings[self.columns[key]])
        return set(map(plain, names)) - {""}

    @cached_property
    def _sorted_headings(self) -> list[str]:
        return sorted(heading.casefold() for heading in self.headings if heading)

    def _check_repeated_header(self, row: int, given: RowCells) -> None:
        """Note a fault if a repeated header has its columns in another order."""
        own = {column: self.headings[place] for column, place in self.columns.items()}
        is_moved = any(
            plain(cell) != plain(own[column])
            and heading_fit(cell, column) not in (NAME, ALIAS)
            and (cell in self.headings or column_headed(cell, self.layout))
            for column, cell in given.items()
            if cell
        )
        if row > self.header.row and is_moved:
            self._fault(row, f"a second header, in another order than row {self.header.row}")

    def _is_totals_row(self, row: int, cells: list[str], given: RowCells) -> bool:
        """Whether a row sums up those above it. A doubtful one also gets a fault or a note."""
        key, is_list = self.layout.key, self.layout.is_list
        if not is_list and STARTS_WITH_TOTAL.match(given[key]) and not key.accepts(given[key]):
            return True
        first_text = next(filter(None, cells), "")
        label = LABEL.fullmatch(given[key]) or LABEL.fullmatch(first_text)
        has_no_name = not is_list and not given[key]
        if not label:
            is_sum = (
                has_no_name
                and len(self.records) > 1
                and self._is_last(row)
                and all(self._sums(row, cells, None) or [False])
            )
            if is_sum:
                self._note(row, f"taken for a totals row, as there is no {key.name}")
            return is_sum
        sums = self._sums(row, cells, label)
        if has_no_name or (sums and all(sums)):
            self._note(row, f"skipped, as '{label[0]}' sums up the rows above")
            return True
        # A total that is out of date, or was never worked out, would pass for a card's blanks.
        has_blanks = any(column.blank is not None and not cell for column, cell in given.items())
        if has_blanks or (any(sums) and self._is_last(row)):
            remedy = "fill in its empty cells" if has_blanks else "move it up"
            advice = f"delete it if it is one, and {remedy} if not"
            self._fault(row, f"'{label[0]}' could be a totals row; {advice}")
            return True
        if not is_list:
            self._note(row, f"'{label[0]}' is read as a {key.name}; delete it if it is a total")
        return False

    def _sums(self, row: int, cells: list[str], label: re.Match[str] | None) -> list[bool]:
        """For each cell beside a row's label, whether it sums up its column or its group."""
        is_mean = bool(label and label["mean"])
        spans = (self._groups[-1], [each for group in self._groups for each in group])
        sums = []
        for place, cell in enumerate(cells):
            if SUM_FORMULA.match((self.sheet.formulas or {}).get((row - 1, place), "")):
                sums.append(True)
            elif cell and not (label and cell == label[0]):
                columns = ([each[place] for each in span if place < len(each)] for span in spans)
                sums.append(any(is_total_of(cell, above, is_mean=is_mean) for above in columns))
        return sums

    def _given(self, cells: list[str]) -> RowCells:
        return {column: cells[i] if i < len(cells) else "" for column, i in self.columns.items()}

    def _cells_as_shown(self, row: int) -> RowCells:
        """A row's cells as they are shown: with line breaks, and with merged cells filled in."""
        shown = {}
        for column, place in self.columns.items():
            cells = self.sheet.rows[self._merged_with.get((row - 1, place), row - 1)]
            if place < len(cells):
                shown[column] = (clean_lines if column.keeps_lines else clean)(cells[place])
        return shown

    @cached_property
    def _merged_with(self) -> dict[Address, int]:
        """For each cell of the table that is merged with one above it, that one's row from 0."""
        return {
            (row, columns.start): rows.start
            for rows, columns in self.sheet.merged
            if rows.start >= self.header.row
            for row in rows[1 : len(self.sheet.rows)]
        }

    def _filled(self, given: RowCells) -> RowCells:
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
        """A cell in words, such as "the count in cell B7"."""
        return f"the {column.name} in cell {column_letters(self.columns[column])}{row}"

    def _broken_cells(self, row: int, given: RowCells) -> RowCells:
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
            elif self._may_hide_an_error(column, given):
                broken[column] = (
                    f"{self._cell(row, column)} is empty or an error, which look alike in this "
                    "kind of file; fill it in, or save the file as .xlsx"
                )
        return broken

    def _may_hide_an_error(self, column: Column, given: RowCells) -> bool:
        is_read_as_blank = column.blank is not None and not given[column]
        return self.sheet.formulas is None and is_read_as_blank and bool(given[self.layout.key])

    def _note_doubts(self, row: int, given: RowCells, record: Record, broken: RowCells) -> None:
        """Note each cell of a record that may not have been read as it was meant."""
        for column, cell in given.items():
            if column in broken and not column.required and column.blank is None:
                self._note(row, f"{broken[column]}; it is left empty")
            # An empty cell is the usual way to say no, so that needs no note.
            if _is_blank(cell, column) and column not in broken and column.blank is not False:
                what = f"an empty {column.name}" if column.blank else "an empty cell or a dash"
                self._note(row, f"{what} is read as {column.blank:g}")
            # Programs that write workbooks store 0 for every formula.
            if cell == "0" and (formula := self._formula(row, column)):
                stored = f"{self._cell(row, column)} is {formula}, whose stored result is 0"
                self._note(row, f"{stored}; if that is wrong, {RECALCULATE}")
            for doubt in column.doubts(cell) if column.name in record else ():
                self._note(row, doubt)

    def _keep(self, row: int, name: str, record: Record) -> list[str]:
        """Add a record, or give the cause why it clashes with an earlier one."""
        layout = self.layout
        is_unique = layout.is_list or layout.names_repeat
        identity = row if is_unique else layout.identity(record[layout.key.name])
        first = self._first_rows.setdefault(identity, row)
        kept = self.records.setdefault(identity, record)
        self.has_repeats |= first != row
        if self.is_tallied and (tally := self.layout.copies_column):
            kept[tally] = kept.get(tally, 0) + 1
            differing = [part for part in record if kept.get(part, record[part]) != record[part]]
            return [f"{name} has another {part} than in row {first}" for part in differing]
        if first == row:
            return []
        if not self.layout.repeats_allowed:
            return [f"{name} is listed twice, first in row {first}"]
        self._note(row, f"{name} repeats row {first}; it counts once")
        return []

    def _swallows_rows(self, row: int, raw: list[str]) -> bool:
        """Whether a cell runs over lines that are records of their own, and not a long note."""
        if row - 1 in self.sheet.unclosed:
            return True
        # Two stray marks, such as ditto marks, close each other.
        lines = (line for cell in raw for line in cell.split("\n")[1:])
        for line in lines if self.sheet.separator else ():
            cells = [clean(cell) for cell in line.split(self.sheet.separator)]
            given = self._given(cells)
            is_whole = len(cells) == len(self.headings) and not _read_record(given, {})[1]
            if is_whole and any(column.read is not str for column in self._filled(given)):
                return True
        return False

    def _is_last(self, row: int) -> bool:
        """Whether no row below this one has any cell that would make it a record."""
        below = (self.sheet.rows[index] for index in range(row, len(self.sheet.rows)))
        return not any(self._filled(self._given(cells)) for cells in below)


def _is_caption(cells: list[str], given: RowCells) -> bool:
    """Whether a row passes as a record only because blanks are allowed, as "Version, 2" does."""
    numbers = [cell for column, cell in given.items() if column.blank is not None]
    return not all(numbers) and (not any(numbers) or sum(map(bool, cells)) <= 2)


def _is_blank(cell: str, column: Column) -> bool:
    """Whether a cell stands for its column's blank value. A dash can only stand for 0."""
    if column.blank is None:
        return False
    return not cell or (not column.blank and bool(NOTHING.fullmatch(cell)))


def _read_record(given: RowCells, broken: RowCells) -> tuple[Record, list[str]]:
    """Read a row's cells into a record, and give the causes of any faults."""
    record, causes = {}, []
    for column, cell in given.items():
        try:
            if column in broken:
                if column.required or column.blank is not None:
                    causes.append(broken[column])
            elif _is_blank(cell, column):
                record[column.name] = column.blank
            elif column.blank and NOTHING.fullmatch(cell):
                causes.append(f"{column.name} '{cell}' could be 0 or {column.blank}; write which")
            elif cell:
                record[column.name] = column.read(cell)
            elif column.required:
                causes.append(f"the {column.name} is missing")
        except ValueError as error:
            causes.append(f"{column.name} {error}"[:400])
    return record, causes
