"""A goal is a range for one figure of one line-up. A guard is one that comes before the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from analysis.figures import ArmFigures
from assay.grids import LineUp
from sim.review.estimates import Estimate, Unit, seat_name

SEAT_WINS, STRATEGY_WINS = "seat_wins", "strategy_wins"
# The search aims this many half-intervals inside a range, so that its luck does not undo a goal.
SAFETY = 1.5
# The miss of a figure that the games do not give, such as comebacks when all are drawn.
UNMEASURED = 10.0


class Verdict(StrEnum):
    MET = "met"
    UNMET = "unmet"
    CLOSE = "too close to call"


@dataclass(frozen=True)
class Goal:
    figure: str
    label: str
    unit: Unit
    line_up: LineUp
    low: float = -math.inf
    high: float = math.inf
    seat: int | None = None  # a goal on seat_wins is for every seat, unless it names one
    is_guard: bool = False

    def own(self, estimates: Sequence[Estimate]) -> Sequence[Estimate]:
        """Of a figure's estimates, those that the goal is about."""
        return estimates if self.seat is None else estimates[self.seat : self.seat + 1]

    def verdict(self, estimates: Sequence[Estimate]) -> Verdict:
        if any(each.is_below(self.low) or each.is_above(self.high) for each in estimates):
            return Verdict.UNMET
        is_inside = all(
            each.low is not None and self.low <= each.low and (each.high or 0) <= self.high
            for each in estimates
        )
        return Verdict.MET if is_inside else Verdict.CLOSE

    def miss(self, estimates: Sequence[Estimate], narrowing: float = 0.0) -> float:
        """How far the worst estimate is from safely inside, in steps that compare across goals.

        `narrowing` scales the intervals to those by which the search will finally choose.
        """
        return max(self._miss(each, narrowing) for each in estimates)

    def _miss(self, estimate: Estimate, narrowing: float) -> float:
        if estimate.mean is None or estimate.low is None:
            return UNMEASURED
        width = self.high - self.low
        margin = min(SAFETY * narrowing * estimate.half_width, width / 4)
        # No figure is below 0, so that end needs no margin.
        below = self.low + margin - estimate.mean if self.low > 0 else 0.0
        step = max(min(width, max(self.bounds) / 10), 0.01)
        return max(below, estimate.mean - self.high + margin, 0.0) / step

    @property
    def bounds(self) -> list[float]:
        return [bound for bound in (self.low, self.high) if math.isfinite(bound)]

    @property
    def subject(self) -> str:
        return self.label if self.seat is None else f"Wins of the {seat_name(self.seat)}"

    @property
    def wanted(self) -> str:
        scale, sign = (100, "%") if self.unit == "share" else (1, "")
        ends = [f"{float(f'{bound * scale:.4g}'):g}{sign}" for bound in self.bounds]
        if len(ends) == 2:
            return " to ".join(ends)
        return f"at {'least' if math.isfinite(self.low) else 'most'} {ends[0]}"


def estimates_of(figures: ArmFigures, figure: str) -> list[Estimate]:
    """One estimate, or one for each seat."""
    if figure == SEAT_WINS:
        return figures.seat_wins()
    if figure == STRATEGY_WINS:
        return [figures.wins_of(figures.arm.strategy_names[0]).estimate()]
    return [figures.metric(figure)]
