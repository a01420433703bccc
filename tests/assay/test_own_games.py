"""A designer's own game is a game like any other, in every command."""

import json
import re
import shlex
from pathlib import Path

import pytest

import assay
from tests.helpers.own_games import CARDS, toy
from tests.helpers.processes import python, query, results_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("folder", "brief_training")]


def test_a_sweep_is_reported_and_its_command_plays_it_again(cli):
    printed = json.loads(
        cli(
            "run", toy(), "--players", "greedy", "--vary", "size=2,5", "--games", 2000, "--json"
        ).stdout
    )
    few, many = (arm["metrics"]["highs"] for arm in printed["arms"])
    # With two cards each, all that are dealt are played, and a quarter of the deck is High.
    assert few["low"] < 1 < few["high"] < many["low"]
    page = Path("assay-run-1.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("High cards that are played.", "plays High"))
    ((command,),) = query("SELECT command FROM runs")
    cli(*shlex.split(command)[1:], "--no-report", "--threads", 1)
    assert results_of(1) == results_of(2)


def test_a_study_names_its_game_from_its_own_folder(folder, monkeypatch):
    toy()
    Path("study.toml").write_text('game = "toy.py"\ngames = 50\nvary.seats = [2, 3]')
    monkeypatch.chdir(folder.parent)
    results = assay.run(folder / "study.toml", players="greedy", db=folder / "assay.duckdb")
    assert [arm["metrics"]["turns"]["mean"] for arm in results.to_dict()["arms"]] == [4, 6]


def test_replay_and_resume_use_the_stored_file_and_need_trust_once_it_changes(cli):
    for games in (20, 40):
        cli("run", toy(), "--players", "greedy", "--games", games, "--log-moves", 1, "--no-report")
    told = cli("replay", 1, "--game", "0:5").stdout
    assert "greedy" in told
    assert "plays High" in told
    Path("toy.py").write_text("open('mark', 'w').close()")
    Path("toy.csv").unlink()
    for command in (["replay", 1], ["resume", 1, "--games", 40]):
        assert "has changed since the run" in cli(*command, status=2).stderr
    assert cli("replay", 1, "--game", "0:5", "--trust-source").stdout == told
    cli("resume", 1, "--games", 40, "--trust-source", "--no-report")
    assert results_of(1) == results_of(2)
    assert not Path("mark").exists()


def test_drafts_are_reported_and_compared_without_running_them():
    marks = "open('mark', 'w').close()"
    first = assay.run(toy(marks), players="greedy", games=500)
    Path("toy.csv").write_text(CARDS.replace("red,4", "red,12"))
    assay.run(toy(marks + "\nspare = counter()"), players="greedy", games=500)
    Path("mark").unlink()
    for command in (["report", "1"], ["compare", "1", "2"], ["compare", "2", "1"]):
        with python("-m", "assay", *command, "--output", "later.html") as process:
            assert process.wait() == 0
        assert "High cards that are played." in Path("later.html").read_text(encoding="utf-8")
    assert "These runs played 1,000 games" in Path("later.html").read_text(encoding="utf-8")
    assert not Path("mark").exists()
    assert assay.load(1).to_dict()["arms"] == first.to_dict()["arms"]


def test_a_stepped_game_prints_and_is_the_stored_one(cli):
    game = toy(play="print('Thinking of', move.card)\nUSUAL")
    assert (
        "Thinking"
        not in cli("run", game, "--players", "random", "--games", 9, "--no-report").output
    )
    assert cli("step", game, "--players", "random").stdout.count("Thinking of") == 4
    stepped = [assay.step(game, players="random", number=n)["scores"] for n in range(9)]
    assert stepped == [row[0] for row in query("SELECT scores FROM games ORDER BY game")]


def test_at_the_keyboard_there_is_a_menu_and_the_rivals_hand_is_hidden(cli):
    said = cli("play", toy(), "--players", "me,greedy", "--seed", 0, input="9\n1\n1\n").stdout
    assert "Shed your cards." in said
    assert "Type a number from 1 to 3." in said
    assert re.search(r"1\. plays \w+", said)
    assert re.findall(r"Hand: (\d cards|Low|Mid|High)", said)[1::2] == ["3 cards", "2 cards"]
    assert query("SELECT turns FROM games") == [(4,)]


def test_a_tournament_ranks_search_over_chance():
    players = ["random", "ismcts[simulations=50]"]
    ratings = assay.tournament(toy(), players, games=600).ratings.sort("mean")
    assert ratings["strategy"].to_list() == players


def test_tune_turns_an_option_to_meet_a_goal_on_a_counter():
    Path("goals.toml").write_text(f"""
        game = "{toy()}"
        players = "greedy,greedy"
        goals.highs.min = 1.9
        change.size = "2:5"
        games = 400
        check_games = 2000
        stronger_games = 100
        fit_effort = 0.01
    """)
    assert assay.tune("goals.toml").settings["size"] == 5
    assert "trained[effort=0.01]@100" in Path("goals/study.toml").read_text(encoding="utf-8")


def test_its_pages_open_cleanly(cli, open_page):
    cli("run", toy(), "--players", "greedy", "--games", 200)
    cli("replay", "--output", "replay.html")
    for name in ("assay-run-1.html", "replay.html"):
        with open_page(Path(name)) as page:
            assert "Toy" in page.inner_text("body")


def test_a_game_that_scores_only_at_its_end_gets_no_verdict_on_swing():
    game = toy(play="game.next_turn()\nif game.turn > 4:\n    game.win(move.card % 2)")
    verdict = assay.run(game, vary={"size": [1, 5]}, players="greedy", games=2000).verdict
    assert "- Choice (size 5)." in verdict
    assert "- Swing (not measured)." in verdict
    assert not re.search("swing|suspense", verdict)


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        (CARDS, r"Being dealt High \(\+.*raises.*Being dealt Low \(−.*lowers"),
        (CARDS.replace("Mid,2", "Mid,1").replace("High,3", "High,1"), "No card is surely better"),
    ],
)
def test_only_cards_that_surely_matter_are_named(cards, words):
    Path("toy.csv").write_text(cards)
    game = toy(play="USUAL\ngame.scores[game.seat] += game.roll(2)")
    assay.run(game, players="greedy", games=3000, report="page.html")
    assert re.search(words, Path("page.html").read_text(encoding="utf-8"))
