"""`--threads` reaches training, whichever command asks for it."""

from pathlib import Path

import pytest

import assay
from assay.runner import learning, training_queue
from tests.helpers.lab import Lab
from tests.helpers.processes import python

PLAYER = "trained[effort=0.0123]"  # which no cache holds
FILES = {
    "goals.toml": f"""
        game = "casino"
        players = "{PLAYER}"
        goals.turns.max = 9
        change.target = [80, 90]""",
    "study.toml": 'game = "casino"\nset.target = 123',
    "scores.csv": "Player 1,Player 2,Score 1,Score 2\nA,B,125,30\nB,A,70,124\n",
}
# The command, on a computer with 64 cores, with training that only says how many it was given.
TELLING = """
import assay.cli
from assay.runner import learning, training_queue
def train(training, threads, progress):
    raise assay.InputError(f"Training was given {threads}.")
learning.train, training_queue.available_cores = train, lambda: 64
assay.cli.main()
"""


class TrainingError(Exception):
    """Ends a command where it would train, with the threads that it would take."""


@pytest.fixture(autouse=True)
def _no_training(folder, monkeypatch):
    def train(training, threads, progress):
        raise TrainingError(threads)

    monkeypatch.setattr(learning, "train", train)
    monkeypatch.setattr(training_queue, "available_cores", lambda: 64)
    monkeypatch.setattr(training_queue, "_compiled", set())
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "tune goals.toml",
        f"run casino --players {PLAYER}",
        f"tournament casino {PLAYER} greedy",
        f"robustness casino --vary target=80,90 --players {PLAYER}",
        "train casino --effort 0.0123 --output player.json",
    ],
)
def test_a_command_trains_on_the_threads_that_it_is_given(cli, command):
    for flags, threads in [(["--threads", 1], 1), ([], 64)]:
        with pytest.raises(TrainingError, match=f"^{threads}$"):
            cli(*command.split(), *flags)


@pytest.mark.slow
def test_advice_does_for_the_bots_that_peoples_games_lack(monkeypatch):
    monkeypatch.setattr("assay.play.recording.storing.play_baselines", lambda _: {})
    assay.record("scores.csv", like="study.toml")
    with pytest.raises(TrainingError, match=r"^1$"):
        assay.advise(threads=1)


@pytest.mark.slow
def test_the_lab_does_for_an_opponent():
    with python("-c", TELLING, "lab", "casino", "--threads", 1, "--no-browser") as process:
        assert Lab(process).refusal("sit-down", rival=PLAYER) == "Training was given 1."
