"""The player that teaches itself: its strength, its files, and what a run keeps of it."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assay
from assay.runner.learning import Training, train
from assay.runner.starts import shipped_player
from assay.runner.training import PLAYERS
from sim.compiled.jit import entry_point
from sim.games import find_game
from sim.model.components import data_folder
from sim.model.knowledge import players_in, read_knowledge, rules_digest
from strategies.learning.layout import level_of, size_of
from strategies.learning.network import chance_from
from tests.helpers.own_games import EXAMPLES as OWN_GAMES
from tests.helpers.own_games import HOLD_AT_20
from tests.helpers.strategies import least_win_rate, play

ANY = {"cards_per_turn": "any"}
SHIPPED = {
    "casino/trained.json": ("casino", {}),
    "casino/trained-any.json": ("casino", ANY),
    "uranium/trained.json": ("uranium", {}),
}
LEVEL_OF = entry_point(level_of)


@given(st.integers(0, 10**6))
def test_a_size_lies_between_its_level_and_the_next(size):
    level, part = LEVEL_OF(size)
    assert size == pytest.approx(size_of(level) + part * (size_of(level + 1) - size_of(level)))
    assert 0 <= part < 1


@given(st.floats(-50, 50))
def test_chances_follow_the_logistic_curve(odds):
    assert chance_from(odds) == pytest.approx(1 / (1 + np.exp(-odds)), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "least"),
    [
        ("casino", {}, 0.56),
        ("casino", ANY, 0.52),
        ("uranium", {}, 0.51),
        ("casino", {"min_atoms": 1}, 0.56),
        ("casino", {**ANY, "refill": "one"}, 0.75),
    ],
)
def test_it_beats_careful(game, rules, least):
    assert least_win_rate(play(game, ["trained", "careful"], 25_000, **rules)) > least


@pytest.mark.slow
def test_it_beats_holding_at_20_in_pig_but_not_by_more_than_perfect_play(folder):
    (folder / "hold.py").write_text(HOLD_AT_20)
    assert (
        0.52
        < least_win_rate(play(OWN_GAMES["pig"], ["trained", folder / "hold.py"], 30_000))
        < 0.555
    )


@pytest.mark.slow
def test_slips_weaken_it_and_search_does_not():
    def wins(rival, deals):
        return least_win_rate(play("casino", ["trained", rival], deals))

    assert 0.5 < wins("trained[slips=0.1]", 2000) < wins("trained[slips=0.4]", 2000)
    assert least_win_rate(play("casino", ["trained[simulations=100]", "trained"], 4000)) > 0.5


def shipped_in(file):
    return list(map(read_knowledge, players_in((data_folder() / file).read_text(encoding="utf-8"))))


@pytest.mark.parametrize("file", SHIPPED)
def test_each_of_an_arms_players_has_a_shipped_one_of_its_own_that_holds(file):
    game, rules = SHIPPED[file]
    players, digest = shipped_in(file), rules_digest(find_game(game).variant(rules), {})
    assert [(p.seed, p.rules_digest) for p in players] == [(n, digest) for n in range(PLAYERS)]
    assert not any(player.challenge.is_beaten for player in players)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "seed"), [("casino/trained.json", 1), ("uranium/trained.json", 2)]
)
def test_the_shipped_players_are_what_training_gives(file, seed):
    again = train(Training(find_game(SHIPPED[file][0]).variant({}), {}, seed=seed), 1 + seed)
    assert again.as_text() == shipped_in(file)[seed].as_text(), "see docs/developing.md"


@pytest.mark.slow
def test_training_is_the_same_at_any_thread_count():
    variant = find_game("casino").variant({"seats": 3, "hand_size": 5})
    training = Training(variant, {}, 0.02, start=shipped_player(variant, 0))
    assert len({train(training, threads).as_text() for threads in (1, 2, 3, 8)}) == 1


@pytest.mark.slow
def test_a_file_is_a_strategy_and_its_run_outlives_it(cli, folder):
    flags = ("casino", "--set", "hand_size=4")
    printed = cli("train", *flags, "--effort", 0.01, "--output", "p.json", "--json").stdout
    assert json.loads(printed)["against_greedy"]["low"] > 0.5
    assay.run("casino", set={"hand_size": 4}, players="p.json,greedy", games=200, log_moves=0)
    assert "rules that it has not learned" not in assay.load(1).verdict
    assert (
        "'p.json' played rules that it has not learned"
        in assay.run("casino", players="p.json", games=50).verdict
    )

    (folder / "p.json").unlink()
    assay.delete(2)
    assert assay.resume(1, games=400).games.height == 400
    assert assay.replay(1, game=399)["strategies"] == ["greedy", "p.json"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("train casino --output taken.json", "a new file name"),
        ("train casino --output p.toml", "ends in .json"),
        ("train casino --effort 0", "effort"),
        ("train casino --start uranium.json", "has learned uranium, but the game is casino"),
        ("train casino --start uranium.json --from-scratch", "only one of"),
        ("run casino --players taken.json", "taken.json is not as `assay train` writes it"),
        ("run uranium --players cut.json", "damaged"),
    ],
)
def test_wrong_input_is_named(cli, folder, arguments, says):
    shipped = json.loads((data_folder() / "uranium/trained.json").read_text())[0]
    Path("uranium.json").write_text(json.dumps(shipped))
    Path("cut.json").write_text(json.dumps(shipped | {"weights": {"output": "AAAA"}}))
    Path("taken.json").write_text("[]")
    assert says in cli(*arguments.split(), status=2).stderr
    assert Path("taken.json").read_text() == "[]"
    assert not Path("assay.duckdb").exists()


@pytest.mark.slow
def test_a_player_that_failed_to_learn_is_reported(folder):
    assay.train("casino", effort=0.001, from_scratch=True)
    results = assay.run("casino", players="trained.json", games=100, log_moves=0)
    assert "The trained.json players can be beaten." in results.verdict
    assert results.to_dict()["arms"][0]["challenge"]["verdict"] == "beaten"


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_replays_show_the_chance_of_every_legal_move(cli, folder, open_page):
    assay.run("casino", players="trained", games=5)
    first, *_ = assay.replay()["moves"]
    cli("replay", "--output", "game.html")
    with open_page(folder / "game.html") as page:
        page.keyboard.press("ArrowRight")
        rows = page.locator(".replay-choices li").all_inner_texts()
        chances = [int(row.partition("%")[0]) for row in rows]
        assert len(rows) == first["options"]
        assert chances == sorted(chances, reverse=True)
        assert page.inner_text(".replay-choices .made") == rows[0]
        assert page.locator(".replay-chances polyline").count() == 2
    assert f"[{chances[0]}% to win]" in cli("replay").stdout.splitlines()[1]

    assay.run("casino", players="greedy", games=5)
    assert "to win" not in cli("replay").stdout
    assert "to win" in cli("replay", "--chances").stdout
