"""What Assay 0.1 stored without naming its players keeps the greedy ones that it had."""

import json
import lzma
import shlex
import shutil
from pathlib import Path

import duckdb
import pytest

import assay
from analysis.store.database import Database
from analysis.store.origins import command_of_old_run
from assay.laboratory.session import Session
from assay.search.tuning import _spec_for
from tests.helpers.processes import results_of

HERE = Path(__file__).parent
pytestmark = pytest.mark.usefixtures("folder")

STUDY = 'game = "casino"\ngames = 4\n'
GOALS = """game = "casino"
trials = 4
games = 100
check_games = 100
stronger_games = 100
fit_effort = 0.01
goals.turns.max = 16
change.target = [60, 80, 100]
"""
DRAFT = {"source": "casino", "run": None, "settings": {}, "players": None, "games": 9, "seed": None}


def strategies_of(run):
    return {name for arm in assay.load(run).to_dict()["arms"] for name in arm["strategies"]}


@pytest.mark.parametrize(
    ("stored", "study", "now"),
    [
        ("run casino --games 4 --seed 0", "", "run casino --players greedy --games 4 --seed 0"),
        ("run 'a  b.toml' --seed 0", STUDY, "run 'a  b.toml' --players greedy --seed 0"),
        ("run a.toml --seed 0", STUDY + "variants = [{}, { players = 'random' }]", "run --from 7"),
        ("run a.toml --seed 0", STUDY + "robustness = true", "run --from 7"),
        ("robustness casino --vary target=1,2 --seed 0", "", "run --from 7"),
        ("play casino --players me --seed 1", "", "play casino --players me,greedy --seed 1"),
        ("play casino --players 'human:A B'", "", "play casino --players 'human:A B,greedy'"),
        ("play casino --players me,greedy", "", None),
        ("run a.toml --seed 0", STUDY + "players = 'random'", None),
        ("run a.toml --seed 0", STUDY + "tournament = ['random', 'greedy']", None),
        ("run casino --players random --seed 0", "", None),
        ("run --from 3 --seed 0", "", None),
        ("tournament casino random greedy --seed 0", "", None),
        ("record scores.csv --like 3", "", None),
    ],
)
def test_a_command_is_reworded_only_if_it_relied_on_the_default(stored, study, now):
    players = json.dumps([{"name": "human"}, {"name": "greedy"}])
    assert command_of_old_run(7, f"assay {stored}", study, players) == f"assay {now or stored}"


def test_the_command_of_a_game_between_people_gains_no_bot():
    command = "assay play casino --players me,me"
    assert command_of_old_run(7, command, "", json.dumps([{"name": "human"}] * 2)) == command


def test_the_command_that_is_shown_repeats_a_run(cli):
    packed = (HERE / "second_layout/assay.duckdb.xz").read_bytes()
    Path("assay.duckdb").write_bytes(lzma.decompress(packed))
    assert "--players" not in assay.sql("SELECT command FROM runs WHERE run = 1").item()
    command = assay.runs()["command"][0]
    assert command == assay.runs(detailed=True)["command"][0]
    assert command in assay.load(1).report().read_text(encoding="utf-8")
    cli(*shlex.split(command)[1:], "--no-report")
    assert strategies_of(4) == {"greedy"}
    assert results_of(4)["games"] == results_of(1)["games"]


@pytest.mark.parametrize("edit", ["", "set.target = 5"], ids=["the same file", "an edited file"])
@pytest.mark.parametrize("flags", [(), ("--players", "greedy")], ids=["as stored", "as shown"])
@pytest.mark.slow
def test_a_command_with_a_digest_of_its_files_repeats_its_run(cli, edit, flags):
    Path("study.toml").write_text(STUDY)
    assay.run("study.toml", players="greedy")
    with duckdb.connect("assay.duckdb") as file:
        ((command, settings),) = file.sql("SELECT command, settings FROM runs").fetchall()
        command, settings = command.replace(" --players greedy", ""), json.loads(settings)
        del settings["origin"]
        file.execute("UPDATE runs SET command = ?, settings = ?", [command, json.dumps(settings)])
    Path("study.toml").write_text(STUDY + edit)
    cli(*shlex.split(command)[1:], *flags, "--no-report")
    assert strategies_of(2) == {"greedy"}
    assert results_of(2) == results_of(1)


def test_the_lab_keeps_them_through_edits_and_restarts_until_you_start_over(monkeypatch):
    monkeypatch.setattr("assay.laboratory.background.EvaluationThread.take", lambda *_: None)
    desk = {"draft": DRAFT | {"settings": {"target": 50}}, "pinned": DRAFT, "earlier": [DRAFT]}
    Path("assay-lab.json").write_text(json.dumps({"assay_lab": 1, "desks": {"casino": desk}}))
    for action, *values in (("step", True), ("edit", "target", "60"), ("reset",)):
        with Session(None, Database("assay.duckdb"), 1, False) as session:
            getattr(session, action)(*values)
            assert session.state["design"]["players"] == "greedy"
    with Session(None, Database("assay.duckdb"), 1, False) as session:
        session.start_over()
        assert session.state["design"]["players"] == "trained"


@pytest.fixture
def journal(folder):
    """The first trials of a search for `GOALS`, as release 2d04b5d wrote them."""
    Path("goals.toml").write_text(GOALS)
    Path("goals").mkdir()
    return Path(shutil.copy(HERE / "greedy_trials.jsonl", "goals/trials.jsonl"))


@pytest.mark.usefixtures("journal")
@pytest.mark.parametrize(("output", "players"), [("goals", "greedy"), ("elsewhere", "trained")])
def test_only_the_search_that_was_begun_keeps_them(output, players):
    (line_up,) = _spec_for("goals.toml", Path(output)).line_ups
    assert line_up.strategies == (players, players)


@pytest.mark.slow
def test_that_search_goes_on_to_the_same_design(journal):
    before = journal.read_bytes()
    tuned = assay.tune("goals.toml")
    assert tuned.settings == {"target": 80}
    assert tuned.to_dict()["goals"][0]["strategies"] == ["greedy", "greedy"]
    assert journal.read_bytes().startswith(before)
