"""Speed and memory, as ratios taken side by side: python -m tests.benchmarks [PART...] [--huge]

Timings on a shared machine vary by 2×, so each figure is the median of several back-to-back
pairs. Run it on an idle machine. It needs a C compiler, and the `benchmark` extra.
"""

import argparse
import logging
import os
import platform
import signal
import tempfile
from itertools import chain

os.environ["OPENBLAS_NUM_THREADS"] = "1"
# An installed package has its bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import assay.terminal
from sim.compiled.lists import HAS_AVX512
from sim.play.workers import available_cores
from tests.benchmarks import lab, learning, scale, speed

PARTS = {
    "engine": speed.engine_against_c,
    "pipeline": speed.pipeline_against_c,
    "openspiel": speed.against_openspiel,
    "plug-ins": speed.plug_ins_and_plain_rules,
    "house-rules": lambda: chain(speed.house_rules(), scale.after_an_edit()),
    "own-games": lambda: chain(speed.own_games(), scale.after_editing_a_game()),
    "trained": learning.speed,
    "strength": learning.strength,
    "lab": lab.edits,
    "lab-first-figures": lab.first_figures,
    "threads": scale.threads,
    "writer": scale.single_writer,
    "start-up": scale.start_up,
    "size": scale.size_and_memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--huge", action="store_true", help="also play 100 million games")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.huge:
        scale.SIZES.append(100_000_000)
    # A background job ignores Ctrl-C, and so would the labs that are started and stopped here.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    assay.terminal.log.setLevel(logging.WARNING)
    print(f"{platform.platform()}, {available_cores()} cores, AVX-512: {HAS_AVX512}\n")
    print("| measure | result | detail |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in arguments.parts or PARTS:
            for row in PARTS[part]():
                print(f"| {' | '.join(row)} |", flush=True)


main()
