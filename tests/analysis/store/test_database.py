"""Which files are opened, and how an older layout is brought up to date."""

import errno
import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import duckdb
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import assay
from analysis.store import database, schema
from analysis.store.database import Database
from analysis.store.packing import pack, unpack
from sim.errors import AssayError
from tests.helpers.processes import python, query

FILE = Path("assay.duckdb")


def make(sql="SELECT 1", path=FILE):
    with Database(path).writing(create=True) as connection:
        connection.execute(sql)


def other_duckdb():
    with duckdb.connect(FILE) as connection:
        connection.execute("CREATE TABLE runs AS SELECT 1 AS run")


def sqlite():
    with closing(sqlite3.connect(FILE)) as connection:
        connection.execute("CREATE TABLE runs (run)")


def cut_short():
    make()
    os.truncate(FILE, 20_000)


def scrambled():
    make()
    content = FILE.read_bytes()
    FILE.write_bytes(content[:13_000] + content[13_000:][::-1])


@pytest.mark.parametrize(
    ("create", "cause"),
    [
        (lambda: FILE.write_text("element,count\nO,74\n"), "not an Assay database"),
        (sqlite, "not an Assay database"),
        (other_duckdb, "not an Assay database"),
        (lambda: make("UPDATE assay_format SET version = 99"), "newer Assay"),
        (cut_short, "left untouched"),
        (scrambled, "left untouched"),
    ],
    ids=["text", "SQLite", "another DuckDB", "newer", "cut short", "scrambled"],
)
def test_a_file_that_cannot_be_used_is_refused_untouched(cli, folder, create, cause):
    create()
    before = FILE.read_bytes()
    for command in ("run casino", "resume", "report", "runs", "name 1 a", "delete 1 -y", "export"):
        assert cause in cli(*command.split(), status=2).stderr
    assert FILE.read_bytes() == before
    assert [path.name for path in folder.iterdir()] == [FILE.name]


def test_only_a_run_makes_a_database(cli, folder):
    for command in ("resume", "runs", "name 1 a", "delete 1 -y", "export"):
        assert "There is no database" in cli(*command.split(), status=2).stderr
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ["it's [mine].db", "runs.csv", "totals", "база.duckdb", "a?b=c"])
def test_a_database_may_have_any_name(cli, folder, name):
    cli("run", "casino", "--players", "greedy", "--games", 2, "--db", name, "--no-report")
    assert query("SELECT count(*) FROM games", name) == [(2,)]
    assert [path.name for path in folder.iterdir()] == [name]


def test_a_removed_databases_log_is_not_replayed_into_a_new_one(folder):
    with Database(FILE).writing(create=True) as connection:
        connection.execute("INSERT INTO deleted_runs VALUES (7)")
        shutil.copy(f"{FILE}.wal", "log")
    FILE.unlink()
    Path("log").rename(f"{FILE}.wal")
    make()
    assert query("FROM deleted_runs") == []


def test_a_second_try_from_the_same_program_leaves_the_writers_lock_in_place(folder):
    with Database(FILE).writing(create=True):
        with pytest.raises(AssayError, match="open elsewhere in this program"):
            query("FROM runs")
        with python("-c", f"import duckdb; duckdb.connect('{FILE}')") as other:
            assert "lock" in other.communicate()[1]


def add_notes(connection):
    connection.execute("CREATE TABLE notes AS SELECT 'first' AS note")


def extend_notes(connection):
    connection.execute("UPDATE notes SET note = note || ', second'")


@pytest.fixture
def later_layouts(folder, monkeypatch):
    """Makes a file of today's layout, and gives a way to add steps after it."""
    make()
    today = schema.MIGRATIONS
    return lambda *steps: monkeypatch.setattr(schema, "MIGRATIONS", (*today, *steps))


def test_writing_applies_each_missing_step_once_and_in_order(later_layouts):
    for steps in [(add_notes,), (add_notes, extend_notes), (add_notes, extend_notes)]:
        later_layouts(*steps)
        make()
    with duckdb.connect(FILE, read_only=True) as connection:
        found = connection.execute("FROM notes, assay_format").fetchall()
    assert found == [("first, second", schema.latest_version())]


def test_reading_sees_the_latest_layout_and_changes_nothing(later_layouts):
    before = FILE.read_bytes()
    later_layouts(add_notes, extend_notes)
    assert query("FROM notes") == [("first, second",)]
    assert FILE.read_bytes() == before


def test_a_failed_step_undoes_the_steps_before_it(later_layouts):
    later_layouts(add_notes, lambda connection: connection.execute("DROP TABLE missing"))
    with pytest.raises(AssayError, match="missing"):
        make()
    later_layouts()
    assert query("FROM assay_format") == [(schema.latest_version(),)]
    assert ("notes",) not in query("SHOW TABLES")


@given(st.lists(st.integers(-(2**61), 2**61) | st.integers(-300, 70_000), min_size=1, max_size=5))
@example([0, 255])
@example([0, 256, 65_535, 65_536, 2**32])
@settings(max_examples=25)
def test_packed_buckets_read_the_same_in_python_and_sql(buckets):
    packed = [column.tolist()[0] for column in pack(np.array([buckets])).values()]
    assert unpack(*packed).tolist() == buckets
    with duckdb.connect() as connection:
        schema.create_schema(connection)
        connection.execute("INSERT INTO total_rows VALUES (1, 0, 'c', '', 0, ?, ?, ?)", packed)
        assert connection.execute("SELECT by_bucket FROM totals").fetchall() == [(buckets,)]


def test_what_memory_cannot_hold_goes_beside_the_file(folder, monkeypatch):
    monkeypatch.setitem(database.WRITER_SETTINGS, "memory_limit", "20MB")
    with Database("runs.duckdb").writing(create=True) as connection:
        connection.execute("CREATE TEMP TABLE big AS SELECT hash(range) FROM range(6_000_000)")
        assert any((folder / "runs.duckdb.tmp").iterdir())


def test_a_folder_that_duckdb_cannot_write_in_is_refused_before_any_game(cli, folder):
    (odd := folder / "What if?").mkdir()
    refusal = cli("run", "casino", "--db", odd / "runs.duckdb", status=2).stderr
    assert "What if?" in refusal
    assert "has a ? in it" in refusal
    assert not list(odd.iterdir())


def test_the_log_is_found_where_duckdb_puts_it(folder):
    with Database("a?b").writing(create=True) as connection:
        connection.execute("INSERT INTO deleted_runs VALUES (7)")
        assert [Database("a?b").is_stored_in(path) for path in folder.iterdir()] == [True, True]


def test_a_disk_with_no_locks_is_an_error_and_not_a_wait(cli, monkeypatch):
    def refuse(*_, **__):
        cause = os.strerror(errno.ENOLCK)
        raise duckdb.IOException(f'IO Error: Could not set lock on file "{FILE}": {cause}')

    make()
    monkeypatch.setattr(duckdb, "connect", refuse)
    assert "gives no file locks" in cli("runs", status=2).stderr


def test_views_that_older_clients_cannot_read_are_made_anew(cli):
    make("CREATE VIEW atoms AS SELECT if(counter = 'x', total, 0) AS builds FROM totals")
    cli("run", "uranium", "--players", "greedy", "--games", 2, "--no-report")
    cli("run", "casino", "--players", "greedy", "--games", 2, "--no-report")
    views = query("SELECT sql FROM duckdb_views() WHERE NOT internal")
    assert not [sql for (sql,) in views if re.search(r'\bif"?\(', sql)]
    assert query("SELECT sum(builds) > 0 FROM atoms") == [(True,)]


def test_every_type_of_column_comes_back(cli):
    make()
    assert assay.sql("FROM test_all_types()").height == 3
    assert len(json.loads(cli("sql", "FROM test_all_types()", "--format", "json").stdout)) == 3
    spans = assay.sql("SELECT 1 AS n, INTERVAL 90 MINUTES AS span, [INTERVAL 1 DAY] AS spans")
    assert spans.row(0) == (1, timedelta(minutes=90), "[1 day]")
    assert assay.sql("SELECT 1 AS n, 2 AS n").to_dicts() == [{"n": 1, "n_1": 2}]
