"""Known figures for four greedy players, and games that a seed must name for good."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sim.model.totals import WHOLE_WIN
from tests.helpers.uranium import GAME, engine_for, own_values, play_chunk, sit_down

GAMES = 20_000
GOLDEN = Path(__file__).with_name("golden.txt")


def four_greedy(**settings):
    return play_chunk(engine_for({"seats": 4, **settings}), "greedy", GAMES).totals


def per_game(totals, counter):
    return totals[counter].values.sum() / GAMES


def test_the_first_seat_has_a_large_edge():
    totals = four_greedy()
    shares = totals["seat_wins"].values.sum(axis=0) / WHOLE_WIN / GAMES
    assert shares == pytest.approx([0.42, 0.27, 0.17, 0.13], abs=0.015)
    assert per_game(totals, "turns") / 4 == pytest.approx(4.3, abs=0.05)
    assert per_game(totals, "pawnless_games") < 0.01


def test_finishing_the_round_brings_draws_that_the_tie_break_settles():
    assert per_game(four_greedy(finish_round=True), "draws") == pytest.approx(0.44, abs=0.015)
    assert per_game(four_greedy(finish_round=True, tie_break="fewest_protons"), "draws") < 0.02


def test_one_star_in_a_sum_makes_a_long_game_in_which_pawns_run_out():
    totals = four_greedy(stars_per_side=1)
    assert per_game(totals, "turns") / 4 == pytest.approx(7.7, abs=0.3)
    assert per_game(totals, "pawnless_games") > 0.3


def test_every_metric_has_its_counters():
    totals = play_chunk(engine_for({}), "greedy", 1).totals
    assert {name for m in GAME.metrics for name in (m.top, m.bottom)} <= set(totals)


def test_threads_that_fill_one_memo_play_the_same_games():
    settings = {"hand_size": 5, **own_values([1, 2, 3, 5, 8, 13, 21, 34])}
    alone = play_chunk(engine_for(settings), "greedy", 500).games
    shared = engine_for(settings)
    with ThreadPoolExecutor(3) as pool:
        for chunk in pool.map(lambda _: play_chunk(shared, "greedy", 500), range(3)):
            assert all((chunk.games[name] == alone[name]).all() for name in alone)


def playthrough():
    engine = engine_for({"seats": 3})
    stepper, moves = sit_down(engine, seed=7), play_chunk(engine, "greedy", 1, 7, 1).moves
    lines = [f"{side}: {' '.join(map(str, pile))}" for side, pile in stepper.piles.items()]
    for seat, atom, cards in zip(
        moves["seat"], moves["choice"], moves["second_choice"], strict=True
    ):
        stepper.play(atom)
        lines.append(f"({atom}, {cards}) seat {seat} {GAME.say_move(stepper.tell(cards))}")
        stepper.play(cards)
    return [*lines, f"scores {stepper.state.scores.tolist()}, winners {stepper.winners}"]


@pytest.mark.golden
def test_a_seed_names_its_game_for_good():
    """If this must change, the game's version goes up with it."""
    assert GAME.version == 1
    assert playthrough() == GOLDEN.read_text(encoding="utf-8").splitlines()
