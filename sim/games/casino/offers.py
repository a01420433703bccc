"""The upgrades that the open tricks offer, kept and tested several at a time.

An offer is one upgrade of one open trick. What it needs is a set of questions about the hand, such
as "two or more O?", and one SIMD comparison answers 32 of those. If a variant's upgrades ask more
than 32 different questions, each offer that passes is checked again in full.
"""

from collections import Counter

import numpy as np

from sim.compiled.intrinsics import lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import (
    LANE_BYTES,
    aligned,
    as_bytes,
    first_lanes,
    lanes,
    pick,
    put,
    strides,
)
from sim.compiled.lists import (
    ALL_LANES,
    HAS_AVX2,
    LIST_LANES,
    first_bits,
    list_chosen_lanes,
    list_lanes,
    new_list,
    places_of_bits,
    same_lanes,
)
from sim.compiled.structs import Index, Row, Struct
from sim.games.casino.recipes import ELEMENT_LANES, UPGRADE, Recipes


class Upgrades(Struct, constant=True):
    """What each upgrade needs, as questions: does the hand hold so many of an element?"""

    element: Row[np.int8]  # by question
    copies: Row[np.int8]
    asked: Row[np.uint32]  # by recipe: a bit for each question that must be answered yes
    points: Row[np.int32]  # by recipe. Both have room to read past the last.
    questions_suffice: bool  # whether the questions cover all that any upgrade needs


class Offers(Struct):
    """The upgrades of the open tricks, in the order in which those tricks were last made."""

    trick: Row[np.uint32]
    recipe: Row[np.uint32]
    points: Row[np.int32]
    asked: Row[np.uint32]
    count: Index
    n_ready: Index  # the offers after these were made in this turn, and must wait


def write_upgrades(recipes: Recipes) -> Upgrades:
    """Build the table by which a hand is tested against many upgrades at once."""
    upgrades = np.flatnonzero(recipes.kind == UPGRADE)
    needs = recipes.from_hand[upgrades]
    rows, elements = np.nonzero(needs)
    wanted = Counter(zip(elements.tolist(), needs[rows, elements].tolist(), strict=True))
    questions = [pair for pair, _ in wanted.most_common() if pair[0] < ELEMENT_LANES]
    questions = questions[:ELEMENT_LANES]
    points = np.pad(recipes.points[: recipes.first_upgrade[-1]], (0, LANE_BYTES // 4))
    element, copies = aligned(np.zeros((2, LANE_BYTES), np.int8))
    asked = np.zeros(len(points), np.uint32)
    for question, pair in enumerate(questions):
        element[question], copies[question] = pair
        asked[upgrades[needs[:, element[question]] >= copies[question]]] |= 1 << question
    return Upgrades(
        element=element,
        copies=copies,
        asked=asked,
        points=points,
        questions_suffice=len(questions) == len(wanted),
    )


def new_offers(most: int) -> Offers:
    columns = {name: new_list(most, np.uint32) for name in ("trick", "recipe", "asked")}
    return Offers(points=new_list(most, np.int32), **columns)


@compiled
def add_offers(offers: Offers, upgrades: Upgrades, trick: int, first: int, stop: int) -> None:
    """Offer a trick's upgrades, which are a range of recipes."""
    end = offers.count
    for at in strides(stop - first, LIST_LANES):
        put(offers.trick, end + at, same_lanes(trick))
        put(offers.recipe, end + at, places_of_bits(ALL_LANES) + (first + at))
        put(offers.points, end + at, list_lanes(upgrades.points, first + at))
        put(offers.asked, end + at, list_lanes(upgrades.asked, first + at))
    offers.count = end + stop - first


@compiled
def withdraw_offers(offers: Offers, trick: int) -> None:
    """Remove a trick's offers, and close the gaps."""
    kept, count = 0, offers.count
    for at in strides(count, LIST_LANES):
        others = (list_lanes(offers.trick, at) != trick) & first_bits(count - at)
        list_chosen_lanes(offers.recipe, kept, offers.recipe, at, others)
        list_chosen_lanes(offers.points, kept, offers.points, at, others)
        list_chosen_lanes(offers.asked, kept, offers.asked, at, others)
        kept = list_chosen_lanes(offers.trick, kept, offers.trick, at, others)
    offers.n_ready = max(offers.n_ready - (count - kept), 0)
    offers.count = kept


@compiled
def copy_offers(copy: Offers, offers: Offers) -> None:
    copy.count, copy.n_ready = offers.count, offers.n_ready
    for at in strides(offers.count, LIST_LANES):
        put(copy.trick, at, list_lanes(offers.trick, at))
        put(copy.recipe, at, list_lanes(offers.recipe, at))
        put(copy.points, at, list_lanes(offers.points, at))
        put(copy.asked, at, list_lanes(offers.asked, at))


@compiled
def payable_offers(
    offers: Offers, upgrades: Upgrades, recipes: Recipes, hand: Row[np.int16], at: int
) -> int:
    """A bit for each ready offer, of LIST_LANES from `at` on, that the hand has the cards for."""
    payable = unsure = first_bits(offers.n_ready - at)
    if HAS_AVX2:  # `pick` is slow without it
        element = first_lanes(lanes(upgrades.element, 0), ELEMENT_LANES)
        copies = first_lanes(lanes(upgrades.copies, 0), ELEMENT_LANES)
        noes = copies > pick(as_bytes(lanes(hand, 0)), element)
        payable &= (list_lanes(offers.asked, at) & noes) == 0
        unsure = 0 if upgrades.questions_suffice else payable
    while unsure:
        offer = lowest_bit(unsure)
        unsure &= unsure - 1
        needs, lacking = recipes.from_hand[offers.recipe[at + offer]], 0
        for first in strides(len(hand), ELEMENT_LANES):
            lacking |= lanes(needs, first) > lanes(hand, first)
        payable ^= signed(lacking != 0) << offer
    return signed(payable)
