"""The clock cuts a run into chunks and commits, and must change nothing else."""

import pytest

import assay
from analysis.store.database import Database
from analysis.store.reader import read_totals
from assay.runner import run as running
from sim.play.workers import Threads
from tests.helpers.processes import query, results_of


def everything(results):
    """With the order of the counters' keys, which settles ties in a report."""
    with Database("assay.duckdb").reading() as connection:
        totals = read_totals(connection, results.run, 0)
    keys = [(counter, count.keys) for counter, count in totals.items()]
    figures = {key: value for key, value in results.to_dict().items() if key != "run"}
    return results_of(results.run), keys, figures


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_a_slow_computer_and_a_fast_one_give_the_same_results(folder, monkeypatch):
    def played(seconds, threads):
        monkeypatch.setattr(Threads, "chunk_seconds", seconds)
        monkeypatch.setattr(running, "COMMIT_SECONDS", seconds)
        flags = {"players": "trained", "games": 6, "log_moves": 3, "threads": threads}
        return everything(assay.run("casino", **flags))

    assert played(0, threads=3) == played(1e6, threads=1)
    assert query("SELECT run, count(*) FROM chunks GROUP BY run ORDER BY run") == [(1, 6), (2, 1)]
