"""Finishing an interrupted run, or adding games to one."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from analysis.store.database import Database
from analysis.store.reading import FIRST_GAMES, StoredRun, read_run, records
from analysis.store.writing import revise_plan
from assay.defaults import DATABASE
from assay.grids import MOST_GAMES
from assay.playing import job_maker
from assay.replaying import check_engine
from assay.results import Results, check_report_path
from assay.running import continue_run
from assay.shell import command_line
from assay.terminal import log
from assay.values import checked_threads, whole
from sim.arms import Arm
from sim.chunks import Table
from sim.errors import AssayError
from sim.options import as_typed
from sim.plans import Plan
from strategies.plug_ins.inspection import has_own_randomness
from strategies.specs import check_stored

# How many of an arm's stored deals are played again, to see that they still come out the same.
DEALS_COMPARED = 3
# The flags and settings by which a run decides its number of games.
COUNTING_FLAGS = ("--games", "--precision", "--seconds")
COUNTING_SETTINGS = ("precision", "most_deals", "seconds")


def resume(
    run: int | str | None = None,
    *,
    games: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    trust_source: bool = False,
    db: str | Path = DATABASE,
    report: str | Path | None = None,
) -> Results:
    """Play what a stored run lacks, and give its results. `games` raises each arm to so many."""
    database, threads = Database(db), checked_threads(threads)
    games = None if games is None else whole("games", games, 1, MOST_GAMES)
    if report:
        check_report_path(Path(report), database)
    with database.writing() as connection:
        stored = read_run(connection, run)
        plan = stored.plan if games is None else _raised(stored.plan, games)
        # A run that aims at a precision may have been stopped just before it chose to go on.
        if list(plan.deals) != list(stored.deals_done) or plan.settings.get("precision"):
            _check_playable(connection, stored, trust_source)
            if plan is not stored.plan:
                revise_plan(connection, stored.number, plan)
            continue_run(connection, replace(stored, plan=plan), threads, scheduler)
        else:
            log.info(f"Run {stored.number} is complete. A larger --games adds to it.")
    results = Results(database, stored.number)
    if report:
        results.report(report)
    return results


def _raised(plan: Plan, games: int) -> Plan:
    """The plan with at least so many games in each arm, which are then all that it plays."""
    asked = [-(-games // arm.rotations) for arm in plan.arms]
    deals = list(map(max, asked, plan.deals))
    if deals == list(plan.deals):
        return plan
    settings = {key: v for key, v in plan.settings.items() if key not in COUNTING_SETTINGS}
    # Only a count for each arm overrides a line-up's own (greedy@500), a precision or a budget.
    has_other_counts = "@" in plan.command or any(map(plan.settings.get, COUNTING_SETTINGS))
    by_arm = [n * arm.rotations for n, arm in zip(deals, plan.arms, strict=True)]
    count = by_arm if has_other_counts or deals != asked else games
    return replace(plan, deals=deals, settings=settings, command=_recounted(plan.command, count))


def _recounted(command: str, games: int | Sequence[int]) -> str:
    words = iter(shlex.split(command))
    kept = []
    for word in words:
        if word in COUNTING_FLAGS:
            next(words, None)
        else:
            kept.append(word)
    return command_line([*kept, "--games", as_typed(games)]) if kept else ""


def _check_playable(connection: DuckDBPyConnection, run: StoredRun, trust_source: bool) -> None:
    check_engine(run)
    for arm in run.plan.arms:
        for strategy in arm.strategies:
            check_stored(strategy, trust_source=trust_source)
    for arm in run.plan.arms:
        if not _plays_as_stored(connection, run, arm):
            raise AssayError(
                f"Arm {arm.number} no longer plays its first games as run {run.number} stored "
                "them. The engine, a strategy or the database has changed, so nothing was added."
            )


def _plays_as_stored(connection: DuckDBPyConnection, run: StoredRun, arm: Arm) -> bool:
    """Catches what versions and hashes miss, such as an edit to a module that a plug-in imports."""
    deals = min(DEALS_COMPARED, run.deals_done[arm.number])
    stored = records(connection, FIRST_GAMES, [run.number, arm.number, deals * arm.rotations])
    if not stored or any(not s.built_in and has_own_randomness(s.source) for s in arm.strategies):
        return True
    again = Table(job_maker(run.plan.seed)(arm)).play(range(deals)).games
    return all(column.tolist() == [row[name] for row in stored] for name, column in again.items())
