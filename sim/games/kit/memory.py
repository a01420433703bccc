"""What one seat remembers of the cards in the piles that it cannot see, its hidden piles.

For each place in a hidden pile, the seat knows either the card, or the groups to which the card may
belong. A group is a set of cards whose contents the seat knows, but not their exact places.

At first each deck is one group. Say that a rival holds two cards from the deck, and then takes a
face-up Ace: its places are [deck, deck, Ace]. If the rival shuffles them, the Ace becomes a group
of one, and each place is "deck or Ace". That group is in no other pile, so the seat still knows who
has the Ace. When a card is seen, it leaves its group.

All of this follows from what the seat saw, and never from where the cards really lie.
"""

from collections.abc import Sequence

import numpy as np

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled, entry_point, signed
from sim.compiled.lanes import zeros_with_room
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.games.kit.card_log import (
    CARD,
    EVENT,
    PICKED,
    PILE,
    PLACE,
    PUT_UNDER,
    SHOWN,
    SHOWN_AT,
    SHUFFLED,
    TAKEN,
    TARGET,
    WITNESSES,
    CardLog,
)
from sim.games.kit.piles import EVERYONE, NO_CARD, CardPile, is_seen

MOST_GROUPS = 62  # so that a bit for each fits in a positive 64-bit number
GROUPS_PER_EVENT = 2  # the most that one event can begin
# Special values of `rows_read`. A memory is FORGOTTEN where the seat's past is not known, as for
# the rivals in a redealt game. It then starts from what the seat sees now.
NEW_GAME, FORGOTTEN = -1, -2


class CardMemory(Struct):
    """One seat's knowledge of the hidden piles, as of the rows of the log that it has read."""

    seat: Index
    log: CardLog
    rows_read: int
    piles: tuple[CardPile, ...]
    n_piles: Index
    deck_copies: Row[np.int64]  # by card: how many the game has
    # By pile, for the hidden ones.
    sizes: Row[np.int64]
    places: Grid[np.int64]  # [pile, place]: ~card if that is known, or else a bit for each group
    # By group.
    groups: int  # a bit for each that is in use
    copies: Grid[np.int16]  # [group, card]
    totals: Row[np.int64]
    deck_ids: Row[np.int64]  # its deck, named by the number of that deck's first card
    extents: Row[np.int64]  # after `measure_groups`: in how many places its cards may be
    covers: Row[np.int64]  # after that too: the groups that may be in all of those places
    # Filled in by `recall`, for the hidden piles and the seat's own hands.
    known_copies: Grid[np.int16]  # [pile, card]
    n_known: Row[np.int64]
    known_order: Grid[np.int16]  # [pile, place]: the card, or NO_CARD


def new_memory(
    seat: int, piles: Sequence[CardPile], log: CardLog, copies: Row[np.int64]
) -> CardMemory:
    by_place = len(piles), max((len(pile.slots) for pile in piles), default=0)
    by_group = ("totals", "deck_ids", "extents", "covers")
    return CardMemory(
        seat=seat,
        log=log,
        piles=piles,
        n_piles=len(piles),
        deck_copies=copies,
        sizes=np.zeros(len(piles), np.int64),
        places=np.zeros(by_place, np.int64),
        copies=np.zeros((MOST_GROUPS, len(copies)), np.int16),
        **{name: np.zeros(MOST_GROUPS, np.int64) for name in by_group},
        known_copies=zeros_with_room((len(piles), len(copies)), np.int16),
        n_known=np.zeros(len(piles), np.int64),
        known_order=np.zeros(by_place, np.int16),
    )


@entry_point
def catch_up(memory: CardMemory) -> None:
    """Take in the log's new rows. If one move has overflowed the log, the past is forgotten."""
    log = memory.log
    if memory.rows_read == FORGOTTEN or log.size > len(log.rows):
        start_afresh(memory, False)
        memory.rows_read = log.size
    elif memory.rows_read == NEW_GAME:
        start_afresh(memory, True)
        memory.rows_read = 0
    for row in range(memory.rows_read, log.size):
        while count_bits(memory.groups) > MOST_GROUPS - GROUPS_PER_EVENT:
            merge_closest_groups(memory)
        observe(memory, log.rows[row])
    memory.rows_read = log.size


@entry_point
def recall(memory: CardMemory) -> None:
    """Work out which cards the seat knows to be in each pile that is not public."""
    catch_up(memory)
    anywhere = in_several = 0
    for number in range(memory.n_piles):
        here = groups_in(memory, number)
        anywhere, in_several = anywhere | here, in_several | anywhere & here
    for number in range(memory.n_piles):
        pile = memory.piles[number]
        if pile.seen_by != EVERYONE:
            recall_pile(memory, pile, ~in_several)


@compiled
def recall_pile(memory: CardMemory, pile: CardPile, confined_groups: int) -> None:
    """`confined_groups` has a bit for each group whose cards all lie in one pile."""
    number, known, n_known = pile.pile_number, memory.known_copies[pile.pile_number], 0
    for card in range(pile.first_card, pile.stop_card if memory.n_known[number] else 0):
        known[card] = 0
    groups, sees = 0, is_seen(pile, memory.seat)
    for place in range(pile.size):
        held = ~signed(pile.slots[place]) if sees else memory.places[number, place]
        memory.known_order[number, place] = ~held if held < 0 else NO_CARD
        if held < 0:
            known[~held] += 1
            n_known += 1
        else:
            groups |= held & confined_groups
    while groups:
        group, groups = lowest_bit(groups), groups & groups - 1
        n_known += memory.totals[group]
        for card in range(pile.first_card, pile.stop_card):
            known[card] += memory.copies[group, card]
    memory.n_known[number] = n_known


@compiled
def start_afresh(memory: CardMemory, is_before_deal: bool) -> None:
    """Know only what can be seen: before the deal, or else in the position as it is now."""
    memory.groups = 0
    for first in range(memory.n_piles):
        deck = memory.piles[first]
        if not deck.starts_full:
            continue
        group = new_group(memory, deck)
        for number in range(memory.n_piles):
            pile = memory.piles[number]
            if pile.first_card != deck.first_card:
                continue
            size = 0
            if not is_seen(pile, memory.seat) and (number == first or not is_before_deal):
                for card in range(deck.first_card, deck.stop_card):
                    n = memory.deck_copies[card] if is_before_deal else signed(pile.copies[card])
                    add_to_group(memory, group, card, n)
                    size += n
            memory.sizes[number] = size
            for place in range(size):
                memory.places[number, place] = 1 << group
        if not memory.totals[group]:
            memory.groups &= ~(1 << group)


@compiled
def observe(memory: CardMemory, row: Row[np.int16]) -> None:
    """Take in one event, as far as the seat could see it."""
    event, pile = signed(row[EVENT]), memory.piles[row[PILE]]
    place, card = signed(row[PLACE]), signed(row[CARD])
    is_witness = signed(row[WITNESSES]) >> memory.seat & 1 == 1
    if event in (TAKEN, PICKED):
        target = memory.piles[row[TARGET]]
        held, sees_target = ~card, is_seen(target, memory.seat)
        if not is_seen(pile, memory.seat):
            held = take_out(memory, pile, place, card, event == PICKED, is_witness or sees_target)
        if not sees_target:
            memory.places[target.pile_number, memory.sizes[target.pile_number]] = held
            memory.sizes[target.pile_number] += 1
        return
    if is_seen(pile, memory.seat):
        return
    places, size = memory.places[pile.pile_number], memory.sizes[pile.pile_number]
    if event == SHUFFLED:
        mix(memory, pile, 0, size)
    elif event == PUT_UNDER:
        for above in range(size - 1, 0, -1):
            places[above], places[above - 1] = places[above - 1], places[above]
    elif event == SHOWN_AT and is_witness:
        identify(memory, pile, place, card)
    elif event == SHOWN and is_witness:
        # The seat learns that the card is there, but not where.
        start, stop = where_uppermost(memory, pile, card)
        if places[start] != ~card:
            mix(memory, pile, start, stop)
            identify(memory, pile, place, card)
            mix(memory, pile, start, stop)


@compiled
def take_out(
    memory: CardMemory, pile: CardPile, place: int, card: int, is_picked: bool, sees_card: bool
) -> int:
    """Remove a card from a hidden pile, and return what the seat knows of it."""
    places, size = memory.places[pile.pile_number], memory.sizes[pile.pile_number]
    if is_picked:
        # It could have come from any of these places, so they are no longer told apart.
        start, stop = where_uppermost(memory, pile, card) if sees_card else (0, size)
        mix(memory, pile, start, stop)
    if sees_card:
        identify(memory, pile, place, card)
    held = places[place]
    for above in range(place, size - 1):
        places[above] = places[above + 1]
    memory.sizes[pile.pile_number] = size - 1
    return int(held)


@entry_point
def where_uppermost(memory: CardMemory, pile: CardPile, card: int) -> tuple[int, int]:
    """The range of places in which a pile's uppermost copy of a card may lie."""
    holders, start, stop = groups_with(memory, card), 0, 0
    for place in range(memory.sizes[pile.pile_number] - 1, -1, -1):
        held = memory.places[pile.pile_number, place]
        if held == ~card or (held > 0 and held & holders != 0):
            start, stop = place, max(stop, place + 1)
        if held == ~card:
            break
    return start, stop


@entry_point
def mix(memory: CardMemory, pile: CardPile, start: int, stop: int) -> None:
    """Forget the order of the cards in a range of places."""
    if stop - start < 2:
        return
    places, groups, new = memory.places[pile.pile_number], 0, -1
    for place in range(start, stop):
        if places[place] < 0:
            if new < 0:
                new = new_group(memory, pile)
            add_to_group(memory, new, ~places[place], 1)
        groups |= 1 << new if places[place] < 0 else places[place]
    for place in range(start, stop):
        places[place] = groups


@entry_point
def identify(memory: CardMemory, pile: CardPile, place: int, card: int) -> None:
    """Learn which card is at a place, and take it out of its group."""
    held = memory.places[pile.pile_number, place]
    if held < 0:
        return
    candidates = held & groups_with(memory, card)
    group = lowest_bit(candidates)
    if count_bits(candidates) > 1:
        group = settle_origin(memory, pile, card, candidates)
    memory.places[pile.pile_number, place] = ~card
    take_from_group(memory, group, card)


@compiled
def settle_origin(memory: CardMemory, pile: CardPile, card: int, candidates: int) -> int:
    """Choose the group to take a card from, when it may have come from several.

    The choice is the narrowest group, which keeps the least knowledge. But if the card really came
    from another group, the narrowest still has its copy. To allow for that, one copy of each other
    group moves to a new group, which may lie wherever any of these could.
    """
    measure_groups(memory)
    origin = narrowest(memory, candidates)
    others = candidates & ~memory.covers[origin]
    if others:
        stand_ins = new_group(memory, pile)
        regroup(memory, others | 1 << origin, 0, 1 << stand_ins)
        while others:
            other, others = lowest_bit(others), others & others - 1
            add_to_group(memory, stand_ins, card, 1)
            take_from_group(memory, other, card)
    return origin


@compiled
def narrowest(memory: CardMemory, groups: int) -> int:
    """Of some measured groups, the one whose cards may be in the fewest places."""
    best = lowest_bit(groups)
    while groups:
        group, groups = lowest_bit(groups), groups & groups - 1
        best = group if memory.extents[group] < memory.extents[best] else best
    return best


@entry_point
def measure_groups(memory: CardMemory) -> None:
    """Fill in `extents` and `covers`."""
    for group in range(MOST_GROUPS):
        memory.extents[group], memory.covers[group] = 0, memory.groups
    for number in range(memory.n_piles):
        for place in range(memory.sizes[number]):
            groups = held = max(memory.places[number, place], 0)
            while groups:
                group, groups = lowest_bit(groups), groups & groups - 1
                memory.extents[group] += 1
                memory.covers[group] &= held


@compiled
def merge_closest_groups(memory: CardMemory) -> None:
    """Make room for a new group, by merging two that may lie in nearly the same places.

    This may forget something, but what is left is still true.
    """
    measure_groups(memory)
    least, pair = 1 << 62, (0, 0)
    for one in range(MOST_GROUPS):
        for other in range(MOST_GROUPS):
            are_used = memory.groups >> one & memory.groups >> other & 1
            if are_used and one != other and memory.deck_ids[one] == memory.deck_ids[other]:
                loss = abs(memory.extents[other] - memory.extents[one])
                loss += 0 if memory.covers[one] >> other & 1 else 1 << 32
                if loss < least:
                    least, pair = loss, (one, other)
    one, other = pair
    for card in range(len(memory.deck_copies)):
        add_to_group(memory, other, card, signed(memory.copies[one, card]))
    regroup(memory, 1 << one, 1 << one, 1 << other)
    memory.groups &= ~(1 << one)


@compiled
def new_group(memory: CardMemory, pile: CardPile) -> int:
    group = lowest_bit(~memory.groups)
    memory.groups |= 1 << group
    memory.totals[group], memory.deck_ids[group] = 0, pile.first_card
    for card in range(len(memory.deck_copies)):
        memory.copies[group, card] = 0
    return group


@compiled
def add_to_group(memory: CardMemory, group: int, card: int, copies: int) -> None:
    memory.copies[group, card] += copies
    memory.totals[group] += copies


@compiled
def take_from_group(memory: CardMemory, group: int, card: int) -> None:
    add_to_group(memory, group, card, -1)
    if not memory.totals[group]:
        regroup(memory, 1 << group, 1 << group, 0)
        memory.groups &= ~(1 << group)


@compiled
def groups_in(memory: CardMemory, pile: int) -> int:
    """The groups that may have a card in a pile."""
    groups = 0
    for place in range(memory.sizes[pile]):
        groups |= max(memory.places[pile, place], 0)
    return groups


@compiled
def groups_with(memory: CardMemory, card: int) -> int:
    """The groups that have a copy of a card."""
    holders, groups = 0, memory.groups
    while groups:
        group, groups = lowest_bit(groups), groups & groups - 1
        holders |= signed(memory.copies[group, card] > 0) << group
    return holders


@compiled
def regroup(memory: CardMemory, wherever: int, removed: int, added: int) -> None:
    """Remove and add groups at each place where one of the groups `wherever` may be."""
    for number in range(memory.n_piles):
        for place in range(memory.sizes[number]):
            held = memory.places[number, place]
            if held > 0 and held & wherever:
                memory.places[number, place] = held & ~removed | added


@compiled
def copy_knowledge(copy: CardMemory, memory: CardMemory) -> None:
    """Copy the groups and places, but not what `recall` and `measure_groups` derive from them."""
    copy.groups = groups = memory.groups
    while groups:
        group, groups = lowest_bit(groups), groups & groups - 1
        copy.totals[group], copy.deck_ids[group] = memory.totals[group], memory.deck_ids[group]
        for card in range(len(memory.deck_copies)):
            copy.copies[group, card] = memory.copies[group, card]
    for number in range(memory.n_piles):
        copy.sizes[number] = memory.sizes[number]
        for place in range(memory.sizes[number]):
            copy.places[number, place] = memory.places[number, place]
