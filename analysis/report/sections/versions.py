"""The section on versions of a design (runs or named variants): what changed, and its effect."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from analysis.report.advice import list_of_clauses, say_harm, say_length
from analysis.report.changes import changes_between
from analysis.report.exhibits import DataTable, Section
from analysis.report.faults import GAINS, LOSSES, Fault, Measurement, Trend, quoted
from analysis.stats.comparisons import NAMED_VARIANTS, RUNS, RunFigures
from analysis.stats.figures import ArmFigures
from sim.words import capital, listing

MOST_VERSIONS, MOST_PARTS = 40, 3
# For the trends that a table does not show by their own names.
WORDS: dict[Any, str] = {Trend.SAME: "no sure change", Trend.UNMEASURED: "not compared"}
VERBS = {Trend.FIXED: "fixes", Trend.BETTER: "eases", Trend.WORSE: "worsens", Trend.NEW: "brings"}


@dataclass(frozen=True)
class Version:
    """One version of a design, with every fault measured in each of its arms."""

    name: str
    arms: Sequence[ArmFigures]  # the first is in the main comparison
    by_arm: Mapping[str, Sequence[Measurement]]  # by fault
    # A run is set against the one before it, and a draft against the first.
    baseline: "Version | None" = None

    @cached_property
    def measurements(self) -> dict[str, Measurement]:
        """Each fault's worst measurement over the arms.

        A sure fault ranks first. An unmeasured one ranks next, since it could be the worst.
        """
        return {
            fault: max(measurements, key=lambda r: (r.is_sure, bool(r.unmeasured), r.severity))
            for fault, measurements in self.by_arm.items()
        }

    @property
    def changes(self) -> list[str]:
        pairs = zip(self.baseline.arms if self.baseline else [], self.arms, strict=False)
        return list(dict.fromkeys(line for a, b in pairs for line in changes_between(a.arm, b.arm)))

    def trends(self, since: "Version | None" = None) -> dict[str, Trend]:
        """The trend since `since`, or the baseline, of each fault that either one surely has."""
        before = (since or self.baseline or self).measurements
        return {
            fault: measurement.trend_from(before[fault])
            for fault, measurement in self.measurements.items()
            if measurement.is_sure or before[fault].is_sure
        }

    def sure_changes(self, since: "Version") -> list[str]:
        """The faults that are surely smaller or larger."""
        return [fault for fault, trend in self.trends(since).items() if trend in (*GAINS, *LOSSES)]

    def gain(self, since: "Version") -> float:
        """How far the faults that surely change fall towards their limits, as a sum of logs."""
        return sum(
            math.log(
                max(since.measurements[fault].severity, 1)
                / max(self.measurements[fault].severity, 1)
            )
            for fault in self.sure_changes(since)
        )

    def not_compared(self, since: "Version") -> list[str]:
        """The faults that were not measured in some arm of either."""
        return [
            fault
            for fault, measurements in self.by_arm.items()
            if any(each.unmeasured for each in (*measurements, *since.by_arm[fault]))
        ]

    def may_worsen(self, since: "Version") -> list[str]:
        """The faults that are not surely worse, but may be so in some arm."""
        changed = self.sure_changes(since)
        return [
            fault
            for fault, measurements in self.by_arm.items()
            if fault not in changed
            and any(map(Measurement.may_be_worse_than, measurements, since.by_arm[fault]))
        ]

    def names(self, faults: Iterable[str]) -> list[str]:
        return [self.measurements[fault].fault.name for fault in faults]

    def effects(self, since: "Version") -> str:
        """A clause such as "fixes “dead cards”, but brings “seat bias”", or "" for no change."""
        trends = self.trends(since)

        def told(kinds: Sequence[Trend]) -> list[str]:
            faults = {kind: [f for f, trend in trends.items() if trend is kind] for kind in kinds}
            return [f"{VERBS[k]} {quoted(self.names(faults[k]))}" for k in kinds if faults[k]]

        # A fault may be no smaller as a whole, and yet have left one card or come to another.
        same = (fault for fault, trend in trends.items() if trend is Trend.SAME)
        pairs = [(since.measurements[fault], self.measurements[fault]) for fault in same]
        gains = listing([*told(GAINS), *filter(None, (_eased_parts(*each) for each in pairs))])
        spreads = {new.fault.id: words for old, new in pairs if (words := _new_parts(old, new))}
        losses = list_of_clauses([*told(LOSSES), *spreads.values()])
        if not gains:
            return losses
        named = [new.fault.id for old, new in pairs if new.is_sure and _eased_parts(old, new)]
        risks = self.names(
            fault for fault in self.may_worsen(since) if fault not in (*named, *spreads)
        )
        return f"{gains}, {say_harm(losses, risks, all_measured=not self.not_compared(since))}"

    def as_dict(self) -> dict[str, Any]:
        before = (self.baseline or self).measurements
        findings = [
            {
                "id": fault,
                "result": str(trend),
                "before": None if before[fault].unmeasured else before[fault].severity,
                "after": None
                if self.measurements[fault].unmeasured
                else self.measurements[fault].severity,
            }
            for fault, trend in self.trends().items()
        ]
        return {
            "name": self.name,
            "arm": self.arms[0].arm.number,
            "changes": self.changes,
            "findings": findings,
            "may_worsen": self.may_worsen(self.baseline) if self.baseline else [],
            "not_measured": [fault for fault, each in self.measurements.items() if each.unmeasured],
        }


def _eased_parts(before: Measurement, after: Measurement) -> str:
    """A clause such as "eases “must-have cards” for Star (Moon has it now)", or else ""."""
    cured = _named(before, after.parts_cured_since(before))
    verb = "have" if len(after.at_fault) > 1 else "has"
    left = f" ({_named(after, after.at_fault)} {verb} it now)" if after.is_sure else ""
    return cured and f"eases {quoted([after.fault.name])} for {cured}{left}"


def _new_parts(before: Measurement, after: Measurement) -> str:
    new = _named(after, before.parts_cured_since(after))
    return new and f"spreads {quoted([after.fault.name])} to {new}"


def _named(measurement: Measurement, parts: Sequence[str]) -> str:
    return listing(map(measurement.arm.named, parts), most=MOST_PARTS)


def versions_of(run: RunFigures, faults: Sequence[Fault[Any]]) -> list[Version]:
    """The run's versions, or none if it compares neither stored runs nor named variants."""
    if run.axes[0] not in (RUNS, NAMED_VARIANTS) or not 1 < len(run.main.arms) <= MOST_VERSIONS:
        return []
    main = run.main.base.arm
    versions: list[Version] = []
    siblings = [
        each
        for each in run.repeats
        if run.axes[0] == RUNS
        and (each.base.arm.variant_name, each.base.arm.line_up) == (main.variant_name, main.line_up)
    ]
    for figures in run.main.arms:
        arms = [figures, *filter(None, (run.under(each, figures) for each in siblings))]
        measurements = {fault.id: [fault.read(run, arm) for arm in arms] for fault in faults}
        version = Version(run.variant_name(figures), arms, measurements)
        if versions:
            version = replace(version, baseline=versions[-1 if run.axes[0] == RUNS else 0])
        versions.append(version)
    return versions


def ranked(versions: Sequence[Version]) -> list[Version]:
    """The versions by their gain since the first, best first."""
    return sorted(versions, key=lambda version: -version.gain(versions[0]))


def versions_headline(run: RunFigures, versions: Sequence[Version]) -> str:
    """A sentence on the latest run or the best variant, or "" if no fault surely changed."""
    if not versions:
        return ""
    first, *later = versions
    told = later[-1] if run.axes[0] == RUNS else next(v for v in ranked(versions) if v is not first)
    effects = told.effects(first)
    turns = [version.arms[0].metric("turns").value for version in (first, told)]
    is_sure = abs(told.arms[0].metric("turns", minus=first.arms[0])).is_above(0)
    length = say_length(*turns) if is_sure else ""
    return effects and f"Against {first.name}, {told.name} {effects}.{length}"


def versions_section(versions: Sequence[Version]) -> Section | None:
    if not versions:
        return None
    paragraphs = [_step(each.baseline, each) for each in versions if each.baseline]
    if order := _order(versions):
        paragraphs.append(f"From best to worst, by the faults that surely change: {order}.")
    faults = dict.fromkeys(fault for each in versions for fault in each.trends())
    table = DataTable(
        id="versions-table",
        title="Each fault, version by version",
        note="In multiples of its limit: over 1 is a fault. Only a sure change is called one.",
        columns=["Fault", *(capital(each.name) for each in versions)],
        rows=[
            [versions[0].measurements[fault].fault.name, *(_cell(each, fault) for each in versions)]
            for fault in faults
        ],
    )
    return Section(
        "versions", "What changed, and what it did", paragraphs, [table] if faults else []
    )


def _step(before: Version, after: Version) -> str:
    """A paragraph on what changed from one version to the next, and what that did."""
    changes = "; ".join(after.changes) or "nothing in the design"
    effects = after.effects(before)
    sentences = [f"From {before.name} to {after.name}: {changes}."]
    sentences.append(f"That {effects}." if effects else "No measured fault surely changes.")
    if missed := after.not_compared(before):
        sentences.append(f"Not compared, for lack of a measurement: {quoted(after.names(missed))}.")
    return " ".join(sentences)


def _order(versions: Sequence[Version]) -> str:
    """A ranking of the versions in words, with ties.

    It is "" for fewer than three, if all are tied, or if they differ in which faults were measured.
    """
    order = ranked(versions)
    groups = [order[:1]]
    for better, worse in pairwise(order):
        if better.gain(worse) > 0:
            groups.append([])
        groups[-1].append(worse)
    missed = {tuple(each.not_compared(each)) for each in versions}
    if len(versions) < 3 or len(groups) < 2 or len(missed) > 1:
        return ""
    names = [[each.name for each in tied] for tied in groups]
    return "; ".join(f"{listing(tied)} (tied)" if len(tied) > 1 else tied[0] for tied in names)


def _cell(version: Version, fault: str) -> str:
    measurement, trend = (
        version.measurements[fault],
        version.baseline and version.trends().get(fault),
    )
    size = measurement.size_in_words
    return f"{size}, {WORDS.get(trend, trend)}" if trend and not measurement.unmeasured else size
