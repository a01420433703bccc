"""Bots of every strength, in the places where people played."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.stats.testers import Moments, moments_of, per_game
from analysis.store.reader import StoredRun
from assay.runner.evaluator import Evaluator
from assay.runner.jobs import decision_cost
from assay.runner.reserved import BASELINE_SEED
from assay.runner.resumption import playable
from assay.runner.training import with_training
from sim.errors import AssayError
from sim.files.sources import has_run
from sim.model.plan import TRAINED, Arm, is_person
from strategies.catalogue import built_ins_of
from strategies.specs import check_stored, read_strategy

RUNGS = ("random", "novice", "greedy", "careful", TRAINED)
MOST_GAMES, FEWEST_GAMES = 4000, 100
# A rung's budget is counted in decisions, so that its figures are the same on any computer.
MOST_DECISIONS = 2_000_000
PLAIN_PYTHON_COST = 100  # how many compiled decisions one in plain Python counts as


def play_rungs(arms: Sequence[Arm]) -> dict[str, list[dict[str, Moments]]]:
    """By rung and arm, what its games give for each figure that people's can."""
    available = built_ins_of(arms[0].variant.game.name)
    return {rung: [_stand_in(rung, arm) for arm in arms] for rung in RUNGS if rung in available}


def rungs_without_trust(run: StoredRun) -> dict[str, list[dict[str, Moments]]]:
    """Empty if that would run code from the database that this program has not run anyway."""
    (arm,) = run.plan.arms
    bots = [spec for spec in arm.strategies if not is_person(spec)]
    files = filter(None, [arm.variant.game.file, *arm.variant.house_rules])
    if all(has_run(file.source, file.path) for file in files) and all(s.built_in for s in bots):
        with suppress(AssayError):
            for spec in bots:
                check_stored(spec, trust_source=False)
            return play_rungs([playable(run, arm, trust_source=True)])
    return {}


def _stand_in(rung: str, people: Arm) -> dict[str, Moments]:
    bot = read_strategy(rung, people.variant, Path())
    bots = replace(people, strategies=tuple(bot if is_person(s) else s for s in people.strategies))
    bots = with_training(bots) if rung == TRAINED else bots
    with Evaluator(BASELINE_SEED, threads=1, keeps_rows=True) as evaluator:
        first = range(math.ceil(FEWEST_GAMES / bots.rotations))
        games = evaluator.games(bots, first)
        cost = games["decisions"].mean() * decision_cost(evaluator.job(bots), PLAIN_PYTHON_COST)
        deals = int(min(MOST_GAMES, MOST_DECISIONS / max(cost, 1))) // bots.rotations
        if rest := range(first.stop, deals):
            more = evaluator.games(bots, rest)
            games = {name: np.concatenate([games[name], more[name]]) for name in games}
    return {name: moments_of(values) for name, values in per_game(games, people).items()}
