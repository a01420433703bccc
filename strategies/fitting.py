"""Fitting `careful`'s weights to a variant by self-play.

CMA-ES proposes weights around its current best guess. Each proposal plays that guess on the
same deals, and the guess moves towards those that won most. The result is then measured on
deals that the search never saw.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from pathlib import Path

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray
from scipy.special import stdtrit

from sim.errors import InputError
from sim.files.atomic_write import write_atomically
from sim.model.game import Variant
from sim.model.options import as_typed
from sim.model.plan import Arm, StrategySpec
from sim.model.totals import WHOLE_WIN, Totals
from strategies.catalogue import weighted_built_in
from strategies.evaluator import LocalEvaluator
from strategies.specs import read_strategy
from strategies.weights import weights_as_toml

GENERATIONS = 20
PROPOSALS = 16
# The size of one proposal's match, in legal moves that the players weigh. Work is not counted in
# seconds, so that a seed gives the same fit anywhere.
OPTIONS_PER_TRIAL = 120_000
TRIALS_PER_MEASUREMENT = 15  # the final measurement is as large as so many matches
PILOT_DEALS = 20  # played first, to count the legal moves in a game
FEWEST_DEALS = 4
MOST_EFFORT = 1000


@dataclass(frozen=True)
class WinRate:
    """A share of wins, with its 95% interval."""

    mean: float
    low: float
    high: float
    games: int


@dataclass(frozen=True)
class Fit:
    """Fitted weights, and how well they play."""

    variant: Variant
    seed: int
    effort: float
    weights: Mapping[str, float]
    against: Mapping[str, WinRate]  # by the strategy in all the other seats; on fresh deals

    def as_toml(self) -> str:
        """The text of a weights file, which works as a strategy."""
        game, rules = self.variant.game, self.variant.rules
        changes = [f"{key}={as_typed(rules[key])}" for key in self.variant.changed_options]
        heading = (
            f"Fitted by self-play (seed {self.seed}, effort {self.effort:g}) for {game.title}, "
            f"with {', '.join(changes) or 'the default rules'}."
        )
        return weights_as_toml(self.weights, game.name, heading)

    def write(self, path: Path) -> None:
        write_atomically(path, self.as_toml())


def fit(
    variant: Variant,
    seed: int = 0,
    effort: float = 1,
    threads: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
    *,
    from_scratch: bool = False,
) -> Fit:
    """Fit `careful`'s weights to a variant, and measure the result.

    It starts from the bundled weights, or from none. Time grows in step with `effort`.
    """
    if not 0 < effort <= MOST_EFFORT:
        raise InputError(f"The effort must be above 0 and at most {MOST_EFFORT:,}, not {effort}.")
    built_in = weighted_built_in(variant.game.name)
    rivals = [read_strategy(name, variant, Path()) for name in (built_in.name, "greedy")]
    features, start = built_in.parameters.values(), rivals[0]
    if from_scratch:
        start = replace(
            start, params={feature.name: float(feature.default) for feature in features}
        )
    free = [feature for feature in features if feature.step]

    def moved(steps: NDArray[np.float64]) -> StrategySpec:
        """The starting strategy, with each free weight moved by so many of its own steps."""
        weights = dict(start.params)
        for feature, n in zip(free, steps, strict=True):
            weights[feature.name] = float(f"{weights[feature.name] + n * feature.step:.3g}")
        return replace(start, params=weights)

    search = CMA(
        np.zeros(len(free)),
        sigma=1.0 if from_scratch else 0.5,
        n_max_resampling=100,
        seed=seed % 2**32,
        population_size=PROPOSALS,
    )
    generations = ceil(GENERATIONS * sqrt(effort))
    with LocalEvaluator(seed, threads, splits_arms=False) as evaluator:
        pilot = _match(variant, start, start)
        per_trial = _deals_for(evaluator, pilot, OPTIONS_PER_TRIAL * sqrt(effort))
        deals = range(PILOT_DEALS)  # the latest played; each step takes those that follow
        guesses = []
        for generation in range(generations):
            progress(generation, generations + 1)
            proposals = [search.ask() for _ in range(PROPOSALS)]
            arms = [_match(variant, moved(each), moved(search.mean)) for each in proposals]
            deals = range(deals.stop, deals.stop + per_trial)
            rates = _win_rates(evaluator, arms, deals)
            search.tell([(each, -rate.mean) for each, rate in zip(proposals, rates, strict=True)])
            guesses.append(search.mean.copy())
        progress(generations, generations + 1)
        # Late guesses wander about the best weights, so their average beats the last of them.
        fitted = moved(np.mean(guesses[generations * 2 // 3 :], axis=0))
        deals = range(deals.stop, deals.stop + per_trial * TRIALS_PER_MEASUREMENT)
        rates = _win_rates(evaluator, [_match(variant, fitted, each) for each in rivals], deals)
    progress(generations + 1, generations + 1)
    against = {rival.name: rate for rival, rate in zip(rivals, rates, strict=True)}
    return Fit(variant, seed, effort, fitted.params, against)


def _match(variant: Variant, one: StrategySpec, others: StrategySpec) -> Arm:
    """The arm in which one strategy plays a table of another."""
    return Arm(0, variant, (one, *[others] * (variant.seats - 1)))


def _deals_for(evaluator: LocalEvaluator, arm: Arm, options: float) -> int:
    """How many deals a match needs for its players to weigh so many moves."""
    (totals,) = evaluator.totals([arm], range(PILOT_DEALS))
    per_game = max(int(totals["options"].all.sum()), 1) / PILOT_DEALS
    return max(FEWEST_DEALS, round(options / max(per_game, 50) / arm.variant.seats))


def _win_rates(evaluator: LocalEvaluator, arms: Sequence[Arm], deals: range) -> list[WinRate]:
    return list(map(_win_rate, arms, evaluator.totals(arms, deals)))


def _win_rate(arm: Arm, totals: Totals) -> WinRate:
    """The win rate of an arm's first strategy, and its interval.

    The delta method over buckets of deals, widened to behave when all are won or lost.
    """
    played = totals["games"].all > 0
    games = totals["games"].all[played]
    if arm.rotations == 1:
        # Like players have no rotations, so a place's wins would only show the seats' bias.
        wins = games * WHOLE_WIN // arm.variant.seats / WHOLE_WIN
    else:
        wins = totals["place_wins"][0][played] / WHOLE_WIN
    n, mean = int(games.sum()), float(wins.sum() / games.sum())
    variance = ((wins - mean * games) ** 2).sum() * len(games) / (len(games) - 1) / n**2
    half_width = float(stdtrit(len(games) - 1, 0.975) * sqrt(variance + 1 / n**2))
    return WinRate(mean, max(mean - half_width, 0.0), min(mean + half_width, 1.0), n)
