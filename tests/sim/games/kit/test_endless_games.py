"""A game that never ends is cut off if such games are rare, and is otherwise a mistake."""

from pathlib import Path

import pytest

import assay
from sim.errors import RuleError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("folder")]

DEAD_END = '''
"""Wait until the last turn, which some games do not have."""

from assay.kit import Game, Move, Number, option


class DeadEnd(Game, seats=2):
    one_in = option(1000, 1, 1000, "How rare a dead end is.")
    paid_turns = option(3, 0, 5000, "Turns that score for the rival.")
    last_turn = option(5, 1, 5000, "The turn that ends the game.")

    is_stuck = Number()

    WAIT = Move("waits")

    def set_up(game):
        game.is_stuck = game.roll(game.one_in) == 1

    def moves(game):
        game.offer(game.WAIT)

    def play(game, move):
        if game.turn <= game.paid_turns:
            game.scores[1 - game.seat] += 1
        if game.turn == game.last_turn and not game.is_stuck:
            game.end()
        else:
            game.next_turn()
'''


def run(games, threads=None, **settings):
    Path("dead_end.py").write_text(DEAD_END)
    how = {"players": "random", "games": games, "log_moves": 0, "threads": threads}
    return assay.run("dead_end.py", set=settings, **how)


@pytest.mark.parametrize(("paid_turns", "cut_off_in"), [(3, 1004), (0, 10_001)])
def test_a_rare_dead_end_is_cut_off_reported_and_replayed(paid_turns, cut_off_in):
    results = run(10_000, paid_turns=paid_turns)
    stuck = results.games.filter(ending="turns")
    assert 2 <= stuck.height <= 25
    assert set(stuck["turns"]) == {cut_off_in}
    assert "Some games never ended, and were cut off" in results.report().read_text("utf-8")
    assert len(assay.replay(game=stuck["game"][0])["moves"]) == cut_off_in - 1
    on_one_thread = run(10_000, threads=1, paid_turns=paid_turns)
    assert on_one_thread.games.drop("run").equals(results.games.drop("run"))


@pytest.mark.parametrize("one_in", [1, 10])
def test_a_common_dead_end_is_a_mistake(one_in):
    with pytest.raises(RuleError, match=r"dead_end\.py, line \d+.* turn 1004.* never ends"):
        run(1000, one_in=one_in)


@pytest.mark.parametrize(
    "settings", [{"paid_turns": 0}, {"paid_turns": 900}, {"max_turns": 20_000}]
)
def test_a_long_game_is_played_to_its_end(settings):
    assert set(run(10, last_turn=1500, **settings).games["turns"]) == {1500}
