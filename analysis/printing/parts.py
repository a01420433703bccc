"""What a game supplies to be printed, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from analysis.printing.passages import Passage
from analysis.report.exhibits import DataTable


@dataclass(frozen=True)
class Line:
    """One entry on a card, such as its cost or its rules text."""

    text: str
    heading: str = ""  # of the spreadsheet's column that it comes from
    is_unread: bool = False  # whether playing ignores that column
    is_paragraph: bool = False  # whether it is running text, and no number or word


@dataclass(frozen=True)
class PrintedCard:
    """One kind of card to print and cut out."""

    face: str  # its name or symbol, in large type
    copies: int = 1
    corner: Sequence[str] = ()  # what shows when a hand is fanned
    lines: Sequence[Line] = ()  # under the face
    pile: str = "deck"  # each has a border and a back of its own, so that no colour is needed
    rows: Sequence[Sequence[object]] = ()  # a small table, with its headings first
    full_name: str = ""  # what moves call it, if not by its face


@dataclass(frozen=True)
class Square:
    """A place on a board. Rows and columns count from 1."""

    row: int
    column: int
    face: str
    lines: Sequence[str]
    is_goal: bool = False


@dataclass(frozen=True)
class Prototype:
    """All that people need to play a variant at a table."""

    title: str
    rules: Mapping[str, Sequence[str | Passage]]  # under their headings; a text gets a bullet
    cards: Sequence[PrintedCard] = ()
    tables: Sequence[DataTable] = ()
    board: Sequence[Square] = ()
    board_note: str = ""
    score_note: str = ""  # what to write down as a score, where that is not plain
    credit: str = ""
    pile_names: Mapping[str, str] = field(default_factory=dict)  # for the backs, by pile
