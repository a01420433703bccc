"""A script that starts runs and kills each with SIGKILL, for test_interruptions.py.

It reads a JSON list of [database, game, flags, commit, delay]. A run dies `delay` seconds after it
begins that commit. Runs are forked from this process, which saves each the start-up.
"""

import itertools
import json
import os
import signal
import sys
import threading

from assay import api
from assay.design.plans import plan_study
from assay.design.studies import open_study
from assay.runner import run as running
from sim.play import workers
from sim.play.dealer import Dealer
from strategies.jobs import job_maker

GAMES_PER_COMMIT = 100


def die_during(fatal_commit, delay):
    store, commits = running.store_chunks, itertools.count()
    killer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))

    def store_or_die(*arguments):
        commit = next(commits)
        if commit == fatal_commit:
            killer.start()
        elif commit == fatal_commit + 2:
            killer.join()  # so that not even a fast machine finishes the run
        store(*arguments)

    running.store_chunks = store_or_die


def main():
    running.COMMIT_SECONDS, workers.MOST_GAMES = 0, GAMES_PER_COMMIT
    for database, game, flags, commit, delay in json.load(sys.stdin):
        Dealer(job_maker(0)(plan_study(open_study(game, flags)).arms[0])).play(range(1))
        if not (child := os.fork()):
            die_during(commit, delay)
            api.run(game, db=database, **flags)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


if __name__ == "__main__":
    main()
