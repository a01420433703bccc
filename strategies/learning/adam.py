"""The optimiser, which turns gradients into better weights by Adam (Kingma and Ba)."""

import math

import numpy as np

from sim.compiled.jit import compiled, entry_point
from sim.compiled.lanes import aligned
from sim.compiled.structs import Cube, Grid, Row, Struct
from sim.compiled.vectors import WIDTH, row, set_row, square_root
from strategies.learning.layout import (
    BIAS,
    FIRST_LEVEL,
    NOTHING,
    OUTPUT,
    Layout,
    Weights,
    new_weights,
)

# A row that is nearly always in use sees the most noise, so it moves this many times slower.
DAMPING = 10
BIAS_RATE_FACTOR, OUTPUT_RATE_FACTOR = 0.2, 0.3
# Adam's two rates of forgetting, and the gradient below which it takes smaller steps.
MEAN_RATE, SQUARE_RATE, SMALL_GRADIENT = 0.1, 0.01, 0.05
# Keeps what is seldom used from dwindling into numbers so small that processors are slow on them.
DENORMAL_GUARD = 1e-12


class Adam(Struct):
    """The weights that are being learned, and each share's gradients for the next step."""

    weights: Weights
    deltas: Weights
    before: Row[np.int64]  # as in `Layout`
    gradients: Cube[np.float32]  # by share
    uses: Grid[np.float32]  # by share and row
    was_used: Row[np.uint8]  # by row; most rows never are, and are skipped
    means: Weights
    squares: Weights
    bias_shift: Weights


class ScalarAdam:
    """Adam for one number."""

    def __init__(self) -> None:
        self._mean = self._square = 0.0

    def step(self, gradient: float) -> float:
        """The number's change, at a learning rate of 1."""
        self._mean += MEAN_RATE * (gradient - self._mean)
        self._square += SQUARE_RATE * (gradient * gradient - self._square)
        return self._mean / (math.sqrt(self._square) + SMALL_GRADIENT)


def new_adam(layout: Layout, deltas: Weights, shares: int) -> Adam:
    rows = len(deltas)
    return Adam(
        weights=layout.weights(deltas),
        deltas=deltas,
        before=np.array(layout.before, np.int64),
        gradients=aligned(np.zeros((shares, rows, WIDTH), np.float32)),
        uses=np.zeros((shares, rows), np.float32),
        was_used=(np.arange(rows) < FIRST_LEVEL).astype(np.uint8),
        means=new_weights(rows),
        squares=new_weights(rows),
        bias_shift=new_weights(1),
    )


@entry_point
def adam_step(adam: Adam, learning_rate: float) -> None:
    """Update the weights, and clear the gradients.

    Each row is moved as if it were centred on its mean use, and the bias makes up for that. Rows
    that are always in use would otherwise push hidden units off for good.
    """
    weights, deltas, zeros = adam.weights, adam.deltas, row(adam.weights, NOTHING)
    gather(adam)
    for number in range(len(weights) - 1, NOTHING, -1):
        if adam.was_used[number]:
            move_row(adam, number, learning_rate)
            set_row(adam.gradients[0], number, zeros)
            adam.uses[0, number] = 0
    set_row(deltas, BIAS, row(deltas, BIAS) + row(adam.bias_shift, 0))
    set_row(adam.bias_shift, 0, zeros)
    for number in range(BIAS, len(weights)):
        if adam.was_used[number] or (adam.before[number] and adam.was_used[number - 1]):
            set_row(weights, number, row(weights, adam.before[number]) + row(deltas, number))


@compiled
def gather(adam: Adam) -> None:
    """Add all shares into the first, and each level's gradient to that of the level below."""
    gradients, uses, zeros = adam.gradients, adam.uses, row(adam.weights, NOTHING)
    for share in range(1, len(uses)):
        for number in range(uses.shape[1]):
            uses[0, number] += uses[share, number]
            uses[share, number] = 0
    for number in range(uses.shape[1] - 1, NOTHING, -1):
        if adam.was_used[number] or uses[0, number] != 0:
            below, whole = adam.before[number], row(gradients[0], number)
            for share in range(1, len(uses)):
                whole = whole + row(gradients[share], number)
                set_row(gradients[share], number, zeros)
            set_row(gradients[0], number, whole)
            set_row(gradients[0], below, row(gradients[0], below) + whole)
            uses[0, below] += uses[0, number]
            adam.was_used[number] = adam.was_used[below] = 1


@compiled
def move_row(adam: Adam, number: int, learning_rate: float) -> None:
    uses = adam.uses[0]
    use = np.float32(max(uses[number], 0) / max(uses[BIAS], 1) * (number >= FIRST_LEVEL))
    own = BIAS_RATE_FACTOR if number == BIAS else OUTPUT_RATE_FACTOR if number == OUTPUT else 1.0
    step = np.float32(learning_rate * own / (1 + DAMPING * use))
    sums, common = row(adam.gradients[0], number), row(adam.gradients[0], BIAS)
    gradient = sums - common * use + DENORMAL_GUARD
    mean, square = row(adam.means, number), row(adam.squares, number)
    mean = mean + (gradient - mean) * MEAN_RATE
    square = square + (gradient * gradient - square) * SQUARE_RATE
    change = mean * step / (square_root(square) + SMALL_GRADIENT)
    set_row(adam.means, number, mean)
    set_row(adam.squares, number, square)
    set_row(adam.deltas, number, row(adam.deltas, number) + change)
    set_row(adam.bias_shift, 0, row(adam.bias_shift, 0) - change * use)
