"""Greedy, but follows the rule sheet's tip: no low oxide that the next player can upgrade."""

from sim.compiled.jit import compiled
from sim.games.casino.engine import CasinoEngine
from sim.games.casino.recipes import CAPTURE, TRAIL
from sim.games.casino.view import CasinoMoves, CasinoView
from sim.model.plan import StrategySpec
from sim.play.streams import Stream
from strategies.built_in.casino.odds import Odds, count_cards, new_odds, upgrade_threat
from strategies.kit import NONE_YET, Params, better_of

VERSION = 1
PARAMS = {
    "risk": {
        "default": 0.5,
        "low": 0,
        "high": 1,
        "help": "It puts off a capture if the chance of an upgrade next turn is above this.",
    },
}
(RISK,) = range(len(PARAMS))


def new_scratch(spec: StrategySpec, engine: CasinoEngine) -> Odds:
    return new_odds(engine)


def choose(view: CasinoView, moves: CasinoMoves, params: Params, rng: Stream, scratch: Odds) -> int:
    count_cards(scratch, view)
    best, put_off = NONE_YET, -1
    for move, points in enumerate(moves.points):
        score = float(points)
        if moves.kind[move] == CAPTURE and is_rash(view, moves, move, params[RISK], scratch):
            score = -1.0
            if put_off < 0 or points > moves.points[put_off]:
                put_off = move
        elif moves.kind[move] == TRAIL and put_off >= 0 and share_a_card(moves, move, put_off):
            # Trailing that card would hand over the very capture that it is waiting with.
            score = -0.5
        best = better_of(best, move, score, rng)
    return best[0]


@compiled
def is_rash(view: CasinoView, moves: CasinoMoves, move: int, risk: float, odds: Odds) -> bool:
    """Whether the next player's chance of upgrading this capture is above `risk`."""
    # The dealer's opening costs no card and cannot be put off.
    if view.turn == 0 or view.scores[view.seat] + moves.points[move] >= view.target:
        return False
    chance, _ = upgrade_threat(odds, moves.substance[move])
    return bool(chance > risk)


@compiled
def share_a_card(moves: CasinoMoves, first: int, second: int) -> bool:
    shared = 0
    for element in range(moves.from_hand.shape[1]):
        shared += moves.from_hand[first, element] * moves.from_hand[second, element]
    return shared > 0
