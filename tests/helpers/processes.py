"""Looking into a database, and running `assay` as a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from analysis.store.database import Database

ROOT = Path(__file__).parents[2]
RESULTS = {
    "games": "SELECT * EXCLUDE run FROM games WHERE run = ? ORDER BY arm, game",
    "moves": "SELECT * EXCLUDE run FROM moves WHERE run = ? ORDER BY arm, game, step",
    # The buckets stay packed, since the view `totals` is slow to unpack them.
    "totals": "SELECT arm, counter, key, total, (smallest, width, hex(buckets)) FROM total_rows "
    "WHERE run = ? ORDER BY arm, counter, key",
}
# The command, made to say which arm it has stored, and up to which deal.
TALKATIVE = """
import sys
from assay import cli
from assay.runner import run as running
store = running.store_chunks
def store_and_say(connection, run, chunks):
    store(connection, run, chunks)
    print("stored", chunks[-1].arm, chunks[-1].deals.stop, file=sys.stderr)
running.store_chunks = store_and_say
running.COMMIT_SECONDS = 0
cli.main()
"""


def query(sql, db="assay.duckdb"):
    with Database(db).reading() as connection:
        return connection.execute(sql).fetchall()


def results_of(run, db="assay.duckdb"):
    """Every row and counter of a run, without its number."""
    database = Database(db)
    with database.reading() as connection:
        return {table: connection.execute(sql, [run]).fetchall() for table, sql in RESULTS.items()}


@contextmanager
def python(*arguments, **options):
    """A Python process with all three streams piped, which is gone when the block ends."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, text=True, env=environment, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(stream, words):
    """Read until a line holds the words."""
    read = []
    for line in stream:
        if words in line:
            return line
        read.append(line)
    raise AssertionError(f"The process ended without saying '{words}':\n{''.join(read)}")
