"""Naming and deleting runs."""

import re

from duckdb import DuckDBPyConnection

from analysis.store.database import transaction
from sim.errors import InputError

LONGEST_NAME = 100

DELETE_UNUSED_SOURCES = """
    DELETE FROM sources WHERE digest NOT IN (
        SELECT unnest(json_extract_string(components, '$.*')) FROM arms
        UNION SELECT unnest(json_extract_string(players, '$[*].source')) FROM arms)"""
RUN_TABLES = ("runs", "arms", "chunks", "packed_game_rows", "wide_game_rows", "moves", "total_rows")


def check_spelling(name: str) -> None:
    """Refuse a name that could not find its run again."""
    if not name.strip():
        raise InputError("A run's name cannot be empty.")
    if re.fullmatch(r"[+-]?\d+", name.strip()):
        raise InputError(f"A run cannot be named '{name}': that would be read as a run's number.")
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"A run's name is one line of up to {LONGEST_NAME} printable characters.")


def check_name(connection: DuckDBPyConnection, name: str, run: int | None = None) -> None:
    """`run` may have the name already."""
    check_spelling(name)
    others = "SELECT run FROM runs WHERE name = ? AND run IS DISTINCT FROM ?"
    if taken := connection.execute(others, [name, run]).fetchall():
        raise InputError(f"Run {taken[0][0]} is already named '{name}'. Choose another name.")


def name_run(connection: DuckDBPyConnection, run: int, name: str | None) -> None:
    if name is not None:
        check_name(connection, name, run)
    connection.execute("UPDATE runs SET name = ? WHERE run = ?", [name, run])


def delete_run(connection: DuckDBPyConnection, run: int) -> None:
    """Remove all of a run but its number, which old reports and notes may still cite."""
    with transaction(connection):
        for table in RUN_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE run = ?", [run])
        connection.execute(DELETE_UNUSED_SOURCES)
        connection.execute("INSERT INTO deleted_runs VALUES (?)", [run])
