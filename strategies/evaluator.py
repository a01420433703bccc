"""The evaluator, which plays arms on given deals.

Fitting and training use it as it is. `assay.runner.evaluator` adds figures and the cluster.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from sim.model.plan import Arm
from sim.model.totals import Chunk, Columns, Totals, add_totals
from sim.play.dealer import Job
from sim.play.workers import Threads, Workers, play_in_order
from sim.waiting import result_of
from strategies.jobs import job_maker

# An arm's totals take megabytes, so only those of the latest few are cached.
ARMS_CACHED = 4

# Called several times a second during play. It cancels the play by raising.
Poll = Callable[[], object]


@dataclass
class _RunningTotals:
    """The deals that an arm has played so far, and their totals."""

    deals: range
    totals: Totals = field(default_factory=dict)

    def add(self, chunk: Chunk) -> None:
        self.totals = add_totals(self.totals, chunk.totals)
        self.deals = range(self.deals.start, chunk.deals.stop)


class LocalEvaluator:
    """Plays arms on deals of one seed, on local threads.

    Results depend only on the arm, the seed and the deals. Use it from one thread, in a `with`
    block. It starts its workers when they are needed, so it can be used again after that block.
    """

    def __init__(
        self,
        seed: int,
        threads: int | None = None,
        *,
        logged_games: int = 0,
        keeps_rows: bool = False,
        stops_endless_games: bool = False,
        splits_arms: bool = True,
    ) -> None:
        self.seed = seed
        self.threads, self._splits_arms = threads, splits_arms
        self._job_for = job_maker(seed, logged_games, keeps_rows, stops_endless_games)
        self._workers: Workers | None = None
        self._cache: dict[Arm, _RunningTotals] = {}  # the most recently used comes last

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def cancel(self) -> None:
        """Stop all play and release the workers. The cached totals are kept."""
        workers, self._workers = self._workers, None
        if workers:
            workers.close()

    def prepare(self, arms: Sequence[Arm]) -> None:
        """Compile the arms and start the workers, so that either fails now and not during play."""
        for arm in reversed(arms):  # the jobs that stay cached are then those needed first
            self.job(arm)
        self._started()

    def job(self, arm: Arm) -> Job:
        """The arm with its engine and compiled strategies."""
        return self._job_for(arm)

    @property
    def worker_count(self) -> int:
        return self._started().size

    def totals(self, arms: Sequence[Arm], deals: range, poll: Poll = lambda: None) -> list[Totals]:
        """Each arm's totals on the deals.

        If the cache has an arm's totals for the first of these deals, only the rest are played. Any
        exception cancels the play, and what was finished by then stays in the cache.
        """
        running = {arm: self._resume(arm, deals) for arm in arms}
        work = [(arm, deals[len(done.deals) :]) for arm, done in running.items()]
        unfinished = deque(running[arm] for arm, rest in work if rest)
        try:
            for chunk in self.chunks(work, poll):
                unfinished[0].add(chunk)
                if chunk.deals.stop == deals.stop:
                    unfinished.popleft()
                poll()
        except BaseException:
            self.cancel()
            raise
        return [running[arm].totals for arm in arms]

    def cached_deals(self, arm: Arm) -> range:
        """The deals on which the arm's totals are in the cache."""
        return self._cache[arm].deals if arm in self._cache else range(0)

    def games(self, arm: Arm, deals: range, poll: Poll = lambda: None) -> Columns:
        """A row for each game of one or more deals. This needs `keeps_rows`."""
        parts = [chunk.games for chunk in self.chunks([(arm, deals)], poll)]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def seconds(self, arm: Arm, deals: range) -> float:
        """How long one worker takes to play the deals."""
        workers = self._started()
        return result_of(workers.submit(arm, deals), workers.look_in).seconds

    def chunks(
        self, work: Iterable[tuple[Arm, range]], poll: Poll = lambda: None
    ) -> Iterator[Chunk]:
        """Play each arm on its own deals, and yield the results in order, without caching them."""
        return play_in_order(self._started(), work, poll, splits_arms=self._splits_arms)

    def _started(self) -> Workers:
        """The workers, which are started if there are none."""
        if self._workers is None:
            self._workers = self._new_workers()
        return self._workers

    def _new_workers(self) -> Workers:
        return Threads(self._job_for, self.threads)

    def _resume(self, arm: Arm, deals: range) -> _RunningTotals:
        """The arm's cached totals, if these deals begin with theirs, or else empty totals."""
        running = self._cache.pop(arm, None)
        if running is None or running.deals.start != deals.start or running.deals.stop > deals.stop:
            running = _RunningTotals(deals[:0])
        self._cache[arm] = running
        if len(self._cache) > ARMS_CACHED:
            del self._cache[next(iter(self._cache))]
        return running
