"""Rows of text cells, whatever kind of file they came from."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

MOST_ROWS = 50_000
# The zero-width joiner is kept where it holds an emoji together.
INVISIBLE = re.compile("[\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad]|\u200d(?![\u2600-\U0001faff])")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# A cell's error, such as #N/A, as spreadsheets write it in a workbook or in a CSV file.
ERROR = re.compile(r"#(N/A|Н/Д|[A-ZА-Я_/0]+[!?])|#{3,}|(Err|Ошибка) ?:\d{3}")
# The last bytes of a workbook that holds just the sheet that a run read.
EXTRACT_MARK = b"One sheet, as Assay read it."

Address = tuple[int, int]  # a row and a column, from 0


class Area(NamedTuple):
    """A rectangle of cells."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Sheet:
    """One reading of a file: a workbook's sheet, or text under one encoding and separator."""

    rows: list[list[str]]
    name: str | None = None
    encoding: str | None = None
    hidden: bool = False
    # Each formula's text, or "" for one whose result is empty text. The whole is None for a kind of
    # file in which an error cannot be told from an empty cell.
    formulas: Mapping[Address, str] | None = field(default_factory=dict)
    # Of a workbook: the numbers, dates and truth values behind the text, and how they are shown.
    values: Mapping[Address, object] = field(default_factory=dict)
    formats: Mapping[Address, str] = field(default_factory=dict)
    merged: Sequence[Area] = ()
    # Of text: its separator, and the rows, from 0, that run on because a quotation is not closed.
    separator: str = ""
    unclosed: Collection[int] = ()


def clean(cell: str) -> str:
    """A cell's text without invisible characters, and with single spaces between its words."""
    words = INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split()
    return CONTROL.sub("\ufffd", " ".join(words))


def clean_lines(cell: str) -> str:
    """Like `clean`, but it keeps the line breaks."""
    return "\n".join(map(clean, cell.splitlines())).strip()


def column_letters(place: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(place, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]
