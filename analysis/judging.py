"""Whether a difference is large enough to matter, and sure enough to state."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from analysis.figures import ArmFigures
from sim.review.estimates import Estimate
from sim.review.metrics import Metric
from sim.review.thresholds import Thresholds

# With fewer deals than this, even the interval is a rough guess.
FEWEST_DEALS = 30


class Change(Enum):
    HIGHER = "higher"
    LOWER = "lower"
    NEGLIGIBLE = "about the same"
    SLIGHT = "slight"  # surely not zero, but probably inside the band
    UNSURE = "too few games to tell"
    UNLIKE = "not comparable"

    @property
    def sign(self) -> int:
        return {Change.HIGHER: 1, Change.LOWER: -1}.get(self, 0)


def judge(difference: Estimate, band: float, deals: int) -> Change:
    if deals < FEWEST_DEALS:
        return Change.UNSURE
    # A figure that is 0 on both sides has no band.
    if band == difference.mean == 0 or (difference.is_above(-band) and difference.is_below(band)):
        return Change.NEGLIGIBLE
    if not (difference.is_above(0) or difference.is_below(0)):
        return Change.UNSURE
    if abs(difference.value) < band:
        return Change.SLIGHT
    return Change.HIGHER if difference.value > 0 else Change.LOWER


@dataclass(frozen=True)
class Contrast:
    """One metric of one arm, set against a base."""

    metric: Metric
    base: ArmFigures
    other: ArmFigures
    thresholds: Thresholds

    @cached_property
    def before(self) -> Estimate:
        return self.base.metric(self.metric.name)

    @cached_property
    def after(self) -> Estimate:
        return self.other.metric(self.metric.name)

    @cached_property
    def difference(self) -> Estimate:
        return self.other.ratio(self.metric.name).minus(self.base.ratio(self.metric.name))

    @cached_property
    def change(self) -> Change:
        band = self.thresholds.negligible_ratio * abs(self.before.value)
        if self.metric.unit == "share":
            band = self.thresholds.negligible_share
        return judge(self.difference, band, min(self.base.deals, self.other.deals))

    @property
    def livelier(self) -> ArmFigures | None:
        """The arm that this metric calls the more dynamic, if either."""
        lean = self.change.sign * self.metric.livelier
        return None if lean == 0 else self.other if lean > 0 else self.base

    @property
    def effect(self) -> str:
        """What the other arm gives, such as "shorter games"."""
        return self.metric.more if self.change is Change.HIGHER else self.metric.less


def contrasts(
    base: ArmFigures, other: ArmFigures, thresholds: Thresholds, question: str | None = None
) -> list[Contrast]:
    """The contrasts that speak to one question, or to any."""
    return [
        Contrast(metric, base, other, thresholds)
        for metric in base.metrics.values()
        if metric.question and question in (None, metric.question)
    ]
