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

CHUNK_SECONDS = 0.25
FIRST_CHUNK_DEALS = 4
MOST_GAMES = 250_000
MOST_LOGGED_GAMES = 5_000
CHUNKS_PER_WORKER = 3
# Waiting in short spells lets Ctrl-C through on every platform.
WAIT_SECONDS = 0.1


class Workers(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]: ...


class Threads:
    """Workers in this process. The engine releases the GIL, so they run in parallel."""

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
    for arm, deals in work:
        size, timed = FIRST_CHUNK_DEALS, None
        while deals:
            in_flight.append(workers.submit(arm, deals[:size]))
            deals = deals[size:]
            # The first chunk is timed before any more are cut.
            limit = CHUNKS_PER_WORKER * workers.size if timed or not deals else 1
            while len(in_flight) >= limit:
                chunk = _result(in_flight.popleft())
                timed = chunk if chunk.arm == arm.number else None
                yield chunk
            if timed:
                size = _next_size(timed, arm, deals, workers.size, logged_games)
    while in_flight:
        yield _result(in_flight.popleft())


def _next_size(timed: Chunk, arm: Arm, left: range, workers: int, logged_games: int) -> int:
    size = int(len(timed.deals) * CHUNK_SECONDS / max(timed.seconds, 1e-6))
    if len(left) > size / 8:
        size = min(size, max(-(-len(left) // workers), size // 8))
    still_logged = logged_games - left.start * arm.rotations
    most = MOST_LOGGED_GAMES if still_logged > MOST_LOGGED_GAMES else MOST_GAMES
    return max(1, min(size, most // arm.rotations))


def _result(future: Future[Chunk]) -> Chunk:
    while not future.done():
        wait([future], WAIT_SECONDS)
    return future.result()
