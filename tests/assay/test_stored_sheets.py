"""A database holds the sheet that a run read, and nothing else of its workbook."""

import io
import zipfile
from base64 import b64decode
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

import assay
from sim.games import find_game
from tests.helpers.processes import query, results_of

pytestmark = pytest.mark.usefixtures("folder")

SECRET = "Offer from another publisher"
ROWS = [
    ("element", "count", "value", "Remark", "Chance", "Added", "Foil"),
    ("O", 60, 1, "Two\nlines", 0.25, datetime(2025, 1, 2), True),
    ("H", 24, 2, "=) smile", None, None, False),
    ("Na", 12, None, "007", None, None, None),
]


def save(*more):
    book = openpyxl.Workbook()
    cards = book.active
    cards.title = "Cards"
    for row in (*ROWS, *more):
        cards.append(row)
    cards["D3"].data_type, cards["E2"].number_format = "s", "0%"
    cards.merge_cells("C3:C4")
    cards["A2"].comment, book.properties.title = Comment(SECRET, "Publisher"), SECRET
    for name, state in (("Royalties", "hidden"), ("Plans", "visible")):
        book.create_sheet(name).append([SECRET])
        book[name].sheet_state = state
    book.save("book.xlsx")


def run(**arguments):
    return assay.run("casino", set={"deck": "book.xlsx"}, players="greedy", games=10, **arguments)


def stored_workbooks():
    contents = query("SELECT content FROM sources WHERE content LIKE 'UEsD%'")  # a zip, in base 64
    return [b64decode(content) for (content,) in contents]


def tells_the_secret(workbook):
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    return any(SECRET.encode() in archive.read(name) for name in archive.namelist())


def test_only_the_sheet_that_was_read_is_stored():
    save()
    run()
    (stored,) = stored_workbooks()
    assert not tells_the_secret(stored)
    assay.restore(1, "back")
    book = openpyxl.load_workbook("back/book.xlsx")
    assert book.sheetnames == ["Cards"]
    assert list(book["Cards"].values) == ROWS
    assert (book["Cards"]["D3"].data_type, book["Cards"]["E2"].number_format) == ("s", "0%")
    assay.run("back/study.toml")
    assert results_of(2) == results_of(1)
    assert stored_workbooks() == [stored]


def test_an_older_run_restores_its_whole_workbook_and_a_branch_stores_one_sheet(monkeypatch):
    save()
    whole = Path("book.xlsx").read_bytes()
    with monkeypatch.context() as older:
        older.setattr("sim.model.file_cache._to_store", lambda table, content: content)
        run()
    Path("book.xlsx").unlink()
    assay.run(from_run=1)
    assert results_of(2) == results_of(1)
    assay.restore(1, "old")
    assay.restore(2, "new")
    assert Path("old/book.xlsx").read_bytes() == whole
    assert tells_the_secret(whole)
    assert not tells_the_secret(Path("new/book.xlsx").read_bytes())


def test_a_stored_sheet_reads_the_same_without_its_formulas():
    save(("Total", "=SUM(B2:B4)"))
    first = find_game("casino").variant({"deck": "book.xlsx"})
    Path("copy.xlsx").write_bytes(first.originals["deck"])
    again = find_game("casino").variant({"deck": "copy.xlsx#Cards"})
    assert [tuple(row.values()) for row in again.components["deck"]] == [
        ("H", 24, 2),
        ("O", 60, 1),
        ("Na", 12, 2),
    ]
    assert again.components == first.components
