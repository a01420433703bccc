"""Which atoms' protons, or neutrons, some cards and stars can make.

A set of stars has one bit for each star value. A set of atoms is two words of bits, called `light`
and `heavy`. Cards are given as a handful's number: see handfuls.py.

Each answer is worked out when it is first wanted, and kept for every game and thread of the
variant. Threads need no lock: a word is written once, whole, and its own top bit says that it is
known.
"""

import numpy as np

from sim.compiled.intrinsics import count_bits
from sim.compiled.jit import compiled, entry_point, signed
from sim.compiled.structs import Cube, Row, Struct
from sim.games.uranium.handfuls import Handfuls

ATOM_WORDS = 2
ATOMS_PER_WORD = 63
KNOWN = -1 << ATOMS_PER_WORD  # the top bit, so that a known word is negative

TotalBits = Row[np.uint64]  # one bit for each total; a thread's own room to work in


class Arithmetic(Struct, constant=True):
    """The sums of one side: protons or neutrons."""

    handfuls: Handfuls
    targets: Row[np.int64]  # by atom: the total that it needs
    star_values: Row[np.int64]  # lowest first
    # By set of stars, word and handful: the atoms made by all its cards, and by any of them.
    by_all_cards: Cube[np.int64]
    by_any_cards: Cube[np.int64]
    stars_per_side: int
    subtraction: bool


def new_arithmetic(
    handfuls: Handfuls,
    targets: list[int],
    star_values: list[int],
    stars_per_side: int,
    subtraction: bool,
) -> Arithmetic:
    """Empty tables for one side, which are filled in as hands are met."""
    shape = (1 << len(star_values), ATOM_WORDS, len(handfuls.size))
    return Arithmetic(
        handfuls=handfuls,
        targets=np.array(targets, np.int64),
        star_values=np.array(star_values, np.int64),
        by_all_cards=np.zeros(shape, np.int64),
        by_any_cards=np.zeros(shape, np.int64),
        stars_per_side=stars_per_side,
        subtraction=subtraction,
    )


def new_totals(sums: Arithmetic) -> TotalBits:
    highest = sums.handfuls.hand_size * sums.handfuls.values.max() * sums.star_values.max()
    return np.zeros(2 * highest // 64 + 2, np.uint64)


@compiled
def word_and_bit(atom: int) -> tuple[int, int]:
    """Where an atom lies in a set of atoms."""
    word = signed(atom >= ATOMS_PER_WORD)
    return word, atom - word * ATOMS_PER_WORD


@compiled
def made_by_all(sums: Arithmetic, cards: int, stars: int, word: int, totals: TotalBits) -> int:
    """One word of the atoms that a handful makes when every card of it is laid."""
    if sums.by_all_cards[stars, word, cards] >= 0:
        _learn_all(sums, signed(cards), stars, totals)
    return signed(sums.by_all_cards[stars, word, cards])


@compiled
def made_by_any(sums: Arithmetic, hand: int, stars: int, word: int, totals: TotalBits) -> int:
    """One word of the atoms that some part of a full hand makes."""
    if sums.by_any_cards[stars, word, hand] >= 0:
        _learn_any(sums, signed(hand), stars, totals)
    return signed(sums.by_any_cards[stars, word, hand])


# The next two are entry points so that this rare work is not inlined into the play loop.
@entry_point
def _learn_any(sums: Arithmetic, hand: int, stars: int, totals: TotalBits) -> None:
    """Work out and keep which atoms some part of a full hand makes."""
    for word in range(ATOM_WORDS):
        atoms = KNOWN
        for part in sums.handfuls.parts[hand, : sums.handfuls.n_parts[hand]]:
            atoms |= made_by_all(sums, part, stars, word, totals)
        sums.by_any_cards[stars, word, hand] = atoms


@entry_point
def _learn_all(sums: Arithmetic, cards: int, stars: int, totals: TotalBits) -> None:
    """Work out and keep which atoms a handful makes when every card of it is laid."""
    light = heavy = KNOWN
    most_stars = min(sums.stars_per_side, count_bits(stars))
    for used in range(stars + 1):
        if used & stars != used or count_bits(used) != most_stars:
            continue
        zero, end = _mark_totals(sums, cards, used, totals)
        for atom in range(len(sums.targets)):
            place = zero + sums.targets[atom]
            if place < end and signed(totals[place >> 6]) >> (place & 63) & 1:
                word, bit = word_and_bit(atom)
                light |= (1 - word) << bit
                heavy |= word << bit
    sums.by_all_cards[stars, 0, cards], sums.by_all_cards[stars, 1, cards] = light, heavy


@compiled
def _mark_totals(sums: Arithmetic, cards: int, stars: int, totals: TotalBits) -> tuple[int, int]:
    """Set a bit for each total that the cards can make. Gives the bit of 0, and the bits' end.

    Each card moves the bit of 0 up by the most that the card can subtract. So no total ever moves
    down, and the words can be rewritten in place from the top.
    """
    handfuls, largest = sums.handfuls, 1
    for star in range(len(sums.star_values)):
        largest = max(largest, sums.star_values[star] * (stars >> star & 1))
    zero, end = 0, 1
    totals[0], totals[1] = 1, 0
    for card in handfuls.cards[cards, : handfuls.size[cards]]:
        value, last_word = handfuls.values[card], (end - 1) >> 6
        lift = value * largest * sums.subtraction
        zero += lift
        end += lift + value * largest
        for word in range(last_word + 1, ((end - 1) >> 6) + 2):
            totals[word] = 0
        for word in range(last_word, -1, -1):
            bits, totals[word] = totals[word], 0
            if bits:
                _lay_card(sums, totals, bits, 64 * word + lift, value, stars)
    return zero, end


@compiled
def _lay_card(
    sums: Arithmetic, totals: TotalBits, bits: np.uint64, place: int, value: int, stars: int
) -> None:
    """Mark the totals that follow from the 64 at `place`, with each factor that a card can get."""
    for star in range(-1, len(sums.star_values)):
        if star < 0 or stars >> star & 1:
            term = value if star < 0 else value * sums.star_values[star]
            _mark(totals, bits, place + term)
            if sums.subtraction:
                _mark(totals, bits, place - term)


@compiled
def _mark(totals: TotalBits, bits: np.uint64, place: int) -> None:
    word, shift = place >> 6, place & 63
    totals[word] |= bits << np.uint64(shift)
    totals[word + 1] |= bits >> np.uint64(1) >> np.uint64(63 - shift)
