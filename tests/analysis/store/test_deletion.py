"""Deleting a run removes its bytes, and nothing that goes wrong on the way loses another."""

import errno
import os
import shutil
import sys
from pathlib import Path

import duckdb
import pytest

import assay
from analysis.store import deletion
from analysis.store.database import Database
from sim.errors import AssayError
from tests.helpers.processes import python, query, results_of

FILE = Path("assay.duckdb")
SECRET = "An idea for the expansion"
# The command, made to die just before or just after the new file takes the old one's place.
KILLED = """
import os, sys, assay, pathlib
def replace_and_die(draft, file):
    if sys.argv[1] == "after":
        os.replace(draft, file)
    os._exit(9)
pathlib.Path.replace = replace_and_die
assay.delete(2)
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deletion")
    deck = folder / "deck.csv"
    deck.write_text(f"element,count,value,notes\nH,30,1,{SECRET * 300}\nO,50,1,\nC,12,3,\n")
    assay.run("casino", players="greedy", games=20, log_moves=2, db=folder / FILE)
    assay.run(
        "casino", set={"deck": deck}, players="greedy", games=20, name=SECRET, db=folder / FILE
    )
    assay.run(
        "casino", set={"hand_size": 4}, players="greedy", games=20, log_moves=2, db=folder / FILE
    )
    return folder / FILE


@pytest.fixture(autouse=True)
def _copy(original, folder):
    shutil.copy(original, folder)


def runs():
    return assay.runs()["run"].to_list()


def test_the_runs_name_and_sheet_are_no_longer_in_the_file(folder):
    ((sheet,),) = query(
        "SELECT content FROM sources WHERE content NOT LIKE '%\"%' AND length(content) > 9000"
    )
    traces = [SECRET.encode(), sheet[5000:5040].encode()]
    kept, before = [results_of(1), results_of(3)], FILE.read_bytes()
    assert assay.delete(SECRET) == 2
    after = FILE.read_bytes()
    assert [(trace in before, trace in after) for trace in traces] == [(True, False)] * 2
    assert len(after) <= len(before)
    assert [results_of(1), results_of(3)] == kept
    assert list(folder.iterdir()) == [folder / FILE]
    assert assay.resume(3, games=30).games.height == 30


def test_what_a_designer_added_and_the_comments_stay():
    with duckdb.connect(FILE) as connection:
        connection.execute("""
            CREATE SCHEMA mine;
            CREATE TABLE mine.runs (run INTEGER PRIMARY KEY, twice AS (2 * run), "a "" b" TEXT);
            CREATE TABLE mine.notes (run INTEGER REFERENCES mine.runs (run));
            INSERT INTO mine.runs VALUES (2, 'too long');
            INSERT INTO mine.notes VALUES (2);
            CREATE MACRO half(x) AS x / 2;
            CREATE VIEW halves AS SELECT half(twice) FROM mine.runs;
            CREATE INDEX by_game ON moves (game)""")
    questions = [
        "FROM mine.runs, mine.notes, halves",
        "SELECT sql FROM duckdb_tables() UNION SELECT sql FROM duckdb_indexes() ORDER BY ALL",
        "SELECT table_name, column_name, comment FROM duckdb_columns() ORDER BY ALL",
        "SELECT tags FROM duckdb_databases() WHERE NOT internal",
    ]
    before = list(map(query, questions))
    assay.delete(2)
    assert list(map(query, questions)) == before


@pytest.mark.parametrize("name", ["it's [mine].db", "a?b=c", "rewritten.database", "main.db"])
def test_a_database_may_have_any_name(folder, name):
    FILE.rename(name)
    assay.delete(2, db=name)
    assert query("SELECT run FROM runs", name) == [(1,), (3,)]
    assert [path.name for path in folder.iterdir()] == [name]


@posix
def test_a_link_is_followed_and_a_private_file_stays_private():
    FILE.chmod(0o600)
    Path("link.duckdb").symlink_to(FILE)
    assay.delete(2, db="link.duckdb")
    assert runs() == [1, 3]
    assert FILE.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("moment", "left"), [("before", [1, 2, 3]), ("after", [1, 3])])
@pytest.mark.slow
def test_a_kill_loses_nothing_not_even_commits_in_the_log(folder, moment, left):
    with duckdb.connect(FILE) as connection:
        connection.execute("PRAGMA disable_checkpoint_on_shutdown")
        connection.execute("UPDATE runs SET name = 'only in the log' WHERE run = 3")
    assert Path(f"{FILE}.wal").exists()
    kept = results_of(3)
    with python("-c", KILLED, moment) as process:
        assert process.wait() == 9
    assert runs() == left
    assert results_of(assay.load("only in the log").run) == kept
    assay.delete(1)
    assert list(folder.iterdir()) == [folder / FILE]


@pytest.mark.parametrize(
    "fault", [KeyboardInterrupt(), duckdb.IOException(os.strerror(errno.ENOSPC))]
)
def test_a_fault_halfway_leaves_the_file_as_it_was(folder, monkeypatch, fault):
    def fail_at_the_moves(call, _):
        if '"moves"' in call.args[0]:
            raise fault
        call()

    before = FILE.read_bytes()
    monkeypatch.setattr(deletion, "interruptible", fail_at_the_moves)
    with pytest.raises((KeyboardInterrupt, AssayError), match=r"^$|no room left.* as it was"):
        assay.delete(2)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {FILE.name: before}


@pytest.mark.parametrize(("refusals", "left"), [(1, [1, 3]), (2, [1, 2, 3])])
def test_windows_replaces_the_file_only_once_nobody_has_it_open(
    cli, folder, monkeypatch, refusals, left
):
    answers = iter(range(refusals))

    def replace(draft, file):
        if next(answers, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        os.replace(draft, file)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    said = cli("delete", 2, "--yes", status=refusals - 1).stderr
    assert ("as it was: Access is denied" in said) == (2 in left)
    assert runs() == left
    assert list(folder.iterdir()) == [folder / FILE]


def test_another_thread_cannot_write_to_the_file_that_is_being_replaced():
    other = Database(FILE)
    other.check_writable()
    with Database(FILE).rewriting(), pytest.raises(AssayError, match="open elsewhere"):
        other.writing().__enter__()


@posix
def test_the_next_writers_log_outlives_the_old_file(monkeypatch):
    def replace_and_write(draft, file):
        os.replace(draft, file)  # noqa: PTH105
        Path(f"{FILE}.wal").write_text("another program's commits")

    monkeypatch.setattr(Path, "replace", replace_and_write)
    assay.delete(2)
    assert Path(f"{FILE}.wal").read_text() == "another program's commits"


@posix
def test_a_writer_that_opened_the_old_file_writes_to_the_new(original, monkeypatch):
    replacements, connect = [Path(shutil.copy(original, "new"))], duckdb.connect

    def connect_while_it_is_replaced(*address, read_only, config):
        connection = connect(*address, read_only=read_only, config=config)
        if replacements and not read_only:
            replacements.pop().replace(FILE)
        return connection

    monkeypatch.setattr(duckdb, "connect", connect_while_it_is_replaced)
    assay.name(1, "kept")
    assert assay.load("kept").run == 1
