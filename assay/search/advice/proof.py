"""What the proof of a change shows: its effect on the fault, on the others and on the headlines."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from analysis.report.advice import FELT_LENGTH
from analysis.report.faults import SLIGHT, Fault, Measurement
from analysis.report.sections.card_table import CARD_TABLE_FAULTS, MUST_HAVE_CARDS
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from assay.search.advice.changes import Change
from assay.search.advice.trials import AdviceTrial, paired
from sim.model.advice import Effect, Remedy
from sim.model.metrics import WIN_RATE

# A card table's proof is played by the run's players, and no interval covers their habits.
OLD_HABITS = "That is for players who knew the old design; new ones may value it quite differently."


class _OtherFaults(NamedTuple):
    """What a change does to the faults that it was not meant to cure."""

    harms: list[Effect]
    benefits: list[Effect]
    may_worsen: list[str]
    not_measured: list[str]


def remedy_from(
    finding: Measurement, change: Change, before: AdviceTrial, after: AdviceTrial
) -> Remedy | None:
    """The advice that a proof supports, or None if the change does not surely help."""
    run, fault = finding.arm.run, finding.fault
    # A fault may vanish only because the new rules were learned less well.
    if after.is_beaten and not (before.is_beaten or run.is_beaten(finding.arm.figures)):
        return None
    was, now = before.measure(fault), after.measure(fault)
    if was.unmeasured or now.unmeasured:
        return None
    part = _most_helped(finding, was, now)
    is_sure = _shrinks(was, now) and _rise(fault, before, after).is_below(0)
    if not (is_sure or _helps_part(part, fault, before, after)):
        return None
    parts = now.parts if fault.names_its_parts else {}
    past_limit = sorted((p for p in parts if now.size_of(p) > 1), key=now.size_of, reverse=True)
    others = _other_faults(fault, before, after)
    losses = dict(_headline_losses(finding, before, after))
    # The same players on other deals would give the report a second figure for one thing.
    has_runs_players = before.figures.arm.strategies == finding.arm.figures.arm.strategies
    worst = finding.at_fault[0]  # which the finding leads with
    is_worst_helped = is_sure and now.size_of(worst) < (1 - SLIGHT) * was.size_of(worst)
    told = worst if is_worst_helped else part
    outcome = fault.say_outcome(finding if has_runs_players else was, now, told)
    return Remedy(
        finding=fault.id,
        before=was.size,
        after=now.size,
        result="fixes" if is_sure and now.is_clear else "eases",
        outcome=f"{outcome} {OLD_HABITS}" if outcome and fault in CARD_TABLE_FAULTS else outcome,
        only_for="" if is_sure else finding.arm.named(part),
        remains=[finding.arm.named(name) for name in past_limit if name in now.at_fault],
        may_remain=[finding.arm.named(name) for name in past_limit if name not in now.at_fault],
        arm=finding.arm.figures.arm.number,
        set=change.settings,
        action=change.action,
        side_effects=others.harms,
        benefits=[] if after.is_beaten else others.benefits,
        turns=(before.turns, after.turns),
        games=after.figures.games,
        win_rate=_win_rates(before.figures, after.figures),
        may_worsen=others.may_worsen,
        not_measured=others.not_measured,
        duller=[words for words, is_certain in losses.items() if is_certain],
        may_be_duller=[words for words, is_certain in losses.items() if not is_certain],
    )


def _other_faults(cured: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> _OtherFaults:
    others = _OtherFaults([], [], [], [])
    for fault in after.faults:
        if fault is cured:
            continue
        if before.measure(fault).unmeasured or after.measure(fault).unmeasured:
            others.not_measured.append(fault.id)
        elif effect := _effect(fault, before, after):
            (others.harms if effect.after > effect.before else others.benefits).append(effect)
        elif _may_grow(fault, before, after):
            others.may_worsen.append(fault.id)
    return others


def _helps_part(part: str, fault: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> bool:
    """Whether one card or the like surely improves, and the rest of the fault does not undo it."""
    was, now = before.measure(fault), after.measure(fault)
    if fault in CARD_TABLE_FAULTS and not _shrinks(was, now):
        # Players differ so much in the cards that they need that the sum over all is mostly luck.
        is_undone = _rise(fault, before, after).is_above(0) or _has_moved(part, was, now)
    else:
        is_undone = not _shrinks(was, now)
    return bool(fault.weight) and not is_undone and _has_surely_fallen(part, fault, before, after)


def _shrinks(was: Measurement, now: Measurement) -> bool:
    """Whether the fault falls by enough to feel, and so does what players meet of it."""
    share = 1 if now.size <= 1 < was.size else 1 - SLIGHT
    return now.size < share * was.size and now.exposure(was) < share * was.exposure(now)


def _has_moved(part: str, was: Measurement, now: Measurement) -> bool:
    """Whether the parts that surely have a fault have gained about as much as one part has lost."""

    def gain(name: str) -> float:
        return max(now.size_of(name), 1) - max(was.size_of(name), 1)

    return sum(max(gain(name), 0) for name in now.at_fault) >= -(1 - SLIGHT) * gain(part)


def _most_helped(finding: Measurement, was: Measurement, now: Measurement) -> str:
    """The finding's part that falls most. Of those that fall alike, the worst."""
    return min(finding.at_fault, key=lambda part: round(now.size_of(part) - was.size_of(part), 6))


def _rise(fault: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> Estimate:
    return paired(lambda old, new: new.size(fault) - old.size(fault), before, after)


def _has_surely_fallen(
    part: str, fault: Fault[Any], before: AdviceTrial, after: AdviceTrial
) -> bool:
    """Whether one part is milder, by the paired interval or by the two trials' own.

    Pairing gains nothing where a player's plan changes with the rules. Each interval errs on this
    side at most 2.5% of the time, so together they err at most 5%.
    """

    def size(trial: AdviceTrial) -> float:
        return trial.measure(fault).size_of(part)

    rise = paired(lambda old, new: size(new) - size(old), before, after)
    unpaired = math.hypot(*(paired(size, each).half_width for each in (before, after)))
    return rise.value + min(rise.half_width, unpaired) < 0


def _effect(fault: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> Effect | None:
    """A change in another fault, if it is sure and large enough to feel."""
    was, now = before.measure(fault), after.measure(fault)
    if was.is_sure and _shrinks(was, now) and _rise(fault, before, after).is_below(0):
        result = "fixes" if now.is_clear else "eases"
        outcome = fault.say_outcome(was, now, was.at_fault[0])
    elif now.is_sure and _is_felt_rise(was, now) and _rise(fault, before, after).is_above(0):
        result = "causes" if was.size <= 1 else "worsens"
        outcome = _say_harm(was, now)
    else:
        return None
    fields = {"before": was.size, "after": now.size, "result": result, "outcome": outcome}
    return Effect.model_validate({"finding": fault.id, **fields})


def _say_harm(was: Measurement, now: Measurement) -> str:
    """A sentence on the part that does most to make a fault grow, by being worse or commoner."""
    part = _most_harmed(was, now)
    if now.size_of(part) <= was.size_of(part) and now.exposure_to(part) > was.exposure_to(part):
        return f"Players then meet {now.arm.named(part)} more often."
    return now.fault.say_outcome(was, now, part)


def _most_harmed(was: Measurement, now: Measurement) -> str:
    """Of the parts that are past the limit, the one of which players meet most more."""
    past_limit = [name for name in now.parts if now.size_of(name) > 1]
    return max(past_limit, key=lambda name: round(now.exposure_to(name) - was.exposure_to(name), 6))


def _is_felt_rise(was: Measurement, now: Measurement) -> bool:
    return was.size <= 1 or now.size > (1 + SLIGHT) * was.size


def _may_grow(fault: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> bool:
    """Whether the intervals leave room for a rise that is felt, past the fault's limit."""
    if fault is MUST_HAVE_CARDS and after.overlooked_cards - before.overlooked_cards:
        return True
    if after.measure(fault).is_clear:
        return False
    most = before.size(fault) + (_rise(fault, before, after).high or 0)
    return most > max((1 + SLIGHT) * before.size(fault), 1)


def _headline_losses(
    finding: Measurement, before: AdviceTrial, after: AdviceTrial
) -> Iterator[tuple[str, bool]]:
    """The words for each headline figure that may get less lively, and whether it surely does."""

    def relative_change(name: str) -> Estimate:
        change = after.figures.metric(name, minus=before.figures)
        return change.times(1 / (abs(before.figures.metric(name).value) or 1))

    for metric in finding.arm.run.metrics_on():
        if not (metric.headline and metric.livelier):
            continue
        change = relative_change(metric.name)
        if metric.name == "turns":  # a change that is felt has a sentence of its own
            if abs(change.value) <= FELT_LENGTH < (abs(change).high or 0):
                yield metric.more if change.value > 0 else metric.less, False
            continue
        loss = change.negated() if metric.livelier > 0 else change
        if (loss.high or 0) > SLIGHT:
            words = metric.less if metric.livelier > 0 else metric.more
            yield words, loss.is_above(0) and loss.value > SLIGHT


def _win_rates(before: ArmFigures, after: ArmFigures) -> tuple[float, float] | None:
    """A cooperative table's share of wins before and after a change. None if it has rivals."""
    if not before.arm.variant.is_cooperative:
        return None
    return before.metric(WIN_RATE.name).value, after.metric(WIN_RATE.name).value
