"""Versions of a design, as stored runs or a study's named drafts: what changed, and what it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.report.advice import say_length
from analysis.report.changes import changes_between
from analysis.report.exhibits import Section, Table
from analysis.report.faults import Fault, Reading, Trend
from analysis.stats.comparisons import NAMED_VARIANTS, RUNS, RunFigures
from analysis.stats.figures import ArmFigures
from sim.words import capital, listing

MOST_VERSIONS = 40
GAINS, LOSSES = (Trend.FIXED, Trend.BETTER), (Trend.WORSE, Trend.NEW)
WORDS: dict[Any, str] = {Trend.SAME: "no sure change"}
VERBS = {Trend.FIXED: "fixes", Trend.BETTER: "eases", Trend.WORSE: "worsens", Trend.NEW: "brings"}


@dataclass(frozen=True)
class Version:
    name: str
    arms: Sequence[ArmFigures]  # the first is in the main comparison
    readings: Mapping[str, Reading]  # by fault: the worst of its arms
    # A run is set against the one before it, and a draft against the first.
    baseline: "Version | None" = None

    @property
    def changes(self) -> list[str]:
        pairs = zip(self.baseline.arms if self.baseline else [], self.arms, strict=False)
        return list(dict.fromkeys(line for a, b in pairs for line in changes_between(a.arm, b.arm)))

    def trends(self, since: "Version | None" = None) -> dict[str, Trend]:
        """For each fault that either has."""
        before = (since or self.baseline or self).readings
        return {
            fault: reading.trend_from(before[fault])
            for fault, reading in self.readings.items()
            if reading.is_sure or before[fault].is_sure
        }

    def gain(self, since: "Version") -> int:
        return sum((t in GAINS) - (t in LOSSES) for t in self.trends(since).values())

    def effects(self, since: "Version | None" = None) -> str:
        """Such as "fixes “dead cards”, and nothing gets worse"; or "" if no fault changes."""

        def told(trends: Sequence[Trend]) -> str:
            found = self.trends(since).items()
            names = {
                t: [self.readings[f].fault.name.lower() for f, each in found if each is t]
                for t in trends
            }
            return listing(
                f"{VERBS[t]} {listing(f'“{n}”' for n in names[t])}" for t in trends if names[t]
            )

        gains, losses = told(GAINS), told(LOSSES)
        if gains:
            return f"{gains}, but {losses}" if losses else f"{gains}, and nothing gets worse"
        return losses and f"{losses}, and mends nothing"

    def as_dict(self) -> dict[str, Any]:
        before = (self.baseline or self).readings
        findings = [
            {
                "id": fault,
                "result": str(trend),
                "before": before[fault].severity,
                "after": self.readings[fault].severity,
            }
            for fault, trend in self.trends().items()
        ]
        arm = self.arms[0].arm.number
        return {"name": self.name, "arm": arm, "changes": self.changes, "findings": findings}


def versions_of(run: RunFigures, faults: Sequence[Fault[Any]]) -> list[Version]:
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
        readings = {
            fault.id: max(
                (fault.read(run, arm) for arm in arms), key=lambda r: (r.is_sure, r.severity)
            )
            for fault in faults
        }
        version = Version(run.variant_name(figures), arms, readings)
        if versions:
            version = replace(version, baseline=versions[-1 if run.axes[0] == RUNS else 0])
        versions.append(version)
    return versions


def ranked(versions: Sequence[Version]) -> list[Version]:
    """By how many more faults each mends than it worsens, since the first."""
    return sorted(versions, key=lambda version: -version.gain(versions[0]))


def versions_headline(run: RunFigures, versions: Sequence[Version]) -> str:
    """Of the latest run, or of the best draft. It is "" if no fault has surely changed."""
    if not versions:
        return ""
    first, *later = versions
    told = later[-1] if run.axes[0] == RUNS else next(v for v in ranked(versions) if v is not first)
    effects = told.effects(first)
    turns = [version.arms[0].metric("turns").value for version in (first, told)]
    return effects and f"Against {first.name}, {told.name} {effects}.{say_length(*turns)}"


def versions_section(versions: Sequence[Version]) -> Section | None:
    if not versions:
        return None
    paragraphs = [
        f"From {each.baseline.name} to {each.name}: {'; '.join(each.changes or ['no change'])}."
        f" That {each.effects() or 'changes no fault for sure'}."
        for each in versions
        if each.baseline
    ]
    order = ranked(versions)
    if len(order) > 2 and order[0].gain(order[-1]) > 0:
        paragraphs.append(f"From best to worst: {', '.join(each.name for each in order)}.")
    faults = dict.fromkeys(fault for each in versions for fault in each.trends())
    table = Table(
        id="versions-table",
        title="Each fault, version by version",
        note="In multiples of its limit: over 1 is a fault. Only a sure change is called one.",
        columns=["Fault", *(capital(each.name) for each in versions)],
        rows=[
            [versions[0].readings[fault].fault.name, *(_cell(each, fault) for each in versions)]
            for fault in faults
        ],
    )
    return Section("versions", "What changed, and what it did", paragraphs, [table] * bool(faults))


def _cell(version: Version, fault: str) -> str:
    reading, trend = version.readings[fault], version.baseline and version.trends().get(fault)
    return (
        f"{reading.severity:.1f}" if reading.parts else "not measured"
    ) + f", {WORDS.get(trend, trend)}" * bool(trend)
