"""Counting cards in Casino: what the next player is likely to make of a trick or a table.

The substances that can be captured are rows, which are tested LANES at a time with SIMD.
"""

import numpy as np
from numpy.typing import NDArray

from sim.compiled.intrinsics import lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, least, padded, put
from sim.compiled.structs import Grid, Row, Struct
from sim.games.casino.engine import CasinoEngine
from sim.games.casino.view import CasinoView

LANES = 32
# The size given to the rows of padding, so that they can never be made.
NEVER = 10_000


class Needs(Struct, constant=True):
    """The cards that each row needs, as a run of (element, copies) entries, and the row's price."""

    first: Row[np.uint32]  # by row; its entries end where the next row's begin
    element: Row[np.uint8]
    copies: Row[np.uint8]
    price: Row[np.float64]  # by row


class Odds(Struct):
    """The tables and working memory for counting cards."""

    # The substances that can be captured, dearest first.
    captures: Needs
    atoms: Grid[np.int16]  # by element, then row
    sizes: Row[np.int16]
    # What each upgrade adds, by the substance upgraded and then dearest first.
    upgrades: Needs
    first_upgrade: Row[np.int64]
    # About the next player's hand.
    shares: Row[np.float64]  # by element, of the unseen cards
    holds_one: Row[np.float64]  # by element: the chance of one or more
    unseen: Row[np.int16]
    hand_size: int
    # Room to work.
    table_lacks: Row[np.int16]  # by row of `captures`: how many more cards it needs
    both_lack: Row[np.int16]  # the same, with the mover's hand added to the table
    counted: Row[np.int16]  # by element: 1 once a substance that it completes has been counted


def new_odds(engine: CasinoEngine) -> Odds:
    """Build a variant's tables of captures and upgrades, with the dearest first."""
    chemistry, width = engine.chemistry, engine.recipes.width
    dearest = np.argsort(-chemistry.prices, kind="stable")
    dearest = dearest[chemistry.sizes[dearest] >= engine.options.min_atoms]
    spare = padded(len(dearest), LANES) - len(dearest)
    sizes = np.pad(chemistry.sizes[dearest], (0, spare), constant_values=NEVER).astype(np.int16)
    low, high = chemistry.upgrades.T
    high = high[np.lexsort((-chemistry.prices[high], low))]
    return Odds(
        captures=_needs(chemistry.atoms[dearest], chemistry.prices[dearest]),
        atoms=np.pad(chemistry.atoms[dearest].T, ((0, 0), (0, spare))).astype(np.int16, order="C"),
        sizes=sizes,
        upgrades=_needs(chemistry.atoms[high] - chemistry.atoms[low], chemistry.prices[high]),
        first_upgrade=np.searchsorted(low, np.arange(len(chemistry.atoms) + 1)),
        shares=np.zeros(width),
        holds_one=np.zeros(width),
        unseen=np.zeros(width, np.int16),
        table_lacks=sizes.copy(),
        both_lack=sizes.copy(),
        counted=np.zeros(width, np.int16),
    )


def _needs(cards: NDArray[np.int64], prices: NDArray[np.int64]) -> Needs:
    row, element = np.nonzero(cards)
    return Needs(
        first=np.searchsorted(row, np.arange(len(cards) + 1)).astype(np.uint32),
        element=element.astype(np.uint8),
        copies=cards[row, element].astype(np.uint8),
        price=prices.astype(np.float64),
    )


@compiled
def count_cards(odds: Odds, view: CasinoView) -> None:
    """Prepare the chances for a position, taking the next hand as draws from the unseen cards.

    Call this before the other functions here.
    """
    odds.hand_size = view.hand_sizes[(view.seat + 1) % view.seats]
    total = 0
    for copies in view.unseen:
        total += copies
    each = 1 / max(total, 1)
    for element, copies in enumerate(view.unseen):
        odds.unseen[element], odds.shares[element] = copies, copies * each
        odds.holds_one[element] = 1 - _power(1 - copies * each, odds.hand_size)


@compiled
def chance_of_holding(odds: Odds, element: int, copies: int) -> float:
    """The chance that the next player holds at least so many copies of an element."""
    if copies > min(odds.unseen[element], odds.hand_size):
        return 0.0
    chance, share, ways = odds.holds_one[element], odds.shares[element], 1.0
    for held in range(1, copies):
        ways *= (odds.hand_size - held + 1) / held
        chance -= ways * _power(share, held) * _power(1 - share, odds.hand_size - held)
    return float(chance)


@compiled
def upgrade_threat(odds: Odds, substance: int) -> tuple[float, float]:
    """The chance that the next player can upgrade a trick, and the price to expect from it.

    A hand that can make one upgrade can mostly make the likelier ones too, so the chance of any
    is taken to be that of the likeliest.
    """
    upgrades, likeliest, expected = odds.upgrades, 0.0, 0.0
    for row in range(odds.first_upgrade[substance], odds.first_upgrade[substance + 1]):
        chance = 1.0
        for entry in range(upgrades.first[row], upgrades.first[row + 1]):
            chance *= chance_of_holding(odds, upgrades.element[entry], upgrades.copies[entry])
        expected += max(chance - likeliest, 0.0) * upgrades.price[row]
        likeliest = max(likeliest, chance)
    return likeliest, expected


@compiled
def best_upgrade(odds: Odds, substance: int, hand: Row[np.int16]) -> float:
    """The highest price to which a hand can raise a trick."""
    upgrades = odds.upgrades
    for row in range(odds.first_upgrade[substance], odds.first_upgrade[substance + 1]):
        if _first_lacking(upgrades, row, hand) < 0:
            return float(upgrades.price[row])
    return 0.0


@compiled
def count_lacking(odds: Odds, cards: Row[np.int16], lacks: Row[np.int16]) -> None:
    """Work out how many cards each substance needs beyond these."""
    for at in range(0, len(lacks), LANES):
        put(lacks, at, lanes(odds.sizes, at))
    for first in range(0, len(cards), LANES):
        present = lanes(cards, first) > 0
        while present:
            element = first + lowest_bit(present)
            present &= present - 1
            for at in range(0, len(lacks), LANES):
                supplied = least(lanes(odds.atoms[element], at), cards[element])
                put(lacks, at, lanes(lacks, at) - supplied)


@compiled
def capture_threat(odds: Odds, cards: Row[np.int16], lacks: Row[np.int16]) -> float:
    """The price that an unseen hand can expect by adding one card to these."""
    for at in range(0, len(odds.counted), LANES):
        put(odds.counted, at, 0)
    expected, none_yet = 0.0, 1.0
    for at in range(0, len(lacks), LANES):
        one_short = (lanes(lacks, at) > 0) & ~(lanes(lacks, at) > 1)
        while one_short:
            row = at + lowest_bit(one_short)
            one_short &= one_short - 1
            element = _first_lacking(odds.captures, row, cards)
            # Whoever holds the card makes the dearest substance with it, which came first.
            chance = odds.holds_one[element] * (1 - odds.counted[element])
            odds.counted[element] = 1
            expected += none_yet * chance * odds.captures.price[row]
            none_yet *= 1 - chance
    return expected


@compiled
def best_capture(odds: Odds, most_cards: int) -> float:
    """The dearest substance that `both_lack` allows, with at most so many cards of the hand."""
    for at in range(0, len(odds.sizes), LANES):
        from_hand = lanes(odds.table_lacks, at)
        possible = (from_hand > 0) & ~(from_hand > most_cards) & ~(lanes(odds.both_lack, at) > 0)
        if possible:
            return float(odds.captures.price[at + lowest_bit(possible)])
    return 0.0


@compiled
def _first_lacking(needs: Needs, row: int, cards: Row[np.int16]) -> int:
    """The first element of which `cards` has too few for a row, or -1."""
    for entry in range(needs.first[row], needs.first[row + 1]):
        if cards[needs.element[entry]] < needs.copies[entry]:
            return signed(needs.element[entry])
    return -1


@compiled
def _power(base: float, exponent: int) -> float:
    """A power by repeated multiplication, which is the same on every processor."""
    result = 1.0
    for _ in range(exponent):
        result *= base
    return result
