"""Games from a real table: reading their sheet, storing them, and which bots they resemble."""

import base64
import json
import re
import time
from itertools import count
from pathlib import Path
from statistics import fmean

import pytest

import assay
from analysis.stats import testers
from assay.play.people import seat_players
from assay.play.recording.score_sheet import read_score_sheet
from assay.play.recording.storing import rows_of
from assay.runner import baselines
from sim.games import find_game
from tests.helpers.processes import query

pytestmark = pytest.mark.usefixtures("brief_training")

CASINO = find_game("casino")
HEADINGS = "Player 1,Score 1,Player 2,Score 2,Turns,Minutes,Remark"
TWO_GAMES = f"{HEADINGS}\nAnn,104,Bob,71,18,9,close <b>at first\nBob,60,Ann,101,,,\n"


def sheet(text):
    Path("scores.csv").write_text(text, encoding="utf-8")
    return "scores.csv"


def sheet_of(games):
    return sheet("\n".join([HEADINGS, *(f"A,{a},B,{b},{n},{n / 2}," for (a, b), n in games)]))


def games_of(bot, games, **settings):
    results = assay.run("casino", players=bot, set=settings, games=games, seed=77, db="bots.duckdb")
    return results.games.select("scores", "turns").rows()


@pytest.fixture
def two_baselines(folder, monkeypatch):
    monkeypatch.setattr(baselines, "BASELINES", ("random", "greedy"))


@pytest.mark.parametrize(
    "text",
    [
        "Player 1,Score 1,Player 2,Score 2,Turns,Minutes\nAnn,104,Bob,-7,18,12.5",
        "Партия;Игрок 1;Очки 1;Игрок 2;Очки 2;Ходы;Минуты\n1;Ann;104;Bob;-7;18;12,5",
        "Joueur 1;Joueur 2;Score 2;Score 1;Tours;Minutes\nAnn;Bob;-7;104;18;12,5 min",
        "Our evening\n\nseat 0,seat 1,score 0,score 1,turns,minutes\nAnn,Bob,104,-7,18,0:12:30",
        'Players,Seats,Scores,Turns,Minutes\n"Ann, Bob",2,"104, -7",18,12.5',
    ],
)
def test_a_sheet_is_read_however_it_is_laid_out(folder, text):
    (game,) = read_score_sheet(sheet(text), CASINO)
    assert (game.players, game.scores, game.winners) == (["Ann", "Bob"], [104, -7], [0])
    assert (game.turns, game.minutes) == (18, 12.5)


@pytest.mark.parametrize(
    ("scores", "noted", "winners"),
    [("5,5", "", [0, 1]), ("5,5", "bob", [1]), ("9,5", "2", [1]), ("9,5", "draw", [0, 1])],
)
def test_a_noted_winner_parts_a_tie_or_stands_against_the_scores(folder, scores, noted, winners):
    text = f"Player 1,Player 2,Score 1,Score 2,Winner\nAnn,Bob,{scores},{noted}"
    assert read_score_sheet(sheet(text), CASINO)[0].winners == winners


@pytest.mark.parametrize("language", ["en", "ru", "fr"])
def test_the_sheet_that_is_printed_is_the_one_that_is_read(folder, notes, language):
    page = assay.print("casino", set={"seats": 3}, language=language).read_text(encoding="utf-8")
    blank = base64.b64decode(re.search(r"text/csv;base64,([^\"]+)", page)[1])
    Path("scores.csv").write_bytes(blank + b"1,Ann,9,Bob,5,Cy,9,Cy,20,7,fun\n")
    (game,) = read_score_sheet("scores.csv", CASINO)
    assert (game.players, game.scores, game.winners) == (["Ann", "Bob", "Cy"], [9, 5, 9], [2])
    assert (game.turns, game.minutes, game.remark, notes) == (20, 7, "fun", [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ann,104,Bob,,18,9,", "score 2 is missing"),
        ("Ann,1O4,Bob,71,18,9,", "'1O4'"),
        ("Ann,104,,,18,9,", "cannot be played by 1 player"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_stored(cli, folder, row, cause):
    refusal = cli("record", sheet(TWO_GAMES + row), "--like", "casino", status=2).stderr
    assert re.search(r"(row|line) 4\b", refusal)
    assert cause in refusal
    assert not (folder / "assay.duckdb").exists()


@pytest.mark.slow
def test_the_games_become_a_run_beside_their_design(cli, two_baselines, open_page):
    cli("run", "casino", "--players", "greedy", "--set", "target=90", "--games", 10, "--no-report")
    told = json.loads(cli("record", sheet(TWO_GAMES), "--name", "friday", "--json").stdout)
    assert told["testers"]["games"] == 2
    assert told["testers"]["figures"]["turns"]["mean"] == 18  # of the one game that noted them
    assert told["testers"]["figures"]["margin"]["mean"] == 37
    assert assay.runs(detailed=True)["changes"][1] == "played by people"
    results = assay.load("friday")
    assert results.games.select("scores", "turns").rows() == [([104, 71], 18), ([60, 101], None)]
    assert results.to_dict()["arms"][0]["rules"]["target"] == 90
    with open_page(results.report()) as page:
        assert "close <b>at first" in page.text_content("#recorded-table")
        assert "A turn takes 30" in page.text_content("body")
    assert "played by people" in cli("resume", "friday", status=2).stderr
    assert "moves are not stored" in cli("replay", "friday", status=1).stderr


def test_what_a_sheet_lacks_is_in_no_figure(two_baselines):
    rows = "Ann,Bob,104,71,,Ann\nAnn,Bob,60,101,,\nAnn,Bob,,,Bob,Bob\nAnn,Bob,90,100,,Ann\n"
    headings = "Player 1,Player 2,Score 1,Score 2,Winner,First player"
    results = assay.record(sheet(f"{headings}\n{rows}"), like="casino")
    assert results.games.select("scores", "winner").rows()[2] == ([None, None], 0)
    told = results.to_dict()
    figures, (arm,) = told["testers"]["figures"], told["arms"]
    assert told["testers"]["games"] == arm["games"] == 4
    for first_seat in (figures["first_seat_wins"], arm["seat_wins"][0]):
        assert first_seat["mean"] == pytest.approx(2 / 3)
    assert figures["margin"]["mean"] == arm["metrics"]["margin"]["mean"] == (33 + 41 + 10) / 3
    assert "the 1 game whose order of play is unknown" in results.verdict
    assert "the 1 game with only a winner" in results.verdict


def test_with_no_order_and_no_scores_there_is_no_figure_of_either(two_baselines):
    results = assay.record(sheet("Winner,Loser,Minutes\nAnn,Bob,9\nAnn,Bob,11\n"), like="casino")
    told = results.to_dict()
    assert list(told["testers"]["figures"]) == ["draw_rate"]
    assert [seat["mean"] for seat in told["arms"][0]["seat_wins"]] == [None, None]
    assert told["arms"][0]["metrics"]["margin"]["mean"] is None
    assert assay.runs(detailed=True)["first_seat_wins"].to_list() == [None]
    assert "Ann, Bob (order unknown)" in results.report().read_text("utf-8")


def test_two_evenings_can_be_compared(two_baselines):
    for text in ("Scores\n101:60\n70:102\n100:99\n", "Ann,Bob\n104,71\n60,101\n"):
        assay.record(sheet(text), like="casino")
    told = assay.compare(1, 2).to_dict()
    assert [arm["metrics"]["margin"]["mean"] for arm in told["arms"]] == [74 / 3, 37]
    assert [arm["seat_wins"][0]["mean"] for arm in told["arms"]] == [pytest.approx(2 / 3), None]


@pytest.mark.parametrize("games", [2, 40])
def test_a_comparison_of_people_says_what_their_sheets_cannot_tell(two_baselines, games):
    for scores in ("104,71\n", "60,101\n"):
        assay.record(sheet("Ann,Bob\n" + scores * games), like="casino")
    verdict = assay.compare(1, 2).verdict
    assert "Pace (not measured). These games give no figure to compare." in verdict
    assert ": ." not in verdict
    assert "These figures are for two people and" in verdict


def test_tables_of_different_sizes_are_compared_each_with_its_own(two_baselines):
    results = assay.record(sheet("Scores\n101:60\n40:102:70\n100:99\n"), like="casino")
    assert query("SELECT arm, count(*) FROM games GROUP BY arm ORDER BY arm") == [(0, 2), (1, 1)]
    first_seat = results.to_dict()["testers"]["rungs"][1]["figures"]["first_seat_wins"]["mean"]
    assert first_seat == pytest.approx((2 / 2 + 1 / 3) / 3, abs=0.04)


def test_the_bots_games_do_not_depend_on_the_clock(two_baselines, monkeypatch):
    people = [seat_players(["me", "me"], CASINO.variant({}))]
    usual = baselines.play_baselines(people)
    monkeypatch.setattr(time, "monotonic", count(time.monotonic(), 1000).__next__)
    assert baselines.play_baselines(people) == usual
    assert [arm["turns"][3] for (arm,) in usual.values()] == [4000, 4000]


@pytest.mark.parametrize(("simulations", "fewest", "most"), [(9, 150, 300), (99, 100, 100)])
def test_the_bots_play_fewer_games_against_a_search(monkeypatch, simulations, fewest, most):
    monkeypatch.setattr(baselines, "BASELINES", ("greedy",))
    monkeypatch.setattr(baselines, "MOST_DECISIONS", 25_000)  # a game has about 20
    people = seat_players(["me", f"ismcts[simulations={simulations}]"], CASINO.variant({}))
    assert fewest <= baselines.play_baselines([people])["greedy"][0]["turns"][3] <= most


def test_a_rule_that_was_played_differently_is_flagged(two_baselines):
    results = assay.record(sheet_of(games_of("greedy", 12, target=200)), like="casino")
    assert "best_score" in results.to_dict()["testers"]["unexplained"]
    assert "A rule may have been played differently" in results.verdict


def test_games_that_no_bot_ever_played_are_named(two_baselines):
    rows = "104,71,,18\n1020,60,,17\n52,113,1,20\n61,58,,9\n101,90,,200\n"
    results = assay.record(sheet(f"Score 1,Score 2,Winner,Turns\n{rows}"), like="casino")
    assert results.verdict.startswith(
        "Warning: Check the sheet's games 2 (no bot's game had a winning score of 1,020), "
        "3 (its winner does not have the best score), 4 (no bot's game had a winning score of 61) "
        "and 5 (no bot's game had 200 turns)."
    )
    assert "Check" not in assay.record(sheet(TWO_GAMES), like="casino").verdict


def test_a_few_games_say_how_many_more_it_would_take(two_baselines, monkeypatch):
    monkeypatch.setattr(baselines, "BASELINES", ("novice", "greedy"))
    results = assay.record(sheet_of(games_of("greedy", 2)), like="casino")
    assert results.to_dict()["testers"]["consistent_with"] == ["novice", "greedy"]
    assert re.search(r"could be told from \w+ in about \d+ more games", results.verdict)


@pytest.mark.slow
def test_sheets_from_a_known_bot_point_to_it_as_often_as_is_promised(folder):
    plan = assay.record(sheet(TWO_GAMES), like="casino")._stored.plan
    (arm,) = plan.arms

    def judged(games):
        return testers.BaselineComparison(
            [testers.per_game(rows_of(games, CASINO), arm)], plan.settings.rungs
        )

    assert list(plan.settings.rungs) == ["random", "novice", "greedy", "careful", "trained"]
    found = []
    for bot in plan.settings.rungs:
        games = read_score_sheet(sheet_of(games_of(bot, 10_000)), CASINO)
        for size in (4, 12, 40):
            sheets = [judged(games[n * size : (n + 1) * size]) for n in range(250)]
            found.append(fmean(bot in each.consistent for each in sheets))
            assert fmean(bool(each.unexplained) for each in sheets) <= 0.05
        far = "trained" if bot == "random" else "random"
        assert fmean(far in each.consistent for each in sheets) <= 0.05
    assert fmean(found) >= 0.95
    assert min(found) >= 0.92  # two standard errors of 250 sheets below that
