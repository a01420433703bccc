"""Several trained players share an arm's deals, wherever its games are played or shown."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import assay
from analysis.store.database import Database
from assay.play.rendering import in_words
from assay.play.replays import find_replays
from assay.play.session import GameSession
from assay.runner.training import PLAYERS
from sim.model.knowledge import players_in
from strategies.evaluator import LocalEvaluator
from tests.helpers.processes import results_of

pytestmark = pytest.mark.usefixtures("brief_training")

QUICK = "trained[effort=0.001]"
SEED, DEALS = 5, 300


def stored_arm(results):
    return results._figures.arms[0].arm


@pytest.fixture
def arm(folder):
    """That of run 1, in which `trained` meets a player from a file."""
    assay.train("casino", effort=0.001, output="saved.json")
    flags = {"players": f"{QUICK},saved.json", "games": 2 * DEALS, "seed": SEED, "log_moves": 4}
    return stored_arm(assay.run("casino", **flags))


def test_each_deal_is_played_by_its_own_player(arm):
    players = players_in(arm.strategies[0].knowledge)
    assert len(set(players)) == arm.trainings == PLAYERS
    stored = assay.load(1).games.sort("game")["decisions"].to_numpy()
    with LocalEvaluator(SEED, keeps_rows=True) as evaluator:
        for k in range(PLAYERS):
            alone = replace(arm, strategies=tuple(spec.on_deal(k) for spec in arm.strategies))
            assert alone.strategies[0].knowledge == players[k]
            is_same = evaluator.games(alone, range(DEALS))["decisions"] == stored
            by_player = is_same.reshape(-1, PLAYERS, arm.rotations).all(axis=(0, 2))
            assert np.flatnonzero(by_player).tolist() == [k]


def test_sessions_and_replays_have_the_same_players(arm):
    session = GameSession(arm, SEED)
    for replay in find_replays(Database("assay.duckdb"), 1, 0, range(2, 10), False):
        session.begin(replay.game)
        while session.to_move is not None:
            session.play_bot()
        assert session.result().outcome == replay.outcome
        rated = list(in_words(replay))
        replayer, everyone = replay.replayer, replay.replayer.knowledge
        replayer.knowledge = arm.strategies[0].on_deal(session.deal).knowledge
        assert list(in_words(replay)) == rated
        replayer.knowledge = everyone


def test_a_run_is_resumed_and_repeated_with_the_same_players(arm):
    assay.run("casino", players=f"{QUICK},saved.json", games=6, seed=SEED, log_moves=4)
    Path("saved.json").unlink()
    assay.resume(2, games=2 * DEALS)
    assay.run(from_run=1)
    assert results_of(1) == results_of(2) == results_of(3)
