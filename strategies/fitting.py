"""Fitting `careful`'s weights to a variant by self-play.

CMA-ES proposes weights around its current best guess. Each proposal plays that guess on the
same deals, and the guess moves towards those that won most. The result is then measured on
deals that the search never saw.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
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
from sim.model.totals import WHOLE_WIN, Count, Totals
from sim.play.dealer import Dealer, Job
from sim.play.loop import Halt
from strategies.catalogue import weighted_built_in
from strategies.preparation import prepare
from strategies.specs import read_strategy
from strategies.weights import weights_as_toml

GENERATIONS = 20
PROPOSALS = 16
# Work is counted in moves weighed, not seconds, so that a seed gives the same fit anywhere.
OPTIONS_PER_TRIAL = 120_000
TRIALS_PER_MEASUREMENT = 15
PILOT_DEALS = 20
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
    """Start from the bundled weights, or from none. Time grows in step with `effort`."""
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
        weights = dict(start.params)
        for feature, n in zip(free, steps, strict=True):
            weights[feature.name] = float(f"{weights[feature.name] + n * feature.step:.3g}")
        return replace(start, params=weights)

    search = CMA(
        np.zeros(len(free)), 1.0 if from_scratch else 0.5, None, 100, seed % 2**32, PROPOSALS
    )
    generations = ceil(GENERATIONS * sqrt(effort))
    with _Arena(variant, seed, threads) as arena:
        per_trial = arena.deals_for(start, OPTIONS_PER_TRIAL * sqrt(effort))
        guesses = []
        for generation in range(generations):
            progress(generation, generations + 1)
            proposals = [search.ask() for _ in range(PROPOSALS)]
            rates = arena.play([(moved(each), moved(search.mean)) for each in proposals], per_trial)
            search.tell([(each, -rate.mean) for each, rate in zip(proposals, rates, strict=True)])
            guesses.append(search.mean.copy())
        progress(generations, generations + 1)
        # Late guesses wander about the best weights, so their average beats the last of them.
        fitted = moved(np.mean(guesses[generations * 2 // 3 :], axis=0))
        rates = arena.play(
            [(fitted, rival) for rival in rivals], per_trial * TRIALS_PER_MEASUREMENT
        )
    progress(generations + 1, generations + 1)
    against = {rival.name: rate for rival, rate in zip(rivals, rates, strict=True)}
    return Fit(variant, seed, effort, fitted.params, against)


class _Arena:
    """Plays one strategy against a table of another, each time on deals not used before."""

    def __init__(self, variant: Variant, seed: int, threads: int) -> None:
        self.variant, self.seed = variant, seed
        self.engine = variant.game.engine(variant)
        self.pool, self.halt = ThreadPoolExecutor(threads), Halt()
        self.deals_used = 0

    def __enter__(self) -> "_Arena":
        return self

    def __exit__(self, *_: object) -> None:
        self.halt.requested = True
        self.pool.shutdown(cancel_futures=True)

    def deals_for(self, spec: StrategySpec, options: float) -> int:
        """How many deals a match needs for its players to weigh so many moves."""
        totals = self._totals(self._fresh(PILOT_DEALS), (spec, spec))
        per_game = max(int(totals["options"].all.sum()), 1) / PILOT_DEALS
        return max(FEWEST_DEALS, round(options / max(per_game, 50) / self.variant.seats))

    def play(self, matches: list[tuple[StrategySpec, StrategySpec]], deals: int) -> list[WinRate]:
        results = self.pool.map(partial(self._totals, self._fresh(deals)), matches)
        return [_win_rate(totals) for totals in results]

    def _fresh(self, deals: int) -> range:
        self.deals_used += deals
        return range(self.deals_used - deals, self.deals_used)

    def _totals(self, deals: range, match: tuple[StrategySpec, StrategySpec]) -> Totals:
        one, others = match
        arm = Arm(0, self.variant, (one, *[others] * (self.variant.seats - 1)))
        strategies = [prepare(spec, self.engine) for spec in arm.strategies]
        totals = (
            Dealer(Job(arm, self.engine, strategies, self.seed, 0), self.halt).play(deals).totals
        )
        if arm.rotations == 1:
            # Like players have no rotations, so a place's wins would only show the seats' bias.
            games = totals["games"]
            totals["place_wins"] = Count(("0",), games.values * WHOLE_WIN // self.variant.seats)
        return totals


def _win_rate(totals: Totals) -> WinRate:
    """A win rate and its interval.

    The delta method over buckets of deals, widened to behave when all are won or lost.
    """
    played = totals["games"].all > 0
    games, wins = totals["games"].all[played], totals["place_wins"][0][played] / WHOLE_WIN
    n, mean = int(games.sum()), float(wins.sum() / games.sum())
    variance = ((wins - mean * games) ** 2).sum() * len(games) / (len(games) - 1) / n**2
    reach = float(stdtrit(len(games) - 1, 0.975) * sqrt(variance + 1 / n**2))
    return WinRate(mean, max(mean - reach, 0.0), min(mean + reach, 1.0), n)
