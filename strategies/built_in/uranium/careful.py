"""Seeks the stars and keeps the cards that lead to the goal."""

import numpy as np

from sim.compiled.intrinsics import count_bits
from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind
from sim.compiled.structs import Row, Struct
from sim.games.uranium.engine import UraniumEngine
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.moves import next_share
from sim.games.uranium.state import CHOOSING_ATOM, SWAP, Uranium
from sim.games.uranium.view import UraniumMoves, UraniumView
from sim.model.plan import StrategySpec
from sim.play.loop import Halt
from sim.play.state import determinize
from sim.play.streams import Stream
from strategies.built_in.uranium.odds import Prospects, cards_kept, learn, list_sets, new_prospects
from strategies.kit import NONE_YET, Best, Params, better_of, weigh

VERSION = 1
# The file of fitted weights, which is used whatever the options.
WEIGHTS: dict[str, dict[str, int]] = {"uranium/careful.toml": {}}
PARAMS = {
    "points": {"step": 0.05, "help": "The atom's protons."},
    "swap": {"step": 5, "help": "1 for a swap."},
    "last_pawn": {"step": 5, "help": "1 if the move uses the last pawn."},
    "new_star": {
        "step": 0.5,
        "help": "The value of the star gained, if it is the first of its kind.",
    },
    "second_star": {"step": 0.5, "help": "The same, if it is the second, for the other side."},
    "star_chance": {
        "step": 40,
        "help": "The chance that a new hand makes the goal with the stars.",
    },
    "cards": {"step": 1, "help": "How many cards it takes from the hand."},
    "goal_chance": {"default": 100, "help": "The chance of making the goal next turn, roughly."},
    "proton_chance": {"step": 10, "help": "The chance of making the goal's protons next turn."},
    "neutron_chance": {"step": 10, "help": "The chance of making the goal's neutrons next turn."},
    "reach": {"step": 40, "help": "The share of atoms with the highest star in reach next turn."},
}
(
    POINTS,
    IS_SWAP,
    LAST_PAWN,
    NEW_STAR,
    SECOND_STAR,
    STAR_CHANCE,
    CARDS,
    GOAL_CHANCE,
    PROTON_CHANCE,
    NEUTRON_CHANCE,
    REACH,
) = range(len(PARAMS))


class UraniumOutlook(Struct):
    """How things would stand after one move."""

    protons: Prospects
    neutrons: Prospects
    features: Row[np.float64]
    doubled: int  # the set of stars that can serve both sides
    single: int  # those that must be given to one


def new_scratch(spec: StrategySpec, engine: UraniumEngine) -> UraniumOutlook:
    features = np.zeros(len(PARAMS))
    return UraniumOutlook(
        protons=new_prospects(engine), neutrons=new_prospects(engine), features=features
    )


def choose(
    view: UraniumView,
    moves: UraniumMoves,
    params: Params,
    rng: Stream,
    scratch: UraniumOutlook,
    world: Uranium,
    halt: Halt,
) -> int:
    """The move with the best weighted features. An atom is rated by its best set of cards.

    The sets are listed in `world`, a spare copy of the state, so the real one is left alone.
    """
    if moves.goal >= 0 or len(moves.atom) == 1:
        return max(moves.goal, 0)
    determinize(world, behind(view), rng)
    best = NONE_YET
    for move, atom in enumerate(moves.atom):
        cards, score, _ = best_set(world, atom, params, rng, scratch)
        if view.stage != CHOOSING_ATOM:
            return cards
        best = better_of(best, move, score, rng)
    return best[0]


@compiled
def best_set(
    world: Uranium, atom: int, weights: Params, rng: Stream, after: UraniumOutlook
) -> Best:
    """The best set of cards for an atom or the swap, with its score."""
    note_atom(world, atom, after)
    best = NONE_YET
    for move in range(list_sets(world, atom)):
        note_cards(world, move, after)
        extra = world.points[move] - after.features[POINTS]  # from house rules
        best = better_of(best, move, weigh(after.features, weights) + extra, rng)
    return best


@compiled
def note_atom(world: Uranium, atom: int, after: UraniumOutlook) -> None:
    """Work out the features that depend only on the atom, and the stars held after it."""
    features, rules, seat = after.features, world.rules, world.seat
    held, doubled = signed(world.stars_held[seat]), signed(world.stars_doubled[seat])
    features[POINTS] = features[LAST_PAWN] = features[NEW_STAR] = features[SECOND_STAR] = 0
    features[IS_SWAP] = atom == SWAP
    if atom != SWAP:
        star = signed(rules.star_given[atom])
        features[POINTS], features[LAST_PAWN] = rules.protons[atom], world.pawns[seat] == 1
        features[NEW_STAR] = rules.star_values[star] * (world.stars[seat, star] == 0)
        features[SECOND_STAR] = rules.star_values[star] * (world.stars[seat, star] == 1)
        held, doubled = held | 1 << star, doubled | held & 1 << star
    after.doubled, after.single = doubled, held ^ doubled
    note_stars(world, after)


@compiled
def note_stars(world: Uranium, after: UraniumOutlook) -> None:
    """Prepare the prospects for every split of the stars, and rate a wholly new hand."""
    share = 0
    for _ in range(1 << count_bits(after.single)):
        for prospects, side in ((after.protons, world.protons), (after.neutrons, world.neutrons)):
            learn(prospects, side, world.rules, after.doubled | share)
        share = next_share(share, after.single)
    note_prospects(NO_CARDS, NO_CARDS, after)
    after.features[STAR_CHANCE] = after.features[GOAL_CHANCE]


@compiled
def note_cards(world: Uranium, move: int, after: UraniumOutlook) -> None:
    """Work out the features that depend on the cards that a move keeps."""
    handfuls = world.rules.handfuls
    protons = cards_kept(world.protons, world.seat, move)
    neutrons = cards_kept(world.neutrons, world.seat, move)
    kept = signed(handfuls.size[protons] + handfuls.size[neutrons])
    after.features[CARDS] = 2 * handfuls.hand_size - kept
    note_prospects(protons, neutrons, after)


@compiled
def note_prospects(protons: int, neutrons: int, after: UraniumOutlook) -> None:
    """Judge the handfuls kept by the best way to split the single stars between the sides."""
    both = proton_chance = neutron_chance = reach = 0.0
    share = 0
    for _ in range(1 << count_bits(after.single)):
        left = after.doubled | share, protons
        right = after.doubled | after.single ^ share, neutrons
        proton_chance, neutron_chance = (
            max(proton_chance, after.protons.goal[left]),
            max(neutron_chance, after.neutrons.goal[right]),
        )
        both = max(both, after.protons.goal[left] * after.neutrons.goal[right])
        reach = max(reach, after.protons.reach[left] * after.neutrons.reach[right])
        share = next_share(share, after.single)
    features = after.features
    features[PROTON_CHANCE], features[NEUTRON_CHANCE] = proton_chance, neutron_chance
    features[GOAL_CHANCE], features[REACH] = both, reach
