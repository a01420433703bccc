"""Takes the most points now, with ties broken at random."""

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Row
from sim.play.state import BELOW_ANY_SCORE, LegalMoves, SeatView
from sim.play.streams import Stream
from strategies.kit import Params

VERSION = 1


def choose(view: SeatView, moves: LegalMoves, params: Params, rng: Stream) -> int:
    if moves.goal >= 0:
        return moves.goal
    points = moves.points
    if moves.scoring == 0:
        return rng.integers(len(points))
    best, most, ties = survey(points, moves.scoring)
    if most <= 0:
        best, most, ties = survey(points, len(points))
    # Walk on to a random one of the tied moves.
    skip = rng.integers(ties)
    while skip:
        best += 1
        skip -= points[best] == most
    return best


@compiled
def survey(points: Row[np.int32], n: int) -> tuple[int, int, int]:
    """The first of n moves with the most points, those points, and how many moves have them."""
    best, most, ties = 0, BELOW_ANY_SCORE, 0
    for i in range(n):
        is_better = points[i] > most
        best += is_better * (i - best)
        ties = ties * (not is_better) + (points[i] >= most)
        most = max(most, points[i])
    return best, most, ties
