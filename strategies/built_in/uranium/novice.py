"""Finds only sums of a few cards, and builds the heaviest atom that it finds."""

from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind
from sim.compiled.structs import Struct
from sim.games.uranium.moves import cards_used
from sim.games.uranium.state import CHOOSING_ATOM, SWAP, Uranium
from sim.games.uranium.view import UraniumMoves, UraniumView
from sim.play.loop import Halt
from sim.play.state import determinize
from sim.play.streams import Stream
from strategies.built_in.uranium.odds import list_sets
from strategies.kit import NONE_YET, Params, better_of

VERSION = 1
PARAMS = {
    "cards": {
        "default": 3,
        "low": 1,
        "high": 30,
        "whole": True,
        "help": "The most cards in a sum that it finds. Forced to build, it takes the shortest.",
    },
}
(CARDS,) = range(len(PARAMS))
TOO_MANY = 1000


def choose(
    view: UraniumView,
    moves: UraniumMoves,
    params: Params,
    rng: Stream,
    scratch: Struct,
    world: Uranium,
    halt: Halt,
) -> int:
    determinize(world, behind(view), rng)
    limit = int(params[CARDS])
    if view.stage == CHOOSING_ATOM:
        return choose_atom(world, moves, limit)
    best = NONE_YET
    for move in range(list_sets(world, moves.atom[0])):
        excess = 0 if world.atom == SWAP else cards_over(world, move, limit)
        best = better_of(best, move, world.points[move] - excess * 1e9, rng)
    return best[0]


@compiled
def choose_atom(world: Uranium, moves: UraniumMoves, limit: int) -> int:
    """The best atom whose sums are within the limit.

    Failing that, the swap or the simplest atom.
    """
    if moves.goal >= 0 and fewest_over(world, moves.atom[moves.goal], limit) == 0:
        return moves.goal
    simplest, least_excess = 0, TOO_MANY
    for move in range(moves.options - 1, -1, -1):
        # Only a house rule makes a lighter atom worth more.
        if least_excess or moves.points[move] > moves.points[simplest]:
            excess = fewest_over(world, moves.atom[move], limit)
            if excess == 0 or excess < least_excess:
                simplest, least_excess = move, excess
    may_swap = len(moves.atom) > moves.options
    return moves.options if may_swap and least_excess else simplest


@compiled
def fewest_over(world: Uranium, atom: int, limit: int) -> int:
    """The least `cards_over` of any set of cards that makes an atom."""
    fewest = TOO_MANY
    for move in range(list_sets(world, atom)):
        fewest = min(fewest, cards_over(world, move, limit))
    return fewest


@compiled
def cards_over(world: Uranium, move: int, limit: int) -> int:
    """By how many cards the longer of a move's two sums is over the limit."""
    size = world.rules.handfuls.size
    protons = size[cards_used(world.protons, world.seat, move)]
    neutrons = size[cards_used(world.neutrons, world.seat, move)]
    return max(signed(max(protons, neutrons)) - limit, 0)
