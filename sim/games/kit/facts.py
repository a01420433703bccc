"""What is fixed in one variant of a one-file game: its options, spreadsheets and tables."""

from collections.abc import Iterator, Mapping
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from sim.errors import InputError, unknown
from sim.files.isolation import noting_reads, refuse_reads
from sim.files.layouts import name_of
from sim.files.sources import describe
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import declared
from sim.games.kit.sheets import rows_in_play
from sim.model.game import GameFile, Variant


class Cells:
    """One column, by card."""

    def __init__(self, by_card: Mapping[int, Any]) -> None:
        self.by_card = by_card

    def __getitem__(self, card: int) -> Any:
        if card not in self.by_card:
            raise IndexError(f"this spreadsheet has no card {card}")
        return self.by_card[card]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.by_card.values())


class SheetFacts:
    """A spreadsheet as plain Python sees it. Its rows have numbers that no other's have."""

    def __init__(self, cards: kit.Cards, rows: list[dict[str, Any]], first: int) -> None:
        self._rows = range(first, first + len(rows))
        self._names = list(map(name_of, rows))
        self._copies = [row.get("count", 1) for row in rows]
        for name, kind in cards.columns.items():
            cells = (row.get(name, 1 if name == "count" else kind()) for row in rows)
            setattr(self, name, Cells(dict(zip(self._rows, cells, strict=True))))

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, name: str) -> int:
        if name not in self._names:
            raise unknown("card", name, self._names)
        return self._rows[self._names.index(name)]


class Facts:
    """The `game` of a function marked @table. Everything is by the name that it was declared."""

    def __init__(self, rules: type[kit.Game], variant: Variant) -> None:
        known = {"seats": variant.seats, "max_turns": variant.rules["max_turns"]}
        vars(self).update(_rules=rules, _known=known, _names=[], _copies=[])
        for each in declared(rules, kit.option):
            value = variant.rules[each.name]
            known[each.name] = each.kind(each.words.get(value, value))
        known |= {move.name: kind for kind, move in enumerate(declared(rules, kit.Move))}
        rows = rows_in_play(rules, variant)
        for cards in sheets_of(rules):
            sheet = known[cards.name] = SheetFacts(cards, rows[cards.name], len(self._names))
            self._names.extend(sheet._names)
            self._copies.extend(sheet._copies)
        for table in declared(rules, kit.table):
            known[table.name] = self._worked_out(table, variant.game.file)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        member = vars(self._rules).get(name)
        if member is None or isinstance(member, kit.Declared):
            raise AttributeError(f"game has no {name} here")
        return MethodType(member, self) if isinstance(member, FunctionType) else member

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"game.{name} cannot be changed here")

    def _worked_out(self, table: kit.table, file: GameFile) -> np.ndarray[Any, Any]:
        path = file.path
        try:
            with noting_reads(path) as reads:
                array = np.array(table.function(self))
        except Exception as error:
            raise InputError(f"{path}: {describe(error, path)}.") from error
        if file.is_strict:
            refuse_reads(path, reads)
        if array.dtype.kind not in "biuf" or not 1 <= array.ndim <= 3:
            raise InputError(
                f"{path}, line {table.function.__code__.co_firstlineno}: the table {table.name} "
                "must give a list of numbers, or lists of such lists, or an array."
            )
        array = np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else np.int64)
        array.flags.writeable = False
        return array


def sheets_of(rules: type[kit.Game]) -> list[kit.Cards]:
    """A game's spreadsheets.

    Those whose cards lie in piles come first, and so get the lowest numbers.
    """
    dealt = [pile.cards for pile in declared(rules, kit.Pile)]
    return sorted(declared(rules, kit.Cards), key=lambda cards: cards not in dealt)
