"""`trained` plays wherever no players are named. Casino's is shipped, so little is trained here."""

import json
import shlex
from pathlib import Path

import pytest

import assay
from analysis.store.database import Database
from assay.design.plans import plan_study
from assay.design.studies import open_study
from assay.laboratory.session import Session
from assay.search.tuning.spec import open_spec
from tests.helpers.own_games import toy

pytestmark = pytest.mark.usefixtures("folder")

TRAINED = ["trained", "trained"]
GOALS = 'game = "casino"\ngoals.turns.max = 30\nchange.target = [90, 100]\n'


class TrainingBeganError(Exception):
    pass


@pytest.fixture
def no_training(monkeypatch):
    def refuse(training, *_):
        raise TrainingBeganError(training.effort)

    monkeypatch.setattr("assay.runner.learning.train", refuse)


def players_of(run):
    return [arm["strategies"] for arm in assay.load(run).to_dict()["arms"]]


def command_of(run):
    return assay.runs().filter(run=run)["command"].item()


@pytest.mark.usefixtures("brief_training")
def test_in_a_run_a_study_and_a_program_and_their_commands_say_so(cli):
    Path("study.toml").write_text('game = "casino"\ngames = 4')
    cli("run", "casino", "--games", 4, "--no-report")
    cli("run", "study.toml", "--no-report")
    assay.run("casino", games=4)
    for run in (1, 2, 3):
        assert players_of(run) == [TRAINED]
        assert " --players trained " in command_of(run)


@pytest.mark.usefixtures("brief_training")
def test_the_command_of_a_study_that_names_some_players_does_not_replace_them(cli):
    Path("study.toml").write_text('game = "casino"\nvariants = [{}, { players = "random" }]')
    assay.run("study.toml", games=4)
    cli(*shlex.split(command_of(1))[1:], "--no-report")
    assert players_of(1) == players_of(2) == [TRAINED, ["random", "random"]]


@pytest.mark.parametrize("game", ["casino", "uranium"])
def test_in_the_starter_studies(game):
    assay.init(".")
    arms = plan_study(open_study(f"{game}/study.toml")).arms
    assert {name for arm in arms for name in arm.strategy_names} == {"trained"}


def test_robustness_has_them_once_and_still_has_greedy_ones():
    study = open_study("casino", {"robustness": True, "vary": {"target": [90, 100]}})
    tables = [list(line_up.strategies) for line_up in study.grids[0].line_ups]
    assert tables[0] == TRAINED
    assert [set(table) for table in tables].count({"trained"}) == 1
    assert ["greedy", "greedy"] in tables


def test_in_a_goals_file():
    Path("goals.toml").write_text(GOALS)
    assert [list(goal.line_up.strategies) for goal in open_spec("goals.toml").goals] == [TRAINED]


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_a_search_with_them_is_not_checked_again_with_the_same_players():
    Path("goals.toml").write_text(f"{GOALS}trials = 4\ngames = 100\ncheck_games = 100")
    tuned = assay.tune("goals.toml")
    assert [goal["strategies"] for goal in tuned.to_dict()["goals"]] == [TRAINED]
    assert "With a trained player" not in tuned.headline
    assert len(assay.load(db="goals/assay.duckdb").arms) == 2


def test_at_the_keyboard_and_in_place_of_the_people_who_played(cli, monkeypatch):
    def first_move(session, seat):
        return session.legal_moves(seat)[0].choices

    monkeypatch.setattr("assay.play.keyboard.ask_for_move", first_move)
    monkeypatch.setattr("assay.play.match.Match._compare", lambda _: None)
    monkeypatch.setattr("assay.laboratory.background.EvaluationThread.take", lambda *_: None)
    cli("play", "casino", "--seed", 1, input="n\n")
    assert assay.replay()["strategies"] == ["human", "trained"]
    assert " --players me,trained " in command_of(1)
    with Session("casino", Database("assay.duckdb"), 1, False) as session:
        session.edit("@players", "random")
        session.reopen(1)
        assert session.state["design"]["players"] == "trained"
    study, *_ = assay.restore(1, "restored")
    assert plan_study(open_study(study)).arms[0].strategy_names == TRAINED


def test_in_the_lab_whose_file_says_so(monkeypatch):
    monkeypatch.setattr("assay.laboratory.background.EvaluationThread.take", lambda *_: None)
    with Session("casino", Database("assay.duckdb"), 1, False) as session:
        session.edit("target", "50")
        session.reset()
        assert session.state["design"]["players"] == "trained"
        assert session.state["design"]["default_strategy"] == "trained"
    desk = json.loads(Path("assay-lab.json").read_text())["desks"]["casino"]
    assert desk["draft"]["default_strategy"] == "trained"


@pytest.mark.usefixtures("no_training")
def test_in_a_game_that_is_stepped(cli):
    with pytest.raises(TrainingBeganError):
        cli("step", toy())


@pytest.mark.slow
def test_a_mistake_that_training_finds_is_told_with_a_way_to_step_through_it(cli):
    game = toy(play="game.highs += game.chance(25)\nUSUAL")
    said = " ".join(cli("run", game, status=None).output.split())
    assert "played to learn" in said
    assert "`assay step` with `--players random`" in said
    assert "For 25%" in cli("step", game, "--players", "random", status=None).output


@pytest.mark.usefixtures("no_training")
def test_a_check_trains_nobody():
    Path("study.toml").write_text(f'game = "{toy()}"')
    Path("goals.toml").write_text(f"{GOALS}set.hand_size = 5")
    checked = assay.check("toy.py", "study.toml", "goals.toml")
    assert [each.faults for each in checked] == [[], [], []]
