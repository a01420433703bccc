"""A database of the first release stays usable."""

import json
import lzma
import shlex
from pathlib import Path

import duckdb
import pytest

from tests.helpers.processes import query, results_of

PACKED = Path(__file__).with_name("assay.duckdb.xz")


@pytest.fixture(autouse=True)
def _database(folder):
    Path("assay.duckdb").write_bytes(lzma.decompress(PACKED.read_bytes()))


def test_is_of_the_first_layout_and_small():
    assert query("SELECT DISTINCT schema_version FROM runs") == [(1,)]
    assert PACKED.stat().st_size < 300_000


@pytest.mark.parametrize(("run", "status"), [("whole", "complete"), (2, "incomplete")])
def test_reports(cli, run, status):
    summary = json.loads(cli("report", run, "--output", "report.html", "--json").stdout)
    assert (summary["status"], summary["arms"][0]["games"]) == (status, 20)
    assert Path("report.html").exists()


@pytest.mark.parametrize("run", [1, 2])
def test_replays_logged_and_unlogged_games(cli, run):
    lines = cli("replay", run, "--game", "0:20", "--json").stdout.splitlines()
    stored = query(f"SELECT scores FROM games WHERE run = {run} AND arm = 0 ORDER BY game")
    assert [(json.loads(line)["scores"],) for line in lines] == stored


def test_resumes_to_what_a_new_run_gives(cli):
    cli("resume", 2, "--no-report")
    ((command,),) = query("SELECT command FROM runs WHERE run = 2")
    cli(*shlex.split(command)[1:], "--no-report")
    assert len(results_of(2)["games"]) == 80
    assert results_of(2) == results_of(3)


def test_a_designers_own_index_and_view_do_not_stop_the_upgrade(cli):
    with duckdb.connect("assay.duckdb") as connection:
        connection.execute('CREATE INDEX "by game" ON game_rows (game)')
        connection.execute("CREATE VIEW mine AS SELECT count(*) FROM game_rows")
        ((before,),) = connection.sql("FROM mine").fetchall()
    cli("run", "casino", "--players", "greedy", "--games", 5, "--no-report")
    assert query("FROM mine") == [(before + 5,)]
