"""The network that gives the mover's odds of winning after a move.

The rows of weights that the inputs pick add up to one hidden layer. So a position is summed once,
and a move adds only what it changes.
"""

from typing import Any

import numpy as np

from sim.compiled.intrinsics import either
from sim.compiled.jit import compiled, entry_point
from sim.compiled.structs import Grid, Index, Row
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
from sim.play.streams import Stream, below
from strategies.learning.layout import (
    BIAS,
    EXACT,
    NOTHING,
    OUTPUT,
    Layout,
    Weights,
    level_of,
    new_weights,
)

MOST_PIECES = 4096


class Network(Inputs):
    """One thread's memory for judging moves. Threads share the weights."""

    weights: Weights
    scales: Grid[np.int32]  # as in `Layout`
    values: Row[np.int64]  # by input, in the position
    in_use: Row[np.uint32]  # the inputs that may have one
    n_in_use: Index
    position: Weights  # the one row of their rows' sum
    pieces: Weights
    odds: Row[np.float64]  # by legal move, as logarithms
    work: int  # in inputs weighed


def new_network(layout: Layout, weights: Weights) -> Network:
    n_inputs = len(layout.scales)
    return Network(
        first=layout.first,
        changes=np.zeros(n_inputs, np.int64),
        changed=np.zeros(2 * n_inputs, np.uint32),
        weights=weights,
        scales=layout.scales,
        values=np.zeros(n_inputs, np.int64),
        in_use=np.zeros(2 * n_inputs, np.uint32),
        position=new_weights(1),
        pieces=new_weights(min(layout.most_moves, MOST_PIECES)),
        odds=np.zeros(layout.most_moves),
    )


@entry_point
def judge_moves(net: Network, state: Any) -> None:
    """Put the network's rating of each legal move in `net.odds`."""
    see_position(net, state)
    appraise_moves(state, net, net.odds)


@entry_point
def chances_of_moves(net: Network, state: Any) -> None:
    """Put the mover's chance of winning after each legal move in `net.odds`."""
    judge_moves(net, state)
    for move in range(state.n_moves):
        net.odds[move] = chance_from(net.odds[move])


@compiled
def best_move(net: Network, state: State, rng: Stream) -> int:
    """The move that is rated highest. Of equal moves, each is as likely as the next."""
    most, ties, best = -np.inf, 0, 0
    for move in range(state.n_moves):
        odds = net.odds[move]
        best = either(odds > most, move, best)
        ties, most = ties * (odds <= most) + (odds >= most), max(most, odds)
    skip = below(rng, ties)
    while skip:
        best += 1
        skip -= net.odds[best] == most
    return best


@compiled
def chance_from(odds: float) -> float:
    """The logistic curve. A library's `exp` may differ in its last bit between processors."""
    part = min(max(odds, -16.0), 16.0) / 16
    up, down = 12 + part * (part + 6), 12 + part * (part - 6)  # their ratio is about exp(part)
    up, down = up * up, down * down
    up, down = up * up, down * down
    up, down = up * up, down * down
    return up * up / (up * up + down * down)


@compiled
def see_position(net: Network, state: Any) -> None:
    for place in range(net.n_in_use):
        net.values[net.in_use[place]] = 0
    note_all_of_position(state, net)
    sums = row(net.weights, BIAS)
    for place in range(net.n_changed):
        number = net.in_use[place] = net.changed[place]
        value, net.changes[number] = net.changes[number], 0
        net.values[number] += value
        sums = sums + row_at(net, number, value)
    net.work += net.n_changed
    net.n_in_use, net.n_changed = net.n_changed, 0
    set_row(net.position, 0, sums)


@compiled
def with_changes(net: Network, sums: Any) -> Any:
    """Add the rows for what has been changed since the position was seen, and forget that."""
    for place in range(net.n_changed):
        number = net.changed[place]
        value, change, net.changes[number] = net.values[number], net.changes[number], 0
        sums = sums + (row_at(net, number, value + change) - row_at(net, number, value))
    net.work += net.n_changed
    net.n_changed = 0
    return sums


@compiled
def odds_from(net: Network, sums: Any) -> float:
    net.work += 1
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
def row_at(net: Network, number: int, value: int) -> Any:
    scale = net.scales[number]
    if scale[0] == 0 and scale[1] <= EXACT:
        return row(net.weights, scale[2] + min(max(value, 0), scale[1]))
    lower, upper, part = rows_around(net, number, value)
    return row(net.weights, lower) * (1 - part) + row(net.weights, upper) * part


@compiled
def rows_around(net: Network, number: int, value: int) -> tuple[int, int, float]:
    """The rows of the two levels that a value lies between, and the second's share of it."""
    scale = net.scales[number]
    value = min(max(value, scale[0]), scale[1])
    level, part = level_of(abs(value))
    lower = (scale[2 + (value < 0)] + level) * (level > 0)
    return lower, lower + (part > 0), part
