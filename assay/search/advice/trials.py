"""The search for advice: single changes, each tested against a run's findings.

Changes pass through the stages in budget.py: a glance at many, a closer look at the best, and a
proof on fresh deals. One that passes the proof becomes a `Remedy`. A severity is the size of a
fault as a multiple of its threshold, so 1 is the limit.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.games import analysis_of
from analysis.games.adjustments import OPTION_COST, Adjustment, option_adjustments
from analysis.games.parameters import is_number
from analysis.report.faults import Finding, Measurement, Trend
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.stats.thresholds import Thresholds
from assay.design.designs import Design
from assay.design.grids import dotted
from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan, taught_like
from assay.runner.training_queue import training_threads
from assay.search.advice.budget import GLANCE, LOOK, PILOT, PROOF, AdviceStage, affordable_share
from assay.terminal import Watch, steps_progress
from sim.errors import AssayError
from sim.model.advice import Advice, Effect, Remedy
from sim.model.file_cache import Choice
from sim.model.metrics import WIN_RATE
from sim.model.options import as_typed
from sim.model.plan import Arm, Plan

# How many findings are examined, and how many changes for each reach the proof. Trained players get
# fewer, since they are trained again for every proof.
USUAL_LIMITS, TRAINED_LIMITS = (5, 3), (3, 2)
SUBJECTS = 2  # how many of the cards or substances that a finding names are adjusted
ADJUSTMENTS_REFINED = 2  # how many of the best adjustments are tried with further values
REFINEMENTS = 2  # rounds of further values for each of those
# A change to an option may not make games more than 2.5 times longer or shorter. A change to a card
# may go up to 5 times, since that card may be what cut the games short.
LENGTH_FACTOR, CARD_LENGTH_FACTOR = 2.5, 5
# Lowering a severity below this earns nothing more.
SAFELY_GONE = 0.75
LEAST_GAIN = 0.04  # the `_merit` that a change needs to reach the proof
# To trade one fault for another of the same size is worse than to leave the game alone.
HARM_WEIGHT = 2
TREND_WORDS = {
    Trend.FIXED: "fixes",
    Trend.BETTER: "eases",
    Trend.WORSE: "worsens",
    Trend.NEW: "causes",
}


@dataclass(frozen=True)
class Change:
    """One value of one adjustment."""

    adjustment: Adjustment
    value: Any

    @property
    def settings(self) -> dict[str, Any]:
        return {self.adjustment.setting_key: self.adjustment.setting(self.value)}


@dataclass(frozen=True)
class AdviceTrial:
    """The figures of one change at one stage, and each fault's measurement, by its id."""

    figures: ArmFigures
    measurements: Mapping[str, Measurement]
    is_beaten: bool  # whether a challenger beats its players

    @property
    def turns(self) -> float:
        return max(self.figures.metric("turns").value, 1)


def seek_advice(
    plan: Plan,
    originals: Mapping[Choice, bytes],
    findings: Sequence[Finding],
    thresholds: Thresholds,
    threads: int | None,
    watch: Watch | None = None,
    scheduler: str | None = None,
) -> Advice:
    """Search for changes that help a run's worst findings. `findings` is sorted, worst first.

    `originals` are the spreadsheets that the run stored.
    """
    is_trained = any(
        spec.knowledge for each in findings for spec in each.measurement.arm.figures.arm.strategies
    )
    most_findings, most_proofs = TRAINED_LIMITS if is_trained else USUAL_LIMITS
    by_arm = defaultdict(list)
    for finding in findings[:most_findings]:
        by_arm[finding.measurement.arm.figures.arm.number].append(finding.measurement)
    remedies: list[Remedy] = []
    tried = 0
    with (
        training_threads(threads, scheduler),
        Evaluator(plan.seed, threads, scheduler) as evaluator,
        steps_progress("Trying changes", watch) as show,
    ):
        trials = 0

        def on_trial() -> None:
            nonlocal trials
            show(trials, None)
            trials += 1

        def on_training(*_: object) -> None:
            show(trials, None)

        for number, measurements in by_arm.items():
            search = ChangeSearch(
                plan.arms[number],
                measurements,
                originals,
                thresholds,
                evaluator,
                TrainingPlan.of(plan.arms, plan.seed).for_changes_to(plan.arms[number]),
                on_trial,
                on_training if watch else None,  # so that a watch can also end a training
            )
            remedies += search.remedies(most_proofs)
            tried += search.tried
    remedies.sort(key=_net_gain, reverse=True)
    examined = [each.fault.id for each in findings[:most_findings]]
    return Advice(remedies=remedies, examined=examined, tried=tried)


class ChangeSearch:
    """The search for single changes that help the findings of one arm."""

    def __init__(
        self,
        arm: Arm,
        findings: Sequence[Measurement],
        originals: Mapping[Choice, bytes],
        thresholds: Thresholds,
        evaluator: Evaluator,
        training: TrainingPlan,
        on_trial: Callable[[], None],
        on_training: Watch | None,
    ) -> None:
        self._arm, self._number, self._findings = replace(arm, number=0), arm.number, findings
        self._evaluator, self._on_trial = evaluator, on_trial
        self._training, self._on_training = training, on_training
        decisions = findings[0].arm.metric("decisions").value
        self._share = affordable_share(evaluator.job(self._arm), decisions)
        self._design = Design.of(arm, evaluator.seed, originals)
        self._thresholds = thresholds.changed({"fewest_games": 0})
        self._trials: dict[tuple[str, AdviceStage], AdviceTrial | None] = {}
        (self._pilot,) = evaluator.figures([self._arm], PILOT.deals(1, arm.rotations))

    @property
    def tried(self) -> int:
        """How many changes were played, not counting the unchanged design."""
        played = {settings for (settings, _), trial in self._trials.items() if trial}
        return len(played - {as_typed({})})

    def remedies(self, most_proofs: int) -> list[Remedy]:
        """The changes that help, of the best `most_proofs` for each finding."""
        shortlists = {each: self._shortlist(each)[:most_proofs] for each in self._findings}
        proven = {each: self._proven(each, shortlists[each]) for each in self._findings}
        # A change that was confirmed for one finding may be the only help for another.
        confirmed = [each.set for found in proven.values() for each in found]
        others = [c for found in shortlists.values() for c in found if c.settings in confirmed]
        remedies = []
        for finding, found in proven.items():
            remedies += found or self._proven(finding, others)
        return remedies

    def _shortlist(self, finding: Measurement) -> list[Change]:
        """The changes that seem to help a finding, best first, and one for each adjustment."""

        def best_of(changes: Sequence[Change], stage: AdviceStage) -> tuple[float, Change]:
            merits = [self._merit(finding, change, stage) for change in changes]
            return max(merits), changes[merits.index(max(merits))]

        present = dotted(self._arm.variant.rules)
        glanced = []
        for adjustment in _adjustments(self._arm, finding):
            setting_now = present.get(adjustment.setting_key)
            values = [
                v
                for v in adjustment.choices
                if v != adjustment.present and adjustment.setting(v) != setting_now
            ]
            if values:
                glanced.append(best_of([Change(adjustment, value) for value in values], GLANCE))
        glanced.sort(key=lambda each: -each[0])
        looked = []
        for place, (merit, change) in enumerate(glanced[: 2 * ADJUSTMENTS_REFINED]):
            seen = [change]
            if place < ADJUSTMENTS_REFINED and merit > -LEAST_GAIN:
                for _ in range(REFINEMENTS):
                    seen += _around(best_of(seen, LOOK)[1], seen)
            looked.append(best_of(seen, LOOK))
        looked.sort(key=lambda each: -each[0])
        return list({as_typed(c.settings): c for merit, c in looked if merit > LEAST_GAIN}.values())

    def _merit(self, finding: Measurement, change: Change, stage: AdviceStage) -> float:
        """How far a change lowers a fault, discounted for its side effects and its cost.

        It is -inf for a change that cannot be played or measured, or that alters the length too
        much.
        """
        before, after = self._trial({}, stage), self._trial(change.settings, stage)
        if before is None or after is None or after.measurements[finding.fault.id].unmeasured:
            return -math.inf

        def level(trial: AdviceTrial) -> float:
            """The fault's severity in a trial.

            A part, such as a card, that is at fault in neither the run nor the trial counts only
            with the low end of its interval.
            """
            measurement = trial.measurements[finding.fault.id]
            watched = measurement.estimate_from(
                list(dict.fromkeys(finding.at_fault + measurement.at_fault))
            )
            return max(watched.value, measurement.estimate.low or 0)

        def rise(fault: str) -> float:
            """How far a fault surely rises above its limit and its old severity, as a logarithm."""
            least = max(after.measurements[fault].estimate.low or 0, 1)
            return max(math.log(least / max(before.measurements[fault].severity, 1)), 0)

        harm = sum(map(rise, after.measurements))
        length_change = abs(math.log(after.turns / before.turns))
        if length_change > math.log(LENGTH_FACTOR) and change.adjustment.cost >= OPTION_COST:
            return -math.inf
        penalty = harm + 0.2 * length_change + change.adjustment.cost_of(change.value)
        return _fall(level(before), level(after)) / (1 + 3 * penalty)

    def _proven(self, finding: Measurement, changes: Sequence[Change]) -> list[Remedy]:
        """A remedy for each change that still helps on fresh deals, unless another is as good."""
        remedies: list[Remedy] = []
        for change in changes:
            before, after = self._trial({}, PROOF), self._trial(change.settings, PROOF)
            effects = _effects(before, after) if before and after else {}
            own = effects.pop(finding.fault.id, None)
            # A fault may vanish only because the new rules were learned less well.
            is_weaker = (
                after and after.is_beaten and not finding.arm.run.is_beaten(finding.arm.figures)
            )
            if before and after and own and own.after < own.before and not is_weaker:
                harms = [each for each in effects.values() if each.after > each.before]
                gains = [each for each in effects.values() if each not in harms]
                remedy = Remedy(
                    **own.model_dump(),
                    arm=self._number,
                    set=change.settings,
                    action=change.adjustment.action(change.value),
                    side_effects=harms,
                    benefits=[] if after.is_beaten else gains,
                    turns=(before.turns, after.turns),
                    games=after.figures.games,
                    win_rate=_win_rates(before.figures, after.figures),
                    may_worsen=[
                        fault
                        for fault in _faults_with(Trend.SAME, before, after)
                        if after.measurements[fault].may_be_worse_than(before.measurements[fault])
                    ],
                    not_measured=_faults_with(Trend.UNMEASURED, before, after),
                )
                if not any(_is_as_good(each, remedy) for each in remedies):
                    remedies = [each for each in remedies if not _is_as_good(remedy, each)]
                    remedies.append(remedy)
                if own.result == "fixes" and not harms:
                    break
        return remedies

    def _trial(self, settings: Mapping[str, Any], stage: AdviceStage) -> AdviceTrial | None:
        """The trial of some settings, or None if the game refuses, fails or drags on with them."""
        key = as_typed(dict(settings)), stage
        if key not in self._trials:
            self._on_trial()
            try:
                self._trials[key] = self._play(settings, stage)
            except AssayError:
                if not settings:
                    raise
                self._trials[key] = None
        return self._trials[key]

    def _play(self, settings: Mapping[str, Any], stage: AdviceStage) -> AdviceTrial | None:
        arm = self._changed_arm(settings) if settings else self._arm
        if stage is PROOF:  # the unchanged design too, so that further training gets no credit
            (arm,) = self._training.trained_changes([(self._arm, arm)], watch=self._on_training)
        if settings and not self._passes_pilot(arm):
            return None
        (figures,) = self._evaluator.figures([arm], stage.deals(self._share, arm.rotations))
        run = RunFigures([figures], self._thresholds)
        faults = analysis_of(self._design.game).all_faults
        return AdviceTrial(
            figures,
            {fault.id: fault.measure(run, figures) for fault in faults},
            run.is_beaten(figures),
        )

    def _changed_arm(self, settings: Mapping[str, Any]) -> Arm:
        """The arm with other settings, whose trained players have not learned those."""
        changed = self._design.arm_with(settings)
        arm = replace(self._arm, variant=changed.variant, strategies=changed.strategies)
        return taught_like(arm, self._arm)

    def _passes_pilot(self, arm: Arm) -> bool:
        """Whether a few games of a changed arm are of similar length, and cut off no more often."""
        (pilot,) = self._evaluator.figures([arm], PILOT.deals(1, arm.rotations))
        ratio = max(pilot.metric("turns").value, 1) / max(self._pilot.metric("turns").value, 1)
        is_like_length = 1 / CARD_LENGTH_FACTOR < ratio < CARD_LENGTH_FACTOR
        return is_like_length and bool(pilot.cut_off.sum() <= self._pilot.cut_off.sum())


def _win_rates(before: ArmFigures, after: ArmFigures) -> tuple[float, float] | None:
    """A cooperative table's share of wins before and after a change. None if it has rivals."""
    if not before.arm.variant.is_cooperative:
        return None
    return before.metric(WIN_RATE.name).value, after.metric(WIN_RATE.name).value


def _net_gain(remedy: Remedy) -> float:
    """How far a remedy lowers the faults that it helps, less how far it raises the others."""
    gain = sum(_fall(each.before, each.after) for each in (remedy, *remedy.benefits))
    harm = sum(_fall(each.after, each.before) for each in remedy.side_effects)
    return gain - HARM_WEIGHT * harm


def _adjustments(arm: Arm, finding: Measurement) -> list[Adjustment]:
    """What may be changed for a finding. What a study varies is left to the designer."""
    variant, review = arm.variant, analysis_of(arm.variant.game)
    adjustments = [*option_adjustments(variant, review.tuning.by_seat)]
    for subject in finding.subjects[:SUBJECTS]:
        adjustments += review.adjustments_for(variant, subject)
    # Leaving a faction out would hide its matchups, and cure nothing.
    fixed = (*arm.varied, variant.game.faction_option)
    return [each for each in adjustments if each.setting_key not in fixed]


def _around(best: Change, seen: Sequence[Change]) -> list[Change]:
    """Further values to try on each side of the best.

    Each is half-way to the nearest value tried. Where there is none, 0 or twice the best value
    takes its place.
    """
    adjustment, value = best.adjustment, best.value
    if not (is_number(value) and is_number(adjustment.present)):
        return []
    known = [adjustment.present, *(each.value for each in seen)]
    below = max((each for each in known if each < value), default=min(0, 2 * value))
    above = min((each for each in known if each > value), default=max(0, 2 * value))
    halves = [(below + value) / 2, (value + above) / 2]
    amounts = [round(each) if isinstance(value, int) else float(f"{each:.2g}") for each in halves]
    return [
        Change(adjustment, each) for each in dict.fromkeys(amounts) if each not in known and each
    ]


def _fall(before: float, after: float) -> float:
    """How far a severity falls, as a logarithm, with a bonus for getting under the limit."""
    bonus = 0.2 if after < 1 < before else 0
    return math.log(max(before, SAFELY_GONE) / max(after, SAFELY_GONE)) + bonus


def _faults_with(trend: Trend, before: AdviceTrial, after: AdviceTrial) -> list[str]:
    """The ids of the faults that have this trend from one trial to the other."""
    return [
        f
        for f, now in after.measurements.items()
        if now.trend_from(before.measurements[f]) is trend
    ]


def _is_as_good(one: Remedy, other: Remedy) -> bool:
    """Whether `one` cures the fault as well as `other` does, with no more side effects."""
    cures_as_much = one.after <= max(other.after, 1)
    return cures_as_much and len(one.side_effects) <= len(other.side_effects)


def _effects(before: AdviceTrial, after: AdviceTrial) -> dict[str, Effect]:
    """By fault, each sure difference between two trials."""
    return {
        fault: Effect.model_validate(
            {
                "finding": fault,
                "before": was.severity,
                "after": now.severity,
                "result": TREND_WORDS[trend],
            }
        )
        for fault, was in before.measurements.items()
        if (trend := (now := after.measurements[fault]).trend_from(was)) in TREND_WORDS
    }
