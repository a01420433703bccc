"""Joining arms to their engines and strategies, and playing them without a database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache

from analysis.stats.figures import ArmFigures
from sim.model.game import Variant
from sim.model.plan import Arm
from sim.model.totals import Totals, add_totals, as_stored
from sim.play.dealer import Dealer, Job
from sim.play.engine import Engine
from sim.play.workers import Threads, Workers, play_in_order
from strategies.preparation import prepare

JOBS_KEPT = 16
_compiled: set[type] = set()


def job_maker(seed: int, logged_games: int = 0, keeps_rows: bool = True) -> Callable[[Arm], Job]:
    """Makes arms ready to play, and keeps the latest few."""

    @lru_cache(JOBS_KEPT)
    def engine_for(variant: Variant) -> Engine:
        engine: Engine = variant.game.engine(variant)
        return engine

    @lru_cache(JOBS_KEPT)
    def job_for(arm: Arm) -> Job:
        engine = engine_for(arm.variant)
        strategies = [prepare(spec, engine) for spec in arm.strategies]
        job = Job(arm, engine, strategies, seed, logged_games, keeps_rows)
        if type(engine) not in _compiled:
            # Compile on the calling thread, where Ctrl-C is answered.
            Dealer(job).play(range(0))
            _compiled.add(type(engine))
        return job

    return job_for


@contextmanager
def local_workers(seed: int, threads: int | None) -> Iterator[Workers]:
    with closing(Threads(job_maker(seed), threads)) as workers:
        yield workers


def measure(workers: Workers, arms: Sequence[Arm], deals: range) -> list[ArmFigures]:
    """Play arms for their figures alone. Their numbers must differ."""
    totals: dict[int, Totals] = {arm.number: {} for arm in arms}
    for chunk in play_in_order(workers, [(arm, deals) for arm in arms]):
        totals[chunk.arm] = add_totals(totals[chunk.arm], chunk.totals)
    return [ArmFigures(arm, as_stored(totals[arm.number])) for arm in arms]
