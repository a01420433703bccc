"""A one-file game's report says what was counted, and which players won."""

import re

import numpy as np
import pytest

import assay
from analysis.report.sections.testers import remarks, resemblance
from analysis.report.summary import in_brief
from analysis.stats.estimates import percent
from analysis.stats.greed import _gives_points
from analysis.stats.own_games import CHECKPOINTS, ROUND
from analysis.stats.testers import BaselineComparison, moments_of
from sim.games import find_game
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import ROOT
from tests.helpers.reports import Report

pytestmark = pytest.mark.usefixtures("folder")
slow = pytest.mark.slow

WHIST, DUEL, KNOCKOUT = EXAMPLES["whist"], EXAMPLES["duel"], ROOT / "tests/games/knockout.py"
AT_RANDOM = "so greedy plays at random here"


def openings(report):
    """The terminal's summary, the verdict and the page's first screen."""
    page = report.page.read_text("utf-8").partition('<section id="answer">')[2]
    return in_brief(report.review), report.results.verdict, page.partition("</section>")[0]


@slow
def test_cards_are_named_by_moves_and_not_judged_by_the_wins_of_their_users():
    report = Report(assay.run(DUEL, set={"faction": "raider"}, players="greedy", games=2000))
    table = report.exhibits["card-list-0"]
    assert table.columns == ["Card", "Worth in the opening hand", "Times named per game"]
    assert not re.search(r"\b(un)?use|dead|even share", report.text("cards") + table.note)
    assert not any(AT_RANDOM in text for text in openings(report))
    assert "scoring_rate" in [metric.name for metric in report.review.figures.metrics_on("pace")]


@slow
def test_without_points_on_offer_nothing_is_made_of_greed_or_of_scoring_turns():
    report = Report(assay.run(WHIST, players="greedy", games=300))
    assert all(AT_RANDOM in text for text in openings(report))
    assert "Not measured where no move offers points: “stalling pays”." in report.results.verdict
    assert [metric.name for metric in report.review.figures.metrics_on("pace")] == ["turns"]
    meanings = report.exhibits["pace-table"].meanings
    assert "mover's own score changes" in meanings["Turns that change the mover's score"]
    assert meanings["Rounds of turns per game"] == ROUND
    assert CHECKPOINTS in report.exhibits["swing-table"].meanings["Lead changes per game"]
    assert report.text("gap").startswith(CHECKPOINTS)
    assert AT_RANDOM not in assay.run(WHIST, players="random", games=30).verdict


@pytest.mark.parametrize(
    ("call", "gives"),
    [
        ("game.offer(game.PLAY, card=card)  # no points=", False),
        ("game.offer(game.PLAY, points=-1)", True),
        ("game.offer(game.PLAY, card, None, 0, 0, 3)", True),
    ],
)
def test_points_below_zero_also_guide_greedy(call, gives):
    assert _gives_points(call) == gives


@pytest.mark.parametrize(("game", "bots"), [(KNOCKOUT, "random"), (DUEL, "random, greedy")])
def test_people_are_set_beside_greedy_only_where_it_is_not_random(game, bots):
    turns = np.arange(100.0)
    shifts = {"random": 1, "greedy": 0, "trained": 20}
    rungs = {name: [{"turns": moments_of(turns + shift)}] for name, shift in shifts.items()}
    testers = BaselineComparison([{"turns": turns[49:51]}], rungs, find_game(str(game)))
    assert f"The bots, from weak to strong, are {bots} and trained." in remarks(testers, ())
    assert testers.nearest == bots.split()[-1]
    assert "could be any of the bots" in resemblance(testers)
    assert [each["strategy"] for each in testers.as_dict()["rungs"]] == list(shifts)


@pytest.mark.parametrize(
    "players", [["greedy,random"], ["greedy", "greedy,random"], ["random,novice,greedy"]]
)
def test_the_opening_says_who_won(players):
    seats = len(players[-1].split(","))
    report = Report(assay.run("casino", set={"seats": seats}, players=players, games=300))
    wins = report.rows(
        f"""SELECT strategy, avg(win_share) FROM seat_results WHERE arm = {len(players) - 1}
        GROUP BY ALL ORDER BY 2 DESC"""
    )
    (best, most), *_, (worst, least) = wins
    said = rf"{best} wins {percent(most)} of games.* and {worst} {percent(least)}\."
    assert all(re.search(said, text) for text in openings(report))


@pytest.mark.parametrize(
    ("option", "title"),
    [("seats", "what the number of players changes"), ("hand_size", "what varying hand_size")],
)
def test_a_title_names_what_varies_in_words(option, title):
    assert (
        title
        in assay.run("casino", vary={option: [2, 3, 4]}, players="greedy", games=30)._review.title
    )
