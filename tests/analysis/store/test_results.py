"""SQL over the views agrees with the counters, for bots' games and for a sheet of them."""

import csv
import json
from pathlib import Path

import polars as pl
import pytest

import assay
from analysis.store.database import Database
from assay.runner import baselines
from sim.model.totals import WHOLE_WIN
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import query, results_of

pytestmark = pytest.mark.usefixtures("folder")

GAMES = EXAMPLES | {"saboteur": str(Path(__file__).parents[2] / "games" / "saboteur.py")}
CASES = {
    "whist": {},
    "coop": {"seats": [1, 3]},
    "duel": {},
    "saboteur": {"seats": [3, 5], "length": [3]},
}
SEATS = f"""
    WITH s AS (
        SELECT seat_results.*, round(win_share * {WHOLE_WIN})::INTEGER AS won,
            list_position(team_names ->> '$[*]', team) - 1 AS t,
            list_position(faction_names ->> '$[*]', faction) - 1 AS f
        FROM seat_results JOIN arms USING (run, arm)
    ), rivals AS (
        SELECT run, arm, a.f || ':' || b.f AS key, a.won AS first_won, b.won AS second_won
        FROM s AS a JOIN s AS b USING (run, arm, game) WHERE a.seat < b.seat
    )"""
# For each counter, a row for each thing that it counts: the run, the arm, the key and the count.
COUNTED = {
    "games": "SELECT run, arm, '', 1 FROM games",
    "decided_games": "SELECT run, arm, '', 1 FROM games WHERE result = 'won'",
    "draws": "SELECT run, arm, '', 1 FROM games WHERE result = 'drawn'",
    "lost_games": "SELECT run, arm, '', 1 FROM games WHERE result = 'lost by all'",
    "winner_sets": """
        SELECT run, arm, sum((result != 'lost')::INTEGER << seat), 1
        FROM s GROUP BY run, arm, game""",
    "seat_wins": "SELECT run, arm, seat, won FROM s",
    "seat_points": "SELECT run, arm, seat, score FROM s",
    "team_wins": "SELECT run, arm, t, any_value(won) FROM s GROUP BY run, arm, game, t",
    "team_seats": "SELECT run, arm, t || ':' || seat, 1 FROM s",
    "team_seat_wins": "SELECT run, arm, t || ':' || seat, won FROM s",
    "faction_seats": "SELECT run, arm, f || ':' || seat, 1 FROM s",
    "faction_seat_wins": "SELECT run, arm, f || ':' || seat, won FROM s",
    "matchup_games": "SELECT run, arm, key, 1 FROM rivals",
    "matchup_first_wins": "SELECT run, arm, key, first_won FROM rivals",
    "matchup_second_wins": "SELECT run, arm, key, second_won FROM rivals",
}
BY_ORDER = {name for name in COUNTED if "seat" in name or "matchup" in name} | {"winner_sets"}


@pytest.fixture(autouse=True)
def _few_baselines(monkeypatch):
    monkeypatch.setattr(baselines, "BASELINES", ("random",))
    monkeypatch.setattr(baselines, "MOST_GAMES", 100)


def played(game, games=200, players="greedy"):
    return assay.run(GAMES[game], vary=CASES[game], players=players, games=games, seed=2)


def counters(run, names=tuple(COUNTED)):
    rows = query(f"SELECT counter, arm, key, total FROM totals WHERE run = {run} AND total != 0")
    return {(name, arm, key): total for name, arm, key, total in rows if name in names}


def by_sql(run):
    parts = " UNION ALL ".join(
        f"SELECT '{name}' AS name, run, arm, key::TEXT AS key, n "
        f"FROM ({sql}) AS _(run, arm, key, n)"
        for name, sql in COUNTED.items()
    )
    rows = query(f"""{SEATS} SELECT name, arm, key, sum(n) FROM ({parts})
        WHERE run = {run} AND key IS NOT NULL GROUP BY ALL HAVING sum(n) != 0""")
    return {(name, arm, key): total for name, arm, key, total in rows}


def recorded(game, without=()):
    """Record run 1 from a sheet with a row for each player, which lacks some columns."""
    sheet = assay.sql("""
        SELECT arm * 1000 + game AS game, 'P' || seat AS player, seats, seat + 1 AS seat, team,
            faction, score, s.result != 'lost' AS win, if(seat = 0, turns, NULL) AS turns
        FROM seat_results AS s JOIN games USING (run, arm, game) JOIN arms USING (run, arm)
        WHERE run = 1 ORDER BY game, seat DESC""")
    sheet.drop(without).write_csv("sheet.csv")
    return assay.record("sheet.csv", like=GAMES[game])


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("whist", {"team_wins", "team_seat_wins"}),
        ("coop", {"decided_games", "lost_games"}),
        ("duel", {"draws", "faction_seat_wins", "matchup_second_wins"}),
        ("saboteur", {"team_wins", "team_seat_wins"}),
    ],
)
@pytest.mark.slow
def test_the_views_and_a_score_sheet_give_the_counters_of_a_run(game, expected):
    played(game)
    counted = counters(1)
    assert expected <= {name for name, *_ in counted}
    assert by_sql(1) == counted

    recorded(game)
    noted = (*COUNTED, "margin", "won_on_score", "turns", "extra_turns", "partner_wins")
    assert counters(2, noted) == counters(1, noted)
    facts = "SELECT arm, winners, result, winning_team, teams, factions, scores FROM games"
    assert query(f"{facts} WHERE run = 2 ORDER BY arm, game") == query(
        f"{facts} WHERE run = 1 ORDER BY arm, game"
    )


def test_a_teams_win_is_no_draw_and_names_the_team():
    played("saboteur")
    results = query("SELECT DISTINCT result, winning_team, winner IS NULL FROM games ORDER BY ALL")
    assert results == [("won", "miners", True), ("won", "saboteur", False)]
    assert query("""
        SELECT DISTINCT (team = winning_team) = (s.result = 'won')
        FROM seat_results AS s JOIN games USING (run, arm, game)""") == [(True,)]


def test_a_seats_strategy_follows_the_rotation():
    played("duel", players="random,greedy")
    wins = query(f"""SELECT round(sum(win_share) * {WHOLE_WIN}) FROM seat_results
        GROUP BY strategy ORDER BY strategy DESC""")
    assert wins == query("SELECT total FROM totals WHERE counter = 'place_wins' ORDER BY key")


@pytest.mark.parametrize(
    ("game", "column", "unknown"),
    [
        ("whist", "seat", {*BY_ORDER, "team_wins"}),
        ("duel", "seat", BY_ORDER),
        ("duel", "faction", {name for name in COUNTED if "faction" in name or "matchup" in name}),
        ("saboteur", "seat", BY_ORDER),
        ("saboteur", "team", {"team_wins", "team_seats", "team_seat_wins"}),
        ("coop", "score", {"seat_points"}),
    ],
)
@pytest.mark.slow
def test_what_a_sheet_lacks_is_not_counted_and_the_rest_is(game, column, unknown):
    played(game, 30)
    recorded(game, [column])
    assert counters(2) == counters(1, COUNTED.keys() - unknown)
    results = "SELECT arm, result FROM games WHERE run = {} ORDER BY arm, game"
    assert query(results.format(2)) == query(results.format(1))
    if column in ("team", "faction"):
        names = "SELECT DISTINCT winning_team, teams, factions FROM games WHERE run = 2"
        assert query(names) == [(None, None, None)]


def test_a_faction_that_the_design_does_not_deal_is_refused():
    Path("sheet.csv").write_text("Faction 1,Faction 2,Winner\nraider,vampire,1")
    with pytest.raises(assay.InputError, match=r"Game 1 .* 'vampire'.* --set faction=all"):
        assay.record("sheet.csv", like=GAMES["duel"], set={"faction": "raider+knight"})


@pytest.mark.parametrize(
    ("game", "added"),
    [
        ("whist", ["result", "winning_team", "teams"]),
        ("coop", ["result"]),
        ("duel", ["result", "factions"]),
    ],
)
def test_an_export_has_the_columns_that_its_game_can_fill(game, added):
    frame = played(game, 5).games
    assert frame.columns[frame.columns.index("scores") + 1 :] == added
    files = {file.stem: file for file in assay.export()}
    assert pl.read_parquet(files["games"]).equals(frame)
    assert ("seat_results" in files) == (game != "coop")
    (file,) = assay.export(output="seats.csv", tables="seat_results")
    with file.open(encoding="utf-8") as rows:
        results = [row["result"] for row in csv.DictReader(rows)]
    assert [(each,) for each in results] == query(
        "SELECT result FROM seat_results ORDER BY arm, game, seat"
    )


def test_names_stay_text_in_an_export():
    assay.run(GAMES["duel"], set={"faction": "raider"}, games=1, players="random")
    with Database("assay.duckdb").writing() as connection:
        connection.execute("UPDATE arms SET faction_names = to_json(['=1+1', 'b', 'c'])")
    files = {file.stem: pl.read_csv(file) for file in assay.export(format="csv")}
    assert files["seat_results"]["faction"].to_list() == ["'=1+1"] * 2
    assert json.loads(files["games"]["factions"].item()) == ["=1+1"] * 2


@pytest.mark.parametrize("game", ["duel", "saboteur"])
def test_a_resumed_run_is_an_unbroken_one_and_outlasts_a_deletion(game):
    played(game, 10)
    assay.resume(1, games=30)
    played(game, 30)
    whole = results_of(2)
    assay.delete(2)
    assert results_of(1) == whole
    assert query("SELECT DISTINCT run FROM seat_results") == [(1,)]


def test_team_scores_give_the_margin_and_the_first_player_gives_the_teams_wins():
    Path("sheet.csv").write_text(
        "Team 1,Team 2,Team 1 score,Team 2 score,First player\n"
        "A & C,B & D,3,2,A\nA & C,B & D,1,4,B\nA & C,B & D,0,5,"
    )
    results = assay.record("sheet.csv", like=GAMES["whist"])
    told = results.to_dict()
    (arm,) = told["arms"]
    assert [team["mean"] for team in arm["team_wins"]] == [1, 0]
    assert (arm["metrics"]["margin"]["mean"], arm["metrics"]["draw_rate"]["mean"]) == (3, 0)
    figures = told["testers"]["figures"]
    assert (figures["margin"]["mean"], figures["best_score"]["mean"]) == (3, 4)
    page = results.report().read_text(encoding="utf-8")
    assert "B (team 1), C (team 2)" in page
    assert "team 1: 4, team 2: 1" in page


def test_a_secret_teams_share_is_of_the_games_whose_teams_were_noted():
    Path("sheet.csv").write_text(
        "Players,Saboteur,Winner,First player\nA/B/C,A,A,\nA/B/C,A,miners,B\nA/B/C,,B & C,C"
    )
    (arm,) = assay.record("sheet.csv", like=GAMES["saboteur"]).to_dict()["arms"]
    assert [team["mean"] for team in arm["team_wins"]] == [0.5, 0.5]
