"""Tables that were not made for Assay: no row or column is lost or misread in silence."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from assay.checks import check
from sim.elements import read_symbol
from sim.errors import InputError
from sim.files.cells import read_text
from sim.games.casino.components import DECK, SUBSTANCES

pytestmark = pytest.mark.usefixtures("folder")

HEADER = ["element", "count", "value"]
OXYGEN = [{"element": "O", "count": 20, "value": 1}]


def saved(text, encoding="utf-8"):
    Path("t.csv").write_bytes(text.encode(encoding))
    return "t.csv"


def book(hidden=(), **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save("t.xlsx")
    return "t.xlsx"


def refusal(component, name):
    with pytest.raises(InputError) as error:
        component.read(name)
    return str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "Chemical symbol,Number of cards,Point value\nO,20,1",
        "SYMBOL,NUMBEROFCARDS_COPIES,cardValue\nO,20,1",
        "Symbole chimique;Qté;Valeur en points\nO;20;1",
        "Химический элемент;Количество карт;Очки за карту\nO;20;1",
        "Элемент;Символ;Штук;Баллы\nКислород;O;20;1",
        "Element name,Element symbol,Country,Qty,Value\nOxygen,O,7,20,1",
        "Element count and value\nSymbol,Qty,Value\nO,20,1\nSymbol,Qty,Value",
        # What is known exactly is neither overridden nor made doubtful by the rest.
        "qty,Total count,copies,symbol,element,Card value,points\n7,8,20,H,O,9,1",
    ],
)
def test_headings(text):
    assert DECK.read(saved(text)) == OXYGEN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "Symbol,Old count,New count,Value\nO,1,2,3",
            "could be 'count' ('Old count', 'New count')",
        ),
        ("Symbol,N,Value\nO,20,1\nH,12,2", "Row 1 lacks 'count'."),
        ("Symbol,Value\nO,1\nO,2", "row 3: O has another value than in row 2"),
        ("element,count,value\nO,20,1\nelement,value,count\nH,2,12", "row 3: a second header"),
        ("element;count;value\nO;#Н/Д;1", "the count in cell B2 is the error #Н/Д"),
        ("element,count,value\nOxygen,20,1", "'Oxygen' is not an element's symbol, which has one"),
    ],
)
def test_refuses(text, cause):
    assert cause in refusal(DECK, saved(text))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("formula,,Mass\nH2O,x,18", "these columns do not affect play: B, 'Mass'"),
        ("formula,cas\nH2O,\n,7647-14-5", "row 3: skipped, as there is no formula"),
        ("formula,Compound\n,Oxides\nH2O,", "row 2: skipped, as there is no formula"),
        ("formula,name\nH2O,#N/A", "the name in cell B2 is the error #N/A; it is left empty"),
        ("Formula weight,Molecular formula\n18,H2O", "'Molecular formula' is read as 'formula'"),
    ],
)
def test_what_is_left_out_is_noted(text, note, notes):
    assert SUBSTANCES.read(saved(text)) == [{"formula": "H2O"}]
    assert note in notes[0]


def test_a_run_shows_a_note_once(cli):
    deck = saved("element,count,value,colour\nO,40,1,red\nH,40,2,white")
    flags = ("--set", f"deck={deck}", "--vary", "target=20,30", "--games", 2, "--no-report")
    assert (
        cli("run", "casino", "--players", "greedy", *flags).stderr.count(
            "not affect play: 'colour'"
        )
        == 1
    )


def test_a_lookup_that_is_dragged_below_the_table_is_no_fault(notes):
    assert DECK.read(book(Deck=[HEADER, ["O", 20, 1], [None, "#N/A", "=B3"]])) == OXYGEN
    assert notes == ["t.xlsx#Deck, row 3: skipped, as there is no element."]


def test_a_last_row_of_formulas_with_no_result_is_refused():
    name = book(Deck=[HEADER, ["O", 20, 1], [], ["=X1", "=X2", "=X3"]])
    assert "cell A4 is =X1, with no stored result" in refusal(DECK, name)


def test_a_stored_zero_that_cannot_be_meant_is_no_result():
    name = book(List=[["formula"], ["H2O"], ["=X1"]])
    with zipfile.ZipFile(name) as plain, zipfile.ZipFile("zero.xlsx", "w") as zero:
        for part in plain.namelist():
            zero.writestr(part, re.sub(b"<v ?/>|<v></v>", b"<v>0</v>", plain.read(part)))
    assert "cell A3 is =X1, with no stored result" in refusal(SUBSTANCES, "zero.xlsx")


def test_a_hidden_sheet_is_read_if_it_is_named_or_alone(notes):
    name = book(["Old"], Old=[HEADER, ["O", 20, 1]], New=[HEADER, ["H", 1, 1]])
    assert DECK.read(name)[0]["element"] == "H"
    assert (DECK.read(f"{name}#Old"), notes) == (OXYGEN, [])
    assert DECK.read(book(["Old"], Old=[HEADER, ["O", 20, 1]])) == OXYGEN
    assert notes == ["t.xlsx#Old is read, although it is a hidden sheet."]


def test_a_sheet_with_looser_headings_is_no_rival():
    draft = [["Symbol", "Qty", "Value"], ["H", 1, 1]]
    name = book(Draft=draft, Deck=[HEADER, ["O", 20, 1]], Notes=[["Scoring formula"], ["a + b"]])
    assert DECK.read(name) == OXYGEN
    assert [finding.kind.split()[-1] for finding in check(name)] == ["deck"]


def test_an_open_document_warns_of_rows_that_may_be_errors(notes):
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'
    rows = (f"<table:table-row>{cell.format(t)}</table:table-row>" for t in ("formula", "", "H2O"))
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="A">{"".join(rows)}</table:table>'
        )
    assert SUBSTANCES.read("t.ods") == [{"formula": "H2O"}]
    (note,) = notes
    assert note.endswith("row 2: skipped as empty; if it shows an error, save the file as .xlsx.")


def test_a_code_page_that_only_the_names_reveal_is_shown(notes):
    SUBSTANCES.read(saved("формула;название\nH2O;вода\n", "cp1251"))
    assert notes == []
    SUBSTANCES.read(saved("formula;name\nH2O;вода\n", "cp1251"))
    (note,) = notes
    assert "cp1251, which gives 'вода'. If that is garbled, save the file as CSV UTF-8" in note


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *(
            ("Новая колода", code)
            for code in ("utf-8-sig", "utf-16", "utf-16-be", "cp1251", "cp866")
        ),
        *(("Règles révisées", code) for code in ("utf-8", "utf-16-le", "utf-32", "cp1252")),
        ("±½ §§ ¿", "utf-8"),
    ],
)
def test_text_in_any_encoding(title, encoding):
    name = saved(f'game = "casino"\r\ntitle = "{title}"\r\n', encoding)
    assert read_text(Path(name)) == f'game = "casino"\ntitle = "{title}"\n'


def test_symbols_from_before_an_element_was_named():
    assert [read_symbol(former) for former in ("Uub", "UUP", "Uuo")] == ["Cn", "Mc", "Og"]


@pytest.mark.parametrize(("typed", "meant"), [("0", "O"), ("C1", "Cl"), ("AI", "Al")])
def test_a_slip_in_a_symbol_gets_a_guess(typed, meant):
    with pytest.raises(ValueError, match=f"did you mean {meant}"):
        read_symbol(typed)
