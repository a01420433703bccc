"""Writing one run's tables as Parquet or CSV files."""

import os
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from analysis.spreadsheets import FORMULA_STARTS

FORMATS = ("parquet", "csv")
COMMON_TABLES = ("runs", "arms", "games", "moves", "totals")
ORDER = ("arm", "game", "step")
VIEWS_BY_RUN = """
    SELECT view_name FROM duckdb_views() AS v SEMI JOIN duckdb_columns() AS c
    ON v.view_oid = c.table_oid AND c.column_name = 'run'
    WHERE NOT v.internal AND view_name != 'game_rows' ORDER BY view_name"""


def exportable_tables(connection: DuckDBPyConnection) -> list[str]:
    """The common tables, and the views that the games add."""
    views = [name for (name,) in connection.execute(VIEWS_BY_RUN).fetchall()]
    # A name becomes a file's, and the database may be a stranger's.
    return list(dict.fromkeys([*COMMON_TABLES, *filter(str.isidentifier, views)]))


def rows_of_run(connection: DuckDBPyConnection, table: str, run: int) -> DuckDBPyRelation:
    return connection.sql(f"FROM {_quoted(table)} WHERE run = {run:d}")


def write_rows(rows: DuckDBPyRelation, path: Path, form: str) -> None:
    """The file appears only once it is whole."""
    first = [name for name in ORDER if name in rows.columns]
    # Other tables are short, and their leading columns name the row.
    rows = rows.order(", ".join(map(_quoted, first if "game" in first else rows.columns[:4])))
    draft = path.absolute().with_name(f".{os.getpid()}.exporting")
    try:
        if form == "csv":
            cells = map(_as_cell, rows.columns, map(str, rows.types))
            rows.project(", ".join(cells)).write_csv(str(draft))
        else:
            rows.write_parquet(str(draft), compression="zstd")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _as_cell(name: str, kind: str) -> str:
    """SQL for a column as a spreadsheet should get it: lists as JSON, and text that stays text."""
    column = _quoted(name)
    if kind.endswith("[]"):
        return f"to_json({column}) AS {column}"
    if kind == "VARCHAR":
        starts = ", ".join(str(ord(mark)) for mark in FORMULA_STARTS)
        return f"if(unicode({column}) IN ({starts}), '''' || {column}, {column}) AS {column}"
    return column


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
