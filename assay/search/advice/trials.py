"""Testing single changes: a glance at many, a closer look at the best, and proof on fresh deals."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.games import analysis_of
from analysis.games.adjustments import OPTION_COST, Adjustment, is_number, option_adjustments
from analysis.report.faults import Finding, Measurement, Trend
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.stats.thresholds import Thresholds
from assay.design.grids import dotted
from assay.design.stored import grid_of
from assay.runner.jobs import local_workers, measure
from assay.runner.training import taught_like, with_training
from assay.search.advice.budget import GLANCE, LOOK, PILOT, PROOF, Stage, affordable_share
from assay.terminal import Watch, steps_progress
from sim.errors import AssayError
from sim.model.advice import Advice, Effect, Remedy
from sim.model.file_cache import Choice
from sim.model.options import as_typed
from sim.model.plan import Arm, Plan
from sim.play.workers import Workers

# Findings, and changes that are put to the proof for each. Retraining costs seconds every time.
USUAL_REACH, TRAINED_REACH = (5, 3), (3, 2)
SUBJECTS, ADJUSTMENTS_REFINED, REFINEMENTS = 2, 2, 2
# No option may make a game so many times longer or shorter. A card may, up to the second, since
# its fault may be what cut the game short.
LENGTH_FACTOR, CARD_LENGTH_FACTOR = 2.5, 5
# A fault that has fallen this far is safely gone, and no more is to be gained.
SAFELY_GONE = 0.75
LEAST_GAIN = 0.04
# To trade one fault for another of the same size is worse than to leave the game alone.
HARM_WEIGHT = 2
RESULTS = {Trend.FIXED: "fixes", Trend.BETTER: "eases", Trend.WORSE: "worsens", Trend.NEW: "causes"}


@dataclass(frozen=True)
class Change:
    adjustment: Adjustment
    value: Any

    @property
    def settings(self) -> dict[str, Any]:
        return {self.adjustment.key: self.adjustment.setting(self.value)}


@dataclass(frozen=True)
class Trial:
    figures: ArmFigures
    measurements: Mapping[str, Measurement]

    @property
    def turns(self) -> float:
        return max(self.figures.metric("turns").value, 1)


class Bench:
    """Plays one arm with changes. All get the same deals at each stage."""

    def __init__(
        self,
        arm: Arm,
        share: float,
        originals: Mapping[Choice, bytes],
        thresholds: Thresholds,
        workers: Workers,
        tick: Callable[[], None],
    ) -> None:
        self.arm, self._workers, self._tick = replace(arm, number=0), workers, tick
        self._grid = grid_of({replace(arm, varied={}): 1}, originals)
        self._thresholds = thresholds.changed({"fewest_games": 0})
        self._trials: dict[tuple[str, Stage], Trial | None] = {}
        self._share = share
        self._pilot = self._play(self.arm, PILOT.deals(1, arm.rotations))

    @property
    def tried(self) -> int:
        """How many changes were played. The design as it stands is none."""
        played = {settings for (settings, _), trial in self._trials.items() if trial}
        return len(played - {as_typed({})})

    def trial(
        self, settings: Mapping[str, Any], stage: Stage, threads: int | None = None
    ) -> Trial | None:
        """None for a change that the game refuses, fails with, or drags on with."""
        key = as_typed(dict(settings)), stage
        if key not in self._trials:
            self._tick()
            try:
                self._trials[key] = self._try(settings, stage, threads)
            except AssayError:
                if not settings:
                    raise
                self._trials[key] = None
        return self._trials[key]

    def _try(self, settings: Mapping[str, Any], stage: Stage, threads: int | None) -> Trial | None:
        grid, arm = self._grid, self.arm
        if settings:
            variant = grid.game.variant(
                grid.settings_with(settings, *grid.line_ups), grid.file_cache
            )
            arm = replace(arm, variant=variant, strategies=grid.line_ups[0].seated(variant))
            arm = with_training(arm, threads) if stage is PROOF else taught_like(arm, self.arm)
            pilot = self._play(arm, PILOT.deals(1, arm.rotations))
            ratio = max(pilot.metric("turns").value, 1) / max(self._pilot.metric("turns").value, 1)
            if (
                not 1 / CARD_LENGTH_FACTOR < ratio < CARD_LENGTH_FACTOR
                or pilot.cut_off.sum() > self._pilot.cut_off.sum()
            ):
                return None
        figures = self._play(arm, stage.deals(self._share, arm.rotations))
        run = RunFigures([figures], self._thresholds)
        faults = analysis_of(grid.game).all_faults
        return Trial(figures, {fault.id: fault.read(run, figures) for fault in faults})

    def _play(self, arm: Arm, deals: range) -> ArmFigures:
        return measure(self._workers, [arm], deals)[0]


def seek_advice(
    plan: Plan,
    originals: Mapping[Choice, bytes],
    findings: Sequence[Finding],
    thresholds: Thresholds,
    threads: int | None,
    watch: Watch | None = None,
) -> Advice:
    is_trained = any(
        spec.knowledge for each in findings for spec in each.measurement.arm.figures.arm.strategies
    )
    most_findings, most_proofs = TRAINED_REACH if is_trained else USUAL_REACH
    by_arm = defaultdict(list)
    for finding in findings[:most_findings]:
        by_arm[finding.measurement.arm.figures.arm.number].append(finding.measurement)
    remedies: list[Remedy] = []
    tried = 0
    with (
        local_workers(plan.seed, threads) as workers,
        steps_progress("Trying changes", watch) as show,
    ):
        ticks = iter(range(10**9))
        for number, measurements in by_arm.items():
            decisions = measurements[0].arm.metric("decisions").value
            bench = Bench(
                plan.arms[number],
                affordable_share(plan.arms[number], decisions),
                originals,
                thresholds,
                workers,
                lambda: show(next(ticks), None),
            )
            shortlists = {each: _shortlist(bench, each)[:most_proofs] for each in measurements}
            proven = {
                each: _proven(bench, each, shortlists[each], number, threads)
                for each in measurements
            }
            # A change that was confirmed for one finding may be the only help for another.
            confirmed = [each.set for found in proven.values() for each in found]
            others = [c for found in shortlists.values() for c in found if c.settings in confirmed]
            for measurement, found in proven.items():
                remedies += found or _proven(bench, measurement, others, number, threads)
            tried += bench.tried
    remedies.sort(key=_worth, reverse=True)
    examined = [each.fault.id for each in findings[:most_findings]]
    return Advice(remedies=remedies, examined=examined, tried=tried)


def _worth(remedy: Remedy) -> float:
    """How far it lowers the faults that it helps, less how far it raises the others."""
    gain = sum(_fall(each.before, each.after) for each in (remedy, *remedy.benefits))
    harm = sum(_fall(each.after, each.before) for each in remedy.side_effects)
    return gain - HARM_WEIGHT * harm


def _adjustments(arm: Arm, finding: Measurement) -> list[Adjustment]:
    """What a study varies is the designer's own question, and is left alone."""
    variant, review = arm.variant, analysis_of(arm.variant.game)
    adjustments = [*option_adjustments(variant, review.tuning.by_seat)]
    for subject in finding.subjects[:SUBJECTS]:
        adjustments += review.adjustments_for(variant, subject)
    return [adjustment for adjustment in adjustments if adjustment.key not in arm.varied]


def _shortlist(bench: Bench, finding: Measurement) -> list[Change]:
    """Best first, and one for each adjustment."""

    def best_of(changes: Sequence[Change], stage: Stage) -> tuple[float, Change]:
        merits = [_merit(bench, finding, change, stage) for change in changes]
        return max(merits), changes[merits.index(max(merits))]

    present = dotted(bench.arm.variant.rules)
    glanced = []
    for adjustment in _adjustments(bench.arm, finding):
        values = [
            v
            for v in adjustment.values
            if v != adjustment.present and adjustment.setting(v) != present.get(adjustment.key)
        ]
        glanced += (
            [best_of([Change(adjustment, value) for value in values], GLANCE)] if values else []
        )
    glanced.sort(key=lambda each: -each[0])
    looked = []
    for place, (merit, change) in enumerate(glanced[: 2 * ADJUSTMENTS_REFINED]):
        seen = [change]
        for _ in range(REFINEMENTS if place < ADJUSTMENTS_REFINED and merit > -LEAST_GAIN else 0):
            seen += _around(best_of(seen, LOOK)[1], seen)
        looked.append(best_of(seen, LOOK))
    looked.sort(key=lambda each: -each[0])
    return list({as_typed(c.settings): c for merit, c in looked if merit > LEAST_GAIN}.values())


def _around(best: Change, seen: Sequence[Change]) -> list[Change]:
    """The amounts half-way to its neighbours, or a step further out where it has none."""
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


def _merit(bench: Bench, finding: Measurement, change: Change, stage: Stage) -> float:
    """The fall of the fault, for all that it costs. Both are logarithms of severities."""
    before, after = bench.trial({}, stage), bench.trial(change.settings, stage)
    if before is None or after is None or after.measurements[finding.fault.id].unmeasured:
        return -math.inf

    def level(trial: Trial) -> float:
        """Parts that were not at fault count only as far as is sure, or noise would rule."""
        measurement = trial.measurements[finding.fault.id]
        watched = measurement.estimate_from(
            list(dict.fromkeys(finding.at_fault + measurement.at_fault))
        )
        return max(watched.value, measurement.estimate.low or 0)

    harm = sum(
        max(
            math.log(
                max(measurement.estimate.low or 0, 1) / max(before.measurements[fault].severity, 1)
            ),
            0,
        )
        for fault, measurement in after.measurements.items()
    )
    stretch = abs(math.log(after.turns / before.turns))
    if stretch > math.log(LENGTH_FACTOR) and change.adjustment.cost >= OPTION_COST:
        return -math.inf
    price = harm + 0.2 * stretch + change.adjustment.cost_of(change.value)
    return _fall(level(before), level(after)) / (1 + 3 * price)


def _fall(before: float, after: float) -> float:
    """Getting under the limit counts for more than the size of the step."""
    return math.log(max(before, SAFELY_GONE) / max(after, SAFELY_GONE)) + 0.2 * (after < 1 < before)


def _proven(
    bench: Bench, finding: Measurement, changes: Sequence[Change], arm: int, threads: int | None
) -> list[Remedy]:
    """Those that hold on fresh deals, and add something: less harm, or more of a cure."""
    remedies: list[Remedy] = []
    for change in changes:
        before, after = bench.trial({}, PROOF), bench.trial(change.settings, PROOF, threads)
        effects = _effects(before, after) if before and after else {}
        own = effects.pop(finding.fault.id, None)
        if before and after and own and own.after < own.before:
            harms = [each for each in effects.values() if each.after > each.before]
            remedy = Remedy(
                **own.model_dump(),
                arm=arm,
                set=change.settings,
                action=change.adjustment.action(change.value),
                side_effects=harms,
                benefits=[each for each in effects.values() if each not in harms],
                turns=(before.turns, after.turns),
                games=after.figures.games,
                may_worsen=[
                    fault
                    for fault in _faults_with(Trend.SAME, before, after)
                    if after.measurements[fault].may_be_worse_than(before.measurements[fault])
                ],
                not_measured=_faults_with(Trend.UNMEASURED, before, after),
            )
            if not any(_is_as_good(each, remedy) for each in remedies):
                remedies = [*(each for each in remedies if not _is_as_good(remedy, each)), remedy]
            if own.result == "fixes" and not harms:
                break
    return remedies


def _faults_with(trend: Trend, before: Trial, after: Trial) -> list[str]:
    return [
        f
        for f, now in after.measurements.items()
        if now.trend_from(before.measurements[f]) is trend
    ]


def _is_as_good(one: Remedy, other: Remedy) -> bool:
    cures_as_much = one.after <= max(other.after, 1)
    return cures_as_much and len(one.side_effects) <= len(other.side_effects)


def _effects(before: Trial, after: Trial) -> dict[str, Effect]:
    return {
        fault: Effect.model_validate(
            {
                "finding": fault,
                "before": was.severity,
                "after": now.severity,
                "result": RESULTS[trend],
            }
        )
        for fault, was in before.measurements.items()
        if (trend := (now := after.measurements[fault]).trend_from(was)) in RESULTS
    }
