"""Finding the captures that a hand and the table allow, without trying them one by one.

Captures are cut into slots: a few splits of one substance. A first, rough pass takes the elements
four at a time; their counts, 0 to "3 or more", pick a ready row with a bit for each slot that they
do not rule out, and the rows are ANDed. A second pass finds the exact splits of each of the few
slots left, again as the AND of ready masks.

Where captures are few, as with one card per turn, each has its own slot, and the rough pass looks
at the hand and the table apart, which settles nearly all of them. Otherwise a slot has up to 16
splits, and the rough pass looks at all the cards together.
"""

import numpy as np

from sim.casino.recipes import ELEMENT_LANES, Recipes
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import aligned, lanes, least, padded, put
from sim.compiled.structs import Cube, Grid, Index, Row, Struct

MOST_SPLITS = 16
GROUP = 4
PLENTY = 3
KEYS: int = (PLENTY + 1) ** GROUP
BLOCK_WORDS = 16
BLOCK_SLOTS = 64 * BLOCK_WORDS
# Moves four 16-bit counts of two bits each into the top byte of their word.
GATHER_KEY = np.uint64(sum(1 << (56 + 2 * i - 16 * i) for i in range(GROUP)))


class Sieve(Struct, constant=True):
    possible: Grid[np.int64]  # by block; then by group and key, BLOCK_WORDS of bits by slot
    groups: Row[np.uint8]  # each group's place in `Pool.by_group`
    n_tests: Row[np.uint8]  # by slot; 0 where the rough pass settles it
    # By slot, then by test: the place in `Pool.exact` of one of its elements in the hand or on the
    # table, and for each count there, the splits that it allows.
    tested: Grid[np.uint8]
    allowed: Cube[np.uint16]
    within: Grid[np.uint16]  # by number of cards and slot: the splits that need no more
    first_recipe: Row[np.uint32]
    most_needed: Index
    pools_table: bool  # the rough pass adds the table's cards to the hand's


class Pool(Struct):
    """Room for one search. Its rows hold the hand and then the table, capped for each pass."""

    rough: Row[np.int16]
    by_group: Row[np.uint64]  # the same memory as `rough`
    exact: Row[np.uint16]
    slots: Row[np.int64]  # bits


def new_pool(recipes: Recipes) -> Pool:
    rough = aligned(np.zeros(2 * recipes.width, np.int16))
    return Pool(
        rough=rough,
        by_group=rough.view(np.uint64),
        exact=aligned(np.zeros(2 * recipes.width, np.uint16)),
        slots=aligned(np.zeros(BLOCK_WORDS, np.int64)),
    )


def build_sieve(recipes: Recipes, hand_size: int) -> Sieve:
    starts, ends = recipes.first_capture[:-1].tolist(), recipes.first_capture[1:].tolist()
    are_few = sum(ends) - sum(starts) <= BLOCK_SLOTS
    splits = 1 if are_few else MOST_SPLITS
    slots = [
        (first, min(first + splits, end))
        for start, end in zip(starts, ends, strict=True)
        for first in range(start, end, splits)
    ]
    first, end = np.array(slots, np.int64).reshape(-1, 2).T
    atoms = recipes.atoms[recipes.substance[first]]
    members = first[:, None] + np.arange(MOST_SPLITS)
    exists = members < end[:, None]
    members = np.where(exists, members, first[:, None])

    def allowed(needs: Cube[np.int16], most: int) -> Cube[np.uint16]:
        """From needs by slot, test and split, to bits by split for each amount held."""
        bits = [((needs <= held) & exists[:, None]) for held in range(most + 1)]
        packed = [np.packbits(flags, axis=-1, bitorder="little").view("<u2") for flags in bits]
        return np.ascontiguousarray(np.concatenate(packed, axis=-1))

    # A substance's own elements come first. The tests of any others pass, as it needs none.
    elements = np.argsort(atoms == 0, axis=1)[:, : (atoms > 0).sum(axis=1).max(initial=1)]
    cells = members[:, None, :], elements[:, :, None]
    needs = np.hstack([recipes.from_hand[cells], recipes.from_table[cells]])
    is_settled = are_few & (needs.max(axis=(1, 2)) <= PLENTY)
    most_needed = int(atoms.max(initial=1))
    apart = np.hstack([recipes.from_hand[first], recipes.from_table[first]])
    groups, possible = _rough_rows(apart if are_few else atoms)
    return Sieve(
        possible=possible,
        groups=groups,
        n_tests=np.where(is_settled, 0, needs.shape[1]).astype(np.uint8),
        tested=np.hstack([elements, elements + recipes.width]).astype(np.uint8, order="C"),
        allowed=allowed(needs, most_needed),
        within=allowed(recipes.cards[members][:, None], hand_size)[:, 0].T.copy(),
        first_recipe=first.astype(np.uint32),
        most_needed=most_needed,
        pools_table=not are_few,
    )


def _rough_rows(needs: Grid[np.int16]) -> tuple[Row[np.uint8], Grid[np.int64]]:
    """From needs by slot and place in the pool: the groups that matter, and their rows."""
    n_slots, keys = len(needs), np.arange(KEYS)
    groups = np.union1d([0], np.flatnonzero(needs.any(axis=0)) // GROUP)
    flags = np.zeros((PLENTY + 1, needs.shape[1], padded(n_slots, BLOCK_SLOTS)), bool)
    for held in range(PLENTY + 1):
        flags[held, :, :n_slots] = np.minimum(needs.T, PLENTY) <= held
    enough = np.packbits(flags, axis=-1, bitorder="little").view("<i8")
    rows = [
        np.bitwise_and.reduce([enough[keys >> 2 * i & 3, GROUP * group + i] for i in range(GROUP)])
        for group in groups
    ]
    by_block = np.reshape(rows, (len(groups) * KEYS, -1, BLOCK_WORDS)).swapaxes(0, 1)
    return groups.astype(np.uint8), aligned(by_block.reshape(len(by_block), -1))


@compiled
def fill_pool(
    pool: Pool, sieve: Sieve, hand: Row[np.int16], table: Row[np.int16], limit: int
) -> None:
    for at in range(0, len(table), ELEMENT_LANES):
        playable, loose = least(lanes(hand, at), limit), lanes(table, at)
        put(pool.rough, at, least(playable + loose * signed(sieve.pools_table), PLENTY))
        put(pool.rough, len(table) + at, least(loose, PLENTY))
        put(pool.exact, at, least(playable, sieve.most_needed))
        put(pool.exact, len(table) + at, least(loose, sieve.most_needed))


@compiled
def sift_block(pool: Pool, sieve: Sieve, block: int) -> int:
    """Put a block's possible slots in `pool.slots`, and return a bit for each word that has any."""
    rows, half = sieve.possible[block], BLOCK_WORDS // 2
    at = _row(pool, sieve, 0)
    low, high = lanes(rows, at), lanes(rows, at + half)
    for group in range(1, len(sieve.groups)):
        at = _row(pool, sieve, group)
        low, high = low & lanes(rows, at), high & lanes(rows, at + half)
    put(pool.slots, 0, low)
    put(pool.slots, half, high)
    return signed(low != 0) | signed(high != 0) << half


@compiled
def _row(pool: Pool, sieve: Sieve, group: int) -> int:
    key = signed(pool.by_group[sieve.groups[group]] * GATHER_KEY >> np.uint64(56))
    return (group * KEYS + key) * BLOCK_WORDS


@compiled
def exact_splits(pool: Pool, sieve: Sieve, slot: int, limit: int) -> int:
    splits = signed(sieve.within[limit, slot])
    for test in range(sieve.n_tests[slot]):
        splits &= sieve.allowed[slot, test, pool.exact[sieve.tested[slot, test]]]
    return splits
