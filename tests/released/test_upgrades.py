"""A database of each released layout is upgraded whole or not at all."""

import lzma
from pathlib import Path

import duckdb
import pytest
from polars.testing import assert_frame_equal

import assay
from analysis.store import schema
from analysis.store.database import Database
from tests.helpers.processes import python, query

FILE = Path("assay.duckdb")
LAYOUT = """
    SELECT table_name, column_name, data_type, comment FROM duckdb_columns()
    WHERE NOT internal ORDER BY table_name, column_index"""
KILLED_UPGRADE = """
import os
from analysis.store import schema
from analysis.store.database import Database
if {is_midway}:
    schema.MIGRATIONS += (lambda connection: os._exit(9),)
with Database("assay.duckdb").writing():
    os._exit(9)
"""


@pytest.fixture(autouse=True, params=["first_layout", "second_layout"])
def _database(folder, request):
    packed = Path(__file__).parent / request.param / "assay.duckdb.xz"
    FILE.write_bytes(lzma.decompress(packed.read_bytes()))


def contents(queries):
    with duckdb.connect(FILE, read_only=True) as connection:
        return {
            each: (connection.sql(each).types, connection.sql(each).fetchall()) for each in queries
        }


def everything():
    """The types and rows of every table and view, by a query that names today's columns."""
    tables = """
        SELECT table_name, string_agg('"' || column_name || '"', ', ') FROM duckdb_columns()
        WHERE NOT internal AND table_name != 'assay_format' GROUP BY ALL"""
    ((_, found),) = contents([tables]).values()
    return contents(f"SELECT {columns} FROM {table} ORDER BY ALL" for table, columns in found)


def version():
    with duckdb.connect(FILE, read_only=True) as connection:
        return schema.version_of(connection)


def upgrade():
    with Database(FILE).writing():
        pass


def test_every_row_is_kept_and_the_layout_is_that_of_a_new_file():
    before = everything()
    upgrade()
    assert contents(before) == before
    with Database("new.duckdb").writing(create=True) as connection:
        for game in ("casino", "uranium"):
            schema.add_views(connection, game)
    assert query(LAYOUT) == query(LAYOUT, "new.duckdb")


@pytest.mark.parametrize("is_midway", [True, False], ids=["midway", "before it is closed"])
@pytest.mark.slow
def test_a_killed_upgrade_loses_nothing(is_midway):
    before, first = everything(), version()
    with python("-c", KILLED_UPGRADE.format(is_midway=is_midway)) as process:
        assert process.wait() == 9
    assert version() == (first if is_midway else schema.latest_version())
    assert contents(before) == before
    upgrade()
    assert (version(), contents(before)) == (schema.latest_version(), before)


def test_a_read_only_file_has_the_new_columns_and_stays_as_it_is():
    before = FILE.read_bytes()
    FILE.chmod(0o444)
    results = """
        SELECT DISTINCT result = if(winner IS NULL, 'drawn', 'won'), winning_team, teams, factions,
            is_cooperative
        FROM games JOIN arms USING (run, arm)"""
    assert assay.sql(results).rows() == [(True, None, None, None, False)]
    shares = "SELECT DISTINCT round(sum(win_share), 9) FROM seat_results GROUP BY run, arm, game"
    assert assay.sql(shares).rows() == [(1,)]
    assert FILE.read_bytes() == before


def test_reading_gives_what_the_upgraded_file_will():
    tables = ("arms", "game_rows", "games", "seat_results")
    before = [assay.sql(f"FROM {table} ORDER BY ALL") for table in tables]
    exported = [file.read_bytes() for file in assay.export(1, "before", format="csv")]
    upgrade()
    for table, rows in zip(tables, before, strict=True):
        assert_frame_equal(assay.sql(f"FROM {table} ORDER BY ALL"), rows)
    assert [file.read_bytes() for file in assay.export(1, "after", format="csv")] == exported


def test_only_a_file_of_the_first_layout_is_copied_to_be_read():
    with Database(FILE).reading() as connection:
        files = "SELECT path FROM duckdb_databases() WHERE NOT internal"
        ((path,),) = connection.sql(files).fetchall()
    assert (Path(path).name == FILE.name) == (version() > 1)


def test_a_designers_own_tables_and_indexes_stay():
    with duckdb.connect(FILE) as connection:
        connection.execute("CREATE TABLE Seat_Results AS SELECT 'mine' AS note")
        connection.execute("CREATE INDEX by_run ON arms (run)")
        if schema.version_of(connection) > 1:
            connection.execute("CREATE INDEX by_game ON wide_game_rows (game)")
    before, indexes = everything(), query("SELECT index_name FROM duckdb_indexes() ORDER BY ALL")
    upgrade()
    assert contents(before) == before
    assert ("by_run",) in indexes
    assert query("SELECT index_name FROM duckdb_indexes() ORDER BY ALL") == indexes
