"""A real Dask scheduler and two worker processes, on loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client

import assay
from assay.runner import cluster, learning, training_queue
from tests.helpers.house_rules import EXAMPLES
from tests.helpers.own_games import toy
from tests.helpers.processes import TALKATIVE, python, results_of, wait_for

pytestmark = pytest.mark.slow

PLUG_IN = '''
def choose(view, moves, params, rng):
    """Keep cards."""
    best = rng.integers(len(moves.points))
    for i in range(len(moves.points)):
        if moves.points[i] - 3 * moves.cards[i] > moves.points[best] - 3 * moves.cards[best]:
            best = i
    return best
'''
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with own_cluster(tmp_path_factory.mktemp("cluster"), 2) as (address, workers, _):
        yield address, workers


@contextmanager
def own_cluster(home, size):
    """The address, and the processes of the workers and the scheduler, in a folder of their own."""
    with ExitStack() as stack:
        head = stack.enter_context(
            dask(home, "scheduler", "--port", "0", "--scheduler-file", "s.json")
        )
        deadline = time.monotonic() + 60
        while not (home / "s.json").exists() or not (home / "s.json").read_text().endswith("}"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads((home / "s.json").read_text())["address"]
        alone = ("worker", address, "--nthreads", "1", "--no-nanny")
        workers = [stack.enter_context(dask(home, *alone)) for _ in range(size)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=60)
        yield address, workers, head


def test_a_worker_with_another_engine_is_refused(cli, folder, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "engine_version", lambda: "Assay 0.0, engine 123")
    result = cli("run", "casino", "--players", "greedy", "--scheduler", scheduler[0], status=1)
    assert "this run needs Assay 0.0, engine 123" in result.stderr
    assert list(folder.iterdir()) == []


def test_a_worker_on_another_python_is_refused_before_it_is_sent_any_code(
    cli, scheduler, monkeypatch
):
    monkeypatch.setattr(cluster, "PYTHON", "Python 2.7")
    monkeypatch.delattr(Client, "run")
    refusal = cli(
        "run", "casino", "--players", "greedy", "--scheduler", scheduler[0], status=1
    ).stderr
    assert f"has Python 3.{sys.version_info.minor}, but this run needs Python 2.7" in refusal


def test_a_worker_without_assay_is_named(cli, folder, tmp_path_factory):
    with own_cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, *_):
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(1)
            client.run(exec, "import sys; sys.modules['assay'] = None", {})
        result = cli("run", "casino", "--players", "greedy", "--scheduler", address, status=1)
    assert "has no Assay" in result.stderr


def test_a_worker_that_joins_late_checks_its_own_version():
    with pytest.raises(assay.AssayError, match="Install the same version"):
        cluster.play_on_worker("Assay 0.0, engine 123", b"", range(1))


def test_a_game_of_ones_own_goes_to_the_workers_with_its_cards(folder, scheduler):
    assay.run(toy(), players="greedy", games=3000)
    assay.run("toy.py", players="greedy", games=3000, scheduler=scheduler[0])
    assert results_of(2) == results_of(1)


def test_the_workers_train_the_same_players(folder, scheduler, monkeypatch):
    monkeypatch.setattr(training_queue, "cached_player", lambda _: "")
    flags = {"players": "trained[effort=0.001]", "games": 8}
    local = assay.run("casino", **flags)
    monkeypatch.delattr(learning, "train")
    remote = assay.run("casino", scheduler=scheduler[0], **flags)
    assert remote._figures.arms[0].arm.strategies == local._figures.arms[0].arm.strategies


def test_a_totals_only_run_is_resumed_on_the_cluster(cli, folder, scheduler):
    flags = ("casino", "--players", "greedy", "--totals-only", "--no-report", "--games")
    cli("run", *flags, 3000)
    cli("run", *flags, 1000)
    cli("resume", 2, "--games", 3000, "--scheduler", scheduler[0], "--no-report")
    assert results_of(2) == results_of(1)


def test_a_run_that_loses_a_worker_equals_a_local_one(folder, scheduler, monkeypatch):
    address, workers = scheduler
    (folder / "mine.py").write_text(PLUG_IN)
    (folder / "deck.csv").write_text("element,count,value\nO,60,1\nH,30,2\nFe,20,5\nC,10,7\n")
    settings = {"deck": "deck.csv", "house_rules": EXAMPLES["catch_up"], "catch_up.behind": 5}
    flags = {"set": settings, "players": "mine.py,greedy", "games": 60_000}
    local = assay.run("casino", **flags)

    monkeypatch.setattr("sim.play.workers.MOST_GAMES", 3000)
    submit, submitted = cluster.Cluster.submit, []

    def submit_and_kill(self, arm, deals):
        submitted.append(deals)
        if len(submitted) == 10:
            workers[0].kill()
        return submit(self, arm, deals)

    monkeypatch.setattr(cluster.Cluster, "submit", submit_and_kill)
    remote = assay.run("casino", scheduler=address, **flags)
    assert workers[0].wait() != 0
    assert len(submitted) > 20
    assert remote.games.drop("run").equals(local.games.drop("run"))
    assert remote.moves.drop("run").equals(local.moves.drop("run"))
    totals = "SELECT counter, key, by_bucket FROM totals WHERE run = {} ORDER BY ALL"
    assert remote.sql(totals.format(2)).equals(remote.sql(totals.format(1)))


def test_an_unreachable_scheduler_is_named(cli, folder):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = cli("run", "casino", "--players", "greedy", "--scheduler", address, status=1)
    assert f"No Dask scheduler answered at {address}" in result.stderr
    assert list(folder.iterdir()) == []


def endless_run(address):
    return python(
        "-c",
        TALKATIVE,
        "run",
        "casino",
        "--players=greedy",
        "--games",
        10**10,
        "--scheduler",
        address,
    )


@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_lost_scheduler_is_a_plain_error_and_the_games_are_kept(cli, tmp_path_factory, fate):
    with (
        own_cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, _, head),
        endless_run(address) as run,
    ):
        for _ in range(3):
            wait_for(run.stderr, "stored")
        head.send_signal(getattr(signal, fate))
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 1
    assert f"Error: The cluster at {address} failed" in said
    assert "assay resume 1" in said
    assert "Traceback" not in said
    assert assay.load().arms["games"][0] > 0


def test_it_says_that_it_waits_when_the_last_worker_is_lost_and_goes_on(cli, tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with own_cluster(home, 1) as (address, (worker,), _), endless_run(address) as run:
        wait_for(run.stderr, "stored")
        worker.kill()
        wait_for(run.stderr, "Waiting for a worker")
        with dask(home, "worker", address, "--nthreads", "1", "--no-nanny"):
            wait_for(run.stderr, "stored")
            run.send_signal(signal.SIGINT)
            assert "assay resume 1" in run.communicate(timeout=60)[1]
    assert run.returncode == 130


def test_a_plug_in_that_is_stuck_on_a_worker_is_named(folder, tmp_path_factory):
    (folder / "stuck.py").write_text("import time\ndef choose(v, m, p, r):\n    time.sleep(999)\n")
    with (
        own_cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, *_),
        python(
            "-m", "assay", "run", "casino", "--players", "stuck.py", "--scheduler", address
        ) as run,
    ):
        assert "Strategy 'stuck.py'" in wait_for(run.stderr, "has not answered")
