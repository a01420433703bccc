"""The functions that notebooks call. The commands call them too."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from analysis.store import reading
from analysis.store.database import Database
from assay.defaults import DATABASE
from assay.planning import plan_study
from assay.results import Results, check_report_path
from assay.studies import Study, open_study, override, read_line_ups
from assay.values import plain, whole
from sim.errors import AssayError, InputError, StrategyError
from sim.options import as_typed

__all__ = [
    "AssayError",
    "InputError",
    "Results",
    "StrategyError",
    "load",
    "replay",
    "run",
    "runs",
    "sql",
]

MOST_THREADS = 1024


def run(
    game: str | Path,
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any] | str] | None = None,
    players: str | Sequence[str | Sequence[str]] | None = None,
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    log_moves: int | str | None = None,
    thresholds: Mapping[str, float] | None = None,
    db: str | Path = DATABASE,
    report: str | Path | None = None,
) -> Results:
    """Play a game or a study file, store the run, and give its results.

    The arguments are the flags of `assay run`, and override the study. A report is written
    only if `report` names a file.
    """
    flags = {
        "set": set,
        "vary": vary,
        "players": players,
        "games": games,
        "seed": seed,
        "log_moves": log_moves,
        "thresholds": thresholds,
    }
    study = override(open_study(game), flags)
    plan = plan_study(study, _command(game, flags, study))
    database = Database(db)
    if threads is not None:
        threads = whole("threads", threads, 1, MOST_THREADS)
    if report:
        check_report_path(Path(report), database)

    from assay.running import start_run

    results = Results(database, start_run(plan, database, threads))
    if report:
        results.report(report)
    return results


def load(
    run: int | str | None = None,
    *,
    db: str | Path = DATABASE,
    thresholds: Mapping[str, float] | None = None,
) -> Results:
    """The results of a stored run; of the latest, by default."""
    return Results(Database(db), run, thresholds)


def replay(
    run: int | str | None = None,
    *,
    arm: int = 0,
    game: int = 0,
    db: str | Path = DATABASE,
    trust_source: bool = False,
) -> dict[str, Any]:
    """One stored game, as `assay replay --json` gives it."""
    from assay.replaying import replay_games

    return next(replay_games(Database(db), run, arm, range(game, game + 1), trust_source))


def runs(*, db: str | Path = DATABASE) -> pl.DataFrame:
    """One row for each stored run."""
    return sql(reading.LIST_RUNS, db=db)


def sql(query: str, *, db: str | Path = DATABASE) -> pl.DataFrame:
    """The rows of a read-only query."""
    with Database(db).reading() as connection:
        return reading.frame(connection, query)


def _command(game: str | Path, flags: Mapping[str, Any], study: Study) -> str:
    """The command line that plays the same games."""
    words = ["assay", "run", str(game)]
    for key, value in (flags["set"] or {}).items():
        words += ["--set", f"{key}={as_typed(plain(value))}"]
    for key, values in study.grids[0].vary.items():
        if {key, key.partition(".")[0]} & (flags["vary"] or {}).keys():
            words += ["--vary", f"{key}={','.join(map(as_typed, values))}"]
    for line_up in read_line_ups(flags["players"], Path()) if flags["players"] else []:
        own_games = f"@{line_up.games}" if line_up.games else ""
        words += ["--players", ",".join(line_up.strategies) + own_games]
    if flags["games"] or not study.text:
        words += ["--games", str(study.grids[0].games)]
    if flags["log_moves"] is not None:
        words += ["--log-moves", str(flags["log_moves"])]
    for key, value in (flags["thresholds"] or {}).items():
        words += ["--threshold", f"{key}={value}"]
    return shlex.join([*words, "--seed", str(study.seed)])
