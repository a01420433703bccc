"""Self-play, and the gradients that follow from it.

Each move's chance of winning is drawn towards that of the same seat's best next move, and its last
one towards the result. This is temporal-difference learning, TD(λ), after Sutton.
"""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, entry_point
from sim.compiled.structs import Index, Row, Struct
from sim.compiled.vectors import row, set_row, where_positive
from sim.model.reserved import TRAINING_SEED
from sim.play.inputs import note_move
from sim.play.results import result_of
from sim.play.state import State
from sim.play.steps import deal, list_legal, make
from sim.play.streams import Stream, below, fraction, restart
from strategies.learning.layout import BIAS, OUTPUT, Weights, new_weights
from strategies.learning.network import (
    Network,
    best_move,
    chance_from,
    judge_moves,
    odds_from,
    rows_around,
    with_changes,
)

LAMBDA = 0.5  # how much of a move's error is passed on to the seat's move before it
MOST_STEPS = 1024
USUAL_INPUTS = 100  # of a step
WORK_OF_ASKING = 40  # as many inputs could be weighed in the time that the rules take


class Learner(Struct):
    """One share of the self-play, with the moves that it has yet to learn from."""

    net: Network
    rng: Stream
    gradients: Weights  # of the error, by weight
    uses: Row[np.float32]  # by row
    deal: Index
    deal_step: Index
    last_stage: int
    exploration: float  # the chance of a random move
    # By step.
    seat: Row[np.int64]
    chance: Row[np.float64]  # of the move made
    best_chance: Row[np.float64]
    sums: Weights
    first_entry: Row[np.int64]
    steps: Index
    # An entry for each input that a step used.
    numbers: Row[np.uint32]
    values: Row[np.int64]
    # Room to work in.
    targets: Row[np.float64]  # by seat
    changes: Row[np.int64]  # by input


def new_learner(net: Network, seats: int, **fields: Any) -> Learner:
    entries = USUAL_INPUTS * MOST_STEPS + len(net.values)
    return Learner(
        net=net,
        rng=Stream(),
        seat=np.zeros(MOST_STEPS, np.int64),
        chance=np.zeros(MOST_STEPS),
        best_chance=np.zeros(MOST_STEPS),
        sums=new_weights(MOST_STEPS),
        first_entry=np.zeros(MOST_STEPS + 1, np.int64),
        numbers=np.zeros(entries + 1, np.uint32),
        values=np.zeros(entries + 1, np.int64),
        changes=np.zeros_like(net.changes),
        targets=np.zeros(seats),
        **fields,
    )


@entry_point
def practise(learner: Learner, state: Any, work: int) -> None:
    """Play on until so much work is done. A game that is under way goes on at the next call."""
    net = learner.net
    net.work = 0
    while net.work < work:
        if state.is_over:
            restart(learner.rng, TRAINING_SEED, 0, learner.deal)
            deal(state, TRAINING_SEED, learner.deal)
            learner.deal += learner.deal_step
        list_legal(state)
        judge_moves(net, state)
        move = best_move(net, state, learner.rng)
        if state.stage == 0:
            learner.best_chance[learner.steps] = chance_from(net.odds[move])
        if fraction(learner.rng) < learner.exploration:
            move = below(learner.rng, state.n_moves)
        if state.stage == learner.last_stage:
            record_move(learner, state, move)
        make(state, move)
        net.work += WORK_OF_ASKING
        is_full = learner.first_entry[learner.steps] > USUAL_INPUTS * MOST_STEPS
        if state.is_over or learner.steps == MOST_STEPS or is_full:
            learn(learner, state)


@compiled
def record_move(learner: Learner, state: State, move: int) -> None:
    """Record a move for the next update. Clears the position's cached features."""
    net, step = learner.net, learner.steps
    note_move(state, move, net)
    entry, n_changed = learner.first_entry[step], net.n_changed
    for place in range(n_changed):
        learner.changes[net.changed[place]] = net.changes[net.changed[place]]
    sums = with_changes(net, row(net.position, 0))
    set_row(learner.sums, step, sums)
    learner.seat[step], learner.chance[step] = state.seat, chance_from(odds_from(net, sums))
    for place in range(net.n_in_use + n_changed):
        number = net.in_use[place] if place < net.n_in_use else net.changed[place - net.n_in_use]
        value = net.values[number] + learner.changes[number]
        net.values[number] = learner.changes[number] = 0
        learner.numbers[entry], learner.values[entry] = number, value
        entry += value != 0
    learner.first_entry[step + 1] = entry
    learner.steps += 1


@compiled
def learn(learner: Learner, state: State) -> None:
    """Add up the gradients, last step first. If the game goes on, its estimates are targets."""
    gradients, output = learner.gradients, row(learner.net.weights, OUTPUT)
    for seat in range(state.seats):
        learner.targets[seat] = result_of(state, seat)
    for step in range(0 if state.is_over else learner.steps):
        learner.targets[learner.seat[step]] = learner.chance[step]
    for step in range(learner.steps - 1, -1, -1):
        seat, sums = learner.seat[step], row(learner.sums, step)
        error = learner.targets[seat] - learner.chance[step]
        learner.targets[seat] = learner.best_chance[step] + LAMBDA * error
        set_row(gradients, OUTPUT, row(gradients, OUTPUT) + where_positive(sums, sums) * error)
        gradient = where_positive(sums, output * error)
        add_gradient(learner, BIAS, gradient, 1.0)
        for entry in range(learner.first_entry[step], learner.first_entry[step + 1]):
            lower, upper, part = rows_around(
                learner.net, learner.numbers[entry], learner.values[entry]
            )
            add_gradient(learner, lower, gradient, 1 - part)
            if part:
                add_gradient(learner, upper, gradient, part)
    learner.steps = 0


@compiled
def add_gradient(learner: Learner, number: int, gradient: Any, share: float) -> None:
    set_row(learner.gradients, number, row(learner.gradients, number) + gradient * share)
    learner.uses[number] += share
