"""Bots of every strength, in the places where people played."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.stats.testers import Moments, moments_of, per_game
from analysis.store.reader import StoredRun
from assay.runner.jobs import job_maker
from assay.runner.resumption import playable
from assay.runner.training import with_training
from sim.errors import AssayError
from sim.files.sources import has_run
from sim.model.plan import TRAINED, Arm, is_person
from sim.play.dealer import Dealer
from strategies.catalogue import built_ins_of
from strategies.specs import check_stored, read_strategy

RUNGS = ("random", "novice", "greedy", "careful", TRAINED)
SEED = -3  # which no run can have
GAMES = 4000
SECONDS = 3.0  # after which a slow opponent's games so far must do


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
    table = Dealer(job_maker(SEED)(bots))
    parts = [table.play(deals).games for deals in _batches(GAMES // bots.rotations)]
    games = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return {name: moments_of(values) for name, values in per_game(games, people).items()}


def _batches(deals: int) -> Iterator[range]:
    done, started = 0, time.monotonic()
    while done < deals and (done < 8 or time.monotonic() - started < SECONDS):
        batch = range(done, min(2 * done + 2, deals))
        yield batch
        done = batch.stop
