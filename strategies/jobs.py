"""Making arms ready to play, by joining them to their engines and compiled strategies."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean

from sim.model.game import Variant
from sim.model.plan import Arm
from sim.play.dealer import Dealer, Job, Strategy
from sim.play.engine import Engine
from strategies.plug_ins.plain import PlainPlugIn
from strategies.preparation import prepare

JOBS_KEPT = 16
_compiled: set[type] = set()  # the engine classes whose play loop is compiled


def job_maker(
    seed: int, logged_games: int = 0, keeps_rows: bool = True, stops_endless_games: bool = False
) -> Callable[[Arm], Job]:
    """A function that makes an arm ready to play, and caches its latest few results."""

    @lru_cache(JOBS_KEPT)
    def engine_for(variant: Variant) -> Engine:
        engine: Engine = variant.game.engine(variant)
        return engine

    @lru_cache(JOBS_KEPT)
    def job_for(arm: Arm) -> Job:
        engine = engine_for(arm.variant)
        strategies = prepare_all(arm, engine)
        job = Job(arm, engine, strategies, seed, logged_games, keeps_rows, stops_endless_games)
        if type(engine) not in _compiled:
            # Compile on the calling thread, where Ctrl-C is answered.
            Dealer(job).play(range(0))
            _compiled.add(type(engine))
        return job

    return job_for


def prepare_all(arm: Arm, engine: Engine) -> list[Strategy]:
    """An arm's strategies as a `Job` has them: the whole line-up once for each training."""
    return [prepare(s.on_deal(k), engine) for k in range(arm.trainings) for s in arm.strategies]


def decision_cost(job: Job, plain_python_cost: float) -> float:
    """What the average player's decision costs, where a simple compiled one costs 1.

    Each simulation of a search counts as a decision. A budget in these units, unlike one in
    seconds, gives the same games on any computer.
    """

    def cost(strategy: Strategy) -> float:
        if isinstance(strategy, PlainPlugIn):
            return plain_python_cost
        return 1 + (strategy.spec.params.get("simulations", 0) if strategy.spec.built_in else 0)

    return fmean(map(cost, job.strategies))
