"""Baselines: bots of every strength that stand in for people, to compare their games with.

The database and the JSON call them `rungs`.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.stats.testers import Moments, moments_of, per_game
from analysis.store.reader import StoredRun
from assay.runner.evaluator import Evaluator
from assay.runner.resumption import playable
from assay.runner.training import with_one_player
from sim.errors import AssayError
from sim.files.sources import has_run
from sim.model.plan import TRAINED, Arm, is_person
from sim.model.reserved import BASELINE_SEED
from strategies.catalogue import built_ins_of
from strategies.jobs import decision_cost
from strategies.specs import check_stored, read_strategy

BASELINES = ("random", "novice", "greedy", "careful", TRAINED)
MOST_GAMES, FEWEST_GAMES = 4000, 100
# A baseline's budget is counted in decisions, so that its figures are the same on any computer.
MOST_DECISIONS = 2_000_000
PLAIN_PYTHON_COST = 100  # how many compiled decisions one in plain Python counts as


def play_baselines(arms: Sequence[Arm]) -> dict[str, list[dict[str, Moments]]]:
    """By baseline and arm, the moments of each figure that people's games can also give."""
    available = built_ins_of(arms[0].variant.game.name)
    return {
        name: [_play_baseline(name, arm) for arm in arms] for name in BASELINES if name in available
    }


def baselines_without_trust(run: StoredRun) -> dict[str, list[dict[str, Moments]]]:
    """A stored run's baselines, or {} if they would need stored code that is not yet trusted."""
    (arm,) = run.plan.arms
    bots = [spec for spec in arm.strategies if not is_person(spec)]
    files = arm.variant.code_files
    if all(has_run(file.source, file.path) for file in files) and all(s.built_in for s in bots):
        with suppress(AssayError):
            for spec in bots:
                check_stored(spec, trust_source=False)
            return play_baselines([playable(run, arm, trust_source=True)])
    return {}


def _play_baseline(name: str, people: Arm) -> dict[str, Moments]:
    """Play an arm with the named bot in every person's seat, and give each figure's moments."""
    bot = read_strategy(name, people.variant, Path())
    bots = replace(people, strategies=tuple(bot if is_person(s) else s for s in people.strategies))
    if name == TRAINED:
        bots = with_one_player(bots)
    with Evaluator(BASELINE_SEED, threads=1, keeps_rows=True) as evaluator:
        first = range(math.ceil(FEWEST_GAMES / bots.rotations))
        games = evaluator.games(bots, first)
        cost = games["decisions"].mean() * decision_cost(evaluator.job(bots), PLAIN_PYTHON_COST)
        deals = int(min(MOST_GAMES, MOST_DECISIONS / max(cost, 1))) // bots.rotations
        if rest := range(first.stop, deals):
            more = evaluator.games(bots, rest)
            games = {column: np.concatenate([games[column], more[column]]) for column in games}
    figures = per_game(games, people).items()
    return {name: moments_of(values, bots.rotations, bots.trainings) for name, values in figures}
