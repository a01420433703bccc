"""`assay resume`, `name`, `delete` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Abort, Argument, Option, confirm

from assay.cli import flags
from assay.cli.report import check_report_flags, present
from assay.shell import DATABASE, plug_ins_aside, show
from sim.errors import AssayError, InputError

NamedRun = Annotated[str, Argument(metavar="RUN", help="A run's number or name.")]


def resume(
    run: flags.Run = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Raise each arm to this many games in all.")
    ] = None,
    threads: flags.Threads = None,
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
    from assay import api
    from assay.study.values import read_value

    check_report_flags(report, no_report, db)
    with plug_ins_aside():
        results = api.resume(
            run,
            games=None if games is None else read_value(games),
            threads=threads,
            scheduler=scheduler,
            trust_source=trust_source,
            db=db,
        )
    present(results, report, no_report, json)


def name(
    run: NamedRun,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Any text but a number.")] = None,
    clear: Annotated[bool, Option("--clear", help="Remove the run's name.")] = False,
    db: flags.Db = DATABASE,
) -> None:
    """Name a run. The name then works wherever its number does.

    \b
    Example:
      assay name 2 "real deck"
    """
    from assay.runner import archive as keeping

    if clear == (name is not None):
        raise InputError("Give either a name or --clear.")
    number = keeping.name(run, name, db=db)
    show(f"Run {number} has no name now." if clear else f"Run {number} is now named '{name}'.")


def delete(
    run: NamedRun,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    db: flags.Db = DATABASE,
) -> None:
    """Delete a run for good. Its number is not used again."""
    from assay.runner import archive as keeping

    show(f"Deleted run {keeping.delete(run if yes else _confirmed(run, db), db=db)}.")


def export(
    run: flags.Run = None,
    output: Annotated[
        Path | None,
        Option(
            metavar="DIR|FILE",
            help="A folder, or a .parquet or .csv file for one table.  "
            "[default: a folder beside the database]",
        ),
    ] = None,
    table: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A table to write.  [default: all; games for a file]"),
    ] = None,
    form: Annotated[
        str | None, Option("--format", metavar="parquet|csv", help="[default: parquet]")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace earlier exports.")] = False,
    db: flags.Db = DATABASE,
) -> None:
    """Write a run's tables as Parquet or CSV.

    \b
    Examples:
      assay export
      assay export 2 --output games.csv
      assay export 2 --table substances --table elements --format csv --output tables
    """
    from assay.runner import archive as keeping

    files = keeping.export(run, output, tables=table or (), format=form, overwrite=overwrite, db=db)
    show("\n".join(map(str, files)))


def _confirmed(run: str, db: Path) -> int:
    """The run's number, once the user agrees. The database is closed while they think."""
    from analysis.store.database import Database
    from analysis.store.reader import LIST_RUNS, find_run, records

    with Database(db).reading() as connection:
        number = find_run(connection, run)
        (row,) = records(connection, f"FROM ({LIST_RUNS}) WHERE run = ?", [number])
    named = f" '{row['name']}'" if row["name"] else ""
    try:
        question = f"Delete run {number}{named}, {row['games']:,} games of {row['game']}?"
        if confirm(question, err=True):
            return number
    except Abort:
        show(aside=True)
    raise AssayError("Nothing was deleted. --yes deletes without asking.")


COMMANDS = (resume, name, delete, export)
