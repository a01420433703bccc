"""Building a variant's sieve. sieve.py says what the tables mean."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled.lanes import aligned, padded
from sim.compiled.structs import Cube, Grid, Row
from sim.games.casino.recipes import Recipes
from sim.games.casino.sieve import (
    BLOCK_SLOTS,
    GROUP,
    MOST_SPLITS,
    ROW_WORDS,
    TESTS,
    WORD_SLOTS,
    RowSelector,
    Sieve,
    Splits,
)

# The most rows for one group of elements. A sieve that is not exact divides that number among its
# blocks, but keeps at least FEW_ROWS.
MOST_ROWS, FEW_ROWS = 2048, 256
MOST_EXACT_SLOTS = 3 * BLOCK_SLOTS


def build_sieve(recipes: Recipes, hand_size: int) -> Sieve:
    """Work out the bit tables for a variant's captures."""
    is_exact = _can_be_exact(recipes)
    first, end = _slots(recipes, 1 if is_exact else MOST_SPLITS)
    atoms = recipes.atoms[recipes.substance[first]]
    n_eights = np.flatnonzero(atoms.any(axis=0)).max(initial=0) // 8 + 1
    splits = _splits(recipes, first, end, hand_size)
    rows = [_as_rows(splits.within > 0)]
    if is_exact:
        dial = _add_rows(rows, recipes.from_table[first], MOST_ROWS)
    else:
        dial = _add_rows(rows, atoms, max(FEW_ROWS, MOST_ROWS * ROW_WORDS // rows[0].shape[1]))
    first_held = sum(map(len, rows))
    if is_exact:
        rows += _rows_by_held(recipes.from_hand[first, : 8 * n_eights])
    by_row = np.vstack(rows)
    by_block = by_row.reshape(len(by_row), -1, ROW_WORDS).swapaxes(0, 1)
    return Sieve(
        rows=aligned(by_block.reshape(len(by_block), -1)),
        dial=dial,
        first_held=first_held,
        splits=splits,
        first_recipe=first.astype(np.uint32),
        # The word of none lies past the row's end.
        points=aligned(np.pad(recipes.points[first], (0, WORD_SLOTS * (ROW_WORDS + 2)))),
        n_eights=n_eights,
        is_exact=is_exact,
    )


def _can_be_exact(recipes: Recipes) -> bool:
    """Whether captures take one card, and there is room for a row for every count that matters."""
    captures = slice(*recipes.first_capture[[0, -1]])
    cards = recipes.cards[captures]
    if len(cards) > MOST_EXACT_SLOTS or (cards > 1).any():
        return False
    counts = recipes.from_table[captures].max(axis=0, initial=0).reshape(-1, GROUP) + 1
    return bool(counts.prod(axis=1, dtype=np.int64).max() <= MOST_ROWS)


def _slots(recipes: Recipes, size: int) -> Grid[np.int64]:
    """Each slot's first recipe, and one past its last."""
    starts, ends = recipes.first_capture[:-1].tolist(), recipes.first_capture[1:].tolist()
    slots = [
        (first, min(first + size, end))
        for start, end in zip(starts, ends, strict=True)
        for first in range(start, end, size)
    ]
    return np.array(slots, np.int64).reshape(-1, 2).T


def _splits(recipes: Recipes, first: Row[np.int64], end: Row[np.int64], hand_size: int) -> Splits:
    """Work out the tables of the second pass, for the slots from `first` to `end`."""
    atoms = recipes.atoms[recipes.substance[first]]
    members = first[:, None] + np.arange(MOST_SPLITS)
    exists = members < end[:, None]
    members = np.where(exists, members, first[:, None])

    def allowed(needs: Cube[np.int16], most: int) -> Grid[np.uint16]:
        """From needs by slot, test and split, to bits by split for each amount held."""
        by_held = [_as_words((needs <= held) & exists[:, None]) for held in range(most + 1)]
        return np.ascontiguousarray(np.hstack(by_held)[:, :, 0])

    # A substance's own elements come first. The tests of any others pass, as it needs none.
    n_tests = padded((atoms > 0).sum(axis=1).max(initial=1), TESTS)
    elements = np.argsort(atoms == 0, axis=1)[:, :n_tests]
    cells = members[:, None, :], elements[:, :, None]
    needs = np.stack([recipes.from_hand[cells], recipes.from_table[cells]], axis=2)
    most_needed = int(atoms.max(initial=1))
    return Splits(
        within=allowed(recipes.cards[members][:, None], hand_size).T.copy(),
        allowed=allowed(needs.reshape(len(first), 2 * n_tests, MOST_SPLITS), most_needed),
        tested=elements.astype(np.uint8, order="C"),
        most_needed=most_needed,
    )


def _add_rows(rows: list[Grid[np.uint16]], needs: Grid[np.int16], room: int) -> RowSelector:
    """Append up to `room` rows for each group, given what each slot needs of each element."""
    most = needs.max(axis=0, initial=0)
    step, first = np.zeros_like(most), []
    for group in range(0, len(most), GROUP):
        # With too many rows, the highest count stands for "or more", and rules less out.
        while np.prod((counts := most[group : group + GROUP]) + 1) > room:
            counts[counts.argmax()] -= 1
        made = _as_rows(np.ones((1, len(needs)), bool))
        for element in group + np.flatnonzero(counts):
            step[element] = len(made)
            held = np.arange(most[element] + 1)[:, None]
            enough = _as_rows(np.minimum(needs[:, element], most[element]) <= held)
            made = (enough[:, None] & made).reshape(-1, made.shape[1])
        first.append(sum(map(len, rows)))
        rows.append(made)
    return RowSelector(
        most=aligned(most), step=aligned(step), first=aligned(np.array(first, np.int64))
    )


def _rows_by_held(needs: Grid[np.int16]) -> list[Grid[np.uint16]]:
    """256 rows for each eight elements: the slots left by each subset that a hand may hold."""
    held = np.arange(256, dtype=np.uint8)[:, None]
    by_eight = np.packbits(needs > 0, axis=1, bitorder="little").T
    return [_as_rows(needed & ~held == 0) for needed in by_eight]


def _as_rows(by_slot: Grid[np.bool_]) -> Grid[np.uint16]:
    """Pack a flag for each slot into rows of words, with each block padded to ROW_WORDS."""
    flags = np.zeros((len(by_slot), padded(by_slot.shape[1], BLOCK_SLOTS)), bool)
    flags[:, : by_slot.shape[1]] = by_slot
    words = _as_words(flags.reshape(len(flags), -1, BLOCK_SLOTS))
    rows = np.zeros((*words.shape[:2], ROW_WORDS), np.uint16)
    rows[:, :, : words.shape[2]] = words
    return rows.reshape(len(rows), -1)


def _as_words(flags: NDArray[np.bool_]) -> NDArray[np.uint16]:
    """Pack flags into 16-bit words.

    The last axis is whole words, so packing all in one go gives the same, and is quicker.
    """
    words = np.packbits(flags, bitorder="little").view("<u2")
    return words.reshape(*flags.shape[:-1], flags.shape[-1] // WORD_SLOTS)
