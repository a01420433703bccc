"""Which design the lab takes for which: pins, reopened runs, and labs that share a folder."""

import json
import time
from pathlib import Path

import pytest

import assay
from analysis.store.database import Database
from assay.laboratory.session import Session
from tests.helpers.own_games import EXAMPLES

DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCl,12,6\n"
RULE = 'PARAMS = {"times": 2}\ndef points(view, move, params):\n    return move.points\n'


@pytest.fixture(autouse=True)
def _studies(folder):
    Path("deck.csv").write_text(DECK)
    for game in ("casino", "uranium"):
        Path(f"{game}.toml").write_text(
            f'game = "{game}"\nplayers = "greedy"\ngames = 20\nlog_moves = 0'
        )


@pytest.fixture
def unplayed(monkeypatch):
    """The lab plays nothing in the background, so a designer's code is not compiled."""
    monkeypatch.setattr("assay.laboratory.background.EvaluationThread.take", lambda *_: None)


def lab(source="casino.toml"):
    return Session(source, Database("assay.duckdb"), 1, False)


def pin_of(session):
    return session.state["pinned_run"], session.state["changes"]


def until(is_ready):
    end = time.monotonic() + 180
    while not is_ready():
        assert time.monotonic() < end
        time.sleep(0.01)


def is_compared(session):
    until(lambda: session.state["status"] is None)
    assert session.state["fault"] is None
    return session.state["figures"]["is_compared"]


@pytest.mark.usefixtures("unplayed")
def test_a_count_that_the_sheet_lacks_is_a_change():
    for file in Path(EXAMPLES["scopa"]).parent.glob("scopa.*"):
        Path(file.name).write_bytes(file.read_bytes())
    with lab("scopa.py") as session:
        session.edit("cell.1-coins.count", "7")
        assert session.state["changes"] == ["1-coins: count 1 → 7"]
        session.edit("cell.1-coins.count", "1")
        assert session.state["changes"] == []


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("nonsense")])
def test_a_pin_keeps_its_content_when_its_file_is_lost(damage):
    with lab() as session:
        session.edit("deck", "deck.csv")
        session.pin()
        Path("next.csv").write_text(DECK.replace("60", "50"))
        session.edit("deck", "next.csv")
    damage(Path("deck.csv"))
    with lab() as session:
        assert session.state["changes"] == ["deck: deck.csv → next.csv", "O: count 60 → 50"]
        assert is_compared(session)


def test_an_older_files_pin_that_cannot_be_read_is_not_taken_for_the_design_in_hand():
    start = {"source": "casino.toml"}
    history = {"draft": start, "pinned": start | {"settings": {"deck": "gone.csv"}}}
    Path("assay-lab.json").write_text(json.dumps({"desks": {"casino.toml": history}}))
    with lab() as session:
        assert "gone.csv" in session.state["pin_fault"]
        session.pin()
        assert session.state["pin_fault"] is None


def test_a_run_is_named_only_for_its_own_design():
    assay.run("casino.toml", set={"target": 20})
    with lab() as session:
        session.reopen(1)
        session.pin()
        assert pin_of(session) == (1, [])
        for key, text in (("@players", "random"), ("@seed", "5")):
            session.edit(key, text)
            assert pin_of(session) == (None, [])
            session.edit(key, None)

        session.edit("@players", "greedy,greedy,random")
        assert pin_of(session) == (1, ["seats: 2 → 3", "players: greedy → greedy/random"])
        assert is_compared(session)
        session.edit("@players", None)

        session.edit("target", "30")
        session.pin()
        assert pin_of(session) == (None, [])
        session.reopen(1)
        assert pin_of(session) == (None, ["target: 30 → 20"])


def test_another_games_run_is_not_the_pinned_one():
    for game in ("casino", "uranium"):
        assay.run(f"{game}.toml")
    with lab() as session:
        session.pin(1)
        session.reopen(2)
        assert session.state["pinned_run"] is None
        assert "another game" in session.state["pin_fault"]
        assert not is_compared(session)
        session.pin()
        assert (*pin_of(session), session.state["pin_fault"]) == (2, [], None)


@pytest.mark.usefixtures("unplayed")
def test_labs_in_one_folder_lose_none_of_each_others_edits():
    with lab() as first, lab() as second, lab("uranium.toml") as third:
        first.edit("target", "20")
        third.edit("hand_size", "3")
        second.edit("hand_size", "4")
        until(lambda: first.state["design"]["edited"] == ["target", "hand_size"])
        first.edit("count.O", "9")
    with lab() as casino, lab("uranium.toml") as uranium:
        assert casino.state["design"]["edited"] == ["target", "hand_size", "count.O"]
        assert uranium.state["design"]["edited"] == ["hand_size"]


@pytest.mark.usefixtures("unplayed")
def test_dropping_all_edits_keeps_the_designers_deck_and_house_rule():
    Path("more.py").write_text(RULE)
    with lab() as session:
        session.apply({"deck": "deck.csv", "house_rules": "more.py", "more.times": 3, "target": 9})
        for _ in range(2):
            session.reset()
            assert session.state["design"]["edited"] == ["deck", "house_rules"]
        assert not session.state["can_reset"]
        session.start_over()
        assert session.state["design"]["edited"] == []


def test_dropping_all_edits_keeps_a_reopened_version():
    assay.run("casino.toml", set={"deck": "deck.csv"})
    with lab() as session:
        session.reopen(1)
        session.pin()
        session.edit("target", "20")
        for _ in range(2):
            session.reset()
            assert (session.state["design"]["run"], *pin_of(session)) == (1, 1, [])
