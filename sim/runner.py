"""Cutting arms into chunks, playing them side by side, and handing them back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol

from sim.arms import Arm
from sim.chunks import Job, Table
from sim.loop import Halt
from sim.results import Chunk

PROBE_DEALS = 8
MOST_GAMES = 250_000
MOST_LOGGED_GAMES = 5_000
CHUNKS_PER_WORKER = 3
# Waiting in short spells lets Ctrl-C through on every platform.
WAIT_SECONDS = 0.1


class Workers(Protocol):
    chunk_seconds: float

    @property
    def size(self) -> int: ...

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]: ...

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
            self._own.table = Table(job, self._halt)
        table: Table = self._own.table
        return table.play(deals)

    def close(self) -> None:
        self._halt.requested = True
        self._pool.shutdown(cancel_futures=True)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_in_order(
    workers: Workers, work: Iterable[tuple[Arm, range]], logged_games: int = 0
) -> Iterator[Chunk]:
    """Play the deals, with a bounded number of chunks in flight. Sizes never change results."""
    in_flight: deque[Future[Chunk]] = deque()
    size = workers.size
    for arm, deals, probe in _probed(workers, work, size):
        timed = _result(probe)
        in_flight.append(probe)
        while deals:
            n = _chunk_size(timed, workers.chunk_seconds, len(deals), size)
            is_logged = logged_games - deals.start * arm.rotations > MOST_LOGGED_GAMES
            n = max(1, min(n, (MOST_LOGGED_GAMES if is_logged else MOST_GAMES) // arm.rotations))
            in_flight.append(workers.submit(arm, deals[:n]))
            deals = deals[n:]
            while len(in_flight) >= CHUNKS_PER_WORKER * size:
                chunk, size = _result(in_flight.popleft()), workers.size
                timed = chunk if chunk.arm == arm.number else timed
                yield chunk
        while in_flight and in_flight[0].done():
            yield in_flight.popleft().result()
    while in_flight:
        yield _result(in_flight.popleft())


def _probed(
    workers: Workers, work: Iterable[tuple[Arm, range]], ahead: int
) -> Iterator[tuple[Arm, range, Future[Chunk]]]:
    """Each arm, with a small first chunk that times it and the deals after that.

    These start a few arms early, so that no worker idles while one is awaited.
    """
    started: deque[tuple[Arm, range, Future[Chunk]]] = deque()
    for arm, deals in work:
        if deals:
            started.append((arm, deals[PROBE_DEALS:], workers.submit(arm, deals[:PROBE_DEALS])))
        if len(started) > ahead:
            yield started.popleft()
    yield from started


def _chunk_size(timed: Chunk, seconds: float, left: int, workers: int) -> int:
    """About `seconds` of play; less near an arm's end, so that all workers share the rest."""
    size = int(len(timed.deals) * seconds / max(timed.seconds, 1e-6))
    return min(size, max(-(-left // workers), size // 4))


def _result(future: Future[Chunk]) -> Chunk:
    while not future.done():
        wait([future], WAIT_SECONDS)
    return future.result()
