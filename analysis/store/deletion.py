"""Deleting a run, by copying everything else to a new file.

DuckDB's DELETE only marks rows, so whoever was sent the file could still read them.
"""

from functools import partial

from duckdb import DuckDBPyConnection

from analysis.store.database import REWRITTEN, Database, quoted
from analysis.store.reader import find_run
from sim.waiting import interruptible

RUN_TABLES = (
    "runs",
    "arms",
    "chunks",
    "packed_game_rows",
    "wide_game_rows",
    "team_game_rows",
    "moves",
    "total_rows",
)
SOURCES_OF_OTHER_RUNS = """digest IN (
    SELECT unnest(
        json_extract_string(components, '$.*')
        || json_extract_string(players, '$[*].source')
        || json_extract_string(players, '$[*].knowledge'))
    FROM arms WHERE run != {run:d})"""
# With a designer's own tables, each after those that its foreign keys name.
TABLES = """
    SELECT database_name, schema_name, table_name, list(column_name ORDER BY column_index)
    FROM system.main.duckdb_columns() SEMI JOIN system.main.duckdb_tables() USING (table_oid)
    WHERE database_name = system.main.current_database() AND NOT is_generated
    GROUP BY database_name, schema_name, table_name, table_oid ORDER BY table_oid"""


def delete_run(database: Database, run: int | str) -> int:
    """Remove all of a run but its number, which old reports may still cite, and give that."""
    with database.rewriting() as connection:
        number = find_run(connection, str(run))  # None must not mean the latest here
        for statement in _copying_without(connection, number):
            interruptible(partial(connection.execute, statement), connection.interrupt)
    return number


def _copying_without(connection: DuckDBPyConnection, run: int) -> list[str]:
    """The statements that fill the new file."""
    kept = {("main", table): f"run != {run:d}" for table in RUN_TABLES}
    kept["main", "sources"] = SOURCES_OF_OTHER_RUNS.format(run=run)
    tables = connection.execute(TABLES).fetchall()
    old = quoted(tables[0][0])
    statements = [f"COPY FROM DATABASE {old} TO {REWRITTEN} (SCHEMA)"]
    for _, schema, table, columns in tables:
        name = f"{quoted(schema)}.{quoted(table)}"
        statements.append(
            f"INSERT INTO {REWRITTEN}.{name} SELECT {', '.join(map(quoted, columns))} "
            f"FROM {old}.{name} WHERE {kept.get((schema, table), 'true')}"
        )
    return [*statements, f"INSERT INTO {REWRITTEN}.main.deleted_runs VALUES ({run:d})"]
