"""Takes the most points now, with ties broken at random."""

from sim.state import LegalMoves, SeatView
from sim.streams import Stream
from strategies.kit import Params

VERSION = 1


def choose(view: SeatView, moves: LegalMoves, params: Params, rng: Stream) -> int:
    if moves.goal >= 0:
        return moves.goal
    points = moves.points
    most = 0
    for i in range(len(points)):
        most = max(most, points[i])
    ties = 0
    for i in range(len(points)):
        ties += points[i] == most
    skip = rng.integers(ties)
    for i in range(len(points)):
        skip -= points[i] == most
        if skip < 0:
            break
    return i
