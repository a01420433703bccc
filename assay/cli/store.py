"""The commands that list, query, name, delete, restore and export stored runs."""

from enum import StrEnum
from pathlib import Path
from textwrap import shorten
from typing import Annotated

from typer import Abort, Argument, Option, confirm

import assay
from assay.cli import flags
from assay.shell import DATABASE, command_line, show
from sim.errors import AssayError, InputError
from sim.words import counted

NamedRun = Annotated[str, Argument(metavar="RUN", help="A run's number or name.")]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatFlag = Annotated[Format, Option("--format", help="How to print the rows.")]


def runs(
    db: flags.Db = DATABASE, form: FormatFlag = Format.TABLE, json: flags.Json = False
) -> None:
    """List the stored runs, with what changed since the one before, and their main figures."""
    from assay import terminal

    frame = assay.runs(db=db, detailed=True)
    if json or form is not Format.TABLE:
        printer = terminal.print_json if json or form is Format.JSON else terminal.print_csv
        printer(frame.columns, frame.rows())
        return
    columns = ("run", "name", "status", "started", "game", "games")
    headings = {"turns": "turns", "scoring_rate": "scoring", "first_seat_wins": "1st seat"}
    if frame["win_rate"].is_not_null().any():
        headings["win_rate"] = "won"
    rows = (
        [
            *(row[name] for name in columns),
            *(_headline_figure(name, row[name]) for name in headings),
            shorten(row["changes"], 60, placeholder=" …"),
        ]
        for row in frame.rows(named=True)
    )
    terminal.print_table([*columns, *headings.values(), "changes"], rows)


def _headline_figure(name: str, value: float | None) -> str:
    return "" if value is None else format(value, ".1f" if name == "turns" else ".0%")


def sql(
    query: Annotated[str, Argument(metavar="QUERY", help="DuckDB SQL that only reads.")],
    db: flags.Db = DATABASE,
    form: FormatFlag = Format.TABLE,
) -> None:
    """Query the database: runs, arms, games, moves, totals and more.

    \b
    Examples:
      assay sql "SELECT arm, avg(turns) FROM games WHERE run = 1 GROUP BY arm"
      assay sql "FROM substances ORDER BY points DESC LIMIT 10" --format csv
      assay sql "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal"
    """
    _print_query(query, db, form)


def _print_query(query: str, db: Path, form: Format) -> None:
    from analysis.store.database import Database
    from analysis.store.queries import rows_of
    from assay import terminal

    printer = {
        "table": terminal.print_table,
        "csv": terminal.print_csv,
        "json": terminal.print_json,
    }
    with rows_of(Database(db), query) as (columns, rows):
        printer[form](columns, rows)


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

    if clear == (name is not None):
        raise InputError("Give either a name or --clear.")
    number = assay.name(run, name, db=db)
    show(f"Run {number} has no name now." if clear else f"Run {number} is now named '{name}'.")


def delete(
    run: NamedRun,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    db: flags.Db = DATABASE,
) -> None:
    """Delete a run for good. Its number is not used again."""

    show(f"Deleted run {assay.delete(run if yes else _confirmed(run, db), db=db)}.")


def restore(
    run: NamedRun,
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the files go.")],
    db: flags.Db = DATABASE,
) -> None:
    """Give a run's files back as they were, with a study that plays them.

    \b
    Example:
      assay restore 1 first-draft
      assay run first-draft/study.toml
    """
    files = assay.restore(run, folder, db=db)
    show("\n".join(map(str, files)))
    if any(file.suffix == ".py" for file in files):
        show("Playing them runs those .py files. Read any that are not your own.", aside=True)
    show(f"To play them: {command_line(['assay', 'run', files[0]])}", aside=True)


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

    files = assay.export(run, output, tables=table or (), format=form, overwrite=overwrite, db=db)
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
        question = f"Delete run {number}{named}, {counted(row['games'], 'game')} of {row['game']}?"
        if confirm(question, err=True):
            return number
    except Abort:
        show(aside=True)
    raise AssayError("Nothing was deleted. --yes deletes without asking.")
