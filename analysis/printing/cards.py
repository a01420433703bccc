"""The sizes of cards, where each part of a card goes, and how the cards lie on sheets.

Lengths are in millimetres.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from analysis.printing.parts import Line, PrintedCard
from analysis.printing.type_sizes import POINT, Box, largest_size
from sim.errors import unknown

# With their cut marks, cards in this area fit both A4's width and Letter's height.
SHEET_WIDTH, SHEET_HEIGHT = 191, 267
SMALLEST_TYPE = 7  # points; a card with smaller type is named
MOST_STACKED = 7  # short lines that get a row each


@dataclass(frozen=True)
class CardSize:
    """The width and height of a card."""

    width: float
    height: float

    @property
    def columns(self) -> int:
        return int(SHEET_WIDTH // self.width)

    @property
    def rows(self) -> int:
        return int(SHEET_HEIGHT // self.height)

    @property
    def scale(self) -> float:
        """How large its margins and corners are, beside those of a poker card."""
        return min(self.width / 63.5, self.height / 88.9)


CARD_SIZES = {
    "poker": CardSize(63.5, 88.9),
    "bridge": CardSize(57.15, 88.9),
    "mini": CardSize(44.45, 63.5),
    "tarot": CardSize(69.85, 120.65),
    "square": CardSize(63.5, 63.5),
}


def card_size_named(name: str) -> CardSize:
    if name not in CARD_SIZES:
        raise unknown("card size", name, CARD_SIZES)
    return CARD_SIZES[name]


@dataclass(frozen=True)
class CardLayout:
    """A card at one size: a box for its face, and one below that for its lines or its table."""

    card: PrintedCard
    size: CardSize

    @property
    def is_dense(self) -> bool:
        """Whether its short lines share rows, to leave room for the rest."""
        lines = self.card.lines
        most = 3 if self.card.corner else MOST_STACKED
        return len(lines) > most or any(line.is_paragraph for line in lines)

    @cached_property
    def groups(self) -> list[list[Line]]:
        """Its lines, in groups that each begin a new row."""
        groups: list[list[Line]] = []
        for line in self.card.lines:
            neighbours = [line, *groups[-1]] if groups and self.is_dense else []
            if neighbours and all(each.heading and not each.is_paragraph for each in neighbours):
                groups[-1].append(line)
            else:
                groups.append([line])
        return groups

    @property
    def face_box(self) -> Box:
        card, middle = self.card, self.size.height / self.size.scale / 2
        if card.rows:
            return self._box(7, top=5, bottom=11, largest=13)
        if card.corner and self.is_dense:
            return self._box(18, top=6, bottom=19, largest=32)
        if card.corner:
            return self._box(7, top=middle - 23, bottom=middle + 3, largest=62)
        if card.lines:
            return self._box(6.5, top=5.5, bottom=17, largest=26)
        return self._box(7, top=10, bottom=2 * middle - 10, largest=36)

    @property
    def text_box(self) -> Box:
        card, end = self.card, self.size.height / self.size.scale
        if card.rows:
            return self._box(6, top=11, bottom=end - 5, largest=11)
        if card.corner:
            top = 20 if self.is_dense else end / 2 + 4
            return self._box(6.5, top=top, bottom=end - 19.5, largest=13)
        return self._box(6.5, top=19, bottom=end - 8.5, largest=16 if self.is_dense else 18)

    @cached_property
    def face_size(self) -> float:
        return largest_size([[self.card.face]], self.face_box, is_bold=True)

    @cached_property
    def text_size(self) -> float:
        rows = [["  ".join(map(str, row))] for row in self.card.rows]
        paragraphs = [each for group in self.groups for each in _paragraphs(group)]
        return largest_size([*rows, *paragraphs], self.text_box, gap=0 if rows else 0.3)

    @property
    def smallest_points(self) -> float:
        """The likely size of its smallest type."""
        return min(self.face_size, self.text_size) / POINT

    def _box(self, side: float, top: float, bottom: float, largest: float) -> Box:
        """A box from its margin and edges on a poker card, and its largest type in points."""
        scale = self.size.scale
        width, height = self.size.width - 2 * side * scale, (bottom - top) * scale
        return Box(side * scale, top * scale, width, height, largest * POINT * scale)


def _paragraphs(group: Sequence[Line]) -> list[list[str]]:
    """Short lines that share rows are one paragraph, and each line of a longer text is one."""
    texts = [f"{line.heading}: {line.text}" if line.heading else line.text for line in group]
    return [texts] if len(texts) > 1 else [[text] for text in texts[0].split("\n")]


def sheets_of(cards: Sequence[CardLayout], size: CardSize) -> list[list[CardLayout]]:
    """Every copy of the cards, as many to a sheet as fit."""
    copies = [each for each in cards for _ in range(each.card.copies)]
    most = size.columns * size.rows
    return [copies[first : first + most] for first in range(0, len(copies), most)]
