"""The card table, against a market whose figures can be worked out exactly."""

from itertools import product
from pathlib import Path

import pytest

import assay
from assay.runner import card_table, run
from assay.runner.card_table import FEWEST_DEALS
from tests.helpers.learners import TEST_GAMES
from tests.helpers.reports import Report

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.slow]

MARKET = TEST_GAMES / "market.py"
BRIEF = {"players": "trained[effort=0.03]", "games": 3000}


def change_for(points):
    """What so many more points do to the chance of winning, when each side adds two dice."""
    leads = [points + a + b - c - d for a, b, c, d in product(range(6), repeat=4)]
    return sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(leads) - 0.5


def market_of(worths, **flags):
    rows = (f"{card},8,{worth}" for card, worth in worths.items())
    Path("cards.csv").write_text("\n".join(["card,count,worth", *rows]))
    return assay.run(MARKET, set={"cards": "cards.csv"}, **BRIEF | flags)


def findings_of(results):
    return {each["id"]: each["subjects"] for each in results.to_dict()["findings"]}


def test_the_experiments_give_the_exact_changes_and_name_the_planted_cards():
    results = assay.run(MARKET, **BRIEF)
    cards = {each["card"]: each for each in results.to_dict()["cards"]}
    assert {each["move"] for each in cards.values()} == {"take"}
    assert cards["Star"]["taken"]["mean"] > 0.95
    assert cards["Dud"]["taken"]["mean"] < 0.02
    assert cards["Star"]["denied"]["mean"] == pytest.approx(change_for(4 * (3 - 5)), abs=0.04)
    assert cards["Oak"]["denied"]["mean"] == pytest.approx(0, abs=0.01)
    for card, worth in {"Star": 5, "Oak": 3, "Elm": 2, "Dud": 0}.items():
        assert cards[card]["forced"]["mean"] == pytest.approx(change_for(worth - 5), abs=0.04)
    assert results.cards.height == 4 * len(cards)

    findings = findings_of(results)
    assert findings["must_have_cards"] == ["Star"]
    assert findings["unwanted_cards"][0] == "Dud"
    assert "beside a must-have, so mend Star first" in results.verdict
    # The players pass up the coin in every turn, and that is an investment.
    assert "stalling" not in [*findings, *results.to_dict()["not_measured"]]
    ways = Report(results).text("ways-to-win")
    assert "They depend most on Star" in ways
    assert "takes Oak" in ways
    assert "one way to win" in ways


def test_cards_that_differ_only_in_name_raise_no_finding():
    names = ["Ash", "Oak", "Elm", "Yew"]
    results = market_of(dict.fromkeys(names, 3))
    told = results.to_dict()
    doubts = {*findings_of(results), *told["unsure"], *told["not_measured"]}
    assert not doubts & {"must_have_cards", "unwanted_cards"}
    assert not any({*names} & {*subjects} for subjects in findings_of(results).values())


def test_a_card_with_an_equal_is_no_must_have():
    results = market_of({"Star": 5, "Moon": 5, "Dud": 0})
    assert findings_of(results).get("must_have_cards") is None
    assert findings_of(results)["unwanted_cards"] == ["Dud"]


def test_of_hundreds_of_cards_only_those_that_fit_the_budget_are_tested(monkeypatch):
    monkeypatch.setattr(card_table, "WORK_OF_EXPERIMENTS", card_table.WORK_OF_EXPERIMENTS * 2)
    results = market_of({f"Card {n}": 9 if n == 170 else 2 for n in range(200)})
    cards = results.to_dict()["cards"]
    tested = [each["card"] for each in cards if each["denied"]["mean"] is not None]
    assert len(cards) == 200
    assert "Card 170" in tested
    assert len(tested) < 100
    assert "had no experiment" in Report(results).text("card-table")


def test_the_table_is_the_same_on_any_threads_and_after_an_interruption(monkeypatch):
    whole = assay.run(MARKET, threads=3, **BRIEF).to_dict()["cards"]

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(run, "card_table", interrupt)
        with pytest.raises(KeyboardInterrupt, match="assay resume"):
            assay.run(MARKET, **BRIEF)
    assert "Not measured without a card table" in assay.load(2).verdict
    assert assay.resume(2, threads=1).to_dict()["cards"] == whole


def test_only_enough_games_of_trained_players_get_a_table():
    assert "cards" not in assay.run(MARKET, players="greedy", games=1000).to_dict()
    assert "cards" not in assay.run(MARKET, **BRIEF | {"games": FEWEST_DEALS - 1}).to_dict()


@pytest.mark.usefixtures("brief_training")
@pytest.mark.parametrize(
    ("game", "move", "card"), [("casino", "use", "O"), ("uranium", "build", "U")]
)
def test_a_built_in_game_has_a_table_and_no_faults_of_taking(game, move, card):
    told = assay.run(game, games=1000).to_dict()
    (row,) = (each for each in told["cards"] if (each["move"], each["card"]) == (move, card))
    assert row["denied"]["high"] < -0.1
    assert "must_have_cards" not in str(told)
