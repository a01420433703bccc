"""When a game's sections may raise a finding, and how like findings become one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from statistics import NormalDist
from typing import TypeVar

from analysis.report.exhibits import Finding
from analysis.report.subjects import Subject
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import FALSE_ALARMS, holm
from sim.words import listing

# A threshold may be set to 0, and a severity must stay a number.
SMALLEST_THRESHOLD = 1e-3
MOST_NAMED = 5

S = TypeVar("S", bound=Subject)


def severity(size: float, threshold: float) -> float:
    return size / max(threshold, SMALLEST_THRESHOLD)


def first_found(subjects: Sequence[S], *finders: Callable[[S], Finding | None]) -> list[Finding]:
    """Each fault once: told of the first arm that has it, and naming the others."""
    judged = [subject for subject in subjects if subject.has_enough_games]
    findings = []
    for finder in finders:
        found = [(subject, finding) for subject in judged if (finding := finder(subject))]
        if found:
            (_, first), *rest = found
            others = listing((subject.name for subject, _ in rest), most=2)
            also = f" This fault also shows with {others}." if rest else ""
            findings.append(replace(first, sentence=first.sentence + also))
    return findings


def surely_below(estimates: Mapping[str, Estimate], level: float) -> list[str]:
    """Those under a level by Holm's method, which allows for how many were looked at."""
    normal = NormalDist()

    def errors_below(name: str) -> float:
        estimate = estimates[name]
        if estimate.high is None or estimate.high <= estimate.value:
            return 0.0
        error = (estimate.high - estimate.value) / normal.inv_cdf(1 - FALSE_ALARMS / 2)
        return (level - estimate.value) / error

    names = sorted(estimates, key=errors_below, reverse=True)
    holds = holm([2 * normal.cdf(-errors_below(name)) for name in names])
    below = compress(names, holds)
    return sorted(below, key=lambda name: estimates[name].value)


def points_of_wins(worth: Estimate) -> str:
    """A change in the chance of winning, with its sign."""
    return f"{100 * worth.value:+z.1f}".replace("-", "−")
