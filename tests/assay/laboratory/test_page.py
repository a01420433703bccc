"""Each job of the lab, done in Chromium against the real server."""

import re
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import assay
from tests.helpers.lab import PATIENCE_SECONDS, greedy_study, lab
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import query

pytestmark = pytest.mark.slow
expect.set_options(timeout=1000 * PATIENCE_SECONDS)

DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCa,12,5\nCl,12,6\nNe,12,9\n"
TITLE = "<img src=x onerror=alert(1)> & co"
STUDY = f"""game = "casino"
title = "{TITLE}"
players = "greedy"
games = 8000
[set]
deck = "deck.csv"
"""


@pytest.fixture
def visit(browser, folder):
    """Starts a lab and opens it. Fails on any error in the page, or a request to elsewhere."""
    Path("deck.csv").write_text(DECK)
    Path("study.toml").write_text(STUDY)

    @contextmanager
    def visited(*arguments):
        faults = []
        with lab(*arguments) as server, browser.new_context() as context:
            own = (f"http://127.0.0.1:{server.port}/", "data:", "blob:")
            context.set_default_timeout(1000 * PATIENCE_SECONDS)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on("dialog", lambda dialog: faults.append(dialog.message))
            context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            page = context.new_page()
            page.goto(server.address)
            yield page
        assert faults == []

    return visited


def field(page, key):
    return page.locator(f"[name='{key}']")


def turns(page, change):
    """Once the figures of that change are final."""
    expect(page.locator("#pinned")).to_contain_text(change)
    page.wait_for_selector("#figures.final")
    return float(page.inner_text("#metric-turns strong"))


@contextmanager
def new_tab(page):
    tabs = []
    with page.context.expect_page() as opening:
        yield tabs
    opening.value.wait_for_load_state()
    tabs.append(opening.value)


def test_edit_compare_undo_and_take_advice(visit):
    with visit("study.toml") as page:
        before = turns(page, "This is the pinned design")
        assert page.inner_text("#title") == TITLE
        expect(page.locator("#finding-dead_cards")).to_contain_text("Ne")
        expect(page.locator("#charts .main-svg").first).to_be_visible()

        field(page, "target").fill("200")
        assert turns(page, "100 → 200") > 1.5 * before
        expect(page.locator("#metric-turns")).to_contain_text("▲ from")
        field(page, "hand_size").fill("99")
        expect(page.locator("#message-hand_size")).to_contain_text("a whole number from 1 to 30")
        page.keyboard.press("Escape")
        expect(field(page, "hand_size")).to_have_value("6")
        page.keyboard.press("Control+z")
        assert turns(page, "This is the pinned design") == before
        expect(field(page, "target")).to_have_value("100")

        field(page, "count.Cl").focus()
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowUp")
        turns(page, "Ca: count 12 → 13")
        page.click("#undo")
        turns(page, "This is the pinned design")
        page.keyboard.press("Control+y")
        turns(page, "Ca: count 12 → 13")
        page.click("#undo")
        turns(page, "This is the pinned design")

        page.click("#advise")
        page.locator("#finding-dead_cards").get_by_role("button", name="Apply").first.click()
        expect(page.locator("#finding-dead_cards .chip")).to_have_text("fixed")
        expect(field(page, "count.Ne")).to_have_value("0")

        field(page, "@players").fill("trained")
        expect(page.locator("#status")).to_contain_text("Still learning")
    assert Path("deck.csv").read_text() == DECK


def test_a_changed_file_is_played_and_a_broken_one_keeps_the_last_figures(visit):
    with visit("study.toml") as page:
        before = turns(page, "This is the pinned design")
        Path("deck.csv").write_text(DECK.replace("O,60,1", "O,60,9"))
        after = turns(page, "O: value 1 → 9")
        assert after < before
        expect(field(page, "value.O")).to_have_value("9")

        Path("deck.csv").write_text(DECK.replace("24", "<b>many"))
        expect(page.locator("#fault")).to_contain_text(re.compile("deck.csv.*3.*'<b>many'", re.S))
        assert float(page.inner_text("#metric-turns strong")) == after
        page.click("#keep button")
        expect(page.locator("#notice")).to_contain_text("Mend the file first")

        Path("deck.csv").write_text(DECK)
        assert turns(page, "This is the pinned design") == before
        expect(page.locator("#fault")).to_be_hidden()

        rule = "def points(view, move, params):\n    return move.points * {}\n"
        Path("more.py").write_text(rule.format(2))
        field(page, "house_rules").fill("more.py")
        doubled = turns(page, "more")
        assert doubled < before
        Path("more.py").write_text("def points(:\n")
        expect(page.locator("#fault")).to_contain_text("line 1")
        Path("more.py").write_text(rule.format(4))
        expect(page.locator("#fault")).to_be_hidden()
        assert turns(page, "more") < doubled


def test_versions_and_edits_outlive_a_restart(visit):
    def keep(name, run):
        page.fill("#keep input", name)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text(f"Kept as run {run}")

    with visit("study.toml") as page:
        first = turns(page, "This is the pinned design")
        keep("<i>first", 1)
        field(page, "count.Ne").fill("0")
        turns(page, "12 → 0")
        keep("second", 2)
        field(page, "target").fill("60")
        last = turns(page, "100 → 60")
        page.reload()
        expect(field(page, "target")).to_have_value("60")
    assert assay.load("<i>first").arms["turns"][0] == pytest.approx(first, abs=0.05)

    with visit() as page:
        assert turns(page, "100 → 60") == last
        page.click("[data-view=versions]")
        expect(page.locator("#run-1")).to_contain_text("<i>first")
        for run in (1, 2):
            page.check(f"#run-{run} input")
        with new_tab(page) as tabs:
            page.click("#compare")
        expect(tabs[0].locator(".headline")).to_contain_text("second fixes “dead cards”")
        page.select_option("#card-size", "mini")
        page.check("#backs")
        with new_tab(page) as tabs:
            page.click("#run-2 a[href*='card_size=mini&backs=true']")
        expect(tabs[0].locator(".card")).to_have_count(120)
        expect(tabs[0].locator(".backs")).to_have_count(8)
        with page.expect_download() as download:
            page.click("#run-2 >> text=Files")
        files = zipfile.ZipFile(download.value.path())
        assert files.read("deck.csv").decode() == DECK
        assert "Ne,0,9" in files.read("with-your-edits/deck.csv").decode()

        page.click("#run-1 >> text=Reopen")
        expect(field(page, "count.Ne")).to_have_value("12")
        assert turns(page, "This is pinned run 1") == first
        expect(page.locator("#stored")).to_be_visible()
        page.click("#undo")
        assert turns(page, "100 → 60") == last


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
