"""The fields that a game's declarations add to its state, and the view that strategies get."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import count
from typing import Any

import numpy as np

from sim.compiled.lanes import zeros_with_room
from sim.compiled.struct_views import behind, read_only
from sim.compiled.structs import Cube, Grid, Row
from sim.games.kit import declarations as kit
from sim.games.kit.card_log import new_card_log
from sim.games.kit.declarations import declared, is_seen
from sim.games.kit.facts import Facts, SheetFacts
from sim.games.kit.memory import new_memory, recall
from sim.games.kit.piles import EVERYONE, NO_CARD, NOBODY, CardPile
from sim.games.kit.state import Kit
from sim.games.kit.wording import sight_wording
from sim.model.game import GameFile
from sim.play.house import House
from sim.play.state import LegalMoves, SeatView
from sim.play.streams import Stream
from sim.scripts.texts import code_for

ARRAYS: Mapping[int, Any] = {1: Row, 2: Grid, 3: Cube}
_serial = count()


def field_of(*names: str) -> str:
    """The state's field for a declared name, prefixed so that it cannot clash with the engine's."""
    return "__".join(("own", *names))


def codes_for(texts: Iterable[str]) -> Row[np.int64]:
    return np.array(list(map(code_for, texts)), np.int64)


def singles_of(rules: type[kit.Game]) -> list[kit.Numbers]:
    """The single numbers, which are the first of the state's cells."""
    singles = [each for each in declared(rules, kit.Numbers) if each.is_single]
    return sorted(singles, key=lambda each: not isinstance(each, kit.counter))


def numbers_in(state: Kit, rules: type[kit.Game], field: kit.Numbers) -> Any:
    if field.is_single:
        return state.cells[singles_of(rules).index(field)]
    return getattr(state, field_of(field.name))


class KitView(SeatView, onto=Kit):
    """The base of the `view` that a strategy is given in a one-file game."""

    __slots__ = ()

    @property
    def scores(self) -> Row[np.int64]:
        """By seat: the score."""
        return read_only(behind(self).own_scores)


class KitMoves(LegalMoves, onto=Kit):
    """The legal moves as columns: the `moves` that a strategy is given in a one-file game."""

    __slots__ = ()

    @property
    def kind(self) -> Row[np.int64]:
        """By move: which Move it is."""
        return read_only(behind(self).move_kind[: behind(self).n_moves])

    @property
    def card(self) -> Row[np.int64]:
        """By move: its card, or −1."""
        return read_only(behind(self).move_card[: behind(self).n_moves])

    @property
    def cards(self) -> Grid[np.int16]:
        """By move: its cards, and then −1s."""
        return read_only(behind(self).move_cards[: behind(self).n_moves])

    @property
    def seat(self) -> Row[np.int64]:
        """By move: the seat that it names, or −1."""
        return read_only(behind(self).move_seat[: behind(self).n_moves])

    @property
    def number(self) -> Row[np.int64]:
        """By move: its number."""
        return read_only(behind(self).move_number[: behind(self).n_moves])


class Fields:
    """The memory of one state. `own` is by field, and `shared` has what `Kit` knows it by."""

    def __init__(self, facts: Facts, house: House) -> None:
        self._facts, self._rules, self._house, self._luck = facts, facts._rules, house, Stream()
        self.own: dict[str, Any] = {}
        self.shared: dict[str, Any] = {"house": house, "luck": self._luck}
        self.shared["copies"] = np.array(facts._copies, np.int64)
        self.shared["names"] = codes_for(facts._names)
        for option in declared(self._rules, kit.option):
            self._add_option(option, facts._known[option.name])
        for table in declared(self._rules, kit.table):
            self.own[field_of(table.name)] = facts._known[table.name].copy()
        for cards in declared(self._rules, kit.Cards):
            self._add_columns(cards, facts._known[cards.name])
        self._add_numbers()
        self._add_piles()

    def _add_option(self, option: kit.option, value: Any) -> None:
        if option.among:
            self.own[field_of(option.name, "text")] = code_for(value)
        self.own[field_of(option.name)] = option.among.index(value) if option.among else value

    def _add_columns(self, cards: kit.Cards, sheet: SheetFacts) -> None:
        self.own[field_of(cards.name)] = np.array([sheet._rows.start, sheet._rows.stop])
        for name, kind in cards.columns.items():
            cells = list(getattr(sheet, name))
            if kind is str:
                self.own[field_of(cards.name, name, "texts")] = self._by_card(
                    sheet, list(map(code_for, cells))
                )
                places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
                cells = list(map(places.__getitem__, cells))
            self.own[field_of(cards.name, name)] = self._by_card(sheet, cells, kind is float)

    def _by_card(self, sheet: SheetFacts, cells: list[Any], is_float: bool = False) -> Row[Any]:
        column = np.zeros(len(self._facts._names), np.float64 if is_float else np.int64)
        column[sheet._rows.start : sheet._rows.stop] = cells
        return column

    def _add_numbers(self) -> None:
        rows = [each for each in declared(self._rules, kit.Numbers) if not each.is_single]
        numbers, seats = [*singles_of(self._rules), *rows], self._facts.seats
        sizes = [(each.length or 1) * (seats if each.is_per_seat else 1) for each in numbers]
        first_cells = np.repeat([NO_CARD if each.of else 0 for each in numbers], sizes)
        cells, secrets, first = first_cells.astype(np.int64), [], 0
        holders = np.full(len(cells), NOBODY, np.int64)
        for each, size in zip(numbers, sizes, strict=True):
            if each.is_per_seat:
                holders[first : first + size] = np.arange(seats).repeat(each.length or 1)
            if each.secret:
                secrets.append((first, each.length or 1, each.is_per_seat))
            if not each.is_single:
                shape = (seats, -1) if each.is_per_seat and each.length else (-1,)
                self.own[field_of(each.name)] = cells[first : first + size].reshape(shape)
            first += size
        out = [self.own[field_of(each.name)] for each in declared(self._rules, kit.Eliminated)]
        self.shared |= {
            "eliminated": out[0] if out else cells[:0],
            "cells": cells,
            "first_cells": cells.copy(),
            "cell_holders": holders,
            "secrets": np.array(secrets, np.int64).reshape(-1, 3),
        }

    def _add_piles(self) -> None:
        piles: list[CardPile] = []
        copies, seats = self.shared["copies"], self._facts.seats
        log = new_card_log(len(copies))
        for each in declared(self._rules, kit.Pile):
            sheet = self._facts._known[each.cards.name]
            holders = range(self._facts.seats) if each.is_per_seat else [NOBODY]
            slots = np.full((len(holders), sum(sheet._copies) + 1), NO_CARD, np.int16)
            counts = zeros_with_room((len(holders), len(copies)), np.int16)
            is_filled = any(p.starts_full and p.first_card == sheet._rows.start for p in piles)
            new = [
                CardPile(
                    slots=slots[row],
                    copies=counts[row],
                    names=self.shared["names"],
                    card_log=log,
                    pile_number=len(piles) + row,
                    n_seats=seats,
                    trace=self._house,
                    luck=self._luck,
                    label=code_for(f"{each.name}[{holder}]" if each.is_per_seat else each.name),
                    one_sees=code_for(sight_wording("{seat}", each.name, holder)),
                    all_see=code_for(sight_wording("everyone", each.name, holder)),
                    first_card=sheet._rows.start,
                    stop_card=sheet._rows.stop,
                    seen_by=EVERYONE if each.public else NOBODY if each.face_down else holder,
                    holder=holder,
                    starts_full=not (each.is_per_seat or is_filled),
                )
                for row, holder in enumerate(holders)
            ]
            piles += new
            self.own[field_of(each.name)] = tuple(new) if each.is_per_seat else new[0]
            self.own[field_of(each.name, "slots")] = slots
            self.own[field_of(each.name, "copies")] = counts
        memories = [new_memory(seat, piles, log, copies) for seat in range(seats)]
        self.shared |= {"piles": piles, "n_piles": len(piles), "log": log, "memories": memories}

    @property
    def hints(self) -> tuple[tuple[str, Any], ...]:
        """Each field's type, which only a table's shape can make differ between variants."""
        return tuple((name, _hint(value)) for name, value in self.own.items())


def _hint(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return ARRAYS[value.ndim][value.dtype.type]
    return tuple[CardPile, ...] if isinstance(value, tuple) else type(value)


@cache
def classes_for(rules: Any, file: GameFile, hints: tuple[tuple[str, Any], ...]) -> tuple[Any, Any]:
    """The state's class and the view's.

    The engine takes their objects for a plain `Kit` and `KitView`, which they begin like. Only the
    designer's own code is compiled for their own types.
    """
    serial = next(_serial)
    state: Any = type(f"Own{serial}", (Kit,), {"__annotations__": dict(hints)})
    members = {name: property(getter) for name, getter in _view_getters(rules, file)} | {
        "__slots__": ()
    }
    view: Any = type(f"View{serial}", (KitView,), members, onto=state)
    for own, shared in ((state, Kit), (view, KitView)):
        own._own_type_, own._numba_type_ = own._numba_type_, shared._numba_type_
    return state, view


def _view_getters(
    rules: type[kit.Game], file: GameFile
) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    """What the mover may know. Where two have one name, the later stands."""
    for pile in declared(rules, kit.Pile):
        yield from _memory_getters(pile)
    for kind, move in enumerate(declared(rules, kit.Move)):
        yield move.name, _getter(str(kind))
    for cell, single in enumerate(singles_of(rules)):
        if is_seen(single, file):
            yield single.name, _getter(f"int(game.cells[{cell}])")
    for each in vars(rules).values():
        field = f"game.{field_of(each.name)}" if isinstance(each, kit.Declared) else ""
        match each:
            case kit.option():
                yield each.name, _getter(field)
            case kit.Factions():
                yield each.name, _getter("read_only(game.faction[: game.seats])")
            case kit.Cards():
                for column in each.columns:
                    yield f"{each.name}_{column}", _getter(f"read_only({field}__{column})")
            case kit.table() | kit.Numbers(secret=False, is_single=False):
                yield each.name, _getter(f"read_only({field})")
            case kit.PerSeat():
                own = f"{field}[game.seat]"
                yield each.name, _getter(f"read_only({own})" if each.length else f"int({own})")
            case kit.Hands():
                sizes = f"({field}__slots >= 0).sum(axis=1)"
                yield f"{each.name}_sizes", _getter(f"read_only({sizes})")
                own = f"{field}[game.seat].slots[: {field}[game.seat].size]"
                if not each.face_down:
                    cards = f"{field}__slots" if each.public else own
                    yield each.name, _getter(f"read_only({cards})")
            case kit.Pile():
                yield f"{each.name}_size", _getter(f"{field}.size")
                if each.public:
                    yield each.name, _getter(f"read_only({field}.slots[: {field}.size])")


def _memory_getters(pile: kit.Pile) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    """The copies of each card that the mover knows a pile to hold, and the order that it knows."""
    field = f"game.{field_of(pile.name)}"
    if pile.public:
        copies = f"{field}__copies" if pile.is_per_seat else f"{field}.copies"
        yield f"{pile.name}_counts", _getter(f"read_only({copies})")
        return
    memory = "game.memories[game.seat]"
    rows = (
        f"{field}[0].pile_number : {field}[0].pile_number + game.seats"
        if pile.is_per_seat
        else f"{field}.pile_number"
    )
    recalled = partial(_getter, first=f"recall({memory})")
    yield f"{pile.name}_counts", recalled(f"read_only({memory}.known_copies[{rows}])")
    if not pile.is_per_seat:
        yield (
            f"{pile.name}_known",
            recalled(f"read_only({memory}.known_order[{rows}][: {field}.size])"),
        )


def _getter(expression: str, first: str = "pass") -> Callable[[Any], Any]:
    """A function that runs a statement, and then evaluates an expression.

    numba must know a field's name when it compiles, so the function is made from text.
    """
    names: dict[str, Any] = {"behind": behind, "read_only": read_only, "recall": recall}
    exec(f"def getter(self):\n    game = behind(self)\n    {first}\n    return {expression}", names)
    return names["getter"]  # type: ignore[no-any-return]
