"""`assay replay` in the terminal and as JSON."""

import json
import shutil
from pathlib import Path

import duckdb
import pytest

import assay
from sim.games.casino.formulas import with_subscripts
from tests.helpers.games import just_dealt

RUNS = {
    "casino": {"cards_per_turn": "any", "upgrade_steals": True, "substances": "school"},
    "uranium": {"hand_size": 3, "goal": "Fe", "swap": "always"},
}
PILES = {"casino": {"deck"}, "uranium": {"protons", "neutrons"}}
KEYS = {"game_name", "game", "rules", "strategies", "moves", "scores", "winner", "ending", "turns"}
LOGGED, UNLOGGED = 1, 2


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    """For each game, the same run with its moves stored and without."""
    paths = {game: tmp_path_factory.mktemp(game) / "runs.duckdb" for game in RUNS}
    for game, settings in RUNS.items():
        for logged in ("all", 0):
            run = {"players": "greedy,random,greedy", "games": 9, "seed": 5, "log_moves": logged}
            assay.run(game, set=settings, db=paths[game], **run)
    return paths


def replayed(cli, db, run, games):
    lines = cli("replay", run, "--game", games, "--json", "--db", db).stdout.splitlines()
    return list(map(json.loads, lines))


@pytest.mark.parametrize("game", RUNS)
def test_json_is_a_legal_game_under_the_plain_rules(cli, databases, game):
    records = replayed(cli, databases[game], LOGGED, "0:3")
    assert [record["strategies"].index("random") for record in records] == [1, 0, 2]
    for record in records:
        assert record.keys() >= KEYS | PILES[game]
        twin = just_dealt(record)
        for move in record["moves"]:
            options = twin.legal_moves() if game == "casino" else twin.buildable()
            assert (move["seat"], move["options"]) == (twin.seat, len(options))
            twin.play(move)
        winner = twin.winners[0] if len(twin.winners) == 1 else None
        outcome = [record[key] for key in ("scores", "winner", "ending", "turns")]
        assert outcome == [twin.scores, winner, twin.ending, twin.turn]


@pytest.mark.parametrize("game", RUNS)
def test_logged_and_unlogged_games_agree_over_a_range_that_cuts_deals(cli, databases, game):
    logged = replayed(cli, databases[game], LOGGED, "2:7")
    assert [record["game"] for record in logged] == [2, 3, 4, 5, 6]
    assert replayed(cli, databases[game], UNLOGGED, "2:7") == logged


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--game", "9"], "no game 9. Its games are 0 to 8"),
        (["--game", "7:12"], "no game 9"),
        (["--game", "3:3"], "is empty"),
        (["--game", "-1"], "takes a number"),
        (["--arm", "1"], "no arm 1"),
        (["--json", "--steps"], "only one of"),
        (["--output", "notes.txt"], "ends in .html"),
        (["--output", "nowhere/game.html"], "no folder"),
    ],
)
def test_wrong_input_is_explained(cli, folder, databases, flags, message):
    assert message in cli("replay", "--db", databases["casino"], *flags, status=2).stderr
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("casino", "UPDATE moves SET choice = 999 WHERE step = 3"),
        ("casino", "UPDATE moves SET choice = NULL WHERE step = 3"),
        ("casino", "UPDATE moves SET second_choice = 0 WHERE step = 3"),
        ("casino", "UPDATE moves SET points = points + 1 WHERE step = 3"),
        ("casino", "UPDATE moves SET seat = (seat + 1) % 3 WHERE step = 3"),
        ("casino", "UPDATE moves SET subject = 'Au' WHERE step = 3"),
        ("casino", "DELETE FROM moves WHERE step > 3"),
        ("casino", "UPDATE packed_game_rows SET outcome = outcome + (1::BIGINT << 43)"),
        ("casino", "UPDATE runs SET seed = 6"),
        ("uranium", "UPDATE moves SET second_choice = NULL WHERE step = 1"),
        ("uranium", "UPDATE moves SET cards = 'p 9' WHERE step = 1"),
    ],
)
def test_tampered_rows_are_refused(cli, databases, game, change):
    shutil.copy(databases[game], "assay.duckdb")
    with duckdb.connect("assay.duckdb") as connection:
        connection.execute(change)
    result = cli("replay", LOGGED, status=1)
    assert "does not come out as run 1 stored it" in result.stderr
    assert result.stdout == ""


def test_a_changed_plug_in_runs_only_on_trust_and_stored_moves_need_none(cli):
    Path("bot.py").write_text("def choose(view, moves, params, rng):\n    return 0\n")
    assay.run("casino", players="bot.py", games=2, log_moves=1)
    second = cli("replay", "--game", 1).stdout
    Path("bot.py").unlink()
    cli("replay", "--game", 0)
    assert "--trust-source" in cli("replay", "--game", 1, status=2).stderr
    assert cli("replay", "--game", 1, "--trust-source").stdout == second


def test_steps_show_the_table_of_the_plain_rules_after_every_move(cli, databases):
    (record,) = replayed(cli, databases["casino"], LOGGED, "1")
    text = cli("replay", LOGGED, "--game", 1, "--steps", "--db", databases["casino"]).stdout
    twin, blocks = just_dealt(record), text.strip().split("\n\n")[2:-1]
    for move, block in zip(record["moves"], blocks, strict=True):
        twin.play(move)
        rows = [line.strip().partition(": ") for line in block.splitlines()]
        shown = {label: [r[2] for r in rows if r[0] == label] for label, _, _ in rows}
        hands = [sorted(hand.elements()) for hand in twin.hands]
        assert [sorted(hand.split()) for hand in shown["Hand"]] == hands
        assert sorted(shown["Table"][0].split()) == (sorted(twin.table.elements()) or ["empty"])
        tricks = [f"#{n} {with_subscripts(trick.substance)}" for n, trick in twin.tricks.items()]
        assert {t for row in shown.get("Open tricks", []) for t in row.split(", ")} == set(tricks)
        assert all(f"seat {seat}, score {n}" in shown for seat, n in enumerate(twin.scores))
