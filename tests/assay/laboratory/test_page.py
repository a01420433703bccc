"""Each job of the lab, done in Chromium against the real server."""

import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import assay
from tests.helpers.lab_page import DECK, TITLE, field, new_tab, turns

pytestmark = pytest.mark.slow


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
