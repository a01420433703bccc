"""Playing the lab's present design in the background. A newer design cancels the older work."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.games import analysis_of, default_thresholds
from analysis.report.advice import say_failure, say_remedy
from analysis.report.faults import find_faults
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from assay.design.designs import Design
from assay.laboratory.folder import PlannedDraft
from assay.laboratory.panels import figures_panel
from assay.laboratory.stand_ins import with_stand_ins
from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan, taught_like
from assay.runner.training_queue import training_threads
from assay.search.advice.search import seek_advice
from assay.terminal import Watch, log
from sim.errors import AssayError
from sim.model.plan import Arm
from sim.model.totals import Totals, as_stored

# The first batch of deals, and how many times larger the total is after each further batch.
FIRST_DEALS, GROWTH = 64, 4
# Figures are first shown after this many deals or this much time, whichever comes first.
ENOUGH_DEALS, PATIENCE_SECONDS = 4000, 0.2
# Stand-ins play no more deals than this, and begin no new batch after this much time.
PREVIEW_DEALS, PREVIEW_SECONDS = 16_384, 0.5
LOOK_SECONDS = 0.2  # between two checks for changed files


class OutdatedError(Exception):
    """Cancels the work on a task, since a newer one has come."""


@dataclass(frozen=True, eq=False)
class Task:
    """A design to evaluate, beside the pinned one."""

    planned: PlannedDraft
    pinned: Design | None  # on the same deals; None if there is no other design to compare with
    wants_advice: bool = False

    @property
    def design(self) -> Design:
        return self.planned.design


class EvaluationThread:
    """The thread that evaluates the latest task, and hands its figures to `publish`.

    It also calls `look_at_files` several times a second, whether or not it has work.
    """

    def __init__(
        self, publish: Callable[..., None], look_at_files: Callable[[], None], threads: int | None
    ) -> None:
        self._publish, self._look_at_files, self._threads = publish, look_at_files, threads
        self._task: Task | None = None
        self._arms: dict[Design, Arm] = {}  # of the latest task, with trained players
        self._evaluator = Evaluator(0, threads)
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
        """Raise if a newer task has come, as one does when a file has changed."""
        if time.monotonic() - self._last_look > LOOK_SECONDS:
            self._last_look = time.monotonic()
            self._look_at_files()
        if self._wake.is_set():
            raise OutdatedError

    def _status(self, task: Task, words: str, done: float | None = None) -> None:
        self._check()
        self._publish(task, status={"words": words, "done": done and round(done, 2)})

    def _do(self, task: Task) -> None:
        """Show a design's figures as they sharpen, first with stand-ins if players must learn."""
        designs = [*filter(None, [task.pinned]), task.design]
        if self._evaluator.seed != task.design.seed:
            self._evaluator = Evaluator(task.design.seed, self._threads)
        plans = {
            each: TrainingPlan.of([each.arm], each.seed)
            for each in designs
            if each not in self._arms
        }
        with training_threads(self._threads):
            if not all(plan.is_cached for plan in plans.values()):
                self._preview(task, designs)
            self._arms = {each: self._arms[each] for each in designs if each in self._arms}
            for design, plan in plans.items():
                (self._arms[design],) = plan.trained_arms(watch=self._learning(task, design))
        arms, wanted = {each: self._arms[each] for each in designs}, task.planned.plan.deals[0]
        with self._evaluator:
            for deals, totals in self._batches(arms, wanted):
                self._show(task, self._figures(task, arms, totals), deals / wanted)
        if task.wants_advice:
            self._advise(task, self._figures(task, arms, {task.design: totals[task.design]}))

    def _preview(self, task: Task, designs: Sequence[Design]) -> None:
        """Show figures of players who need no long training. Both designs get such players."""
        trained = [self._arms[each] for each in (*designs, *self._arms) if each in self._arms]
        arms: dict[Design, Arm] = {}
        for design in designs:
            similar = [*arms.values(), *trained]
            arms[design] = with_stand_ins(design.arm, similar, self._learning(task, design))
        started = time.monotonic()
        with self._evaluator:
            for _, totals in self._batches(arms, min(task.planned.plan.deals[0], PREVIEW_DEALS)):
                panel = figures_panel(self._figures(task, arms, totals), has_stand_ins=True)
                status = {"words": "Still learning these rules", "done": None}
                self._publish(task, figures=panel | {"is_final": False}, status=status, fault=None)
                if time.monotonic() - started > PREVIEW_SECONDS:
                    break

    def _learning(self, task: Task, design: Design) -> Watch:
        """What shows on the page how far a design's players have come."""
        whose = "these rules" if design is task.design else "the pinned rules"
        return lambda done, total: self._status(
            task, f"Still learning {whose}", done / (total or 1)
        )

    def _batches(
        self, arms: Mapping[Design, Arm], wanted: int
    ) -> Iterator[tuple[int, dict[Design, Totals]]]:
        """Play a run's first deals in growing batches. Yields the deals and totals to show."""
        *_, edited = arms.values()
        started = time.monotonic()
        deals = min(max(len(self._evaluator.cached_deals(edited)), FIRST_DEALS), wanted)
        while True:
            totals = {design: self._totals(arm, deals, wanted) for design, arm in arms.items()}
            if deals >= min(ENOUGH_DEALS, wanted) or time.monotonic() - started > PATIENCE_SECONDS:
                yield deals, totals
            if deals == wanted:
                return
            deals = min(deals * GROWTH, wanted)

    def _totals(self, arm: Arm, deals: int, most: int) -> Totals:
        """An arm's totals on so many deals, or on up to `most` if it has played more already."""
        deals = min(max(deals, len(self._evaluator.cached_deals(arm))), most)
        return self._evaluator.totals([arm], range(deals), self._check)[0]

    def _figures(
        self, task: Task, arms: Mapping[Design, Arm], totals: Mapping[Design, Totals]
    ) -> RunFigures:
        figures = []
        for number, design in enumerate(totals):
            name = "now" if design is task.design else "pinned"
            arm = replace(arms[design], number=number, variant_name=name)
            figures.append(ArmFigures(arm, as_stored(totals[design])))
        study = task.planned.study
        thresholds = default_thresholds().changed(study.thresholds).ignoring(study.ignore)
        return RunFigures(figures, thresholds)

    def _show(self, task: Task, run: RunFigures, done: float) -> None:
        panel = figures_panel(run) | {"is_final": done == 1}
        status = None if done == 1 else {"words": "Provisional, and sharpening", "done": done}
        self._publish(task, figures=panel, status=status, fault=None)

    def _advise(self, task: Task, run: RunFigures) -> None:
        """Search for advice on the design's findings, and publish it."""
        variant = task.planned.variant
        faults = analysis_of(variant.game).all_faults
        advice = seek_advice(
            replace(task.planned.plan, arms=[taught_like(task.planned.arm, run.arms[0].arm)]),
            {(name, variant.rules[name]): file for name, file in variant.originals.items()},
            find_faults(run, faults),
            run.thresholds,
            self._threads,
            lambda done, total: self._status(task, "Testing changes", done / (total or 1)),
        )
        names = {fault.id: fault.name for fault in faults}
        told: list[dict[str, Any]] = [
            {"finding": each.finding, "text": say_remedy(each, names), "set": each.set}
            for each in advice.remedies
        ]
        unhelped = [fault for fault in advice.examined if all(fault != r["finding"] for r in told)]
        told += [{"finding": fault, "text": say_failure(advice.tried)} for fault in unhelped]
        self._publish(task, advice=told, status=None)
