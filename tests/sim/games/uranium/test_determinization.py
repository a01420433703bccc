"""A searching strategy's imagined game holds all that its seat knows, and nothing more."""

import random

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.games.uranium.options import SIDES
from sim.play.state import determinize
from sim.play.streams import Stream
from tests.helpers.uranium import cards_listed, engine_for, look, sit_down

ENGINE = engine_for({"seats": 3, "swap": "always", "finish_round": True})


@entry_point
def _determinize(world, state, rng):
    determinize(world, state, rng)


def imagined(stepper, seed):
    # The world has been played on before, as a searcher's has.
    world = play_on(sit_down(ENGINE, seed=seed + 99), asks=7, seed=seed)
    _determinize(world.state, stepper.state, Stream(position=seed))
    look(world.state)
    return world


def play_on(stepper, asks, seed):
    rng = random.Random(seed)
    for _ in range(asks):
        if not stepper.over:
            stepper.play(rng.randrange(stepper.state.n_moves))
    return stepper


def all_shown(stepper):
    return {
        (type(shown).__name__, name): np.asarray(getattr(shown, name)).tolist()
        for shown in (stepper.view, stepper.moves)
        for name in dir(shown)
        if not name.startswith("_")
    }


def hands(stepper):
    return [getattr(stepper.state, side).hands.tolist() for side in SIDES]


def future(stepper):
    """Every hand over the next twenty turns, which reach well into both piles."""
    return [hands(play_on(stepper, asks=2, seed=turn)) for turn in range(20)]


@pytest.mark.parametrize("asks", [0, 1, 12, 13])
def test_the_mover_sees_the_same_in_the_imagined_game(asks):
    real = play_on(sit_down(ENGINE), asks, seed=1)
    world = imagined(real, seed=5)
    assert world.view.stage == asks % 2
    assert all_shown(world) == all_shown(real)
    assert cards_listed(world) == cards_listed(real)
    assert (world.state.options, world.state.n_scoring) == (real.state.options,) * 2
    for seat, built in enumerate(real.state.n_built):
        assert world.state.n_built[seat] == built
        assert (world.state.route[seat, :built] == real.state.route[seat, :built]).all()


@pytest.mark.parametrize("asks", [0, 1, 12, 13])
def test_hidden_cards_do_not_change_what_is_imagined(asks):
    real = play_on(sit_down(ENGINE), asks, seed=1)
    redealt = imagined(real, seed=6)
    assert hands(redealt) != hands(real)
    assert future(imagined(real, seed=7)) == future(imagined(redealt, seed=7))
    assert future(imagined(real, seed=7)) != future(imagined(real, seed=8))


def test_the_imagined_game_has_every_card():
    world = imagined(play_on(sit_down(ENGINE), asks=12, seed=1), seed=2)
    for name in SIDES:
        side = getattr(world.state, name)
        in_pile = side.pile.cards[side.pile.top :][: side.pile.size]
        cards = np.concatenate([in_pile, *ENGINE.handfuls.cards[side.hands]])
        assert np.bincount(cards).tolist() == [10] * 5


def test_a_goal_already_built_in_this_round_still_wins():
    real = sit_down(engine_for({"goal": "H", "finish_round": True, "swap": "always"}))
    real.play(real.moves.goal)
    real.play(0)
    world = sit_down(real.engine, seed=1)
    _determinize(world.state, real.state, Stream())
    look(world.state)
    world.play(world.state.n_moves - 1)
    world.play(0)
    assert world.winners == [0]
