"""Playing the lab's present design in the background. A newer design cancels the older work."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.games import analysis_of, default_thresholds
from analysis.report.advice import say_failure, say_remedy
from analysis.report.faults import find_faults
from analysis.stats.comparisons import RUNS, RunFigures
from analysis.stats.figures import ArmFigures
from assay.design.designs import Design
from assay.laboratory.figures_panel import cards_panel, figures_panel, first_figures_panel
from assay.laboratory.folder import PlannedDraft
from assay.laboratory.notes import passing_warnings
from assay.laboratory.stand_ins import with_stand_ins
from assay.runner.card_table import FEWEST_DEALS, card_table, has_card_table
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
ENOUGH_DEALS, PATIENCE_SECONDS = 4000, 0.1
# Stand-ins play no more deals than this, and begin no new batch this long after the first.
PREVIEW_DEALS, PREVIEW_SECONDS = 16_384, 0.5
LOOK_SECONDS = 0.2  # between two checks for changed files
DESIGNS_REMEMBERED = 6  # so that an undo costs no play; each takes megabytes
PINNED, CHANGED = "the pinned design", "this change"  # as sentences name the two


class OutdatedError(Exception):
    """Cancels the work on a task, since a newer one has come."""


class PinnedDesignError(AssayError):
    """It is the pinned design that cannot be played, and not the one in hand."""


@dataclass(frozen=True, eq=False)
class Task:
    """A design to evaluate, beside the pinned one."""

    planned: PlannedDraft
    pinned: Design | None  # on the same deals; None if there is no other design to compare with
    wants_advice: bool = False

    @property
    def design(self) -> Design:
        return self.planned.design

    @property
    def deals(self) -> int:
        return self.planned.plan.deals[0]


@dataclass
class Known:
    """What has been worked out for one design. Totals are by the deals that were wanted."""

    arm: Arm | None = None  # with its own trained players
    stand_ins: Arm | None = None
    totals: dict[int, Totals] = field(default_factory=dict)
    card_tables: dict[int, Totals] = field(default_factory=dict)


class EvaluationThread:
    """The thread that evaluates the latest task, and hands its figures to `publish`.

    It also calls `look_at_files` several times a second, whether or not it has work.
    """

    def __init__(
        self, publish: Callable[..., None], look_at_files: Callable[[], None], threads: int | None
    ) -> None:
        self._publish, self._look_at_files, self._threads = publish, look_at_files, threads
        self._task: Task | None = None
        self._known: dict[Design, Known] = {}  # the most recently used comes last
        self._evaluator = Evaluator(0, threads)
        self._wake, self._is_closed, self._last_look = threading.Event(), False, 0.0
        self._lacks_players: Task | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def take(self, task: Task) -> None:
        self._task = self._lacks_players = task
        self._wake.set()

    def wait_for_players(self, design: Design) -> None:
        """Wait while a design's players are trained here, so that they are not trained twice."""
        while (task := self._lacks_players) and task.design == design and not self._is_closed:
            time.sleep(LOOK_SECONDS / 4)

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
                    self._attempt(task)
                except OutdatedError:
                    pass
                except Exception as error:  # the lab must outlive any one design
                    if not isinstance(error, AssayError) and not self._is_closed:
                        log.exception("The lab failed on this design.")
                    self._publish(task, fault=str(error) or repr(error), status=None)
                self._has_players(task)

    def _attempt(self, task: Task) -> None:
        """Do a task, and pass on its warnings. A pinned design that fails is left out."""
        notes: list[str] = []

        def note(warning: str) -> None:
            notes.append(warning)
            self._publish(task, notes=list(dict.fromkeys(notes)))

        with passing_warnings(note), training_threads(self._threads):
            try:
                self._do(task, [*filter(None, [task.pinned]), task.design])
            except PinnedDesignError as error:
                self._publish(task, pin_fault=f"The pinned design cannot be played. {error}")
                self._do(task, [task.design])

    def _has_players(self, task: Task) -> None:
        if self._lacks_players is task:
            self._lacks_players = None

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

    def _watch(self, task: Task, design: Design, doing: str) -> Watch:
        """What shows on the page how far some work on a design has come."""
        words = f"{doing} {'these' if design is task.design else 'the pinned'} rules"
        return lambda done, total: self._status(task, words, done / total if total else None)

    def _do(self, task: Task, designs: Sequence[Design]) -> None:
        """Show a design's figures as they sharpen, first with stand-ins if players must learn."""
        if self._evaluator.seed != task.design.seed:
            self._evaluator = Evaluator(task.design.seed, self._threads)
        for design in designs:
            self._known[design] = self._known.pop(design, Known())
        self._known = dict(list(self._known.items())[-DESIGNS_REMEMBERED:])
        arms = self._trained(task, designs)
        self._has_players(task)
        untested = [
            design
            for design in designs
            if design.game_file and has_card_table(arms[design]) and task.deals >= FEWEST_DEALS
            if task.deals not in self._known[design].card_tables
        ]
        with self._evaluator:
            for deals, totals in self._batches(task, arms, task.deals):
                if untested and deals >= min(ENOUGH_DEALS, task.deals):
                    self._show(task, self._figures(task, arms, totals), deals, has_cards=False)
                    while untested:
                        self._test_cards(task, untested[-1], arms[untested.pop()])
                self._show(task, self._figures(task, arms, totals), deals, has_cards=not untested)
        for design in designs:
            self._known[design].totals = {task.deals: totals[design]}
        if task.wants_advice:
            self._advise(task, self._figures(task, arms, {task.design: totals[task.design]}))

    def _trained(self, task: Task, designs: Sequence[Design]) -> dict[Design, Arm]:
        """Each design's arm, once its players have learned it. Stand-ins play first."""
        plans = {d: TrainingPlan.of([d.arm], d.seed) for d in designs if not self._known[d].arm}
        if not all(plan.is_cached for plan in plans.values()):
            self._preview(task, designs)
        arms = {}
        for design in designs:
            known, watch = self._known[design], self._watch(task, design, "Still learning")
            with _blaming(task, design):
                arms[design] = known.arm = known.arm or plans[design].trained_arms(watch=watch)[0]
        return arms

    def _preview(self, task: Task, designs: Sequence[Design]) -> None:
        """Show figures of players who need no long training. Both designs get such players."""
        others = [*(self._known[each] for each in designs), *reversed(self._known.values())]
        ready = [
            *filter(None, (k.arm for k in others)),
            *filter(None, (k.stand_ins for k in others)),
        ]
        arms: dict[Design, Arm] = {}
        for design in designs:
            known, watch = self._known[design], self._watch(task, design, "Still learning")
            with _blaming(task, design):
                arm = with_stand_ins(design.arm, [*arms.values(), *ready], watch)
            if not known.stand_ins or known.stand_ins.strategies != arm.strategies:
                known.stand_ins = arm  # otherwise the evaluator may still have its games
            arms[design] = known.stand_ins
        first_shown, status = 0.0, {"words": "Still learning these rules", "done": None}
        with self._evaluator:
            for _, totals in self._batches(task, arms, min(task.deals, PREVIEW_DEALS)):
                panel = first_figures_panel(self._figures(task, arms, totals)) | {"is_final": False}
                self._publish(task, figures=panel, status=status, fault=None)
                first_shown = first_shown or time.monotonic()  # compiling may have come before
                if time.monotonic() - first_shown > PREVIEW_SECONDS:
                    break

    def _test_cards(self, task: Task, design: Design, arm: Arm) -> None:
        """Make the card table that a run of a design would have."""
        watch = self._watch(task, design, "Testing the cards under")
        with _blaming(task, design):
            table = card_table(arm, design.seed, range(task.deals), self._threads, watch=watch)
        self._known[design].card_tables = {task.deals: table}

    def _batches(
        self, task: Task, arms: Mapping[Design, Arm], wanted: int
    ) -> Iterator[tuple[int, dict[Design, Totals]]]:
        """Play a run's first deals in growing batches. Yields the deals and totals to show."""
        done = {
            design: known.totals[wanted]
            for design, known in self._known.items()
            if design in arms and arms[design] is known.arm and wanted in known.totals
        }
        cached = {d: len(self._evaluator.cached_deals(arm)) for d, arm in arms.items()}
        deals = min(wanted if d in done else max(cached[d], FIRST_DEALS) for d in arms)
        started, deals = time.monotonic(), min(deals, wanted)
        while True:
            totals: dict[Design, Totals] = {}
            for design, arm in arms.items():
                own = range(min(max(deals, cached[design]), wanted))
                with _blaming(task, design):
                    totals[design] = done.get(design) or self._totals(arm, own)
            if deals >= min(ENOUGH_DEALS, wanted) or time.monotonic() - started > PATIENCE_SECONDS:
                yield deals, totals
            if deals == wanted:
                return
            deals = min(deals * GROWTH, wanted)

    def _totals(self, arm: Arm, deals: range) -> Totals:
        self._evaluator.prepare([arm])  # on this thread, whose warnings reach the page
        return self._evaluator.totals([arm], deals, self._check)[0]

    def _figures(
        self, task: Task, arms: Mapping[Design, Arm], totals: Mapping[Design, Totals]
    ) -> RunFigures:
        """The designs side by side, as `assay compare` would set two runs."""
        figures, is_pair = [], len(totals) > 1
        for number, design in enumerate(totals):
            known, name = self._known[design], CHANGED if design is task.design else PINNED
            table = known.card_tables.get(task.deals, {}) if arms[design] is known.arm else {}
            arm = replace(arms[design], number=number, varied={RUNS: name} if is_pair else {})
            figures.append(ArmFigures(arm, {**as_stored(totals[design]), **table}))
        study = task.planned.study
        thresholds = default_thresholds().changed(study.thresholds).ignoring(study.ignore)
        return RunFigures(figures, thresholds)

    def _show(self, task: Task, run: RunFigures, deals: int, *, has_cards: bool) -> None:
        """Publish figures. The cards keep their earlier ones until they have been tested."""
        is_final = deals == task.deals and has_cards
        parts: dict[str, Any] = {"figures": figures_panel(run) | {"is_final": is_final}}
        if has_cards:
            parts |= {"cards": cards_panel(run), "are_cards_current": True}
        status = None if is_final else {"words": "Sharpening", "done": deals / task.deals}
        self._publish(task, **parts, status=status, fault=None)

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


@contextmanager
def _blaming(task: Task, design: Design) -> Iterator[None]:
    """Mark an error in the block as the pinned design's, if the block works on that."""
    try:
        yield
    except AssayError as error:
        if design is task.design:
            raise
        raise PinnedDesignError(str(error)) from None
