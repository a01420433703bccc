"""Trials: the games of one change at one stage, and paired comparisons between them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import pairwise
from statistics import pstdev
from typing import Any, NamedTuple

import numpy as np

from analysis.games import analysis_of
from analysis.report.faults import Fault, Measurement
from analysis.stats.card_table import OVERLOOKED_GAIN, card_table_of
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, critical_t
from analysis.stats.figures import ArmFigures
from analysis.stats.thresholds import Thresholds
from assay.design.designs import Design
from assay.runner.card_table import table_of_takings
from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan, taught_like
from assay.search.advice.budget import (
    COST_EFFORT,
    COSTS,
    GLANCE,
    PILOT,
    PROOF,
    AdviceStage,
    affordable_share,
)
from assay.search.advice.changes import key_of
from assay.search.advice.players import has_learners, taught_for_proof, taught_further
from assay.terminal import Watch
from sim.errors import AssayError
from sim.model.plan import Arm
from sim.model.totals import BUCKETS, Count, Totals, add_totals, as_stored
from sim.play.house import STEP

# A change to a card may make games up to 5 times longer or shorter, since that card may be what
# cut them short.
CARD_LENGTH_FACTOR = 5
BLOCKS = 8  # of the deals, for the jackknife
# A fault that is smaller than this over all the deals stays within its limit in any part of them.
FAR_FROM_LIMIT = 0.8


class TableRequest(NamedTuple):
    """The card table that a trial needs."""

    cards: tuple[str, ...] = ()  # those to test, or none for all
    learns_without: bool = False  # whether players learn to do without the cards that they need


@dataclass(frozen=True, eq=False)
class AdviceTrial:
    """The figures of one change at one stage."""

    figures: ArmFigures
    thresholds: Thresholds
    faults: Sequence[Fault[Any]]  # those that may matter
    blocks: Sequence[Totals] = ()  # its deals in parts, where no trained players divide them
    _measured: dict[str, Measurement] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def run(self) -> RunFigures:
        return RunFigures([self.figures], self.thresholds)

    def measure(self, fault: Fault[Any]) -> Measurement:
        if fault.id not in self._measured:
            self._measured[fault.id] = fault.measure(self.run, self.figures)
        return self._measured[fault.id]

    def size(self, fault: Fault[Any]) -> float:
        return self.measure(fault).size

    @property
    def is_beaten(self) -> bool:
        return self.run.is_beaten(self.figures)

    @property
    def overlooked_cards(self) -> set[str]:
        """The cards that may be stronger than the players know: it seems to pay to force them."""
        takings = card_table_of(self.figures).takings
        return {card for card, row in takings.items() if row.forced.value > OVERLOOKED_GAIN}

    @property
    def turns(self) -> float:
        return max(self.figures.total("turns") / max(self.figures.games, 1), 1)

    @cached_property
    def folds(self) -> list["AdviceTrial"]:
        """The trial without each of its blocks in turn, or without each player's deals."""
        arm, totals = self.figures.arm, self.figures.totals
        faults = [fault for fault in self.faults if self.size(fault) > FAR_FROM_LIMIT]
        groups = self.blocks or [
            _in_buckets(totals, n, arm.trainings) for n in range(arm.trainings)
        ]
        rests = (
            totals
            | {name: totals[name] + Count(each.keys, -each.values) for name, each in group.items()}
            for group in groups
        )
        return [
            AdviceTrial(ArmFigures(arm, as_stored(each)), self.thresholds, faults) for each in rests
        ]


def _in_buckets(totals: Totals, group: int, groups: int) -> Totals:
    """The totals of one group of buckets. Trained players take the buckets in turn in this way."""
    is_own = (np.arange(BUCKETS) % groups == group)[:, None]
    return {name: Count(count.keys, count.values * is_own) for name, count in totals.items()}


def paired(statistic: Callable[..., float], *trials: AdviceTrial) -> Estimate:
    """A statistic of some trials of one stage, with its 95% interval by the jackknife.

    The trials share their deals and their players' numbers, so the luck that they share cancels.
    """
    values = [statistic(*folds) for folds in zip(*(each.folds for each in trials), strict=True)]
    reach = critical_t(len(values)) * math.sqrt(len(values) - 1) * pstdev(values)
    value = statistic(*trials)
    return Estimate(value, value - reach, value + reach)


class Trials:
    """Plays changes to one arm, each once at each stage."""

    def __init__(
        self,
        arm: Arm,
        design: Design,
        decisions: float,
        thresholds: Thresholds,
        evaluator: Evaluator,
        training: TrainingPlan,
    ) -> None:
        """`decisions` is their number in the arm's average game."""
        self._arm, self._design = replace(arm, number=0), design
        self._evaluator, self._training = evaluator, training
        self._share = affordable_share(evaluator.job(self._arm), decisions)
        self._thresholds = thresholds.changed({"fewest_games": 0})
        faults = analysis_of(design.game).all_faults
        self._faults = [fault for fault in faults if fault.id not in thresholds.ignored]
        self._played: dict[tuple[str, AdviceStage, TableRequest | None], AdviceTrial | None] = {}
        self.errors: dict[tuple[str, AdviceStage], str] = {}  # of the changes that failed
        (self._pilot,) = evaluator.figures([self._arm], PILOT.deals(1, arm.rotations))

    @property
    def tried(self) -> int:
        """How many changes were played, not counting the unchanged design."""
        return len({key for (key, *_), trial in self._played.items() if trial} - {key_of({})})

    def get(
        self,
        settings: Mapping[str, Any],
        stage: AdviceStage,
        table: TableRequest | None,
        watch: Watch,
    ) -> AdviceTrial | None:
        """The trial of some settings, or None if the game fails or drags on with them."""
        key = key_of(settings), stage, table
        if key not in self._played:
            watch(0, None)
            try:
                self._played[key] = (
                    self._with_table(self.get(settings, stage, None, watch), stage, table, watch)
                    if table is not None
                    else self._play(settings, stage, watch)
                )
            except AssayError as error:
                if not settings:
                    raise
                self._played[key] = None
                # No command has these players and deals, so the game cannot be stepped through.
                self.errors[key_of(settings), stage] = str(error).removesuffix(STEP)
        return self._played[key]

    def _play(
        self, settings: Mapping[str, Any], stage: AdviceStage, watch: Watch
    ) -> AdviceTrial | None:
        arm = self._changed_arm(settings) if settings else self._arm
        if settings and not self._passes_pilot(arm):
            return None
        if stage is PROOF and has_learners(arm):
            arm = taught_for_proof(self._training, self._arm, arm, watch)
        elif stage is COSTS:
            arm = taught_further(arm, self._training.seed, COST_EFFORT, watch)
        deals = stage.deals(self._share, arm.rotations, is_trained=has_learners(arm))
        # Some counters have buckets only where several trained players share the deals.
        n_blocks = 1 if arm.trainings > 1 or stage is GLANCE else min(BLOCKS, len(deals))
        ends = [len(deals) * n // n_blocks for n in range(n_blocks + 1)]
        parts = [
            self._evaluator.totals([arm], deals[start:stop], lambda: watch(0, None))[0]
            for start, stop in pairwise(ends)
        ]
        figures = ArmFigures(arm, as_stored(reduce(add_totals, parts)))
        blocks = list(map(as_stored, parts)) if n_blocks > 1 else []
        return AdviceTrial(figures, self._thresholds, self._faults, blocks)

    def _with_table(
        self, trial: AdviceTrial | None, stage: AdviceStage, table: TableRequest, watch: Watch
    ) -> AdviceTrial | None:
        if trial is None:
            return None
        arm, evaluator = trial.figures.arm, self._evaluator
        totals = table_of_takings(
            arm,
            evaluator.seed,
            stage.table_deals(self._share),
            evaluator.threads,
            *table,
            watch=watch,
        )
        blocks = [
            block | _in_buckets(totals, n, len(trial.blocks))
            for n, block in enumerate(trial.blocks)
        ]
        return replace(trial, figures=ArmFigures(arm, trial.figures.totals | totals), blocks=blocks)

    def _changed_arm(self, settings: Mapping[str, Any]) -> Arm:
        """The arm with other settings, whose trained players have not learned those."""
        changed = self._design.arm_with(settings)
        arm = replace(self._arm, variant=changed.variant, strategies=changed.strategies)
        return taught_like(arm, self._arm)

    def _passes_pilot(self, arm: Arm) -> bool:
        """Whether a few games of a changed arm are of similar length, and cut off no more often."""
        (pilot,) = self._evaluator.figures([arm], PILOT.deals(1, arm.rotations))
        ratio = max(pilot.total("turns"), 1) / max(self._pilot.total("turns"), 1)
        is_like_length = 1 / CARD_LENGTH_FACTOR < ratio < CARD_LENGTH_FACTOR
        return is_like_length and bool(pilot.cut_off.sum() <= self._pilot.cut_off.sum())
