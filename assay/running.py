"""Playing a plan into the database."""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from duckdb import DuckDBPyConnection

from analysis.store.database import Database
from analysis.store.writing import store_chunks, store_plan
from assay import __version__
from assay.equal_length import equalise_lengths
from assay.playing import job_maker
from assay.terminal import games_progress
from sim.chunks import Table
from sim.plans import Plan
from sim.results import Chunk
from sim.runner import Threads, Workers, play_in_order

# A commit has a fixed cost, so chunks that finish within this time share one.
COMMIT_SECONDS = 1.0
MOST_UNCOMMITTED_ROWS = 600_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, after a run was stored."""

    def __init__(self, run: int) -> None:
        super().__init__(f"Run {run} was interrupted. Its finished games are kept.")
        self.run = run


def start_run(plan: Plan, database: Database, threads: int | None, name: str | None = None) -> int:
    """Play a plan, and give the number of its run. Wrong input leaves nothing written."""
    database.check_writable()
    plan = equalise_lengths(plan, threads)
    job_for = job_maker(plan.seed, plan.logged_games)
    for arm in plan.arms:
        job_for(arm)
    Table(job_for(plan.arms[0])).play(range(0))  # compiles, where Ctrl-C can still stop it

    with database.writing(create=True) as connection, closing(Threads(job_for, threads)) as workers:
        with _uninterrupted():
            run = store_plan(connection, plan, __version__, name)
        try:
            play_rest(connection, run, plan, [0] * len(plan.arms), workers)
        except KeyboardInterrupt:
            raise Interrupted(run) from None
    return run


def play_rest(
    connection: DuckDBPyConnection, run: int, plan: Plan, done: Sequence[int], workers: Workers
) -> None:
    work = [(arm, range(done[arm.number], plan.deals[arm.number])) for arm in plan.arms]
    waiting: list[Chunk] = []
    last_commit = time.monotonic()

    def commit() -> None:
        nonlocal waiting, last_commit
        with _uninterrupted():
            chunks, waiting = waiting, []
            if chunks:
                store_chunks(connection, run, chunks)
        last_commit = time.monotonic()

    with games_progress(sum(len(deals) * arm.rotations for arm, deals in work)) as advance:
        try:
            for chunk in play_in_order(workers, work, plan.logged_games):
                waiting.append(chunk)
                advance(len(chunk.deals) * plan.arms[chunk.arm].rotations)
                if (
                    chunk.deals.stop == plan.deals[chunk.arm]
                    or time.monotonic() - last_commit > COMMIT_SECONDS
                    or sum(each.rows for each in waiting) > MOST_UNCOMMITTED_ROWS
                ):
                    commit()
        finally:
            commit()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received = []
    usual = signal.signal(signal.SIGINT, lambda *_: received.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if received:
        signal.raise_signal(signal.SIGINT)
