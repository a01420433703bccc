"""Confidence intervals from totals by bucket.

An arm's deals are divided into buckets, and each counter has a total for each bucket. An interval
follows from how much the buckets differ. The method and its reasons are in docs/method.md.
"""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from analysis.stats.estimates import ALPHA, Estimate
from sim.model.metrics import Unit

Buckets = NDArray[Any]  # a counter's total in each bucket

# A variance this small is rounding: every bucket gave the same figure.
NO_VARIANCE = 1e-26
# With fewer deals than this, even the interval is a rough guess.
FEWEST_DEALS = 30
# When a card's copies have a smaller sum of squares than this, its slope is given at least the
# variance that chance alone would cause.
FEW_HOLDERS = 100


@dataclass(frozen=True)
class Linearised:
    """An estimate, with each bucket's influence on it.

    The influences' squares sum to its variance.
    """

    mean: float
    influences: NDArray[np.float64]
    buckets: int  # how many of them have deals

    @property
    def variance(self) -> float:
        return float(self.influences @ self.influences)

    def __sub__(self, other: "Linearised") -> "Linearised":
        """The paired difference. Buckets hold the same deals, so the luck of those cancels."""
        buckets = min(self.buckets, other.buckets)
        return Linearised(self.mean - other.mean, self.influences - other.influences, buckets)

    def estimate(self, unit: Unit = "number") -> Estimate:
        if self.buckets < 2:
            return Estimate(self.mean, unit=unit)
        reach = critical_t(self.buckets) * math.sqrt(self.variance)
        return Estimate(self.mean, self.mean - reach, self.mean + reach, unit)


def linearise(mean: float, influences: Buckets, deals: Buckets) -> Linearised:
    """A `Linearised`, with Bessel's correction for the number of buckets that have deals."""
    buckets = int(np.count_nonzero(deals))
    return Linearised(mean, influences * math.sqrt(buckets / max(buckets - 1, 1)), buckets)


@dataclass(frozen=True)
class Ratio:
    """One total over another, with its interval by the delta method."""

    top: Buckets
    bottom: Buckets
    deals: Buckets
    is_share: bool = False

    @cached_property
    def linearised(self) -> Linearised | None:
        total = float(self.bottom.sum())
        if not total:
            return None
        mean = float(self.top.sum()) / total
        return linearise(mean, (self.top - mean * self.bottom) / total, self.bottom)

    def estimate(self) -> Estimate:
        figure = self.linearised
        if figure is None:
            return Estimate(None, unit="share" if self.is_share else "number")
        if self.is_share:
            return self._wilson(figure)
        plain = figure.estimate() if figure.variance > NO_VARIANCE else self._unvaried(figure)
        if plain.low is None or (self.top < 0).any():
            return plain
        # A count that never happened may still happen: allow for it as a share would.
        high = plain.high if self.top.any() else self._wilson(figure).high
        return Estimate(plain.mean, max(plain.low, 0.0), high)

    def _unvaried(self, figure: Linearised, size: float = 0) -> Estimate:
        """The interval of a figure that was the same in every deal, by the rule of three.

        Up to 3 deals in n might still differ, and by as much as the figure's size.
        """
        if figure.buckets < 2:
            return figure.estimate()
        reach = 3 * max(abs(figure.mean), abs(size), 1) / float(self.deals.sum())
        return Estimate(figure.mean, figure.mean - reach, figure.mean + reach)

    def _wilson(self, figure: Linearised) -> Estimate:
        """Wilson's interval, with the number of independent trials that gives this variance."""
        p = min(max(figure.mean, 0.0), 1.0)
        if figure.variance > NO_VARIANCE and 0 < p < 1:
            trials, z = p * (1 - p) / figure.variance, critical_t(figure.buckets)
        else:
            trials = min(float(self.deals.sum()), max(float(self.bottom.sum()), 1.0))
            z = NormalDist().inv_cdf(1 - ALPHA / 2)
        centre = (p + z * z / (2 * trials)) / (1 + z * z / trials)
        reach = z * math.sqrt(p * (1 - p) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
        return Estimate(
            p, max(min(centre - reach, p), 0.0), min(max(centre + reach, p), 1.0), "share"
        )

    def minus(self, other: "Ratio") -> Estimate:
        """The paired difference from another ratio."""
        unit: Unit = "points" if self.is_share else "number"
        if self.linearised is None or other.linearised is None:
            return Estimate(None, unit=unit)
        difference = self.linearised - other.linearised
        both_vary = min(self.linearised.variance, other.linearised.variance) > NO_VARIANCE
        if both_vary or not self.is_share:
            if difference.variance > NO_VARIANCE:
                return difference.estimate(unit)
            return replace(self._unvaried(difference, self.linearised.mean), unit=unit)
        # A share of none or all shows no variance, so join the two intervals as Newcombe does.
        a, b = self._wilson(self.linearised), other._wilson(other.linearised)
        below = math.hypot(a.value - (a.low or 0), (b.high or 0) - b.value)
        above = math.hypot((a.high or 0) - a.value, b.value - (b.low or 0))
        return Estimate(difference.mean, difference.mean - below, difference.mean + above, unit)


@cache
def critical_t(buckets: int) -> float:
    """The two-sided 95% critical value of Student's t, for so many buckets."""
    return float(stdtrit(buckets - 1, 1 - ALPHA / 2)) if buckets > 1 else math.nan


def slope_within_seats(
    copies: Buckets, squares: Buckets, wins_held: Buckets, wins: Buckets, games: Buckets
) -> Linearised | None:
    """The least-squares slope of winning on a card's copies, around each seat's own means.

    With x for the copies in an opening hand and y for that seat's win, the first four arguments are
    the sums of x, x², x·y and y, by bucket and seat. It is None if x never varies.
    """
    n = games[:, None]
    mean_x, mean_y = copies.sum(axis=0) / n.sum(), wins.sum(axis=0) / n.sum()
    spread = (squares - 2 * mean_x * copies + n * mean_x**2).sum(axis=1)
    joint = (wins_held - mean_x * wins - mean_y * copies + n * mean_x * mean_y).sum(axis=1)
    slope = Ratio(joint, spread, games).linearised if spread.sum() > 1e-9 else None
    if slope is None or spread.sum() >= FEW_HOLDERS:
        return slope
    # The few who held a rare card can all have lost, which shows no variance at all.
    by_luck = float((mean_y * (1 - mean_y)).mean() / spread.sum())
    return slope if slope.variance > by_luck else replace(slope, influences=np.sqrt([by_luck]))
