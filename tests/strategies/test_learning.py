"""The learner: what it is told, its gradients, and what it learns in games of each kind."""

import numpy as np
import pytest

from assay.runner.learning import Training, train
from sim.games import find_game
from sim.play import steps
from strategies.learning.denial import new_denial
from strategies.learning.layout import OUTPUT, Layout, new_weights
from strategies.learning.network import judge_moves, new_network
from strategies.learning.self_play import new_learner, practise
from tests.helpers.learners import TEST_GAMES, figures_with, wins_against
from tests.helpers.liars_dice import TRUE_FIRST_SEAT, wins_of_best_response
from tests.helpers.own_games import EXAMPLES


def random_network(game):
    variant = find_game(game).variant({})
    engine = variant.game.engine(variant)
    layout = Layout(engine)
    deltas = new_weights(len(layout.names))
    deltas[:] = np.random.default_rng(0).normal(0, 0.05, deltas.shape)
    deltas[[not name for name in layout.names]] = 0
    return engine, layout, layout.weights(deltas)


@pytest.mark.parametrize(
    "name",
    ["draft"]
    + [
        pytest.param(name, marks=pytest.mark.slow)
        for name in ("whist", "duel", "deck_builder", "scopa")
    ],
)
def test_being_told_the_changes_is_as_good_as_being_told_all(name):
    engine, layout, weights = random_network(EXAMPLES[name])
    following, afresh = (new_network(layout, weights, 1, mixes=False) for _ in range(2))
    state, rng, updated = engine.new_state([]), np.random.default_rng(0), np.zeros(2)
    state.is_simulated = True
    for deal in range(3):
        steps.deal(state, 0, deal)
        while not state.is_over:
            steps.list_legal(state)
            afresh.viewers = 0
            for net in (following, afresh):
                judge_moves(net, state)
            assert np.array_equal(following.values[state.seat], afresh.values[state.seat])
            assert following.preferences == pytest.approx(afresh.preferences, abs=1e-3)
            updated += following.n_updated, afresh.n_updated
            steps.make(state, rng.integers(state.n_moves))
    assert 0 < updated[0] != updated[1]


def test_gradients_from_the_changes_are_those_from_whole_positions():
    engine, layout, weights = random_network(EXAMPLES["draft"])

    def gradients(works):
        net, state = new_network(layout, weights, 1, mixes=True), engine.new_state([])
        state.is_over = True
        learner = new_learner(
            net,
            state.seats,
            rival=net,
            magnet=net,
            denial=new_denial(engine),
            seatings=np.array([-1]),
            gradients=new_weights(len(weights)),
            uses=np.zeros(len(weights), np.float32),
            trace=0.5,
            entropy=0.1,
        )
        while learner.games < 2:
            practise(learner, state, works)
        return learner.gradients[OUTPUT:]

    # Each call begins afresh. One game is more work than the first of these, and less than two.
    whole, changes = gradients(1), gradients(2000)
    assert np.abs(whole).max() > 0.01
    assert changes == pytest.approx(whole, abs=1e-4)


def trained(game, effort, **settings):
    variant = find_game(str(game)).variant(settings)
    return variant, train(Training(variant, {}, effort), 2)


@pytest.mark.slow
def test_it_learns_to_bluff_in_liars_dice():
    variant, player = trained(EXAMPLES["liars_dice"], 0.3)
    assert player.mixes
    assert wins_of_best_response(player.as_text()) < 0.62
    first_seat = figures_with(variant, player, None, 50_000).seat_wins()[0].value
    assert first_seat == pytest.approx(TRUE_FIRST_SEAT, abs=0.02)
    predictable = player.model_copy(update={"mixes": False})
    assert wins_of_best_response(predictable.as_text()) > 0.62


@pytest.mark.slow
def test_it_learns_to_collect_sets_in_a_draft_and_does_not_mix_there():
    variant, player = trained(EXAMPLES["draft"], 0.15, seats=3)
    assert not player.mixes
    assert wins_against(variant, player, TEST_GAMES / "draft_bot.py", 1000) > 0.5


@pytest.mark.slow
def test_it_stops_training_once_it_no_longer_improves():
    variant, work = find_game(EXAMPLES["coop"]).variant({}), []
    player = train(Training(variant, {}), 2, lambda done, most: work.append(done / most))
    assert max(work) < 0.5
    assert figures_with(variant, player, None, 5000).metric("win_rate").value > 0.99
