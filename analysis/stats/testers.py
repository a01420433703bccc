"""Tests people's few games against baselines: bots of several strengths, in their places.

A dozen games say little of their own spread, so the test uses the bots': could this baseline have
given these means? The method is in docs/playing.md.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc

from analysis.stats.estimates import ALPHA, Estimate
from analysis.stats.greed import GREEDY, RANDOM, is_greedy_random
from analysis.stats.intervals import Ratio
from analysis.stats.own_games import WORDS
from sim.model.game import GameSpec, Variant
from sim.model.metrics import Unit
from sim.model.plan import Arm, is_person
from sim.model.totals import TEAM_BITS, Columns, unpacked

Values = NDArray[np.float64]
# The mean, the next two central moments, how many games they are worth, and the least and the most.
Moments = tuple[float, float, float, int, float, float]
POWER = 0.8  # of the games that it would take to tell two baselines apart


class Statistic(NamedTuple):
    """The label and unit of a figure by which people and bots are compared."""

    label: str
    unit: Unit = "number"


STATISTICS = {
    "win_rate": Statistic("Games won", "share"),
    "turns": Statistic("Turns per game"),
    "margin": Statistic("Winning margin"),
    "best_score": Statistic("Winning score"),
    "scoring_turns": Statistic("Scoring turns per game"),
    "lead_changes": Statistic("Lead changes per game"),
    "first_seat_wins": Statistic("Wins of the first seat", "share"),
    "people_wins": Statistic("Wins against the computer", "share"),
    "draw_rate": Statistic("Draws", "share"),
}


def per_game(games: Columns, people: Arm) -> dict[str, Values]:
    """Each figure of each game that has it. `people` played them, or are stood in for.

    A game has no figure by seat if it is false in the optional column `is_in_order`. The
    optional columns `team_score_0` and so on have the score of each seat's team.
    """

    def column(name: str) -> Values:
        missing = np.full(len(games["game"]), np.nan)
        return np.asarray(np.ma.filled(np.ma.asarray(games.get(name, missing), float), np.nan))

    variant, values = people.variant, {"turns": column("turns")}
    seats, sign = range(variant.seats), -1 if variant.game.lowest_wins else 1
    if variant.is_cooperative:
        values["win_rate"] = (np.asarray(games["winners"]) != 0).astype(float)
        return _known(values)
    # By side, seat and game: whether that seat is of that side, and has won.
    won = np.array([games["winners"] >> seat & 1 for seat in seats], bool)
    winners = (sides_of_seats(games, variant) == np.reshape(seats, (-1, 1, 1))) & won
    winning_sides = winners.any(axis=1).sum(axis=0)
    shares = 1 / np.maximum(winning_sides, 1)
    values["first_seat_wins"] = np.where(games.get("is_in_order", True), won[0] * shares, np.nan)
    values["draw_rate"] = (winning_sides > 1).astype(float)
    if variant.sides and variant.game.keeps_scores:
        scores = np.array([sign * column(f"score_{seat}") for seat in seats])
        summed = np.array([scores[list(side)].sum(axis=0) for side in variant.sides])
        noted = np.array([sign * column(f"team_score_{side[0]}") for side in variant.sides])
        ranked = np.sort(np.where(np.isnan(noted), summed, noted), axis=0)
        values |= {name: column(name) for name in ("scoring_turns", "lead_changes")}
        values |= {"margin": ranked[-1] - ranked[-2], "best_score": sign * ranked[-1]}
    is_human = np.array(list(map(is_person, people.strategies)))
    if not is_human.all():
        places = np.add.outer(seats, games["game"] % people.rotations) % len(seats)
        values["people_wins"] = (winners & is_human[places]).any(axis=1).sum(axis=0) * shares
    return _known(values)


def sides_of_seats(games: Columns, variant: Variant) -> NDArray[np.int64]:
    """By seat and game. Where secret teams were not noted, the winners count as one team."""
    seats = np.arange(variant.seats)[:, None]
    if not variant.has_secret_teams:
        return seats % len(variant.sides)
    teams = np.ma.filled(games.get("teams", 0 * games["game"]), 0).astype(np.int64)
    return np.asarray(unpacked(teams, TEAM_BITS, seats))


def _known(values: Mapping[str, Values]) -> dict[str, Values]:
    known = {name: values[name][~np.isnan(values[name])] for name in STATISTICS if name in values}
    return {name: each for name, each in known.items() if len(each)}


def moments_of(values: Values, rotations: int = 1, trainings: int = 1) -> Moments:
    """The moments of a figure in an arm's first games.

    Where trained players differ, the games count as so many fewer that the mean is only as sure as
    its interval says.
    """
    off = values - values.mean()
    mean, second, third = (float(each.mean()) for each in (values, off**2, off**3))
    deal = np.arange(len(values)) // rotations
    by_deal, games = np.bincount(deal, values), np.bincount(deal)
    ratio = Ratio(by_deal, games, games, trainings=trainings).estimate().training_ratio
    worth = math.ceil(len(values) / max(ratio, 1) ** 2)
    return mean, second, third, worth, float(values.min()), float(values.max())


@dataclass(frozen=True)
class SamplingDistribution:
    """The distribution of a statistic's mean if one baseline played the testers' games."""

    mean: float
    spread: float  # the standard deviation of that mean
    skew: float
    games: int  # the testers'
    bot_games: int

    def estimate(self, unit: Unit) -> Estimate:
        reach = NormalDist().inv_cdf(1 - ALPHA / 2) * self.spread
        low, high = self.mean - reach, self.mean + reach
        return Estimate(
            self.mean, *((max(low, 0), min(high, 1)) if unit == "share" else (low, high)), unit
        )

    def chance_of(self, seen: float) -> float:
        """The two-sided p-value of a mean, by a gamma distribution with the same three moments."""
        gap = seen - self.mean
        if not self.spread:  # the bots never differed, yet 3 in n might
            return 1.0 if abs(gap) < 1e-9 else min(3 * self.games / self.bot_games, 1)
        # Counts come in whole steps.
        z = math.copysign(max(abs(gap) - 0.5 / self.games, 0), gap) / self.spread
        if abs(self.skew) < 1e-3:
            return 2 * NormalDist().cdf(-abs(z))
        shape = 4 / self.skew**2
        below = float(gammainc(shape, max(shape + 2 * z / self.skew, 0)))
        return 1.0 if z == 0 else 2 * min(below, 1 - below)


@dataclass(frozen=True)
class BaselineComparison:
    """People's games, tested against each baseline: a bot that played in their places."""

    values: Sequence[Mapping[str, Values]]  # by arm: there is one for each number of seats
    baselines: Mapping[str, Sequence[Mapping[str, Moments]]]  # from weak to strong, and by arm
    game: GameSpec | None = None

    @property
    def is_greedy_random(self) -> bool:
        """Whether two of the baselines, greedy and random, play alike in this game."""
        has_both = {GREEDY, RANDOM} <= self.baselines.keys()
        return has_both and self.game is not None and is_greedy_random(self.game)

    @cached_property
    def distinct(self) -> list[str]:
        """The baselines, without greedy where it is random by another name."""
        return [name for name in self.baselines if name != GREEDY or not self.is_greedy_random]

    def label(self, figure: str) -> str:
        """What a statistic is called in this game."""
        own = WORDS.get(figure, {}) if self.game and self.game.file else {}
        return str(own.get("label", STATISTICS[figure].label))

    @cached_property
    def seen(self) -> dict[str, Values]:
        """Each statistic's values in the people's games, over all arms."""
        parts = {name: [arm[name] for arm in self.values if name in arm] for name in STATISTICS}
        return {name: np.concatenate(each) for name, each in parts.items() if each}

    @property
    def games(self) -> int:
        return max(map(len, self.seen.values()))

    def estimate(self, figure: str) -> Estimate:
        ones = np.ones(len(self.seen[figure]))
        return Ratio(self.seen[figure], ones, ones, STATISTICS[figure].unit == "share").estimate()

    def expected(self, baseline: str, figure: str) -> SamplingDistribution:
        """What a baseline would give for a statistic's mean, in as few games."""
        pairs = zip(self.values, self.baselines[baseline], strict=True)
        parts = [(len(own[figure]), *bots[figure][:4]) for own, bots in pairs if figure in own]
        n, mean, second, third, bot_games = np.array(parts).T
        variance = float((n * second * (1 + n / bot_games)).sum())
        skew = float((n * third).sum()) / variance**1.5 if variance > 1e-12 else 0.0
        spread = math.sqrt(variance) if variance > 1e-12 else 0.0
        games = int(n.sum())
        return SamplingDistribution(
            float(n @ mean) / games, spread / games, skew, games, int(bot_games.min())
        )

    def span(self, arm: int, figure: str) -> tuple[float, float]:
        """The least and the most that a statistic was in any single game of any baseline."""
        lows, highs = zip(*(each[arm][figure][4:] for each in self.baselines.values()), strict=True)
        return min(lows), max(highs)

    def misfits(self, baseline: str) -> list[str]:
        """The figures that this baseline could hardly have given, allowing for their number."""
        return [name for name in self.seen if self._chance(baseline, name) < ALPHA / len(self.seen)]

    @cached_property
    def consistent(self) -> list[str]:
        """The baselines that no statistic rules out."""
        return [baseline for baseline in self.distinct if not self.misfits(baseline)]

    @cached_property
    def nearest(self) -> str:
        """The baseline under which the people's statistics are least surprising."""

        def surprise(baseline: str) -> float:
            return -sum(math.log(max(self._chance(baseline, name), 1e-300)) for name in self.seen)

        return min(self.consistent or self.distinct, key=surprise)

    @cached_property
    def unexplained(self) -> list[str]:
        """The figures that fit no baseline, and do not lie between two either."""

        def is_outside(name: str) -> bool:
            means = [self.expected(baseline, name).mean for baseline in self.baselines]
            return not min(means) < self.seen[name].mean() < max(means)

        misfits = set.intersection(*(set(self.misfits(baseline)) for baseline in self.baselines))
        return [name for name in self.seen if name in misfits and is_outside(name)]

    def games_to_tell(self, baseline: str) -> float:
        """The further games that would likely rule out a baseline, if the nearest is the truth."""
        z = NormalDist().inv_cdf(1 - ALPHA / 2 / len(self.seen)) + NormalDist().inv_cdf(POWER)
        pairs = [
            (self.expected(self.nearest, name), self.expected(baseline, name)) for name in self.seen
        ]
        times = [
            (z * b.spread / (a.mean - b.mean)) ** 2
            for a, b in pairs
            if a.mean != b.mean and b.spread
        ]
        return max(min(times, default=math.inf) - 1, 0.5) * self.games

    def _chance(self, baseline: str, figure: str) -> float:
        return self.expected(baseline, figure).chance_of(float(self.seen[figure].mean()))

    def as_dict(self) -> dict[str, Any]:
        def more_games(baseline: str) -> int | None:
            is_open = baseline in self.consistent and baseline != self.nearest
            return (
                round(more)
                if is_open and (more := self.games_to_tell(baseline)) < math.inf
                else None
            )

        return {
            "games": self.games,
            "figures": {name: self.estimate(name).as_dict() for name in self.seen},
            "consistent_with": self.consistent,
            "nearest": self.nearest,
            "unexplained": self.unexplained,
            "rungs": [
                {
                    "strategy": baseline,
                    "misfits": self.misfits(baseline),
                    "more_games": more_games(baseline),
                    "figures": {
                        name: self.expected(baseline, name)
                        .estimate(STATISTICS[name].unit)
                        .as_dict()
                        for name in self.seen
                    },
                }
                for baseline in self.baselines
            ],
        }
