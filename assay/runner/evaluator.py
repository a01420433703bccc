"""The evaluator as runs, advice, tuning and the lab use it: with figures, and on a cluster."""

from collections.abc import Sequence

from analysis.stats.figures import ArmFigures
from assay.runner.cluster import Cluster
from sim.model.plan import Arm
from sim.model.totals import as_stored
from sim.play.workers import Workers
from strategies.evaluator import LocalEvaluator


class Evaluator(LocalEvaluator):
    """Plays arms on deals of one seed, on local threads or, given a `scheduler`, on Dask."""

    def __init__(
        self,
        seed: int,
        threads: int | None = None,
        scheduler: str | None = None,
        *,
        logged_games: int = 0,
        keeps_rows: bool = False,
    ) -> None:
        super().__init__(seed, threads, logged_games=logged_games, keeps_rows=keeps_rows)
        self._scheduler, self._logged_games, self._keeps_rows = scheduler, logged_games, keeps_rows

    def figures(self, arms: Sequence[Arm], deals: range) -> list[ArmFigures]:
        """Each arm's figures on the deals."""
        pairs = zip(arms, self.totals(arms, deals), strict=True)
        return [ArmFigures(arm, as_stored(totals)) for arm, totals in pairs]

    def _new_workers(self) -> Workers:
        if self._scheduler:
            return Cluster(self._scheduler, self.seed, self._logged_games, self._keeps_rows)
        return super()._new_workers()
