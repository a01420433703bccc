"""Finding the captures that a hand and the table allow, without trying them one by one.

Captures are cut into slots: up to 16 splits of one substance. A first, rough pass takes the
elements four at a time; their counts, 0 to "3 or more", pick a ready row with a bit for each slot
that they do not rule out, and the rows are ANDed. A second pass finds the exact splits of each of
the few slots left, again as the AND of ready masks.
"""

import numpy as np

from sim.casino.recipes import ELEMENT_LANES, Recipes
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, least, padded, put
from sim.compiled.structs import Cube, Grid, Index, Row, Struct

SPLITS_PER_SLOT = 16
GROUP = 4
PLENTY = 3
BLOCK_WORDS = 8
# Moves four 16-bit counts of two bits each into the top byte of their word.
GATHER_KEY = np.uint64(sum(1 << (56 + 2 * i - 16 * i) for i in range(GROUP)))


class Sieve(Struct, constant=True):
    possible: Cube[np.int64]  # by group of elements and its key: bits by slot
    elements: Grid[np.uint8]  # by slot: those of its substance, filled up by repeating the first
    # By slot, then by each of those elements and how many are there: bits by split.
    hand_allows: Cube[np.uint16]
    table_allows: Cube[np.uint16]
    within: Grid[np.uint16]  # by slot and number of cards: the splits that need no more
    first_recipe: Row[np.uint32]
    most_needed: Index


class Pool(Struct):
    """Room for one search: the cards at hand, capped to what the tables tell apart."""

    together: Row[np.int16]
    by_group: Row[np.uint64]  # the same memory as `together`
    hand: Row[np.uint16]
    table: Row[np.uint16]
    slots: Row[np.int64]  # bits


def new_pool(recipes: Recipes, sieve: Sieve) -> Pool:
    together = np.zeros(recipes.width, np.int16)
    return Pool(
        together=together,
        by_group=together.view(np.uint64),
        hand=np.zeros(recipes.width, np.uint16),
        table=np.zeros(recipes.width, np.uint16),
        slots=np.zeros(BLOCK_WORDS, np.int64),
    )


def build_sieve(recipes: Recipes, n_elements: int, hand_size: int) -> Sieve:
    starts, ends = recipes.first_capture[:-1].tolist(), recipes.first_capture[1:].tolist()
    slots = [
        (first, min(first + SPLITS_PER_SLOT, end))
        for start, end in zip(starts, ends, strict=True)
        for first in range(start, end, SPLITS_PER_SLOT)
    ]
    first, end = np.array(slots, np.int64).reshape(-1, 2).T
    atoms = recipes.atoms[recipes.substance[first]]
    members = first[:, None] + np.arange(SPLITS_PER_SLOT)
    exists = members < end[:, None]
    members = np.where(exists, members, first[:, None])

    kinds = (atoms > 0).sum(axis=1)
    elements = np.argsort(atoms == 0, axis=1, kind="stable")[:, : kinds.max(initial=1)]
    elements = np.where(np.arange(elements.shape[1]) < kinds[:, None], elements, elements[:, :1])
    most_needed = int(atoms.max(initial=1))

    def allowed(needs: Cube[np.int16], most: int) -> Cube[np.uint16]:
        """From needs by slot, anything and split, to bits by split for each amount held."""
        bits = [((needs <= held) & exists[:, None]) for held in range(most + 1)]
        packed = [np.packbits(flags, axis=-1, bitorder="little").view("<u2") for flags in bits]
        return np.ascontiguousarray(np.concatenate(packed, axis=-1))

    cells = members[:, None, :], elements[:, :, None]
    return Sieve(
        possible=_possible_slots(atoms[:, : padded(n_elements, GROUP)]),
        elements=np.ascontiguousarray(elements, np.uint8),
        hand_allows=allowed(recipes.from_hand[cells], most_needed),
        table_allows=allowed(recipes.from_table[cells], most_needed),
        within=allowed(recipes.cards[members][:, None], hand_size)[:, 0].copy(),
        first_recipe=first.astype(np.uint32),
        most_needed=most_needed,
    )


def _possible_slots(atoms: Grid[np.int16]) -> Cube[np.int64]:
    n_slots, n_groups = len(atoms), atoms.shape[1] // GROUP
    keys = np.arange((PLENTY + 1) ** GROUP)
    flags = np.zeros((PLENTY + 1, atoms.shape[1], padded(n_slots, 64 * BLOCK_WORDS)), bool)
    for held in range(PLENTY + 1):
        flags[held, :, :n_slots] = np.minimum(atoms.T, PLENTY) <= held
    enough = np.packbits(flags, axis=-1, bitorder="little").view("<i8")
    rows = [
        np.bitwise_and.reduce([enough[keys >> 2 * i & 3, GROUP * group + i] for i in range(GROUP)])
        for group in range(n_groups)
    ]
    return np.array(rows)


@compiled
def fill_pool(
    pool: Pool, sieve: Sieve, hand: Row[np.int16], table: Row[np.int16], limit: int
) -> None:
    for at in range(0, len(table), ELEMENT_LANES):
        playable, loose = least(lanes(hand, at), limit), lanes(table, at)
        put(pool.together, at, least(playable + loose, PLENTY))
        put(pool.hand, at, least(playable, sieve.most_needed))
        put(pool.table, at, least(loose, sieve.most_needed))


@compiled
def sift_block(pool: Pool, sieve: Sieve, first_word: int) -> int:
    """Put a block's possible slots in `pool.slots`, and return a bit for each word that has any."""
    slots = lanes(sieve.possible[0, _key(pool, 0)], first_word)
    for group in range(1, len(sieve.possible)):
        slots = slots & lanes(sieve.possible[group, _key(pool, group)], first_word)
    put(pool.slots, 0, slots)
    return int(slots != 0)


@compiled
def _key(pool: Pool, group: int) -> np.uint64:
    return np.uint64(pool.by_group[group] * GATHER_KEY >> np.uint64(56))


@compiled
def exact_splits(pool: Pool, sieve: Sieve, slot: int, limit: int) -> int:
    splits = signed(sieve.within[slot, limit])
    for i in range(sieve.elements.shape[1]):
        element = sieve.elements[slot, i]
        splits &= sieve.hand_allows[slot, i, pool.hand[element]]
        splits &= sieve.table_allows[slot, i, pool.table[element]]
    return splits
