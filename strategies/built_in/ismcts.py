"""Searches ahead, redealing the cards that it cannot see for each game that it imagines.

This is single-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse):
one tree of moves serves all redeals, and a move is judged only by the times that it was legal.
Beyond the tree, every seat plays greedily.
"""

import math
from typing import Any

from sim.arms import StrategySpec
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import count_bits
from sim.compiled.windows import behind
from sim.games import Engine
from sim.loop import Halt
from sim.state import LegalMoves, SeatView, State, imagine, list_moves, move_code, play
from sim.streams import Stream, below
from strategies.kit import NONE_YET, Params, better_of
from strategies.search_tree import ROOT, Tree, add_child, clear, find_child, new_tree

VERSION = 1
PARAMS = {
    "simulations": {
        "default": 1000,
        "low": 1,
        "high": 1_000_000,
        "whole": True,
        "help": "How many games it imagines each time that it is asked.",
    },
    "exploration": {
        "default": 0.5,
        "low": 0,
        "high": 10,
        "help": "How readily it goes back to moves that have done badly so far.",
    },
}
SIMULATIONS, EXPLORATION = range(len(PARAMS))


def new_scratch(spec: StrategySpec, engine: Engine) -> Tree:
    return new_tree(int(spec.params["simulations"]))


def choose(
    view: SeatView,
    moves: LegalMoves,
    params: Params,
    rng: Stream,
    scratch: Tree,
    world: Any,
    halt: Halt,
) -> int:
    if moves.goal >= 0 or len(moves.points) == 1:
        return max(moves.goal, 0)
    clear(scratch)
    for _ in range(int(params[SIMULATIONS])):
        if halt.requested:
            return 0
        imagine(world, behind(view), rng)
        leaf = descend(scratch, world, params[EXPLORATION], rng)
        while not (world.winners or halt.requested):
            list_moves(world)
            play(world, greedy_move(world, rng))
        credit(scratch, leaf, world.winners)
    return most_tried(scratch, behind(view))


@compiled
def descend(tree: Tree, world: State, exploration: float, rng: Stream) -> int:
    """Play down the tree until a move is new to it or the game ends, and return the last node."""
    node, is_new = ROOT, False
    while not (world.winners or is_new):
        list_moves(world)
        move = select(tree, node, world, exploration, rng)
        child = find_child(tree, node, move_code(world, move))
        is_new = child == ROOT
        node = add_child(tree, node, move_code(world, move), world.seat) if is_new else child
        play(world, move)
    return node


@compiled
def select(tree: Tree, node: int, world: State, exploration: float, rng: Stream) -> int:
    """The untried move with the most points, or else the one with the highest upper bound."""
    if world.goal_move >= 0:
        return world.goal_move
    untried, chosen, highest = NONE_YET, 0, -1.0
    for move in range(world.n_moves):
        child = find_child(tree, node, move_code(world, move))
        if child == ROOT:
            untried = better_of(untried, move, float(world.points[move]), rng)
            continue
        tree.offers[child] += 1
        share = 1 / tree.visits[child]
        doubt = math.sqrt(tree.logs[tree.offers[child]] * share)
        bound = tree.wins[child] * share + exploration * doubt
        if bound > highest:
            chosen, highest = move, bound
    return untried[0] if untried[0] >= 0 else chosen


@compiled
def greedy_move(world: State, rng: Stream) -> int:
    """The most points. Looking from a random move on breaks ties with one random number."""
    if world.goal_move >= 0:
        return world.goal_move
    start, n_moves, top = below(rng, world.n_moves), world.n_moves, 0
    for move in range(n_moves):
        rank = move - start + (n_moves if move < start else 0)
        top = max(top, world.points[move] * (1 << 31) + n_moves - rank)
    move = start + n_moves - top % (1 << 31)
    return move if move < n_moves else move - n_moves


@compiled
def credit(tree: Tree, node: int, winners: int) -> None:
    """Count a game for each move on the way to it, as won or lost by whoever made that move."""
    share = 1 / max(count_bits(winners), 1)
    while node != ROOT:
        tree.visits[node] += 1
        tree.wins[node] += share * (winners >> tree.mover[node] & 1)
        node = tree.parent[node]


@compiled
def most_tried(tree: Tree, state: State) -> int:
    """Ties, which are common at small budgets, go to more wins and then to more points."""
    chosen, best = 0, (0, 0.0, 0)
    for move in range(state.n_moves):
        child = find_child(tree, ROOT, move_code(state, move))
        record = (tree.visits[child], tree.wins[child], signed(state.points[move]))
        if record > best:
            chosen, best = move, record
    return chosen
