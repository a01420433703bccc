"""Games written with the kit play as OpenSpiel's do. This needs the `benchmark` extra."""

import random
from pathlib import Path

import numpy as np
import pytest

from sim.games import find_game
from sim.play import steps
from tests import games
from tests.helpers.games import play

pyspiel = pytest.importorskip("pyspiel")
pytestmark = pytest.mark.slow

FIRST_BID = 52  # among OpenSpiel's actions in Spades


def variant_of(name):
    return find_game(str(Path(games.__path__[0], f"{name}.py"))).variant({})


def deals_of(name, deals):
    variant = variant_of(name)
    state = variant.game.engine(variant).new_state()
    for deal in range(deals):
        steps.deal(state, 0, deal)
        yield state


def play_alike(state, actions_of, legal_actions, rng):
    """Make a random move of ours, among the same as theirs, and return it as their action."""
    steps.list_legal(state)
    actions = actions_of(state.move_card[: state.n_moves], state.move_number[: state.n_moves])
    assert sorted(actions) == legal_actions
    move = rng.randrange(state.n_moves)
    steps.make(state, move)
    return int(actions[move])


def test_spades_has_the_same_movers_moves_and_result():
    rng, game = random.Random(0), pyspiel.load_game("spades")

    def actions_of(cards, bids):
        # Our cards go suit by suit, as theirs do.
        return np.where(cards < 0, FIRST_BID + bids, cards)

    for ours in deals_of("spades", 400):
        theirs = game.new_initial_state()
        for cards in zip(*ours.own__hand, strict=True):
            for card in cards:
                theirs.apply_action(card)
        while not ours.is_over:
            assert ours.seat == theirs.current_player()
            theirs.apply_action(play_alike(ours, actions_of, theirs.legal_actions(), rng))
        returns = theirs.returns()
        assert theirs.is_terminal()
        assert ours.scores[:2].tolist() == returns[:2]
        assert ours.winners == sum(1 << seat for seat in range(4) if returns[seat] == max(returns))


def test_goofspiel_has_the_same_moves_and_result():
    rng, game = random.Random(0), pyspiel.load_game("goofspiel(returns_type=total_points)")
    for ours in deals_of("goofspiel", 300):
        theirs = game.new_initial_state()
        # OpenSpiel plays the last round by itself, since it has no choices.
        while not theirs.is_terminal():
            theirs.apply_action(ours.own__prizes[-1])
            bids = [0, 0]
            for seat in (ours.seat, 1 - ours.seat):
                legal = theirs.legal_actions(seat)
                bids[seat] = play_alike(ours, lambda _, numbers: numbers - 1, legal, rng)
            theirs.apply_actions(bids)
        for _ in range(2):
            steps.list_legal(ours)
            steps.make(ours, 0)
        assert (ours.is_over, ours.turn) == (True, 13)
        assert ours.scores.tolist() == theirs.returns()


@pytest.mark.parametrize(
    ("name", "their_name"),
    [("spades", "spades"), ("goofspiel", "goofspiel(returns_type=total_points)")],
)
def test_random_players_have_the_same_mean_scores_and_margins(name, their_name):
    game = pyspiel.load_game(their_name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(game.num_players())]
    returns = [
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(10_000)
    ]
    rows = play(variant_of(name), ["random"], range(40_000)).games
    scores = rows["score_0"], rows["score_1"]
    ours, theirs = (
        np.array([first, second, abs(first - second), first == second], float)
        for first, second, *_ in (scores, np.transpose(returns))
    )
    errors = np.sqrt(sum(each.var(axis=1) / each.shape[1] for each in (ours, theirs)))
    assert (abs(ours.mean(axis=1) - theirs.mean(axis=1)) < 3.5 * errors).all()
