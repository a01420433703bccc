"""Small versions of real periodic tables, compound lists and card lists."""

from pathlib import Path

import pytest

from assay.checks import check
from sim.errors import InputError
from sim.games import find_game, game_names
from sim.games.casino.components import DECK, SUBSTANCES
from sim.games.casino.formulas import atoms_of
from sim.games.uranium.components import BOARD

SAMPLES = Path(__file__).with_name("samples")
RECALCULATE = "recalculate the workbook in a spreadsheet, and save it."


@pytest.fixture(autouse=True)
def among_samples(monkeypatch):
    monkeypatch.chdir(SAMPLES)


def cards(name):
    return {card["element"]: (card["count"], card["value"]) for card in DECK.read(name)}


def names(name):
    return {row["formula"]: row["name"] for row in SUBSTANCES.read(name)}


def faults(name):
    (finding,) = check(name)
    return [fault.partition(", ")[2] for fault in finding.faults]


def test_an_error_cell_is_refused_by_name():
    assert faults("substances-error-cell.xlsx") == [
        "row 3: the formula in cell A3 is the error #N/A."
    ]
    assert faults("deck-error-row.xlsx") == [
        "row 4: the element in cell A4 is the error #REF!.",
        "row 4: the count in cell B4 is the error #REF!.",
        "row 4: the value in cell C4 is the error #REF!.",
    ]


def test_a_formula_with_no_result_is_refused_by_name():
    assert faults("substances-uncalculated.xlsx") == [
        f'row 3: the formula in cell A3 is ="CO"&2, with no stored result; {RECALCULATE}'
    ]


def test_a_formula_with_a_stored_zero_gets_a_note(notes):
    assert cards("deck-uncalculated.xlsx")["O"] == (0, 2)
    (note,) = notes
    assert "the count in cell B3 is =15*2, whose stored result is 0" in note


def test_a_one_for_an_l_gets_its_likely_meaning(notes):
    assert set(names("one-for-l.csv")) == {"NaCl(S)", "CaC12", "HC1", "H2O"}
    assert [note.split()[-1] for note in notes] == ["NaCl(s).", "CaCl2?", "HCl?"]


def test_an_unused_column_is_named(notes):
    assert len(names("substances-with-prices.csv")) == 5
    assert notes == [
        "substances-with-prices.csv: this column does not affect play: 'Очки'. "
        "To play with 'Очки', set prices=listed."
    ]


def test_a_dos_file_keeps_its_names():
    assert names("substances-cp866.csv") == {"H2O": "вода", "CO2": "углекислый газ", "NaCl": "соль"}


@pytest.mark.parametrize("name", ["board-names-and-symbols.csv", "board-number-of.csv"])
def test_a_periodic_table_is_a_board(name):
    assert [tuple(atom.values()) for atom in BOARD.read(name)] == [
        ("H", "Hydrogen", 1, 1, 0),
        ("He", "Helium", 1, 2, 2),
        ("B", "Boron", 2, 5, 6),
        ("Mg", "Magnesium", 3, 12, 12),
        ("Ba", "Barium", 6, 56, 81),
        ("U", "Uranium", 7, 92, 146),
    ]


def test_looser_headings():
    assert names("molecular-formula.csv") == {"H2O": "water", "CaO": "lime", "SiO2": "quartz"}
    assert cards("deck-qty.csv") == {"O": (20, 1), "H": (12, 2), "Ca": (8, 5)}


def test_a_row_for_each_card():
    assert cards("deck-row-per-card.csv") == {"O": (8, 1), "H": (6, 2), "Ca": (4, 5)}


def test_a_hidden_copy_is_passed_over(notes):
    assert cards("deck-hidden-copy.xlsx") == {
        "H": (30, 1),
        "O": (30, 2),
        "C": (20, 3),
        "Na": (10, 4),
    }
    assert notes == []


def test_a_huge_duration_is_refused_by_name():
    with pytest.raises(InputError, match="xlsx#Deck has a number too large for its date or time"):
        cards("deck-huge-duration.xlsx")


def test_a_leading_coefficient_multiplies_its_part():
    assert [atoms_of(formula) for formula in names("leading-coefficient.csv")] == [
        {"H": 2, "O": 1},
        {"Ca": 2, "Si": 1, "O": 4},
        {"Ca": 2, "S": 2, "O": 9, "H": 2},
    ]


def test_states_are_left_out_with_one_note(notes):
    assert set(names("states.csv")) == {"H2O", "CO2", "NaCl"}
    assert notes == ["states.csv, rows 2, 3, 4: the state or form beside the formula is left out."]


def test_bonds_are_read_and_an_ion_is_refused_as_one():
    assert faults("bonds-and-charges.csv") == [
        "row 4: formula 'SO4-2' has a charge, so it is an ion and not a substance."
    ]


def test_a_real_zero_is_read(notes):
    assert set(names("real-zero.csv")) == {"C60", "C50H102", "C12H30O3Si3", "H2O"}
    assert notes == []


def test_a_formula_that_is_not_fixed_gets_its_true_cause():
    cause = "has a letter for a count, so its atoms are not fixed; write a number."
    assert faults("not-a-fixed-formula.csv") == [
        f"row 2: formula '(C2H4)n' {cause}",
        f"row 3: formula 'Fe2O3·xH2O' {cause}",
    ]


def test_every_fault_is_counted_though_not_all_are_shown(cli):
    heading, *shown, rest = cli("check", SAMPLES / "150-faults.csv", status=2).stderr.splitlines()
    assert heading.endswith("Found 150 faults.")
    assert (len(shown), rest) == (100, "… and 50 more.")


def test_check_tells_every_samples_kind():
    kinds = {"board": "board", "deck": "Casino deck"}
    for finding in check(*(path for path in SAMPLES.iterdir() if "huge" not in path.name)):
        start = Path(finding.path).name.partition("-")[0]
        assert finding.kind.endswith(kinds.get(start, "list of substances")), finding.path


@pytest.mark.parametrize("game", game_names())
def test_the_bundled_files_give_no_note(game, notes):
    for component in find_game(game).components.values():
        assert all(component.read(choice) for choice in component.bundled)
    assert notes == []
