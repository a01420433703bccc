"""Making an arm's card table: which experiments to play, and what players must learn to do without.

Budgets are in the learner's units of work and never in time, so results are the same anywhere.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import Self, TypeVar

import numpy as np

from analysis.stats.card_table import FAVOURITE_PLAN, CardMove, CardTable
from analysis.stats.figures import ArmFigures
from assay.terminal import Watch
from sim.model.knowledge import Checkpoint, players_in, read_knowledge
from sim.model.plan import Arm
from sim.model.reserved import CARD_PILOT_SEED
from sim.model.totals import BUCKETS, WHOLE_WIN, Count, Totals, add_totals, as_stored
from sim.play.dealer import HaltedError
from sim.play.engine import Engine
from sim.play.loop import Halt
from sim.play.workers import available_cores
from sim.waiting import result_of
from strategies.learning.card_experiments import CardTester
from strategies.learning.schedules import DOING_WITHOUT
from strategies.learning.training import Trainer

T = TypeVar("T")

# At effort 1: the work of all the experiments, and of one player's learning to do without.
WORK_OF_EXPERIMENTS, WORK_OF_LEARNING = 1_100_000_000, 50_000_000
FEWEST_DEALS, MOST_DEALS = 500, 4096  # an arm with fewer has no card table
PILOT_DEALS = 256
SLICES = 16  # of the buckets, which threads take in turn
MOST_FOLLOWED = 12  # cards, of which it is seen which go together
# Players learn to do without so many cards, if each surely costs this share of their wins.
MOST_LEARNED_WITHOUT, LOSS_WORTH_LEARNING = 3, 0.1
LEARNING_STAGE = 1 << 17  # whose deals no other stage of training has


def has_card_table(arm: Arm) -> bool:
    """Whether an arm has the players for a card table, and its game has cards."""
    return arm.is_self_play and bool(arm.variant.components)


def card_table(
    arm: Arm,
    seed: int,
    deals: range,
    threads: int | None = None,
    *,
    share: float = 1,
    watch: Watch = lambda *_: None,
) -> Totals:
    """The totals of an arm's card table, from the first of these deals.

    `share` is its part of the usual budget. `watch` can end the work by raising.
    """
    engine = arm.variant.game.engine(arm.variant)
    budget = share * arm.strategies[0].params["effort"]
    with _Testers(arm, engine, threads, watch) as testers:
        pilot = _table(arm, testers.play(CARD_PILOT_SEED, range(min(PILOT_DEALS, len(deals)))))
        if not pilot.rows:
            return as_stored(pilot.figures.totals)
        tested, most = _affordable(pilot, pilot.rows.values(), budget * WORK_OF_EXPERIMENTS)
        deals = deals[:most]
        by_use = sorted(pilot.takings.values(), key=lambda row: -row.total("takes"))
        followed = [row.key for row in by_use[:MOST_FOLLOWED]]
        totals = testers.play(seed, deals, tested=tested, followed=followed)
        if needed := _needed(_table(arm, totals)):
            totals |= _learned_without(testers, needed, needed, seed, deals, budget)
    return as_stored(totals)


def table_of_takings(
    arm: Arm,
    seed: int,
    deals: range,
    threads: int | None,
    cards: Collection[str],
    learns_without: bool,
    *,
    watch: Watch,
) -> Totals:
    """The totals of a smaller card table, which tests only the takings: of `cards`, or else all."""
    engine, effort = arm.variant.game.engine(arm.variant), arm.strategies[0].params["effort"]
    with _Testers(arm, engine, threads, watch) as testers:
        if cards:
            tested = {key for key in engine.card_moves() if key.partition(":")[2] in cards}
        else:
            pilot = _table(arm, testers.play(CARD_PILOT_SEED, range(PILOT_DEALS)))
            # It tests the cards that a run's table would.
            tested, _ = _affordable(pilot, pilot.takings.values(), effort * WORK_OF_EXPERIMENTS)
        totals = testers.play(seed, deals, tested=tested)
        if learns_without and (needed := _needed(_table(arm, totals))):
            totals |= _learned_without(testers, needed, [], seed, deals, effort)
    return as_stored(totals)


def _needed(table: CardTable) -> list[str]:
    """The takings that players should learn to do without."""
    losses = {row.key: table.loss_of(row.denied_at_once) for row in table.depended_on}
    needed = [key for key, loss in losses.items() if loss.is_above(LOSS_WORTH_LEARNING)]
    return needed[:MOST_LEARNED_WITHOUT]


def _table(arm: Arm, totals: Totals) -> CardTable:
    return CardTable(ArmFigures(arm, totals))


def _affordable(
    pilot: CardTable, candidates: Iterable[CardMove], work: float
) -> tuple[set[str], int]:
    """The card moves to test, and on how many deals.

    If all cannot have the fewest deals, takings come first, and then those with most at stake.
    """
    takings = set(pilot.takings.values())

    def at_stake(row: CardMove) -> float:
        return row.total("stakes") / WHOLE_WIN + row.total("games_taken")

    rows = sorted(candidates, key=lambda row: (row not in takings, -at_stake(row)))
    games = work * pilot.deals / max(pilot.figures.total("table_work"), 1)
    replays = [row.total("games_taken") + row.total("games_passed_over") for row in rows]
    games_of_a_deal = 1 + np.cumsum([0, *replays]) / pilot.deals
    n_tested = max(int(np.sum(games_of_a_deal * FEWEST_DEALS <= games)) - 1, 0)
    deals = int(min(max(games / games_of_a_deal[n_tested], FEWEST_DEALS), MOST_DEALS))
    return {row.key for row in rows[:n_tested]}, deals


def _learned_without(
    testers: "_Testers",
    needed: Sequence[str],
    plan: Sequence[str],
    seed: int,
    deals: range,
    effort: float,
) -> Totals:
    """The games of players who have learned to do without each needed card, and without a plan."""
    denials = {key: (key,) for key in needed} | ({FAVOURITE_PLAN: tuple(plan)} if plan else {})
    played = {}
    for denied in dict.fromkeys(denials.values()):
        learners = testers.learners_without(denied, effort * WORK_OF_LEARNING)
        played[denied] = testers.play(seed, deals, instead=[(each, denied) for each in learners])

    def by_denial(counter: str) -> Count:
        columns = [played[denied][counter].all for denied in denials.values()]
        return Count(tuple(denials), np.column_stack(columns))

    totals = {"without_games": by_denial("table_games"), "without_wins": by_denial("table_wins")}
    if plan:
        totals["without_takes"] = played[tuple(plan)]["table_takes"]
        totals["plan_moves"] = Count(tuple(plan), np.ones((1, len(plan)), np.int64))
    return totals


class _Testers:
    """An arm's players, and the threads on which they are tested."""

    def __init__(self, arm: Arm, engine: Engine, threads: int | None, watch: Watch) -> None:
        self._arm, self._engine, self._watch = arm, engine, watch
        self._players = list(map(read_knowledge, players_in(arm.strategies[0].knowledge)))
        self._restrictions = arm.strategies[0].restrictions
        self._pool, self._halt = ThreadPoolExecutor(threads or available_cores()), Halt()
        self._done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._halt.requested = True
        self._pool.shutdown(cancel_futures=True)

    def play(
        self,
        seed: int,
        deals: range,
        *,
        tested: Collection[str] = (),
        followed: Sequence[str] = (),
        instead: Sequence[tuple[Checkpoint, Collection[str]]] = (),
    ) -> Totals:
        """Play the deals, each with the player that a run gives it. The rest is as `CardTester`."""
        players = len(self._players)

        def play_slice(number: int, deals: range = deals) -> Totals:
            tester = CardTester(
                self._engine,
                [self._restrictions] * self._arm.variant.seats,
                self._players[number % players],
                self._halt,
                tested=tested,
                followed=followed,
                instead=instead[number % players] if instead else None,
            )
            return tester.play(seed, deals, range(number, BUCKETS, slices), players)

        slices = SLICES - SLICES % players or players
        play_slice(0, range(1))  # compiles, on the thread that answers Ctrl-C
        return reduce(add_totals, self._all(partial(play_slice, n) for n in range(slices)))

    def learners_without(self, denied: Collection[str], work: float) -> list[Checkpoint]:
        """Each player, after it has learned to meet its old self without some card moves."""
        seatings = [[seat] for seat in range(self._arm.variant.seats)]

        def learn(trainer: Trainer, player: Checkpoint) -> Checkpoint:
            trainer.run(work, 1, self._stop_if_halted)
            return player.model_copy(update=trainer.learned() | {"mixes": player.mixes})

        def trainer_of(player: Checkpoint) -> Trainer:
            seeds = player.seed, LEARNING_STAGE
            return Trainer(
                self._engine,
                self._restrictions,
                DOING_WITHOUT,
                seeds,
                player,
                player,
                seatings,
                denied,
            )

        return self._all(partial(learn, trainer_of(each), each) for each in self._players)

    def _stop_if_halted(self, _: float) -> None:
        if self._halt.requested:
            raise HaltedError

    def _all(self, calls: Iterable[Callable[[], T]]) -> list[T]:
        results = []
        for future in [self._pool.submit(call) for call in calls]:
            results.append(result_of(future, lambda: self._watch(self._done, None)))
            self._done += 1
        return results
