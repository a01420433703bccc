"""Confidence intervals from totals by bucket.

An arm's deals are divided into buckets, and each counter has a total for each bucket. An interval
follows from how much the buckets differ. Where several independently trained players shared the
deals, each has buckets of its own, and the interval also covers how much the players differ. The
method and its reasons are in docs/method.md.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.stats.estimates import ALPHA, Estimate, critical_t
from sim.model.metrics import Unit

Buckets = NDArray[Any]  # a counter's total in each bucket

# A variance this small is rounding: every bucket gave the same figure.
NO_VARIANCE = 1e-26
# With fewer deals than this, even the interval is a rough guess.
FEWEST_DEALS = 30
# When a card's copies have a smaller sum of squares than this, its slope is given at least the
# variance that chance alone would cause.
FEW_HOLDERS = 100


def shared_trainings(trainings: Iterable[int]) -> int:
    """How many players a figure rests on, if its arms have so many. One player adds no spread."""
    return math.gcd(*(each for each in trainings if each > 1)) or 1


def by_player(buckets: Buckets, trainings: int) -> NDArray[np.float64]:
    """The sum of each player's buckets. Bucket b is played by player b % trainings."""
    return np.asarray(np.bincount(np.arange(len(buckets)) % trainings, buckets, trainings), float)


@dataclass(frozen=True)
class TrainingSpread:
    """How much a figure differs between the independently trained players that shared its deals."""

    influences: NDArray[np.float64]  # by player; their squares sum to the figure's variance
    players: int  # how many of them gave the figure

    @classmethod
    def of(cls, influences: Buckets, weights: Buckets, trainings: int) -> "TrainingSpread":
        """The jackknife over players, from each bucket's influence and its weight in the figure."""
        weight = by_player(weights, trainings)
        players = int(np.count_nonzero(weight))
        if players < 2:
            return cls(np.zeros(trainings), players)
        without_each = by_player(influences, trainings) / (1 - weight / weight.sum())
        return cls(without_each * math.sqrt((players - 1) / players), players)

    def __sub__(self, other: "TrainingSpread") -> "TrainingSpread":
        return TrainingSpread(self.influences - other.influences, min(self.players, other.players))

    def widen(
        self, by_deals: Estimate, interval: Callable[[float, float], Estimate] | None = None
    ) -> Estimate:
        """The wider of the deals' interval and the players', at each end.

        The players' is Student's, unless `interval` makes another from a variance and a value of t.
        """
        mean, unit = by_deals.value, by_deals.unit
        variance = float(self.influences @ self.influences)
        if by_deals.low is None or by_deals.high is None:
            return by_deals
        if self.players < 2:  # nothing shows what another player would give
            return Estimate(mean, 0, 1, unit) if unit == "share" else Estimate(mean, unit=unit)
        if variance <= NO_VARIANCE:
            return replace(by_deals, trainings=self.players)
        t = critical_t(self.players)
        reach = t * math.sqrt(variance)
        own = interval(variance, t) if interval else Estimate(mean, mean - reach, mean + reach)
        low, high = min(by_deals.low, own.low or 0), max(by_deals.high, own.high or 0)
        ratio = own.half_width / max(by_deals.half_width, math.sqrt(NO_VARIANCE))
        return Estimate(mean, low, high, unit, self.players, ratio)


@dataclass(frozen=True)
class Linearised:
    """An estimate, with each bucket's influence on it.

    The influences' squares sum to its variance.
    """

    mean: float
    influences: NDArray[np.float64]
    buckets: int  # how many of them have deals
    spread: TrainingSpread | None = None  # where several trained players shared the deals

    @property
    def variance(self) -> float:
        return float(self.influences @ self.influences)

    def __sub__(self, other: "Linearised") -> "Linearised":
        """The paired difference. Buckets hold the same deals, so the luck of those cancels.

        Players are paired by their numbers too, so whatever luck of training they share cancels.
        """
        buckets = min(self.buckets, other.buckets)
        spreads = filter(None, (self.spread, other.spread))
        trainings = shared_trainings(len(each.influences) for each in spreads)
        spread = self._spread(trainings) - other._spread(trainings) if trainings > 1 else None
        influences = self.influences - other.influences
        return Linearised(self.mean - other.mean, influences, buckets, spread)

    def _spread(self, trainings: int) -> TrainingSpread:
        """The spread over the buckets of so many players, even if it had another number."""
        if self.spread and len(self.spread.influences) == trainings:
            return self.spread
        return TrainingSpread.of(self.influences, np.ones(len(self.influences)), trainings)

    def estimate(self, unit: Unit = "number") -> Estimate:
        if self.buckets < 2:
            return Estimate(self.mean, unit=unit)
        reach = critical_t(self.buckets) * math.sqrt(self.variance)
        return self.widen(Estimate(self.mean, self.mean - reach, self.mean + reach, unit))

    def widen(self, by_deals: Estimate) -> Estimate:
        """An interval of this figure that covers the luck of the deals, with that of training."""
        return self.spread.widen(by_deals) if self.spread else by_deals


def linearise(mean: float, influences: Buckets, weights: Buckets, trainings: int) -> Linearised:
    """A `Linearised`, with Bessel's correction for the number of buckets that have any weight."""
    buckets = int(np.count_nonzero(weights))
    spread = TrainingSpread.of(influences, weights, trainings) if trainings > 1 else None
    return Linearised(mean, influences * math.sqrt(buckets / max(buckets - 1, 1)), buckets, spread)


@dataclass(frozen=True)
class Ratio:
    """One total over another, with its interval by the delta method."""

    top: Buckets
    bottom: Buckets
    deals: Buckets
    is_share: bool = False
    trainings: int = 1  # how many independently trained players shared the deals

    @cached_property
    def linearised(self) -> Linearised | None:
        total = float(self.bottom.sum())
        if not total:
            return None
        mean = float(self.top.sum()) / total
        return linearise(mean, (self.top - mean * self.bottom) / total, self.bottom, self.trainings)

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
        return replace(plain, low=max(plain.low, 0.0), high=high)

    def as_change(self) -> Estimate:
        """The estimate where the top is a sum of changes in wins, which may be of either sign."""
        figure = self.linearised
        if figure is None:
            return Estimate(None, unit="points")
        change = figure.estimate() if figure.variance > NO_VARIANCE else self._unvaried(figure)
        if change.low is None or change.high is None:
            return Estimate(change.mean, -1, 1, "points")
        return replace(change, low=max(change.low, -1), high=min(change.high, 1), unit="points")

    def _unvaried(self, figure: Linearised, size: float = 0) -> Estimate:
        """The interval of a figure that was the same in every deal, by the rule of three.

        Up to 3 deals in n might still differ, and by as much as the figure's size.
        """
        if figure.buckets < 2:
            return figure.estimate()
        reach = 3 * max(abs(figure.mean), abs(size), 1) / float(self.deals.sum())
        return figure.widen(Estimate(figure.mean, figure.mean - reach, figure.mean + reach))

    def _wilson(self, figure: Linearised) -> Estimate:
        """Wilson's interval, with the number of independent trials that gives this variance."""
        p = min(max(figure.mean, 0.0), 1.0)

        def interval(variance: float, t: float) -> Estimate:
            if variance > NO_VARIANCE and 0 < p < 1:
                return _wilson(p, p * (1 - p) / variance, t)
            trials = min(float(self.deals.sum()), max(float(self.bottom.sum()), 1.0))
            return _wilson(p, trials, NormalDist().inv_cdf(1 - ALPHA / 2))

        by_deals = interval(figure.variance, critical_t(figure.buckets))
        return figure.spread.widen(by_deals, interval) if figure.spread else by_deals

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
        mean, varied = difference.mean, max(a, b, key=lambda each: each.training_ratio)
        return replace(varied, mean=mean, low=mean - below, high=mean + above, unit=unit)


def _wilson(p: float, trials: float, z: float) -> Estimate:
    centre = (p + z * z / (2 * trials)) / (1 + z * z / trials)
    reach = z * math.sqrt(p * (1 - p) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
    return Estimate(p, max(min(centre - reach, p), 0.0), min(max(centre + reach, p), 1.0), "share")


def slope_within_seats(
    copies: Buckets,
    squares: Buckets,
    wins_held: Buckets,
    wins: Buckets,
    games: Buckets,
    trainings: int = 1,
) -> Linearised | None:
    """The least-squares slope of winning on a card's copies, around each seat's own means.

    With x for the copies in an opening hand and y for that seat's win, the first four arguments are
    the sums of x, x², x·y and y, by bucket and seat. It is None if x never varies.
    """
    n = games[:, None]
    mean_x, mean_y = copies.sum(axis=0) / n.sum(), wins.sum(axis=0) / n.sum()
    spread = (squares - 2 * mean_x * copies + n * mean_x**2).sum(axis=1)
    joint = (wins_held - mean_x * wins - mean_y * copies + n * mean_x * mean_y).sum(axis=1)
    ratio = Ratio(joint, spread, games, trainings=trainings)
    slope = ratio.linearised if spread.sum() > 1e-9 else None
    if slope is None or spread.sum() >= FEW_HOLDERS:
        return slope
    # The few who held a rare card can all have lost, which shows no variance at all.
    by_luck = float((mean_y * (1 - mean_y)).mean() / spread.sum())
    return slope if slope.variance > by_luck else replace(slope, influences=np.sqrt([by_luck]))
