"""The two networks that judge a move: the critic, and the actor.

The critic gives the mover's odds of winning after the move. The actor learns only how moves differ,
which is far less noisy. A move's preference is the actor's output plus a multiple of the critic's.

Each network has one hidden layer, which is the sum of the rows of weights that the inputs pick. So
a position is summed once, and a move adds only what it changes. A row holds the critic's weights in
its first half and the actor's in its second, so one pass serves both.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from sim.compiled.intrinsics import either
from sim.compiled.jit import compiled, entry_point, signed, unsigned
from sim.compiled.structs import Grid, Index, Row
from sim.compiled.vectors import half_totals, row, set_row, where_positive
from sim.model.knowledge import Checkpoint
from sim.play.engine import Engine
from sim.play.inputs import (
    INPUT_VERSIONS,
    Inputs,
    appraise,
    appraise_first_parts,
    appraise_pieces,
    keep_piece,
    note_all_of_position,
    note_move,
)
from sim.play.state import State
from sim.play.streams import Stream, below, fraction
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
LARGEST_EXPONENT = 16.0


class Network(Inputs):
    """One thread's memory for judging moves. Threads share the weights."""

    weights: Weights
    trust: float  # how much the critic's odds add to a preference
    mixes: bool  # whether a move is drawn by lot, or the most preferred is taken
    scales: Grid[np.int32]  # as in `Layout`
    last_stage: int
    positions: Weights  # by viewer: the sum of the rows that its values pick
    game: int  # in which they were seen
    viewers: int  # a bit for each that has seen a position of that game
    # How the latest position differed from its viewer's last, or else from nothing.
    is_afresh: bool
    updated: Row[np.uint32]  # the inputs
    old_values: Row[np.int64]
    n_updated: Index
    pieces: Weights
    # By legal move.
    odds: Row[np.float64]  # of winning, as logarithms
    preferences: Row[np.float64]
    policy: Row[np.float64]  # after `find_policy`: the chance of being drawn
    work: int  # in inputs weighed


def new_network(layout: Layout, weights: Weights, trust: float, *, mixes: bool) -> Network:
    n_inputs, viewers = len(layout.scales), layout.seats if layout.tracked else 1
    return Network(
        version=layout.version,
        first=layout.first,
        changes=np.zeros(n_inputs, np.int64),
        changed=np.zeros(2 * n_inputs, np.uint32),
        weights=weights,
        trust=trust,
        mixes=mixes,
        scales=layout.scales,
        last_stage=layout.last_stage,
        values=np.zeros((viewers, n_inputs), np.int64),
        tracked=np.zeros((viewers, layout.tracked), np.int16),
        positions=new_weights(viewers),
        updated=np.zeros(2 * n_inputs, np.uint32),
        old_values=np.zeros(2 * n_inputs, np.int64),
        pieces=new_weights(min(layout.most_moves, MOST_PIECES)),
        **{name: np.zeros(layout.most_moves) for name in ("odds", "preferences", "policy")},
    )


def network_for(player: Checkpoint, engine: Engine) -> Network:
    """A network for one thread, which plays as a checkpoint does."""
    layout, weights = _decoded(player.has_actor, tuple(player.weights.items()), engine)
    return new_network(layout, weights, player.trust, mixes=player.mixes)


@lru_cache(16)
def _decoded(
    has_actor: bool, texts: tuple[tuple[str, str], ...], engine: Engine
) -> tuple[Layout, Weights]:
    layout = Layout(engine) if has_actor else Layout(engine, INPUT_VERSIONS[0])
    return layout, layout.weights(layout.deltas(dict(texts)))


@entry_point
def judge_moves(net: Network, state: Any) -> None:
    """Give each legal move its odds and its preference. Only the critic judges a first part."""
    see_position(net, state)
    if state.stage < net.last_stage:
        appraise_first_parts(state, net, net.odds)
        for move in range(state.n_moves):
            net.preferences[move] = net.trust * net.odds[move]
        return
    for move in range(state.n_moves):
        note_move(state, move, net)
        odds, liking = outputs_from(net, with_changes(net, row(net.positions, net.viewer)))
        net.odds[move], net.preferences[move] = odds, liking + net.trust * odds


@entry_point
def chances_of_moves(net: Network, state: Any) -> None:
    """Put the mover's chance of winning after each legal move in `net.odds`.

    The preferences rank moves better than the critic does, so none is given more than the best.
    """
    judge_moves(net, state)
    best = 0
    for move in range(signed(state.n_moves)):
        best = move if net.preferences[move] > net.preferences[best] else best
    most = net.odds[best]
    for move in range(state.n_moves):
        net.odds[move] = chance_from(min(net.odds[move], most))


@compiled
def chosen_move(net: Network, state: State, rng: Stream) -> int:
    """The move that the player makes. The moves must have been judged."""
    if not net.mixes:
        return best_move(net, state, rng)
    find_policy(net, state)
    return drawn_move(net, state, fraction(rng))


@compiled
def best_move(net: Network, state: State, rng: Stream) -> int:
    """The most preferred move. Of equal moves, each is as likely as the next."""
    most, ties, best = -np.inf, 0, 0
    for move in range(state.n_moves):
        preference = net.preferences[move]
        best = either(preference > most, move, best)
        ties, most = ties * (preference <= most) + (preference >= most), max(most, preference)
    skip = below(rng, ties)
    while skip:
        best += 1
        skip -= net.preferences[best] == most
    return best


@compiled
def find_policy(net: Network, state: State) -> None:
    """Turn the preferences into chances of being drawn, by the softmax function."""
    most, whole = -np.inf, 0.0
    for move in range(state.n_moves):
        most = max(most, net.preferences[move])
    for move in range(state.n_moves):
        top, bottom = exponential(net.preferences[move] - most)
        net.policy[move] = top / bottom
        whole += net.policy[move]
    for move in range(state.n_moves):
        net.policy[move] *= 1 / whole


@compiled
def drawn_move(net: Network, state: State, lot: float) -> int:
    """The move on which a number from 0 to 1 falls, when each has its share by the policy."""
    drawn = 0
    for move in range(signed(state.n_moves) - 1):
        lot -= net.policy[unsigned(move)]
        drawn += lot >= 0
    return drawn


@compiled
def exponential(power: float) -> tuple[float, float]:
    """Two numbers whose ratio is e to a power. A library's `exp` may differ between processors."""
    part = min(max(power, -LARGEST_EXPONENT), LARGEST_EXPONENT) / LARGEST_EXPONENT
    up, down = 12 + part * (part + 6), 12 + part * (part - 6)  # their ratio is about exp(part)
    up, down = up * up, down * down
    up, down = up * up, down * down
    up, down = up * up, down * down
    return up * up, down * down


@compiled
def chance_from(odds: float) -> float:
    """The logistic curve."""
    top, bottom = exponential(odds)
    return top / (top + bottom)


@compiled
def see_position(net: Network, state: Any) -> None:
    """Bring the mover's values, and the sum of their rows, up to date."""
    if net.tracked.shape[1]:
        turn_to_mover(net, state)
    else:
        net.is_afresh = True
        for place in range(net.n_updated):
            net.values[0, net.updated[place]] = 0
    note_all_of_position(state, net)
    sums = row(net.weights, BIAS) if net.is_afresh else row(net.positions, net.viewer)
    values, n_updated = net.values[net.viewer], unsigned(0)
    for place in range(net.n_changed):
        number = net.changed[place]
        old, change, net.changes[number] = values[number], net.changes[number], 0
        net.updated[n_updated], net.old_values[n_updated] = number, old
        n_updated += unsigned(change != 0)
        values[number] = old + change
        sums = with_change(net, sums, number, old, change)
    net.work += net.n_changed
    net.n_updated, net.n_changed = n_updated, 0
    set_row(net.positions, net.viewer, sums)


@compiled
def turn_to_mover(net: Network, state: State) -> None:
    """Take up the mover's last position. Each game starts afresh, so that none affects another."""
    if net.game != state.games_begun:
        net.game, net.viewers = state.games_begun, 0
    net.viewer, net.is_afresh = state.seat, net.viewers >> state.seat & 1 == 0
    net.viewers |= 1 << state.seat
    if net.is_afresh:
        values, tracked = net.values[net.viewer], net.tracked[net.viewer]
        for number in range(len(values)):
            values[number] = 0
        for place in range(len(tracked)):
            tracked[place] = 0


@compiled
def with_changes(net: Network, sums: Any) -> Any:
    """Add the rows for what has been changed since the position was seen, and forget that."""
    values = net.values[net.viewer]
    for place in range(net.n_changed):
        number = net.changed[place]
        change, net.changes[number] = net.changes[number], 0
        sums = with_change(net, sums, number, values[number], change)
    net.work += net.n_changed
    net.n_changed = 0
    return sums


@compiled
def with_change(net: Network, sums: Any, number: int, value: int, change: int) -> Any:
    new = row_at(net, number, value + change)
    return sums + (new - row_at(net, number, value) if value else new)


@compiled
def outputs_from(net: Network, sums: Any) -> tuple[float, float]:
    """The critic's output and the actor's, from their hidden layers."""
    net.work += 1
    critic, actor = half_totals(where_positive(sums, sums) * row(net.weights, OUTPUT))
    return float(critic), float(actor)


@appraise.of(Network)
def odds_after_changes(net: Network) -> float:
    return outputs_from(net, with_changes(net, row(net.positions, net.viewer)))[0]


@keep_piece.of(Network)
def sum_piece(net: Network, piece: int) -> None:
    set_row(net.pieces, piece, with_changes(net, row(net.weights, NOTHING)))


@appraise_pieces.of(Network)
def odds_after_pieces(net: Network, first: int, second: int, third: int) -> float:
    sums = row(net.pieces, first) + row(net.pieces, second) + row(net.pieces, third)
    return outputs_from(net, sums + row(net.positions, net.viewer))[0]


@compiled
def row_at(net: Network, number: int, value: int) -> Any:
    lower, part = level_at(net, number, value)
    if part == 0:
        return row(net.weights, lower)
    return row(net.weights, lower) * (1 - part) + row(net.weights, lower + 1) * part


@compiled
def level_at(net: Network, number: int, value: int) -> tuple[int, float]:
    """The row of the level at or below a value, and how far the value is on the way to the next."""
    scale = net.scales[number]
    if unsigned(value) <= unsigned(min(scale[1], EXACT)):
        return scale[2] + value, 0.0
    value = min(max(value, scale[0]), scale[1])
    level, part = level_of(abs(value))
    return (scale[2 + (value < 0)] + level) * (level > 0), part
