"""How a one-file game's spreadsheets are read, changed by options and held to their limits."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product

from sim.errors import InputError, unknown
from sim.files.layouts import count_column, name_of
from sim.files.tables import FileLayout, Record
from sim.games.kit import declarations as kit
from sim.games.kit.columns import column_of
from sim.games.kit.declarations import CELL, MOST_CARDS, declared
from sim.model.game import Variant

MOST_ROWS = 2000  # of all a game's spreadsheets together
MOST_KINDS = 500  # of the cards in piles
COUNT = count_column(MOST_CARDS, required=False, extra_aliases=("qty",))
# Where rows share a name, each row begins with this cell, which tells them apart.
FULL_NAME = "full name"
LONGEST_DIFFERENCE = 30  # in a full name


def layout_of(cards: kit.Cards) -> FileLayout:
    key, *others = (column_of(name, kind) for name, kind in cards.columns.items())
    key = replace(key, required=True, blank=None, keeps_lines=False)
    columns = (key, *(each for each in others if each.name != "count"), COUNT)
    what = f"spreadsheet of {cards.name}"
    # A row for each copy is allowed, so the rows are held to MOST_ROWS only once they are merged.
    return FileLayout(what, columns, MOST_CARDS, keeps_order=True, names_repeat=True)


def card_lines(rows: Sequence[Record]) -> list[list[str]]:
    """By row, the cells after its name, as in "cost: 3". A 0 is left out where it is usual."""
    zeros = Counter(column for row in rows for column, value in row.items() if value == 0)
    return [
        [
            f"{column.replace('_', ' ')}: {value}"
            for column, value in [cell for cell in row.items() if cell[0] != FULL_NAME][1:]
            if column != "count" and value != "" and (value != 0 or 2 * zeros[column] < len(rows))
        ]
        for row in rows
    ]


def settle(rules: type[kit.Game], variant: Variant) -> Variant:
    """Merge copies, name the rows, change cells and check. Doing it again changes nothing."""
    components = {}
    for sheet in declared(rules, kit.Cards):
        rows, file = variant.components[sheet.name], variant.rules[sheet.name]
        for name, kind in sheet.columns.items():
            if kind is str and not any(name in row for row in rows):
                raise InputError(f"{file} has nothing under '{name}', which the game needs.")
        # In a list that is not dealt, such as a board's squares, each row has its own place.
        rows = _with_copies_merged(rows) if sheet.name in _dealt(rules) else rows
        components[sheet.name] = _with_full_names(rows)
    variant = replace(variant, components=components)
    variant = replace(variant, components=_with_changed_cells(variant))
    rows_in_play(rules, variant)
    return variant


def rows_in_play(rules: type[kit.Game], variant: Variant) -> dict[str, list[Record]]:
    """Each spreadsheet's rows with those of `.plus()`. Raises InputError past a limit."""
    sheets = {
        cards.name: [*variant.components[cards.name], *_extra_rows(cards, variant)]
        for cards in declared(rules, kit.Cards)
    }
    copies = [row.get("count", 1) for name in _dealt(rules) for row in sheets[name]]
    for what, size, limit in (
        ("rows in its spreadsheets", sum(map(len, sheets.values())), MOST_ROWS),
        ("kinds of card", len(copies), MOST_KINDS),
        ("cards", sum(copies), MOST_CARDS),
    ):
        if size > limit:
            raise InputError(f"{variant.game.title} has {size:,} {what}; the limit is {limit:,}.")
    return sheets


def _dealt(rules: type[kit.Game]) -> set[str]:
    return {pile.cards.name for pile in declared(rules, kit.Pile)}


def _extra_rows(cards: kit.Cards, variant: Variant) -> Iterator[Record]:
    key, kind = next(iter(cards.columns.items()))
    for name, given in cards.extras.items():
        if isinstance(given, kit.option):
            setting = variant.rules[given.name]
            copies = given.words.get(setting, setting)
        else:
            copies = given
        if kind is not str or not 0 <= copies <= MOST_CARDS:
            raise InputError(
                f"{cards.name} cannot have {copies:,} of {name}. It takes 0 to {MOST_CARDS:,}, "
                "and a first column of text."
            )
        yield {key: name, "count": copies}


def _with_copies_merged(rows: list[Record]) -> list[Record]:
    """Rows that agree in every column that the game reads are copies of one card."""
    merged: dict[tuple[object, ...], Record] = {}
    for row in rows:
        cells = tuple(cell for cell in row.items() if cell[0] != "count")
        merged.setdefault(cells, row | {"count": 0})["count"] += row.get("count", 1)
    return list(merged.values()) if len(merged) < len(rows) else rows


def _with_full_names(rows: list[Record]) -> list[Record]:
    """Two rows called Scout become "Scout (red)" and "Scout (blue)"."""
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[name_of(row)].append(place)
    if len(places) == len(rows):
        return rows
    names, taken = list(map(name_of, rows)), set(places)
    for name, shared in places.items():
        if len(shared) > 1:
            numbered = (each for n in count(1) if (each := f"{name} ({n})") not in taken)
            told = [f"{name} ({each})" for each in _differences([rows[i] for i in shared])]
            full_names = told if told and taken.isdisjoint(told) else numbered
            for place, full_name in zip(shared, full_names, strict=False):
                names[place] = full_name
                taken.add(full_name)
    return [{FULL_NAME: name} | row for name, row in zip(names, rows, strict=True)]


def _differences(rows: Sequence[Record]) -> list[str]:
    """A few words for each row, from the first columns that tell all apart; or none."""
    words: list[list[str]] = [[] for _ in rows]
    for column in {column: None for row in rows for column in row if column != "count"}:
        cells = [row.get(column, f"no {column}") for row in rows]
        texts = [cell if isinstance(cell, str) else f"{column} {cell}" for cell in cells]
        is_short = all(len(text) <= LONGEST_DIFFERENCE and "\n" not in text for text in texts)
        if is_short and len(set(texts)) > 1:
            words = [[*before, text] for before, text in zip(words, texts, strict=True)]
            differences = list(map(" ".join, words))
            if len(set(differences)) == len(rows):
                return differences
    return []


def _with_changed_cells(variant: Variant) -> dict[str, list[Record]]:
    """Where two spreadsheets have a row and a column of the same names, the first is meant."""
    sheets = {name: list(map(dict, rows)) for name, rows in variant.components.items()}
    changes = variant.rules.get(CELL, {})
    cells = {
        f"{name_of(row)}.{column.name}": (rows, row, column)
        for name, rows in reversed(sheets.items())
        for layout in [variant.game.components[name].layout]
        for row, column in product(rows, layout.columns)
        if changes and column.read is not str and column.name != next(iter(row))
    }
    for entry, number in changes.items():
        if entry not in cells:
            raise unknown("option", f"{CELL}.{entry}", [f"{CELL}.{each}" for each in cells])
        rows, row, column = cells[entry]
        for each in rows if column is COUNT else ():
            each.setdefault("count", 1)
        try:
            row[column.name] = column.read(f"{number:.10f}")
        except ValueError:
            raise InputError(
                f"Option {CELL}.{entry} cannot be {number}, and nor can its cell."
            ) from None
    return sheets
