"""The spreadsheets of one-file games, as designers keep them."""

import os
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from sim.errors import InputError
from sim.games import find_game
from sim.games.casino.components import DECK
from sim.games.kit.declarations import class_in
from sim.games.kit.sheets import rows_in_play

pytestmark = pytest.mark.usefixtures("folder")

SAMPLES = Path(__file__).with_name("card_sheets")
GAME = """
from assay.kit import Cards, Game, Move, Pile, option
class Toy(Game, seats=2):
    jokers = option(0, 0, 50_000, "Jokers in the deck.")
    cards = Cards({file!r}, {columns}){more}
    deck = Pile(cards)
    PASS = Move("passes")
    def set_up(game): pass
    def moves(game): game.offer(game.PASS)
    def play(game, move): game.end()
"""
COSTS = "name=str, cost=int"


def variant(file, columns=COSTS, more="", **settings):
    """`file` is a sample, a file in the folder, or a CSV text."""
    if "\n" in file:
        Path("t.csv").write_text(file, encoding="utf-8")
        file = "t.csv"
    elif not Path(file).exists():
        shutil.copy(SAMPLES / file, file)
    Path("toy.py").write_text(GAME.format(file=file, columns=columns, more=more), encoding="utf-8")
    return find_game("toy.py").variant(settings)


def rows(*arguments, **settings):
    return [tuple(row.values()) for row in variant(*arguments, **settings).components["cards"]]


def refusal(*arguments, **settings):
    with pytest.raises(InputError) as raised:
        variant(*arguments, **settings)
    return without_folder(str(raised.value))


def without_folder(message):
    return message.replace(f"{Path.cwd()}{os.sep}", "")


def workbook(*lines, merge=None):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    if merge:
        book.active.merge_cells(merge)
    book.save("t.xlsx")
    return "t.xlsx"


def opendocument(*costs):
    """An .ods file with a card for each cost, which is the XML of a cell."""
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = [text.format("name") + text.format("cost")]
    lines += [text.format(f"Card {n}") + cell for n, cell in enumerate(costs)]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="Cards">'
            + "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return "t.ods"


def test_blank_numbers_are_0_with_one_note(notes):
    found = rows("blank-number.csv", "name=str, wood=int, clay=int")
    assert found == [("Hut", 2, 0, 4), ("Kiln", 0, 3, 2), ("Mill", 1, 0, 2)]
    assert list(map(without_folder, notes)) == [
        "blank-number.csv, rows 2, 3, 4: an empty cell or a dash is read as 0."
    ]


@pytest.mark.parametrize("cell", ["n/a", "N/A", "—", "–", " "])
@pytest.mark.parametrize("kind", ["int", "float"])
def test_other_ways_to_write_none(cell, kind):
    assert rows(f"name,cost\nOtter,{cell}\n", f"name=str, cost={kind}") == [("Otter", 0)]


def test_a_built_in_game_reads_blank_numbers_alike():
    Path("t.csv").write_text("element,count,value\nH,4,\nO,,2\n")
    assert [tuple(row.values()) for row in DECK.read("t.csv")] == [("H", 4, 0), ("O", 1, 2)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (("Otter", "#N/A", 2), "the cost in cell B2 is the error #N/A"),
        (("Otter", 1, "#REF!"), "the count in cell C2 is the error #REF!"),
        (("Otter", "=1+1", 2), "the cost in cell B2 is =1+1, with no stored result"),
        (("Otter", 1, "=1+1"), "the count in cell C2 is =1+1, with no stored result"),
    ],
)
def test_an_error_or_an_uncalculated_formula_is_no_blank(line, cause):
    assert cause in refusal(workbook(("name", "cost", "count"), line))


def test_blank_and_merged_cells_of_an_ods_file_and_of_its_stored_copy():
    file = opendocument(
        '<table:table-cell table:number-rows-spanned="2" office:value-type="float" '
        'office:value="3"><text:p>3</text:p></table:table-cell>',
        "<table:covered-table-cell/>",
        '<table:table-cell table:number-columns-repeated="1023"/>',
        '<table:table-cell table:formula="of:=T(0)"><text:p/></table:table-cell>',
    )
    Path("copy.xlsx").write_bytes(variant(file).originals["cards"])
    assert [cost for _, cost in rows(file)] == [3, 3, 0, 0]
    assert rows("copy.xlsx") == rows(file)


def test_an_error_or_an_uncalculated_formula_in_an_ods_file():
    file = opendocument(
        '<table:table-cell table:formula="of:=1/0" office:value-type="string" '
        'office:string-value=""><text:p>#DIV/0!</text:p></table:table-cell>',
        '<table:table-cell table:formula="of:=1+1"/>',
    )
    error, uncalculated = refusal(file).splitlines()
    assert "the cost in cell B2 is the error #DIV/0!" in error
    assert "the cost in cell B3 is =1+1, with no stored result" in uncalculated


def test_a_merged_cell_is_no_blank():
    lines = ("name", "cost", "count"), ("Otter", 3, 1), ("Heron", None, 2)
    assert rows(workbook(*lines, merge="B2:B3")) == [("Otter", 3, 1), ("Heron", 3, 2)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Birds,,", "row 3: 'Birds' has nothing beside it"),
        ("Total,,5", "row 3: 'Total' could be a totals row"),
    ],
)
def test_a_subtitle_or_a_wrong_total_is_no_card_with_blanks(row, cause):
    assert cause in refusal(f"name,cost,count\nOtter,1,4\n{row}\nHeron,2,2\n")


@pytest.mark.parametrize("row", [",,FALSE,", ",0,FALSE,0", "---,---,---,---"])
def test_a_row_with_no_name_and_nothing_in_it_is_no_card(row, notes):
    text = f"name,cost,flying,count\nOtter,0,FALSE,4\n{row}\n{row}\n"
    assert rows(text, "name=str, cost=int, flying=bool") == [("Otter", 0, False, 4)]
    assert list(map(without_folder, notes)) == ["t.csv, rows 3, 4: skipped, as there is no name."]


@pytest.mark.parametrize("row", [",1,FALSE,0", ",0,TRUE,", ",0,FALSE,2"])
def test_a_card_with_no_name_is_refused(row):
    text = f"name,cost,flying,count\nOtter,0,FALSE,4\n{row}\n"
    assert "row 3: the name is missing" in refusal(text, "name=str, cost=int, flying=bool")


def test_a_dash_can_be_a_name():
    assert rows("name,cost\n+,0\n-,0\n") == [("+", 0), ("-", 0)]


@pytest.mark.parametrize(
    "title", ["Deck size,60", "Author,,,Ann", "Who,,,What,Art", "# Draft,,,old"]
)
def test_a_title_is_no_card_with_blanks(title):
    text = f"{title}\nname,cost,count,text,art\nOtter,1,4,Swims.,\n"
    assert rows(text, "name=str, cost=int, text=str") == [("Otter", 1, "Swims.", 4)]


def test_a_card_with_blanks_above_the_header_is_not_dropped():
    assert "Hut stands above the header" in refusal(
        "Hut,,2,Dry\nname,cost,count,text\nOtter,1,4,\n"
    )


def test_a_column_of_text_may_be_empty():
    assert rows("name,text\nOtter,\n", "name=str, text=str") == [("Otter", "")]


def test_text_keeps_its_line_break():
    assert rows("two-line-text.csv", "name=str, text=str") == [
        ("Otter", "Draw a card.\nThen discard one.", 4),
        ("Heron", "Skip a turn.", 2),
    ]


@pytest.mark.parametrize("last", ["Heron,Skip.,2", 'Heron,"Skip.",2', 'Heron,",2'])
def test_an_open_quotation_swallows_no_card(last):
    text = f'name,text,count\nOtter,"Draw.,4\nCrane,Fly.,1\n{last}\n'
    assert "row 2: a quotation mark is not closed" in refusal(text, "name=str, text=str")


@pytest.mark.parametrize(
    ("file", "columns", "copies"),
    [
        ("named-total.csv", COSTS, [4, 2, 2, 2]),
        ("named-as-heading.csv", "card=str, cost=int", [4, 2, 2]),
        ("amount.csv", COSTS, [10, 5]),
        ("player-count.csv", COSTS, [1, 1, 1]),
        ("row-per-copy.csv", "name=str, rank=int", [2, 1]),
        ("amount.csv", "name=str, amount=int", [1, 1]),
    ],
)
def test_copies(file, columns, copies):
    assert [row.get("count", 1) for row in variant(file, columns).components["cards"]] == copies


@pytest.mark.parametrize("heading", ["Duplication", "Qty", "Card Count", "# of copies", "Кол-во"])
def test_headings_for_copies(heading):
    assert rows(f"name,cost,Player Count,{heading}\nOtter,1,2,7\n") == [("Otter", 1, 7)]


def test_a_count_of_something_else_is_named(notes):
    variant("player-count.csv")
    assert list(map(without_folder, notes)) == [
        "player-count.csv: this column does not affect play: 'Player Count'. "
        "If 'Player Count' gives the copies of each card, head it 'count'."
    ]


def test_a_bad_cell_is_named_whatever_its_card_is_called():
    assert "row 3: cost 'X' is not a number" in refusal("named-total-bad-cell.csv")


def test_cards_that_share_a_name_are_told_apart():
    columns = "name=str, suit=str, rank=int"
    assert rows("same-name.csv", columns, **{"cell.Scout (blue).rank": 2}) == [
        ("Scout (red)", "Scout", "red", 1),
        ("Scout (blue)", "Scout", "blue", 2),
        ("Chief", "Chief", "red", 5),
    ]


def test_stored_rows_settle_to_themselves():
    first = variant("name,cost\nOtter,1\nOtter,2\nOtter,1\n", **{"cell.Otter (cost 2).cost": 1})
    assert [row["count"] for row in first.components["cards"]] == [2, 1]
    assert first.game.settle(first).components == first.components
    first.game.components["cards"].check_stored(first.components["cards"])


def test_a_blank_count_is_one_copy(notes):
    assert rows("blank-count.csv") == [("Otter", 1, 1), ("Heron", 2, 3)]
    assert list(map(without_folder, notes)) == [
        "blank-count.csv, row 2: an empty count is read as 1."
    ]


@pytest.mark.parametrize("kind", [bool, int])
def test_true_and_false(kind):
    found = rows("true-false.csv", f"name=str, flying={kind.__name__}")
    assert [repr(row[1]) for row in found] == [repr(kind(False)), repr(kind(True))]


def test_other_ways_to_say_yes_and_no():
    cells = ["yes", "VRAI", "x", "1", "no", "ЛОЖЬ", "", "0"]
    text = "name,flying\n" + "".join(f"Card {n},{cell}\n" for n, cell in enumerate(cells))
    assert [row[1] for row in rows(text, "name=str, flying=bool")] == [True] * 4 + [False] * 4


def test_a_cell_of_another_type_says_how_to_read_its_column():
    assert refusal("x-cost.csv").splitlines() == [
        f"x-cost.csv, row {row}: cost '{cell}' is not a number; "
        "to read the column as text, write cost=str."
        for row, cell in ((3, "X"), (4, "2R"))
    ]
    assert [row[1] for row in rows("x-cost.csv", "name=str, cost=str")] == ["1", "X", "2R"]
    assert "for fractions, write cost=float" in refusal("name,cost\nOtter,1.5\n")


@pytest.mark.parametrize("cell", ["2+", "(2)", "1/2", "1-3", "$$", "$3$", "1,50,000", "NaN"])
@pytest.mark.parametrize("kind", ["int", "float"])
def test_what_only_looks_like_a_number_is_refused(cell, kind):
    assert f"'{cell}' is not a number" in refusal(
        f"name;cost\nOtter;{cell}\n", f"name=str, cost={kind}"
    )


@pytest.mark.parametrize("kind", ["int", "float"])
def test_a_comma_before_three_digits_is_unclear(kind):
    cause = "row 2: value '1,000' could be thousands or decimals"
    assert cause in refusal("thousands.csv", f"card=str, value={kind}")


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("2,5", 2.5),
        ("0,125", 0.125),
        ("1.125", 1.125),
        ("0,7 %", 0.007),
        ("1,500.5", 1500.5),
        ("1.500,5", 1500.5),
        ("1,000,000", 1_000_000),
        ("-$3.50", -3.5),
        ("1 200,00 €", 1200),
    ],
)
def test_decimals(cell, number):
    assert rows(f"name;cost\nOtter;{cell}\n", "name=str, cost=float") == [("Otter", number)]


@pytest.mark.parametrize(
    ("more", "settings"),
    [
        ("".join(f".plus('Joker {n}', 10_000)" for n in range(4)), {}),
        (".plus('Joker', 40_000)", {}),
        (".plus('Joker', jokers)", {"jokers": 9_986}),
    ],
)
def test_added_cards_count_towards_the_limit(more, settings):
    assert "10,000" in refusal("amount.csv", COSTS, more, **settings)


def test_added_cards_may_reach_the_limit():
    full = variant("amount.csv", COSTS, ".plus('Joker', jokers)", jokers=9_985)
    sheets = rows_in_play(class_in(full.game.file), full)
    assert [row["count"] for row in sheets["cards"]] == [10, 5, 9_985]


@pytest.mark.parametrize("typo", ["4o", "four", True, [4]])
def test_a_cell_that_is_set_to_no_number_is_refused_in_words(typo):
    with pytest.raises(InputError, match=r"cell\.Otter\.cost cannot be .*It takes a number\."):
        variant("name,cost\nOtter,1\n", **{"cell.Otter.cost": typo})
