"""Cells, docstrings and house rules as they are printed."""

import shutil
import subprocess
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest

from analysis.printing.number_formats import formatted
from analysis.printing.passages import passages_of
from analysis.printing.wording import LANGUAGES
from analysis.report.rule_wording import AS_WRITTEN, unsaid_parameters, wordings_of
from sim.files.workbooks import workbook_sheets
from sim.model.house_rules import read_house_rules
from tests.helpers.processes import ROOT

FORMATS = [
    (0.25, "0%", "25%"),
    (0.0725, "0.0%", "7.3%"),
    (3.0, "", "3"),
    (2.5, "0", "3"),
    (7, "000", "007"),
    (0.5, "#.##", ".5"),
    (1234.5, "#,##0.00", "1,234.50"),
    (12000, '0,"k"', "12k"),
    (3, '"$"#,##0_);[Red]\\("$"#,##0\\)', "$3"),
    (-3, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($3)"),
    (4, "#,##0\\ [$€-40C]", "4 €"),
    (2, "\\+0;\\-0;0", "+2"),
    (-2, "\\+0;\\-0;0", "-2"),
    (0, '0;-0;"free"', "free"),
    (-2, 'General" VP"', "-2 VP"),
    (1.5, "# ?/?", "1 1/2"),
    (0.5, "#\\ ?/?", "1/2"),
    (0.5, "?/4", "2/4"),
    (1500, "0.00E+00", "1500"),
    (True, "", "TRUE"),
    ("3/x", "0%", "3/x"),
    (date(2025, 1, 2), "m/d", "1/2"),
    (datetime(2025, 1, 2), "d\\-mmm", "2-Jan"),
    (date(2025, 1, 2), "dd\\.mm\\.yyyy;@", "02.01.2025"),
    (time(21, 5), "h:mm", "21:05"),
    (time(0, 1, 30), "mm:ss", "01:30"),
    (timedelta(hours=40, minutes=15), "[h]:mm", "40:15"),
]


@pytest.mark.parametrize(("value", "code", "shown"), FORMATS)
def test_a_cell_is_shown_in_its_number_format(value, code, shown):
    assert formatted(value, code) == shown


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_an_ods_file_shows_its_cells_as_an_xlsx_file_does(folder):
    cases = [each for each in FORMATS if each[1] not in ("", '0,"k"', "[h]:mm")]
    book = openpyxl.Workbook()
    for row, (value, code, _) in enumerate(cases, start=1):
        book.active.cell(row, 1, value).number_format = code
    # LibreOffice gives a column that is all of one format a style, and its cells none.
    book.active.column_dimensions["B"].number_format = "0%"
    for row in range(len(cases)):
        book.active.cell(row + 1, 2, 0.25).number_format = "0%"
    book.save("cards.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "ods", "cards.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)

    (sheet,) = workbook_sheets(Path("cards.ods"), Path("cards.ods").read_bytes(), None)
    shown = [
        [
            formatted(sheet.values.get((r, c), text), sheet.formats.get((r, c), ""))
            for c, text in enumerate(texts)
        ]
        for r, texts in enumerate(sheet.rows)
    ]
    assert shown == [[words, "25%"] for *_, words in cases]


def test_a_docstring_keeps_its_lists_and_headings_but_not_its_wrapping():
    docstring = """Win tricks.

    Each player is dealt a hand, and the rest is put aside. The game is won by whoever first has
    10. Nobody may look at the rest.

    On your turn, do one of the following things and no more
    - play a card, or
    * draw two.
      Keep one.
        - never three

    Scoring
    -------
    1. Count cards.
    2) Count fish.

    Set-up: deal five
    End: no cards

    Otter   1
    Heron   2
    """
    marks = {"paragraph": "", "heading": "# ", "table": "| "}
    assert [
        "  " * each.depth + marks.get(each.kind, f"{each.marker} ") + each.text
        for each in passages_of(docstring)
    ] == [
        "Win tricks.",
        "Each player is dealt a hand, and the rest is put aside. The game is won by whoever first "
        "has 10. Nobody may look at the rest.",
        "On your turn, do one of the following things and no more",
        "• play a card, or",
        "• draw two. Keep one.",
        "  • never three",
        "# Scoring",
        "1. Count cards.",
        "2) Count fish.",
        "Set-up: deal five",
        "End: no cards",
        "| Otter   1\nHeron   2",
    ]


@pytest.mark.parametrize("file", sorted(ROOT.glob("data/house-rules/*/*.py")), ids=lambda f: f.stem)
def test_a_bundled_rule_is_one_paragraph_with_its_numbers_in_every_language(file):
    (rule,) = read_house_rules({"house_rules": str(file)}, [], {})
    wordings = wordings_of(rule)
    assert set(wordings) == {AS_WRITTEN, *LANGUAGES} - {"en"}
    for wording in wordings.values():
        assert unsaid_parameters(wording, rule) == []
        assert len(passages_of(wording)) == 1
