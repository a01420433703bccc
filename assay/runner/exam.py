"""The exam of a newly trained player: its wins against greedy players, on fresh deals."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import Ratio
from analysis.stats.testers import sides_of_seats
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import Checkpoint, TeamRecord, WinRecord, is_examined_by_team
from sim.model.metrics import WIN_RATE
from sim.model.plan import TRAINED, Arm
from sim.model.reserved import EXAM_SEED
from sim.model.totals import Columns
from strategies.evaluator import LocalEvaluator
from strategies.specs import read_strategy

EXAM_DEALS = 2000  # at effort 1
FEWEST_EXAM_DEALS = 100


def examine(
    variant: Variant, restrictions: Restrictions, knowledge: Checkpoint, threads: int
) -> WinRecord:
    """The share of games that a newly trained player wins against greedy ones."""
    learner, greedy = (
        replace(read_strategy(name, variant, Path()), restrictions=restrictions)
        for name in (TRAINED, "greedy")
    )
    learner = replace(learner, knowledge=knowledge.as_text())
    deals = range(max(int(EXAM_DEALS * min(knowledge.effort, 1)), FEWEST_EXAM_DEALS))

    def with_learners(places: Container[int]) -> Arm:
        line_up = tuple(learner if place in places else greedy for place in range(variant.seats))
        return Arm(0, variant, line_up)

    by_team = is_examined_by_team(variant)
    with LocalEvaluator(
        EXAM_SEED, threads, keeps_rows=by_team, stops_endless_games=True
    ) as evaluator:
        if by_team:
            arms = with_learners([0]), with_learners([])
            own, usual = (wins_by_team(arm, evaluator.games(arm, deals)) for arm in arms)
            return _record_by_team(variant, own, usual)
        arms = with_learners(variant.sides[0]), with_learners([])
        figures = ArmFigures(arms[0], evaluator.totals(arms[:1], deals)[0])
        if variant.is_cooperative:
            greedy_table = ArmFigures(arms[1], evaluator.totals(arms[1:], deals)[0])
            return WinRecord(**_gain(*(f.ratio(WIN_RATE.name) for f in (figures, greedy_table))))
    return WinRecord(**_fields(figures.strategy_wins()[0], figures.fair_share))


def wins_by_team(arm: Arm, games: Columns) -> list[Ratio]:
    """For each team, the wins of the line-up's first strategy while it is in that team."""
    variant, seats = arm.variant, np.arange(arm.variant.seats)[:, None]
    # These are by seat and game, and `is_in` is by team first.
    is_in = sides_of_seats(games, variant) == np.arange(len(variant.game.teams))[:, None, None]
    has_won = (games["winners"].astype(np.int64) >> seats & 1).astype(bool)
    is_own = (seats + games["game"]) % arm.rotations == 0
    share = 1 / np.maximum((is_in & has_won).any(axis=1).sum(axis=0), 1)

    def by_deal(values: np.ndarray) -> np.ndarray:
        return np.asarray(values.sum(axis=0).reshape(-1, arm.rotations).sum(axis=1))

    deals = np.ones(len(games["game"]) // arm.rotations)
    return [
        Ratio(by_deal(seated * has_won * share), by_deal(seated), deals, is_share=True)
        for seated in is_in & is_own
    ]


def _record_by_team(variant: Variant, own: list[Ratio], greedy: list[Ratio]) -> WinRecord:
    def overall(teams: list[Ratio]) -> Ratio:
        top, bottom = np.sum([(team.top, team.bottom) for team in teams], axis=0)
        return replace(teams[0], top=top, bottom=bottom)

    teams = [
        TeamRecord(team=name, **_gain(wins, usual))
        for name, wins, usual in zip(variant.game.teams, own, greedy, strict=True)
        if wins.bottom.any() and usual.bottom.any()
    ]
    return WinRecord(**_gain(overall(own), overall(greedy)), teams=teams)


def _gain(wins: Ratio, greedy: Ratio) -> dict[str, Any]:
    """A record's fields. The interval is that of the gain, since greedy's wins are measured too."""
    fair = greedy.estimate().value
    return _fields(wins.minus(greedy).plus(fair), fair)


def _fields(wins: Estimate, fair: float) -> dict[str, Any]:
    return {"mean": wins.value, "low": wins.low or 0, "high": wins.high or 1, "fair": fair}
