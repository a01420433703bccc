"""An arm's verdict over its players, and what a report says and raises after it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis.report.arms import ReportArm
from analysis.report.difficulty import TOO_EASY, TOO_HARD
from analysis.report.faults import SWINGY_CARDS, WITH_BEATEN_PLAYERS
from analysis.report.sections.card_table import MUST_HAVE_CARDS
from analysis.report.sections.factions import UNFAIR_MATCHUP
from analysis.report.sections.fairness import MANY_DRAWS, SEAT_BIAS
from analysis.report.strength import beaten_warnings, have_learned, strength_sentences
from analysis.stats.challenges import challenge_of_players
from analysis.stats.estimates import Estimate
from analysis.stats.tables import as_json
from sim.model.knowledge import BEST_RESPONSE, SEARCH, TREE_SEARCH, Challenge
from sim.model.totals import WHOLE_WIN
from tests.helpers.made_up import (
    HOLDS,
    challenged,
    figures_of,
    game_with,
    measured,
    run_of,
    seat_wins,
    share,
)
from tests.helpers.own_games import toy

pytestmark = pytest.mark.usefixtures("folder")

BEATEN = challenged(0.7)


@pytest.mark.parametrize(
    ("wins", "reach", "verdict", "is_sure"),
    [
        ((0.5, 0.51, 0.49, 0.52), 0.01, "holds", True),
        ((0.7, 0.6, 0.8, 0.5), 0.01, "beaten", False),
        ((0.58, 0.5, 0.5, 0.5), 0.01, "holds", False),  # only one was beaten
        ((0.57, 0.57, 0.57, 0.57), 0.06, "beaten", False),  # sure only of all together
        ((0.53, 0.53, 0.53, 0.53), 0.1, "holds", False),  # too few games to tell
        ((0.2, 0.2, 0.2, 0.2), 0.01, "holds", False),  # too weak a challenger to tell
    ],
)
def test_players_are_beaten_if_the_average_one_is(wins, reach, verdict, is_sure):
    records = [challenged(each, reach=reach) for each in wins]
    run = run_of(figures_of(game_with("seats=2"), "trained", records))
    told = as_json(run)["arms"][0]["challenge"]
    assert told.keys() == {"by", "wins", "fair", "verdict"}
    assert (told["by"], told["fair"], told["verdict"]) == ("best response", 0.5, verdict)
    assert told["wins"]["mean"] == pytest.approx(np.mean(wins))
    by_players = 3.182 * np.std(wins, ddof=1) / 2
    assert np.mean(wins) - told["wins"]["low"] == pytest.approx(max(by_players, reach / 2), 1e-3)
    assert have_learned(run) == is_sure
    assert bool(list(beaten_warnings(run))) == (verdict == "beaten")
    assert len(strength_sentences(run)) == (0 if verdict == "beaten" else 1 if is_sure else 2)


def test_sound_players_are_very_seldom_beaten_by_the_luck_of_several_challengers():
    rng, error, names = np.random.default_rng(0), 0.05, (BEST_RESPONSE, SEARCH, TREE_SEARCH)

    def record():
        records = (challenged(rng.normal(0.5, error), reach=1.96 * error, by=by) for by in names)
        return Challenge(matches=[each.best for each in records])

    arms = [challenge_of_players([record() for _ in range(4)]) for _ in range(500)]
    assert sum(arm.is_beaten for arm in arms) <= 4
    # The best of three for each player would be 4.2 points too high.
    assert np.mean([arm.edge for arm in arms]) < 0.025


@pytest.mark.parametrize(
    ("players", "flag"),
    [
        ("trained", "--players 'trained[effort=4]'"),
        ("trained[effort=1,simulations=8]", "--players 'trained[effort=4,simulations=8]'"),
        ("trained random", "--players 'trained[effort=4],random'"),
    ],
)
def test_the_warning_says_by_whom_by_how_much_and_what_to_type(players, flag):
    (warning,) = beaten_warnings(run_of(figures_of(game_with("seats=2"), players, [BEATEN])))
    assert "trained against them wins 70% of games, where 50% would be fair" in warning
    assert "20 points more" in warning
    assert f"`{flag}`" in warning


@pytest.mark.parametrize(
    ("wins", "of_player", "of_challenger", "subjects"),
    [
        ((61, 39), (0.35, 0.25), (0.75, 0.65), []),  # the challenger wins from either seat
        ((61, 39), (0.505, 0.2), (0.8, 0.495), []),
        ((80, 20), (0.7, 0.1), (0.9, 0.3), ["1st seat", "2nd seat"]),
        ((42, 42, 16), (0.3, 0.3, 0.1), (0.5, 0.5, 0.25), ["3rd seat"]),
        ((61, 39), (), (), []),
    ],
)
def test_a_seat_must_keep_its_edge_against_the_challenger(wins, of_player, of_challenger, subjects):
    details = {"player_by_seat": of_player, "challenger_by_seat": of_challenger}
    record = challenged(0.7, **{key: list(map(share, each)) for key, each in details.items()})
    game, counters = game_with(f"seats={len(wins)}"), {"seat_wins": seat_wins(*wins)}
    assert measured(SEAT_BIAS, figures_of(game, "trained", [HOLDS], **counters)).is_sure
    measurement = measured(SEAT_BIAS, figures_of(game, "trained", [record], **counters))
    assert sorted(measurement.subjects) == subjects
    assert measurement.unmeasured == ("" if subjects else WITH_BEATEN_PLAYERS)


def test_a_faction_must_keep_its_edge_against_the_challenger():
    won = {"0:1": 80, "1:0": 20, "0:2": 75, "2:0": 25, "1:2": 50, "2:1": 50}
    figures = figures_of(
        game_with("seats=2", 'side = Factions("a", "b", "c")'),
        "trained",
        [challenged(0.7, player_by_matchup={"a+b": share(0.45), "a+c": share(0.7)})],
        matchup_games=dict.fromkeys(won, 100),
        matchup_first_wins={key: wins * WHOLE_WIN for key, wins in won.items()},
        matchup_second_wins={key: (100 - wins) * WHOLE_WIN for key, wins in won.items()},
    )
    assert measured(UNFAIR_MATCHUP, figures).clause == "a beats c in 75% of games."


@pytest.mark.parametrize(("worth", "survives"), [(0.15, False), (0.25, True), (-0.25, True)])
def test_a_cards_effect_must_be_larger_than_the_challengers_edge(worth, survives):
    figures = figures_of(game_with("seats=2"), "trained", [BEATEN])
    vars(figures)["card_worth"] = {"Ace": Estimate(worth, worth - 0.01, worth + 0.01)}
    run = run_of(figures)
    assert SWINGY_CARDS.severities(ReportArm(run, figures))["Ace"].is_above(1)
    fault = replace(SWINGY_CARDS, applies=lambda arm: True)
    assert fault.read(run, figures).is_sure == survives


@pytest.mark.parametrize("draws", [0, 90])
def test_other_faults_are_neither_raised_nor_ruled_out(draws):
    figures = figures_of(game_with("seats=2"), "trained", [BEATEN], draws=draws)
    assert measured(MANY_DRAWS, figures).unmeasured == WITH_BEATEN_PLAYERS
    assert MANY_DRAWS.measure(run_of(figures), figures).is_sure == bool(draws)


@pytest.mark.parametrize(
    ("fault", "won", "record", "is_raised"),
    [
        (TOO_EASY, 99, challenged(1, fair=0.9), True),
        (TOO_HARD, 1, challenged(0.01, fair=0.01), True),
        (TOO_HARD, 1, challenged(0.6, fair=0.01), False),
        (TOO_HARD, 1, None, False),
    ],
)
def test_a_game_is_too_hard_only_if_the_challenger_finds_it_so(fault, won, record, is_raised):
    figures = figures_of(game_with("seats=2, teams=1"), "trained", [record], decided_games=won)
    assert measured(fault, figures).is_sure == is_raised


@pytest.mark.parametrize(("won", "verdict"), [(53, "holds"), (60, "beaten")])
def test_a_bot_that_wins_in_the_runs_own_games_is_a_challenger(won, verdict):
    Path("bot.py").write_text("def choose(view, moves, params, rng):\n    return 0\n")
    game = game_with("seats=2")
    counters = {"games": 200, "place_wins": seat_wins(2 * won, 200 - 2 * won)}
    run = run_of(figures_of(game, "trained"), figures_of(game, "bot.py trained", **counters))
    told = as_json(run)["arms"][0]["challenge"]
    assert (told["verdict"], told["by"] == "bot.py") == (verdict, won == 60)


@pytest.mark.parametrize("record", [HOLDS, BEATEN])
def test_a_challenge_under_other_rules_can_only_count_against_a_player(record):
    run = run_of(figures_of(game_with("seats=2"), "trained", [record], digest="other"))
    assert "challenge" not in as_json(run)["arms"][0]
    assert not have_learned(run)
    assert run.has_beaten_players == (record is BEATEN)


@pytest.mark.parametrize(
    ("usual", "other", "is_named"),
    [
        ("trained", "trained[effort=0.3]", False),
        ("trained[effort=2]", "trained[effort=1e-2]", False),
        ("trained[simulations=8]", "trained[effort=0.3,simulations=8]", False),
        ("trained", "trained[effort=0.3,simulations=8]", True),
        ("trained", "greedy", True),
    ],
)
def test_under_other_rules_another_effort_is_a_detail(usual, other, is_named):
    def figures_in(variant_name, players):
        figures = figures_of(game_with("seats=2"), players)
        arm = replace(figures.arm, variant_name=variant_name, varied={"size": 3})
        return replace(figures, arm=arm)

    arms = figures_in("as it is", usual), figures_in("another reading", other)
    assert run_of(*arms).setting(arms[1]) == "another reading" + f", {other} players" * is_named


@pytest.mark.parametrize(("gain", "is_said"), [(8, True), (0, False)])
def test_a_card_that_it_pays_to_force_is_said_to_be_overlooked(gain, is_said):
    def of_card(count):
        return {"take:Star": count}

    table = dict.fromkeys(
        ["table_offers", "table_games_offered", "table_games_tested"], of_card(100)
    )
    table |= dict.fromkeys(["table_takes", "table_takes_kept"], of_card(10))
    table |= {"table_games": 100, "table_wins": 50 * WHOLE_WIN}
    arm = figures_of(toy(), "trained", table_forced=of_card(gain * WHOLE_WIN), **table)
    assert ("made to take Star" in " ".join(strength_sentences(run_of(arm)))) is is_said
    assert measured(MUST_HAVE_CARDS, arm).is_clear is not is_said
