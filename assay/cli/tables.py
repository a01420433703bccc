"""`assay runs` and `assay sql`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay.cli import flags
from assay.shell import DATABASE


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatFlag = Annotated[Format, Option("--format", help="How to print the rows.")]


def runs(
    db: flags.Db = DATABASE, form: FormatFlag = Format.TABLE, json: flags.Json = False
) -> None:
    """List the stored runs."""
    from analysis.store.reader import LIST_RUNS

    is_brief = form is Format.TABLE and not json
    brief = f"SELECT * EXCLUDE (command, title) FROM ({LIST_RUNS})"
    _print_query(brief if is_brief else LIST_RUNS, db, Format.JSON if json else form)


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
    from assay import terminal as printing

    printer = {
        "table": printing.print_table,
        "csv": printing.print_csv,
        "json": printing.print_json,
    }
    with rows_of(Database(db), query) as (columns, rows):
        printer[form](columns, rows)


COMMANDS = (runs, sql)
