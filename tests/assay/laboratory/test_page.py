"""Designing and keeping versions, in Chromium against the real server."""

import os
import re
import shutil
import subprocess
import time
import zipfile
from contextlib import chdir
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

import assay
from analysis.stats.estimates import signed_points
from analysis.store.database import Database
from assay.laboratory.figures_panel import STILL_LEARNING
from assay.laboratory.workspace import file_stamp
from tests.helpers.lab_page import DECK, TITLE, field, lab_in_browser, new_tab, turns

pytestmark = pytest.mark.slow

UNCHANGED = "This is the pinned design"
# Advice is dear, so it has one fault to cure and one number to try.
STUDY = f"""game = "casino"
title = "{TITLE}"
players = "greedy"
games = 2000
log_moves = 0
ignore = ["seat_bias", "swingy_cards", "unfamiliar_substances", "unused_substances"]
[set]
deck = "deck.csv"
[change]
"count.Ne" = [0]
[keep]
deck_size = false
"""
POINTS = "def points(view, move, params):\n    return move.points * {}\n"
MARKET = Path(__file__).parents[2] / "games" / "market.py"
MARKET_CARDS = "Card;Count;Worth;Text\nStar;8;5;Shines.\nOak;8;3;Grows.\nElm;8;2;\nDud;8;0;\n"
STOPPING_SECONDS = 10


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("lab")):
        Path("deck.csv").write_text(DECK)
        Path("study.toml").write_text(STUDY)
        with lab_in_browser(browser, "study.toml") as (page, server):
            yield page, server, Path.cwd()


@pytest.fixture
def page(shared):
    """The page of a lab on Casino that the tests share, with no edits."""
    page, server, folder = shared
    with chdir(folder):
        server.ask("start-over")
        page.click("[data-view=design]")
        turns(page, UNCHANGED)
        yield page


def menu(page, key):
    return field(page, f"choose {key}")


def keep(page, name):
    page.fill("#keep input", name)
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Kept as run")
    return int(re.search(r"\d+", page.inner_text("#notice"))[0])


def test_edit_compare_and_undo(page):
    before = turns(page, UNCHANGED)
    assert page.inner_text("#title") == TITLE
    expect(page.locator("#finding-dead_cards")).to_contain_text("Ne")
    expect(page.locator("[data-card=Ne] .chip")).to_have_text("dead")
    expect(page.locator("#players")).to_contain_text("not challenged")
    expect(page.locator("#charts .main-svg").first).to_be_visible()

    field(page, "target").fill("200")
    assert turns(page, "100 → 200") > 1.5 * before
    expect(page.locator("#metric-turns")).to_contain_text(re.compile("▲ from.*matter of taste"))
    expect(page.locator("#metric-lead_changes")).to_contain_text(re.compile("▲ from.*good"))
    page.keyboard.press("Control+z")
    assert turns(page, UNCHANGED) == before
    expect(field(page, "target")).to_have_value("100")

    field(page, "count.Cl").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowUp")
    turns(page, "Ca: count 12 → 13")
    page.click("#undo")
    turns(page, UNCHANGED)
    page.keyboard.press("Control+y")
    turns(page, "Ca: count 12 → 13")
    page.click("#reset")
    turns(page, UNCHANGED)

    expect(field(page, "upgrades")).to_be_hidden()
    page.click("#rare summary")
    page.get_by_role("switch", name="Upgrades", exact=True).uncheck()
    field(page, "refill").select_option("one")
    menu(page, "@players").select_option("random")
    turns(page, "upgrades: true → false; refill: full → one")
    expect(page.locator("#players")).to_contain_text("random players")
    page.click("#rare summary")
    assert Path("deck.csv").read_text() == DECK


def test_advice_is_applied(page):
    page.click("#advise")
    page.locator("#finding-dead_cards").get_by_role("button", name="Apply").first.click()
    expect(page.locator("#finding-dead_cards .chip")).to_have_text("fixed")
    expect(field(page, "count.Ne")).to_have_value("0")
    expect(page.locator("[data-card=Ne] .chip")).to_have_count(0)
    expect(page.locator("#remarks")).to_contain_text("Ne is no longer marked as dead.")


@pytest.mark.parametrize("ending", ["Escape", "keep", "emptied"])
def test_a_refused_value_leaves_nothing_behind(page, ending):
    field(page, "hand_size").select_text()
    page.keyboard.type("4")
    turns(page, "6 → 4")
    page.keyboard.press("Backspace" if ending == "emptied" else "0")
    if ending != "emptied":
        expect(page.locator("#message-hand_size")).to_contain_text("a whole number from 1 to 30")
    turns(page, UNCHANGED)
    if ending == "keep":
        assert "hand_size" not in assay.load(keep(page, ""))._stored.plan.command
    else:
        page.keyboard.press("Escape" if ending == "Escape" else "Tab")
    expect(field(page, "hand_size")).to_have_value("6")
    expect(page.locator("#message-hand_size")).to_be_empty()


def test_each_menu_has_the_files_that_fit_it_now(page):
    files = {
        "new deck.csv": DECK,
        "formulas.csv": "formula\nH2O\n",
        "shopping.csv": "milk,eggs\n1,2\n",
        "rule.py": POINTS.format(2),
        "bot.py": "def choose(view, moves, params, rng):\n    return 0\n",
        "game.py": MARKET.read_text(),
    }
    for name, text in files.items():
        Path(name).write_text(text)
    fitting = {
        "house_rules": "rule.py",
        "deck": "new deck.csv",
        "substances": "formulas.csv",
        "@players": "bot.py",
    }
    for key, name in fitting.items():
        expect(menu(page, key)).to_contain_text(name)
        assert files.keys() & menu(page, key).locator("option").all_text_contents() == {name}


def test_the_answer_is_the_reports_sentence_on_the_one_change_after_choosing_a_deck(page):
    Path("mine.csv").write_text(DECK.replace("Ne,12", "Ne,6"))
    menu(page, "deck").select_option("mine.csv")
    turns(page, "deck.csv → mine.csv")
    field(page, "cards_per_turn").fill("any")
    turns(page, "1 → any")
    assert page.inner_text("#pinned p").endswith("design: cards_per_turn: 1 → any")
    for name, cards in (("before", 1), ("after", "any")):
        settings = {"deck": "mine.csv", "cards_per_turn": cards}
        assay.run("study.toml", set=settings, name=name, db="two.duckdb")
    said = assay.compare("before", "after", db="two.duckdb")._review.headline
    said = said.replace("before", "the pinned design").replace("after", "this change")
    assert page.inner_text("#headline") == said


def test_a_changed_file_is_played_and_messages_go_with_their_cause(page):
    before = turns(page, UNCHANGED)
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
    assert turns(page, UNCHANGED) == before
    expect(page.locator("#fault")).to_be_hidden()
    expect(page.locator("#notice")).to_be_hidden()

    field(page, "@games").fill("1,250")
    expect(page.locator("#status")).to_contain_text("Final · 1,250 games")
    keep(page, "")
    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("Final · 2,000 games")
    expect(page.locator("#notice")).to_be_hidden()


def test_a_house_rule_is_followed_and_its_failure_is_the_answer(page):
    before = turns(page, UNCHANGED)
    Path("more.py").write_text(POINTS.format(2))
    field(page, "house_rules").fill("more.py")
    assert turns(page, "more") < before
    Path("more.py").write_text("def points(:\n")
    expect(page.locator("#fault")).to_contain_text("line 1")
    Path("more.py").write_text(POINTS.format("(1 // (view.turn * 0))"))
    expect(page.locator("#headline")).to_have_text("These rules cannot be played.")
    expect(page.locator("#fault")).to_contain_text("line 2")


def test_a_note_on_a_file_is_on_the_page_for_as_long_as_the_file_is_played(page):
    Path("list.csv").write_text("formula\nH2O\nNaCl\nHC1\n")
    field(page, "substances").fill("list.csv")
    expect(page.locator("#notes")).to_contain_text(re.compile("list.csv, row 4.*HC1"))
    field(page, "target").fill("30")
    turns(page, "100 → 30")
    expect(page.locator("#notes")).to_be_visible()
    menu(page, "substances").select_option("full")
    expect(page.locator("#notes")).to_be_hidden()


@pytest.mark.skipif(
    not (shutil.which("soffice") or os.environ.get("CI")), reason="LibreOffice is not installed"
)
def test_a_workbook_is_followed_when_libreoffice_saves_it(page, tmp_path):
    book = openpyxl.Workbook()
    for line in DECK.split():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.active["C2"] = "=C3+7"
    book.save(opened := tmp_path / "book.xlsx")
    # Some programs store 0 for a formula that they have not worked out.
    with zipfile.ZipFile(opened) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    with zipfile.ZipFile("book.xlsx", "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", content))
    field(page, "deck").fill("book.xlsx")
    before = turns(page, "O: value 1 → 0")
    expect(page.locator("#notes")).to_contain_text("C2 is =C3+7, whose stored result is 0")

    # It works the formula out, and saves over the file that the lab follows.
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", ".", opened]
    subprocess.run(command, check=True, capture_output=True, timeout=170)
    assert turns(page, "design: O: value 0 → 9") < before
    expect(page.locator("#notes")).to_be_hidden()
    expect(page.locator("#fault")).to_be_hidden()


def test_versions_are_compared_printed_downloaded_and_reopened(page):
    first, one = turns(page, UNCHANGED), keep(page, "<i>first")
    field(page, "count.Ne").fill("0")
    last, two = turns(page, "12 → 0"), keep(page, "second")
    assert assay.load("<i>first").arms["turns"][0] == pytest.approx(first, abs=0.05)
    page.reload()
    expect(field(page, "count.Ne")).to_have_value("0")

    page.click("[data-view=versions]")
    expect(page.locator(f"#run-{one}")).to_contain_text("<i>first")
    for run in (one, two):
        page.check(f"#run-{run} input")
    with new_tab(page) as tabs:
        page.click("#compare")
    expect(tabs[0].locator(".headline")).to_contain_text("second fixes “dead cards”")
    page.select_option("#card-size", "mini")
    page.check("#backs")
    with new_tab(page) as tabs:
        page.click(f"#run-{two} a[href*='card_size=mini&backs=true']")
    expect(tabs[0].locator(".card")).to_have_count(120)
    expect(tabs[0].locator(".backs")).to_have_count(8)
    files = downloaded(page, two)
    assert files.read("deck.csv").decode() == DECK
    assert "Ne,0,9" in files.read("with-your-edits/deck.csv").decode()

    page.click(f"#run-{one} >> text=Reopen")
    expect(field(page, "count.Ne")).to_have_value("12")
    assert turns(page, f"This is pinned run {one}") == first
    expect(page.locator("#stored")).to_be_visible()
    page.click("#undo")
    assert turns(page, "12 → 0") == last


def downloaded(page, run):
    with page.expect_download() as download:
        page.click(f"#run-{run} >> text=Files")
    return zipfile.ZipFile(download.value.path())


def cards_are(page, *names):
    expect(page.locator("[data-card] th")).to_have_text([re.compile(f"^{n}") for n in names])


def stops_at_once(server):
    started = time.monotonic()
    said = server.interrupt()
    assert time.monotonic() - started < STOPPING_SECONDS
    return said


def test_an_own_games_cards_from_the_card_table_to_a_restart(browser, folder):
    shutil.copy(MARKET, ".")
    Path("market.csv").write_text(MARKET_CARDS)
    Path("study.toml").write_text("game = 'market.py'\nplayers = 'greedy'\ngames = 1000")
    with lab_in_browser(browser, "study.toml") as (page, server):
        page.get_by_label("Copy Oak").click()
        page.get_by_label("Card", exact=True).fill("Elm")
        page.keyboard.press("Enter")
        expect(page.locator("#card .message")).to_contain_text("a card called Elm already")
        page.get_by_label("Card", exact=True).fill("Ash")
        page.keyboard.press("Enter")
        cards_are(page, "Star", "Oak", "Elm", "Dud", "Ash")
        field(page, "cell.Ash.count").fill("2")
        page.get_by_label("Remove Elm").click()
        turns(page, "new in the cards: Ash; gone from the cards: Elm")
        page.click("#undo")
        cards_are(page, "Star", "Oak", "Elm", "Dud", "Ash")
        page.click("#redo")
        cards_are(page, "Star", "Oak", "Dud", "Ash")

        page.evaluate("""() => {
            window.said = [];
            const {headline, figures} = window;  // the elements that have these ids
            const note = () => said.push([headline.textContent, figures.className]);
            new MutationObserver(note).observe(headline, {childList: true});
        }""")
        field(page, "@players").fill("trained[effort=0.05]")
        expect(page.locator("#players")).to_contain_text("Assay tried to beat them")
        last = turns(page, "Ash")
        assert {kind for said, kind in page.evaluate("said") if said == STILL_LEARNING} <= {
            "provisional"
        }
        expect(page.locator("[data-card=Star] .chip")).to_have_text("must-have")
        expect(page.locator("[data-card=Dud] .chip")).to_have_text("unwanted")
        table = assay.load(keep(page, "")).to_dict()["cards"]
        assert len(table) == 4
        for row in table:
            cell = page.locator(f"[data-card={row['card']}] .denied")
            expect(cell).to_contain_text(signed_points(row["denied"]["mean"]))

        field(page, "@players").fill("greedy")
        field(page, "@games").fill("1,000,000,000")
        page.click("#keep button")
        logs = set()  # the run's plan is written first, and then some games
        while len(logs - {None}) < 2:
            logs.add(file_stamp(Path("assay.duckdb.wal")))
            page.wait_for_timeout(500)
        expect(page.locator("#work")).to_contain_text("Playing the games")
        assert "assay resume 2" in stops_at_once(server)
        expect(page.locator("#notice")).to_contain_text("The lab has stopped")
        expect(page.locator("#work")).to_be_hidden()

    with lab_in_browser(browser) as (page, server):
        cards_are(page, "Star", "Oak", "Dud", "Ash")
        page.click("[data-view=versions]")
        with new_tab(page) as tabs:
            page.click("#run-1 >> text=Print")
        expect(tabs[0].locator(".card")).to_have_count(26)
        expect(tabs[0].locator(".card", has_text="Ash")).to_contain_text(["Grows."] * 2)
        edited = downloaded(page, 1).read("with-your-edits/cards.csv").decode("utf-8-sig")
        assert edited.splitlines()[-2:] == ['"Dud";"8";"0";""', '"Ash";"2";"3";"Grows."']

        page.click("#run-1 >> text=Reopen")
        expect(page.locator("#stored")).to_be_visible()
        assert turns(page, "Ash") == last
        page.click("#follow")
        page.get_by_label("Put back Elm").wait_for()
        cards_are(page, "Star", "Oak", "Dud", "Ash")

        with Database("assay.duckdb").writing():
            page.click("[data-view=versions]")
            expect(page.locator("#waiting")).to_contain_text("Waiting for assay.duckdb")
        expect(page.locator("#waiting")).to_be_hidden()
        with Database("assay.duckdb").writing():
            page.click("#keep button")
            expect(page.locator("#waiting")).to_contain_text("Waiting for assay.duckdb")
            stops_at_once(server)
    assert Path("market.csv").read_text() == MARKET_CARDS
