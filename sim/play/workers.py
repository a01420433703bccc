"""Cutting arms into chunks, playing them side by side, and handing them back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from operator import itemgetter
from typing import Protocol

from sim.model.plan import Arm
from sim.model.totals import Chunk
from sim.play.dealer import Dealer, Job
from sim.play.loop import Halt
from sim.waiting import SPELL_SECONDS, result_of

MOST_GAMES = 250_000  # in one chunk
# The most rows in a chunk's log of moves. They depend on the games' length, which only playing
# shows.
MOST_ASKS = 250_000
MOST_MOVES_IN_FLIGHT = 3_000_000
CHUNKS_PER_WORKER = 3


class Workers(Protocol):
    """Something that plays chunks of deals: local threads, or a cluster."""

    chunk_seconds: float

    @property
    def size(self) -> int: ...

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]:
        """The chunk may hold only the first of the deals, if their logs would be too long."""

    def look_in(self) -> None:
        """Called while a chunk is awaited, to tell or raise why it may never come."""

    def close(self) -> None: ...


class Threads:
    """Workers in this process. The engine releases the GIL, so they run in parallel."""

    chunk_seconds = 0.25

    def __init__(self, job_for: Callable[[Arm], Job], size: int | None = None) -> None:
        self.size = size or available_cores()
        self._job_for = job_for
        self._pool = ThreadPoolExecutor(self.size)
        self._halt = Halt()
        self._own = threading.local()

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]:
        return self._pool.submit(self._play, self._job_for(arm), deals)

    def _play(self, job: Job, deals: range) -> Chunk:
        if not hasattr(self._own, "table") or self._own.table.job is not job:
            self._own.table = Dealer(job, self._halt)
        table: Dealer = self._own.table
        return table.play(deals, MOST_ASKS)

    def look_in(self) -> None:
        pass

    def close(self) -> None:
        self._halt.requested = True
        self._pool.shutdown(cancel_futures=True)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_in_order(
    workers: Workers,
    work: Iterable[tuple[Arm, range]],
    meanwhile: Callable[[], object] = lambda: None,
    *,
    splits_arms: bool = True,
) -> Iterator[Chunk]:
    """Play the deals, with a bounded number of chunks in flight. Sizes never change results.

    Chunks are started in order too, so a slow arm never holds up the one before it. Without
    `splits_arms`, each arm is one chunk, which is faster for many arms of few deals.
    """
    in_flight: deque[tuple[Arm, range, Future[Chunk]]] = deque()

    def start(arm: Arm, deals: range, n: int) -> range:
        in_flight.append((arm, deals[:n], workers.submit(arm, deals[:n])))
        return deals[n:]

    def look_in() -> None:
        workers.look_in()
        meanwhile()

    def oldest() -> Chunk:
        arm, deals, future = in_flight.popleft()
        chunk = result_of(future, look_in)
        if rest := deals[len(chunk.deals) :]:
            in_flight.appendleft((arm, rest, workers.submit(arm, rest)))
        return chunk

    for arm, deals in filter(itemgetter(1), work):
        if not splits_arms:
            start(arm, deals, len(deals))
            while len(in_flight) >= CHUNKS_PER_WORKER * workers.size:
                yield oldest()
            continue
        # One deal is played first, to time the arm. If it is slow, idle workers get one deal each.
        deals = start(arm, deals, 1)
        *_, first = in_flight[-1]
        while not wait([first], SPELL_SECONDS).done:
            look_in()
            while in_flight and in_flight[0][-1].done():
                yield oldest()
            if len(in_flight) < workers.size:
                if not deals:
                    break
                deals = start(arm, deals, 1)
        timed = first.result() if deals else None
        while timed and deals:
            deals = start(arm, deals, _chunk_size(timed, arm.rotations, workers, len(deals)))
            while len(in_flight) >= _most_in_flight(timed, workers):
                chunk = oldest()
                timed = chunk if chunk.arm == arm.number else timed
                yield chunk
        while in_flight and in_flight[0][-1].done():
            yield oldest()
    while in_flight:
        yield oldest()


def _chunk_size(timed: Chunk, rotations: int, workers: Workers, left: int) -> int:
    """About `chunk_seconds` of play; less near an arm's end, so that all workers share the rest."""
    size = int(len(timed.deals) * workers.chunk_seconds / max(timed.seconds, 1e-6))
    size = min(size, max(-(-left // workers.size), size // 4), MOST_GAMES // rotations)
    if timed.logged_moves:
        # A move may be asked in two parts, and some games are longer than the timed ones.
        size = min(size, len(timed.deals) * MOST_ASKS // (4 * timed.logged_moves))
    return max(size, 1)


def _most_in_flight(timed: Chunk, workers: Workers) -> int:
    by_memory = MOST_MOVES_IN_FLIGHT // max(timed.logged_moves, 1)
    return max(2, min(CHUNKS_PER_WORKER * workers.size, by_memory))
