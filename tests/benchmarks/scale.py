"""Wall time, memory and disk of the real command."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

import assay
from sim.games import find_game
from tests.helpers.games import table_of
from tests.helpers.house_rules import EXAMPLES

SIZES = [1_000_000, 10_000_000]
MAIN_JOB = ("run", "casino", "--players", "greedy", "--vary", "cards_per_turn=1,any")
# Its time follows the machine's load as a start's does, so the ratio of the two holds steady.
LIBRARIES = """
import gc
gc.disable()
import duckdb, jinja2, numba, polars, pydantic.main, rich.progress, scipy.special, typer
gc.freeze()
"""
# A process's peak memory starts at its parent's, so a small one stands in between.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def command(*arguments, **environment):
    return python("-m", "assay", *arguments, **environment)


def python(*arguments, **environment):
    launch = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(launch, env=os.environ | environment, capture_output=True, check=True)
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def fresh(*arguments, **environment):
    Path("assay.duckdb").unlink(missing_ok=True)
    return command(*arguments, **environment)


def threads():
    def pipeline(n):
        Path("assay.duckdb").unlink(missing_ok=True)
        vary = {"cards_per_turn": [1, "any"]}
        assay.run(
            "casino", vary=vary, players="greedy", games=5_000_000, threads=n, report="report.html"
        )

    def play_alone(n):
        tables = [table_of(find_game("casino").variant({}), ["greedy"]) for _ in range(10)]
        with ThreadPoolExecutor(n) as pool:
            list(pool.map(lambda table: table.play(range(200_000)), tables))

    def seconds(work, n):
        started = time.perf_counter()
        work(n)
        return time.perf_counter() - started

    assay.run("casino", players="greedy", games=10, report="report.html")
    measures = {
        pipeline: "two threads / one, whole pipeline of 10 million games, wall time",
        play_alone: "the same for the engine alone, which is all that the machine gives",
    }
    rounds = [{work: (seconds(work, 1), seconds(work, 2)) for work in measures} for _ in range(5)]
    for work, measure in measures.items():
        pairs = [each[work] for each in rounds]
        one, two = (median(column) for column in zip(*pairs, strict=True))
        ratios = sorted(a / b for a, b in pairs)
        spread = f"pairs from {ratios[0]:.2f}× to {ratios[-1]:.2f}×"
        yield measure, f"{median(ratios):.2f}×", f"{two:.1f} s against {one:.1f} s; {spread}"


def single_writer():
    """The calling thread is the writer: it cuts the work and stores what comes back."""
    assay.run("casino", players="greedy", games=10)
    for totals_only in (False, True):
        Path("assay.duckdb").unlink()
        games, writer, both = 3_000_000, time.thread_time(), time.process_time()
        assay.run("casino", players="greedy", games=games, threads=1, totals_only=totals_only)
        writer = time.thread_time() - writer
        players = time.process_time() - both - writer
        yield (
            "cores of greedy play that one writer keeps up with" + ", totals only" * totals_only,
            f"{players / writer:.0f}",
            f"{1e6 * writer / games:.2f} µs to store a game, {1e6 * players / games:.2f} to play",
        )


def start_up():
    tiny = (*MAIN_JOB, "--games", 100)
    fresh(*tiny)
    with tempfile.TemporaryDirectory() as cache:
        first = fresh(*tiny, ASSAY_CACHE=cache).seconds
        yield "first start", f"{first:.1f} s", "compiles, plays 200 games and writes the report"
        rounds = [
            (
                fresh(*tiny, ASSAY_CACHE=cache).seconds,
                fresh(*tiny, "--no-report", ASSAY_CACHE=cache).seconds,
                python("-c", LIBRARIES).seconds,
            )
            for _ in range(25)
        ]
    with_report, without, libraries = zip(*rounds, strict=True)
    for name, times in (("a later start", with_report), ("the same with --no-report", without)):
        spread = f"from {min(times):.2f} to {max(times):.2f} s"
        yield name, f"{median(times):.2f} s", f"200 games into a new database; {spread}"
    yield (
        "a later start / a Python that only imports the libraries",
        f"{median(a / b for a, b in zip(with_report, libraries, strict=True)):.2f}×",
        f"which takes {median(libraries):.2f} s",
    )
    yield "--help", f"{median(command('--help').seconds for _ in range(5)):.2f} s", ""


def after_an_edit():
    tiny = ("run", "casino", "--players", "greedy", "--games", 100)
    source = Path(EXAMPLES["sweep"]).read_text()

    def edited(n):
        Path("rule.py").write_text(source.replace("return 0", f"return 0 * {n}"))
        return fresh(*tiny, "--set", "house_rules=rule.py").seconds

    edited(0)
    pairs = [(edited(n), fresh(*tiny).seconds) for n in range(1, 10)]
    extra, usual = median(a - b for a, b in pairs), median(b for _, b in pairs)
    yield "a start after editing a house rule", f"+{extra:.1f} s", f"on top of {usual:.1f} s"


def after_editing_a_game():
    assay.init("own")
    for path in sorted(Path("own/games").glob("*.py")):
        source, starts = path.read_text(encoding="utf-8"), []
        for edit in range(4):
            path.write_text(f"{source}\nEDIT = {edit}\n", encoding="utf-8")
            starts.append(fresh("run", path, "--players", "greedy", "--games", 100).seconds)
        yield f"a start after editing {path.name}", f"{median(starts[1:]):.1f} s", "with a report"


def size_and_memory():
    fresh(*MAIN_JOB, "--games", 10)
    for games in SIZES:
        run = fresh(*MAIN_JOB, "--games", games // 2)
        report = command("report", "--output", "report.html")
        per_game = Path("assay.duckdb").stat().st_size / games
        page = Path("report.html").stat().st_size / 1e6
        yield (
            f"{games // 10**6} million games, report included",
            f"{run.seconds:.1f} s, {run.megabytes:.0f} MB",
            f"{per_game:.1f} bytes per game; report alone: {report.seconds:.1f} s, {page:.2f} MB",
        )
