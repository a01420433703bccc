"""Sentences that must be true of the game in hand, and figures that must mean one thing."""

import base64
import csv
import io
import re
from types import SimpleNamespace

import pytest

import assay
from analysis.report.exhibits import DataTable, ScatterChart
from analysis.report.faults import Outcome
from analysis.report.label_places import label_places
from analysis.report.page import _csv_link
from analysis.report.verdict import _may_be_owed_to_length
from analysis.stats.contrasts import Direction
from analysis.stats.estimates import Estimate, percent
from tests.helpers.reports import Report

pytestmark = pytest.mark.usefixtures("folder")

# Whichever gift is offered, the first seat takes one and wins.
GIFTS = '''
"""Take the gift, and win."""

from assay.kit import Game, Move, option


class Gifts(Game, seats=(2, 2)):
    gift = option(1, 1, 9, "The number on the gift.")
    wrapping = option(1, 1, 9, "It plays no part.")

    TAKE = Move("takes {number}")

    def moves(game):
        game.offer(game.TAKE, number=game.gift)

    def play(game, move):
        game.win(game.seat)
'''


@pytest.mark.slow
def test_games_are_called_identical_only_if_their_moves_are(folder):
    (folder / "gifts.py").write_text(GIFTS)

    def report(option, players="greedy", **flags):
        return assay.run("gifts.py", vary={option: [1, 2]}, players=players, games=50, **flags)

    assert "The games are identical with wrapping 1 and wrapping 2" in report("wrapping").verdict
    for results in (report("gift"), report("wrapping", log_moves=0)):
        assert "Every count is the same" in results.verdict
        assert not re.search("identical|The games are", results.verdict)
    assert "gap" not in Report(results).sections


@pytest.mark.slow
def test_a_game_without_scores_has_no_figure_about_scores(folder):
    (folder / "gifts.py").write_text(GIFTS)
    results = assay.run("gifts.py", players="random", games=50)
    page = results.report().read_text("utf-8").partition('id="charts"')[0]
    assert "Turns per game: 1" in results.verdict
    assert "Since the game has no scores" in results.verdict
    (listed,) = assay.runs(detailed=True).to_dicts()
    assert listed["scoring_rate"] is None
    assert listed["turns"] == results.arms["turns"][0]
    for text in (results.verdict, page):
        assert not re.search("mover.{1,5}s score|[Ww]inning margin|Lead changes", text)
    assert results.to_dict()["arms"][0]["metrics"]["margin"]["mean"] == 0


def test_runs_with_different_seats_are_not_said_to_be_for_two_players():
    for seats in (2, 4):
        assay.run("casino", set={"seats": seats}, players="greedy", games=50, log_moves=0)
    assert "These figures are for greedy players and" in assay.compare(1, 2).verdict


def test_games_with_the_same_results_but_other_choices_are_not_alike():
    first, second = assay.run(
        "casino", vary={"target": [100, 100]}, players="greedy", games=50
    )._figures.arms
    assert first.counts_like(second)
    second.totals["options"].values[0] += 1
    assert not first.counts_like(second)


def test_a_strategy_with_two_seats_is_given_the_wins_of_one():
    results = assay.run("casino", set={"seats": 3}, players="random,greedy,greedy", games=300)
    report = Report(results)
    wins = dict(
        report.rows(
            """SELECT strategies[(seat + rotation) % 3 + 1], sum(1 / len(winners)) / 300
            FROM games JOIN arms USING (run, arm), unnest(winners) AS won(seat) GROUP BY ALL"""
        )
    )
    assert wins["greedy"] > 0.8
    assert (
        f"each greedy wins {percent(wins['greedy'] / 2)} of games and random "
        f"{percent(wins['random'])}, where 33.3% would be fair"
    ) in results.verdict
    chart = results.figures["skill-0"]
    assert chart.data[0].x[0] == pytest.approx(wins["greedy"] / 2, rel=1e-4)
    assert chart.layout.shapes[0].x0 == pytest.approx(1 / 3)


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_a_trained_player_is_not_said_to_have_not_learned():
    review = assay.run("casino", players="trained,greedy", games=40, log_moves=0)._review
    for text in (review.audience, " ".join(review.scope)):
        assert "Of these, greedy has not learned the game" in text


def test_long_games_without_rows_are_told_in_the_ranges_that_were_counted():
    settings = {"set": {"min_atoms": 50, "dealer_opening": False}, "games": 40, "log_moves": 0}
    with_rows = Report(assay.run("casino", players="greedy", **settings))
    (turns,) = with_rows.rows("SELECT DISTINCT turns FROM games")[0]
    assert turns > 100
    assert with_rows.text("lengths") == f"Every game that was played lasted {turns} turns."

    without = Report(assay.run("casino", totals_only=True, players="greedy", **settings))
    span = f"{turns // 10 * 10} to {turns // 10 * 10 + 9}"
    assert without.text("lengths") == f"Every game that was played lasted {span} turns."
    (point,) = without.results.figures["lengths-chart"].data[1].hovertext
    assert f"at {span}: 100%" in point


def test_a_saved_table_has_the_units_of_the_page():
    worth, share = Estimate(0.281, 0.27, 0.292, "points"), Estimate(0.5, 0.4, 0.6, "share")
    table = DataTable(
        id="cards",
        title="Cards",
        columns=["Card", "Worth", "Mixed"],
        rows=[["N", worth, share], ["O", None, Estimate(-2.0, -3.0, -1.0)]],
    )
    saved = base64.b64decode(_csv_link(table).split('"')[1].partition(",")[2]).decode("utf-8-sig")
    assert [",".join(row) for row in csv.reader(io.StringIO(saved))] == [
        "Card,Worth (percentage points),Worth (low),Worth (high),"
        "Mixed,Mixed (low),Mixed (high),Mixed (unit)",
        "N,28.1,27.0,29.2,50.0,40.0,60.0,%",
        "O,,,,-2.0,-3.0,-1.0,",
    ]


@pytest.mark.parametrize(
    ("high", "change", "expected"),
    [
        (0.1, Direction.UNSURE, True),
        (-0.1, Direction.UNSURE, False),  # it may be small, but it is there
        (0.1, Direction.NEGLIGIBLE, False),  # then it surely is length
    ],
)
def test_a_fall_may_be_length_alone_if_equal_lengths_leave_it_open(high, change, expected):
    even = SimpleNamespace(change=change, difference=Estimate(-0.2, -0.5, high))
    assert _may_be_owed_to_length(SimpleNamespace(change=Direction.LOWER), even) is expected


def test_the_labels_of_close_dots_go_to_different_sides_and_stay_in_the_chart():
    names = ["Copper", "Shrine", "Hamlet", "A very long name"]
    dots = {"labels": names, "named": names, "x": [0, 4, 4.5, 8], "y": [-40, 0, 0, 40]}
    _, one, other, last = label_places(ScatterChart(id="", title="", **dots))
    assert (one, other) == ("top center", "bottom center")
    assert last.endswith("left")


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        (0.4, Estimate(0.126, 0.046, 0.206, "points"), "Gold gives 13 ± 8, not 40.0."),
        (0.4, Estimate(0.126, 0.121, 0.131, "points"), "Gold gives 12.6, not 40.0."),
        (0.4, Estimate(0.126, unit="points"), "Gold gives 12.6, not 40.0."),
        (0.6, Estimate(0.55, 0.52, 0.58, "share"), "Gold gives 55 ± 3%, not 60%."),
        (0.6, Estimate(0.55, 0.548, 0.552, "share"), "Gold gives 55%, not 60%."),
        (0.6, Estimate(0.6, 0.5, 0.7, "share"), ""),
    ],
)
def test_a_figure_that_advice_promises_has_its_interval_if_that_is_wide(old, new, sentence):
    outcome = Outcome("{part} gives {new}, not {old}", lambda arm, part: None)
    assert outcome.said(Estimate(old, unit=new.unit), new, "Gold") == sentence
