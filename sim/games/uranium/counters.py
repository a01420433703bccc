"""Uranium's own counters: cheap ones in the loop, and the named totals that follow from them."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.structs import Row
from sim.games.uranium.moves import cards_used
from sim.games.uranium.options import SIDES
from sim.games.uranium.state import CHOOSING_ATOM, SWAP, Uranium
from sim.model.game import Variant
from sim.model.totals import Count, Totals
from sim.play.measures import length_step
from sim.play.state import count_game, count_move
from sim.play.tally import Keys, Tally, common_keys

# A third copy of a star does nothing that two cannot, so combinations count 0, 1 or 2.
USEFUL_COPIES = 2


class UraniumTally(Tally):
    """Uranium's counters. Meanings: docs/database.md."""

    atom_builds: Row[np.int64]
    atom_rounds: Row[np.int64]
    atom_winner_builds: Row[np.int64]
    goal_lengths: Row[np.int64]
    goal_star_copies: Row[np.int64]
    goal_star_holders: Row[np.int64]
    goal_star_sets: Row[np.int64]
    route_atoms: Row[np.int64]
    route_lengths: Row[np.int64]
    goal_games: int
    goal_rounds: int
    shared_goal_games: int
    stuck_turns: int
    stuck_turns_with_pawns: int
    pawnless_turns: int
    pawnless_games: int
    swaps: int
    cards_swapped: int
    cards_laid: int


def tally_keys(variant: Variant, star_values: Sequence[int], longest_route: int) -> dict[str, Keys]:
    """The keys of each row of counters."""
    symbols = [atom["element"] for atom in variant.components["board"]]
    cards = [f"{row['value']} {side}" for side in SIDES for row in variant.components["deck"]]
    steps = [str(step) for step in range(1, longest_route + 1)]
    star_sets = [
        " ".join(map(str, np.repeat(star_values, copies))) or "none"
        for copies in product(range(USEFUL_COPIES + 1), repeat=len(star_values))
    ]
    keys = common_keys(variant, cards)
    return keys | {
        **dict.fromkeys(("atom_builds", "atom_rounds", "atom_winner_builds"), Keys(symbols)),
        **dict.fromkeys(("goal_star_copies", "goal_star_holders"), Keys([*map(str, star_values)])),
        "goal_lengths": keys["lengths"],
        "goal_star_sets": Keys(star_sets, by_bucket=False),
        "route_atoms": Keys([f"{n}:{symbol}" for n in steps for symbol in symbols], False),
        "route_lengths": Keys(steps),
    }


@count_move.of(Uranium)
def count_uranium_move(game: Uranium, move: int, tally: UraniumTally) -> None:
    """Count a choice that is about to be made, at either stage of a move."""
    if game.stage == CHOOSING_ATOM:
        is_stuck, has_pawn = game.options == 0, game.pawns[game.seat] > 0
        tally.stuck_turns += is_stuck
        tally.stuck_turns_with_pawns += is_stuck & has_pawn
        tally.pawnless_turns += not has_pawn
        return
    size = game.rules.handfuls.size
    cards = signed(size[cards_used(game.protons, game.seat, move)])
    cards += size[cards_used(game.neutrons, game.seat, move)]
    if game.atom == SWAP:
        tally.swaps += 1
        tally.cards_swapped += cards
        return
    this_round = signed(np.uint32(game.turn - 1) // np.uint32(game.seats)) + 1
    tally.cards_laid += cards
    tally.atom_builds[game.atom] += 1
    tally.atom_rounds[game.atom] += this_round
    if game.atom == game.rules.goal and not game.goal_builders:
        count_first_goal(game, this_round, tally)


@compiled
def count_first_goal(game: Uranium, this_round: int, tally: UraniumTally) -> None:
    tally.goal_games += 1
    tally.goal_rounds += this_round
    tally.goal_lengths[length_step(this_round)] += 1
    star_set = 0
    for star, copies in enumerate(game.stars[game.seat]):
        tally.goal_star_copies[star] += copies
        tally.goal_star_holders[star] += copies > 0
        star_set = star_set * (USEFUL_COPIES + 1) + min(copies, USEFUL_COPIES)
    tally.goal_star_sets[star_set] += 1


@count_game.of(Uranium)
def count_uranium_game(game: Uranium, tally: UraniumTally) -> None:
    ran_out = False
    for pawns in game.pawns:
        ran_out |= pawns == 0
    tally.pawnless_games += ran_out
    tally.shared_goal_games += count_bits(game.goal_builders) > 1
    winners = game.winners & game.goal_builders
    while winners:
        count_route(game, lowest_bit(winners), tally)
        winners &= winners - 1


@compiled
def count_route(game: Uranium, seat: int, tally: UraniumTally) -> None:
    tally.route_lengths[game.n_built[seat] - 1] += 1
    for step in range(game.n_built[seat]):
        atom = game.route[seat, step]
        tally.atom_winner_builds[atom] += 1
        tally.route_atoms[step * len(tally.atom_builds) + atom] += 1


def name_totals(counted: Totals, variant: Variant) -> Totals:
    period_of = np.array([atom["period"] for atom in variant.components["board"]])
    periods = np.unique(period_of)
    routes = counted["route_atoms"].values
    by_step_and_atom = routes.reshape(len(routes), -1, len(period_of))
    by_step_and_period = by_step_and_atom @ (period_of[:, None] == periods)
    keys = tuple(f"{step}:{period}" for step in counted["route_lengths"].keys for period in periods)
    return counted | {"route_periods": Count(keys, by_step_and_period.reshape(len(routes), -1))}
