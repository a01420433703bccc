"""The network that gives the mover's odds of winning after a move.

The rows of weights that the inputs pick add up to one hidden layer. So a position is summed once,
and a move adds only what it changes.
"""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, entry_point
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.compiled.vectors import row, set_row, total, where_positive
from sim.play.inputs import (
    Inputs,
    appraise,
    appraise_moves,
    appraise_pieces,
    keep_piece,
    note_all_of_position,
)
from sim.play.state import State
from sim.play.streams import Stream
from strategies.kit import NONE_YET, better_of
from strategies.learning.layout import BIAS, NOTHING, OUTPUT, Layout, Weights, level_of, new_weights

MOST_PIECES = 4096


class Terms(Struct):
    """Rows of the weights, and how much of each a sum takes."""

    rows: Row[np.uint32]
    amounts: Row[np.float32]
    size: Index


class Network(Inputs):
    """One thread's memory for judging moves. Threads share the weights."""

    weights: Weights
    scales: Grid[np.int32]  # as in `Layout`
    values: Row[np.int64]  # by input, in the position
    in_use: Row[np.uint32]  # the inputs that may have one
    n_in_use: Index
    terms: Terms  # the position's, and then the latest move's
    n_position_terms: Index
    position: Weights  # the one row of their sum
    pieces: Weights
    odds: Row[np.float64]  # by legal move, as logarithms
    work: int  # in rows added


def new_terms(room: int) -> Terms:
    return Terms(rows=np.zeros(room, np.uint32), amounts=np.zeros(room, np.float32))


def network_fields(layout: Layout, weights: Weights) -> dict[str, Any]:
    n_inputs = len(layout.scales)
    room = 2 * n_inputs + 1
    return {
        "first": layout.first,
        "changes": np.zeros(n_inputs, np.int64),
        "changed": np.zeros(room, np.uint32),
        "weights": weights,
        "scales": layout.scales,
        "values": np.zeros(n_inputs, np.int64),
        "in_use": np.zeros(room, np.uint32),
        "terms": new_terms(6 * n_inputs + 2),
        "position": new_weights(1),
        "pieces": new_weights(min(layout.most_moves, MOST_PIECES)),
        "odds": np.zeros(layout.most_moves),
    }


@entry_point
def judge_moves(net: Network, state: Any) -> None:
    """Fill in `net.odds`."""
    see_position(net, state)
    appraise_moves(state, net, net.odds)


@compiled
def best_move(net: Network, state: State, rng: Stream) -> int:
    best = NONE_YET
    for move in range(state.n_moves):
        best = better_of(best, move, net.odds[move], rng)
    return best[0]


@compiled
def chance_from(odds: float) -> float:
    """The logistic curve. A library's `exp` may differ in its last bit between processors."""
    power = 1 + min(abs(odds), 30.0) / 1024
    for _ in range(10):
        power *= power
    return power / (1 + power) if odds > 0 else 1 / (1 + power)


@compiled
def see_position(net: Network, state: Any) -> None:
    for place in range(net.n_in_use):
        net.values[net.in_use[place]] = 0
    note_all_of_position(state, net)
    size = add_term(net.terms, 0, BIAS, 1.0, True)
    for place in range(net.n_changed):
        number = net.in_use[place] = net.changed[place]
        value, net.changes[number] = net.changes[number], 0
        net.values[number] += value
        size = add_value(net, size, number, value, 1.0)
    net.n_in_use, net.n_changed = net.n_changed, 0
    net.n_position_terms = net.terms.size = size
    set_row(net.position, 0, summed(net, row(net.weights, NOTHING), 0))


@compiled
def with_changes(net: Network, start: Any) -> Any:
    """Add the rows for what has been changed since the position was seen, and forget that."""
    size = net.n_position_terms
    for place in range(net.n_changed):
        number = net.changed[place]
        value, change, net.changes[number] = net.values[number], net.changes[number], 0
        if change:
            size = add_value(net, size, number, value, -1.0)
            size = add_value(net, size, number, value + change, 1.0)
    net.n_changed, net.terms.size = 0, size
    return summed(net, start, net.n_position_terms)


@compiled
def odds_from(net: Network, sums: Any) -> float:
    net.work += 2
    return float(total(where_positive(sums, sums) * row(net.weights, OUTPUT)))


@appraise.of(Network)
def odds_after_changes(net: Network) -> float:
    return odds_from(net, with_changes(net, row(net.position, 0)))


@keep_piece.of(Network)
def sum_piece(net: Network, piece: int) -> None:
    set_row(net.pieces, piece, with_changes(net, row(net.weights, NOTHING)))


@appraise_pieces.of(Network)
def odds_after_pieces(net: Network, first: int, second: int, third: int) -> float:
    sums = row(net.pieces, first) + row(net.pieces, second) + row(net.pieces, third)
    return odds_from(net, sums + row(net.position, 0))


@compiled
def add_term(terms: Terms, size: int, number: int, amount: float, counts: bool) -> int:
    terms.rows[size], terms.amounts[size] = number, amount
    return size + counts


@compiled
def add_value(net: Network, size: int, number: int, value: int, sign: float) -> int:
    """A value between two levels takes some of each."""
    scale = net.scales[number]
    value = min(max(value, scale[0]), scale[1])
    before = scale[2 + (value < 0)]
    if scale[1] - scale[0] <= 4:
        return add_term(net.terms, size, before + abs(value), sign, value != 0)
    level, part = level_of(abs(value))
    size = add_term(net.terms, size, before + level, sign - sign * part, value != 0)
    return add_term(net.terms, size, before + level + 1, sign * part, part != 0)


@compiled
def summed(net: Network, start: Any, first: int) -> Any:
    terms = net.terms
    for term in range(first, terms.size):
        start = start + row(net.weights, terms.rows[term]) * terms.amounts[term]
    net.work += terms.size - first
    return start
