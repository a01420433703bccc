"""Plays any legal move, each as likely as the next."""

from sim.play.state import LegalMoves, SeatView
from sim.play.streams import Stream
from strategies.kit import Params

VERSION = 1


def choose(view: SeatView, moves: LegalMoves, params: Params, rng: Stream) -> int:
    return rng.integers(moves.options or len(moves.points))
