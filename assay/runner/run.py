"""Playing a plan into the database."""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection

from analysis.games import default_thresholds
from analysis.report.arms import main_arms
from analysis.report.sureness import MORE_EFFORT
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.store.database import Database, is_disk_full
from analysis.store.reader import StoredRun, read_short_totals, read_totals
from analysis.store.writer import (
    check_name,
    check_spelling,
    replan,
    store_card_table,
    store_chunks,
    store_plan,
)
from assay import __version__
from assay.design.precision import imprecise_figures
from assay.runner.card_table import FEWEST_DEALS, card_table, has_card_table
from assay.runner.evaluator import Evaluator
from assay.runner.pilots import equalise_lengths, fit_to_time
from assay.runner.training import TrainingPlan
from assay.runner.training_queue import training_threads
from assay.shell import command_line
from assay.terminal import games_progress, log, steps_progress
from sim.errors import AssayError, ClusterError
from sim.model.plan import Plan
from sim.model.totals import Chunk, add_totals

# A commit has a fixed cost, so chunks that finish within this time share one.
COMMIT_SECONDS = 2.0
MOST_UNCOMMITTED_BYTES = 60_000_000


@contextmanager
def played_run(
    plan: Plan,
    database: Database,
    threads: int | None = None,
    scheduler: str | None = None,
    name: str | None = None,
) -> Iterator[int]:
    """Play a plan, and give its run's number while the database is still open.

    Wrong input leaves nothing written.
    """
    database.check_writable()
    if name is not None:
        check_spelling(name)
        if database.has_content():  # so that a name that is taken costs no training
            with database.reading() as connection:
                check_name(connection, name)
    with training_threads(threads, scheduler):
        plan = replace(plan, arms=TrainingPlan.of(plan.arms, plan.seed).trained_arms())
        with _evaluator(plan, threads, scheduler) as evaluator:
            plan = fit_to_time(equalise_lengths(plan, evaluator), evaluator)
            with database.writing(create=True) as connection:
                with uninterrupted():
                    run = store_plan(connection, plan, __version__, name)
                _finish(connection, run, plan, [0] * len(plan.arms), evaluator)
                yield run


def continue_run(
    connection: DuckDBPyConnection,
    stored_run: StoredRun,
    threads: int | None,
    scheduler: str | None = None,
) -> None:
    """Play whatever a stored run still lacks."""
    with _evaluator(stored_run.plan, threads, scheduler) as evaluator:
        _finish(connection, stored_run.number, stored_run.plan, stored_run.deals_done, evaluator)


def _evaluator(plan: Plan, threads: int | None, scheduler: str | None) -> Evaluator:
    """An evaluator for a plan, once every arm is known to be playable."""
    evaluator = Evaluator(
        plan.seed,
        threads,
        scheduler,
        logged_games=plan.logged_games,
        keeps_rows=not plan.settings.totals_only,
    )
    evaluator.prepare(plan.arms)
    return evaluator


def _finish(
    connection: DuckDBPyConnection, run: int, plan: Plan, done: Sequence[int], evaluator: Evaluator
) -> None:
    """Play the deals after those `done`, and then any more that the plan's precision needs."""
    resume = command_line(["assay", "resume", run, "--db", _path_of(connection)])
    how_to_resume = f"The finished games are kept. To go on: {resume}"
    try:
        _play(connection, run, plan, done, evaluator)
        while (deals := _deals_for_precision(connection, run, plan)) != plan.deals:
            done, plan = plan.deals, replace(plan, deals=deals)
            with uninterrupted():
                replan(connection, run, deals)
            _play(connection, run, plan, done, evaluator)
        _make_card_tables(connection, run, plan, evaluator.threads)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Interrupted. {how_to_resume}") from None
    except ClusterError as error:
        raise AssayError(f"{error} {how_to_resume}") from None
    except duckdb.Error as error:
        if is_disk_full(error):
            raise AssayError(f"There is no room left on the disk. {how_to_resume}") from None
        raise


def arms_for_card_tables(connection: DuckDBPyConnection, run: int, plan: Plan) -> list[ArmFigures]:
    """The arms that get a card table: of those in which faults are looked for, all that can."""
    if plan.settings.tournaments or not any(map(has_card_table, plan.arms)):
        return []
    totals = read_short_totals(connection, run)
    details = {arm: partial(read_totals, connection, run, arm.number) for arm in plan.arms}
    arms = [ArmFigures(arm, totals[arm.number], details[arm]) for arm in plan.arms]
    judged = main_arms(RunFigures(arms, default_thresholds()))
    return [each for each in judged if has_card_table(each.arm) and each.deals >= FEWEST_DEALS]


def _make_card_tables(
    connection: DuckDBPyConnection, run: int, plan: Plan, threads: int | None
) -> None:
    arms = arms_for_card_tables(connection, run, plan)
    for figures in arms:
        with steps_progress("Testing the cards") as watch:
            arm, deals = plan.arms[figures.arm.number], range(figures.deals)
            totals = card_table(arm, plan.seed, deals, threads, share=1 / len(arms), watch=watch)
        with uninterrupted():
            store_card_table(connection, run, arm.number, totals)


def _deals_for_precision(connection: DuckDBPyConnection, run: int, plan: Plan) -> Sequence[int]:
    """The plan's deals, doubled for each arm that needs more games to be as precise as asked."""
    if not (precision := plan.settings.precision):
        return plan.deals
    deals, short_of_games, short_of_training = list(plan.deals), [], []
    for arm, most in zip(plan.arms, plan.settings.most_deals, strict=True):
        figures = ArmFigures(arm, read_totals(connection, run, arm.number))
        wins_only = arm.variant_name in plan.settings.tournaments
        imprecise = imprecise_figures(figures, precision, wins_only=wins_only)
        if any(each.is_limited_by_training for each in imprecise):
            short_of_training.append(str(arm.number))
        if not all(each.is_limited_by_training for each in imprecise):
            deals[arm.number] = max(min(2 * deals[arm.number], most), deals[arm.number])
            short_of_games.append(str(arm.number))
    if short_of_games and deals == list(plan.deals):
        arms = ", ".join(short_of_games)
        log.warning(f"The limit on games came before the precision did, in arm {arms}.")
    if short_of_training and deals == list(plan.deals):
        arms = ", ".join(short_of_training)
        log.warning(
            f"The trained players differ too much for that precision, in arm {arms}. {MORE_EFFORT}"
        )
    return deals


def _play(
    connection: DuckDBPyConnection, run: int, plan: Plan, done: Sequence[int], evaluator: Evaluator
) -> None:
    """Play the deals after those `done`, and commit them as they come."""
    work = [(arm, range(done[arm.number], plan.deals[arm.number])) for arm in plan.arms]
    waiting: list[Chunk] = []
    last_commit = time.monotonic()

    def commit() -> None:
        nonlocal waiting, last_commit
        with uninterrupted():
            chunks, waiting = waiting, []
            if chunks:
                store_chunks(connection, run, chunks)
        last_commit = time.monotonic()

    def keep_up() -> None:
        advance(0)
        if time.monotonic() - last_commit > COMMIT_SECONDS:
            commit()

    with games_progress(sum(len(deals) * arm.rotations for arm, deals in work)) as advance:
        try:
            for chunk in evaluator.chunks(work, keep_up):
                _add_chunk(waiting, chunk)
                advance(len(chunk.deals) * plan.arms[chunk.arm].rotations)
                is_large = sum(each.nbytes for each in waiting) > MOST_UNCOMMITTED_BYTES
                if is_large or chunk.deals.stop == plan.deals[chunk.arm]:
                    commit()
                keep_up()
        finally:
            commit()


def _add_chunk(waiting: list[Chunk], chunk: Chunk) -> None:
    """Queue a chunk for a commit. Totals take megabytes, so the last chunk carries those of all."""
    if waiting:
        totals = add_totals(waiting[-1].totals, chunk.totals)
        waiting[-1:] = [replace(waiting[-1], totals={}), replace(chunk, totals=totals)]
    else:
        waiting.append(chunk)


def _path_of(connection: DuckDBPyConnection) -> str:
    query = "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
    return str(connection.execute(query).fetchall()[0][0])


@contextmanager
def uninterrupted() -> Iterator[None]:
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
