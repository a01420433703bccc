"""The inputs of Uranium's learner, and a fast way for it to rate the atoms that it could build.

An atom's rating is that of its best set of cards, so rating every atom means rating every set.
`appraise_by_star` saves most of that work.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.compiled.intrinsics import count_bits
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import strides
from sim.compiled.structs import Row
from sim.compiled.vectors import raised, row, set_row
from sim.games.uranium.arithmetic import ATOM_WORDS, made_by_all, word_and_bit
from sim.games.uranium.moves import doubled_and_single_stars, next_share
from sim.games.uranium.options import SIDES
from sim.games.uranium.state import CHOOSING_ATOM, CHOOSING_CARDS, NO_WAY, SWAP, Side, Uranium
from sim.model.game import Variant
from sim.play.inputs import (
    FIRST_OWN_GROUP,
    Group,
    Inputs,
    add,
    add_points,
    appraise,
    appraise_first_parts,
    appraise_pieces,
    keep_piece,
    note_move,
    note_position,
    seat_after,
)
from sim.play.state import list_moves

PROTONS, NEUTRONS, STARS, PAWNS, AT_GOAL, SWAPS, WEIGHT, BUILT = range(
    FIRST_OWN_GROUP, FIRST_OWN_GROUP + 8
)
# Columns of `Uranium.pairs`, after the proton part and the neutron part: the two words of the atoms
# that the pair makes, and a list of the pairs that are being rated.
LIGHT, HEAVY, CHOSEN = range(2, 5)


def groups(variant: Variant, star_values: Sequence[int]) -> list[Group]:
    """The learner's groups of inputs, in the order of PROTONS, NEUTRONS and so on.

    A house rule may reward any one atom, so with house rules each atom has an input of its own.
    """
    seats, values = range(variant.seats), [row["value"] for row in variant.components["deck"]]
    atoms = [atom["element"] for atom in variant.components["board"]]
    return [
        *(Group(f"keeps {side}", values, 4) for side in SIDES),
        Group("stars", [f"{seat} {star}" for seat in seats for star in star_values], 3),
        Group("pawns", seats, 8),
        Group("at the goal", seats, 1),
        Group("swaps", [""], 1),
        Group("protons built", seats if variant.options.tie_break != "draw" else (), 1024),
        Group("builds", atoms if variant.house_rules else (), 1),
    ]


@note_position.of(Uranium)
def note_table(game: Uranium, inputs: Inputs) -> None:
    """Note the learner's inputs for a position.

    The hand is left out, since only the cards that a move keeps still matter.
    """
    rules, n_stars = game.rules, len(game.rules.star_values)
    for steps in range(game.seats):
        seat = seat_after(game, steps)
        add(inputs, PAWNS, steps, game.pawns[seat])
        add(inputs, AT_GOAL, steps, game.goal_builders >> seat & 1)
        for star in range(n_stars):
            add(inputs, STARS, steps * n_stars + star, game.stars[seat, star])
        for step in range(game.n_built[seat] if rules.lightest_wins_tie else 0):
            add(inputs, WEIGHT, steps, rules.protons[game.route[seat, step]])


@note_move.of(Uranium)
@compiled
def note_listed_cards(game: Uranium, move: int, inputs: Inputs) -> None:
    note_kept(game.protons, game.seat, signed(game.protons.move_part[move]), PROTONS, inputs)
    note_kept(game.neutrons, game.seat, signed(game.neutrons.move_part[move]), NEUTRONS, inputs)
    note_atom(game, game.atom, inputs)
    # The score that the game itself gives is only a record, so just a house rule's points count.
    if game.house.n_rules:
        own = 0 if game.atom == SWAP else game.rules.protons[game.atom]
        add_points(inputs, game.points[move] - own)


@compiled
def note_atom(game: Uranium, atom: int, inputs: Inputs) -> None:
    rules = game.rules
    if atom == SWAP:
        add(inputs, SWAPS, 0, 1)
        return
    add(inputs, STARS, signed(rules.star_given[atom]), 1)
    add(inputs, AT_GOAL if atom == rules.goal else PAWNS, 0, 1 if atom == rules.goal else -1)
    if rules.lightest_wins_tie:
        add(inputs, WEIGHT, 0, rules.protons[atom])
    if game.house.n_rules:
        add(inputs, BUILT, atom, 1)


@compiled
def note_kept(side: Side, seat: int, laid: int, group: int, inputs: Inputs) -> None:
    """Add the cards of one side that stay in the hand when its part number `laid` is laid."""
    handfuls, hand = side.sums.handfuls, side.hands[seat]
    kept = handfuls.parts[hand, signed(handfuls.n_parts[hand]) - 1 - laid]
    for place in range(handfuls.size[kept]):
        add(inputs, group, signed(handfuls.cards[kept, place]), 1)


@appraise_first_parts.of(Uranium)
def appraise_atoms(game: Uranium, inputs: Any, odds: Row[np.float64]) -> None:
    if game.house.n_rules or game.rules.lightest_wins_tie or game.n_moves > game.options:
        appraise_atom_by_atom(game, inputs, odds)
    else:
        appraise_by_star(game, inputs, odds)


@compiled
def appraise_atom_by_atom(game: Uranium, inputs: Any, odds: Row[np.float64]) -> None:
    """Rate each atom by listing and rating all its sets of cards. This is the slow, general way."""
    game.stage = CHOOSING_CARDS
    for move in range(game.n_moves):
        game.atom, odds[move] = game.move_atom[move], NO_WAY
        list_moves(game)
        for cards in range(game.n_moves):
            note_listed_cards(game, cards, inputs)
            odds[move] = max(odds[move], appraise(inputs))
    game.stage = CHOOSING_ATOM
    list_moves(game)


@compiled
def appraise_by_star(game: Uranium, inputs: Any, odds: Row[np.float64]) -> None:
    """Rate the mover's atoms, each by its best set of cards.

    Atoms that give the same star change the inputs in the same way. So a rating needs three pieces,
    each worked out once: the star gained, the proton cards kept, and the neutron cards kept.
    """
    gains, pairs, by_atom = game.rules.gains, game.pairs, game.atom_odds
    n_protons = note_side(game, game.protons, 0, 1, inputs)
    n_neutrons = note_side(game, game.neutrons, 1, 1 + n_protons, inputs)
    n_pairs = list_pairs(game, n_protons, n_neutrons)
    # Each atom's best rating so far, in a vector for each word of atoms. They start at NO_WAY.
    light = heavy = row(by_atom, len(by_atom) - 1)
    for gain in range(len(gains)):
        note_atom(game, gains[gain, ATOM_WORDS], inputs)
        keep_piece(inputs, 0)
        n, its_light, its_heavy = 0, gains[gain, 0], gains[gain, 1]
        for pair in range(n_pairs):
            pairs[n, CHOSEN] = pair
            n += pairs[pair, LIGHT] & its_light | pairs[pair, HEAVY] & its_heavy != 0
        for place in range(n):
            pair = pairs[pairs[place, CHOSEN]]
            rating = appraise_pieces(inputs, 0, 1 + pair[0], 1 + n_protons + pair[1])
            light = raised(light, pair[LIGHT] & its_light, rating)
            heavy = raised(heavy, pair[HEAVY] & its_heavy, rating)
    set_row(by_atom, 0, light)
    set_row(by_atom, 1, heavy)
    for move in range(game.n_moves):
        word, bit = word_and_bit(game.move_atom[move])
        odds[move] = by_atom[word, bit]


@compiled
def list_pairs(game: Uranium, n_protons: int, n_neutrons: int) -> int:
    """List each proton part and neutron part that together make an allowed atom, and count them."""
    made, pairs, n = game.made, game.pairs, 0
    n_words = ATOM_WORDS << count_bits(doubled_and_single_stars(game)[1])
    allowed = game.free if game.pawns[game.seat] else game.rules.goal_alone
    free_light, free_heavy = allowed[0], allowed[1]
    for i in range(1, n_protons):
        for j in range(n_neutrons):
            light = heavy = 0
            for word in strides(n_words, ATOM_WORDS):
                light |= made[0, i, word] & made[1, j, word]
                heavy |= made[0, i, word + 1] & made[1, j, word + 1]
            light, heavy = light & free_light, heavy & free_heavy
            pairs[n, 0], pairs[n, 1], pairs[n, LIGHT], pairs[n, HEAVY] = i, j, light, heavy
            n += light | heavy != 0
    return n


@compiled
def note_side(game: Uranium, side: Side, number: int, first_piece: int, inputs: Any) -> int:
    """For each part of one side's hand, keep a piece and note the atoms that it makes.

    `number` is 0 for protons and 1 for neutrons. It returns the number of parts.
    """
    handfuls, hand, made = side.sums.handfuls, side.hands[game.seat], game.made[number]
    doubled, single = doubled_and_single_stars(game)
    for part in range(handfuls.n_parts[hand]):
        note_kept(side, game.seat, signed(part), PROTONS + number, inputs)
        keep_piece(inputs, first_piece + signed(part))
        cards, share = handfuls.parts[hand, part], 0
        for split in range(1 << count_bits(single)):
            stars = doubled | (single ^ share if number else share)
            for word in range(ATOM_WORDS):
                atoms = made_by_all(side.sums, cards, stars, word, side.totals)
                made[part, ATOM_WORDS * split + word] = atoms
            share = next_share(share, single)
    return signed(handfuls.n_parts[hand])
