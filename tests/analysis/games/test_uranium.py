"""Uranium's report sections: figures against the stored moves, planted faults, and odd runs."""

from collections import Counter

import pytest

import assay
from analysis.stats.estimates import figure, percent
from tests.helpers.reports import Report
from tests.helpers.uranium import write_full_board

GAMES = 400
WINNING_BUILDS = "FROM moves JOIN games USING (game) WHERE move = 'build' AND seat = winner"


@pytest.fixture
def play(folder):
    def run(games=1000, players="greedy", **flags):
        return Report(assay.run("uranium", players=players, games=games, log_moves=0, **flags))

    return run


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """Every move of a game in which players get stuck and pawns run out."""
    database = tmp_path_factory.mktemp("logged") / "runs.duckdb"
    settings = {"seats": 3, "stars_per_side": 1}
    return Report(
        assay.run(
            "uranium", set=settings, players="greedy", games=GAMES, log_moves="all", db=database
        )
    )


def test_atom_counters_agree_with_the_moves(logged):
    from_moves = logged.rows("""
        SELECT subject, count(*), count(*) FILTER (seat = winner), avg((turn - 1) // 3 + 1)
        FROM moves JOIN games USING (game) WHERE move = 'build' GROUP BY ALL ORDER BY ALL""")
    counted = logged.rows("SELECT * EXCLUDE (run, arm) FROM atoms ORDER BY ALL")
    assert [row[:3] for row in counted] == [row[:3] for row in from_moves]
    assert [row[3] for row in counted] == pytest.approx([row[3] for row in from_moves])

    often, when = (logged.exhibits[name].values for name in ("atoms-built-0", "atoms-when-0"))
    for atom, builds, _, mean_round in from_moves:
        assert often[atom].mean == pytest.approx(builds / GAMES)
        assert when[atom].mean == pytest.approx(mean_round)
    never = [atom for atom, share in often.items() if share is None]
    assert len(never) == 92 - len(from_moves) > 0
    assert f"Never built in 400 games: {never[0]}" in logged.text("atoms")


def test_the_race_agrees_with_the_games(logged):
    rounds = logged.one("SELECT avg((turns - 1) // 3 + 1) FROM games WHERE ending = 'goal'")
    first_seat = logged.one("SELECT avg(list_contains(winners, 0)::INT / len(winners)) FROM games")
    assert f"3 players build U in round {figure(rounds)} on average" in logged.text("race")
    assert f"The seats win {percent(first_seat)}," in logged.text("race")
    (curve,) = logged.exhibits["goal-rounds"].series
    by_round_8 = logged.one("SELECT avg((turns <= 24 AND ending = 'goal')::INT) FROM games")
    assert curve.values[curve.x.index(8)].mean == pytest.approx(by_round_8)


def test_the_route_and_stars_agree_with_the_moves(logged):
    period = {
        atom["element"]: atom["period"]
        for atom in logged.review.figures.focus[0].arm.variant.components["board"]
    }
    query = f"SELECT list(subject ORDER BY step) {WINNING_BUILDS} GROUP BY game"
    routes = [route for (route,) in logged.rows(query)]
    chart = logged.exhibits["route-0"]
    second_in_row_3 = sum(period[route[1]] == 3 for route in routes) / len(routes)
    assert chart.values[2][1] == pytest.approx(second_in_row_3)
    assert chart.values[-1][4] == pytest.approx(sum(len(r) == 5 for r in routes) / len(routes))
    text = logged.text("routes")
    assert f"builds {figure(sum(map(len, routes)) / len(routes))} atoms" in text
    assert f"begins with {Counter(route[0] for route in routes).most_common(1)[0][0]} " in text
    with_five = sum(any(period[atom] <= 2 for atom in route) for route in routes) / len(routes)
    assert f"a ×5 star in {percent(with_five)}" in text


def test_being_stuck_and_out_of_pawns_agree_with_the_moves(logged):
    stuck = logged.one("SELECT avg((options = 0)::INT) FROM moves")
    ran_out = logged.one("""
        SELECT count(DISTINCT game) FROM (
            SELECT game FROM moves WHERE move = 'build' AND subject != 'U'
            GROUP BY game, seat HAVING count(*) = 8)""")
    assert f"build nothing in {percent(stuck)} of turns" in logged.text("stuck")
    sentence = logged.findings["Pawns run out"].sentence
    assert f"last pawn in {percent(ran_out / GAMES)} of games" in sentence


def test_the_usual_game_has_no_swingy_card_and_enough_pawns(play):
    findings = play(5000).findings
    assert not {"Swingy cards", "Pawns run out", "Idle turns", "A short race"} & findings.keys()


def test_a_card_that_is_the_goal_is_named_swingy(play):
    findings = play(set={"protons.92": 4, "neutrons.73": 40}).findings
    assert "being dealt a proton 92 raises" in findings["Swingy cards"].sentence
    assert findings["Swingy cards"].measurement.subjects[0] == "92 protons"
    assert "A short race" in findings


def test_atoms_that_even_cards_cannot_make_are_named_unused(play):
    no_odd_cards = {f"{side}.{value}": 0 for side in ("protons", "neutrons") for value in (1, 3, 5)}
    report = play(10_000, set={**no_odd_cards, "max_turns": 30})
    assert int(report.findings["Unused atoms"].sentence.split()[2]) >= 46


@pytest.mark.slow
def test_each_set_of_rules_is_a_curve_over_the_number_of_players(play, open_page):
    vary = {"seats": [2, 4], "finish_round": [False, True], "tie_break": ["draw", "fewest_protons"]}
    report = play(300, vary=vary)
    curves = {series.name: series for series in report.exhibits["race-draws"].series}
    drawn = report.one("SELECT avg((winner IS NULL)::INT) FROM games WHERE arm = 6")
    assert len(curves) == 4
    assert curves["Finishing the round and no tie-break"].values[1].mean == pytest.approx(drawn)
    first_seat = report.one("SELECT avg((winner = 0)::INT) FROM games WHERE arm = 4")
    assert report.exhibits["first-seat"].series[0].values[1].mean == pytest.approx(4 * first_seat)
    with open_page(report.page, width=390) as page:
        page.click("#open-all")
        page.wait_for_function("!document.querySelector('.chart:not(:has(svg))')")


@pytest.mark.parametrize(
    ("games", "settings", "section", "says"),
    [
        (1, {}, "race", "With only 1 game,"),
        (300, {"max_turns": 1}, "routes", "Nobody built the goal."),
        (300, {"goal": "H"}, "routes", "most often begins with H "),
        (300, {"finish_round": True}, "race", "of games are drawn"),
    ],
)
@pytest.mark.slow
def test_odd_games_still_give_a_report(play, games, settings, section, says):
    assert says in play(games, set=settings).text(section)


def test_too_few_games_raise_nothing(play):
    report = play(50, set={"pawns": 1})
    assert all(finding.fault.is_basic for finding in report.review.findings)


def test_a_board_of_118_elements(play, folder):
    report = play(300, set={"board": str(write_full_board(folder)), "goal": "Og"})
    assert len(report.exhibits["atoms-built-0"].values) == 118
