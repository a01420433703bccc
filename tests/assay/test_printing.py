"""The printed prototype, as Chromium lays it out."""

import base64
import re
import shutil
import string
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

import assay
from analysis.printing.wording import LANGUAGES, PluralNumber
from analysis.report.csv_links import csv_link
from sim.games import find_game
from tests.helpers.own_games import EXAMPLES, toy
from tests.helpers.processes import ROOT

pytestmark = pytest.mark.slow

PIXELS_PER_MM = 96 / 25.4
CARDS = """[...document.querySelectorAll('.card')].map((card) => [
    card.dataset.pile, card.querySelector('.face').textContent, card.innerText,
    card.getBoundingClientRect().width, card.getBoundingClientRect().height])"""
SPILLS = """[...document.querySelectorAll(
        '.card, .box, .label, .board > div, .page:not(.sideways), th, td')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1
        || box.scrollHeight > box.clientHeight + 1)
    .map((box) => box.innerText)"""
# For each sheet, its cards' distances from the page's two sides and from the sheet's top.
PLACES = """[...document.querySelectorAll('.sheet')].map((sheet) =>
    [...sheet.querySelectorAll('.card, .back')].map((card) => {
        const { left, right, top, width, height } = card.getBoundingClientRect();
        return { pile: card.dataset.pile, design: card.querySelector('svg')?.innerHTML, width,
            height, left, right: document.body.clientWidth - right,
            top: top - sheet.getBoundingClientRect().top };
    }))"""
BROKEN_HEADINGS = """[...document.querySelectorAll('#scores th')].filter((heading) => {
        const range = new Range();
        range.selectNodeContents(heading);
        return range.getClientRects().length > heading.innerText.split(' ').length;
    }).map((heading) => heading.innerText)"""
SHEETS = Path(__file__).with_name("printed_sheets")
RULES = ROOT / "data/house-rules"
GAME = '''"""{docstring}"""
from assay.kit import *
class River(Game, {flags}):
    GO = Move("goes")
    def moves(game): game.offer(game.GO)
    def play(game, move): game.win(0)
'''
LONG_NAME = "Гексагидроксоалюминат натрия особой чистоты, прокалённый"


def text_of(*arguments, **flags):
    page = assay.print(*arguments, **flags).read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(re.sub(r"<[^>]+>", " ", page).split()).replace("&#39;", "'")


def pages_in(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def game_with(*decks, docstring="Win.", flags="seats=2"):
    """Writes a game with these declarations of Cards, each of which gets a pile."""
    for sheet in SHEETS.iterdir():
        shutil.copy(sheet, ".")
    source = GAME.format(docstring=docstring, flags=flags)
    for n, cards in enumerate(decks):
        source += f"    deck_{n} = {cards}\n    pile_{n} = Pile(deck_{n})\n"
    Path("river.py").write_text(source, encoding="utf-8")
    return "river.py"


def card_texts(page):
    """How often each card is printed, by its words without the title at its foot."""
    return Counter(" ".join(text.split()[:-1]) for _, _, text, *_ in page.evaluate(CARDS))


def points_of(page, selector):
    size = page.eval_on_selector(selector, "(each) => getComputedStyle(each).fontSize")
    return float(size.removesuffix("px")) * 0.75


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
            ["Элемент", "Наименование", "Количество", "Очки"],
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
        assert "Наименование" not in faces["O"]
        assert "Хлор\u00adХлор" in faces["Cl"]
        assert page.locator(".broken").count() == 0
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
        (["casino", "--card-size", "pokr"], "Did you mean 'poker'?"),
        (["casino", "--output", "assay.duckdb"], "would overwrite"),
        (["casino", "--set", "hand_size=0"], "hand_size"),
    ],
)
def test_wrong_input_is_named_and_writes_nothing(cli, folder, arguments, cause):
    assert cause in cli("print", *arguments, status=2).stderr
    assert list(folder.iterdir()) == []


LONG_TEXT = 'Cards("long-text.csv", name=str, cost=int, rules_text=str)'


def test_long_text_fills_its_card_with_its_line_breaks_and_headings(folder, open_page, notes):
    with open_page(assay.print(game_with(LONG_TEXT))) as page:
        text = page.inner_text(".card")
        assert "Rules Text: When this card" in text
        assert "choose one:\nGain two points for each bird in front of you.\nReturn" in text
        assert "Cost: 4 Attack: 2 Health: 6" in " ".join(text.split())
        assert page.evaluate(SPILLS) == []
        points = points_of(page, ".text")
        assert points >= 7
        assert page.is_hidden("#small-type")
        page.add_style_tag(content=f".text {{ font-size: {points + 0.3}pt !important }}")
        assert page.evaluate(SPILLS) != []
    assert notes[-1].startswith("The cards also show 'Attack' and 'Health', which playing")


def test_a_card_with_type_under_7_pt_is_named_by_the_command_and_on_the_page(
    cli, folder, open_page
):
    game = game_with(LONG_TEXT, 'Cards("keyword-headings.csv", name=str)')
    said = " ".join(cli("print", game, "--card-size", "mini").stderr.split())
    estimate = re.search(r"under 7 pt on Old River \(about ([\d.]+) pt\)\. ", said)[1]
    with open_page(Path("prototype.html")) as page:
        measured = re.search(r": Old River \(([\d.]+) pt\)$", page.inner_text("#small-type"))[1]
        assert float(measured) == pytest.approx(points_of(page, ".text"), abs=0.06)
        assert float(estimate) == pytest.approx(float(measured), rel=0.12)
        assert page.evaluate(SPILLS) == []


def test_cells_are_printed_as_the_spreadsheet_shows_them(folder, open_page):
    game = game_with(
        'Cards("formats.xlsx", name=str, chance=float, flying=bool)',
        'Cards("keyword-headings.csv", name=str, def_=int).plus("Joker", 1)',
    )
    expected = {
        "Otter cost: 1 chance: 25% stats: 1/2": 4,
        "Heron cost: 2 flying: TRUE chance: 12.5% stats: 3/x": 2,
        "Otter ATK: 1 DEF: 7 Class: Swimmer": 4,
        "Heron ATK: 2 DEF: 8 Class: Wader": 2,
        "Joker": 1,
    }
    settings = {"cell.Heron.chance": 0.125}
    with open_page(assay.print(game, set=settings)) as page:
        assert card_texts(page) == expected
    assay.run(game, set=settings, players="random", games=2, name="draft")
    Path("formats.xlsx").unlink()
    with open_page(assay.print("draft")) as page:
        assert card_texts(page) == expected


@pytest.mark.parametrize(
    ("settings", "sly", "shy"),
    [({}, 2, 1), ({"cell.Fox.count": 6}, 4, 2), ({"cell.Fox.count": 0}, 0, 0)],
)
def test_each_copy_keeps_its_own_text_and_private_columns_are_left_off(
    folder, open_page, settings, sly, shy
):
    rows = ["Fox,1,Sly,fix", "Owl,2,<i>Old,", "Fox,1,Shy,", "Fox,1,Sly,", "Owl,3,Young,"]
    Path("own.csv").write_text("\n".join(["name,cost,Text,_notes", *rows]))
    with open_page(
        assay.print(game_with('Cards("own.csv", name=str, cost=int)'), set=settings)
    ) as page:
        foxes = Counter({"Fox cost: 1 Text: Sly": sly, "Fox cost: 1 Text: Shy": shy})
        owls = Counter(["Owl cost: 2 Text: <i>Old", "Owl cost: 3 Text: Young"])
        assert card_texts(page) == foxes + owls


@pytest.mark.parametrize(
    ("game", "sheet"),
    [
        ("casino", "element,count,value,Text\nO,20,1,Burns\nH,20,2,\n"),
        ("uranium", "value,protons,neutrons,Text\n1,10,10,Burns\n2,10,10,\n"),
    ],
)
def test_the_built_in_games_print_a_decks_other_columns_too(folder, game, sheet):
    Path("deck.csv").write_text(sheet)
    text = text_of(game, set={"deck": "deck.csv"})
    assert text.count("Text:") == text.count("Text: Burns") == 20


@pytest.mark.parametrize(
    ("name", "millimetres", "on_a_sheet"),
    [
        ("poker", (63.5, 88.9), 9),
        ("bridge", (57.15, 88.9), 9),
        ("mini", (44.45, 63.5), 16),
        ("tarot", (69.85, 120.65), 4),
        ("square", (63.5, 63.5), 12),
    ],
)
def test_each_back_lies_behind_its_card_with_one_design_for_each_deck(
    folder, open_page, name, millimetres, on_a_sheet
):
    Path("many.csv").write_text("name,count\nAnt,10\n")
    decks = LONG_TEXT, 'Cards("many.csv", name=str)', 'Cards("formats.xlsx", name=str)'
    with open_page(assay.print(game_with(*decks), backs=True, card_size=name), 800) as page:
        page.emulate_media(media="print")
        sheets = page.evaluate(PLACES)
        assert len(sheets) == 2 * -(-17 // on_a_sheet)
        assert page.locator("section").first.get_attribute("class") == "sheet"
        for fronts, backs in zip(sheets[::2], sheets[1::2], strict=True):
            for front, back in zip(fronts, backs, strict=True):
                assert back["pile"] == front["pile"]
                assert (back["right"], back["top"]) == pytest.approx(
                    (front["left"], front["top"]), abs=0.2
                )
                size = front["width"] / PIXELS_PER_MM, front["height"] / PIXELS_PER_MM
                assert size == pytest.approx(millimetres, abs=0.02)
        designs = {(back["pile"], back["design"]) for backs in sheets[1::2] for back in backs}
        assert len(designs) == len({design for _, design in designs}) == 3
        assert page.evaluate(SPILLS) == []
        assert pages_in(page, "A4") == pages_in(page, "Letter") == len(sheets) + 2


def test_a_column_that_a_house_rule_reads_is_printed_and_not_called_unused(folder, notes):
    Path("deck.csv").write_text("element,count,value,colour\nO,20,1,red\nH,20,2,blue\n")
    Path("red.py").write_text(
        '"""Red scores 1."""\ndef points(view, move, params):\n'
        '    return int(view.element_text(0, "colour") == "red")\n'
    )
    assert "colour: red" in text_of("casino", set={"deck": "deck.csv", "house_rules": "red.py"})
    assert notes == []


def test_a_sheet_that_is_not_dealt_is_a_table_with_its_long_words_hyphenated(folder, open_page):
    rows = "".join(f"Поле {n},25%,{'Гексагидроксоалюминат' * 4},fix\n" for n in range(13))
    Path("board.csv").write_text(f"name,Toll,Rules,_notes\n{rows}", encoding="utf-8")
    game = Path(game_with())
    game.write_text(f'{game.read_text()}    board = Cards("board.csv", name=str, toll=float)\n')
    with open_page(assay.print(game)) as page:
        assert page.locator("#table-board th").all_inner_texts() == ["name", "Toll", "Rules"]
        name, toll, rules = page.locator("#table-board td").all_inner_texts()[:3]
        assert (name, toll) == ("Поле 0", "25%")
        assert rules.replace("\u00ad", "") == "Гексагидроксоалюминат" * 4 != rules
        assert page.locator(".broken").count() == 0
        assert points_of(page, ".list") == pytest.approx(8, abs=0.05)
        assert page.evaluate(SPILLS) == []


def test_the_rules_of_a_game_without_scores_say_nothing_of_scores(folder, open_page):
    docstring = "Hit a rival.\n\nOn your turn:\n- hit, or\n- rest.\n"
    with open_page(assay.print(game_with(docstring=docstring))) as page:
        assert page.locator("#rules .item").all_inner_texts() == ["hit, or", "rest."]
        assert not re.search("(?i)score(?! sheet)", page.inner_text("body"))
        assert "Note the winner's name." in page.inner_text("#scores")


@pytest.mark.parametrize(
    ("game", "rule", "settings", "language", "sentence"),
    [
        ("casino", "catch_up", {"catch_up.behind": 15}, "en", "15 or more points behind"),
        ("casino", "catch_up", {"catch_up.times": 2}, "fr", "au plus 2 fois par partie."),
        (
            "uranium",
            "decay",
            {"decay.chance": 0.125},
            "ru",
            "от 55 распадается с вероятностью 12,5%",
        ),
    ],
)
def test_a_house_rule_has_its_numbers_in_its_sentence(
    folder, notes, game, rule, settings, language, sentence
):
    settings = {"house_rules": str(RULES / game / f"{rule}.py"), **settings}
    assert sentence in text_of(game, set=settings, language=language)
    assert notes == []


def test_a_house_rule_that_lacks_its_numbers_or_the_language_is_still_whole(folder, notes):
    source = (RULES / "casino/catch_up.py").read_text(encoding="utf-8").partition("PARAMS")
    Path("own.py").write_text('"""Draw {a card} if {behind} behind."""\n' + "".join(source[1:]))
    text = text_of("casino", set={"house_rules": "own.py"}, language="fr")
    assert "Draw {a card} if 20 behind. Times: 3." in text
    assert ["'fr:'" in notes[0], "write {times} in" in notes[1]] == [True, True]


@pytest.mark.parametrize("flags", ["seats=4", "seats=7", 'seats=7, teams=("a", "b")'])
def test_every_heading_of_a_french_score_sheet_is_whole_and_on_its_page(folder, open_page, flags):
    game = Path(game_with(flags=flags))
    factions = '    side = Factions("x", "y")\n' if "7" in flags else ""
    game.write_text(f"{game.read_text()}    def set_up(game): game.scores[0] = 1\n{factions}")
    with open_page(assay.print(game, language="fr")) as page:
        page.emulate_media(media="print")
        assert page.locator("#scores th").last.inner_text() == "Remarque"
        assert page.evaluate(SPILLS) == []
        assert page.evaluate(BROKEN_HEADINGS) == []
        table, sheet = (page.locator(each).bounding_box() for each in ("#scores table", "#scores"))
        assert table["y"] >= sheet["y"]
        assert table["x"] + table["width"] <= sheet["x"] + sheet["width"] + 1
        assert pages_in(page, "A4") == pages_in(page, "Letter") == 2


@pytest.mark.parametrize(
    ("locale", "separator"), [("en-GB", ","), ("ru-RU", '";"'), ("fr-FR", '";"')]
)
def test_the_saved_score_sheet_has_the_separator_of_the_browsers_language(
    folder, browser, locale, separator
):
    with browser.new_context(offline=True, locale=locale) as context:
        page = context.new_page()
        page.goto(assay.print(game_with()).resolve().as_uri())
        with page.expect_download() as download:
            page.click("aside a")
        assert f"Game{separator}Player 1" in Path(download.value.path()).read_text("utf-8-sig")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("language", [1049, 1036], ids=["ru", "fr"])
def test_libreoffice_opens_a_table_with_decimal_commas_as_columns_of_numbers(folder, language):
    rows = [["Карта", "Worth, in all", "Games"], ["v1.2; new", -28.1, 1200]]
    address = csv_link(rows).split('"')[3]
    Path("table.csv").write_bytes(base64.b64decode(address.partition(",")[2]))
    # It splits at commas, semicolons and tabs, and reads numbers as in that language.
    options = f"--infilter=CSV:44/59/9,34,76,1,,{language}"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", options, "--convert-to", "xlsx", "table.csv"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    assert list(map(list, openpyxl.load_workbook("table.xlsx").active.values)) == rows
