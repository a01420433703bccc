"""Makes the database and log of a run that release 2d04b5d played until it was killed.

That release ran this, in an empty folder. Do not run it with a later one.
"""

import lzma
from pathlib import Path

from tests.helpers.processes import python

DYING = """
import os, assay
from assay.runner import run as running
from sim.play import workers
store = running.store_chunks
def store_and_die(connection, run, chunks):
    store(connection, run, chunks)
    if chunks[-1].deals.stop > 10:
        os._exit(9)
running.store_chunks, running.COMMIT_SECONDS, workers.MOST_GAMES = store_and_die, 0, 10
assay.run("casino", games=40, log_moves=20, seed=1, threads=1)
"""

if __name__ == "__main__":
    with python("-c", DYING) as process:
        assert process.wait() == 9
    for file in map(Path, ["assay.duckdb", "assay.duckdb.wal"]):
        Path(__file__).with_name(f"{file}.xz").write_bytes(lzma.compress(file.read_bytes()))
