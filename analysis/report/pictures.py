"""The one picture that a report opens with: a few rows of labelled bars."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.report import difficulty
from analysis.report.faults import GAINS, LOSSES, Fault, Measurement
from analysis.report.sections.versions import WORDS, Version
from analysis.report.units import with_unit
from analysis.report.verdict import MIXED, Answer
from analysis.stats.comparisons import RunFigures, strategies_in_words
from analysis.stats.contrasts import contrasts, skill_matches
from analysis.stats.estimates import Estimate, percent
from analysis.stats.figures import ArmFigures
from analysis.stats.ratings import Tournament
from analysis.stats.testers import STATISTICS, BaselineComparison
from sim.model.plan import is_beginner
from sim.words import capital, listing

MOST_ROWS, MOST_BARS = 7, 3
LIMIT_NOTE = "In multiples of the limit, which is the dotted line. Past it, players will feel it."


@dataclass(frozen=True)
class Bar:
    text: str
    length: float  # from 0 to 1
    variant: int | None = None


@dataclass(frozen=True)
class BarGroup:
    """One row of the picture: a label, and a bar for each variant."""

    label: str
    bars: Sequence[Bar]
    note: str = ""
    link: str = ""  # a section's id


@dataclass(frozen=True)
class Picture:
    """The summary chart at the top of a report. It is plain HTML, and also prints as text."""

    title: str
    rows: Sequence[BarGroup]
    legend: Mapping[int, str]  # by variant
    note: str = ""
    mark: float | None = None  # a dotted line, as a bar's length


def bars_of(figures: Mapping[int, Estimate]) -> list[Bar]:
    """A bar for each variant's figure. Shares are drawn out of 100%, and others of the largest."""
    whole = max(1 if each.unit == "share" else abs(each.value) for each in figures.values()) or 1
    return [Bar(str(each), abs(each.value) / whole, variant) for variant, each in figures.items()]


def answers_picture(run: RunFigures, answers: Sequence[Answer]) -> Picture:
    """A picture of the figure that best supports each question's answer."""
    arms = run.main.arms if len(run.main.arms) <= MOST_BARS else run.focus
    rows = []
    for answer in answers:
        if not answer.sentence:
            continue
        if answer.question == "difficulty":
            rows += _win_rates(run, arms, answer)
            continue
        label, figures = (
            _skill(run, arms) if answer.question == "skill" else _metric(run, arms, answer)
        )
        if figures:
            is_plain = answer.variant is not None or not answer.lean
            note = (
                "" if is_plain else "other figures differ" if answer.lean == MIXED else answer.lean
            )
            rows.append(
                BarGroup(
                    f"{capital(answer.question)}: {label}", bars_of(figures), note, answer.question
                )
            )
    legend = {run.colour(each): capital(run.variant_name(each)) for each in arms}
    return Picture("The evidence", rows, legend if len(legend) > 1 else {})


def _win_rates(run: RunFigures, arms: Sequence[ArmFigures], answer: Answer) -> list[BarGroup]:
    """A row for each line-up, of how often it wins a game without rivals."""
    levels, rows = difficulty.by_skill(run), []
    by_base = {comparison.base.arm: comparison for comparison in run.comparisons}
    for comparison in [by_base[f.arm] for f in levels if f.arm in by_base] or [run.main]:
        played = list(filter(None, (run.under(comparison, each) for each in arms)))
        players = f" by {strategies_in_words(comparison.base.arm)}" if levels else ""
        bars = bars_of({run.colour(each): difficulty.win_rate(each) for each in played})
        note = answer.lean if comparison is run.main else ""
        rows.append(BarGroup(f"Difficulty: games won{players}", bars, note, answer.question))
    return rows[:MOST_ROWS]


def _metric(
    run: RunFigures, arms: Sequence[ArmFigures], answer: Answer
) -> tuple[str, dict[int, Estimate]]:
    """The label of the metric that best supports an answer, and its value by variant."""
    found = contrasts(run, run.main.base, run.rival, answer.question) if run.rival else []
    agreeing = [c.metric for c in found if c.livelier and run.colour(c.livelier) == answer.variant]
    candidates = [each for each in agreeing or run.metrics_on(answer.question) if each.livelier]
    known = [m for m in candidates if any(arm.metric(m.name).mean is not None for arm in arms)]
    if not known:
        return "", {}
    metric = known[0]
    label = metric.label[0].lower() + metric.label[1:]
    if metric.name == "turns":
        seconds = with_unit(f"{run.thresholds['seconds_per_turn']:g}", "second")
        label += f", of about {seconds} each"
    return label, {run.colour(each): each.metric(metric.name) for each in arms}


def _skill(run: RunFigures, arms: Sequence[ArmFigures]) -> tuple[str, dict[int, Estimate]]:
    """A label for the better player's wins, and their share by variant."""
    for match in skill_matches(run):
        if not (match.is_equal_length or is_beginner(match.loser)):
            played = list(filter(None, (run.under(match.comparison, each) for each in arms)))
            label = "wins of the better player"
            if any(each.fair_share != 0.5 for each in played):
                fair = listing(dict.fromkeys(percent(each.fair_share) for each in played), "or")
                label += f" in one seat, where {fair} is fair"
            return label, {run.colour(f): match.wins(f).estimate() for f in played}
    return "", {}


def faults_picture(run: RunFigures, faults: Iterable[Fault[Any]]) -> Picture:
    """The worst faults of a run with one variant, and those that come nearest to being one."""
    measurements = [r for fault in faults if (r := fault.read(run, run.main.base)).parts]
    shown = sorted(measurements, key=lambda r: (not r.is_sure, -r.severity))[:MOST_ROWS]
    whole = _largest(shown)
    rows = [BarGroup(r.fault.name, [_severity(r, whole, 5 if r.is_sure else None)]) for r in shown]
    return Picture("How large each fault is", rows, {}, LIMIT_NOTE, 1 / whole)


def versions_picture(run: RunFigures, versions: Sequence[Version]) -> Picture:
    """A picture of the faults' sizes in each version, with those that changed first."""
    first, last = versions[0], versions[-1]
    shown = versions if len(versions) <= MOST_BARS else [first, last]
    trends = last.trends(first) if len(shown) == 2 or last.baseline is not first else {}
    faults = sorted(
        {fault for each in shown for fault in each.trends(first)},
        key=lambda fault: (
            all(v.trends(first).get(fault) not in (*GAINS, *LOSSES) for v in shown),
            -max(v.measurements[fault].severity for v in shown),
            fault,
        ),
    )[:MOST_ROWS]
    whole = _largest([each.measurements[fault] for each in shown for fault in faults])
    rows = [
        BarGroup(
            first.measurements[fault].fault.name,
            [_severity(v.measurements[fault], whole, run.colour(v.arms[0])) for v in shown],
            WORDS.get(trends.get(fault), trends.get(fault, "")),
            "versions",
        )
        for fault in faults
    ]
    legend = {run.colour(each.arms[0]): capital(each.name) for each in shown}
    return Picture("How large each fault is", rows, legend, LIMIT_NOTE, 1 / whole)


def _largest(measurements: Sequence[Measurement]) -> float:
    """The severity that a bar of full length stands for."""
    return max([1.5, *(each.severity for each in measurements)])


def _severity(measurement: Measurement, whole: float, variant: int | None) -> Bar:
    return Bar(measurement.size_in_words, max(measurement.severity, 0) / whole, variant)


def ratings_picture(tournament: Tournament) -> Picture:
    ratings = dict(list(tournament.ratings.items())[:MOST_ROWS])
    lowest = min(each.value for each in ratings.values()) - 50
    span = max(each.value for each in ratings.values()) - lowest
    rows = [
        BarGroup(name, [Bar(f"{r.value:z,.0f}", (r.value - lowest) / span, 0)])
        for name, r in ratings.items()
    ]
    return Picture("Ratings", rows, {}, "A lead of 100 wins about two games in three.")


def testers_picture(testers: BaselineComparison) -> Picture:
    """The figures that set people and bots furthest apart."""
    rows = []
    misfits = Counter(name for baseline in testers.distinct for name in testers.misfits(baseline))
    for name in sorted(testers.seen, key=lambda name: -misfits[name])[:2]:
        means = {"people": testers.estimate(name)}
        means |= {
            r: testers.expected(r, name).estimate(STATISTICS[name].unit) for r in testers.distinct
        }
        bars = zip(means, bars_of(dict(enumerate(means.values()))), strict=True)
        named = [
            Bar(f"{bar.text} {who}", 0.8 * bar.length, int(who == "people")) for who, bar in bars
        ]
        rows.append(BarGroup(testers.label(name), named, link="testers"))
    return Picture("The evidence", rows, {})
