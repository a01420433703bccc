"""A design's rows as the designer's spreadsheet shows them, with the columns that play ignores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice

from analysis.printing.number_formats import formatted
from analysis.printing.parts import Line
from sim.errors import InputError
from sim.files.headers import heading_fit
from sim.files.rows import NOTHING, ParsedTable
from sim.files.sheets import clean_lines
from sim.files.tables import Column, Record
from sim.model.game import Variant

COUNT = "count"
PRIVATE = "_"  # a heading that begins with this is not printed
LONGEST_SHORT_LINE = 24  # letters; a column with a longer text is set as paragraphs
NAME = Column(
    "name",
    aliases=("nom", "название", "наименование"),
    synonyms=("element", "элемент", "élément", "имя"),
    required=False,
)


@dataclass(frozen=True)
class ShownCell:
    """A cell's text, with its column's heading."""

    heading: str
    text: str
    column: str = ""  # the game's name for the column, if the game reads it
    is_zero: bool = False  # whether it is 0, FALSE, a dash or empty
    is_unread: bool = False  # by the game and by its house rules


@dataclass(frozen=True)
class ShownRow:
    """One row of a spreadsheet."""

    record: Record  # as the design plays it
    cells: Sequence[ShownCell]
    share: int = 1  # the copies that the file gives it

    def text(self, column: str) -> str:
        return next((cell.text for cell in self.cells if cell.column == column), "")


def shown_rows(variant: Variant, option: str) -> list[list[ShownRow]]:
    """For each record of a component, its rows. Copies of a card may have a row each.

    A number that a setting has changed is shown as it is played.
    """
    records, layout = variant.components[option], variant.game.components[option].layout
    key, in_file = layout.key.name, defaultdict(list)
    for row in _rows_of_file(variant, option):
        in_file[row.record[key]].append(row)
    namesakes = Counter(record[key] for record in records)
    groups = {name: iter(_grouped(in_file[name], count)) for name, count in namesakes.items()}
    return [
        [_as_played(row, record) for row in next(groups[record[key]], [])]
        or [_plain_row(record, layout.columns)]
        for record in records
    ]


def with_copies(rows: Sequence[ShownRow], copies: int) -> Iterator[tuple[ShownRow, int]]:
    """A card's rows, with its copies shared among them as the file shares them."""
    places = [place for place, row in enumerate(rows) for _ in range(row.share)] or [0]
    for place, count in Counter(islice(cycle(places), copies)).items():
        yield rows[place], count


class CardLines:
    """Gives the lines of each card of a deck, so that a column looks alike on all of them."""

    def __init__(self, deck: Sequence[Sequence[ShownRow]]) -> None:
        zeros = Counter(cell.heading for row, *_ in deck for cell in row.cells if cell.is_zero)
        # A 0 that at least half of the cards have goes unsaid.
        self._usually_zero = {each for each, count in zeros.items() if 2 * count >= len(deck)}
        self._paragraphs = {
            cell.heading
            for row in chain(*deck)
            for cell in row.cells
            if len(cell.text) > LONGEST_SHORT_LINE or "\n" in cell.text
        }

    def of(self, row: ShownRow, but: Collection[str]) -> list[Line]:
        """A row's cells, `but` those of some of the game's columns."""
        return [
            Line(
                cell.text,
                cell.heading.replace("_", " "),
                is_unread=cell.is_unread,
                is_paragraph=cell.heading in self._paragraphs,
            )
            for cell in row.cells
            if cell.text and cell.column not in but and not cell.heading.startswith(PRIVATE)
            if not (cell.is_zero and cell.heading in self._usually_zero)
        ]


def with_name(row: ShownRow) -> ShownRow:
    """The row with the likeliest of its unread cells taken as the column `name`."""
    fits = {
        place: fit
        for place, cell in enumerate(row.cells)
        if cell.column in ("", NAME.name) and not cell.heading.startswith(PRIVATE)
        if (fit := heading_fit(cell.column or cell.heading, NAME)) is not None
    }
    best = min(fits, key=fits.__getitem__, default=None)
    cells = [replace(c, column=NAME.name) if n == best else c for n, c in enumerate(row.cells)]
    return replace(row, cells=cells)


def _rows_of_file(variant: Variant, option: str) -> Iterator[ShownRow]:
    """The rows of the designer's own file. An old run may lack it, or one that is readable."""
    component = variant.game.component_for(option, variant.options, variant.house_rules)
    location = component.own_file(variant.rules[option])
    if not location or option not in variant.originals:
        return
    try:
        table = component.table_in(location, variant.originals[option], quiet=True)
    except InputError:
        return
    # Where names may repeat, each row is a record, under its own number.
    by_row = replace(table.layout, names_repeat=True)
    table = ParsedTable(table.place, table.sheet, table.header, by_row)
    usual = variant.game.components[option].layout.columns
    columns = {place: column.name for column, place in table.columns.items() if column in usual}
    sheet = table.sheet
    merged_with = {
        (row, places.start): rows.start
        for rows, places in sheet.merged
        if rows.start >= table.header.row
        for row in rows[: len(sheet.rows)]
    }
    for number, record in table.records.items():
        cells = []
        for place, heading in enumerate(table.headings):
            row = merged_with.get((number - 1, place), number - 1)
            text = "".join(sheet.rows[row][place : place + 1])
            value = sheet.values.get((row, place), text)
            text = clean_lines(formatted(value, sheet.formats.get((row, place), "")))
            column = columns.get(place, "")
            is_zero = _is_zero(record.get(column, value))
            is_unread = place not in table.columns.values()
            if heading:
                cells.append(ShownCell(heading, text, column, is_zero, is_unread))
        yield ShownRow(record, cells, record.get(COUNT, 1))


def _is_zero(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().upper() in ("", "0", "FALSE") or bool(NOTHING.fullmatch(value.strip()))
    return value == 0


def _grouped(rows: Sequence[ShownRow], count: int) -> list[list[ShownRow]]:
    """Rows of one name, as `count` cards. Rows that the game cannot tell apart may be one card."""
    if len(rows) == count:
        return [[row] for row in rows]
    if count == 1:
        return [list(rows)]
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(cell for cell in row.record.items() if cell[0] != COUNT)].append(row)
    return list(groups.values()) if len(groups) == count else []


def _as_played(row: ShownRow, record: Record) -> ShownRow:
    def played(cell: ShownCell) -> ShownCell:
        value = record.get(cell.column)
        if value is None or value == row.record.get(cell.column):
            return cell
        is_share = isinstance(value, float) and cell.text.endswith("%")
        text = formatted(value, "0.####%" if is_share else "")
        return replace(cell, text=text, is_zero=_is_zero(value))

    return replace(row, record=record, cells=list(map(played, row.cells)))


def _plain_row(record: Record, columns: Sequence[Column]) -> ShownRow:
    """A record that no file shows, under the game's own names for its columns."""
    values = {column.name: record[column.name] for column in columns if column.name in record}
    cells = [
        ShownCell(name.strip("_"), formatted(value, ""), name, _is_zero(value))
        for name, value in values.items()
    ]
    return ShownRow(record, cells)
