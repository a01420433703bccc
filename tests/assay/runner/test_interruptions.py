"""Whatever stops a run, what it stored is whole, and resuming gives the unbroken run."""

import json
import os
import random
import shutil
import signal
import sys
from pathlib import Path

import duckdb
import pytest

import assay
from assay import api
from assay.api import resume
from tests.helpers.processes import TALKATIVE, python, query, results_of, wait_for

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
    pytest.mark.slow,
]

RUNS = {
    "casino": {"vary": {"cards_per_turn": [1, "any"]}, "players": "greedy,random"},
    "uranium": {"vary": {"seats": [2, 3]}, "players": "greedy"},
}
SIZE = {"games": 300, "log_moves": 130}
ENDLESS_RUN = (
    *("-c", TALKATIVE, "run", "casino", "--players", "greedy"),
    *("--games", 10**10, "--log-moves", 5, "--threads", 1),
)
WHOLE_CHUNKS = """
    SELECT (SELECT count(*) FROM games WHERE run = {run}),
           (SELECT coalesce(sum(total), 0) FROM totals WHERE run = {run} AND counter = 'games'),
           (SELECT coalesce(sum((stop_deal - first_deal) * rotations), 0)
            FROM chunks JOIN arms USING (run, arm) WHERE run = {run})"""


def games_stored(run, db="assay.duckdb"):
    """The number of games, on which the rows, the counters and the ledger must agree."""
    (games,) = set(query(WHOLE_CHUNKS.format(run=run), db)[0])
    return games


def test_killed_at_twenty_moments_it_resumes_to_the_unbroken_run(folder):
    unbroken = {}
    for game, flags in RUNS.items():
        api.run(game, db=f"{game}.duckdb", **flags, **SIZE)
        unbroken[game] = results_of(1, f"{game}.duckdb")
    chance, kills = random.Random(6), []
    for number, game in enumerate([*RUNS] * 10):
        database = shutil.copy(f"{game}.duckdb", f"{number}.duckdb")
        kills.append([database, game, RUNS[game] | SIZE, chance.randrange(5), chance.random() / 20])
    with python("-m", "tests.helpers.killed_runs") as killer:
        _, complaints = killer.communicate(json.dumps(kills))
        assert killer.returncode == 0, complaints

    progress = set()
    for database, game, *_ in kills:
        progress.add(games_stored(2, database))
        assert resume(db=database).status == "complete"
        assert results_of(2, database) == results_of(1, database) == unbroken[game]
    assert len(progress) > 2
    assert max(progress) < 2 * SIZE["games"]


def test_ctrl_c_says_how_to_go_on_while_others_wait_their_turn(cli):
    with python(*ENDLESS_RUN) as run:
        wait_for(run.stderr, "stored")
        with (
            python("-m", "assay", "sql", "SELECT min(run) FROM games", "--format", "csv") as sql,
            python("-m", "assay", "report", 1, "--json") as report,
            python(
                "-m", "assay", "run", "casino", "--players", "greedy", "--games", 10, "--no-report"
            ) as second,
        ):
            for waiter in (sql, report, second):
                wait_for(waiter.stderr, "Waiting for assay.duckdb")
            run.send_signal(signal.SIGINT)
            assert "assay resume 1" in run.communicate()[1]
            assert run.returncode == 130
            assert sql.communicate()[0].split() == ["min(run)", "1"]
            assert json.loads(report.communicate()[0])["status"] == "incomplete"
            assert second.communicate()[0].endswith("Run 2.\n")
    assert games_stored(1) > 0
    assert games_stored(2) == 10
    assert "incomplete" in cli("report", 1).stdout.lower()


def test_a_full_disk_costs_no_stored_game(cli):
    import resource

    flags = (
        "casino",
        "--players=greedy",
        "--games",
        40_000,
        "--vary",
        "target=50:90:10",
        "--log-moves",
        5,
        "--no-report",
    )
    cli("run", *flags)
    unbroken, room = results_of(1), 7_000_000
    assert Path("assay.duckdb").stat().st_size < room

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with python("-m", "assay", "run", *flags, preexec_fn=fill_disk) as run:
        _, complaints = run.communicate()
    assert run.returncode == 1
    assert "no room left" in complaints
    assert "assay resume" in complaints
    assert 0 < games_stored(2) < 5 * 40_000
    cli("resume", "--no-report")
    assert results_of(2) == results_of(1) == unbroken


def test_a_run_waits_for_a_notebook_and_then_stores_every_game(cli):
    cli("run", "casino", "--players", "greedy", "--games", 10, "--no-report")
    holding = "import duckdb; c = duckdb.connect('assay.duckdb', True); print('open'); input()"
    with python("-u", "-c", holding) as notebook:
        wait_for(notebook.stdout, "open")
        with python(
            "-m", "assay", "run", "casino", "--players", "greedy", "--games", 20, "--no-report"
        ) as run:
            wait_for(run.stderr, "another run or a notebook has it open")
            notebook.communicate(os.linesep)
            assert run.wait() == 0
    assert games_stored(2) == 20


def test_finished_games_are_stored_while_slow_ones_are_played(cli):
    slow = [f"ismcts[simulations={n}],greedy@100" for n in (1_000_000, 999_999)]
    flags = ["--players", "greedy@5000", *(w for each in slow for w in ("--players", each))]
    with python("-c", TALKATIVE, "run", "casino", *flags, "--threads", 2) as run:
        wait_for(run.stderr, "stored 0 5000")
    assert games_stored(1) == 5000


LONG_QUERY = "SELECT sum(hash(range)) FROM range(1_000_000_000_000)"
# The command, made to say when DuckDB is about to be given long work.
BUSY = """
import sys
from assay import cli
from sim import waiting
usual = waiting.result_of
def result_of(future, meanwhile):
    return usual(future, lambda: print("busy", file=sys.stderr))
waiting.result_of = result_of
cli.main()
"""


@pytest.mark.parametrize("command", [("sql", LONG_QUERY), ("export", "--format", "csv")])
def test_ctrl_c_ends_a_query_or_an_export_and_leaves_no_file(cli, folder, command):
    cli("run", "casino", "--players", "greedy", "--games", 2, "--no-report")
    with duckdb.connect("assay.duckdb") as connection:
        rows = "SELECT 1 AS run, range AS n FROM range(1_000_000_000_000)"
        connection.execute(f"CREATE VIEW zenith AS {rows} WHERE n < 1e6 OR hash(n) = 1")
    with python("-c", BUSY, *command) as process:
        for _ in range(5):
            wait_for(process.stderr, "busy")
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, said.replace("busy\n", "")) == (130, "Interrupted.\n")
    assert [path.name for path in folder.iterdir()] == ["assay.duckdb"]


FOREVER = """
def choose(view, moves, params, rng):
    i = 0
    while moves.points[i] < 1000000:
        i = (i + 1) % len(moves.points)
    return i
"""
IMPATIENT = """
from assay import cli
from sim.play import dealer
dealer.SILENT_SECONDS = 1
cli.main()
"""


@pytest.mark.parametrize(
    ("command", "source"),
    [
        ("run casino --players greedy,forever.py", FOREVER),
        (
            "run casino --players forever.py --seconds 5",
            FOREVER.replace("i = 0", "import os; i = 0"),
        ),
        ("play casino --players forever.py,me --seed 1", FOREVER),
    ],
    ids=["run", "plain Python in a pilot", "at the table"],
)
def test_an_endless_plug_in_is_named_and_one_ctrl_c_ends_it(folder, command, source):
    Path("forever.py").write_text(source)
    with python("-c", IMPATIENT, *command.split(), "--set", "dealer_opening=false") as process:
        assert "Strategy 'forever.py'" in wait_for(process.stderr, "has not answered")
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert "Traceback" not in said


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("report --output old.html", "Cannot write old.html"),
        (
            "export --output old.csv --table totals --overwrite",
            "no room left on the disk for old.csv",
        ),
        ("delete 1 --yes", "assay.duckdb, which is as it was"),
    ],
)
def test_a_full_disk_leaves_the_old_file_and_gives_fitting_words(cli, folder, command, words):
    import resource

    cli("run", "casino", "--players", "greedy", "--games", 20, "--report", "old.html")
    Path("old.csv").write_text("old")
    before = {path: path.read_bytes() for path in folder.iterdir()}

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with python("-B", "-m", "assay", *command.split(), preexec_fn=fill_disk) as process:
        said = process.communicate()[1]
    assert process.returncode == 1
    assert words in said
    assert "resume" not in said
    assert "{" not in said
    assert {path: path.read_bytes() for path in folder.iterdir() if path.suffix != ".wal"} == before
    assert assay.runs().height == 1


DELICATE = """
import signal, sys, time
from assay import cli
class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def wait():
    Finalised()
    for _ in range(600):
        time.sleep(0.1)
cli.app.command("wait")(cli._with_plain_errors(wait))
cli.main()
"""


def test_ctrl_c_is_not_lost_where_python_would_drop_it(folder):
    with python("-c", DELICATE, "wait") as process:
        assert process.communicate()[1] == "Interrupted.\n"
    assert process.returncode == 130
