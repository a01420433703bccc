"""Judging the search's choice on fresh deals, and with a stronger player fitted to each design."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analysis.report.page import render_page
from analysis.report.review import Review
from analysis.store.database import Database
from assay.planning import plan_study
from assay.playing import local_workers
from assay.repeating import repeat_command
from assay.results import Results
from assay.running import played_run
from assay.studies import open_study
from assay.terminal import steps_progress
from assay.tuning.bench import Bench, Stage, Trial
from assay.tuning.brief import Brief
from assay.tuning.files import deck_csv, stronger_line_ups, study_toml, with_stronger_player
from assay.tuning.folder import DATABASE, DECK, STUDY, WEIGHTS, SearchFolder
from assay.tuning.goals import Goal, Verdict, estimates_of
from assay.tuning.ranges import default_guard
from assay.tuning.search import Found, shortfall
from sim.arms import Arm, StrategySpec
from sim.review.estimates import Estimate
from sim.runner import available_cores
from strategies.fitting import fit

STRONGER = "refitted careful"


@dataclass(frozen=True)
class Check:
    """One goal or guard, with one table of players."""

    goal: Goal
    arm: Arm
    is_stronger: bool
    before: Sequence[Estimate]
    after: Sequence[Estimate]

    @property
    def verdict(self) -> Verdict:
        return self.goal.verdict(self.after)


@dataclass(frozen=True)
class TradeOff:
    """A design that comes nearer to an unmet goal, and what it gives up for that."""

    goal: Goal
    trial: Trial
    lost: Sequence[Goal]


class CheckedRun(Results):
    """The run of a search's study: the present design's arms, and then the tuned one's."""

    @property
    def review(self) -> Review:
        return self._review

    def page(self, review: Review) -> bytes:
        return render_page(review, self._stored, self._gallery())

    def checks(self, brief: Brief, goals: Sequence[Goal]) -> list[Check]:
        arms, shared = self._figures.all_arms, list(stronger_line_ups(brief))
        before, after = arms[: len(arms) // 2], arms[len(arms) // 2 :]

        def check(goal: Goal, place: int) -> Check:
            was, now = (
                goal.own(estimates_of(arms[place], goal.figure)) for arms in (before, after)
            )
            is_stronger = place >= len(brief.line_ups)
            if is_stronger and goal.is_guard and goal.figure in brief.default_guards:
                # A default guard allows so much change, from wherever these players start.
                goal = default_guard(
                    brief.game, goal.figure, goal.line_up, was[0].value, brief.goals
                )
            return Check(goal, after[place].arm, is_stronger, was, now)

        checks: dict[Any, Check] = {}
        for goal in goals:
            stronger = len(brief.line_ups) + shared.index(with_stronger_player(goal.line_up, ""))
            for place in (brief.line_ups.index(goal.line_up), stronger):
                made = check(goal, place)
                # Goals of several line-ups can come to the same check of the stronger one.
                checks[place, goal.subject, goal.is_guard, made.goal.wanted] = made
        return sorted(checks.values(), key=lambda each: each.is_stronger)


def play_check(
    brief: Brief, changes: Mapping[str, Any], folder: SearchFolder, threads: int | None
) -> CheckedRun:
    """Write the deck, the weights and the study, and play that study as `assay run` would."""
    folder.write(DECK, deck_csv(brief, changes))
    for name, settings in zip(WEIGHTS, ({}, changes), strict=True):
        folder.write(name, _fitted_weights(brief, settings, folder, threads))
    path = folder.write(STUDY, study_toml(brief, changes))
    study = open_study(path)
    plan = plan_study(study, repeat_command(["run", str(path)], {}, study))
    plan = replace(plan, arms=[_with_plain_names(arm) for arm in plan.arms])
    database = Database(folder.path / DATABASE)
    with played_run(plan, database, threads) as number:
        return CheckedRun(database, number)


def _fitted_weights(
    brief: Brief, changes: Mapping[str, Any], folder: SearchFolder, threads: int | None
) -> str:
    key = {"stage": "fit", "changes": changes}
    if not folder.has(key):
        variant, cores = brief.variant(changes), threads or available_cores()
        with steps_progress("Fitting the stronger player") as show:
            folder.store(key, fit(variant, brief.fit_seed, brief.fit_effort, cores, show).as_toml())
    return str(folder.result(key))


def _with_plain_names(arm: Arm) -> Arm:
    """Names without folders. The report pairs arms by their players, so both fits share one."""

    def plain(spec: StrategySpec) -> str:
        if spec.name in WEIGHTS:
            return STRONGER
        return (
            spec.name.removeprefix(f"{Path(spec.path).parent}{os.sep}") if spec.path else spec.name
        )

    return replace(arm, strategies=tuple(replace(s, name=plain(s)) for s in arm.strategies))


def trade_offs(
    brief: Brief, found: Found, checks: Sequence[Check], folder: SearchFolder, threads: int | None
) -> Iterator[TradeOff]:
    """For each goal that the search missed, the designs that came nearest, on the fresh deals."""
    own = {check.goal: check for check in checks if not check.is_stronger}
    fresh = Stage("fresh", 0, brief.check_games / brief.games)
    with local_workers(brief.check_seed, threads) as workers:
        bench = Bench(brief, workers, folder)
        for goal, check in own.items():
            if goal.is_guard or check.verdict != Verdict.UNMET:
                continue
            for trial in filter(None, bench.play(_nearest(goal, brief, found), fresh)):
                lost = [each.goal for each in own.values() if _does_worse(trial, each)]
                if _is_surely_nearer(goal, trial.estimates(goal), check.after):
                    yield TradeOff(goal, trial, lost)


def _does_worse(trial: Trial, chosen: Check) -> bool:
    best_first = [Verdict.MET, Verdict.CLOSE, Verdict.UNMET]
    verdict = chosen.goal.verdict(trial.estimates(chosen.goal))
    return best_first.index(verdict) > best_first.index(chosen.verdict)


def _nearest(goal: Goal, brief: Brief, found: Found) -> list[dict[str, Any]]:
    """The best design for one goal that keeps the guards, and the best of all."""
    ranked = sorted(
        found.rivals, key=lambda trial: (shortfall(trial, [goal]), shortfall(trial, brief.goals))
    )
    guarded = [trial for trial in ranked if not shortfall(trial, found.guards)]
    return list({repr(trial.design): trial.design for trial in guarded[:1] + ranked[:1]}.values())


def _is_surely_nearer(goal: Goal, rival: Sequence[Estimate], chosen: Sequence[Estimate]) -> bool:
    """Whether the rival beats the chosen design even at the best end of that one's intervals."""
    at_best = [
        replace(each, mean=min(max(goal.low, each.low or 0), each.high or 0)) for each in chosen
    ]
    return goal.miss(rival) < goal.miss(at_best)
