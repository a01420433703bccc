"""Takes the most points now, with ties broken at random."""

from sim.play.state import LegalMoves, SeatView
from sim.play.streams import Stream
from strategies.kit import Params

VERSION = 1


def choose(view: SeatView, moves: LegalMoves, params: Params, rng: Stream) -> int:
    if moves.goal >= 0:
        return moves.goal
    points = moves.points
    most = ties = best = 0
    for i in range(moves.scoring):
        is_better = points[i] > most
        best += is_better * (i - best)
        ties = ties * (not is_better) + (points[i] >= most)
        most = max(most, points[i])
    if most == 0:
        return rng.integers(len(points))
    skip = rng.integers(ties)
    while skip:
        best += 1
        skip -= points[best] == most
    return best
