"""Writing one run's tables as Parquet or CSV files."""

import json
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from analysis.store.database import is_disk_full, literal, quoted
from analysis.store.paths import LEFT_OUT, short_names, text_without_folders
from sim.errors import AssayError
from sim.files.atomic_write import replacing_atomically
from sim.games import game_names
from sim.waiting import interruptible

FORMATS = ("parquet", "csv")
COMMON_TABLES = ("runs", "arms", "games", "moves", "totals")
ORDER = ("arm", "game", "step", "seat")  # the columns by which long tables are sorted
VIEWS_BY_RUN = """
    SELECT view_name FROM duckdb_views() AS v SEMI JOIN duckdb_columns() AS c
    ON v.view_oid = c.table_oid AND c.column_name = 'run'
    WHERE NOT v.internal AND view_name != 'game_rows' ORDER BY view_name"""
TEAMS_AND_FACTIONS = """
    SELECT any_value(game_name), count(team_names), count(faction_names) FROM arms WHERE run = ?"""

# The columns that may hold a path.
WITH_PATHS = {
    "runs": ("command", "study", "settings"),
    "arms": ("rules", "strategies", "varied", "components", "players"),
}
JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def exportable_tables(connection: DuckDBPyConnection) -> list[str]:
    """The common tables, and the views that the games add."""
    views = [name for (name,) in connection.execute(VIEWS_BY_RUN).fetchall()]
    # A name becomes a file's, and the database may be a stranger's.
    return list(dict.fromkeys([*COMMON_TABLES, *filter(str.isidentifier, views)]))


def filled_tables(connection: DuckDBPyConnection, run: int) -> list[str]:
    """The tables that have rows of a run, but `seat_results` only with teams or factions."""
    tables = exportable_tables(connection)
    if {"teams", "factions"} <= set(_unused_columns(connection, run)):
        tables = [table for table in tables if table != "seat_results"]
    return [table for table in tables if rows_of_run(connection, table, run).limit(1).fetchall()]


def query_of_run(connection: DuckDBPyConnection, table: str, run: int) -> str:
    """SQL for a run's rows of a table, without the columns of `games` that its game cannot fill."""
    unused = _unused_columns(connection, run) if table == "games" else []
    columns = f"* EXCLUDE ({', '.join(unused)})" if unused else "*"
    return f"SELECT {columns} FROM {quoted(table)} WHERE run = {run:d}"


def _unused_columns(connection: DuckDBPyConnection, run: int) -> list[str]:
    ((game, with_teams, with_factions),) = connection.execute(TEAMS_AND_FACTIONS, [run]).fetchall()
    # In a built-in game someone always wins or draws, so `winner` says all that `result` would.
    is_used = {
        "result": game not in game_names(),
        "winning_team": with_teams,
        "teams": with_teams,
        "factions": with_factions,
    }
    return [column for column, used in is_used.items() if not used]


def rows_of_run(connection: DuckDBPyConnection, table: str, run: int) -> DuckDBPyRelation:
    return connection.sql(query_of_run(connection, table, run))


def write_table(
    connection: DuckDBPyConnection, table: str, run: int, path: Path, form: str
) -> None:
    """Write a run's rows of one table.

    The connection must have been allowed to open the `temporary_path` of `path`.
    """
    rows = rows_of_run(connection, table, run)
    if table in WITH_PATHS:
        rows = _without_folders(rows, WITH_PATHS[table])
    first = [name for name in ORDER if name in rows.columns]
    # Other tables are short, and their leading columns name the row.
    rows = rows.order(", ".join(map(quoted, first if "game" in first else rows.columns[:4])))
    if form == "csv":
        cells = map(_as_cell, rows.columns, map(str, rows.types))
        write = partial(rows.project(", ".join(cells)).write_csv, use_tmp_file=False)
    else:
        write = partial(rows.write_parquet, compression="zstd", use_tmp_file=False)
    with replacing_atomically(path) as draft:
        try:
            interruptible(lambda: write(str(draft)), connection.interrupt)
        except duckdb.Error as error:
            if is_disk_full(error):
                raise AssayError(f"There is no room left on the disk for {path}.") from None
            raise


def _without_folders(rows: DuckDBPyRelation, columns: Sequence[str]) -> DuckDBPyRelation:
    """The rows, with each absolute path in these columns cut down to its file's name."""
    kinds = dict(zip(rows.columns, map(str, rows.types), strict=True))
    as_json = {name: name if kinds[name] == "JSON" else f"to_json({name})" for name in columns}
    cells = {
        name: [cell for (cell,) in rows.project(as_json[name]).distinct().fetchall()]
        for name in columns
    }
    short = short_names(map(json.loads, JSON_TEXT.findall(" ".join(chain(*cells.values())))))

    def shortened(match: re.Match[str]) -> str:
        text = json.loads(match[0])
        text = LEFT_OUT + short[text].lstrip("/") if text in short else text_without_folders(text)
        return json.dumps(text, ensure_ascii=False)

    def replaced(name: str) -> str:
        if not cells.get(name):
            return quoted(name)
        cases = " ".join(
            f"WHEN {literal(cell)} THEN {literal(JSON_TEXT.sub(shortened, cell))}"
            for cell in cells[name]
        )
        value = f"(CASE {as_json[name]}::VARCHAR {cases} END)::JSON"
        conversion = "->> '$'" if kinds[name] == "VARCHAR" else f"::{kinds[name]}"
        return f"{value} {conversion} AS {name}"

    return rows.project(", ".join(map(replaced, rows.columns)))


def _as_cell(name: str, kind: str) -> str:
    """SQL for a column as a spreadsheet should get it: lists as JSON, and text that stays text."""
    column = quoted(name)
    if kind.endswith("[]"):
        return f"to_json({column}) AS {column}"
    if kind == "VARCHAR":
        starts = ", ".join(str(ord(mark)) for mark in FORMULA_STARTS)
        return f"if(unicode({column}) IN ({starts}), '''' || {column}, {column}) AS {column}"
    return column


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would otherwise run as a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
