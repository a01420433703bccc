"""Stored runs as versions of one design: side by side for `compare`, and as a list for `runs`."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl

from analysis.report.changes import changes_between
from analysis.report.privacy import without_folders
from analysis.report.replays import ReplaySet
from analysis.report.review import Review
from analysis.stats.comparisons import RUNS, RunFigures
from analysis.stats.figures import ArmFigures
from analysis.store.database import Database
from analysis.store.queries import frame_of
from analysis.store.reader import LIST_RUNS, StoredRun
from assay.results import Results
from assay.versions.pairing import common_places, paired_arms
from sim.errors import AssayError
from sim.model.game import Variant
from sim.model.plan import Arm, has_people
from sim.words import counted, listing

HEADLINES = dict.fromkeys(("turns", "scoring_rate", "first_seat_wins", "win_rate"), pl.Float64)
MOST_CHANGES = 3


class Versions(Results):
    """The results of several runs side by side. Differences are from the first run."""

    def __init__(self, runs: Sequence[Results]) -> None:
        self._database, self._runs = runs[0]._database, runs
        self._paired = paired_arms([each._stored for each in runs])
        self._stored, self._figures = _side_by_side(
            [(each._stored, each._figures) for each in runs], self._paired
        )
        *earlier, last = (str(each.run) for each in runs)
        self._file_label = f"runs-{'-'.join(earlier[:20])}-and-{last}"

    @cached_property
    def _review(self) -> Review:
        review = super()._review
        left_out = [
            f"{counted(len(run._stored.plan.arms) - len(arms), 'arm')} of run {run.run}"
            for run, arms in zip(self._runs, self._paired, strict=True)
            if len(arms) < len(run._stored.plan.arms)
        ]
        if not left_out:
            return review
        warning = f"This compares only what the runs share, and leaves out {listing(left_out)}."
        return replace(review, warnings=[warning, *review.warnings])

    @property
    def _repeat_commands(self) -> list[str]:
        return [command for each in self._runs for command in each._repeat_commands]

    def _rows_of(self, table: str, order: str) -> pl.DataFrame:
        numbers = [each.run for each in self._runs]
        return self.sql(f"FROM {table} WHERE run IN {numbers} ORDER BY run, {order}")

    def _gallery(self) -> ReplaySet:
        return ReplaySet([], "Example games are in each run's own report.")


def _side_by_side(
    runs: Sequence[tuple[StoredRun, RunFigures]], paired: Sequence[Sequence[Arm]]
) -> tuple[StoredRun, RunFigures]:
    """The runs as one, in which the run is what varies. `paired` has the arms to take from each."""
    stored = [run for run, _ in runs]
    first, last = stored[0], stored[-1]
    places = common_places(paired)
    arms: list[ArmFigures] = []
    labels: list[str] = []
    # Drafts of a designer's game may have different counters.
    shared = set.intersection(*({m.name for m in run.plan.game.metrics} for run in stored))
    for (run, its), taken in zip(runs, paired, strict=True):
        label = run.name or f"run {run.number}"
        while label in labels:
            label += " again"
        labels.append(label)
        for number, template in zip((arm.number for arm in taken), places, strict=True):
            own = its.all_arms[number]
            arm = replace(
                template,
                number=len(arms),
                variant=_with_metrics(own.arm.variant, shared),
                strategies=own.arm.strategies,
                varied={RUNS: label, **template.varied},
            )
            arms.append(replace(own, arm=arm))
    plan = replace(
        last.plan,
        arms=[each.arm for each in arms],
        deals=[
            run.plan.deals[arm.number]
            for run, taken in zip(stored, paired, strict=True)
            for arm in taken
        ],
        title=f"{first.plan.game.title}: {listing(labels, most=4)}",
        command="\n".join(run.plan.command for run in stored),
        study="",
    )
    if len(paired[-1]) < len(last.plan.arms):  # its advice may be for an arm that is left out
        plan = replace(plan, settings=plan.settings.model_copy(update={"advice": None}))
    status = next((run.status for run in stored if run.status != "complete"), "complete")
    thresholds = runs[0][1].thresholds.ignoring(last.plan.settings.ignore)
    return replace(last, plan=plan, status=status), RunFigures(arms, thresholds)


def _with_metrics(variant: Variant, names: Container[str]) -> Variant:
    """The variant with only those of its game's metrics that are named."""
    metrics = tuple(metric for metric in variant.game.metrics if metric.name in names)
    if len(metrics) == len(variant.game.metrics):
        return variant
    return replace(variant, game=replace(variant.game, metrics=metrics))


def history(database: Database) -> pl.DataFrame:
    """Each run, its main variant's figures, and what changed since its parent or the one before."""
    main_arms: dict[int, Arm] = {}  # by run
    latest: dict[str, Arm] = {}  # by game
    rows: list[dict[str, Any]] = []
    with database.reading():
        runs = frame_of(database, LIST_RUNS)
        for number in runs["run"]:
            rows.append({"changes": "damaged"})
            with suppress(AssayError):
                results = Results(database, number)
                run, parent = without_folders(results._figures), results._stored.plan.origin.parent
                arm = (run.main.base if run.arms else run.all_arms[0]).arm
                game = arm.variant.game.name
                before = latest.get(game) if parent is None else main_arms.get(parent)
                main_arms[number] = latest[game] = arm
                rows[-1] = {"changes": _changes_in_brief(before, arm), **_headlines(run)}
    return runs.hstack(pl.DataFrame(rows, {"changes": pl.String, **HEADLINES}))


def _changes_in_brief(before: Arm | None, arm: Arm) -> str:
    """What sets an arm apart from an earlier one, or else from the game's defaults."""
    variant = arm.variant
    if before:
        changes = changes_between(before, arm)
    else:
        options = [key for key in variant.changed_options if key not in arm.varied]
        changes = [variant.game.options.phrase(key, variant.rules[key]) for key in options]
    if arm.varied:
        changes.insert(0, f"varies {listing(arm.varied)}")
    if has_people(arm):
        changes = ["played by people", *(c for c in changes if not c.startswith("players:"))]
    if len(changes) > MOST_CHANGES:
        changes[MOST_CHANGES:] = [f"{len(changes) - MOST_CHANGES:,} more"]
    return "; ".join(changes)


def _headlines(run: RunFigures) -> dict[str, float | None]:
    """The main variant's figures, without any that does not apply to its game."""
    if not run.arms:
        return {}
    main = run.main.base
    means = {name: main.metric(name).mean for name in ("turns", "scoring_rate", "win_rate")}
    if not main.arm.variant.is_cooperative:
        means["first_seat_wins"] = main.seat_wins()[0].mean
    return {name: mean for name, mean in means.items() if run.applies(name)}
