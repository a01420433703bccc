"""Uranium's legal moves: first the atoms and the swap, then that choice's sets of cards.

A star value held twice serves both sides. Those held once must be split between the sides, and an
atom can be built if some split lets the hand make both its protons and its neutrons. In the code,
`doubled` and `single` are those two sets of stars, and `share` is the single stars that a split
gives to the protons.
"""

import numpy as np

from sim.compiled.intrinsics import count_bits
from sim.compiled.jit import compiled, signed
from sim.compiled.lists import list_bits, list_chosen
from sim.compiled.structs import Row
from sim.games.uranium.arithmetic import ATOMS_PER_WORD, made_by_all, made_by_any, word_and_bit
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.state import CHOOSING_ATOM, SWAP, Side, Uranium
from sim.play.state import card_moves_in, find_moves, move_code, move_habit

HANDFUL_BITS = 16


@find_moves.of(Uranium)
def list_legal_moves(game: Uranium) -> None:
    if game.stage == CHOOSING_ATOM:
        list_atoms(game)
        return
    game.goal_move = -1
    game.n_moves = list_swaps(game) if game.atom == SWAP else list_builds(game)


@move_code.of(Uranium)
def atom_and_cards(game: Uranium, move: int) -> int:
    if game.stage == CHOOSING_ATOM:
        atom, protons, neutrons = signed(game.move_atom[move]), NO_CARDS, NO_CARDS
    else:
        atom = game.atom
        protons = cards_used(game.protons, game.seat, move)
        neutrons = cards_used(game.neutrons, game.seat, move)
    return code_for(atom, protons, neutrons)


@move_habit.of(Uranium)
def swap_or_atom(game: Uranium, move: int) -> int:
    return signed(game.move_atom[move]) - SWAP


@card_moves_in.of(Uranium)
def atom_built(game: Uranium, move: int, found: Row[np.int64]) -> int:
    """The cards are only numbers, so the atoms stand in for them."""
    if game.stage != CHOOSING_ATOM or game.move_atom[move] == SWAP:
        return 0
    found[0] = game.move_atom[move]
    return 1


@compiled
def code_for(atom: int, protons: int, neutrons: int) -> int:
    return ((atom - SWAP) << HANDFUL_BITS | protons) << HANDFUL_BITS | neutrons


@compiled
def read_code(code: int) -> tuple[int, int, int]:
    """Decode a move into its atom or SWAP, and its handfuls of protons and of neutrons."""
    rest, neutrons = divmod(code, 1 << HANDFUL_BITS)
    atom, protons = divmod(rest, 1 << HANDFUL_BITS)
    return atom + SWAP, protons, neutrons


@compiled
def cards_used(side: Side, seat: int, move: int) -> int:
    """The handful that a listed move lays from one side of a seat's hand."""
    return signed(side.sums.handfuls.parts[side.hands[seat], side.move_part[move]])


@compiled
def list_atoms(game: Uranium) -> None:
    """List the choices of a move's first stage: the atoms within reach, and any swap."""
    rules = game.rules
    light, heavy = atoms_in_reach(game)
    allowed = game.free if game.pawns[game.seat] else rules.goal_alone
    light &= allowed[0]
    heavy &= allowed[1]

    n = 0
    for word, atoms in enumerate((light, heavy)):
        for shift in (0, 16, 32, 48):
            first, bits = word * ATOMS_PER_WORD + shift, atoms >> shift & 0xFFFF
            list_chosen(game.points, n, rules.protons, first, bits)
            n = list_bits(game.move_atom, n, first, bits)
    game.move_atom[n], game.points[n] = SWAP, 0
    game.options = game.n_scoring = n
    game.n_moves = n + ((n == 0) | rules.may_always_swap)

    word, bit = word_and_bit(rules.goal)
    atoms = heavy if word else light
    lighter = word * count_bits(light) + count_bits(atoms & (1 << bit) - 1)
    game.goal_move = lighter if atoms >> bit & 1 else -1


@compiled
def atoms_in_reach(game: Uranium) -> tuple[int, int]:
    """The set of atoms that the mover's cards and stars make, whether or not they are free."""
    doubled, single = doubled_and_single_stars(game)
    light = heavy = share = 0
    for _ in range(1 << count_bits(single)):
        light |= made_by_both(game, doubled | share, doubled | single ^ share, 0)
        heavy |= made_by_both(game, doubled | share, doubled | single ^ share, 1)
        share = next_share(share, single)
    return light, heavy


@compiled
def made_by_both(game: Uranium, proton_stars: int, neutron_stars: int, word: int) -> int:
    """One word of the atoms whose protons and neutrons the mover can make with these stars."""
    protons, neutrons, seat = game.protons, game.neutrons, game.seat
    atoms = made_by_any(protons.sums, protons.hands[seat], proton_stars, word, protons.totals)
    return atoms & made_by_any(
        neutrons.sums, neutrons.hands[seat], neutron_stars, word, neutrons.totals
    )


@compiled
def doubled_and_single_stars(game: Uranium) -> tuple[int, int]:
    doubled = signed(game.stars_doubled[game.seat])
    return doubled, signed(game.stars_held[game.seat]) ^ doubled


@compiled
def next_share(share: int, single: int) -> int:
    """Step through the subsets of the single stars: the protons' share in each split."""
    return (share - single) & single


@compiled
def list_builds(game: Uranium) -> int:
    """Pair the proton cards and neutron cards that make the atom under one and the same split."""
    doubled, single = doubled_and_single_stars(game)
    word, bit = word_and_bit(game.atom)
    game.listing += 1
    n = share = 0
    for _ in range(1 << count_bits(single)):
        proton_stars, neutron_stars = doubled | share, doubled | single ^ share
        if made_by_both(game, proton_stars, neutron_stars, word) >> bit & 1:
            proton_makers = find_makers(game.protons, game.seat, proton_stars, game.atom)
            neutron_makers = find_makers(game.neutrons, game.seat, neutron_stars, game.atom)
            n = add_pairs(game, n, proton_makers, neutron_makers)
        share = next_share(share, single)
    return n


@compiled
def find_makers(side: Side, seat: int, stars: int, atom: int) -> int:
    """List the parts of a hand that make an atom with these stars, and say how many there are."""
    handfuls, hand = side.sums.handfuls, side.hands[seat]
    word, bit = word_and_bit(atom)
    n, n_parts = 0, signed(handfuls.n_parts[hand])
    for first in range(0, n_parts, 16):
        makers = 0
        for i, cards in enumerate(handfuls.parts[hand, first : min(first + 16, n_parts)]):
            makers |= (made_by_all(side.sums, cards, stars, word, side.totals) >> bit & 1) << i
        n = list_bits(side.makers, n, first, makers)
    return n


@compiled
def add_pairs(game: Uranium, n: int, proton_makers: int, neutron_makers: int) -> int:
    """Add each pair of makers to the moves, unless an earlier split has listed it."""
    protons, neutrons, points = game.protons, game.neutrons, game.rules.protons[game.atom]
    for i in protons.makers[:proton_makers]:
        for j in neutrons.makers[:neutron_makers]:
            if game.last_listed[i, j] != game.listing:
                game.last_listed[i, j] = game.listing
                protons.move_part[n], neutrons.move_part[n], game.points[n] = i, j, points
                n += 1
    return n


@compiled
def list_swaps(game: Uranium) -> int:
    """List every choice of cards to swap, and say how many there are."""
    protons, neutrons, n_parts = game.protons, game.neutrons, game.rules.handfuls.n_parts
    n = 0
    for i in range(n_parts[protons.hands[game.seat]]):
        # The first part of a hand is empty, and a swap takes at least one card.
        for j in range(signed(i == 0), signed(n_parts[neutrons.hands[game.seat]])):
            protons.move_part[n], neutrons.move_part[n], game.points[n] = i, j, 0
            n += 1
    return n
