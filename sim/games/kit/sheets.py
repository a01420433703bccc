"""How a one-file game's spreadsheets are read, changed by options and held to their limits."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from sim.errors import InputError, unknown
from sim.files.tables import Column, Layout, Record, whole_number
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import CELL, MOST_CARDS, declared
from sim.model.game import Variant

MOST_ROWS = 2000  # of all a game's spreadsheets together
MOST_KINDS = 500  # of the cards in piles
COUNT = Column(
    "count",
    whole_number(0, MOST_CARDS),
    ("copies", "quantity", "qty", "nombre", "quantité", "количество", "кол-во"),
    required=False,
)


def layout_of(cards: kit.Cards) -> Layout:
    readers: Mapping[type, Callable[[str], Any]] = {
        str: str,
        int: whole_number(-(10**9), 10**9),
        float: _decimal,
        bool: _truth,
    }
    key, *others = (Column(name, readers[kind]) for name, kind in cards.columns.items())
    # An empty cell is "" where it is text, but a missing number would be a silent 0.
    others = [
        replace(each, required=each.read is not str) for each in others if each.name != "count"
    ]
    what = f"spreadsheet of {cards.name}"
    return Layout(what, (key, *others, COUNT), MOST_ROWS, keeps_order=True)


def _decimal(cell: str) -> float:
    if not re.fullmatch(r"[-+−]?\d{1,15}([.,]\d+)?([eE][-+]?\d{1,2})?", cell):
        raise ValueError(f"'{cell}' is not a number")
    return float(cell.replace(",", ".").replace("−", "-"))


def _truth(cell: str) -> bool:
    if cell.casefold() not in ("true", "false"):
        raise ValueError(f"'{cell}' is neither TRUE nor FALSE")
    return cell.casefold() == "true"


def settle(rules: type[kit.Game], variant: Variant) -> Variant:
    variant = replace(variant, components=_with_changed_cells(variant))
    dealt = {pile.cards.name for pile in declared(rules, kit.Pile)}
    for sheet in declared(rules, kit.Cards):
        rows, file = variant.components[sheet.name], variant.rules[sheet.name]
        for name, kind in sheet.columns.items():
            if kind is str and not any(name in row for row in rows):
                raise InputError(f"{file} has nothing under '{name}', which the game needs.")
        counted = ["count" in row for row in rows]
        if any(counted) and not all(counted):
            row = next(iter(rows[counted.index(False)].values()))
            raise InputError(f"{file}: the count of {row} is missing.")
    cards = [row.get("count", 1) for name in dealt for row in variant.components[name]]
    for what, size, limit in (
        ("rows in its spreadsheets", sum(map(len, variant.components.values())), MOST_ROWS),
        ("kinds of card", len(cards), MOST_KINDS),
        ("cards", sum(cards), MOST_CARDS),
    ):
        if size > limit:
            raise InputError(f"{variant.game.title} has {size:,} {what}; the limit is {limit:,}.")
    return variant


def _with_changed_cells(variant: Variant) -> dict[str, list[Record]]:
    """Where two spreadsheets have a row and a column of the same names, the first is meant."""
    sheets = {name: list(map(dict, rows)) for name, rows in variant.components.items()}
    changes = variant.rules.get(CELL, {})
    cells = {
        f"{row[layout.key.name]}.{column.name}": (rows, row, column)
        for name, rows in reversed(sheets.items())
        for layout in [variant.game.components[name].layout]
        for row, column in product(rows, layout.columns[1:])
        if changes and column.read is not str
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
