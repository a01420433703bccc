"""Casino's legal moves, in order: upgrades, captures, trails, the pass.

Each move is a recipe (recipes.py). Upgrades come from the open tricks' offers (offers.py), and
captures from the sieve (sieve.py). A function that takes `n` appends to the n moves listed so far,
and returns the new count.
"""

import numpy as np

from sim.compiled.intrinsics import lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, put, strides
from sim.compiled.lists import (
    HAS_AVX512,
    LIST_LANES,
    list_bits,
    list_chosen,
    list_chosen_lanes,
    same_lanes,
)
from sim.compiled.structs import Row
from sim.games.casino.offers import payable_offers
from sim.games.casino.recipes import ELEMENT_LANES, FIRST_TRAIL, PASS_RECIPE, UPGRADE
from sim.games.casino.sieve import BLOCK_SLOTS, WORD_SLOTS, exact_splits, pick_rows, sift_block
from sim.games.casino.state import Casino
from sim.play.state import card_moves_in, find_moves, move_code, move_habit, place_of

TRICK_SHIFT = 32  # a move's code has its recipe in the low bits, and an upgrade's trick above
# With AVX-512, listing a word that has no captures costs less than a mispredicted branch.
WORDS_AT_ONCE = 2 if HAS_AVX512 else 1


@find_moves.of(Casino)
def list_legal_moves(game: Casino) -> None:
    """List the mover's legal moves in the state, with their points."""
    if game.turn == 0:
        n = game.n_scoring = list_openings(game)
        n = add_pass(game, n, True)
    elif game.captures_made:
        # The capture that let the turn go on has listed these already.
        n = add_pass(game, game.n_scoring, True)
    else:
        # The search's first step is slow to answer, so the upgrades are listed in the meantime.
        limit = start_search(game)
        n_upgrades = list_upgrades(game)
        n = game.n_scoring = finish_search(game, limit, n_upgrades)
        # House rules may yet bar the captures.
        if not (game.rules.must_capture and n > n_upgrades and not game.house.n_rules):
            n = list_trails(game, n)
        n = add_pass(game, n, game.has_scored)
    game.n_moves = game.options = n


@move_code.of(Casino)
def recipe_and_trick(game: Casino, move: int) -> int:
    recipe = signed(game.move_recipe[move])
    if game.rules.recipes.kind[recipe] == UPGRADE:
        return signed(game.move_trick[move]) << TRICK_SHIFT | recipe
    return recipe


@move_habit.of(Casino)
def trail_or_substance(game: Casino, move: int) -> int:
    recipe = signed(game.move_recipe[move])
    made = signed(game.rules.recipes.substance[recipe])
    return recipe if made < 0 else FIRST_TRAIL + len(game.rules.counts) + made


@card_moves_in.of(Casino)
def trail_or_use(game: Casino, move: int, found: Row[np.int64]) -> int:
    """A move names the cards that it takes from the hand. To use one is to make a trick with it."""
    recipes, recipe, n = game.rules.recipes, game.move_recipe[move], 0
    elements = len(game.rules.counts)
    for element in range(elements):
        found[n] = element + elements * (recipes.substance[recipe] >= 0)
        n += recipes.from_hand[recipe, element] > 0
    return n


@compiled
def list_openings(game: Casino) -> int:
    """List the dealer's openings: the face-up cards that are substances by themselves."""
    recipes, n = game.rules.recipes, 0
    for at in strides(recipes.width, ELEMENT_LANES):
        face_up = lanes(game.table, at) > 0
        while face_up:
            recipe = recipes.opening[at + lowest_bit(face_up)]
            face_up &= face_up - 1
            game.move_recipe[n], game.points[n] = recipe, recipes.points[recipe]
            n += recipe != PASS_RECIPE
    return n


@compiled
def list_upgrades(game: Casino) -> int:
    rules, offers, n = game.rules, game.offers, 0
    if not rules.may_upgrade[place_of(game, game.seat)]:
        return 0
    for at in strides(offers.n_ready, LIST_LANES):
        payable = payable_offers(offers, rules.upgrades, rules.recipes, game.hands[game.seat], at)
        list_chosen_lanes(game.move_trick, n, offers.trick, at, payable)
        list_chosen_lanes(game.points, n, offers.points, at, payable)
        n = list_chosen_lanes(game.move_recipe, n, offers.recipe, at, payable)
    return n


@compiled
def list_captures(game: Casino, n: int) -> int:
    return finish_search(game, start_search(game), n)


@compiled
def start_search(game: Casino) -> int:
    """Begin the search for captures, and return how many cards of the hand one may use."""
    limit = game.rules.card_limits[place_of(game, game.seat)] - game.cards_played
    pick_rows(game.search, game.rules.sieve, game.hands[game.seat], game.table, limit)
    return signed(limit)


@compiled
def finish_search(game: Casino, limit: int, n: int) -> int:
    if game.rules.sieve.is_exact:
        return list_slots(game, limit, n)
    return list_splits(game, limit, n)


@compiled
def list_slots(game: Casino, limit: int, n: int) -> int:
    """Append the captures to the n moves so far, where the sieve's first pass is exact."""
    sieve, search = game.rules.sieve, game.search
    first = game.rules.recipes.first_capture[0]
    for block in strides(len(sieve.rows), 1):
        words = sift_block(search, sieve, block, limit)
        goes_on = HAS_AVX512 or words != 0
        while goes_on:
            for _ in range(WORDS_AT_ONCE):
                word = lowest_bit(words)
                words &= words - 1
                slot, slots = BLOCK_SLOTS * block + WORD_SLOTS * word, search.words[word]
                list_chosen(game.points, n, sieve.points, slot, slots)
                n = list_bits(game.move_recipe, n, first + slot, slots)
            goes_on = words != 0
    return n


@compiled
def list_splits(game: Casino, limit: int, n: int) -> int:
    """Append the captures to the n moves so far, testing each slot's splits in a second pass."""
    sieve, search = game.rules.sieve, game.search
    for block in strides(len(sieve.rows), 1):
        words = sift_block(search, sieve, block, limit)
        while words:
            word = lowest_bit(words)
            slots = signed(search.words[word])
            search.words[word] = others = slots & (slots - 1)
            words ^= signed(others == 0) << word
            slot = BLOCK_SLOTS * block + WORD_SLOTS * word + lowest_bit(slots)
            splits = exact_splits(search, sieve.splits, slot, limit)
            put(game.points, n, sieve.points[slot])
            n = list_bits(game.move_recipe, n, sieve.first_recipe[slot], splits)
    return n


@compiled
def list_trails(game: Casino, n: int) -> int:
    """Append a trail for each element in the hand, as the search for captures noted them."""
    for at in strides(game.rules.recipes.width, ELEMENT_LANES):
        held = signed(game.search.held[at // ELEMENT_LANES])
        end = list_bits(game.move_recipe, n, FIRST_TRAIL + at, held & 0xFFFF)
        end = list_bits(game.move_recipe, end, FIRST_TRAIL + at + 16, held >> 16)
        for done in strides(end - n, LIST_LANES):
            put(game.points, n + done, same_lanes(0))
        n = end
    return n


@compiled
def add_pass(game: Casino, n: int, is_legal: bool) -> int:
    game.move_recipe[n], game.points[n] = PASS_RECIPE, 0
    return n + is_legal
