"""Playing the design in hand, in the background. A newer design cancels the older work."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.games import analysis_of, default_thresholds
from analysis.report.advice import say_failure, say_remedy
from analysis.report.faults import find_faults
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from assay.laboratory.designs import Design
from assay.laboratory.panels import figures_panel
from assay.runner.jobs import job_maker
from assay.runner.training import with_training
from assay.search.advice.trials import seek_advice
from assay.terminal import log
from sim.errors import AssayError
from sim.model.plan import Arm
from sim.model.totals import Totals, add_totals, as_stored
from sim.play.workers import Threads, play_in_order

FIRST_DEALS, GROWTH = 64, 4
# The first figures wait for so many deals, or for so long.
ENOUGH_DEALS, PATIENCE_SECONDS = 4000, 0.2
LOOK_SECONDS = 0.2


class OutdatedError(Exception):
    pass


@dataclass
class Series:
    """An arm's games so far: the very deals that a run of it would play."""

    arm: Arm
    deals: int = 0
    totals: Totals = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Task:
    design: Design
    pinned: Design | None  # with the same players; None if it is the same design
    wants_advice: bool = False


class Bench:
    def __init__(
        self, publish: Callable[..., None], look_at_files: Callable[[], None], threads: int | None
    ) -> None:
        self._publish, self._look_at_files, self._threads = publish, look_at_files, threads
        self._task: Task | None = None
        self._series: dict[Design, Series] = {}
        self._wake, self._is_closed, self._last_look = threading.Event(), False, 0.0
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def take(self, task: Task) -> None:
        self._task = task
        self._wake.set()

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()
        self._thread.join(2)

    def _work(self) -> None:
        while not self._is_closed:
            if not self._wake.wait(LOOK_SECONDS):
                self._look_at_files()
                continue
            self._wake.clear()
            if (task := self._task) and not self._is_closed:
                try:
                    self._do(task)
                except OutdatedError:
                    pass
                except Exception as error:  # the lab must outlive any one design
                    if not isinstance(error, AssayError):
                        log.exception("The lab failed on this design.")
                    self._publish(task, fault=str(error) or repr(error), status=None)

    def _check(self) -> None:
        if time.monotonic() - self._last_look > LOOK_SECONDS:
            self._last_look = time.monotonic()
            self._look_at_files()
        if self._wake.is_set():
            raise OutdatedError

    def _status(self, task: Task, words: str, done: float | None = None) -> None:
        self._check()
        self._publish(task, status={"words": words, "done": done and round(done, 2)})

    def _do(self, task: Task) -> None:
        designs = [*filter(None, [task.pinned]), task.design]
        self._series = {each: self._series.get(each) or self._begin(task, each) for each in designs}
        wanted, started = task.design.plan.deals[0], time.monotonic()
        deals = min(max(self._series[task.design].deals, FIRST_DEALS), wanted)
        with closing(
            Threads(job_maker(task.design.plan.seed, keeps_rows=False), self._threads)
        ) as workers:
            while True:
                for series in self._series.values():
                    for chunk in play_in_order(
                        workers, [(series.arm, range(series.deals, deals))], self._check
                    ):
                        series.totals = add_totals(series.totals, chunk.totals)
                        series.deals = chunk.deals.stop
                        self._check()
                if (
                    deals >= min(ENOUGH_DEALS, wanted)
                    or time.monotonic() - started > PATIENCE_SECONDS
                ):
                    self._show(task, deals / wanted)
                if deals == wanted:
                    break
                deals = min(deals * GROWTH, wanted)
        if task.wants_advice:
            self._advise(task)

    def _begin(self, task: Task, design: Design) -> Series:
        def learning(done: int, total: int | None) -> None:
            whose = "these rules" if design is task.design else "the pinned rules"
            self._status(task, f"Still learning {whose}", done / (total or 1))

        return Series(with_training(design.arm, self._threads, learning))

    def _run(self, task: Task, *designs: Design) -> RunFigures:
        arms = []
        for number, design in enumerate(designs):
            series, name = self._series[design], "now" if design is task.design else "pinned"
            arm = replace(series.arm, number=number, variant_name=name)
            arms.append(ArmFigures(arm, as_stored(series.totals)))
        return RunFigures(arms, default_thresholds().changed(task.design.study.thresholds))

    def _show(self, task: Task, done: float) -> None:
        panel = figures_panel(self._run(task, *self._series)) | {"is_final": done == 1}
        status = None if done == 1 else {"words": "Provisional, and sharpening", "done": done}
        self._publish(task, figures=panel, status=status, fault=None)

    def _advise(self, task: Task) -> None:
        run, variant = self._run(task, task.design), task.design.variant
        faults = analysis_of(variant.game).all_faults
        advice = seek_advice(
            replace(task.design.plan, arms=[run.arms[0].arm]),
            {(name, variant.rules[name]): file for name, file in variant.originals.items()},
            find_faults(run, faults),
            run.thresholds,
            self._threads,
            lambda done, _: self._status(task, f"Testing changes: {done} so far"),
        )
        names = {fault.id: fault.name for fault in faults}
        told: list[dict[str, Any]] = [
            {"finding": each.finding, "text": say_remedy(each, names), "set": each.set}
            for each in advice.remedies
        ]
        unhelped = [fault for fault in advice.examined if all(fault != r["finding"] for r in told)]
        told += [{"finding": fault, "text": say_failure(advice.tried)} for fault in unhelped]
        self._publish(task, advice=told, status=None)
