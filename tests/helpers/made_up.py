"""Arms whose totals and challenges are made up, so that nothing is compiled or played."""

from dataclasses import replace

import numpy as np

from analysis.games import default_thresholds
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from assay.design.grids import LineUp
from sim.games import find_game
from sim.model.knowledge import (
    BEST_RESPONSE,
    Challenge,
    Checkpoint,
    MatchRecord,
    Share,
    knowledge_of,
    rules_digest,
)
from sim.model.plan import Arm
from sim.model.totals import BUCKETS, WHOLE_WIN, Count
from tests.helpers.own_games import toy


def share(mean, reach=0.01):
    return Share(mean=mean, low=mean - reach, high=mean + reach)


def challenged(wins, fair=0.5, reach=0.01, by=BEST_RESPONSE, team="", **details):
    match = MatchRecord(by=by, team=team, wins=share(wins, reach), fair=fair, games=1000)
    return Challenge(matches=[match], **details)


HOLDS = challenged(0.5)


def game_with(flags, declared=""):
    return toy(f"from assay.kit import Factions\n{declared}\ndel Factions", flags=flags)


def figures_of(game, players="random", challenges=(HOLDS,), digest=None, **counters):
    """An arm of 100 games in each bucket. A counter is given for one bucket, or for each.

    A trained strategy has a player for each of the challenges.
    """
    variant = find_game(game).variant({})
    totals = {}
    for name, given in ({"games": 100, "deals": 100} | counters).items():
        by_key = given if isinstance(given, dict) else {"": given}
        values = [np.broadcast_to(each, BUCKETS) for each in by_key.values()]
        totals[name] = Count(tuple(map(str, by_key)), np.column_stack(values))
    told = {"game": "toy", "changes": {}, "effort": 1, "games": 1, "weights": {}}
    told["rules_digest"] = digest or rules_digest(variant, {})
    knowledge = knowledge_of([Checkpoint(**told, challenge=c).as_text() for c in challenges])
    line_up = tuple(
        replace(spec, knowledge=knowledge) if spec.built_in == "trained" else spec
        for spec in LineUp(tuple(players.split())).seated(variant)
    )
    return ArmFigures(Arm(0, variant, line_up), totals)


def run_of(*arms):
    return RunFigures(arms, default_thresholds())


def measured(fault, *arms):
    return fault.read(run_of(*arms), arms[0])


def seat_wins(*wins):
    return {seat: won * WHOLE_WIN for seat, won in enumerate(wins)}
