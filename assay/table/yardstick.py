"""People's games beside the same line-up with a strategy in each person's place."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis.figures import ArmFigures
from assay.playing import job_maker
from assay.table.people import USUAL_OPPONENT, is_person
from sim.arms import Arm
from sim.chunks import Table
from sim.review.estimates import Estimate
from sim.totals import Totals, add_totals
from strategies.specs import read_strategy

GAMES = 4000
SECONDS = 3.0  # after which a slow strategy's games so far must do
METRICS = ("turns", "scoring_rate", "lead_changes", "margin")


def stand_in_games(arm: Arm, seed: int) -> ArmFigures:
    stand_in = read_strategy(USUAL_OPPONENT, arm.variant, Path())
    bots = replace(arm, strategies=tuple(stand_in if is_person(s) else s for s in arm.strategies))
    table = Table(job_maker(seed)(bots))
    totals: Totals = {}
    done, wanted, started = 0, -(-GAMES // bots.rotations), time.monotonic()
    while done < wanted and time.monotonic() - started < SECONDS:
        deals = range(done, min(done + done // 2 + 2, wanted))
        totals = add_totals(totals, table.play(deals).totals)
        done = deals.stop
    return ArmFigures(bots, totals)


def side_by_side(people: ArmFigures, bots: ArmFigures, names: Sequence[str]) -> list[list[str]]:
    """Rows of a label, the people's figure and the stand-ins'."""
    rows = []
    for place, spec in enumerate(people.arm.strategies):
        if is_person(spec):
            wins = (figures.strategy_wins()[place] for figures in (people, bots))
            rows.append([f"{names[place]}'s share of wins", *map(_with_interval, wins)])
    for name in METRICS:
        values = (figures.metric(name) for figures in (people, bots))
        rows.append([people.metrics[name].label, *map(_with_interval, values)])
    return rows


def _with_interval(estimate: Estimate) -> str:
    return estimate.in_full() + " (no interval)" * (estimate.low is None)
