import json
import shlex
from pathlib import Path

import duckdb
import pytest

from tests.helpers.processes import query, results_of

QUIET = ("--log-moves", 30, "--no-report")
PLUG_IN = "def choose(view, moves, params, rng):\n    return sorted({0})[0]\n"


def change(sql):
    with duckdb.connect("assay.duckdb") as connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    "flags",
    [
        ("--games", 20, "--players", "greedy,random", "--players", "greedy"),
        ("--games", 20, "--players", "greedy,random@10", "--players", "greedy@700"),
        ("--precision", "50%", "--players", "greedy"),
        ("--games", 20, "--totals-only", "--players", "greedy"),
    ],
    ids=["plain", "own counts", "precision", "totals only"],
)
@pytest.mark.slow
def test_the_stored_command_repeats_a_run_that_was_added_to(cli, flags):
    cli("run", "casino", *flags, *QUIET)
    summary = json.loads(cli("resume", "--games", 601, "--no-report", "--json").stdout)
    assert summary["status"] == "complete"
    assert min(arm["games"] for arm in summary["arms"]) in (601, 602)
    ((command,),) = query("SELECT command FROM runs")
    cli(*shlex.split(command)[1:], "--no-report")
    assert results_of(1) == results_of(2)


def test_totals_only_keeps_the_same_totals_and_no_games(cli):
    cli("run", "casino", "--players", "greedy", "--games", 300, *QUIET)
    cli("run", "casino", "--players", "greedy", "--games", 300, "--totals-only", *QUIET)
    assert results_of(2)["totals"] == results_of(1)["totals"]
    assert query("SELECT run, count(*) FROM games GROUP BY run") == [(1, 300)]


def test_a_complete_run_is_reported_and_never_shrunk(cli):
    cli("run", "casino", "--players", "greedy", "--games", 20, *QUIET)
    before = results_of(1), query("FROM runs")
    cli("resume", "--games", 5, "--report", "again.html")
    assert (results_of(1), query("FROM runs")) == before
    assert Path("again.html").exists()
    assert "games cannot be '0'" in cli("resume", "--games", 0, status=2).stderr
    assert "Unknown run '9'" in cli("resume", 9, status=2).stderr


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("UPDATE arms SET rules_version = 0", "version 0 of the casino engine"),
        ("UPDATE packed_game_rows SET outcome = outcome + 512 WHERE game = 1", "no longer plays"),
    ],
)
def test_refuses_to_add_games_that_would_be_played_differently(cli, edit, cause):
    cli("run", "casino", "--players", "greedy", "--games", 20, *QUIET)
    change(edit)
    assert cause in cli("resume", "--games", 40, status=1).stderr
    assert query("SELECT status, planned_deals FROM runs, arms") == [("complete", 20)]


@pytest.mark.slow
def test_stored_code_runs_only_if_it_is_still_the_users_or_is_trusted(cli):
    Path("mine.py").write_text(PLUG_IN)
    cli("run", "casino", "--players", "mine.py", "--games", 4, *QUIET)
    cli("resume", "--games", 6, "--no-report")
    Path("mine.py").write_text(PLUG_IN + "# edited\n")
    assert "--trust-source" in cli("resume", "--games", 8, status=2).stderr
    assert query("SELECT count(*) FROM games") == [(6,)]
    cli("resume", "--games", 8, "--trust-source", "--no-report")
    assert query("SELECT count(*) FROM games") == [(8,)]
