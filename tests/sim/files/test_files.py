"""A file as people really save it reads as the clean one, or is refused with the cause."""

import csv
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim.elements import ATOMIC_NUMBER, SYMBOLS, place_on_table, read_symbol
from sim.errors import InputError
from sim.files.cells import LARGEST_FILE
from sim.files.sheets import MOST_ROWS
from sim.files.tables import Column, FileLayout, read_table, whole_number
from sim.games.casino.formulas import atoms_of, read_formula

DECK = FileLayout(
    "deck",
    (
        Column("element", read_symbol, ("элемент",)),
        Column("count", whole_number(0, 2000), ("nombre", "количество")),
        Column("value", whole_number(0, 2000), ("valeur", "цена")),
    ),
    most_rows=118,
    identity=ATOMIC_NUMBER.get,
)
SUBSTANCES = FileLayout(
    "list of substances",
    (Column("formula", read_formula, ("formulas",)), Column("name", required=False)),
    most_rows=5000,
    identity=lambda formula: tuple(sorted(atoms_of(formula).items())),
    repeats_allowed=True,
)
CLEAN = "element,count,value\nH,16,4\nO,74,1\nCa,14,5\n"
ROWS = [["element", "count", "value"], ["H", 16, 4], ["O", 74, 1], ["Ca", 14, 5]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]

quick = settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def save(tmp_path):
    def save(content, encoding="utf-8", name="deck.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(stray_cell=None, **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if stray_cell:
            book.worksheets[-1][stray_cell] = "x"
        book.save(tmp_path / "deck.xlsx")
        return tmp_path / "deck.xlsx"

    return workbook


def refusal(path, layout=DECK):
    with pytest.raises(InputError) as error:
        read_table(path, layout)
    return str(error.value)


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "My deck, second draft\nElement\n\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "totals": CLEAN + "Total,104,\n",
    "Russian totals": CLEAN + "Итого:,104,10\n",
    "unlabelled totals": CLEAN + ",104,\n\n",
    "repeated header": CLEAN.replace("Ca", "Element,Count,Value\nCa"),
    "other columns and order": "value,note,element,count\n5,,Ca,14\n1,air,O,74\n4,,H,16\n",
    "note of two lines": 'element,count,value,note\nH,16,4,"a\nb, c, d, e"\nO,74,1\nCa,14,5\n',
    "spaces and case": " Element , COUNT ,value\n h ,16, 4\no\u00a0,74,1\nCA\u200b,14 ,5\n",
    "French header": "Élément;Nombre;Valeur (points)\nH;16;4\nO;74;1\nCa;14;5\n",
    "decimal commas": "element;count;value\nH;16,0;4,0\nO;74;1,00\nCa;14;5\n",
    "decimal points": CLEAN.replace(",4", ",4.0"),
    "Cyrillic look-alikes": "element,count,value\nн,16,4\nО,74,1\nСа,14,5\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_reads_as_the_clean_file(save, form):
    assert read_table(save(FORMS[form]), DECK) == RECORDS


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"]
)
def test_russian_in_any_encoding(save, encoding):
    text = "Элемент\tКоличество\tЦена\r\nН\t16\t4\r\nО\t74\t1\r\nСа\t14\t5\r\n"
    assert read_table(save(text, encoding, "deck.tsv"), DECK) == RECORDS


def test_one_cyrillic_letter_reveals_the_code_page(save):
    assert read_table(save(CLEAN.replace("O", "О"), "cp1251"), DECK) == RECORDS


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("вода", "cp1251"),
        ("лёд", "cp1251"),
        ("оксид водорода (I)", "cp1251"),
        ("eau distillée", "cp1252"),
        ("névé", "cp1252"),
        ("Eau à l’état pur", "cp1252"),
        ("👩\u200d🔬 <b>", "utf-8"),
    ],
)
def test_names_keep_their_letters(save, name, encoding):
    path = save(f"formula;name\nH2O;{name}\n", encoding)
    assert read_table(path, SUBSTANCES) == [{"formula": "H2O", "name": name}]


def test_formulas_with_the_same_atoms_count_once(save, caplog):
    path = save("Formulas\n\nformula\nCa(OH)₂\nCaO2H2\n")
    assert read_table(path, SUBSTANCES) == [{"formula": "Ca(OH)2"}]
    assert caplog.messages == [f"{path}, row 5: CaO2H2 repeats row 4; it counts once."]


def test_workbook(workbook):
    rows = [["h ", "16,0", 4.0], [], ["O", 74, 1.000000000000001], ["Ca", 14, 5]]
    deck = [["My deck"], [], *([None, *row] for row in [ROWS[0], *rows, ["Total", "=SUM(C:C)"]])]
    assert read_table(workbook(Notes=[["Hello"]], Deck=deck), DECK) == RECORDS


def test_a_workbook_with_two_decks_needs_the_sheets_name(workbook):
    path = workbook(Old=ROWS[:2], New=ROWS)
    assert f"{path}#Old or {path}#New" in refusal(path)
    assert read_table(f"{path}#New", DECK) == RECORDS
    assert "Did you mean 'New'?" in refusal(f"{path}#Neww")


def test_a_workbooks_faults_give_the_row_as_shown(workbook):
    path = workbook(Deck=[[], [], ROWS[0], ["H", 2.5, 4]])
    assert refusal(path).startswith(f"{path}#Deck, row 4: count '2.5' must be a whole number")


def test_all_faults_come_at_once(save):
    path = save(CLEAN + "h,1,1\nFe,2.5,1\n\nNa,−1,\nXx,1,1\nK,1.000,x\nLi,4,0,2\n")
    assert refusal(path).splitlines() == [
        f"{path}, row {row}: {cause}."
        for row, cause in [
            (5, "h is listed twice, first in row 2"),
            (6, "count '2.5' must be a whole number from 0 to 2,000"),
            (8, "count '−1' must be a whole number from 0 to 2,000"),
            (8, "the value is missing"),
            (9, "element 'Xx' is not an element's symbol"),
            (10, "count '1.000' could be thousands or decimals; write it with no separator"),
            (10, "value 'x' is not a number"),
            (11, "more cells than the header has; put quotes around a cell with a comma"),
        ]
    ]


def test_unclear_formulas_are_faults(save):
    path = save("formula\nco\nNaCl\nH20\n")
    first, second = refusal(path, SUBSTANCES).splitlines()
    assert first.startswith(f"{path}, row 2: formula 'co' needs its capital letters")
    assert second.startswith(f"{path}, row 4: formula 'H20' has a zero")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("element,count,value\n", "no rows below its header"),
        (CLEAN.replace("count", "cuont"), "Row 1 lacks 'count'; is that 'cuont'?"),
        ("element,count,count,value\nH,1,2,3\n", "2 columns could be 'count'"),
        ("Al,24,3\n" + CLEAN, "row 1: Al stands above the header"),
        (CLEAN.replace("Ca,14", ",14"), "row 4: the element is missing"),
        (CLEAN.replace("Ca", ",90,5\nCa"), "row 4: the element is missing"),
        ('element,count,value,note\nH,16,4,"gas\nO,74,1\n', "row 2: a quotation mark"),
        (CLEAN.replace("O,", '# rare,"very\nO,'), "row 3: a quotation mark"),
        (CLEAN.replace("Ca", "\x1b[32mCa"), "'\ufffd[32mCa'"),
        (CLEAN.replace("Ca", "C\0a"), "not readable text"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
    ],
)
def test_refuses(save, content, cause):
    assert cause in refusal(save(content))


def test_refuses_what_is_no_file(tmp_path):
    assert "Cannot read" in refusal(tmp_path / "missing.csv")
    assert "is not a file" in refusal(tmp_path)


def test_refuses_absurd_sizes(save, workbook):
    path = save(CLEAN)
    with path.open("ab") as file:
        file.truncate(LARGEST_FILE + 1)
    assert "too large" in refusal(path)
    assert "too long" in refusal(save(CLEAN + "H,1,1\n" * MOST_ROWS))
    assert "too large" in refusal(workbook(stray_cell="Z1048576", Deck=ROWS))
    assert refusal(save(CLEAN + "H,1,1\n" * 150)).endswith("… and 50 more.")


def test_reads_up_to_the_limit_of_rows(save):
    lines = ["formula", *(f"{a}{b}" for i, a in enumerate(SYMBOLS) for b in SYMBOLS[:i])]
    assert len(read_table(save("\n".join(lines[:5001])), SUBSTANCES)) == 5000
    assert "is 5,000" in refusal(save("\n".join(lines[:5002])), SUBSTANCES)


def test_every_element_has_its_own_place_on_the_table():
    assert len({place_on_table(symbol) for symbol in SYMBOLS}) == 118
    places = [place_on_table(symbol) for symbol in ("He", "Al", "Fe", "Hf", "U")]
    assert places == [(1, 18), (3, 13), (4, 8), (6, 4), (10, 6)]


numbers = st.integers(0, 2000)


@quick
@given(
    deck=st.dictionaries(st.sampled_from(SYMBOLS), st.tuples(numbers, numbers), min_size=1),
    columns=st.permutations(["element", "count", "value", "note"]),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1251"]),
    decimals=st.sampled_from(["", ".0", ",0"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    note=st.text('ab я,;"', max_size=6),
)
def test_any_deck_survives_any_way_of_saving(
    save, deck, columns, separator, line_end, encoding, decimals, case, note
):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, delimiter=separator, lineterminator=line_end)
    writer.writerow({column: case(column) for column in columns})
    for symbol, (count, value) in deck.items():
        count = f"{count}{decimals}"
        writer.writerow({"element": case(symbol), "count": count, "value": value, "note": note})
    records = read_table(save(text.getvalue(), encoding), DECK)
    assert [tuple(record.values()) for record in records] == [
        (symbol, *deck[symbol]) for symbol in SYMBOLS if symbol in deck
    ]


@quick
@given(st.integers(0, len(CLEAN)), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_by_name(save, place, junk):
    path = save(CLEAN[:place].encode() + junk + CLEAN[place:].encode())
    try:
        records = read_table(path, DECK)
    except InputError:
        assert refusal(path).startswith(str(path))
    else:
        assert sum(record in RECORDS for record in records) >= len(RECORDS) - 1
