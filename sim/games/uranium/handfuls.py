"""Numbering every handful, which is a multiset of up to `hand_size` cards from one pile.

A hand is then one number, and so are the cards that a move lays. Handful 0 is empty.
"""

from itertools import combinations_with_replacement

import numpy as np

from sim.compiled.structs import Grid, Index, Row, Struct

NO_CARDS = 0


class Handfuls(Struct, constant=True):
    """Tables of every handful, by its number. Cards are numbered by value, lowest first."""

    values: Row[np.int64]  # by card
    size: Row[np.uint8]  # by handful
    cards: Grid[np.uint8]  # by handful: its cards, lowest first
    with_card: Grid[np.uint16]  # by handful short of a full hand, and card: the two together
    # By full hand: its parts, which are the handfuls within it, from none to all. Laying part i
    # leaves part n_parts − 1 − i.
    parts: Grid[np.uint16]
    n_parts: Row[np.uint16]
    hand_size: Index


def number_handfuls(values: list[int], hand_size: int) -> Handfuls:
    """Number every handful, the smallest first, and build their tables."""
    kinds = range(len(values))
    handfuls = [
        cards
        for size in range(hand_size + 1)
        for cards in combinations_with_replacement(kinds, size)
    ]
    number = {cards: place for place, cards in enumerate(handfuls)}
    short = [cards for cards in handfuls if len(cards) < hand_size]
    with_card = np.array(
        [[number[tuple(sorted((*cards, card)))] for card in kinds] for cards in short], np.uint16
    )
    cards = np.array([cards + (0,) * (hand_size - len(cards)) for cards in handfuls], np.uint8)
    parts, n_parts = _parts_of(cards[len(short) :], with_card)
    return Handfuls(
        values=np.array(values, np.int64),
        size=np.array([len(cards) for cards in handfuls], np.uint8),
        cards=cards,
        with_card=with_card,
        parts=np.pad(parts, ((len(short), 0), (0, 0))),
        n_parts=np.pad(n_parts, (len(short), 0)),
        hand_size=hand_size,
    )


def values_in(handfuls: Handfuls, handful: int) -> list[int]:
    cards = handfuls.cards[handful, : handfuls.size[handful]]
    return list(handfuls.values[cards].tolist())


def _parts_of(
    hands: Grid[np.uint8], with_card: Grid[np.uint16]
) -> tuple[Grid[np.uint16], Row[np.uint16]]:
    """The distinct handfuls within each hand, and how many there are.

    It takes or leaves each card of every hand at once, and drops the repeats that like cards give.
    """
    parts = np.full((len(hands), 1), NO_CARDS, np.uint16)
    is_repeat = np.zeros(parts.shape, bool)
    for place in range(hands.shape[1]):
        card = hands[:, place, None]
        left_last_card = np.arange(parts.shape[1]) < parts.shape[1] // 2
        skips_like_card = left_last_card & (card == hands[:, place - 1, None])
        parts = np.hstack([parts, with_card[parts, card]])
        is_repeat = np.hstack([is_repeat, is_repeat | skips_like_card])
    n_parts = (~is_repeat).sum(axis=1)
    kept = np.zeros((len(hands), n_parts.max()), np.uint16)
    kept[np.arange(n_parts.max()) < n_parts[:, None]] = parts[~is_repeat]
    return kept, n_parts.astype(np.uint16)
