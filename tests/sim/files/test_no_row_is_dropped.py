"""A row that could be a record is read or refused. Only its own cells can prove it is none."""

import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim.errors import InputError
from sim.files.tables import Column, FileLayout, read_table, whole_number

pytestmark = pytest.mark.usefixtures("folder")

NUMBER = whole_number(0, 1000)
CARDS = FileLayout(
    "deck",
    (Column("card"), Column("cost", NUMBER), Column("count", NUMBER)),
    most_rows=100,
    keeps_order=True,
)
NAMES = FileLayout("list", (Column("card"),), most_rows=100, keeps_order=True)
GAMES = FileLayout(
    "log", (Column("first", NUMBER), Column("second", NUMBER)), most_rows=100, is_list=True
)
TWO = "card,cost,count\nOtter,1,4\nHeron,2,2\n"


def read(text, layout=CARDS):
    Path("t.csv").write_text(text, encoding="utf-8")
    return [next(iter(record.values())) for record in read_table("t.csv", layout)]


@pytest.mark.parametrize(
    "row",
    [
        "Total Eclipse,5,2",
        "Total Eclipse,3,6",  # its numbers are the sums
        "Sum of Parts,3,2",
        "Sum,7,1",
        "Mean,7,1",
        "Итого,7,1",
        "Card (blank),0,2",
        "Card,0,2",
        "#1 Fan,0,2",
    ],
)
def test_a_card_may_have_any_name(row):
    assert read(TWO + row) == ["Otter", "Heron", row.partition(",")[0]]


def test_a_name_like_its_heading_is_kept_in_a_single_column():
    assert read("card\nOtter\nCard (blank)\nCard", NAMES) == ["Otter", "Card (blank)", "Card"]


@pytest.mark.parametrize(
    "row",
    [
        "Total,3,6",
        "TOTAL:,,6",
        "Total cards,,6",
        "Average,1.5,3",
        ",3,6",
        "Card,Cost,Count",
        "# To do",
        "# To do, some day",
    ],
)
def test_what_is_surely_no_card_is_skipped(row):
    assert read(TWO + row) == ["Otter", "Heron"]


def test_subtotals_are_skipped_with_a_note(notes):
    text = TWO + "Subtotal,,6\nCrane,1,5\nSubtotal,,5\nTotal,,11"
    assert read(text) == ["Otter", "Heron", "Crane"]
    assert notes[0] == "t.csv, rows 4, 6: skipped, as 'Subtotal' sums up the rows above."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TWO + "Total Eclipse,X,2", "row 4: cost 'X' is not a number"),
        (TWO + "Total,8,6", "row 4: 'Total' could be a totals row"),
        (TWO + "# 1 Fan,0,2", "row 4: '# 1 Fan' could be a remark"),
        (TWO + "card,count,cost\nCrane,1,2", "row 4: a second header, in another order"),
        ("Crane,1,1\n" + TWO, "row 1: Crane stands above the header"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("row", "scores"),
    [
        ("Ann,30,12", [10, 20, 30]),
        (",30,12", [10, 20, 30]),
        ("Mean,9,1", [10, 20, 9]),
        ("Mean Machine,15,6", [10, 20, 15]),
        ("Total,30,12", [10, 20]),
        ("Mean,15,6", [10, 20]),
    ],
)
def test_in_a_list_a_total_needs_both_its_label_and_its_sums(row, scores):
    assert read(f"who,first,second\nAnn,10,5\nBob,20,7\n{row}", GAMES) == scores


WORDS = st.sampled_from(["Total", "Sum", "Mean", "Card", "cost", "(blank)", "#", "of", "Итого"])
SMALL = st.integers(0, 3)


@settings(
    derandomize=True,
    max_examples=80,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(st.tuples(WORDS, WORDS).map(" ".join), st.tuples(SMALL, SMALL), min_size=1))
def test_every_card_is_read_unless_the_sheet_is_refused(cards):
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(name, *numbers) for name, numbers in cards.items()]
        csv.writer(file).writerows([("card", "cost", "count"), *rows])
    if any(name.startswith("# ") for name in cards):
        with pytest.raises(InputError, match="could be a remark"):
            read_table("t.csv", CARDS)
    else:
        assert [tuple(record.values()) for record in read_table("t.csv", CARDS)] == rows
