"""The Play screen, used in Chromium against the real server."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import assay
from tests.helpers.lab import greedy_study
from tests.helpers.lab_page import field, new_tab, turns
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import query

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("game", "rules"),
    [("casino", {"target": "60"}), ("uranium", {"goal": "Ca"}), ("scopa.py", {"target": "3"})],
)
def test_a_whole_game_by_clicking_its_pieces(visit, game, rules):
    for file in Path(EXAMPLES["scopa"]).parent.glob("scopa.*"):
        shutil.copy(file, ".")

    def answer_to(act, target):
        with page.expect_response(f"**/{act}") as response:
            page.click(target)
        view = response.value.json()
        expect(page.locator("#log li")).to_have_count(len(view["log"]))
        return view

    def click(where, name):
        place = {"board": ".replay-board", "": ".spread"}.get(where, f".spread:has-text('{where}')")
        page.locator(f"#scene {place} [aria-pressed=false]:text-is('{name}')").first.click()

    with visit(greedy_study(game)) as page:
        for key, text in rules.items():
            field(page, key).fill(text)
            turns(page, f"→ {text}")
        page.click("[data-view=play]")
        page.fill("#rival input", "greedy")
        view, clicked = answer_to("sit-down", "#sit-down button"), 0
        while not view["outcome"]:
            move = max(view["moves"], key=lambda move: move["points"])
            for piece in [] if view["board"] and view["has_menu"] else move["touches"]:
                click(*piece)
                clicked += 1
            view = answer_to("move", f'#moves button:text-is("{move["words"]}") >> nth=0')
        assert clicked
        expect(page.locator("#prompt")).to_have_text(view["outcome"])
        expect(page.locator("#hints")).to_contain_text("stored as game 0 of run 1.")
    assert query("SELECT scores FROM games") == [(view["step"]["scores"],)]
    assert assay.replay()["scores"] == view["step"]["scores"]


def test_hints_chances_and_taking_over_a_stored_game(visit):
    assay.run("casino", players="greedy", games=10)
    with visit(greedy_study("casino")) as page:
        page.click("[data-view=play]")
        expect(page.locator("#rival input")).to_have_value("trained")
        page.click("text=Take over a stored game")
        page.fill("#take-over [name=move]", "4")
        page.click("#take-over >> text='Take over'")
        expect(page.locator("#log li")).to_have_count(3)
        expect(page.locator("#take-back")).to_be_disabled()
        page.click("#chances")
        expect(page.locator("#moves button").first).to_contain_text(re.compile(r"\d+% to win"))
        page.click("#moves button >> nth=0")
        page.click("#take-back")
        expect(page.locator("#log li")).to_have_count(3)
        with new_tab(page) as tabs:
            page.click("#hint-table")
        expect(tabs[0].locator("#hints")).to_contain_text("water")
