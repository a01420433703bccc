"""The frames of figures: what reading them costs."""

import subprocess
import sys
from collections import Counter

import assay
from analysis.stats.figures import ArmFigures
from analysis.store import reader
from tests.helpers.processes import ROOT


def test_each_metric_is_worked_out_once_for_the_report_the_json_and_the_api(folder, monkeypatch):
    results, ratios, ratio = (
        assay.run("casino", players="greedy", games=50, log_moves=0),
        Counter(),
        ArmFigures.ratio,
    )

    def counted_ratio(figures, name):
        ratios[name] += 1
        return ratio(figures, name)

    monkeypatch.setattr(ArmFigures, "ratio", counted_ratio)
    results.report()
    (arm,) = results.to_dict()["arms"]
    assert results.metrics["metric"].to_list() == list(arm["metrics"])
    assert ratios == dict.fromkeys(arm["metrics"], 1)


def test_a_report_on_many_arms_reads_the_long_counters_of_few(folder, monkeypatch):
    results = assay.run(
        "casino", vary={"target": "50:200:10"}, players="greedy", games=10, log_moves=0
    )
    read, read_totals = set(), reader.read_totals

    def noted_read(connection, run, arm):
        read.add(arm)
        return read_totals(connection, run, arm)

    monkeypatch.setattr(reader, "read_totals", noted_read)
    results.report()
    assert read == {figures.arm.number for figures in results._figures.focus}


def test_a_stored_runs_figures_need_no_numba(folder):
    assay.run("casino", players="greedy", games=50, log_moves=0)
    script = (
        "import sys; from assay.results import Database, Results\n"
        "results = Results(Database(sys.argv[1]), None)\n"
        "results.to_dict(), results.verdict\n"
        "print({'numba', 'sim.play', 'sim.compiled', 'scipy.stats'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", script, folder / "assay.duckdb"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "set()\n"
