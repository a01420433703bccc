"""The Play screen's answers, asked without a browser."""

import json
import re
from contextlib import chdir
from pathlib import Path

import pytest

import assay
from tests.helpers.lab import greedy_study, lab
from tests.helpers.own_games import toy
from tests.helpers.processes import query

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("play")), lab(greedy_study("casino")) as started:
        started.folder = Path.cwd()
        yield started


@pytest.fixture
def server(shared):
    with chdir(shared.folder):
        shared.ask("start-over")
        yield shared


def test_a_rival_outside_the_folder_is_not_run(server):
    Path("../rival.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    assert "outside the folder" in server.refusal("sit-down", rival="../rival.py")
    assert not Path("../rival.py.ran").exists()


def value_of(state, key):
    cells = (c for sheet in state["design"]["sheets"] for r in sheet["rows"] for c in r["cells"])
    return {each["key"]: each["value"] for each in (*cells, *state["design"]["options"])}.get(key)


def test_the_rules_of_a_game_that_people_played_can_be_reopened(server):
    server.ask("edit", key="target", text="20")
    view = server.ask("sit-down", rival="greedy")
    while not view["outcome"]:
        view = server.ask("move", move=0)
    server.ask("reset")
    server.ask("reopen", run=server.ask("runs")[0]["run"])
    assert server.until(lambda state: state["design"]["run"])["design"]["players"] == "trained"
    server.ask("edit", key="@players", text="greedy")
    assert value_of(server.final(), "target") == "20"


def rivals_hands(view):
    spreads = zip(view["spreads"], view["step"]["spreads"], strict=True)
    return [c for (label, seat, _), c in spreads if label == "Hand" and seat != view["seat"]]


def test_the_seat_is_sent_no_card_of_its_rival(server):
    view = server.ask("sit-down", rival="greedy")
    while not view["outcome"]:
        assert rivals_hands(view) == [[""] * 6]
        assert view["values"]["N"] == 24
        assert not {"seed", "deal", "deck"} & view.keys()
        view = server.ask("move", move=0)
    assert all(rivals_hands(view)[0])
    assert "not a legal move" in server.refusal("move", move=0)


def test_a_rival_that_fails_stops_the_game_and_shows_none_of_its_moves(server):
    rival = "def choose(view, moves, params, rng):\n    return {}\n"
    Path("rival.py").write_text(rival.format("0 if view.turn < 3 else 1 // (view.turn * 0)"))
    view = server.ask("sit-down", rival="rival.py")
    while not view["outcome"]:
        view = server.ask("move", move=0)
    assert view["outcome"].startswith("The game has stopped, and is not stored. Strategy 'rival")
    assert server.ask("table") == server.ask("take-back") == view
    assert view["moves"] == server.ask("hint") == server.ask("chances") == []
    assert rivals_hands(view) == [[""] * 6]
    assert "not a legal move" in server.refusal("move", move=0)

    Path("rival.py").write_text(rival.format(0))
    view = server.ask("sit-down", rival="rival.py")
    while not view["outcome"]:
        view = server.ask("move", move=0)
    assert "It is stored as game 0" in view["remark"]


def test_a_new_game_is_against_the_rivals_file_as_it_is_now(server):
    def play_a_game():
        view = server.ask("sit-down", rival="edited.py")
        while not view["outcome"]:
            view = server.ask("move", move=0)
        return view

    rival = "def choose(view, moves, params, rng):\n    return {}\n"
    server.ask("edit", key="target", text="20")
    Path("edited.py").write_text(rival.format(0))
    assert "stored as game 0" in play_a_game()["remark"]
    assert "stored as game 3" in play_a_game()["remark"]  # the same run goes on
    Path("edited.py").write_text(rival.format(-5))
    # Deals are random here, and one in which the first turn wins gives the rival no move.
    while "after 1 turn " in (outcome := play_a_game()["outcome"]):
        pass
    assert "The game has stopped" in outcome


def test_the_hint_table_has_the_prices_of_the_game_on_screen(server):
    def prices_shown():
        page = server.request(f"/?token={server.token}")[1]
        address = re.search(r'href="([^"#]*)#hints" id="hint-table"', page)[1]
        return set(re.findall(r">(771|772|773)<", server.request(address)[1]))

    server.ask("edit", key="price.H2O", text="771")
    server.ask("sit-down", rival="greedy")
    server.ask("edit", key="price.H2O", text="772")
    assert prices_shown() == {"771"}

    run = assay.run("casino", set={"price.H2O": 773}, players="greedy", games=2).run
    server.ask("take-over", run=run, arm=0, game=0, move=1, rival="greedy")
    assert prices_shown() == {"773"}

    server.ask("sit-down", rival="greedy")
    assert prices_shown() == {"772"}


def test_a_game_is_marked_if_it_was_taken_back_or_taken_over(server):
    def finish(view):
        while not view["outcome"]:
            view = server.ask("move", move=0)
        return view["remark"]

    first = server.ask("sit-down", rival="novice")
    moved = server.ask("move", move=len(first["moves"]) - 1)
    assert moved != first
    assert server.ask("take-back") == first
    assert "marked as taken back" in finish(first)
    assert "marked" not in finish(server.ask("sit-down", rival="novice"))
    (run,) = query("SELECT max(run) FROM runs")[0]
    assert len(assay.load(run).games) == 2
    assert list(assay.load(run)._stored.plan.settings.marks.values()) == [["taken_back"]]

    bots = assay.run("casino", players="greedy", games=10).run
    view = server.ask("take-over", run=bots, arm=0, game=3, move=5, rival="greedy")
    assert len(view["log"]) == 4
    assert not view["can_undo"]
    assert "marked as taken over" in finish(view)
    stored, mine = assay.replay(bots, game=3), assay.load().games["game"][0]
    assert assay.replay(game=mine)["moves"][:4] == stored["moves"][:4]
    assert "has the moves 1 to" in server.refusal(
        "take-over", run=bots, arm=0, game=3, move=999, rival="greedy"
    )


def test_an_own_games_cells_are_edited_and_its_secrets_stay_here(folder):
    game = toy("code = PerSeat(secret=True)", set_up="USUAL\ngame.code[1] = 4711")
    with lab(greedy_study(game)) as server:
        server.ask("edit", key="cell.High.rank", text="9")
        assert server.final()["changes"] == ["High: rank 3 → 9"]
        for _ in range(2):
            view = server.ask("sit-down", rival="greedy")
            assert ("4,711" in json.dumps(view)) == (view["seat"] == 1)
            shown = zip(view["spreads"], view["step"]["spreads"], strict=True)
            hands = {seat: items for (label, seat, _), items in shown if label == "Hand"}
            assert hands[1 - view["seat"]] in (["2 cards"], ["3 cards"])
            while not view["outcome"]:
                view = server.ask("move", move=0)
