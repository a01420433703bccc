"""Self-play, and the gradients that follow from it.

The critic learns by temporal differences, TD(λ), after Sutton: each move's chance of winning is
drawn towards that of the same seat's next decision, and its last one towards the result.

The actor learns by the policy gradient, with a reward for entropy. Each move that was made is set
against one other that could have been, and is preferred more if it did better than expected.
"""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, entry_point, signed, unsigned
from sim.compiled.structs import Index, Row, Struct
from sim.compiled.vectors import by_half, row, set_row, where_positive
from sim.model.reserved import TRAINING_SEED
from sim.play.inputs import note_move
from sim.play.results import result_of
from sim.play.state import State
from sim.play.steps import deal, list_legal, make
from sim.play.streams import Stream, below, fraction, restart
from strategies.learning.denial import Denial, avoid_denied, is_denied
from strategies.learning.layout import BIAS, NOTHING, OUTPUT, Weights, new_weights
from strategies.learning.network import (
    Network,
    chance_from,
    chosen_move,
    drawn_move,
    find_policy,
    judge_moves,
    level_at,
    with_changes,
)

MOST_STEPS = 1024
USUAL_ENTRIES = 100  # of a step
WORK_OF_ASKING = 40  # as many inputs could be weighed in the time that the rules take
ACTOR_GAIN = 4  # of its gradients, beside the critic's
# A step's three lists of entries: its position, the move made, and the other move.
POSITION, MADE, OTHER, LISTS = range(4)


class Learner(Struct):
    """One share of the self-play, with the steps that it has yet to learn from."""

    net: Network
    rival: Network  # plays the other seats, and learns nothing
    magnet: Network  # an earlier copy of `net`
    pull: float  # how much of the magnet's preferences the entropy is measured from
    seatings: Row[np.int64]  # the seats that `net` plays, a bit for each; deals take them in turn
    own_seats: int
    denial: Denial  # what `net` must do without
    rng: Stream
    first_deal: Index
    games: Index
    decisions: Index  # that it has learned from
    exploration: float  # the chance of a random move
    entropy: float  # what variety is worth, in chances of winning
    trace: float  # λ: how much of a step's error is passed on to the seat's step before it
    gradients: Weights
    uses: Row[np.float32]  # by row
    trust_gradient: float
    # By step.
    seat: Row[np.int64]
    is_afresh: Row[np.uint8]  # whether its position's list is whole, or has only the changes
    chance: Row[np.float64]  # of winning, after the move made
    expected: Row[np.float64]  # the same, before the move was drawn
    surprise: Row[np.float64]  # how much less than usual the move was preferred
    others: Row[np.float64]  # the chance that another would have been drawn
    odds_gap: Row[np.float64]  # between the move made and the other
    first_entry: Row[np.int64]  # by step and list
    sums: Weights  # by step and list: the hidden layers
    steps: Index
    # By entry: a row of weights, and how much of it a list has.
    rows: Row[np.uint32]
    amounts: Row[np.float32]
    # By seat.
    targets: Row[np.float64]
    later_gradients: Weights  # summed over its later steps, which a change in its position is in
    later_steps: Row[np.float32]


def new_learner(net: Network, seats: int, **fields: Any) -> Learner:
    entries = USUAL_ENTRIES * MOST_STEPS + 10 * len(net.changed)
    by_step = ("chance", "expected", "surprise", "others", "odds_gap")
    return Learner(
        net=net,
        rng=Stream(),
        seat=np.zeros(MOST_STEPS, np.int64),
        **{name: np.zeros(MOST_STEPS) for name in by_step},
        first_entry=np.zeros(LISTS * MOST_STEPS + 1, np.int64),
        sums=new_weights(LISTS * MOST_STEPS),
        rows=np.zeros(entries, np.uint32),
        amounts=np.zeros(entries, np.float32),
        is_afresh=np.zeros(MOST_STEPS, np.uint8),
        targets=np.zeros(seats),
        later_gradients=new_weights(seats),
        later_steps=np.zeros(seats, np.float32),
        **fields,
    )


@entry_point
def practise(learner: Learner, state: Any, work: int) -> None:
    """Play on until so much work is done. A game that is under way goes on at the next call."""
    net, rival = learner.net, learner.rival
    net.work = 0
    net.viewers = learner.magnet.viewers = 0  # their sums are of the old weights
    while net.work < work:
        if state.is_over:
            restart(learner.rng, TRAINING_SEED, 0, learner.first_deal + learner.games)
            deal(state, TRAINING_SEED, learner.first_deal + learner.games)
            learner.own_seats = learner.seatings[learner.games % unsigned(len(learner.seatings))]
            learner.games += 1
        list_legal(state)
        if state.n_moves == 1 and not net.last_stage:
            move = 0
        elif learner.own_seats >> state.seat & 1:
            move = explore(learner, state)
        else:
            judge_moves(rival, state)
            move = chosen_move(rival, state, learner.rng)
            net.work, rival.work = net.work + rival.work, 0
        make(state, move)
        net.work += WORK_OF_ASKING
        is_full = learner.first_entry[LISTS * learner.steps] > USUAL_ENTRIES * MOST_STEPS
        if state.is_over or learner.steps == MOST_STEPS or is_full:
            learn(learner, state)


@compiled
def explore(learner: Learner, state: Any) -> int:
    """Draw a move by the policy, or now and then at random, and record the step."""
    net, step = learner.net, learner.steps
    judge_moves(net, state)
    if learner.denial.is_on:
        avoid_denied(learner.denial, net, state)
    find_policy(net, state)
    move = drawn_move(net, state, fraction(learner.rng))
    is_random = fraction(learner.rng) < learner.exploration
    if is_random:
        at_random = below(learner.rng, state.n_moves)
        is_barred = learner.denial.is_on and is_denied(learner.denial, state, at_random)
        move = move if is_barred else at_random
    if learner.pull:
        subtract_magnet(learner, state)
    expected = usual = 0.0
    for each in range(state.n_moves):
        expected += net.policy[each] * chance_from(net.odds[each])
        usual += net.policy[each] * net.preferences[each]
    if state.stage == 0:
        learner.expected[step] = expected
    if state.stage == net.last_stage:
        others, net.policy[move] = 1 - net.policy[move], 0
        other = drawn_move(net, state, others * fraction(learner.rng))
        # Only the critic learns from a random move, since it is no sample of the policy.
        others = 0.0 if is_random else others
        learner.seat[step], learner.chance[step] = state.seat, chance_from(net.odds[move])
        learner.surprise[step], learner.others[step] = usual - net.preferences[move], others
        learner.odds_gap[step] = net.odds[move] - net.odds[other]
        list_position(learner)
        list_move(learner, state, move, MADE)
        list_move(learner, state, other, OTHER)
        learner.steps += 1
        learner.decisions += 1
    return move


@compiled
def subtract_magnet(learner: Learner, state: Any) -> None:
    """Measure the preferences from the magnet's, so that entropy draws the policy towards it.

    This is the magnetic mirror descent of Sokota and others.
    """
    net, magnet = learner.net, learner.magnet
    judge_moves(magnet, state)
    for move in range(state.n_moves):
        net.preferences[move] -= learner.pull * magnet.preferences[move]


@compiled
def list_position(learner: Learner) -> None:
    net, at = learner.net, LISTS * learner.steps + POSITION
    entry, values = learner.first_entry[at], net.values[net.viewer]
    learner.is_afresh[learner.steps] = net.is_afresh
    for place in range(net.n_updated):
        number = net.updated[place]
        entry = list_change(learner, entry, number, net.old_values[place], values[number])
    learner.first_entry[at + 1] = entry


@compiled
def list_move(learner: Learner, state: Any, move: int, which: int) -> None:
    net, at = learner.net, LISTS * signed(learner.steps) + which
    entry = learner.first_entry[at]
    note_move(state, move, net)
    for place in range(net.n_changed):
        number = net.changed[place]
        old = net.values[net.viewer, number]
        entry = list_change(learner, entry, number, old, old + net.changes[number])
    set_row(learner.sums, at, with_changes(net, row(net.positions, net.viewer)))
    learner.first_entry[at + 1] = entry


@compiled
def list_change(learner: Learner, entry: int, number: int, old: int, new: int) -> int:
    entry = list_input(learner, entry, number, new, 1.0)
    return list_input(learner, entry, number, old, -1.0) if old else entry


@compiled
def list_input(learner: Learner, entry: int, number: int, value: int, sign: float) -> int:
    """List the one or two rows that an input's value picks, and return the next free entry."""
    lower, part = level_at(learner.net, number, value)
    at = unsigned(entry)
    learner.rows[at], learner.amounts[at] = lower, sign * (1 - part)
    if part == 0:
        return entry + (value != 0)
    learner.rows[at + unsigned(1)], learner.amounts[at + unsigned(1)] = lower + 1, sign * part
    return entry + 2


@compiled
def learn(learner: Learner, state: State) -> None:
    """Add up the gradients, last step first. If the game goes on, its estimates are targets."""
    for seat in range(state.seats):
        learner.targets[seat] = result_of(state, seat)
    for step in range(0 if state.is_over else learner.steps):
        learner.targets[learner.seat[step]] = learner.chance[step]
    for step in range(signed(learner.steps) - 1, -1, -1):
        target, expected = learner.targets[learner.seat[step]], learner.expected[step]
        error = target - learner.chance[step]
        learner.targets[learner.seat[step]] = expected + learner.trace * error
        advantage = target - expected + learner.entropy * learner.surprise[step]
        push = ACTOR_GAIN * advantage * learner.others[step]
        learner.trust_gradient += push * learner.odds_gap[step]
        made = move_gradient(learner, LISTS * step + MADE, by_half(error, push), 1.0)
        other = move_gradient(learner, LISTS * step + OTHER, by_half(0.0, -push), 0.0)
        add_position_gradient(learner, step, made + other)
    learner.steps = learner.net.viewers = 0


@compiled
def add_position_gradient(learner: Learner, step: int, gradient: Any) -> None:
    seat = learner.seat[step]
    gradient, steps = gradient + row(learner.later_gradients, seat), learner.later_steps[seat] + 1
    add_gradient(learner, LISTS * step + POSITION, gradient, steps)
    if learner.is_afresh[step]:
        set_row(learner.gradients, BIAS, row(learner.gradients, BIAS) + gradient)
        learner.uses[BIAS] += steps
        gradient, steps = row(learner.net.weights, NOTHING), 0
    set_row(learner.later_gradients, seat, gradient)
    learner.later_steps[seat] = steps


@compiled
def move_gradient(learner: Learner, at: int, errors: Any, use: float) -> Any:
    """Add the gradient for one move's rows, and return that of its hidden layers."""
    gradients, sums = learner.gradients, row(learner.sums, at)
    set_row(gradients, OUTPUT, row(gradients, OUTPUT) + where_positive(sums, sums) * errors)
    gradient = where_positive(sums, row(learner.net.weights, OUTPUT) * errors)
    add_gradient(learner, at, gradient, use)
    return gradient


@compiled
def add_gradient(learner: Learner, at: int, gradient: Any, use: float) -> None:
    """Add a gradient to each row of one list."""
    gradients, uses = learner.gradients, learner.uses
    for entry in range(unsigned(learner.first_entry[at]), unsigned(learner.first_entry[at + 1])):
        number, amount = learner.rows[entry], learner.amounts[entry]
        set_row(gradients, number, row(gradients, number) + gradient * amount)
        uses[number] += amount * np.float32(use)
