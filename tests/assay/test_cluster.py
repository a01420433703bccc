"""A real Dask scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client

import assay
from assay import cluster
from tests.assay.helpers import results_of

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
    """The address, and the workers' processes. They have no access to the user's folder."""
    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        stack.enter_context(dask(home, "scheduler", "--port", "0", "--scheduler-file", "s.json"))
        deadline = time.monotonic() + 60
        while not (home / "s.json").exists() or not (home / "s.json").read_text().endswith("}"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads((home / "s.json").read_text())["address"]
        alone = ("worker", address, "--nthreads", "1", "--no-nanny")
        workers = [stack.enter_context(dask(home, *alone)) for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_worker_with_another_engine_is_refused(cli, folder, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "engine_version", lambda: "Assay 0.0, engine 123")
    result = cli("run", "casino", "--scheduler", scheduler[0], status=1)
    assert "this run needs Assay 0.0, engine 123" in result.stderr
    assert list(folder.iterdir()) == []


def test_a_worker_that_joins_late_checks_its_own_version():
    with pytest.raises(assay.AssayError, match="Install the same version"):
        cluster.play_parcel("Assay 0.0, engine 123", b"", range(1))


def test_a_totals_only_run_is_resumed_on_the_cluster(cli, folder, scheduler):
    flags = ("casino", "--totals-only", "--no-report", "--games")
    cli("run", *flags, 3000)
    cli("run", *flags, 1000)
    cli("resume", 2, "--games", 3000, "--scheduler", scheduler[0], "--no-report")
    assert results_of(2) == results_of(1)


def test_a_run_that_loses_a_worker_equals_a_local_one(folder, scheduler, monkeypatch):
    address, workers = scheduler
    (folder / "mine.py").write_text(PLUG_IN)
    (folder / "deck.csv").write_text("element,count,value\nO,60,1\nH,30,2\nFe,20,5\nC,10,7\n")
    flags = {"set": {"deck": "deck.csv"}, "players": "mine.py,greedy", "games": 60_000}
    local = assay.run("casino", **flags)

    monkeypatch.setattr("sim.runner.MOST_GAMES", 3000)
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
        result = cli("run", "casino", "--scheduler", address, status=1)
    assert f"No Dask scheduler answered at {address}" in result.stderr
    assert list(folder.iterdir()) == []
