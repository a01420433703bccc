"""The commands that play games and report on them."""

from collections.abc import Callable, Mapping
from functools import partial
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import assay
from assay.cli import flags
from assay.shell import DATABASE, plug_ins_aside, show, show_wrapped
from sim.errors import InputError

# The flags that are passed on to the API unchanged.
AS_THEY_ARE = ("seconds", "seed", "threads", "scheduler", "files", "trust_source", "name", "db")

GameOrStudy = Annotated[
    str, Argument(metavar="GAME|STUDY.toml", help="A game, such as casino, GAME.py, or a study.")
]


Output = Annotated[
    Path | None,
    Option("--output", metavar="FILE", help="Where it goes.  [default: beside the database]"),
]


def run(
    context: Context,
    game: Annotated[
        str | None,
        Argument(metavar="GAME|STUDY.toml", help="A game, such as casino, GAME.py, or a study."),
    ] = None,
    from_run: Annotated[
        str | None, Option("--from", metavar="RUN", help="Start from a stored run's design.")
    ] = None,
    advise: Annotated[
        bool | None,
        Option("--advise/--no-advise", help="Then test changes, as `assay advise` does."),
    ] = None,
    settings: flags.Set = None,
    vary: flags.Vary = None,
    players: flags.Players = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seconds: flags.Seconds = None,
    seed: flags.Seed = None,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.Scheduler = None,
    log_moves: flags.LogMoves = None,
    totals_only: flags.TotalsOnly = False,
    threshold: flags.ThresholdFlag = None,
    ignore: flags.Ignore = None,
    files: flags.Files = None,
    trust_source: flags.TrustSource = False,
    name: flags.Name = None,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Play games, store them, and write a report.

    \b
    Examples:
      assay run casino --vary cards_per_turn=1,any
      assay run casino --players greedy --vary seats=2,3,4 --games 1000000
      assay run casino --vary target=100:500:100 --precision 1%
      assay run casino --set deck=my.csv --players careful,greedy
      assay run --from 1 --set count.Al=8
      assay run reports/cards-per-turn.toml
    """
    start = partial(assay.run, game, from_run=from_run, advise=advise, ignore=ignore or None)
    _play(start, context.params)


def tournament(
    context: Context,
    game: GameOrStudy,
    strategies: Annotated[
        list[str], Argument(metavar="STRATEGY...", help="Two or more. NAME@500 plays fewer games.")
    ],
    field: Annotated[
        bool, Option("--field", help="The first plays alone against a table of each of the others.")
    ] = False,
    settings: flags.Set = None,
    vary: flags.Vary = None,
    players: flags.Players = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seconds: flags.Seconds = None,
    seed: flags.Seed = None,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.Scheduler = None,
    log_moves: flags.LogMoves = None,
    totals_only: flags.TotalsOnly = False,
    threshold: flags.ThresholdFlag = None,
    files: flags.Files = None,
    trust_source: flags.TrustSource = False,
    name: flags.Name = None,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Play strategies against each other, and rate them.

    \b
    Examples:
      assay tournament casino random novice greedy careful
      assay tournament casino mine.py greedy careful --field --set seats=4
      assay tournament uranium greedy careful ismcts --seconds 30
    """
    _play(partial(assay.tournament, game, ",".join(strategies), field=field), context.params)


def robustness(
    context: Context,
    game: GameOrStudy,
    settings: flags.Set = None,
    vary: flags.Vary = None,
    players: flags.Players = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seconds: flags.Seconds = None,
    seed: flags.Seed = None,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.Scheduler = None,
    log_moves: flags.LogMoves = None,
    totals_only: flags.TotalsOnly = False,
    threshold: flags.ThresholdFlag = None,
    files: flags.Files = None,
    trust_source: flags.TrustSource = False,
    name: flags.Name = None,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Find where a comparison's answer holds, and where it flips.

    It repeats the comparison for each skill level, player count, bundled component and open
    reading of the rules.

    \b
    Example:
      assay robustness casino --vary cards_per_turn=1,any --games 20000
    """
    _play(partial(assay.robustness, game), context.params)


def _play(start: Callable[..., "assay.Results"], given: Mapping[str, Any]) -> None:
    """Call an API function with the flags that the playing commands share, and show its results."""
    from assay.design.studies import EVERY_FIGURE
    from assay.design.values import read_pairs, read_settings, read_value, split_list

    _check_report_flags(given["report"], given["no_report"], given["db"])
    named = [text if "=" in text else f"{EVERY_FIGURE}={text}" for text in given["precision"] or []]
    with plug_ins_aside():
        results = start(
            set=read_settings("--set", given["settings"]),
            vary=read_pairs("--vary", given["vary"] or []),
            players=[split_list(line_up) for line_up in given["players"] or []] or None,
            precision=read_settings("--precision", named) or None,
            totals_only=given["totals_only"] or None,
            thresholds=read_settings("--threshold", given["threshold"]),
            **{key: given[key] and read_value(given[key]) for key in ("games", "log_moves")},
            **{key: given[key] for key in AS_THEY_ARE},
        )
    _present(results, given["report"], given["no_report"], given["json"])


def report(
    run: flags.Run = None,
    db: flags.Db = DATABASE,
    output: Output = None,
    threshold: flags.ThresholdFlag = None,
    ignore: flags.Ignore = None,
    json: flags.Json = False,
) -> None:
    """Write the report of a stored run.

    \b
    Examples:
      assay report
      assay report 2 --output targets.html
      assay report --json
    """
    from assay.design.values import read_settings

    thresholds = read_settings("--threshold", threshold)
    results = assay.load(run, db=db, thresholds=thresholds, ignore=ignore)
    _present(results, output, no_report=json and output is None, json=json)


def compare(
    first: Annotated[str, Argument(metavar="RUN", help="The run to compare with.")],
    later: Annotated[list[str], Argument(metavar="RUN...", help="Those that changed something.")],
    db: flags.Db = DATABASE,
    output: Output = None,
    threshold: flags.ThresholdFlag = None,
    json: flags.Json = False,
) -> None:
    """Compare stored runs: what changed, and which faults that fixed or brought.

    \b
    Examples:
      assay compare 1 2
      assay compare first-draft 4 5
    """
    from assay.design.values import read_settings

    thresholds = read_settings("--threshold", threshold)
    results = assay.compare(first, *later, db=db, thresholds=thresholds)
    _present(results, output, no_report=json and output is None, json=json)


def advise(
    run: flags.Run = None,
    threshold: flags.ThresholdFlag = None,
    ignore: flags.Ignore = None,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.Scheduler = None,
    trust_source: flags.TrustSource = False,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Test which change helps most against a run's worst faults. It can take a few minutes.

    \b
    Example:
      assay run casino
      assay advise
    """
    from assay.design.values import read_settings

    _check_report_flags(report, no_report, db)
    thresholds = read_settings("--threshold", threshold)
    with plug_ins_aside():
        advised = assay.advise(
            run,
            db=db,
            thresholds=thresholds,
            ignore=ignore,
            threads=threads,
            scheduler=scheduler,
            trust_source=trust_source,
        )
    if json:
        show(dumps(advised.to_dict(), allow_nan=False))
    else:
        show_wrapped(advised.as_text())
    if report or not (no_report or json):
        show(
            f"\nThe report, with this advice, is {advised.results.report(report).resolve()}",
            aside=json,
        )


def record(
    file: Annotated[Path, Argument(metavar="FILE", help="The score sheet, as a spreadsheet.")],
    like: Annotated[
        str | None,
        Option(
            metavar="RUN", help="The run, game or study that was played.  [default: the latest run]"
        ),
    ] = None,
    settings: flags.Set = None,
    name: flags.Name = None,
    trust_source: flags.TrustSource = False,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Store the games of a real table, and see which bots the players resemble.

    \b
    The usual layout has the players in order of play. Scores or a winner will do:
      Player 1,Score 1,Player 2,Score 2,Turns,Minutes,Remark
      Ann,104,Bob,71,18,12,close at first

    \b
    Example:
      assay record scores.xlsx --like 3
    """
    from assay.design.values import read_settings

    _check_report_flags(report, no_report, db)
    changes = read_settings("--set", settings)
    with plug_ins_aside():
        results = assay.record(
            file, like=like, set=changes, name=name, db=db, trust_source=trust_source
        )
    _present(results, report, no_report, json)


def _check_report_flags(report: str | Path | None, no_report: bool, db: Path) -> None:
    """Refuse a report that could not be written, before any game is played."""
    from analysis.store.database import Database
    from assay.results import check_report_path

    if report and no_report:
        raise InputError("--report and --no-report cannot both be given.")
    if report:
        check_report_path(Path(report), Database(db))


def _present(results: "assay.Results", report: Path | None, no_report: bool, json: bool) -> None:
    """Write the report unless `no_report`, and print the results in brief or as JSON."""
    from analysis.report.summary import in_brief

    path = None if no_report else results.report(report)
    if json:
        show(dumps(results.to_dict(), allow_nan=False))
    else:
        show_wrapped(in_brief(results._review))
    where = f"Run {results.run}. " if type(results) is assay.Results else ""
    where = (where + (f"The report is {path.resolve()}" if path else "")).strip()
    show(where if json else f"\n{where}", aside=json)


def resume(
    run: flags.Run = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Raise each arm to this many games in all.")
    ] = None,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.Scheduler = None,
    trust_source: flags.TrustSource = False,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Finish an interrupted run, or add games to one.

    \b
    Examples:
      assay resume
      assay resume 2 --games 1000000
    """
    from assay.design.values import read_value

    _check_report_flags(report, no_report, db)
    with plug_ins_aside():
        results = assay.resume(
            run,
            games=None if games is None else read_value(games),
            threads=threads,
            scheduler=scheduler,
            trust_source=trust_source,
            db=db,
        )
    _present(results, report, no_report, json)
