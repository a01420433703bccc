"""How soon a warm lab answers an edit, and what many edits leave behind."""

import os
import re
import shutil
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.scale import fresh
from tests.helpers.lab import greedy_study, lab
from tests.helpers.own_games import EXAMPLES

EDITS = 500
TYPING_SECONDS = 0.02  # between quick edits

LOOKING_SECONDS = 1  # between edits with the default players, who are learning meanwhile


def first_figures():
    """With the default players. The targets are 0.5 s for Casino, and 2 s for the deck-builder."""
    for file in Path(EXAMPLES["deck_builder"]).parent.glob("deck_builder.*"):
        shutil.copy(file, ".")
    for game, key, values in (
        ("casino", "count.Al", range(5, 15)),
        ("deck_builder.py", "cell.Scribe.count", range(11, 21)),
    ):
        with lab(game) as server:
            server.until(lambda state: state["is_current"])
            waits = [_wait_for_figures(server, key, value) for value in values][1:]
            seconds, work = zip(*waits, strict=True)
            yield (
                f"lab: first figures after an edit of {game}, with trained players",
                f"{median(seconds):.2f} s",
                f"at most {max(seconds):.2f} s; {median(work):.2f} CPU-seconds",
            )


def _wait_for_figures(server, key, value):
    """The seconds from an edit to its first figures, and the lab's CPU-seconds meanwhile."""

    def clocks():
        ticks = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
        return time.monotonic(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    server.until(lambda state: not state["status"] or state["status"]["done"] is not None)
    time.sleep(LOOKING_SECONDS)
    before = clocks()
    server.ask("edit", key=key, text=str(value))
    server.until(lambda state: state["is_current"])
    return [now - then for now, then in zip(clocks(), before, strict=True)]


def edits():
    with lab(greedy_study("casino")) as server:

        def answer_seconds(key, value):
            started = time.monotonic()
            server.ask("edit", key=key, text=str(value))
            server.until(lambda state: state["is_current"])
            first = time.monotonic() - started
            server.final()
            return first, time.monotonic() - started

        def megabytes_after_a_burst(first):
            for n in range(first, first + EDITS):
                server.ask("edit", key=("target", "count.O")[n % 2], text=str(60 + n // 11))
                time.sleep(TYPING_SECONDS)
            waits.append(answer_seconds("count.O", 70)[0])
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1000

        server.final()
        answer_seconds("count.O", 70)
        rounds = [
            (
                *answer_seconds("count.Al", n),
                fresh("run", "casino", "--players", "greedy", "--set", f"count.Al={n}").seconds,
            )
            for n in range(5, 20)
        ]
        first, final, command = (median(times) for times in zip(*rounds, strict=True))
        yield "lab: first figures after an edit", f"{first:.2f} s", f"final after {final:.2f} s"
        ratio = median(a / c for a, _, c in rounds)
        yield "the same / `assay run`", f"{ratio:.2f}×", f"which takes {command:.2f} s"

        waits = []
        sizes = [megabytes_after_a_burst(EDITS * burst) for burst in range(6)]
        yield (
            f"the same straight after {EDITS} quick edits / at rest",
            f"{median(waits) / first:.2f}×",
            ", ".join(f"{wait:.2f} s" for wait in waits),
        )
        yield (
            f"memory after six times {EDITS} edits / after the first {EDITS}",
            f"{sizes[-1] / sizes[0]:.2f}×",
            ", ".join(f"{size:.0f} MB" for size in sizes),
        )
