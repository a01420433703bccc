"""Makes the database that stands for those of the first release: a whole run, and half of one.

Do not run it again once that release is out. Later layouts must open this file as it is.
"""

import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.store.database import Database
from analysis.store.reader import read_run
from analysis.store.writer import revise_plan
from assay import api

PACKED = Path(__file__).with_name("assay.duckdb.xz")


def make(path: Path) -> None:
    shared = {"games": 20, "log_moves": 4, "seed": 1, "db": path}
    api.run("uranium", name="whole", **shared)
    api.run("casino", vary={"cards_per_turn": [1, "any"]}, players="greedy,random", **shared)
    with Database(path).writing() as connection:
        plan = read_run(connection, 2).plan
        command = plan.command.replace("--games 20", "--games 40")
        revise_plan(connection, 2, replace(plan, deals=[20, 20], command=command))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        make(database := Path(folder, "assay.duckdb"))
        PACKED.write_bytes(lzma.compress(database.read_bytes()))
