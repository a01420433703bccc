"""What a game supplies to be printed, as plain data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from analysis.report.exhibits import DataTable
from sim.errors import InputError
from sim.files.tables import Column
from sim.model.file_cache import FileCache
from sim.model.game import Variant

NAME = Column(
    "name", aliases=("nom", "название"), synonyms=("element", "элемент", "élément"), required=False
)


@dataclass(frozen=True)
class PrintedCard:
    """One kind of card to print and cut out."""

    face: str  # large, in the middle
    copies: int = 1
    corner: Sequence[str] = ()  # what shows when a hand is fanned
    lines: Sequence[str] = ()  # under the face
    pile: str = "deck"  # each has a border of its own, so that no colour is needed
    rows: Sequence[Sequence[object]] = ()  # a small table, with its headings first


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
    rules: Mapping[str, Sequence[str]]  # sentences, under their headings
    cards: Sequence[PrintedCard] = ()
    tables: Sequence[DataTable] = ()
    board: Sequence[Square] = ()
    board_note: str = ""
    score_note: str = ""  # what to write down as a score, where that is not plain
    credit: str = ""


def own_names(variant: Variant, option: str) -> dict[str, str]:
    """The cards' names, from a column of the designer's file that playing does not read."""
    component, choice = variant.game.components[option], (option, variant.rules[option])
    if option not in variant.originals:
        return {}
    layout = replace(component.layout, columns=(*component.layout.columns, NAME))
    file_cache = FileCache(
        {choice: variant.originals[option]}, {choice: variant.components[option]}
    )
    with suppress(InputError):
        rows = file_cache.rows(choice, replace(component, layout=layout), [NAME.name])
        return {row[layout.key.name]: row[NAME.name] for row in rows if NAME.name in row}
    return {}
