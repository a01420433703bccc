"""What a kind of file holds: its columns, and how their cells are read."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from sim.files.numerals import read_number

Record = dict[str, Any]  # the values read from a row, by column


def name_of(row: Record) -> str:
    """What reports and options call a row: its first cell."""
    return str(next(iter(row.values())))


@dataclass(frozen=True)
class Column:
    """One column of a spreadsheet: its headings, and how its cells are read.

    `read` turns a cell into a value, or raises ValueError with the cause.
    """

    name: str
    read: Callable[[str], Any] = str
    aliases: tuple[str, ...] = ()
    # Less certain headings, which count only where the name and the aliases are absent.
    synonyms: tuple[str, ...] = ()
    required: bool = True
    # What to point out about a cell that was read.
    doubts: Callable[[str], Iterable[str]] = lambda cell: ()
    # The value of an empty cell. Without one, a required column's empty cell is a fault.
    blank: Any = None
    # The words that a heading may have beside the column's name, as "card" in "Card count". If
    # none are listed, it may have any.
    qualifiers: tuple[str, ...] = ()
    keeps_lines: bool = False  # whether line breaks within a cell are kept

    def accepts(self, cell: str) -> bool:
        try:
            self.read(cell)
        except ValueError:
            return False
        return True


@dataclass(frozen=True)
class ConditionalColumn:
    """A column that is read only when an option has a certain value."""

    column: Column
    option: str
    value: str


@dataclass(frozen=True)
class FileLayout:
    """The columns of one kind of file, and the rules for its rows.

    The first column names the row, unless the file is a list. A name that comes twice is a fault,
    unless `repeats_allowed` merges such rows or `names_repeat` keeps them apart.
    """

    what: str  # what messages call such a file, such as "deck"
    columns: tuple[Column, ...]
    most_rows: int
    # From a name, what it stands for: so H2O and OH2 can be one substance.
    identity: Callable[[Any], Hashable] = lambda name: name
    repeats_allowed: bool = False  # a repeated row then counts once, with a note
    keeps_order: bool = False  # whether records stay in the file's order, or are sorted by identity
    is_list: bool = False  # whether its rows have no names, so that each is a record
    names_repeat: bool = False  # whether each row is a record even if its name repeats
    check: Callable[[Record], Iterable[str]] = lambda record: ()  # what is wrong between its cells
    # The column that counts copies. A file may lack it, and have a row for each copy.
    copies_column: str | None = None
    # Headings of columns that are for people only, and need no note.
    unread: tuple[str, ...] = ()
    conditional: tuple[ConditionalColumn, ...] = ()

    @property
    def key(self) -> Column:
        return self.columns[0]

    @property
    def required(self) -> list[Column]:
        return [column for column in self.columns if column.required]


def count_column(most: int, *, required: bool, extra_aliases: tuple[str, ...] = ()) -> Column:
    """The column of a card's copies.

    "Card count" fits as its heading, but "Player count" does not.
    """
    return Column(
        "count",
        whole_number(0, most),
        ("copies", "quantity", "nombre", "quantité", "количество", "кол-во", *extra_aliases),
        (
            *("qty", "amount", "duplication", "duplicates", "number of cards", "number in deck"),
            *("qté", "nb", "exemplaires", "штук", "шт", "кол", "копий", "число карт"),
        ),
        required=required,
        blank=1,
        qualifiers=(
            *("card", "cards", "number", "num", "no", "of", "in", "per", "the", "deck", "total"),
            *("to", "print", "d", "de", "carte", "cartes", "карт", "карточек", "в", "колоде"),
        ),
    )


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A reader of whole numbers as spreadsheets write them: 4, 4.0, 4,0 or 1 000."""

    def read(cell: str) -> int:
        number = read_number(cell, unclear=".,")  # 1.000 and 1,000 could each be 1 or 1000
        if not number.is_integer() or not low <= number <= high:
            raise ValueError(f"'{cell}' must be a whole number from {low:,} to {high:,}")
        return int(number)

    return read
