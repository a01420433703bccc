"""The Play screen's answers, asked without a browser."""

import json
import re
from contextlib import chdir, nullcontext
from functools import partial
from pathlib import Path

import pytest

import assay
from assay.laboratory.play_screen import PlayScreen
from sim.errors import InputError
from tests.helpers.lab import lab
from tests.helpers.lab_play import open_game, write_study
from tests.helpers.own_games import toy

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("play")), lab(write_study("casino")) as started:
        started.folder = Path.cwd()
        yield started


@pytest.fixture
def server(shared):
    with chdir(shared.folder):
        shared.ask("start-over")
        yield shared


def act(server, what, **values):
    """Ask as a page would that shows the game as it stands."""
    view = server.ask("table")
    return server.ask(what, position=view["position"] if view else "", **values)


def move(server, view, number=0):
    return server.ask("move", move=number, position=view["position"])


def finish(server, view):
    while not view["outcome"]:
        view = move(server, view)
    return view


def test_a_rival_outside_the_folder_is_not_run(server):
    Path("../rival.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    assert "outside the folder" in server.refusal("sit-down", rival="../rival.py")
    assert not Path("../rival.py.ran").exists()


def value_of(state, key):
    cells = (c for sheet in state["design"]["sheets"] for r in sheet["rows"] for c in r["cells"])
    return {each["key"]: each["value"] for each in (*cells, *state["design"]["options"])}.get(key)


def test_the_rules_of_a_game_that_people_played_can_be_reopened(server):
    server.ask("edit", key="target", text="20")
    finish(server, act(server, "sit-down", rival="greedy"))
    server.ask("reset")
    server.ask("reopen", run=server.ask("runs")[0]["run"])
    assert server.until(lambda state: state["design"]["run"])["design"]["players"] == "trained"
    server.ask("edit", key="@players", text="greedy")
    assert value_of(server.final(), "target") == "20"


def rivals_hands(view):
    spreads = zip(view["spreads"], view["step"]["spreads"], strict=True)
    return [c for (label, seat, _), c in spreads if label == "Hand" and seat != view["seat"]]


def test_the_seat_is_sent_no_card_of_its_rival(server):
    view = act(server, "sit-down", rival="greedy")
    while not view["outcome"]:
        assert rivals_hands(view) == [[""] * 6]
        assert not {"seed", "deal", "deck", "design", "progress"} & view.keys()
        view = move(server, view)
    assert all(rivals_hands(view)[0])
    assert "not a legal move" in server.refusal("move", move=0, position=view["position"])


def test_a_rival_that_fails_stops_the_game_and_shows_none_of_its_moves(server):
    rival = "def choose(view, moves, params, rng):\n    return {}\n"
    Path("rival.py").write_text(rival.format("0 if view.turn < 3 else 1 // (view.turn * 0)"))
    view = finish(server, act(server, "sit-down", rival="rival.py"))
    assert view["outcome"].startswith("The game has stopped, and is not stored. Strategy 'rival")
    assert server.ask("table") == view
    assert view["moves"] == act(server, "hint") == act(server, "chances") == []
    view = act(server, "take-back")
    assert (rivals_hands(view), view["moves"]) == ([[""] * 6], [])
    assert "not a legal move" in server.refusal("move", move=0, position=view["position"])

    Path("rival.py").write_text(rival.format(0))
    view = finish(server, act(server, "sit-down", rival="rival.py"))
    assert "It is stored as game 0" in view["remark"]


def test_a_new_game_is_against_the_rivals_file_as_it_is_now(server):
    def play_a_game():
        return finish(server, act(server, "sit-down", rival="edited.py"))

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
    act(server, "sit-down", rival="greedy")
    server.ask("edit", key="price.H2O", text="772")
    assert prices_shown() == {"771"}

    run = assay.run("casino", set={"price.H2O": 773}, players="greedy", games=2).run
    act(server, "take-over", run=run, arm=0, game=0, move=1, rival="greedy")
    assert prices_shown() == {"773"}

    act(server, "sit-down", rival="greedy")
    assert prices_shown() == {"772"}


def test_a_game_is_marked_if_it_was_taken_back_or_taken_over_or_chances_were_shown(server):
    first = act(server, "sit-down", rival="novice")
    assert move(server, first, len(first["moves"]) - 1)["log"] != first["log"]
    back = act(server, "take-back")
    assert back | {"position": ""} == first | {"position": ""}
    assert "A move was taken back." in finish(server, back)["remark"]
    plain = finish(server, act(server, "sit-down", rival="novice"))
    assert re.fullmatch(r"It is stored as game 3 of run \d+\.", plain["remark"])
    view = act(server, "sit-down", rival="novice")
    assert len(act(server, "chances")) == len(view["moves"])
    assert "does not count it as people's play" in finish(server, view)["remark"]
    played = assay.load()
    assert len(played.games) == 3
    assert played._stored.plan.settings.marks == {0: ["taken_back"], 4: ["with_chances"]}

    bots = assay.run("casino", players="greedy", games=10).run
    view = act(server, "take-over", run=bots, arm=0, game=3, move=5, rival="greedy")
    assert len(view["log"]) == 4
    assert not view["can_undo"]
    assert "It began as a stored game." in finish(server, view)["remark"]
    stored, mine = assay.replay(bots, game=3), assay.load().games["game"][0]
    assert assay.replay(game=mine)["moves"][:4] == stored["moves"][:4]
    assert "has the moves 1 to" in server.refusal(
        "take-over", run=bots, arm=0, game=3, move=999, rival="greedy"
    )


def test_a_page_that_has_fallen_behind_can_neither_move_nor_give_up_the_game(server):
    old = act(server, "sit-down", rival="greedy")
    present = move(server, old)
    for what, values in {
        "move": {"move": 0},
        "take-back": {},
        "chances": {},
        "sit-down": {"rival": "greedy"},
        "take-over": {"run": 1, "arm": 0, "game": 0, "move": 1, "rival": "greedy"},
    }.items():
        assert "had moved on" in server.refusal(what, position=old["position"], **values)
    assert server.ask("table") == present


def test_a_saved_game_that_cannot_go_on_is_named_and_another_can_begin(server):
    move(server, act(server, "sit-down", rival="greedy"))
    (saved,) = json.loads(Path("assay-lab.json").read_text())["games_in_progress"].values()
    for change, cause in [
        ({"rules_digest": "of an earlier engine"}, "by other rules"),
        ({"progress": {"game": 0, "moves": [[10**6]]}}, "damaged"),
        ({"design": None}, "damaged"),
    ]:
        screen = PlayScreen(None, None, None, partial(nullcontext, saved | change))
        with pytest.raises(InputError, match=f"in progress cannot go on.*{cause}"):
            screen.view()
        assert screen.view() is None


def test_an_own_games_cards_show_their_edits_and_text_and_its_secrets_stay_here(server):
    Path("toy.csv").write_text(
        "name,Rank,weight,suit,count,Rules text,_note\n"
        'Low,1,0.5,red,6,,\nLow,2,1.5,blue,6,,\nHigh,3,2.5,red,4,"Win.\nThen gloat.",too strong\n'
    )
    game = toy("code = PerSeat(secret=True)", set_up="USUAL\ngame.code[1] = 4711")
    open_game(server, game)
    server.ask("edit", key="cell.High.rank", text="9")
    for _ in range(2):
        view = act(server, "sit-down", rival="greedy")
        assert ("4,711" in json.dumps(view)) == (view["seat"] == 1)
        shown = zip(view["spreads"], view["step"]["spreads"], strict=True)
        hands = {seat: items for (label, seat, _), items in shown if label == "Hand"}
        assert hands[1 - view["seat"]] in (["2 cards"], ["3 cards"])
        cards = {card["name"]: card["lines"] for card in view["cards"]}
        assert len(cards) == 3
        assert cards.keys() >= {*hands[view["seat"]]}  # namesakes too
        assert cards["High"] == [
            ["Rank", "9", False],
            ["weight", "2.5", False],
            ["suit", "red", False],
            ["Rules text", "Win.\nThen gloat.", True],
        ]
        finish(server, view)
    server.ask("reset")
    open_game(server, "casino")
