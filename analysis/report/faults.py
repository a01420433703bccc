"""Faults: how each is measured in an arm, and the findings that a run makes of them.

Every fault is measured in multiples of its threshold, with an interval, whether or not the arm has
it. So the same figure raises a finding, follows it through versions, and tests a cure.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, TypeVar

from analysis.report.subjects import Subject
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, among
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from sim.words import capital, listing

S = TypeVar("S", bound=Subject)
# A severity for each card, seat or whatever else may be at fault. "" is the game as a whole.
Parts = Mapping[str, Estimate]

# A threshold may be set to 0, and a card may never score, but a severity must stay a number.
SMALLEST_THRESHOLD, FURTHEST_UNDER = 1e-3, 5
NO_FAULT = Estimate(0, 0, 0)
MOST_JUDGED = 6
# A smaller part of a severity is no change that anyone would feel.
SLIGHT = 0.1


def over(figure: Estimate, threshold: float) -> Estimate:
    """The severity of too much."""
    return replace(figure.times(1 / max(threshold, SMALLEST_THRESHOLD)), unit="number")


def under(figure: Estimate, threshold: float) -> Estimate:
    """The severity of too little."""
    ends = (figure.mean, figure.high, figure.low)
    least = max(threshold, SMALLEST_THRESHOLD) / FURTHEST_UNDER
    mean, low, high = (None if end is None else threshold / max(end, least) for end in ends)
    return Estimate(mean, low, high)


def main_arms(run: RunFigures) -> Sequence[ArmFigures]:
    return run.main.arms if len(run.main.arms) <= MOST_JUDGED else run.focus


@dataclass(frozen=True)
class Fault(Generic[S]):
    id: str  # stable: programs and goals use it
    name: str
    view: type[S]
    measure: Callable[[S], Parts]  # empty where the fault cannot arise
    clause: Callable[[S, Sequence[str]], str]  # given those at fault, worst first
    exhibit: str  # how its chart's id begins
    arms: Callable[[RunFigures], Sequence[ArmFigures]] = main_arms
    involved: Callable[[S], Sequence[str]] = lambda arm: ()  # where it is measured as a whole
    # It shows in who wins, whatever the components, and so needs fewer games.
    is_basic: bool = False

    def read(self, run: RunFigures, figures: ArmFigures) -> "Reading":
        arm = self.view(run, figures)
        is_judged = figures.deals >= FEWEST_DEALS and (self.is_basic or arm.has_enough_games)
        parts = self.measure(arm) if is_judged else {}
        return Reading(self, arm, {name: p for name, p in parts.items() if p.low is not None})


def ceiling(
    id: str, name: str, clause: str, *, metric: str, threshold: str, **more: Any
) -> Fault[Subject]:
    """A metric that is too high. In the clause, {} is the metric and {name} one of the rules."""

    def measure(arm: Subject) -> Parts:
        return {"": over(arm.metric(metric), arm.run.thresholds[threshold])}

    def tell(arm: Subject, _: Sequence[str]) -> str:
        return clause.format(arm.metric(metric), **arm.rules)

    return Fault(id, name, Subject, measure, tell, **more)


def _swings(arm: Subject) -> Parts:
    band = arm.run.thresholds["card_worth"]
    return {card: over(abs(worth), band) for card, worth in among(arm.figures.card_worth).items()}


def _swing_clause(arm: Subject, cards: Sequence[str]) -> str:
    worst, *others = cards
    worth = arm.figures.card_worth[worst]
    return (
        f"being dealt {arm.named(worst)} {'raises' if worth.value > 0 else 'lowers'} the chance of "
        f"winning by {abs(worth)}." + f" Also out of line: {arm.with_worth(others)}." * bool(others)
    )


SWINGY_CARDS = Fault(
    "swingy_cards",
    "Swingy cards",
    Subject,
    _swings,
    _swing_clause,
    "card-worth",
)


class Trend(StrEnum):
    FIXED = "fixed"
    BETTER = "better"
    SAME = "same"
    WORSE = "worse"
    NEW = "new"


@dataclass(frozen=True, eq=False)
class Reading:
    """How much of one fault one arm has."""

    fault: Fault[Any]
    arm: Subject
    parts: Parts

    @cached_property
    def at_fault(self) -> list[str]:
        """The parts that are surely past the threshold, worst first."""
        sure = [name for name, part in self.parts.items() if part.is_above(1)]
        return sorted(sure, key=lambda name: -self.parts[name].value)

    @property
    def is_sure(self) -> bool:
        return bool(self.at_fault)

    @cached_property
    def estimate(self) -> Estimate:
        """That of the worst part. Short of a fault it is the surest, since rare ones are noisy."""
        if self.at_fault:
            return self.parts[self.at_fault[0]]
        return max(self.parts.values(), key=lambda part: part.low or 0, default=NO_FAULT)

    @property
    def severity(self) -> float:
        return self.estimate.value

    @property
    def subjects(self) -> list[str]:
        return list(filter(None, self.at_fault)) or list(self.fault.involved(self.arm))

    @property
    def clause(self) -> str:
        return self.fault.clause(self.arm, self.subjects)

    def trend_from(self, before: "Reading") -> Trend:
        """Only a change that is sure, and large enough to feel, is one."""
        if self.parts and before.parts:
            if self._is_milder_than(before):
                return Trend.BETTER if self.severity > 1 else Trend.FIXED
            if before._is_milder_than(self):
                return Trend.WORSE if before.severity > 1 else Trend.NEW
        return Trend.SAME

    def _is_milder_than(self, other: "Reading") -> bool:
        """What was at fault there is looked at here too, so that no noisy part slips by."""
        if not other.is_sure:
            return False
        watched = [self.estimate, *(self.parts.get(name, NO_FAULT) for name in other.at_fault[:1])]
        floor = max(other.parts[name].low or 0 for name in other.at_fault)
        is_felt = self.severity < (1 - SLIGHT) * other.severity or self.severity <= 1
        return is_felt and all(part.is_below(floor) for part in watched)


@dataclass(frozen=True)
class Finding:
    """A fault, told of the arm where it is worst."""

    reading: Reading
    others: Sequence[Reading] = ()  # of the other arms that have it
    beginners: Reading | None = None  # of the same rules

    @property
    def fault(self) -> Fault[Any]:
        return self.reading.fault

    @property
    def severity(self) -> float:
        return self.reading.severity

    @property
    def clause(self) -> str:
        arm = self.reading.arm
        return f"with {arm.name}, " * (len(arm.run.arms) > 1) + self.reading.clause

    @property
    def remarks(self) -> list[str]:
        others = listing((each.arm.name for each in self.others), most=2)
        remarks = [f"This fault also shows with {others}."] * bool(others)
        if self.beginners:
            players = f"{self.beginners.arm.figures.arm.strategy_names[0]} players"
            remarks.append(
                f"Among beginners ({players}), {self.beginners.clause}"
                if self.beginners.is_sure
                else f"It does not show among beginners ({players})."
            )
        return remarks

    @property
    def sentence(self) -> str:
        return " ".join([f"{self.fault.name}: {self.clause}", *self.remarks])

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.fault.id,
            "subjects": self.reading.subjects,
            "arm": self.reading.arm.figures.arm.number,
            "severity": self.severity,
            "text": self.sentence,
        }


def find(
    run: RunFigures, faults: Iterable[Fault[Any]], arms: Sequence[ArmFigures] | None = None
) -> list[Finding]:
    """Each fault once, worst first: in these arms, or else in those where it is looked for."""
    findings = []
    for fault in faults:
        readings = (fault.read(run, figures) for figures in arms or fault.arms(run))
        found = sorted((each for each in readings if each.is_sure), key=lambda r: -r.severity)
        if found:
            weaker = run.beginners_of(found[0].arm.figures)
            beginners = weaker and fault.read(run, weaker)
            findings.append(
                Finding(found[0], found[1:], beginners if beginners and beginners.parts else None)
            )
    return sorted(findings, key=lambda finding: -finding.severity)


def only_for_beginners(run: RunFigures, faults: Iterable[Fault[Any]]) -> Iterator[str]:
    """A sentence for each of these faults that the main comparison's beginners have."""
    weaker = list(filter(None, map(run.beginners_of, run.focus)))
    for fault in faults:
        found = [reading for each in weaker if (reading := fault.read(run, each)).is_sure]
        if found:
            worst = max(found, key=lambda reading: reading.severity)
            yield f"{fault.name}, for beginners only. {capital(Finding(worst).clause)}"
