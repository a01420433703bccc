"""How the cells of a one-file game's spreadsheet are read, by the type of their column."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from sim.files.numerals import number_or_none, read_number
from sim.files.tables import Column, whole_number

# As spreadsheets and people write them, in English, French and Russian.
TRUE_WORDS = ("true", "vrai", "истина", "yes", "oui", "да")
FALSE_WORDS = ("false", "faux", "ложь", "no", "non", "нет")
# These mean yes or no only in a column of bool. A cost of X is no 1.
TRUE_MARKS = ("y", "x", "х", "+", "✓", "✔", "☑")
FALSE_MARKS = ("n", "☐")
_whole = whole_number(-(10**9), 10**9)


def column_of(name: str, kind: type) -> Column:
    if kind is str:
        return Column(name, required=False, keeps_lines=True)
    if kind is bool:
        return Column(name, _truth, blank=False)
    read = _whole if kind is int else _decimal
    return Column(name, _number_reader(name, kind, read), blank=kind())


def _number_reader(name: str, kind: type, read: Callable[[str], Any]) -> Callable[[str], Any]:
    """A reader of a number column's cells.

    It also takes TRUE for 1, and says how a cell that is no such number can be read.
    """

    def read_cell(cell: str) -> Any:
        if cell.casefold() in (*TRUE_WORDS, *FALSE_WORDS):
            return kind(cell.casefold() in TRUE_WORDS)
        try:
            return read(cell)
        except ValueError as error:
            if kind is int and _has_fraction(cell):
                raise ValueError(f"{error}; for fractions, write {name}=float") from None
            if number_or_none(cell) is None:
                raise ValueError(f"{error}; to read the column as text, write {name}=str") from None
            raise

    return read_cell


def _has_fraction(cell: str) -> bool:
    try:
        return not _decimal(cell).is_integer()
    except ValueError:
        return False


def _decimal(cell: str) -> float:
    """Read a decimal number or a percentage."""
    if not cell.endswith("%"):
        return read_number(cell)
    try:
        return float(Decimal(repr(read_number(cell[:-1].rstrip()))) / 100)  # 0.7% is exactly 0.007
    except ValueError:
        raise ValueError(f"'{cell}' is not a clear percentage, such as 12.5%") from None


def _truth(cell: str) -> bool:
    text = re.sub(r"[.,]0+$", "", cell.casefold())
    if text not in (*TRUE_WORDS, *TRUE_MARKS, "1", *FALSE_WORDS, *FALSE_MARKS, "0"):
        raise ValueError(f"'{cell}' is neither TRUE nor FALSE")
    return text in (*TRUE_WORDS, *TRUE_MARKS, "1")
