"""When a game's sections may raise a finding, and how like findings become one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from analysis.report.exhibits import Finding
from analysis.report.subjects import Subject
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
