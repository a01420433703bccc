"""A designer's pile of cards. Its methods work the same compiled and in plain Python.

Cards only ever move between piles of one deck, so none is lost and every pile has room.
"""

import operator
from collections.abc import Iterator
from functools import wraps
from typing import Any

import numpy as np
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, overload, overload_method, register_model

from sim.compiled.jit import INNER_OPTIONS, compiled, signed, unsigned
from sim.compiled.structs import WORD, Index, Row, Struct, StructType, pass_as_pointer
from sim.games.kit.card_log import (
    PICKED,
    PUT_UNDER,
    SHOWN,
    SHOWN_AT,
    SHUFFLED,
    TAKEN,
    CardLog,
    record,
    witnesses_of,
)
from sim.house.referee import note, tell_only
from sim.play.house import House
from sim.play.streams import Stream
from sim.scripts.guards import MistakeError, whole
from sim.scripts.texts import text_of

NO_CARD = -1
NOBODY, EVERYONE = -1, -2  # in the place of a seat
SETTING_UP, LISTING, PLAYING, GUESSING, REVEALING, NAMING_TEAMS = range(6)
CHANGING_METHODS = ("shuffle", "deal", "give", "give_under", "give_all", "swap", "show")
METHODS = ("count", *CHANGING_METHODS)
ALL_SEATS = -1  # as bits


class CardPile(Struct):
    """A pile or hand in play: its cards in order, who holds it and who sees it."""

    slots: Row[np.int16]  # bottom first, and NO_CARD above the top
    copies: Row[np.int16]  # by card
    names: Row[np.int64]  # texts, by card
    trace: House
    luck: Stream
    card_log: CardLog
    pile_number: Index  # among the game's piles
    n_seats: Index
    size: Index
    changes: int  # by which a loop notices one
    label: int  # a text
    # The texts that tell of a card of it being shown to one seat, and to all.
    one_sees: int
    all_see: int
    first_card: Index  # its deck's cards are a range
    stop_card: Index
    seen_by: int
    holder: int  # a seat, or NOBODY
    starts_full: bool

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __getitem__(self, place: int) -> int:
        if not -self.size <= place < self.size:
            self.trace.text, self.trace.number = self.label, place
            raise MistakeError("{text} has no card at place {number}. Check its len() first")
        return int(signed(self.slots[place + self.size if place < 0 else place]))

    def __iter__(self) -> Iterator[int]:
        changes, place = self.changes, 0
        while (card := card_in_loop(self, place, changes)) != NO_CARD:
            yield int(card)
            place += 1

    def __repr__(self) -> str:
        return str(list(self))

    def count(self, card: int) -> int:
        is_of_deck = self.first_card <= card < self.stop_card and card == int(card)
        return int(signed(self.copies[unsigned(card)])) if is_of_deck else 0

    def shuffle(self) -> None:
        note_change(self)
        record(self.card_log, SHUFFLED, self.pile_number, 0, NO_CARD, 0, 0)
        slots, luck = self.slots, self.luck
        for cards in range(self.size, 1, -1):
            last, other = unsigned(cards - 1), unsigned(luck.integers(cards))
            slots[last], slots[other] = slots[other], slots[last]

    def deal(self, to: "CardPile", cards: int = 1) -> int:
        """From the top, one at a time. Gives the last."""
        card = NO_CARD
        if not 0 <= whole(self.trace, cards) <= self.size:
            self.trace.text = self.label
            raise MistakeError("{text} has too few cards to deal {number}. Check its len() first")
        for _ in range(int(cards)):
            top = self.size - 1
            card = move_card(self, top, to)
            record_taken(self, top, card, to)
        return int(card)

    def give(self, card: int, to: "CardPile") -> None:
        """The uppermost such card goes on top of another pile."""
        pick_card(self, card, to)

    def give_under(self, card: int, to: "CardPile") -> None:
        moved = pick_card(self, card, to)
        for place in range(to.size - 1, 0, -1):
            to.slots[place] = to.slots[place - 1]
        to.slots[0] = moved
        record(self.card_log, PUT_UNDER, to.pile_number, 0, NO_CARD, 0, 0)

    def give_all(self, to: "CardPile") -> None:
        """Move every card to another pile, in the same order."""
        move_lowest(self, self.size, to)

    def swap(self, other: "CardPile") -> None:
        """Exchange all its cards for those of another pile, keeping their order."""
        theirs = other.size
        move_lowest(self, self.size, other)
        move_lowest(other, theirs, self)

    def show(self, to: int = EVERYONE, card: int = NO_CARD, top: int = NO_CARD) -> None:
        """Let a seat, or everyone, see the whole pile, one card of it, or so many from its top."""
        check_not_listing(self.trace)
        if not (to == EVERYONE or 0 <= whole(self.trace, to) < self.n_seats):
            raise MistakeError("there is no seat {number} to show cards to")
        if card != NO_CARD:
            show_card(self, SHOWN, place_of_card(self, card), int(to))
            return
        if top != NO_CARD and whole(self.trace, top) < 0:
            raise MistakeError("a pile cannot show {number} cards")
        lowest = 0 if top == NO_CARD else max(self.size - int(top), 0)
        for place in range(self.size - 1, lowest - 1, -1):
            show_card(self, SHOWN_AT, place, int(to))


@compiled
def is_seen(pile: CardPile, seat: int) -> bool:
    return pile.seen_by == EVERYONE or pile.seen_by == seat


@compiled
def check_not_listing(trace: House) -> None:
    if trace.hook == LISTING:
        raise MistakeError("moves may only look and offer. Move cards in play")


@compiled
def note_change(pile: CardPile) -> None:
    check_not_listing(pile.trace)
    pile.changes += 1


@compiled
def check_same_deck(pile: CardPile, to: CardPile) -> None:
    if pile.first_card != to.first_card:
        pile.trace.text = to.label
        raise MistakeError("{text} holds the cards of another spreadsheet")
    note_change(pile)
    to.changes += 1


@compiled
def place_of_card(pile: CardPile, card: int) -> int:
    slots = pile.slots
    for place in range(pile.size - 1, -1, -1):
        if slots[unsigned(place)] == card:
            return place
    pile.trace.text, pile.trace.number = pile.label, card
    raise MistakeError("{text} does not hold card {number}. Check with `in` first")


@compiled
def move_card(pile: CardPile, place: int, to: CardPile) -> int:
    check_same_deck(pile, to)
    slots = pile.slots
    card = slots[unsigned(place)]
    for at in range(place, pile.size):
        slots[unsigned(at)] = slots[unsigned(at + 1)]  # at last, the NO_CARD above the top
    pile.size -= 1
    pile.copies[unsigned(card)] -= 1
    put_on(to, card)
    return signed(card)


@compiled
def put_on(pile: CardPile, card: int) -> None:
    pile.slots[pile.size] = card
    pile.size += 1
    pile.copies[unsigned(card)] += 1


@compiled
def fill(pile: CardPile, copies: Row[np.int64]) -> None:
    """Put every card of its deck into an empty pile, in order."""
    slots, size = pile.slots, 0
    for card in range(pile.first_card, pile.stop_card):
        for place in range(size, size + copies[card]):
            slots[unsigned(place)] = card
        pile.copies[card] = copies[card]
        size += copies[card]
    pile.size = size


@compiled
def clear(pile: CardPile) -> None:
    slots, copies = pile.slots, pile.copies
    for place in range(pile.size):
        slots[place] = NO_CARD
    for card in range(pile.first_card, pile.stop_card):
        copies[card] = 0
    pile.size = 0


@compiled
def pick_card(pile: CardPile, card: int, to: CardPile) -> int:
    place = place_of_card(pile, card)
    moved = move_card(pile, place, to)
    if not are_public(pile, to):
        holder = to.holder if pile.holder == NOBODY else pile.holder
        witnesses = witnesses_of(pile.card_log, moved, holder)
        record(pile.card_log, PICKED, pile.pile_number, place, moved, to.pile_number, witnesses)
    return moved


@compiled
def record_taken(pile: CardPile, place: int, card: int, to: CardPile) -> None:
    if not are_public(pile, to):
        record(pile.card_log, TAKEN, pile.pile_number, place, card, to.pile_number, 0)


@compiled
def are_public(pile: CardPile, other: CardPile) -> bool:
    return (pile.seen_by == EVERYONE) & (other.seen_by == EVERYONE)


@compiled
def move_lowest(pile: CardPile, cards: int, to: CardPile) -> None:
    """Move so many cards from the bottom of a pile onto another, in the same order."""
    check_same_deck(pile, to)
    if pile.pile_number == to.pile_number:
        return
    slots = pile.slots
    for place in range(pile.size):
        card, slots[place] = slots[place], NO_CARD
        if place < cards:
            pile.copies[unsigned(card)] -= 1
            put_on(to, card)
            record_taken(pile, 0, card, to)
        else:
            slots[place - cards] = card
    pile.size -= cards


@compiled
def show_card(pile: CardPile, event: int, place: int, seat: int) -> None:
    card, seats = pile.slots[place], ALL_SEATS if seat == EVERYONE else 1 << seat
    record(pile.card_log, event, pile.pile_number, place, card, 0, seats)
    words = text_of(pile.all_see if seat == EVERYONE else pile.one_sees)
    note(pile.trace, words, max(seat, 0), 0, pile.names[card])
    tell_only(pile.trace, seats)


def card_in_loop(pile: CardPile, place: int, changes: int) -> int:
    if pile.changes != changes:
        pile.trace.text = pile.label
        raise MistakeError("{text} changed inside a loop over it. Loop over list(...) of it")
    return signed(pile.slots[place]) if place < pile.size else NO_CARD


class PileType(StructType, types.IterableType):  # type: ignore[misc]
    """numba's type for a `CardPile`, which can be iterated over."""

    @property
    def iterator_type(self) -> Any:
        return _Walk()


class _Walk(types.SimpleIteratorType):  # type: ignore[misc]
    """numba's type for an iterator over a pile."""

    def __init__(self) -> None:
        super().__init__("a loop over a pile", types.int64)


CardPile._numba_type_ = PILE = PileType(CardPile)
pass_as_pointer(PileType)


@register_model(_Walk)
class _WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, walk: _Walk) -> None:
        place = types.EphemeralPointer(types.int64)
        super().__init__(
            manager, walk, [("pile", PILE), ("place", place), ("changes", types.int64)]
        )


@lower_builtin("getiter", PileType)
def _begin_walk(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    walk = context.make_helper(builder, signature.return_type)
    walk.pile, walk.place = args[0], cgutils.alloca_once_value(builder, WORD(0))
    walk.changes = context.get_getattr(PILE, "changes")(context, builder, PILE, args[0], "changes")
    return walk._getvalue()


@lower_builtin("iternext", _Walk)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _walk_on(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    walk = context.make_helper(builder, signature.args[0], args[0])
    place, takes = builder.load(walk.place), types.int64(PILE, types.int64, types.int64)
    card = context.compile_internal(builder, card_in_loop, takes, [walk.pile, place, walk.changes])
    builder.store(builder.add(place, WORD(1)), walk.place)
    result.set_valid(builder.icmp_signed("!=", card, WORD(NO_CARD)))
    result.yield_(card)


def _compile(register: Any, method: Any) -> None:
    @wraps(method)
    def version(self: Any, *_: Any, **__: Any) -> Any:
        return method if self == PILE else None

    register(version)


_OPTIONS = {"jit_options": INNER_OPTIONS, "strict": False}
for _name in METHODS:
    _compile(overload_method(PileType, _name, **_OPTIONS), getattr(CardPile, _name))
_compile(overload(len, **_OPTIONS), CardPile.__len__)
_compile(overload(bool, **_OPTIONS), CardPile.__bool__)
_compile(overload(operator.contains, **_OPTIONS), CardPile.__contains__)
_compile(overload(operator.getitem, **_OPTIONS), CardPile.__getitem__)
_compile(overload(operator.not_, **_OPTIONS), lambda self: self.size == 0)
