"""Rows of text cells, whatever kind of file they came from."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase

MOST_ROWS = 50_000
# The zero-width joiner is kept where it holds an emoji together.
INVISIBLE = re.compile("[\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad]|\u200d(?![\u2600-\U0001faff])")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Sheet:
    """One reading of a file: a workbook's sheet, or text under one encoding and separator."""

    rows: list[list[str]]
    name: str | None = None
    encoding: str | None = None
    hidden: bool = False
    # By row and column from 0, and "" for one that gives empty text. None where formulas and
    # errors cannot be told from other cells.
    formulas: Mapping[tuple[int, int], str] | None = field(default_factory=dict)


def clean(cell: str) -> str:
    words = INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split()
    return CONTROL.sub("\ufffd", " ".join(words))


def column_letters(place: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(place, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]
