"""What a learner is told of Uranium: counts of cards, stars and pawns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.structs import Row
from sim.games.uranium.arithmetic import ATOM_WORDS, ATOMS_PER_WORD, made_by_all
from sim.games.uranium.moves import doubled_and_single_stars, next_share
from sim.games.uranium.options import SIDES
from sim.games.uranium.state import CHOOSING_ATOM, CHOOSING_CARDS, SWAP, Side, Uranium
from sim.model.game import Variant
from sim.play.inputs import (
    FIRST_OWN_GROUP,
    Group,
    Inputs,
    add,
    add_points,
    appraise,
    appraise_each,
    appraise_moves,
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
NO_WAY = -1e30


def groups(variant: Variant, star_values: Sequence[int]) -> list[Group]:
    """A house rule may reward any one atom, so under one each has an input of its own."""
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
    """The hand is left out, since only the cards that a move keeps still matter."""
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
    handfuls, hand = side.sums.handfuls, side.hands[seat]
    kept = handfuls.parts[hand, signed(handfuls.n_parts[hand]) - 1 - laid]
    for place in range(handfuls.size[kept]):
        add(inputs, group, signed(handfuls.cards[kept, place]), 1)


@appraise_moves.of(Uranium)
def appraise_either_part(game: Uranium, inputs: Any, odds: Row[np.float64]) -> None:
    if game.stage == CHOOSING_CARDS:
        appraise_each(game, inputs, odds)
    elif game.house.n_rules or game.rules.lightest_wins_tie or game.n_moves > game.options:
        appraise_atom_by_atom(game, inputs, odds)
    else:
        appraise_by_star(game, inputs, odds)


@compiled
def appraise_atom_by_atom(game: Uranium, inputs: Any, odds: Row[np.float64]) -> None:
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
    """Atoms that give the same star are alike, and each side's cards are weighed just once."""
    rules, made, by_atom = game.rules, game.made, game.atom_odds
    n_gains = len(rules.gains)
    for gain in range(n_gains):
        note_atom(game, rules.gains[gain, ATOM_WORDS], inputs)
        keep_piece(inputs, gain)
    n_protons = note_side(game, game.protons, 0, n_gains, inputs)
    n_neutrons = note_side(game, game.neutrons, 1, n_gains + n_protons, inputs)
    n_words = ATOM_WORDS << count_bits(doubled_and_single_stars(game)[1])
    allowed = game.free if game.pawns[game.seat] else rules.goal_alone
    for move in range(game.n_moves):
        by_atom[game.move_atom[move]] = NO_WAY
    for i in range(n_protons):
        for j in range(n_neutrons):
            light = heavy = 0
            for word in range(0, n_words, ATOM_WORDS):
                light |= made[0, i, word] & made[1, j, word] & allowed[0]
                heavy |= made[0, i, word + 1] & made[1, j, word + 1] & allowed[1]
            for gain in range(n_gains if light | heavy else 0):
                atoms = light & rules.gains[gain, 0], heavy & rules.gains[gain, 1]
                if atoms[0] | atoms[1]:
                    worth = appraise_pieces(inputs, gain, n_gains + i, n_gains + n_protons + j)
                    raise_odds(by_atom, 0, atoms[0], worth)
                    raise_odds(by_atom, ATOMS_PER_WORD, atoms[1], worth)
    for move in range(game.n_moves):
        odds[move] = by_atom[game.move_atom[move]]


@compiled
def note_side(game: Uranium, side: Side, number: int, first_piece: int, inputs: Any) -> int:
    """For each part of a hand, keep a piece and note what it makes. Says how many there are."""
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


@compiled
def raise_odds(by_atom: Row[np.float64], first: int, atoms: int, odds: float) -> None:
    while atoms:
        atom = first + lowest_bit(atoms)
        by_atom[atom] = max(by_atom[atom], odds)
        atoms &= atoms - 1
