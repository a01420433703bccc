"""Finding the captures that a hand and the table allow, without trying them one by one.

The captures are divided into slots, and a row has one bit for each slot. The elements are taken in
groups of four. For each group, its counts of cards pick a precomputed row, with a bit for each slot
that those counts do not rule out. ANDing the rows of all groups leaves the possible slots.

With one card per turn the sieve is usually exact: each capture has a slot of its own, the table's
counts pick some rows, and the elements in the hand pick more. Otherwise a slot holds up to 16
splits of one substance, a split being a way to divide its atoms between the hand and the table. The
rows then look at the hand and the table together, and a second pass tests the splits of each slot
that is left.

A word is 16 slots, and a block is as many slots as one row holds.
"""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import aligned, as_words, first_lanes, lanes, least, put, strides
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.games.casino.recipes import ELEMENT_LANES

GROUP = 4  # elements
WORD_SLOTS = MOST_SPLITS = 16
# A row is read in two parts, and padded to whole cache lines.
LOW_WORDS, HIGH_WORDS, ROW_WORDS = 32, 16, 64
BLOCK_SLOTS = WORD_SLOTS * (LOW_WORDS + HIGH_WORDS)
# The second pass takes a substance's elements this many at a time.
TESTS = 4


class RowSelector(Struct, constant=True):
    """The tables that turn counts of cards into row numbers of the sieve."""

    most: Row[np.int16]  # by element: more cards than this make no difference
    step: Row[np.int16]  # by element: how many rows further each card leads
    first: Row[np.int64]  # by group: the row for no cards


class Splits(Struct, constant=True):
    """The tables of the sieve's second pass.

    Each number has a bit for each of a slot's splits that is still possible.
    """

    within: Grid[np.uint16]  # by limit on the hand's cards, and slot
    allowed: Grid[np.uint16]  # by slot; then by count, test, and hand or table
    tested: Grid[np.uint8]  # by slot and test: the element
    most_needed: Index


class Sieve(Struct, constant=True):
    """Bit tables that say which captures are possible with given counts of cards."""

    # By block: ROW_WORDS for each row. The first rows are by limit on the hand's cards.
    rows: Grid[np.uint16]
    dial: RowSelector  # picks each group's row
    first_held: Index  # if exact, 256 rows follow for each eight elements, by which are held
    splits: Splits
    first_recipe: Row[np.uint32]  # by slot
    points: Row[np.int32]
    n_eights: Index  # how many sets of eight elements the captures use
    is_exact: bool  # whether the rows alone find the captures, with no second pass


class SieveScratch(Struct):
    """Working memory for one pass through the sieve."""

    rows: Row[np.int64]  # by group: where its row begins
    held: Row[np.uint32]  # a bit for each element in the hand
    held_eights: Row[np.uint8]  # the same memory
    words: Row[np.uint16]  # a bit for each slot of a block, and then words of none
    hand: Row[np.uint16]  # by element: where its count's part of `Splits.allowed` begins
    table: Row[np.uint16]


def new_search(width: int) -> SieveScratch:
    held = np.zeros(width // ELEMENT_LANES, np.uint32)
    return SieveScratch(
        rows=aligned(np.zeros(width // GROUP, np.int64)),
        held=held,
        held_eights=held.view(np.uint8),
        words=aligned(np.zeros(ROW_WORDS + 1, np.uint16)),
        hand=aligned(np.zeros(width, np.uint16)),
        table=aligned(np.zeros(width, np.uint16)),
    )


@compiled
def pick_rows(
    search: SieveScratch, sieve: Sieve, hand: Row[np.int16], table: Row[np.int16], limit: int
) -> None:
    """Note in `search` the rows that these cards pick. `limit` is the most cards from the hand."""
    for at in strides(len(table), ELEMENT_LANES):
        counts = lanes(table, at)
        search.held[at // ELEMENT_LANES] = lanes(hand, at) > 0
        if not sieve.is_exact:
            playable = least(lanes(hand, at), limit)
            most, per_count = sieve.splits.most_needed, 2 * sieve.splits.tested.shape[1]
            put(search.hand, at, least(playable, most) * per_count)
            put(search.table, at, least(counts, most) * per_count)
            counts = counts + playable
        put(search.rows, at // GROUP, _rows(sieve.dial, counts, at))


@compiled
def _rows(dial: RowSelector, counts: Any, at: int) -> Any:
    """Where each group's row begins, for the counts of the elements from `at` on."""
    # Each 64-bit number holds the steps of one group, and two folds add them up.
    steps = as_words(least(counts, lanes(dial.most, at)) * lanes(dial.step, at))
    pairs = steps + (steps >> 32)
    sums = (pairs + (pairs >> 16)) & 0xFFFF
    return (sums + lanes(dial.first, at // GROUP)) * ROW_WORDS


@compiled
def sift_block(search: SieveScratch, sieve: Sieve, block: int, limit: int) -> int:
    """Put a block's possible slots in `search.words`, and return a bit for each word with any."""
    rows = sieve.rows[block]
    low, high = _parts(rows, limit * ROW_WORDS)
    for eight in range(sieve.n_eights):
        low, high = _narrowed(low, high, rows, search.rows[2 * eight])
        low, high = _narrowed(low, high, rows, search.rows[2 * eight + 1])
        if sieve.is_exact:
            row = sieve.first_held + 256 * eight + search.held_eights[eight]
            low, high = _narrowed(low, high, rows, row * ROW_WORDS)
    put(search.words, 0, low)
    put(search.words, LOW_WORDS, high)
    return signed(low != 0) | signed(high != 0) << LOW_WORDS


@compiled
def _parts(rows: Row[np.uint16], at: int) -> tuple[Any, Any]:
    return lanes(rows, at), first_lanes(lanes(rows, at + LOW_WORDS), HIGH_WORDS)


@compiled
def _narrowed(low: Any, high: Any, rows: Row[np.uint16], at: int) -> tuple[Any, Any]:
    row_low, row_high = _parts(rows, at)
    return low & row_low, high & row_high


@compiled
def exact_splits(search: SieveScratch, splits: Splits, slot: int, limit: int) -> int:
    """The second pass: a bit for each of a slot's splits that the hand and the table allow."""
    left = signed(splits.within[limit, slot])
    tested, allowed = splits.tested[slot], splits.allowed[slot]
    for first in strides(len(tested), TESTS):
        for i in range(TESTS):
            test = first + i
            left &= allowed[search.hand[tested[test]] + 2 * test]
            left &= allowed[search.table[tested[test]] + 2 * test + 1]
    return left
