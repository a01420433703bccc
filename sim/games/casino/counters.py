"""Casino's own counters: cheap ones in the loop, and the named totals that follow from them."""

import numpy as np

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled
from sim.compiled.lanes import add_to, aligned, lanes, put, strides
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.options import MOST_CARDS
from sim.games.casino.recipes import CAPTURE, ELEMENT_LANES, FIRST_TRAIL, UPGRADE, Recipes
from sim.games.casino.state import Casino
from sim.model.totals import Count, Totals
from sim.play.measures import length_step
from sim.play.results import standings
from sim.play.state import count_game, count_move
from sim.play.tally import Keys, Tally, common_keys, in_lanes

MOST_PENDING_MOVES = 256
# One more turn's cards must still fit in 16 bits.
MOST_PENDING_CARDS = 2**15 - 1 - MOST_CARDS


class Pending(Struct):
    """Counts that are noted cheaply during a game, and added to the tally when it ends."""

    recipes: Row[np.uint32]  # by move made
    in_hand: Row[np.int16]  # by element, summed over the turns
    on_table: Row[np.int16]
    moves: Index
    cards: int  # a bound on every entry of `in_hand` and `on_table`


class CasinoTally(Tally):
    """Casino's counters, beside those of every game."""

    made: Row[np.int64]  # by `cell`: openings, captures and upgrades by substance; trails; passes
    substance_games: Row[np.int64]
    upgrade_pairs: Row[np.int64]
    own_upgrade_pairs: Row[np.int64]
    element_drawn: Row[np.int64]
    element_hand_turns: Row[np.int64]
    element_table_turns: Row[np.int64]
    element_left_in_hand: Row[np.int64]
    element_left_on_table: Row[np.int64]
    turn_starts: Row[np.int64]
    turn_table_cards: Row[np.int64]
    turn_dry_hands: Row[np.int64]
    captures_from_hand_alone: int
    own_upgrade_points: int
    stolen_points: int
    winner_points: int
    winner_best_trick: int
    won_by_one_trick: int
    # These two are working memory, and not counters.
    cell: Row[np.uint32]  # each recipe's place in `made`
    pending: Pending


def new_tally(chemistry: Chemistry, recipes: Recipes) -> CasinoTally:
    """An empty tally with the keys of a variant's elements and substances."""
    formulas, variant = chemistry.formulas, chemistry.variant
    by_element = Keys(in_lanes(chemistry.elements))
    by_pair = Keys([f"{formulas[a]}>{formulas[b]}" for a, b in chemistry.upgrades], by_bucket=False)
    keys = common_keys(variant, chemistry.elements)
    rows = [name for name, field in CasinoTally._fields.items() if not field.is_number]
    keys |= {name: by_element for name in rows if name.startswith("element_")}
    keys |= {name: keys["lengths"] for name in rows if name.startswith("turn_")}
    keys |= {
        "made": Keys(["", *chemistry.elements, *formulas * 3]),
        "substance_games": Keys([None, *formulas]),
        "upgrade_pairs": by_pair,
        "own_upgrade_pairs": by_pair,
    }
    # The pass and the trails keep their recipe numbers; then come three runs of substances.
    run = np.where(recipes.kind == UPGRADE, 2, recipes.cards > 0)
    by_substance = FIRST_TRAIL + len(chemistry.elements) + run * len(formulas) + recipes.substance
    cell = np.where(recipes.substance < 0, np.arange(len(run)), by_substance)
    in_hand, on_table = aligned(np.zeros((2, recipes.width), np.int16))
    pending = Pending(
        recipes=np.zeros(MOST_PENDING_MOVES, np.uint32), in_hand=in_hand, on_table=on_table
    )
    return CasinoTally(keys, cell=cell.astype(np.uint32), pending=pending)


@count_move.of(Casino)
def count_casino_move(game: Casino, move: int, tally: CasinoTally) -> None:
    """Count a move that is about to be made."""
    recipes, pending = game.rules.recipes, tally.pending
    recipe, points = game.move_recipe[move], game.points[move]
    pending.recipes[pending.moves] = recipe
    pending.moves += 1
    game.best_trick[game.seat] = max(game.best_trick[game.seat], points)
    if recipes.kind[recipe] == UPGRADE:
        trick, pair = game.move_trick[move], recipe - recipes.first_upgrade[0]
        is_own = game.tricks.owner[trick] == game.seat
        tally.upgrade_pairs[pair] += 1
        tally.own_upgrade_pairs[pair] += is_own
        tally.own_upgrade_points += is_own * recipes.points[recipe]
        tally.stolen_points += game.rules.upgrade_steals * game.tricks.points[trick]

    if game.turn and not game.has_scored:
        count_turn_start(game, tally)
    if pending.moves == MOST_PENDING_MOVES or pending.cards > MOST_PENDING_CARDS:
        count_pending(game, tally)


@compiled
def count_turn_start(game: Casino, tally: CasinoTally) -> None:
    step = length_step(game.turn)
    tally.turn_starts[step] += 1
    tally.turn_table_cards[step] += game.table_size
    tally.turn_dry_hands[step] += game.n_scoring == 0
    pending = tally.pending
    for at in strides(game.rules.recipes.width, ELEMENT_LANES):
        put(pending.in_hand, at, lanes(pending.in_hand, at) + lanes(game.hands[game.seat], at))
        put(pending.on_table, at, lanes(pending.on_table, at) + lanes(game.table, at))
    pending.cards += game.table_size + game.held[game.seat]


@compiled
def count_pending(game: Casino, tally: CasinoTally) -> None:
    """Add the pending counts to the tally, and clear them."""
    recipes, pending = game.rules.recipes, tally.pending
    this_game, from_hand_alone = game.games_counted, 0
    for move in range(pending.moves):
        recipe = pending.recipes[move]
        made = recipes.substance[recipe] + 1
        tally.made[tally.cell[recipe]] += 1
        tally.substance_games[made] += game.last_made_in[made] != this_game
        game.last_made_in[made] = this_game
        from_hand_alone += (recipes.kind[recipe] == CAPTURE) & (recipes.table_cards[recipe] == 0)
    tally.captures_from_hand_alone += from_hand_alone
    for at in strides(recipes.width, ELEMENT_LANES):
        add_to(tally.element_hand_turns, at, lanes(pending.in_hand, at))
        add_to(tally.element_table_turns, at, lanes(pending.on_table, at))
        put(pending.in_hand, at, 0)
        put(pending.on_table, at, 0)
    pending.moves = pending.cards = 0


@count_game.of(Casino)
def count_casino_game(game: Casino, tally: CasinoTally) -> None:
    count_pending(game, tally)
    for at in strides(game.rules.recipes.width, ELEMENT_LANES):
        for half in (at, at + ELEMENT_LANES // 2):
            add_to(tally.element_drawn, half, lanes(game.drawn, half))
        add_to(tally.element_left_on_table, at, lanes(game.table, at))
        for seat in range(game.seats):
            add_to(tally.element_left_in_hand, at, lanes(game.hands[seat], at))
    if count_bits(game.winners) == 1:
        winner = lowest_bit(game.winners)
        tally.winner_points += game.scores[winner]
        tally.winner_best_trick += game.best_trick[winner]
        tally.won_by_one_trick += game.best_trick[winner] > standings(game).lead


def name_totals(counted: Totals, chemistry: Chemistry) -> Totals:
    """The totals that are stored, worked out from what the loop counted."""
    options = chemistry.variant.options
    elements, formulas = tuple(chemistry.elements), tuple(chemistry.formulas)
    totals = dict(counted)
    _, trails, by_substance = np.split(
        totals.pop("made").values, [FIRST_TRAIL, FIRST_TRAIL + len(elements)], axis=1
    )
    openings, captures, upgrades = np.split(by_substance, 3, axis=1)

    low, high = chemistry.upgrades.T
    by_pair = totals["upgrade_pairs"].values.sum(axis=0)
    used = np.flatnonzero(by_pair)
    added = chemistry.atoms[high[used]] - chemistry.atoms[low[used]]
    into_tricks = (openings + captures).sum(axis=0) @ chemistry.atoms
    into_tricks += by_pair[used] @ added

    capture_points = chemistry.prices + options.trick_bonus
    upgrade_points = chemistry.prices + options.upgrade_bonus
    own_upgrades = totals.pop("own_upgrade_points").all
    sources = {
        **_price_sources(captures, chemistry),
        "trick bonus": captures.sum(axis=1) * options.trick_bonus,
        "own upgrades": own_upgrades,
        "others' upgrades": upgrades @ upgrade_points - own_upgrades,
        "dealer's opening": openings @ capture_points,
        "head start": totals["games"].all * sum(options.head_start[: options.seats]),
        "lost to upgrades": -totals.pop("stolen_points").all,
    }
    for rule in chemistry.variant.house_rules:
        sources[f"house rule {rule.name}"] = totals["house_points_given"][rule.name]
        sources[f"lost to house rule {rule.name}"] = -totals["house_points_taken"][rule.name]
    points = (openings + captures) * capture_points + upgrades * upgrade_points
    return totals | {
        "point_sources": Count(tuple(sources), np.column_stack(list(sources.values()))),
        "captures": Count(("",), (openings + captures).sum(axis=1, keepdims=True)),
        "element_trailed": Count(elements, trails),
        "element_scored": Count(elements, into_tricks[None]),
        "substance_captures": Count(formulas, openings + captures),
        "substance_upgrades": Count(formulas, upgrades),
        "substance_points": Count(formulas, points),
    }


def _price_sources(captures: Grid[np.int64], chemistry: Chemistry) -> dict[str, Row[np.int64]]:
    """The points of the captures' prices by bucket, under each source's name."""
    options = chemistry.variant.options
    if options.prices == "listed":
        return {"listed prices": captures @ chemistry.prices}
    is_listed = np.array(
        [formula in chemistry.listed_prices for formula in chemistry.formulas], bool
    )
    computed = captures * ~is_listed
    return {
        "card values": computed @ (chemistry.atoms @ chemistry.values),
        "atom bonus": computed @ (chemistry.sizes - 1) * options.atom_bonus,
    } | ({"listed prices": (captures * is_listed) @ chemistry.prices} if options.price else {})
