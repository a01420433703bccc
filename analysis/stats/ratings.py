"""From a tournament's games: Bradley–Terry ratings on the Elo scale, and who wins a match.

A match is scored by one game, by the point difference of several, or by the first to so many wins.
Its games have independent deals, and the deal passes to the left after each. So its result follows
exactly from how single games come out in each rotation.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.stats.estimates import Estimate, critical_t, estimate_frame, estimates_in
from analysis.stats.figures import NOTHING_COUNTED, ArmFigures
from analysis.stats.intervals import (
    FEWEST_DEALS,
    NO_VARIANCE,
    Ratio,
    TrainingSpread,
    linearise,
    shared_trainings,
)
from sim.model.plan import Arm
from sim.model.totals import BUCKETS, WHOLE_WIN

ELO = 400 / math.log(10)  # rating points for each unit of log-odds
# With fewer wins on one side of a pairing, the buckets show too little of its variance.
FEWEST_WINS = 10
JACKKNIFE_GROUPS = 20
# Wider spreads of point differences are counted in steps of more than one point.
MOST_STEPS = 4000


@dataclass(frozen=True)
class Tournament:
    """The tables of one variant. At a larger table, the winner has beaten each of its rivals."""

    tables: Sequence[ArmFigures]

    @property
    def arm(self) -> Arm:
        """The first table's arm, which says what variant they all play."""
        return self.tables[0].arm

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for t in self.tables for name in t.arm.strategy_names))

    @cached_property
    def wins(self) -> NDArray[np.float64]:
        """The wins by bucket, winner and loser. A strategy in several seats has them per seat."""
        wins = np.zeros((BUCKETS, len(self.names), len(self.names)))
        for table in self.tables:
            present = dict.fromkeys(table.arm.strategy_names)
            for winner, loser in permutations(present, 2):
                cell = self.names.index(winner), self.names.index(loser)
                wins[:, *cell] += _wins_over(table, winner, loser)
        return wins

    def head_to_head(self, first: str, second: str) -> Estimate:
        """Of the games that one of the two won, the share that the first did."""
        a, b = self.names.index(first), self.names.index(second)
        won, lost = self.wins[:, a, b], self.wins[:, b, a]
        tables = self.meetings(first, second)
        deals = sum((table.count("deals").all for table in tables), np.zeros(BUCKETS))
        trainings = shared_trainings(table.arm.trainings for table in tables)
        return Ratio(won, won + lost, deals, is_share=True, trainings=trainings).estimate()

    def meetings(self, first: str, second: str) -> list[ArmFigures]:
        """The tables at which both strategies sit."""
        return [table for table in self.tables if {first, second} <= {*table.arm.strategy_names}]

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        return dict(zip(self.rating_frame["name"], estimates_in(self.rating_frame), strict=True))

    @cached_property
    def rating_frame(self) -> pl.DataFrame:
        """The ratings, best first and averaging 0. A virtual draw per pairing keeps them finite."""
        met = np.array(
            [[a != b and bool(self.meetings(a, b)) for b in self.names] for a in self.names]
        )
        real = self.wins.sum(axis=0)
        strengths, covariance = _fit(real + 0.5 * met)
        expected = _win_chances(strengths) * (self.wins + self.wins.transpose(0, 2, 1))
        # Each bucket's wins beyond those that the ratings expect give its influence on a rating.
        surprises = (self.wins - expected).sum(axis=2)
        played = self.wins.sum(axis=(1, 2))
        surprises -= surprises.sum(axis=0) * (played / max(played.sum(), 1e-9))[:, None]
        is_thin = real[met].min() < FEWEST_WINS or np.count_nonzero(played) < FEWEST_DEALS
        ratings, trainings = {}, shared_trainings(table.arm.trainings for table in self.tables)
        for i, name in enumerate(self.names):
            figure = linearise(strengths[i], surprises @ covariance[i], played, trainings)
            # Buckets show no variance if, say, every game was cut off and shared.
            if figure.variance < (covariance[i, i] if is_thin else NO_VARIANCE):
                by_model = linearise(strengths[i], np.sqrt(covariance[i, i : i + 1]), played, 1)
                figure = replace(by_model, spread=figure.spread)
            ratings[name] = figure.estimate().times(ELO)
        return estimate_frame(ratings.items()).sort("mean", descending=True, maintain_order=True)

    def cycles(self) -> list[tuple[str, str, str]]:
        """Threesomes in which each surely beats the next, which no rating can express."""
        beats = {
            pair for pair in permutations(self.names, 2) if self.head_to_head(*pair).is_above(0.5)
        }
        return [
            (a, b, c)
            for a, b, c in permutations(self.names, 3)
            if a == min(a, b, c) and {(a, b), (b, c), (c, a)} <= beats
        ]


def _wins_over(table: ArmFigures, winner: str, loser: str) -> NDArray[np.float64]:
    """The wins of one seat over one of the loser's, on average. Partners beat only rivals."""
    if table.arm.rotations == 1:
        return np.asarray(table.count("games").all * table.fair_share)
    wins = table.count("place_wins")
    shared = table.count("partner_wins") if table.mixes_partners else NOTHING_COUNTED
    pairs = product(table.places_of(winner), table.places_of(loser))
    return np.asarray(np.mean([wins[a] - shared[f"{a}:{b}"] for a, b in pairs], axis=0) / WHOLE_WIN)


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


@dataclass(frozen=True)
class HeadToHeadGames:
    """The results of one strategy against one rival, by deal and rotation."""

    lead: NDArray[np.int64]  # its points minus the rival's
    won: NDArray[np.bool_]
    lost: NDArray[np.bool_]
    trainings: int = 1  # how many independently trained players shared the deals

    def without(self, group: int, groups: int) -> "HeadToHeadGames":
        """The games with one of so many groups of deals left out."""
        kept = np.arange(len(self.lead)) % groups != group
        return HeadToHeadGames(self.lead[kept], self.won[kept], self.lost[kept])


def head_to_head_games(table: ArmFigures, name: str, rival: str) -> HeadToHeadGames | None:
    """Two strategies' results in the arm's first stored games, if enough have them as rivals."""
    if table.mixes_partners:
        return None
    seats, rotations, sides = table.seats, table.arm.rotations, table.arm.variant.sides
    games = table.first_games()
    if rotations == 1 or len(games["winners"]) < 2 * JACKKNIFE_GROUPS * rotations:
        return None
    rows = np.arange(len(games["winners"]))
    scores = np.array([games[f"score_{seat}"] for seat in range(seats)], np.int64)
    scores *= -1 if table.arm.variant.game.lowest_wins else 1
    scores = np.array([scores[list(side)].sum(axis=0) for side in sides])
    bits = np.array([sum(1 << seat for seat in side) for side in sides])
    own, other = ((table.places_of(n)[0] - rows % rotations) % len(sides) for n in (name, rival))
    winners = games["winners"].reshape(-1, rotations)
    return HeadToHeadGames(
        lead=(scores[own, rows] - scores[other, rows]).reshape(-1, rotations),
        won=winners == bits[own[:rotations]],
        lost=winners == bits[other[:rotations]],
        trainings=table.arm.trainings,
    )


def match_wins(played: HeadToHeadGames, wins_needed: int) -> Estimate:
    """The chance of reaching so many wins before the rival does. Drawn games count for neither."""
    return _jackknife(played, lambda part: _match_chance(part, wins_needed))


def point_difference_wins(played: HeadToHeadGames, games: int) -> Estimate:
    """The chance of being ahead on points after so many games. A tie counts half."""
    return _jackknife(played, lambda part: _point_difference_chance(part, games))


def _match_chance(played: HeadToHeadGames, needed: int) -> float:
    """The chance of being first to `needed` wins, worked back from the match's end."""
    won, lost = played.won.mean(axis=0), played.lost.mean(axis=0)
    if not (won + lost).any():
        return 0.5
    # chances[a, b] is by the rotation to be played next. A draw only moves the rotation on.
    onward = np.roll(np.eye(len(won)), 1, axis=1)
    through_draws = np.linalg.inv(np.eye(len(won)) - (1 - won - lost)[:, None] * onward)
    chances = np.zeros((needed + 1, needed + 1, len(won)))
    chances[needed] = 1
    for a, b in product(reversed(range(needed)), repeat=2):
        after = won * (onward @ chances[a + 1, b]) + lost * (onward @ chances[a, b + 1])
        chances[a, b] = through_draws @ after
    return float(chances[0, 0].mean())


def _point_difference_chance(played: HeadToHeadGames, games: int) -> float:
    """The chance of being ahead on points after so many games, by convolving their differences."""
    step = max(1, -(-2 * int(np.abs(played.lead).max()) // MOST_STEPS))
    leads = np.rint(played.lead / step).astype(np.int64)
    size = 1 << (2 * games * int(np.abs(leads).max()) + 2).bit_length()
    # On a ring of this size, sums are convolutions and negative sums fill the far half.
    spectra = [
        np.fft.rfft(np.bincount(lead % size, minlength=size) / len(lead)) for lead in leads.T
    ]
    chance = 0.0
    for first in range(len(spectra)):
        spectrum = np.prod(
            [spectra[(first + game) % len(spectra)] for game in range(games)], axis=0
        )
        sums = np.fft.irfft(spectrum, size)
        chance += (sums[1 : size // 2].sum() + sums[0] / 2) / len(spectra)
    return chance


def _jackknife(played: HeadToHeadGames, chance: Callable[[HeadToHeadGames], float]) -> Estimate:
    """A chance computed from the games, with its interval by the jackknife."""

    def influences(groups: int) -> NDArray[np.float64]:
        parts = np.array([chance(played.without(group, groups)) for group in range(groups)])
        return np.asarray((parts.mean() - parts) * math.sqrt((groups - 1) / groups))

    mean = min(max(chance(played), 0.0), 1.0)
    reach = critical_t(JACKKNIFE_GROUPS) * float(np.linalg.norm(influences(JACKKNIFE_GROUPS)))
    if not (played.won.any() and played.lost.any()):
        reach = max(reach, 3 / len(played.lead))
    share = Estimate(mean, mean - reach, mean + reach, "share")
    if played.trainings > 1:
        share = TrainingSpread(influences(played.trainings), played.trainings).widen(share)
    return replace(share, low=max(share.low or 0, 0.0), high=min(share.high or 0, 1.0))
