"""Searches ahead, redealing the cards that it cannot see for each game that it imagines.

This is single-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse):
one tree of moves serves all redeals, and a move is judged only by the times that it was legal.
Beyond the tree, every seat plays greedily. The tree stops at a hidden move, since the seats that
answer it must not know what it was.

Luck swamps the plain method at small budgets, where it loses to `greedy`. So first moves are
compared on the same redeals, the tree grows only below well-tried moves, moves that score get more
tries, and the margin counts as well as the win.
"""

import math
from typing import Any

from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind
from sim.model.plan import StrategySpec
from sim.play.engine import Engine
from sim.play.loop import Halt
from sim.play.results import best_rival_score, result_of, side_score
from sim.play.state import (
    BELOW_ANY_SCORE,
    LegalMoves,
    SeatView,
    State,
    determinize,
    list_moves,
    move_code,
    play,
)
from sim.play.streams import Stream, below, restart
from strategies.built_in.search_tree import ROOT, Tree, add_child, clear, find_child, new_tree
from strategies.kit import NONE_YET, Params, better_of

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
        "default": 0.25,
        "low": 0,
        "high": 10,
        "help": "How readily it goes back to moves that have done badly so far.",
    },
}
SIMULATIONS, EXPLORATION = range(len(PARAMS))
VISITS_TO_GROW = 40  # a node gets children only after more visits than this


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
    """Run the simulations, each on a new determinization, and return the move tried most."""
    if moves.goal >= 0 or len(moves.points) == 1:
        return max(moves.goal, 0)
    # `world` is a spare state to play on. `redeals` is the seed of this decision's simulations.
    tree, state, redeals = scratch, behind(view), below(rng, 1 << 31)
    clear(tree)
    for _ in range(int(params[SIMULATIONS])):
        if halt.requested:
            return 0
        move, node = branch(tree, ROOT, state, params[EXPLORATION], rng)
        # Each first move meets the same luck on its nth try.
        restart(tree.luck, redeals, 0, tree.visits[node])
        determinize(world, state, tree.luck)
        list_moves(world)
        play(world, move)
        is_in_tree = True
        while not (world.is_over or halt.requested):
            list_moves(world)
            is_in_tree &= tree.visits[node] > VISITS_TO_GROW and not world.is_move_hidden
            if is_in_tree:
                move, node = branch(tree, node, world, params[EXPLORATION], rng)
            else:
                move = greedy_move(world, tree.luck)
            play(world, move)
        credit(tree, node, world)
    return most_tried(tree, state)


@compiled
def branch(tree: Tree, node: int, state: State, exploration: float, rng: Stream) -> tuple[int, int]:
    """The move to try from a node, and the node that it leads to."""
    move = state.goal_move if state.goal_move >= 0 else select(tree, node, state, exploration, rng)
    code = move_code(state, move)
    child = find_child(tree, node, code)
    return move, add_child(tree, node, code, state.seat) if child == ROOT else child


@compiled
def select(tree: Tree, node: int, state: State, exploration: float, rng: Stream) -> int:
    """The untried move with the most points, or else the one with the highest upper bound."""
    most_points = 1
    for move in range(state.n_moves):
        most_points = max(most_points, state.points[move])
    untried = tried = NONE_YET
    for move in range(state.n_moves):
        child = find_child(tree, node, move_code(state, move))
        if child == ROOT:
            untried = better_of(untried, move, float(state.points[move]), rng)
            continue
        tree.offers[child] += 1
        # A move that a game lists twice is offered more often than there are simulations.
        offers = min(tree.offers[child], len(tree.logs) - 1)
        uncertainty = math.sqrt(tree.logs[offers] / tree.visits[child])
        promise = 1 + max(state.points[move], 0) / most_points
        bound = tree.rewards[child] / tree.visits[child] + exploration * promise * uncertainty
        tried = better_of(tried, move, bound, rng)
    return untried[0] if untried[0] >= 0 else tried[0]


@compiled
def greedy_move(world: State, rng: Stream) -> int:
    """The move with the most points.

    Looking from a random move on breaks ties with one random number.
    """
    if world.goal_move >= 0:
        return world.goal_move
    start, n_moves, top = below(rng, world.n_moves), world.n_moves, BELOW_ANY_SCORE
    # One key orders the moves by points, and then by how soon they follow `start`.
    for move in range(n_moves):
        rank = move - start + (n_moves if move < start else 0)
        top = max(top, world.points[move] * (1 << 31) + n_moves - rank)
    move = start + n_moves - top % (1 << 31)
    return move if move < n_moves else move - n_moves


@compiled
def credit(tree: Tree, node: int, world: State) -> None:
    """Count a finished game for each move on the way to it, as its own mover sees the result."""
    while node != ROOT:
        tree.visits[node] += 1
        tree.rewards[node] += reward(world, tree.mover[node])
        node = tree.parent[node]


@compiled
def reward(world: State, seat: int) -> float:
    """A finished game's value to a seat.

    Half is for the result, and half for the side's lead as a share of any finish line.
    """
    lead = side_score(world, seat) - best_rival_score(world, seat)
    # A table that plays together has no rival, so its score must count however large it is.
    scale = abs(lead) + 1 if world.n_teams == 1 and not world.finish_line else world.finish_line
    return (result_of(world, seat) + min(max(lead / max(scale, 1), -1.0), 1.0)) / 2


@compiled
def most_tried(tree: Tree, state: State) -> int:
    """The move that the search visited most often.

    Ties, which are common at small budgets, go to more reward and then to more points.
    """
    chosen, best = 0, (0, 0.0, BELOW_ANY_SCORE)
    for move in range(state.n_moves):
        child = find_child(tree, ROOT, move_code(state, move))
        record = (tree.visits[child], tree.rewards[child], signed(state.points[move]))
        if record > best:
            chosen, best = move, record
    return chosen
