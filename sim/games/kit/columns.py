"""How the cells of a one-file game's spreadsheet are read, by the type of their column."""

import re
from collections.abc import Callable
from typing import Any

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
    """Also takes TRUE for 1, and says how a cell that is no such number can be read."""

    def read_number(cell: str) -> Any:
        if cell.casefold() in (*TRUE_WORDS, *FALSE_WORDS):
            return kind(cell.casefold() in TRUE_WORDS)
        try:
            return read(cell)
        except ValueError as error:
            if not re.fullmatch(r"[-+−\d.,' ]+%?", cell):
                raise ValueError(f"{error}; to read the column as text, write {name}=str") from None
            if kind is int and _has_fraction(cell):
                raise ValueError(f"{error}; for fractions, write {name}=float") from None
            raise

    return read_number


def _has_fraction(cell: str) -> bool:
    try:
        return not _decimal(cell).is_integer()
    except ValueError:
        return False


def _decimal(cell: str) -> float:
    """A reader of numbers such as 2.5, 2,5, 1 000 or 25%."""
    text = cell.replace("−", "-").replace("–", "-").removeprefix("'")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(
            f"'{cell}' could be thousands or decimals; write it with no separator, or with a point"
        )
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text).replace(",", ".")
    if percentage := re.fullmatch(r"([-+]?[\d.]+) ?%", text):
        text = f"{percentage[1]}e-2"
    if not re.fullmatch(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", text):
        raise ValueError(f"'{cell}' is not a number")
    return float(text)


def _truth(cell: str) -> bool:
    text = re.sub(r"[.,]0+$", "", cell.casefold())
    if text not in (*TRUE_WORDS, *TRUE_MARKS, "1", *FALSE_WORDS, *FALSE_MARKS, "0"):
        raise ValueError(f"'{cell}' is neither TRUE nor FALSE")
    return text in (*TRUE_WORDS, *TRUE_MARKS, "1")
