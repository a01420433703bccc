"""A house rule does what its Python says, or is refused."""

from functools import partial
from pathlib import Path

import pytest

import assay
from sim.errors import InputError, RuleError
from sim.model.house_rules import HouseRule
from tests.helpers.games import play
from tests.helpers.house_rules import total, under, written

pytestmark = pytest.mark.usefixtures("folder")

UNSET = """
def points(view, move, params):
    if move.text("class") == "acid":
        bonus = 10
    return bonus
"""
HALVES = """
def after_deal(game, params):
    share = [0] * game.seats
    share[0] += 0.5
    game.give_points(0, 4 * share[0])
"""
DICE = """
from random import randint
def after_deal(game, params):
    game.give_points(0, randint(1, 6))
"""
READS = """
from pathlib import Path
BONUS = int(Path("bonus.txt").read_text())
def points(view, move, params):
    return BONUS
"""
FIRST_ONLY = """
def help_out(game, seat):
    game.give_points(seat, 1)
    return True
def after_deal(game, params):
    any(help_out(game, seat) for seat in range(game.seats))
"""
TRUTHS = """
import numpy as np
def points(view, move, params):
    row = np.zeros(2)
    return int((row[0] == 0) + (row[1] == 0))
"""


def play_under(source):
    return play(under("casino", written(source)), ["random"], range(10))


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (UNSET, 4, "bonus has no value yet"),
        (HALVES, 3, "a fraction would be cut off"),
        (DICE, 3, "game.roll"),
        (READS, 2, "it reads bonus.txt"),
        ("def after_deal(game, params):\n    game.chance(25)", 2, "write 0.25"),
        ("def after_deal(game, params):\n    pass\nat_end = after_deal", 1, "at_end with def"),
    ],
)
def test_a_rule_that_would_give_a_wrong_figure_is_stopped_at_its_line(source, line, words):
    Path("bonus.txt").write_text("5")
    with pytest.raises((InputError, RuleError), match=rf"rule\.py, line {line}\b") as caught:
        play_under(source)
    assert words in str(caught.value)


def test_any_stops_at_the_first_true_value():
    assert total(play_under(FIRST_ONLY), "house_points_given") == 10


@pytest.mark.slow
def test_a_rule_that_plain_python_plays_otherwise_is_refused():
    with pytest.raises(RuleError, match=r"'rule'.* plain Python plays another game"):
        play_under(TRUTHS)


@pytest.mark.slow
def test_a_run_from_before_the_checks_resumes_with_a_warning_but_starts_no_new_one(
    monkeypatch, notes
):
    with monkeypatch.context() as patch:
        lenient = partial(HouseRule, is_strict=False)
        patch.setattr("sim.model.house_rules.HouseRule", lenient)
        assay.run(
            "casino",
            set={"house_rules": written(UNSET, "old")},
            players="greedy",
            games=20,
            report=None,
        )
    assay.resume(games=40, report=None)
    assert assay.sql("SELECT count(*) FROM games").item() == 40
    with pytest.raises(RuleError, match="bonus has no value yet"):
        assay.run(from_run=1, report=None)
    assert [note for note in notes if "A new run would be refused" in note]
