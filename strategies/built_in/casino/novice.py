"""Knows only some substances, overlooks some of those, and takes the best that it sees."""

import numpy as np

from sim.compiled.structs import Row, Struct
from sim.games.casino.engine import CasinoEngine
from sim.games.casino.formulas import atoms_of
from sim.games.casino.view import CasinoMoves, CasinoView
from sim.model.plan import StrategySpec
from sim.play.streams import Stream
from strategies.kit import NONE_YET, Params, better_of

VERSION = 1
PARAMS = {
    "knows": {
        "default": 60,
        "low": 0,
        "high": 10_000,
        "whole": True,
        "help": "How many substances it knows: those with the fewest and commonest cards.",
    },
    "overlooks": {
        "default": 0.2,
        "low": 0,
        "high": 1,
        "help": "The chance that it misses a substance that it knows and could make.",
    },
}
# Parameters whose value is a file, read like the component that is named.
LISTS = {
    "list": {
        "component": "substances",
        "help": "The substances that it knows, in place of `knows`: school, full, or a file.",
    },
}
KNOWS, OVERLOOKS = range(len(PARAMS))
MISSED = -(1 << 40)  # the score of a move that it has not seen


class Knowledge(Struct):
    """Which substances the novice knows."""

    known: Row[np.uint8]  # by substance


def new_scratch(spec: StrategySpec, engine: CasinoEngine) -> Knowledge:
    """Work out which substances the novice knows. The engine hands that to `choose`."""
    chemistry = engine.chemistry
    if "list" in spec.lists:
        taught = {frozenset(atoms_of(formula).items()) for formula in spec.lists["list"]}
        known = [frozenset(atoms_of(formula).items()) in taught for formula in chemistry.formulas]
        return Knowledge(known=np.array(known, np.uint8))
    # How unlikely each substance's cards are to be drawn: more and rarer cards make it obscure.
    rarity = -np.log(chemistry.counts.clip(1) / chemistry.counts.sum())
    obscurity = (chemistry.atoms @ rarity).round(6)
    # Anyone can tell that a lone card is a substance.
    is_lone = chemistry.sizes == 1
    rank = np.argsort(np.argsort(np.where(is_lone, np.inf, obscurity), kind="stable"))
    return Knowledge(known=(is_lone | (rank < spec.params["knows"])).astype(np.uint8))


def choose(
    view: CasinoView, moves: CasinoMoves, params: Params, rng: Stream, scratch: Knowledge
) -> int:
    best, last, is_seen = NONE_YET, -1, False
    for move, substance in enumerate(moves.substance):
        # A move that makes no substance, such as a trail, has −1 and is never missed.
        # The ways to make one substance are listed together, and are seen or missed together.
        if substance >= 0 and substance != last:
            last, is_seen = (
                substance,
                scratch.known[substance] > 0 and rng.random() >= params[OVERLOOKS],
            )
        # A missed move is played only when the rules leave nothing else.
        score = moves.points[move] if substance < 0 or is_seen else MISSED
        best = better_of(best, move, float(score), rng)
    return best[0]
