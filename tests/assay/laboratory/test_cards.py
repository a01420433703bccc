"""Adding and removing cards, the files that come of it, and what the page says of figures."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

import assay
from analysis.store.database import Database
from assay.laboratory.figures_panel import figures_panel, size_in_words
from assay.laboratory.session import Session
from assay.laboratory.sheet_texts import SheetText
from sim.errors import InputError
from tests.helpers.lab_page import DECK
from tests.helpers.own_games import CARDS, EXAMPLES, toy

NEW = {"name": "Top", "rank": "4", "weight": "1", "suit": "red", "count": "2"}


@pytest.fixture(autouse=True)
def _unplayed(folder, monkeypatch):
    monkeypatch.setattr("assay.laboratory.background.EvaluationThread.take", lambda *_: None)


def lab(source=None, cards=CARDS):
    Path("toy.csv").write_text(cards)
    return Session(source or toy(), Database("assay.duckdb"), 1, False)


def names(session):
    return [row["name"] for row in session.state["design"]["sheets"][0]["rows"]]


def as_file(session, sheet="cards"):
    return SheetText.of(session._planned.variant, sheet).as_file()


@pytest.mark.parametrize(
    ("given", "typed", "written"),
    [
        ("name,rank,weight,suit\nLow,1,0.5,red\n", "2,25", "Low,1,2.25,red"),
        ("name;rank;weight;suit\nLow;1;0,5;red\n", "2,25", '"Low";"1";"2,25";"red"'),
        ("name;rank;weight;suit\nLow;1;0.5;red\n", "2.25", '"Low";"1";"2.25";"red"'),
        ("name;rank;weight;suit\nLow;1;1;red\n", "1.125", '"Low";"1";"1,1250";"red"'),
        ("name\trank\tweight\tsuit\nLow\t1\t0,5\tred\n", "2.25", '"Low"\t"1"\t"2,25"\t"red"'),
    ],
)
def test_an_edited_sheet_has_its_files_separator_and_decimal_mark(given, typed, written):
    with lab(cards=given) as session:
        session.edit("cell.Low.weight", typed)
        played, content = session._planned.variant.components, as_file(session)
        assert content.decode("utf-8-sig").splitlines()[1] == written
        Path("again.csv").write_bytes(content)
        session.apply({"cards": "again.csv", "cell.Low.weight": None})
        assert session._planned.variant.components == played


def test_a_workbook_with_a_title_and_totals_takes_cards_and_stays_a_workbook():
    book = openpyxl.Workbook()
    book.active.title = "Deck"
    rows = [["My cards"], ["name", "rank", "weight", "suit", "Rules"]]
    rows += [["Low", 1, 0.25, "red", "+1 coin"], ["High", 3, 0.333, "red", ""]]
    for row in [*rows, ["Total", "=SUM(B3:B4)"]]:
        book.active.append(row)
    book.active["C3"].number_format = book.active["C4"].number_format = "0%"
    book.save("book.xlsx")
    saved = Path("book.xlsx").read_bytes()
    with lab() as session:
        session.edit("cards", "book.xlsx#Deck")
        copy = {each["key"]: each["text"] for each in session.card_form("cards", "Low")}
        session.add_card("cards", copy | {"name": "Twin"})
        assert session.state["changes"] == ["new in the cards: Twin"]
        assert list(openpyxl.load_workbook(io.BytesIO(as_file(session)))["Deck"].values)[1:] == [
            ("Low", 1, "25%", "red", "+1 coin"),
            ("High", 3, 0.333, "red", None),
            ("Twin", 1, "25%", "red", "+1 coin"),
        ]
    assert Path("book.xlsx").read_bytes() == saved


def test_namesakes_are_removed_one_at_a_time():
    with lab(cards=CARDS + "Low,1,0.5,blue,1\nLow,1,0.5,red,2\n") as session:
        session.edit("cell.Low (blue).rank", "7")
        session.remove_card("cards", "Low (red)")
        assert names(session) == ["Mid", "High", "Low"]
        assert "cell.Low (blue).rank is dropped" in session.state["dropped"][0]
        session.remove_card("cards", "Low")
        assert (names(session), session.state["dropped"]) == (["Mid", "High"], [])
        session.put_back("cards", "Low (red)")
        assert session._planned.variant.components["cards"][0]["count"] == 8


def test_a_card_that_the_study_sets_can_be_removed():
    Path("s.toml").write_text(f"game = '{toy()}'\nset = {{ 'cell.Mid.rank' = 5 }}")
    with lab("s.toml") as session:
        session.remove_card("cards", "Mid")
        assert names(session) == ["Low", "High"]
        session.reset()
        assert session.state["changes"] == []


def test_an_added_card_is_changed_and_gives_way_to_the_files_own():
    with lab() as session:
        session.add_card("cards", NEW)
        session.edit("cell.Top.rank", "9")
        session.add_card("cards", NEW | {"name": "Peak"}, replaced="Top")
        assert names(session) == ["Low", "Mid", "High", "Peak"]
    with lab(cards=CARDS + "Peak,8,1,blue,1\n") as session:
        assert [row["rank"] for row in session._planned.variant.components["cards"]] == [1, 2, 3, 8]
        session.remove_card("cards", "Peak")
        assert names(session) == ["Low", "Mid", "High"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"name": " "}, "Give the card a name"),
        ({"name": "Low"}, "called Low already"),
        ({"rank": "high"}, "The rank 'high' is not a number"),
        ({"name": "# Top"}, "could be a remark"),
    ],
)
def test_a_wrong_card_is_refused_and_changes_nothing(cells, message):
    with lab() as session:
        with pytest.raises(InputError, match=message):
            session.add_card("cards", NEW | cells)
        assert not session.state["can_undo"]


def test_casino_takes_cards_in_a_deck_of_your_own_and_a_run_keeps_them():
    Path("deck.csv").write_text(DECK)
    Path("s.toml").write_text("game = 'casino'\nplayers = 'greedy'\ngames = 10\nlog_moves = 0")
    with lab("s.toml") as session:
        with pytest.raises(InputError, match="spreadsheet of your own"):
            session.remove_card("deck", "O")
        session.edit("deck", "deck.csv")
        session.remove_card("deck", "Ne")
        session.add_card("deck", {"element": "Fe", "count": "3", "value": "7"})
        session._background.close()
        run = session.keep("")["run"]
        zipfile.ZipFile(io.BytesIO(session.files(run))).extractall("restored")
        again = assay.run("restored/study.toml")._stored.plan.arms[0].variant
        assert again.components == session._planned.variant.components
        assert names(session) == ["H", "O", "Na", "Cl", "Ca", "Fe"]


def test_a_faults_sizes_have_the_digits_that_tell_them_apart():
    assert size_in_words(0.97, 1.04) == "0.97× the limit, from 1.04×"
    assert size_in_words(2.71, 1.4) == "2.7× the limit, from 1.4×"
    assert size_in_words(1.03, None) == "1.03× the limit"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "shown"),
    [("duel", "Matchups"), ("whist", "games go to team 1"), ("coop", "The table wins")],
)
def test_the_page_has_the_result_that_suits_the_game(game, shown):
    panel = figures_panel(assay.run(EXAMPLES[game], players="greedy", games=300)._figures)
    said = [panel["headline"], *panel["remarks"], *(each["title"] for each in panel["charts"])]
    assert shown in " ".join(said)
    assert (panel["metrics"][0]["name"] == "win_rate") == (game == "coop")


@pytest.mark.slow
def test_scopa_copes_with_a_deck_that_does_not_come_out_even():
    vary = {"cell.1-coins.count": [0, 2, 3], "seats": [2, 3, 4]}
    results = assay.run(EXAMPLES["scopa"], vary=vary, players="random", games=50, log_moves=0)
    assert min(map(max, results.games["scores"])) >= 11
