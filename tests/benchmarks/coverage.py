"""How often intervals hold and verdicts mislead, over a pool of independently trained players.

Each player is trained from nothing and plays deals of its own. Many runs are then put together
from the pool. Their two arms have the same rules and no player in common, so any claim that they
differ is false. Run it with: python -m tests.benchmarks.coverage
"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from analysis.games import analysis_of, default_thresholds
from analysis.report.faults import GAINS, LOSSES
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Direction, contrasts
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from assay.runner.evaluator import Evaluator
from assay.runner.learning import Training, train
from assay.runner.training import PLAYERS
from assay.terminal import log
from sim.games import find_game
from sim.model.game import Variant
from sim.model.knowledge import knowledge_of, players_in
from sim.model.plan import TRAINED, Arm
from sim.model.totals import BUCKETS, Count, Totals, add_totals, as_stored
from sim.play.workers import available_cores
from strategies.specs import read_strategy
from tests.helpers.own_games import EXAMPLES

CLAIMS = (Direction.HIGHER, Direction.LOWER, Direction.SLIGHT)
FIRST_SEAT = "first seat's wins"


def arm_of(variant: Variant, players: Sequence[str], name: str = "") -> Arm:
    spec = replace(read_strategy(TRAINED, variant, Path()), knowledge=knowledge_of(players))
    return Arm(0, variant, (spec,) * variant.seats, variant_name=name)


def played_pool(variant: Variant, size: int, effort: float, games: int) -> list[ArmFigures]:
    """The figures of so many players, each with its own seed and its own deals."""
    pool = []
    with Evaluator(0) as evaluator:
        for seed in range(size):
            player = train(Training(variant, {}, effort, seed), available_cores()).as_text()
            # An arm of several players keeps all its counters by bucket.
            arm = arm_of(variant, [player, player])
            pool += evaluator.figures([arm], range(seed * games, (seed + 1) * games))
    return pool


def shared_totals(members: Sequence[ArmFigures]) -> Totals:
    """The totals of an arm whose buckets these players take in turn."""

    def own_part(count: Count, place: int) -> Count:
        is_own = np.arange(BUCKETS) % len(members) == place
        return Count(count.keys, count.values * is_own[:, None])

    parts = (
        {name: own_part(c, place) for name, c in member.totals.items() if len(c.values) == BUCKETS}
        for place, member in enumerate(members)
    )
    return as_stored(reduce(add_totals, parts))


def main_figures(figures: ArmFigures) -> dict[str, Estimate]:
    """The metrics that a verdict rests on, and the first seat's wins."""
    metrics = RunFigures([figures], default_thresholds()).metrics_on()
    return {m.name: figures.metric(m.name) for m in metrics} | {FIRST_SEAT: figures.seat_wins()[0]}


def has_claim(first: ArmFigures, second: ArmFigures) -> bool:
    """Whether a report would say that a metric or a fault differs, however slightly."""
    run = RunFigures([first, second], default_thresholds())
    faults = analysis_of(run.game).all_faults
    return any(each.change in CLAIMS for each in contrasts(run, first, second)) or any(
        fault.read(run, second).trend_from(fault.read(run, first)) in GAINS + LOSSES
        for fault in faults
    )


def rows(pool: Sequence[ArmFigures], players: int, runs: int) -> Iterator[list[str]]:
    """A table's rows, with the players' spread in the intervals and then without it."""
    variant, rng = pool[0].arm.variant, np.random.default_rng(0)
    truth = main_figures(ArmFigures(pool[0].arm, reduce(add_totals, (f.totals for f in pool))))
    claims, estimates = defaultdict(list), defaultdict(list)
    for _ in range(runs):
        sides = [[pool[n] for n in side] for side in rng.choice(len(pool), (2, players), False)]
        totals = list(map(shared_totals, sides))
        for counted in (players, 1):
            arms = []
            for name, side, own in zip("ab", sides, totals, strict=True):
                texts = [players_in(each.arm.strategies[0].knowledge)[0] for each in side]
                arms.append(ArmFigures(arm_of(variant, texts[:counted], name), own))
            claims[counted].append(has_claim(*arms))
            for name, estimate in (pair for arm in arms for pair in main_figures(arm).items()):
                estimates[name, counted].append(estimate)

    def coverage(name: str, counted: int) -> str:
        found, mean = estimates[name, counted], truth[name].value
        held = np.mean([not (each.is_above(mean) or each.is_below(mean)) for each in found])
        return f"{held:.1%} (±{np.median([each.half_width for each in found]):.2g})"

    yield ["runs with a false claim", *(f"{np.mean(claims[n]):.1%}" for n in (players, 1))]
    for name, mean in truth.items():
        if estimates[name, players] and estimates[name, 1]:
            yield [f"covers {name}, {mean}", coverage(name, players), coverage(name, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["casino", "pig"], metavar="GAME")
    parser.add_argument("--pool", type=int, default=24, help="players to train for each game")
    parser.add_argument("--effort", type=float, default=1, help="of each training")
    parser.add_argument("--deals", type=int, default=100_000, help="for each arm")
    parser.add_argument("--runs", type=int, default=400, help="to put together")
    parser.add_argument(
        "--players", type=int, nargs="+", default=[PLAYERS], choices=(2, 4, 8, 16), help="to an arm"
    )
    given = parser.parse_args()
    if given.pool < 2 * max(given.players):
        parser.error("the pool must have enough players for two arms")
    log.setLevel(logging.WARNING)
    for game in given.games:
        variant = find_game(EXAMPLES.get(game, game)).variant({})
        pool = played_pool(variant, given.pool, given.effort, given.deals)
        for players in given.players:
            print(f"\n| {game}, {players} players to an arm | as reported | by the deals alone |")
            print("| --- | --- | --- |")
            for row in rows(pool, players, given.runs):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
