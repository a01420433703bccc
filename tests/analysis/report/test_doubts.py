"""A fault that is unsure, or was not measured, is never an all-clear."""

import pytest

import assay
from analysis.report.advice import say_remedy
from analysis.report.faults import SWINGY_CARDS
from analysis.report.summary import in_brief
from sim.model.advice import Remedy
from tests.helpers import made_up
from tests.helpers.reports import fair_casino

OF_TRAINED_PLAYERS = ["runaway_leader", "one_line", "stalling"]


def play(games, players="greedy", **flags):
    return assay.run("casino", players=players, games=games, log_moves=0, **flags)


def test_an_unsure_fault_past_its_limit_is_in_the_chart_and_marked(folder):
    idle = play(1000).arms["dry_turn_rate"].item()
    results = assay.load(thresholds={"dry_turns": idle / 1.005})
    told = results.to_dict()
    assert "idle_turns" in told["unsure"]
    assert "idle_turns" not in [finding["id"] for finding in told["findings"]]
    picture = results._review.picture
    bars = {row.label: row.bars[0] for row in picture.rows}
    assert bars["Idle turns"].text == "1.0×, unsure"
    assert bars["Idle turns"].length > picture.mark
    assert bars["Unfamiliar substances"].text == "1.6×"
    assert "1.0×, unsure" in results.report().read_text(encoding="utf-8")


def test_a_comparison_with_a_short_run_says_what_was_not_measured(folder):
    found = [finding["id"] for finding in play(1000).to_dict()["findings"]]
    play(150)
    compared = assay.compare(1, 2)
    told = compared.to_dict()
    assert "dead_cards" in found
    assert {*found, *OF_TRAINED_PLAYERS} <= set(told["not_measured"])
    assert not {"seat_bias", "many_draws", "dominant_rule"} & set(told["not_measured"])
    changes = told["versions"][1]["findings"]
    assert {(each["result"], each["after"]) for each in changes} == {("not measured", None)}
    page = compared.report().read_text(encoding="utf-8")
    for text in (in_brief(compared._review), compared.verdict, page):
        assert "Not measured in only 150 games: “dead cards”, “swingy cards”" in text
    assert "Not compared, for lack of a measurement:" in assay.compare(2, 1).verdict


@pytest.mark.parametrize(
    ("games", "claim"),
    [(400, "though it may worsen “seat bias”"), (20_000, "and no measured fault gets worse")],
)
def test_no_harm_is_claimed_only_where_the_intervals_rule_it_out(folder, games, claim):
    play(games, set=fair_casino("Ne", **{"count.Ne": 2}, hand_size=3, table_cards=2))
    play(games, set=fair_casino(hand_size=3, table_cards=2))
    headline = assay.compare(1, 2)._review.headline
    assert headline.startswith("Against run 1, run 2 fixes “dead cards”")
    assert claim in headline


def test_swingy_cards_are_looked_for_only_where_cards_are_dealt(folder):
    game = made_up.game_with("seats=2")
    for copies, is_dealt in [({"0:Low": 100}, True), ({"0:Low": 0}, False)]:
        figures = made_up.figures_of(game, opening_copies=copies)
        measured = made_up.measured(SWINGY_CARDS, figures)
        assert (bool(measured.unmeasured), measured.is_clear) == (is_dealt, not is_dealt)
    assert made_up.measured(SWINGY_CARDS, made_up.figures_of(game, games=0, deals=0)).unmeasured


CHECKED = {"may_worsen": [], "not_measured": [], "duller": []}


@pytest.mark.parametrize(
    ("checks", "claim"),
    [
        ({"may_worsen": [], "not_measured": []}, "and no other fault gets worse"),
        ({"may_worsen": [], "not_measured": ["stalling"]}, "and no measured fault gets worse"),
        ({"may_worsen": ["seat_bias"], "not_measured": []}, "though it may worsen “seat bias”"),
        (CHECKED, "and nothing gets worse"),
        (CHECKED | {"not_measured": ["stalling"]}, "and nothing that was measured gets worse"),
        (CHECKED | {"may_be_duller": ["fewer comebacks"]}, "though it may give fewer comebacks"),
        (CHECKED | {"duller": ["fewer comebacks"]}, "but gives fewer comebacks"),
        ({}, "and no other fault was seen to get worse"),  # as the first release stored it
    ],
)
def test_advice_claims_only_what_it_checked(checks, claim):
    effect = {"finding": "dead_cards", "before": 2, "after": 0.5, "result": "fixes"}
    change = {"arm": 0, "set": {"count.Ne": 0}, "action": "Take Ne out", "games": 1000}
    remedy = Remedy(**effect, **change, **checks, side_effects=[], benefits=[], turns=(9, 9))
    assert say_remedy(remedy, {"seat_bias": "Seat bias"}) == f"Take Ne out: that fixes it, {claim}."
