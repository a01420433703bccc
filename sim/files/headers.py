"""Which row of a sheet is the header, and which of its cells heads which column."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from sim.elements import LOOK_ALIKES
from sim.files.layouts import Column, FileLayout
from sim.files.sheets import Sheet, clean

HEADER_WITHIN = 50  # rows from the top
MOST_COLUMNS = 500
# How well a heading fits a column, best first.
NAME, ALIAS, SYNONYM, CONTAINS = range(4)
# More words than this are a sentence.
LONGEST_HEADING = 6
# Only a word this long counts inside another word. A shorter one may be there by chance, as "count"
# is in "Country".
SHORTEST_RUN_IN_WORD = 7


@dataclass(frozen=True)
class Header:
    """A row taken as the header: where each column is, and how well its heading fits."""

    row: int  # from 1
    places: dict[Column, list[int]]  # in the row, from 0; several if the headings fit equally well
    fits: dict[Column, int]  # NAME, ALIAS, SYNONYM or CONTAINS

    @cached_property
    def exact(self) -> set[Column]:
        """The columns that are headed by their name or an alias."""
        return {column for column, fit in self.fits.items() if fit <= ALIAS}


def headers(sheet: Sheet, layout: FileLayout) -> Iterator[Header]:
    """Each of the first rows that heads any column."""
    for row, cells in enumerate(sheet.rows[:HEADER_WITHIN], start=1):
        fits = sorted(
            (fit, order, place)
            for order, column in enumerate(layout.columns)
            for place, cell in enumerate(cells[:MOST_COLUMNS])
            if cell and (fit := heading_fit(cell, column)) is not None
        )
        # A periodic table has names under "Element", and the elements under "Symbol".
        keys = [(fit, order, place) for fit, order, place in fits if order == 0]
        if sound := [key for key in keys if _can_read(layout.key, sheet, row, key[2])]:
            fits = [each for each in fits if each[1] or each in sound]
        places: dict[Column, list[int]] = {}
        best: dict[Column, int] = {}
        taken = set()
        for fit, order, place in fits:
            column = layout.columns[order]
            if place not in taken and best.setdefault(column, fit) == fit:
                places.setdefault(column, []).append(place)
                taken.add(place)
        for column, rivals in places.items():
            # "Count" is surer than "Count (old)".
            bare = [place for place in rivals if "(" not in cells[place]]
            places[column] = bare if len(bare) == 1 else rivals
        if places:
            yield Header(row, places, best)


def column_headed(heading: str, layout: FileLayout) -> Column | None:
    """The column that has this heading as its name or an alias, if any."""
    sure = (column for column in layout.columns if heading_fit(heading, column) in (NAME, ALIAS))
    return next(sure, None)


def heading_fit(cell: str, column: Column) -> int | None:
    """How well a cell fits as a column's heading, from NAME to CONTAINS, or None."""
    heading = plain(cell)
    for fit, known in enumerate(((column.name,), column.aliases, column.synonyms)):
        if heading in map(plain, known):
            return fit
    is_fit = _is_qualified(heading, column) if column.qualifiers else mentions(cell, column)
    return CONTAINS if is_fit else None


def mentions(cell: str, column: Column) -> bool:
    """Whether a heading contains a column's name, or one of its other headings."""
    # "Element" may hold the name, but "Element category" does not, and a name can be done without.
    known = (column.name, *column.aliases, *(column.synonyms if column.required else ()))
    return any(_contains(cell, word) for word in known)


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A heading without its case, accents, punctuation or remark in brackets."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", heading[:100]))
    return "".join(filter(str.isalnum, letters)).upper().translate(LOOK_ALIKES)


def _is_qualified(heading: str, column: Column) -> bool:
    """Whether a plain heading is made only of a column's own headings and its qualifiers."""
    known = "|".join(map(plain, (column.name, *column.aliases, *column.synonyms)))
    if not re.search(known, heading):
        return False
    words = [*known.split("|"), *map(plain, column.qualifiers)]
    ends = {0}  # of the runs of such words with which the heading begins
    for start in range(len(heading)):
        if start in ends:
            ends |= {start + len(word) for word in words if heading.startswith(word, start)}
    return len(heading) in ends


def _contains(heading: str, word: str) -> bool:
    words = _words(heading)
    if words.count(" ") > LONGEST_HEADING + 1:
        return False
    is_long = len(word) >= SHORTEST_RUN_IN_WORD
    return _words(word) in words or (is_long and plain(word) in plain(heading))


@lru_cache(maxsize=4096)
def _words(heading: str) -> str:
    """A heading's plain words, with a space on each side of each."""
    words = re.split(r"[\W_]+|(?<=[a-zа-я])(?=[A-ZА-Я])", clean(heading[:100]))
    return f" {' '.join(plain(word) for word in words if word)} "


def _can_read(column: Column, sheet: Sheet, header_row: int, place: int) -> bool:
    """Whether any of the first cells below a heading is of the column's kind."""
    below = (clean(cells[place]) for cells in sheet.rows[header_row:] if place < len(cells))
    return any(map(column.accepts, islice(filter(None, below), HEADER_WITHIN)))
