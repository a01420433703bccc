"""Shared code serves a game that it has never met."""

import json

import numpy as np
import pytest

import assay
from analysis.store.database import Database
from assay.runner.run import played_run
from sim.games import find_game
from sim.model.plan import Arm, Plan
from sim.play.dealer import Dealer
from sim.play.stepper import Stepper
from strategies.jobs import job_maker
from strategies.specs import read_strategy
from tests.helpers import pick
from tests.helpers.processes import python

CASINO = find_game("casino").variant({})


def arm(start, name, number=0):
    spec = read_strategy(name, CASINO, None)
    return Arm(number, pick.GAME.variant({"start": start}), (spec, spec), varied={"start": start})


def chunk_of(start, name, deals=300):
    return Dealer(job_maker(0, deals)(arm(start, name))).play(range(deals))


@pytest.mark.parametrize(
    "name", ["greedy", pytest.param("ismcts[simulations=30]", marks=pytest.mark.slow)]
)
def test_adding_a_constant_to_every_score_changes_no_move_and_no_margin(name):
    high, low = chunk_of(1000, name), chunk_of(-1000, name)
    assert high.moves["choice"].tolist() == low.moves["choice"].tolist()
    margins = np.abs(low.games["score_0"] - low.games["score_1"]).sum()
    for counter in ("margin", "round_gaps", "lead_changes", "decided_at"):
        assert high.totals[counter].by_key() == low.totals[counter].by_key()
    assert low.totals["margin"].all.sum() == margins > 0
    assert high.totals["comeback_games"].all.sum() == 0  # there is no half-way


def test_greedy_takes_the_most_points_wherever_they_are_and_whatever_their_sign():
    moves = chunk_of(0, "greedy", 20).moves
    stepper = Stepper(pick.PickEngine(pick.GAME.variant({})), [{}, {}])
    for game, step, choice in zip(moves["game"], moves["step"], moves["choice"], strict=True):
        if step == 0:
            stepper.deal(0, game)
        assert stepper.moves.points[choice] == stepper.moves.points.max()
        stepper.play(choice)
    assert moves["points"].min() < 0 < moves["points"].max()


READ_ELSEWHERE = """
import json, sys
import assay
results = assay.load()
print(json.dumps([results.to_dict(), results.verdict, [*sys.modules]]))
"""


def read_elsewhere():
    with python("-c", READ_ELSEWHERE) as process:
        printed, complaints = process.communicate()
    assert printed, complaints
    return json.loads(printed)


def test_its_run_is_reported_where_its_rules_are_not_installed(cli, folder):
    plan = Plan([arm(0, "greedy"), arm(-50, "greedy", 1)], [300, 300], logged_games=5)
    with played_run(plan, Database("assay.duckdb")):
        pass
    summary, verdict, modules = read_elsewhere()
    assert not [name for name in modules if "pick" in name.split(".") or name == "numba"]
    usual, lower = (each["metrics"] for each in summary["arms"])
    assert lower["points"]["mean"] == pytest.approx(usual["points"]["mean"] - 100)
    assert lower["margin"] == usual["margin"]
    assert "a start of -50" in verdict

    page = assay.load().report().read_text(encoding="utf-8")
    assert "Pick: no start, or a start of -50?" in page
    assert "whose rules are not installed" in page
    assert "whose rules are not installed" in cli("replay", status=2).stderr


def test_a_run_of_a_bundled_game_is_read_without_its_compiled_rules(folder):
    assay.run("casino", players="greedy", games=10)
    assert not {"numba", "sim.games.casino.rules"} & set(read_elsewhere()[2])
