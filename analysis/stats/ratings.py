"""Bradley–Terry ratings on the Elo scale, from a tournament's totals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.stats.estimates import Estimate, estimate_frame, estimates_in
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS, NO_VARIANCE, Ratio, linearise
from sim.model.plan import Arm
from sim.model.totals import BUCKETS, WHOLE_WIN

ELO = 400 / math.log(10)
# With fewer wins on one side of a pairing, the buckets show too little of its variance.
FEWEST_WINS = 10


@dataclass(frozen=True)
class Tournament:
    """The tables of one variant. At a larger table, the winner has beaten each of the others."""

    tables: Sequence[ArmFigures]

    @property
    def arm(self) -> Arm:
        """Any table's arm says which variant it is."""
        return self.tables[0].arm

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for t in self.tables for name in t.arm.strategy_names))

    @cached_property
    def wins(self) -> NDArray[np.float64]:
        """By bucket, winner and loser. A strategy in several seats counts its wins per seat."""
        wins = np.zeros((BUCKETS, len(self.names), len(self.names)))
        for table in self.tables:
            present = dict.fromkeys(table.arm.strategy_names)
            for winner, loser in permutations(present, 2):
                cell = self.names.index(winner), self.names.index(loser)
                wins[:, *cell] += _wins_per_seat(table, winner)
        return wins

    def head_to_head(self, first: str, second: str) -> Estimate:
        """Of the games that one of the two won, the share that the first did."""
        a, b = self.names.index(first), self.names.index(second)
        won, lost = self.wins[:, a, b], self.wins[:, b, a]
        deals = sum((t.count("deals").all for t in self.meetings(first, second)), np.zeros(BUCKETS))
        return Ratio(won, won + lost, deals, is_share=True).estimate()

    def meetings(self, first: str, second: str) -> list[ArmFigures]:
        return [table for table in self.tables if {first, second} <= {*table.arm.strategy_names}]

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        return dict(zip(self.rating_frame["name"], estimates_in(self.rating_frame), strict=True))

    @cached_property
    def rating_frame(self) -> pl.DataFrame:
        """Best first, averaging 0. One virtual draw in each pairing keeps a clean sweep finite."""
        met = np.array(
            [[a != b and bool(self.meetings(a, b)) for b in self.names] for a in self.names]
        )
        real = self.wins.sum(axis=0)
        strengths, covariance = _fit(real + 0.5 * met)
        expected = _win_chances(strengths) * (self.wins + self.wins.transpose(0, 2, 1))
        surprises = (self.wins - expected).sum(axis=2)
        played = self.wins.sum(axis=(1, 2))
        surprises -= surprises.sum(axis=0) * (played / max(played.sum(), 1e-9))[:, None]
        is_thin = real[met].min() < FEWEST_WINS or np.count_nonzero(played) < FEWEST_DEALS
        ratings = {}
        for i, name in enumerate(self.names):
            figure = linearise(strengths[i], surprises @ covariance[i], played)
            # Buckets show no variance if, say, every game was cut off and shared.
            if figure.variance < (covariance[i, i] if is_thin else NO_VARIANCE):
                figure = linearise(strengths[i], np.sqrt(covariance[i, i : i + 1]), played)
            ratings[name] = figure.estimate().times(ELO)
        return estimate_frame(ratings.items()).sort("mean", descending=True, maintain_order=True)

    def circles(self) -> list[tuple[str, str, str]]:
        """Threesomes in which each surely beats the next, which no rating can express."""
        beats = {
            pair for pair in permutations(self.names, 2) if self.head_to_head(*pair).is_above(0.5)
        }
        return [
            (a, b, c)
            for a, b, c in permutations(self.names, 3)
            if a == min(a, b, c) and {(a, b), (b, c), (c, a)} <= beats
        ]


def _wins_per_seat(table: ArmFigures, name: str) -> NDArray[np.float64]:
    if table.arm.rotations == 1:
        return table.count("games").all / table.seats
    by_place = [table.count("place_wins")[place] for place in table.places_of(name)]
    return np.asarray(np.mean(by_place, axis=0) / WHOLE_WIN)


def _fit(wins: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Maximum likelihood by Newton's method: the strengths, and their covariance."""
    strengths, games = np.zeros(len(wins)), wins + wins.T
    for _ in range(200):
        chances = _win_chances(strengths)
        weights = games * chances * chances.T
        covariance = np.linalg.pinv(
            np.diag(weights.sum(axis=1)) - weights, rcond=1e-12, hermitian=True
        )
        step = covariance @ (wins - games * chances).sum(axis=1)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return strengths - strengths.mean(), covariance


def _win_chances(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logistic of each difference, in a form that cannot overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, strengths - strengths[:, None])))
