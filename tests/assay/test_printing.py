"""The printed prototype, as Chromium lays it out."""

import re
import string
import tomllib
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

import assay
from analysis.printing.wording import LANGUAGES, PluralNumber
from sim.games import find_game
from tests.helpers.own_games import EXAMPLES, toy
from tests.helpers.processes import ROOT

pytestmark = pytest.mark.slow

PIXELS_PER_MM = 96 / 25.4
CARDS = """[...document.querySelectorAll('.card')].map((card) => [
    card.dataset.pile, card.querySelector('.face').textContent, card.innerText,
    card.getBoundingClientRect().width, card.getBoundingClientRect().height])"""
SPILLS = """[...document.querySelectorAll('.card, .board > div, .page:not(.sideways), td')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1
        || box.scrollHeight > box.clientHeight + 1)
    .map((box) => box.innerText)"""
LONG_NAME = "Гексагидроксоалюминат натрия особой чистоты, прокалённый"


def text_of(*arguments, **flags):
    page = assay.print(*arguments, **flags).read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(re.sub(r"<[^>]+>", " ", page).split()).replace("&#39;", "'")


def pages_in(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def deck_of(game, settings):
    components = find_game(game).variant(settings).components
    if game == "casino":
        return {("deck", card["element"]): card["count"] for card in components["deck"]}
    if game == "uranium":
        rows = components["deck"]
        return {(pile, str(r["value"])): r[pile] for pile in ("protons", "neutrons") for r in rows}
    return {("cards", row["card"]): 1 for row in components["cards"]}


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("casino", {"count.O": 7, "count.Ni": 0}),
        ("uranium", {"protons.2": 7}),
        (EXAMPLES["scopa"], {}),
    ],
)
def test_every_card_is_there_once_at_poker_size_nine_to_a_page(folder, open_page, game, settings):
    deck = +Counter(deck_of(game, settings))
    with open_page(assay.print(game, set=settings)) as page:
        page.emulate_media(media="print")
        cards = page.evaluate(CARDS)
        piles = {pile for pile, _ in deck}
        assert Counter((pile, face) for pile, face, *_ in cards if pile in piles) == deck
        for *_, width, height in cards:
            size = width / PIXELS_PER_MM, height / PIXELS_PER_MM
            assert size == pytest.approx((63.5, 88.9), abs=0.02)
        assert page.evaluate(SPILLS) == []

        page.add_style_tag(content=".page:not(#rules) { display: none }")
        assert pages_in(page, "A4") == pages_in(page, "Letter") == 1 + -(-len(cards) // 9)


def test_uranium_gets_its_stars_board_and_mass_cards_as_the_design_has_them(folder, open_page):
    rules = {"seats": 3, "finish_round": True, "stars_by_period": [3, 5, 10, 10, 20, 20, 20]}
    with open_page(assay.print("uranium", set=rules)) as page:
        cards = page.evaluate(CARDS)
        stars = Counter(face for pile, face, *_ in cards if pile == "stars")
        assert stars == {"×3": 2, "×5": 6, "×10": 6, "×20": 6}  # only H and He give a ×3
        masses = Counter(text for pile, _, text, *_ in cards if pile == "masses")
        assert list(masses.values()) == [3, 3, 3]
        assert any("92\tU\t146" in text for text in masses)
        assert page.locator(".board > div").count() == 92
        assert page.inner_text(".board .goal").split() == ["U", "92/146", "★"]
        assert re.search(r"\nHe\t.*2\t2\t×3\n", page.inner_text("#hints"))
        assert "play on to the end of the round" in page.inner_text("#rules")


def test_a_russian_workbook_with_long_names_fits_its_cards_and_pages(folder, open_page):
    book = openpyxl.Workbook()
    sheets = {
        "Колода": [
            ["Элемент", "Название", "Количество", "Очки"],
            ["O", "Кислород <b>", 30, 1],
            ["Na", LONG_NAME, 12, 5],
            ["Cl", "Хлор" * 9, 12, 1000],
        ],
        "Вещества": [["Формула", "Название"], ["NaCl", LONG_NAME], ["Na2O", "Оксид натрия"]],
    }
    for name, rows in sheets.items():
        for row in rows:
            (book[name] if name in book else book.create_sheet(name)).append(row)
    book.save("игра.xlsx")
    files = {"deck": "игра.xlsx#Колода", "substances": "игра.xlsx#Вещества"}
    title = "Химическое казино для восьмого класса, зимняя редакция"
    with open_page(assay.print("casino", set=files, language="ru", title=title)) as page:
        page.emulate_media(media="print")
        faces = {face: text for _, face, text, *_ in page.evaluate(CARDS)}
        assert LONG_NAME in faces["Na"]
        assert "Кислород <b>" in faces["O"]
        assert "5 очков" in faces["Na"]
        assert f"NaCl\t{LONG_NAME}\t1006" in page.inner_text("#hints")
        assert page.inner_text("h1") == title
        assert not re.search("[a-z]{4}", page.inner_text("#rules").replace("Assay", ""))
        assert page.evaluate(SPILLS) == []
        assert pages_in(page, "A4") == pages_in(page, "Letter") == 4 + 54 // 9


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, "from one card of your hand", "captures"),
        ({"cards_per_turn": "any", "refill": "one"}, "Then draw one card", "draw back up"),
        ({"upgrades": False}, "Its cards leave the game", "pgrade"),
        ({"table_cards": 0}, "deal 6 to each", "the dealer may capture"),
        ({"target": 101, "finish_round": True}, "has 101 points, the game ends after", "as soon"),
        ({"price.H2O": 77}, "H₂O water 77", "A price is the sum"),
        ({"without": ["H2O"]}, "CO₂", "H₂O water"),
        (
            {"house_rules": str(ROOT / "data/house-rules/casino/sweep.py")},
            "House rules",
            "sweep.py",
        ),
    ],
)
def test_the_rules_are_those_of_the_design_and_leave_out_what_cannot_happen(
    folder, settings, said, unsaid
):
    text = text_of("casino", set=settings)
    assert said in text
    assert unsaid not in text


def test_a_one_file_game_shows_its_docstring_options_and_columns(folder):
    text = text_of(toy(), set={"size": 2})
    assert "Shed your cards." in text
    assert "size = 2. Cards in a hand." in text
    assert text.count("Mid rank: 2 weight: 1.5 suit: blue") == 6


def test_a_stored_run_prints_as_it_was_played_after_its_file_is_gone(folder):
    Path("deck.csv").write_text("element,name,count,value\nO,Air,30,1\nH,Spark,20,3\n")
    before = text_of("casino", set={"deck": "deck.csv"})
    assay.run("casino", set={"deck": "deck.csv"}, players="greedy", games=20, name="draft")
    Path("deck.csv").unlink()
    stored = text_of("draft")
    assert stored.count("draft") == 1 + 50
    assert stored.replace("draft. ", "").replace("draft", "Chemical Casino") == before
    assert before.count("Spark") == 21


@pytest.mark.parametrize("file", sorted(ROOT.glob("analysis/**/wording.toml")), ids=str)
def test_every_sentence_is_in_every_language_with_the_same_blanks(file):
    for key, texts in tomllib.loads(file.read_text(encoding="utf-8")).items():
        assert set(texts) == set(LANGUAGES), key
        blanks = {}
        for language, text in texts.items():
            parts = [part[1:3] for part in string.Formatter().parse(text) if part[1]]
            blanks[language] = {name for name, _ in parts}
            forms = {len(forms.split("|")) for _, forms in parts if forms}
            assert forms <= {3 if language == "ru" else 2}, key
        assert blanks["ru"] == blanks["fr"] == blanks["en"], key


def test_numbers_take_the_right_form_of_their_noun():
    russian = [f"{PluralNumber(n, 'ru'):a|b|c}"[-1] for n in (0, 1, 2, 5, 11, 14, 21, 22, 111, 256)]
    assert "".join(russian) == "cabcccabcc"
    assert [f"{PluralNumber(0, language):a|b}" for language in ("en", "fr")] == ["0 b", "0 a"]


def test_a_translation_says_that_a_model_wrote_it(folder):
    assert "modèle" in text_of("uranium", language="fr")
    assert "модел" in text_of("casino", language="ru")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["casnio"], "casino"),
        (["casino", "--language", "de"], "language"),
        (["casino", "--output", "assay.duckdb"], "would overwrite"),
        (["casino", "--set", "hand_size=0"], "hand_size"),
    ],
)
def test_wrong_input_is_named_and_writes_nothing(cli, folder, arguments, cause):
    assert cause in cli("print", *arguments, status=2).stderr
    assert list(folder.iterdir()) == []
