"""Helpers that the built-in strategies share: picking the best move, and weighing features.

It has nothing to do with the kit for one-file games. It keeps its name because designers'
strategies that began as copies of built-in ones import it.
"""

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Row
from sim.play.streams import Stream, below

Params = Row[np.float64]  # a strategy's parameters, in the order of its PARAMS
# The best move so far, its score, and how many moves have had that score.
Best = tuple[int, float, int]
NONE_YET: Best = (-1, -np.inf, 0)  # the `Best` to start from


@compiled
def better_of(best: Best, move: int, score: float, rng: Stream) -> Best:
    """The better of `best` and a move with this score.

    Ties are broken at random, so that each of the equal moves is as likely to be kept in the end.
    """
    kept, best_score, ties = best
    if score > best_score or kept < 0:
        return move, float(score), 1
    if score < best_score:
        return best
    return (move if below(rng, ties + 1) == 0 else kept), best_score, ties + 1


@compiled
def weigh(features: Row[np.float64], weights: Params) -> float:
    """The sum of each feature times its weight."""
    score = 0.0
    for i in range(len(weights)):
        score += features[i] * weights[i]
    return score
