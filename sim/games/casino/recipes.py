"""Every move that a variant allows, worked out once as a numbered recipe.

The order of recipes is the order of legal moves, which a seed's games depend on: the pass, trails
by element, the dealer's openings, upgrades, then captures by substance and by split. A split is one
way to divide a substance's atoms between the hand and the table.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.compiled.lanes import aligned, padded
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.errors import InputError
from sim.games.casino.chemistry import Chemistry

KINDS = ("capture", "upgrade", "trail", "pass")
CAPTURE, UPGRADE, TRAIL, PASS = range(4)
PASS_RECIPE = 0
FIRST_TRAIL = 1
MOST_RECIPES = 1_000_000
# Rows of counts by element are worked on this many at a time.
ELEMENT_LANES = 32


class Recipes(Struct, constant=True):
    """Every possible move of a variant, as columns indexed by the recipe's number."""

    kind: Row[np.uint8]
    substance: Row[np.int32]  # what it makes, or -1
    points: Row[np.int32]
    cards: Row[np.uint8]  # how many come from the hand
    from_hand: Grid[np.int16]  # by recipe and element
    from_table: Grid[np.int16]  # negative for a trail, which adds a card
    table_cards: Row[np.int16]
    opening: Row[np.uint32]  # by element: the dealer's capture of it, or PASS_RECIPE
    first_upgrade: Row[np.uint32]  # by substance; its upgrades end where the next one's begin
    first_capture: Row[np.uint32]  # the same for its captures
    stays_open: Row[np.uint8]  # by substance
    atoms: Grid[np.int16]  # by substance and element
    width: Index  # of a row by element


def write_recipes(chemistry: Chemistry) -> Recipes:
    """Number every move of a variant: the pass, trails, openings, upgrades and captures."""
    options, atoms = chemistry.variant.options, chemistry.atoms
    n_elements, by_substance = len(chemistry.elements), np.arange(len(atoms) + 1)
    lone = np.flatnonzero(chemistry.sizes == 1)
    low, high = chemistry.upgrades.T
    splits = _capture_splits(chemistry, MOST_RECIPES - len(low))
    captured = np.repeat(by_substance[:-1], [len(split) for split in splits])

    kinds = (PASS, TRAIL, CAPTURE, UPGRADE, CAPTURE)
    sizes = (1, n_elements, len(lone), len(low), len(captured))
    _, openings, upgrades, captures, end = np.cumsum(sizes)
    kind = np.repeat(kinds, sizes).astype(np.uint8)
    substance = np.concatenate([np.full(openings, -1), lone, high, captured]).astype(np.int32)
    first_capture = captures + np.searchsorted(captured, by_substance)

    width = padded(n_elements, ELEMENT_LANES)
    wide_atoms = np.zeros((len(atoms), width), np.int16)
    wide_atoms[:, :n_elements] = atoms
    from_hand = np.zeros((end, width), np.int16)
    from_hand[FIRST_TRAIL:openings] = np.eye(n_elements, width)
    from_hand[upgrades:captures] = wide_atoms[high] - wide_atoms[low]
    if splits:
        own_elements = (wide_atoms > 0)[captured]
        from_hand[captures:][own_elements] = np.concatenate(splits, axis=None)
    from_table = np.zeros_like(from_hand)
    from_table[kind == CAPTURE] = wide_atoms[substance[kind == CAPTURE]]
    from_table[kind != UPGRADE] -= from_hand[kind != UPGRADE]

    points = np.zeros(end, np.int32)
    bonus = np.where(kind == CAPTURE, options.trick_bonus, options.upgrade_bonus)
    points[openings:] = chemistry.prices[substance[openings:]] + bonus[openings:]
    opening = np.full(width, PASS_RECIPE, np.uint32)
    opening[atoms[lone].argmax(axis=1)] = np.arange(openings, upgrades)
    return Recipes(
        kind=kind,
        substance=substance,
        points=points,
        cards=from_hand.sum(axis=1).astype(np.uint8),
        from_hand=aligned(from_hand),
        from_table=aligned(from_table),
        table_cards=from_table.sum(axis=1).astype(np.int16),
        opening=opening,
        first_upgrade=(upgrades + np.searchsorted(low, by_substance)).astype(np.uint32),
        first_capture=first_capture.astype(np.uint32),
        stays_open=np.array(
            [f in chemistry.higher_oxidations for f in chemistry.formulas], np.uint8
        ),
        atoms=wide_atoms,
        width=width,
    )


def card_limit(cards_per_turn: int | str, hand_size: int) -> int:
    return hand_size if isinstance(cards_per_turn, str) else min(cards_per_turn, hand_size)


def _capture_splits(chemistry: Chemistry, room: int) -> list[NDArray[np.int16]]:
    """For each substance, every choice of how many of each of its elements the hand gives."""
    options = chemistry.variant.options
    limit = card_limit(options.cards_per_turn, options.hand_size)
    shapes = []
    for atoms, size in zip(chemistry.atoms.tolist(), chemistry.sizes.tolist(), strict=True):
        most = min(limit, size - options.min_table_cards) if size >= options.min_atoms else 0
        shapes.append((tuple(filter(None, atoms)), max(most, 0)))
    if sum(_count_splits(*shape) for shape in shapes) > room:
        raise InputError(
            f"These substances can be made in over {MOST_RECIPES:,} ways, which is the limit. "
            "Lower cards_per_turn or hand_size, or leave out the largest substances."
        )
    return [_splits(*shape)[1:] for shape in shapes]


@lru_cache(maxsize=4096)
def _count_splits(atoms: tuple[int, ...], most: int) -> float:
    """How many splits take from 1 to `most` cards from the hand."""
    by_cards = np.ones(1)
    for n in atoms:
        by_cards = np.convolve(by_cards, np.ones(n + 1))[: most + 1]
    return float(by_cards[1:].sum())


@lru_cache(maxsize=4096)
def _splits(atoms: tuple[int, ...], most: int) -> NDArray[np.int16]:
    """Every way to take up to `most` of these atoms from the hand.

    They come in dictionary order, so the first takes nothing.
    """
    if not atoms:
        return np.zeros((1, 0), np.int16)
    rests = [_splits(atoms[1:], most - n) for n in range(min(atoms[0], most) + 1)]
    firsts = np.arange(len(rests), dtype=np.int16).repeat([len(rest) for rest in rests])
    return np.column_stack([firsts, np.concatenate(rests)])
