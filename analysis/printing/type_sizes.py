"""An estimate of the largest type that fits a box, from the widths of Arial's letters.

It lets `assay print` name the crowded cards. The page starts from it, and fit.js then measures.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

POINT = 25.4 / 72  # in millimetres
# As in prototype.css, in ems.
LINE_HEIGHT, BETWEEN_ENTRIES = 1.2, 0.8
WIDTHS = {"ijl'’|": 0.22, " .,:;!/ftI": 0.28, "r()-": 0.33, "cksvxyzJ": 0.5, "wжмфшщыю": 0.73}
WIDTHS |= {"mMW%ЖМФШЩЫЮ": 0.87}
BOLD = 1.07
LONGEST_WHOLE_WORD = 12  # letters; a longer one may be hyphenated


@dataclass(frozen=True)
class Box:
    """A place for text on a card, and the largest type to use there, all in millimetres."""

    left: float
    top: float
    width: float
    height: float
    largest: float


def largest_size(
    paragraphs: Sequence[Sequence[str]], box: Box, *, is_bold: bool = False, gap: float = 0
) -> float:
    """The size in millimetres. A paragraph is one text, or several that are each kept whole.

    `gap` is the space between paragraphs, in ems.
    """

    def fits(size: float) -> bool:
        width = box.width / size / (BOLD if is_bold else 1)
        rows = sum(_rows(paragraph, width) for paragraph in paragraphs)
        return (rows * LINE_HEIGHT + gap * (len(paragraphs) - 1)) * size <= box.height

    low, high = 0.0, box.largest
    if fits(high):
        return high
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low or high


def _rows(paragraph: Sequence[str], width: float) -> float:
    """The rows that a paragraph takes in a width of so many ems; infinite if a word is too wide."""
    if len(paragraph) > 1:
        return _wrapped(paragraph, width, BETWEEN_ENTRIES)
    return _wrapped(paragraph[0].split(), width, _width(" "))


def _wrapped(words: Sequence[str], width: float, space: float) -> float:
    rows, used = 1, -space
    for word in words:
        needed = sum(map(_width, word))
        if needed > width and len(word) <= LONGEST_WHOLE_WORD:
            return math.inf
        if used + space + needed > width:
            rows, used = rows + (used > 0) + int(needed // width), needed % width
        else:
            used += space + needed
    return rows


@cache
def _width(letter: str) -> float:
    """In ems."""
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    usual = 0.68 if letter.isupper() else 0.556
    return next((width for letters, width in WIDTHS.items() if letter in letters), usual)
