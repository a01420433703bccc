"""Casino's legal moves, in order: upgrades, captures, trails, the pass."""

from sim.casino.recipes import ELEMENT_LANES, FIRST_TRAIL, PASS_RECIPE, UPGRADE
from sim.casino.sieve import BLOCK_SLOTS, exact_splits, fill_pool, sift_block
from sim.casino.state import Casino
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, list_bits, lowest_bit, put
from sim.state import list_moves, move_code, place_of

TRICK_SHIFT = 32


@list_moves.of(Casino)
def list_legal_moves(game: Casino) -> None:
    if game.turn == 0:
        n = game.n_scoring = list_openings(game)
        n = add_pass(game, n, True)
    elif game.captures_made:
        # The capture that let the turn go on has listed these already.
        n = add_pass(game, game.n_scoring, True)
    else:
        n_upgrades = list_upgrades(game)
        n = game.n_scoring = list_captures(game, n_upgrades)
        if not (game.rules.must_capture and n > n_upgrades):
            n = list_trails(game, n)
        n = add_pass(game, n, game.has_scored)
    game.n_moves = game.options = n


@move_code.of(Casino)
def recipe_and_trick(game: Casino, move: int) -> int:
    recipe = signed(game.move_recipe[move])
    if game.rules.recipes.kind[recipe] == UPGRADE:
        return signed(game.move_trick[move]) << TRICK_SHIFT | recipe
    return recipe


@compiled
def list_openings(game: Casino) -> int:
    recipes, n = game.rules.recipes, 0
    for at in range(0, recipes.width, ELEMENT_LANES):
        face_up = lanes(game.table, at) > 0
        while face_up:
            recipe = recipes.opening[at + lowest_bit(face_up)]
            face_up &= face_up - 1
            game.move_recipe[n], game.points[n] = recipe, recipes.points[recipe]
            n += recipe != PASS_RECIPE
    return n


@compiled
def list_upgrades(game: Casino) -> int:
    recipes, tricks, hand, n = game.rules.recipes, game.tricks, game.hands[game.seat], 0
    for offer in range(tricks.n_ready * game.rules.may_upgrade[place_of(game, game.seat)]):
        recipe = tricks.offer_recipe[offer]
        lacking = lanes(recipes.from_hand[recipe], 0) > lanes(hand, 0)
        for at in range(ELEMENT_LANES, recipes.width, ELEMENT_LANES):
            lacking |= lanes(recipes.from_hand[recipe], at) > lanes(hand, at)
        # Writing every offer and keeping the legal ones is faster than a branch.
        game.move_recipe[n], game.points[n] = recipe, recipes.points[recipe]
        game.move_trick[n] = tricks.offer_trick[offer]
        n += lacking == 0
    return n


@compiled
def list_captures(game: Casino, n: int) -> int:
    sieve, pool = game.rules.sieve, game.pool
    limit = game.rules.card_limits[place_of(game, game.seat)] - game.cards_played
    fill_pool(pool, sieve, game.hands[game.seat], game.table, limit)
    for block in range(len(sieve.possible)):
        words = sift_block(pool, sieve, block)
        while words:
            word = lowest_bit(words)
            slots = pool.slots[word]
            pool.slots[word] = others = slots & (slots - 1)
            words ^= signed(others == 0) << word
            slot = BLOCK_SLOTS * block + 64 * word + lowest_bit(slots)
            first = sieve.first_recipe[slot]
            put(game.points, n, game.rules.recipes.points[first])
            n = list_bits(game.move_recipe, n, first, exact_splits(pool, sieve, slot, limit))
    return n


@compiled
def list_trails(game: Casino, n: int) -> int:
    for at in range(0, game.rules.recipes.width, ELEMENT_LANES):
        held = lanes(game.hands[game.seat], at) > 0
        for half in (0, 16):
            put(game.points, n, 0)
            n = list_bits(game.move_recipe, n, FIRST_TRAIL + at + half, held >> half & 0xFFFF)
    return n


@compiled
def add_pass(game: Casino, n: int, is_legal: bool) -> int:
    game.move_recipe[n], game.points[n] = PASS_RECIPE, 0
    return n + is_legal
