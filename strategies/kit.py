"""What the built-in strategies share."""

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Row
from sim.play.streams import Stream, below

Params = Row[np.float64]
# The best move so far, its worth, and how many moves have been worth as much.
Best = tuple[int, float, int]
NONE_YET: Best = (-1, -np.inf, 0)


@compiled
def better_of(best: Best, move: int, worth: float, rng: Stream) -> Best:
    """Keep the better move. Of equal moves, each is as likely to be kept in the end."""
    kept, most, ties = best
    if worth > most or kept < 0:
        return move, float(worth), 1
    if worth < most:
        return best
    return (move if below(rng, ties + 1) == 0 else kept), most, ties + 1


@compiled
def weigh(features: Row[np.float64], weights: Params) -> float:
    """The sum of each feature times its weight."""
    worth = 0.0
    for i in range(len(weights)):
        worth += features[i] * weights[i]
    return worth
