"""Finding the captures that a hand and the table allow, without trying them one by one.

Captures are cut into slots. The elements are taken four at a time; their counts pick a ready row
with a bit for each slot that they do not rule out, and the rows are ANDed.

Where captures are few, as with one card per turn, each has its own slot, the hand and the table
pick rows apart, and that settles it. Otherwise a slot has up to 16 splits of one substance, the
rows look at all the cards together, and a second pass finds the exact splits of each slot left.
"""

from typing import Any

import numpy as np

from sim.casino.recipes import ELEMENT_LANES
from sim.compiled.bits import LIST_LANES
from sim.compiled.flow import strides, unrolled
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import aligned, as_words, lanes, least, put
from sim.compiled.structs import Grid, Index, Row, Struct

GROUP = 4
WORD_SLOTS = MOST_SPLITS = LIST_LANES
BLOCK_WORDS = 64
BLOCK_SLOTS = WORD_SLOTS * BLOCK_WORDS
# The second pass takes a substance's elements this many at a time.
TESTS = 4


class Dial(Struct, constant=True):
    """How a pile's counts pick their rows."""

    most: Row[np.int16]  # by element: more cards than this make no difference
    step: Row[np.int16]  # by element: how many rows further each card leads
    first: Row[np.int64]  # by group: the row for no cards


class Splits(Struct, constant=True):
    """The second pass. Each number is a bit for each of a slot's splits that is still possible."""

    within: Grid[np.uint16]  # by limit on the hand's cards, and slot
    allowed: Grid[np.uint16]  # by slot; then by count, test, and hand or table
    tested: Grid[np.uint8]  # by slot and test: the element
    most_needed: Index


class Sieve(Struct, constant=True):
    # By block: BLOCK_WORDS for each row. The first rows are by limit on the hand's cards.
    rows: Grid[np.uint16]
    hand: Dial
    table: Dial
    splits: Splits
    first_recipe: Row[np.uint32]  # by slot
    points: Row[np.int32]
    n_groups: Index
    is_exact: bool  # the rows settle it


class Search(Struct):
    """Room for one search."""

    hand_rows: Row[np.int64]  # by group: where its row begins
    table_rows: Row[np.int64]
    words: Row[np.uint16]  # a bit for each slot of a block, and then a word of none
    hand: Row[np.uint16]  # by element: where its count's part of `Splits.allowed` begins
    table: Row[np.uint16]


def new_search(width: int) -> Search:
    return Search(
        hand_rows=aligned(np.zeros(width // GROUP, np.int64)),
        table_rows=aligned(np.zeros(width // GROUP, np.int64)),
        words=aligned(np.zeros(BLOCK_WORDS + 1, np.uint16)),
        hand=aligned(np.zeros(width, np.uint16)),
        table=aligned(np.zeros(width, np.uint16)),
    )


@compiled
def pick_rows(
    search: Search, sieve: Sieve, hand: Row[np.int16], table: Row[np.int16], limit: int
) -> None:
    for at in strides(len(table), ELEMENT_LANES):
        playable, loose = lanes(hand, at), lanes(table, at)
        if not sieve.is_exact:
            playable = least(playable, limit)
            most, per_count = sieve.splits.most_needed, 2 * sieve.splits.tested.shape[1]
            put(search.hand, at, least(playable, most) * per_count)
            put(search.table, at, least(loose, most) * per_count)
            playable = playable + loose
        put(search.hand_rows, at // GROUP, _rows(sieve.hand, playable, at))
        put(search.table_rows, at // GROUP, _rows(sieve.table, loose, at))


@compiled
def _rows(dial: Dial, counts: Any, at: int) -> Any:
    # Each 64-bit number holds the steps of one group, and two folds add them up.
    steps = as_words(least(counts, lanes(dial.most, at)) * lanes(dial.step, at))
    pairs = steps + (steps >> 32)
    sums = (pairs + (pairs >> 16)) & 0xFFFF
    return (sums + lanes(dial.first, at // GROUP)) * BLOCK_WORDS


@compiled
def sift_block(search: Search, sieve: Sieve, block: int, limit: int) -> int:
    """Put a block's possible slots in `search.words`, and return a bit for each word with any."""
    rows, half = sieve.rows[block], BLOCK_WORDS // 2
    low, high = lanes(rows, limit * BLOCK_WORDS), lanes(rows, limit * BLOCK_WORDS + half)
    for group in range(sieve.n_groups):
        hand, table = search.hand_rows[group], search.table_rows[group]
        low = low & lanes(rows, hand) & lanes(rows, table)
        high = high & lanes(rows, hand + half) & lanes(rows, table + half)
    put(search.words, 0, low)
    put(search.words, half, high)
    return signed(low != 0) | signed(high != 0) << half


@compiled
def exact_splits(search: Search, splits: Splits, slot: int, limit: int) -> int:
    left = signed(splits.within[limit, slot])
    tested, allowed = splits.tested[slot], splits.allowed[slot]
    for first in strides(len(tested), TESTS):
        for i in unrolled(TESTS):
            test = first + i
            left &= allowed[search.hand[tested[test]] + 2 * test]
            left &= allowed[search.table[tested[test]] + 2 * test + 1]
    return left
