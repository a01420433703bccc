"""Line-ups, goals and faults of games with teams or factions, on totals that are made up."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import assay
from analysis.games import default_thresholds
from analysis.report.difficulty import TOO_HARD, solo_standings
from analysis.report.sections.factions import UNFAIR_MATCHUP
from analysis.report.sections.fairness import MANY_DRAWS, SEAT_BIAS
from analysis.report.verdict import answers
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.stats.partners import undeclared_teams
from analysis.stats.scores import ScoreUse, score_use
from assay.design.designs import Design
from assay.design.grids import LineUp
from assay.design.plans import plan_study
from assay.design.studies import open_study
from assay.search.tuning.spec import open_spec
from sim.model.totals import BUCKETS, WHOLE_WIN
from tests.helpers.made_up import figures_of, game_with, measured, seat_wins

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    ("flags", "players", "seated"),
    [
        ("seats=4, teams=2", "g,r", "grgr"),
        ("seats=6, teams=3", "g,r", "grggrg"),
        ("seats=6, teams=3", "g,r,g,r,g,r", "grgrgr"),
        ("seats=1", None, "t"),
    ],
)
def test_a_short_line_up_fills_whole_teams(flags, players, seated):
    names = players and players.replace("r", "random").replace("g", "greedy")
    (arm,) = plan_study(open_study(game_with(flags), {"players": names})).arms
    assert "".join(name[0] for name in arm.strategy_names) == seated
    assert Design.of(arm, 0).arm.strategy_names == arm.strategy_names


@pytest.mark.parametrize(
    ("flags", "wins", "subjects"),
    [
        ("seats=4, teams=2", (50, 50, 50, 50), []),
        ("seats=4, teams=2", (56, 44, 56, 44), ["team 1", "team 2"]),
        ("seats=3, teams=2", (80, 20, 80), []),
        ("seats=2, teams=1", (10, 10), []),
    ],
)
def test_seat_bias_is_judged_between_equal_sides(flags, wins, subjects):
    measurement = measured(SEAT_BIAS, figures_of(game_with(flags), seat_wins=seat_wins(*wins)))
    assert sorted(measurement.subjects) == subjects
    assert measurement.is_clear != bool(subjects)


@pytest.mark.parametrize(("wins", "is_found"), [((30, 30), False), ((35, 25), True)])
def test_games_that_nobody_wins_lower_the_fair_share(wins, is_found):
    figures = figures_of(game_with("seats=2"), seat_wins=seat_wins(*wins), lost_games=40)
    measurement = measured(SEAT_BIAS, figures)
    assert measurement.is_sure == is_found
    assert "where 30% would be fair" in measurement.clause


@pytest.mark.parametrize(("wins", "subjects"), [((20, 60, 60), []), ((20, 70, 50), ["2nd", "3rd"])])
def test_only_the_seats_whose_secret_team_varies_are_compared(wins, subjects):
    game = game_with("seats=3, teams=2", "def team(game, seat):\n    return 0")
    teams = {"0:0": 100, "0:1": 50, "1:1": 50, "0:2": 50, "1:2": 50}
    measurement = measured(
        SEAT_BIAS, figures_of(game, seat_wins=seat_wins(*wins), team_seats=teams)
    )
    assert sorted(measurement.subjects) == [f"{seat} seat" for seat in subjects]


@pytest.mark.parametrize(
    ("counters", "is_undeclared"),
    [
        ({}, False),
        ({"seat_points": 5, "led_games": 60}, False),
        ({"seat_points": 5}, True),
        ({"declared_draws": 1}, True),
    ],
)
def test_rivals_who_always_draw_are_told_from_partners(counters, is_undeclared):
    drawn = {
        "draws": 100,
        "seat_wins": seat_wins(50, 50),
        "winner_sets": {3: 100},
        "seat_points": 0,
    }
    figures = figures_of(game_with("seats=2"), **drawn | counters)
    assert undeclared_teams(figures) == is_undeclared
    assert measured(MANY_DRAWS, figures).is_sure != is_undeclared


@pytest.mark.parametrize(
    ("counters", "use"),
    [
        ({}, ScoreUse.NO_SCORES),
        ({"seat_points": 9}, ScoreUse.SHOW_THE_LEAD),
        ({"seat_points": 9, "won_on_score": 90, "led_games": 99}, ScoreUse.SHOW_THE_LEAD),
        ({"seat_points": 9, "won_on_score": 50, "led_games": 99}, ScoreUse.DO_NOT_DECIDE),
        ({"seat_points": 9, "won_on_score": 100, "led_games": 0}, ScoreUse.COUNTED_AT_THE_END),
    ],
)
def test_what_the_scores_show(counters, use):
    assert score_use([figures_of(game_with("seats=2"), decided_games=100, **counters)]) is use


def test_a_game_is_not_too_hard_if_other_players_win_it():
    game = game_with("seats=2, teams=1")
    trained = figures_of(game, "trained", decided_games=2)
    assert measured(TOO_HARD, trained, figures_of(game, decided_games=1)).is_sure
    assert not measured(TOO_HARD, trained, figures_of(game, decided_games=40)).is_sure


@pytest.mark.parametrize("dry_decisions", [5, 10])
def test_greed_makes_no_weaker_player_where_no_move_offers_points(dry_decisions):
    figures = figures_of(game_with("seats=2"), decisions=10, dry_decisions=dry_decisions)
    line_up = LineUp(("trained", "trained[greed=1]")).seated(figures.arm.variant)
    figures = replace(figures, arm=replace(figures.arm, strategies=line_up))
    *_, skill = answers(RunFigures([figures], default_thresholds()))
    assert (skill.lean == "not measured") == (dry_decisions == 10)
    assert "greed=1" not in " ".join(skill.remarks)


def test_unfair_matchups_add_up():
    game = game_with("seats=2", 'side = Factions("a", "b", "c")')
    won = {"0:1": 80, "1:0": 20, "0:2": 70, "2:0": 30, "1:2": 50, "2:1": 50}
    figures = figures_of(
        game,
        matchup_games=dict.fromkeys(won, 100),
        matchup_first_wins={key: wins * WHOLE_WIN for key, wins in won.items()},
        matchup_second_wins={key: (100 - wins) * WHOLE_WIN for key, wins in won.items()},
    )
    measurement = measured(UNFAIR_MATCHUP, figures)
    assert measurement.severity == pytest.approx(1 + (3 - 1) + (2 - 1))
    assert measurement.clause == "a beats b in 80% of games. Also unfair: a against c (70%)."


def test_a_tournament_for_one_seat_and_for_two_tells_of_both():
    flags = {"tournament": ["greedy", "random"], "vary": {"seats": [1, 2]}}
    plan = plan_study(open_study(game_with("seats=(1, 2)"), flags))
    assert [arm.strategy_names for arm in plan.arms] == [
        ["greedy"],
        ["random"],
        ["greedy", "random"],
    ]
    totals = figures_of("toy.py", decided_games=30).totals
    run = RunFigures([ArmFigures(arm, totals) for arm in plan.arms], default_thresholds(), [""])
    assert [len(tournament.tables) for tournament in run.tournaments] == [1]
    (sentence,) = solo_standings(run)
    assert sentence == "With 1 player, greedy players win 30% of games and random players 30%."


@pytest.mark.parametrize("games", [1, 8])
def test_matchups_at_the_limit_are_seldom_called_unfair_however_many(games):
    factions, rng = range(6), np.random.default_rng(0)
    game = game_with("seats=2", f"side = Factions{tuple(f'f{n}' for n in factions)}")

    def unfair(edge):
        """The lower number wins 60% of games, and faction 0 against 1 that much more."""
        pairs = [(a, b) for a, b in product(factions, factions) if a != b]
        edges = {(a, b): np.sign(b - a) * (0.1 + edge * (a + b == 1)) for a, b in pairs}
        won = {f"{a}:{b}": rng.binomial(games, 0.5 + edges[a, b], BUCKETS) for a, b in pairs}
        figures = figures_of(
            game,
            matchup_games=dict.fromkeys(won, games),
            matchup_first_wins={key: wins * WHOLE_WIN for key, wins in won.items()},
            matchup_second_wins={key: (games - wins) * WHOLE_WIN for key, wins in won.items()},
        )
        return measured(UNFAIR_MATCHUP, figures).subjects

    assert sum(bool(unfair(0)) for _ in range(40)) <= 3
    assert unfair(0.15) == ["f0", "f1"]


@pytest.mark.parametrize(
    ("flags", "goal", "outcome"),
    [
        ("seats=4, teams=2", 'seat_wins.within = "2%"', (0.48, 0.52)),
        ("seats=3, teams=2", 'team_wins.within = "5%"', (0.45, 0.55)),
        ("seats=3, teams=2", 'seat_wins.within = "2%"', "no even share"),
        ("seats=4, teams=2", 'team_wins = { team = "spies", min = 0.4 }', "team 'spies'"),
        ("seats=2, teams=1", "seat_wins.min = 0.4", "aim at win_rate"),
        ("seats=(1, 2)", "win_rate.min = 0.4", "Put seats = 1"),
        ("seats=2", "win_rate.min = 0.4", "figure 'win_rate'"),
    ],
)
def test_goals_follow_the_sides(flags, goal, outcome):
    Path("goals.toml").write_text(f'game = "{game_with(flags)}"\ngoals.{goal}\nchange.size = "1:3"')
    if isinstance(outcome, str):
        with pytest.raises(assay.InputError, match=outcome):
            open_spec("goals.toml")
    else:
        (read,) = open_spec("goals.toml").goals
        assert (read.low, read.high) == pytest.approx(outcome)
