"""`Estimate`, a mean with its confidence interval, and the formatting of numbers for a reader."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist

import polars as pl
from scipy.special import stdtrit

from sim.model.metrics import Unit

ALPHA = 0.05
NO_FIGURE = "–"
INTERVAL = {"mean": pl.Float64, "low": pl.Float64, "high": pl.Float64}
TRAINING = {"trainings": pl.Int64, "training_ratio": pl.Float64}
# More games are of little use once the players' interval is this many times as wide as the deals'.
LIMITING_RATIO = 3


@cache
def critical_t(groups: int, many: int = 1) -> float:
    """Student's t for the mean of so many groups, at which `many` 95% intervals hold together."""
    return float(stdtrit(groups - 1, 1 - ALPHA / 2 / many)) if groups > 1 else math.nan


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval. What the data cannot give is None.

    Where several trained players shared the deals, the interval is the wider of two: the deals',
    from how much the buckets differ, and the players', from how much the players do.
    """

    mean: float | None
    low: float | None = None
    high: float | None = None
    unit: Unit = "number"
    trainings: int = 1  # how many independently trained players it rests on
    training_ratio: float = 0.0  # the width of the players' interval, over that of the deals'

    @property
    def value(self) -> float:
        """The mean, or 0 where there is none: for sorting and summing."""
        return self.mean or 0.0

    @property
    def half_width(self) -> float:
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2

    @property
    def is_limited_by_training(self) -> bool:
        """Whether the players differ so much that more games would hardly narrow the interval."""
        return self.training_ratio > LIMITING_RATIO

    def is_above(self, level: float) -> bool:
        """Whether the whole interval lies above a level."""
        return self.low is not None and self.low > level

    def is_below(self, level: float) -> bool:
        """Whether the whole interval lies below a level."""
        return self.high is not None and self.high < level

    def times(self, factor: float) -> "Estimate":
        mean, low, high = (None if x is None else x * factor for x in self.as_dict().values())
        return replace(self, mean=mean, low=low, high=high)

    def plus(self, amount: float) -> "Estimate":
        mean, low, high = (None if x is None else x + amount for x in self.as_dict().values())
        return replace(self, mean=mean, low=low, high=high)

    def negated(self) -> "Estimate":
        mean, high, low = (None if x is None else -x for x in self.as_dict().values())
        return replace(self, mean=mean, low=low, high=high)

    def __abs__(self) -> "Estimate":
        """The estimate of the absolute value. An interval that spans 0 then begins at 0."""
        if self.mean is None or self.low is None or self.high is None:
            return Estimate(self.mean and abs(self.mean), unit=self.unit)
        nearest, furthest = max(self.low, -self.high, 0), max(self.high, -self.low)
        return replace(self, mean=abs(self.mean), low=nearest, high=furthest)

    def bonferroni(self, many: int, *, deals_only: bool = False) -> "Estimate":
        """The estimate with a wider interval, so that `many` such intervals all hold together.

        A few players show their spread only roughly, so their interval widens far more than the
        deals'. With `deals_only` it stays at 95%, which is enough where no part is singled out.
        """
        if self.mean is None or self.low is None or self.high is None:
            return self
        by_deals = NormalDist().inv_cdf(ALPHA / 2 / many) / NormalDist().inv_cdf(ALPHA / 2)
        by_players = self.training_ratio
        if self.trainings > 1 and not deals_only:
            by_players *= critical_t(self.trainings, many) / critical_t(self.trainings)
        wider = max(by_deals, by_players) / max(1, self.training_ratio)
        low, high = (self.mean + wider * (end - self.mean) for end in (self.low, self.high))
        return replace(self, low=low, high=high)

    def as_dict(self) -> dict[str, float | None]:
        return {"mean": self.mean, "low": self.low, "high": self.high}

    def __str__(self) -> str:
        """The mean alone, rounded for a sentence."""
        return NO_FIGURE if self.mean is None else figure(self.mean, self.unit)

    def in_full(self, *, signed: bool = False) -> str:
        """The mean and interval, with as many digits as the interval supports."""
        if self.mean is None or self.low is None or self.high is None:
            return str(self)
        scale, suffix = _SCALES[self.unit]
        mean, low, high = self.mean * scale, self.low * scale, self.high * scale
        reach = (high - low) / 2
        most = 3 if self.unit == "number" and abs(mean) < 1 else 2
        digits = min(max(-math.floor(math.log10(reach / 2)), 0), most) if reach else 1
        shown = _digits(mean, digits, signed)
        if self.unit == "share" and mean == 0:
            return f"0% (at most {max(high, 10**-digits):.{digits}f}%)"
        if self.unit == "share" and self.mean == 1:
            return f"100% (at least {min(low, 100 - 10**-digits):.{digits}f}%)"
        if abs((high - mean) - (mean - low)) > reach / 2 and reach > 10**-digits:
            return f"{shown}{suffix} ({_digits(low, digits)} to {_digits(high, digits)})"
        if reach:
            shown += f" ± {max(reach, 10**-digits):,.{digits}f}"
        return shown + suffix


def simultaneous(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """The estimates with intervals that all hold together, by Bonferroni's correction."""
    return {name: each.bonferroni(len(estimates)) for name, each in estimates.items()}


def surely_below(estimates: Mapping[str, Estimate], level: float) -> list[str]:
    """The names of the estimates that lie below a level, for a finding on how many do."""
    many = len(estimates)
    return [n for n, e in estimates.items() if e.bonferroni(many, deals_only=True).is_below(level)]


def share_below(estimates: Mapping[str, Estimate], level: float) -> Estimate:
    """The share of some estimates that lie below a level.

    Its mean and low end count those whose whole interval is below, allowing for their number. Its
    high end counts all whose mean is below.
    """
    surely = len(surely_below(estimates, level)) / len(estimates)
    seem = sum(each.value < level for each in estimates.values()) / len(estimates)
    return Estimate(surely, surely, seem, "share")


def estimate_frame(rows: Iterable[tuple[str | None, Estimate]]) -> pl.DataFrame:
    """A row for each estimate, under its name."""
    cells = [(name, *vars(each).values()) for name, each in rows]
    schema = {"name": pl.String, **INTERVAL, "unit": pl.String, **TRAINING}
    return pl.DataFrame(cells, schema, orient="row")


def estimates_in(frame: pl.DataFrame) -> list[Estimate]:
    return [Estimate(*row[1:]) for row in frame.rows()]


def estimate_named(frame: pl.DataFrame, name: str) -> Estimate:
    return Estimate(*frame.row(frame["name"].to_list().index(name))[1:])


# By unit: the factor by which a value is shown, and its suffix.
_SCALES = {"number": (1, ""), "share": (100, "%"), "points": (100, " pts")}


def figure(value: float, unit: Unit = "number") -> str:
    """A number rounded for a sentence. A share never rounds to none or all unless it is."""
    if unit == "number":
        return _digits(value, _decimals(abs(value)))
    if unit == "points":
        return _digits(100 * value, 1) + " percentage points"
    if 0 < value < 0.0005 or 0.9995 < value < 1:
        return "under 0.1%" if value < 0.5 else "over 99.9%"
    return _digits(100 * value, 1).removesuffix(".0") + "%"


def _decimals(size: float) -> int:
    """How many decimals a number of this size gets in a sentence."""
    if 0 < size < 0.2:
        return 3
    if size < 3:
        return 2
    return 1 if size < 100 else 0


def percent(share: float) -> str:
    return figure(share, "share")


def signed_points(share: float) -> str:
    """A change in a share, as percentage points with their sign."""
    return _digits(100 * share, 1, signed=True)


def plain_points(share: float) -> str:
    """A change in a share, as percentage points with a sign only if they are negative."""
    return _digits(100 * share, 1)


def _digits(value: float, digits: int, signed: bool = False) -> str:
    sign = "+" if signed else ""
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")
