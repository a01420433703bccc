"""Formulas as people type them."""

import contextlib
import csv
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.elements import SYMBOLS
from sim.games.casino.formulas import (
    MOST_ATOMS,
    atoms_of,
    formula_doubts,
    read_formula,
    with_subscripts,
)
from tests.helpers.processes import ROOT
from tests.plain.casino import atoms

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.mark.parametrize(
    ("typed", "formula"),
    [
        ("H₂O", "H2O"),
        ("C₆₀", "C60"),
        ("Н2О", "H2O"),
        ("СаСО₃", "CaCO3"),
        (" Ca (OH)2 ", "Ca(OH)2"),
        ("H2 SO4", "H2SO4"),
        ("CuSO4.5H2O", "CuSO4·5H2O"),
        ("CuSO₄ • 5 H₂O", "CuSO4·5H2O"),
        ("Na2CO3*10H2O", "Na2CO3·10H2O"),
        ("Al₂O₃.2SiO₂", "Al2O3·2SiO2"),
        ("P4O10", "P4O10"),
        ("C9H20", "C9H20"),
        ("C60", "C60"),
        ("CuSO4 x 5H2O", "CuSO4·5H2O"),
        ("3CaO.Al2O3", "3CaO·Al2O3"),
        ("CH2=CH2", "CH2CH2"),
        ("CH₃ – CH₃", "CH3CH3"),
        ("HC≡CH", "HCCH"),
        ("NaCl(aq)", "NaCl"),
        ("NaCl (тв.)", "NaCl"),
        ("C(graphite)", "C"),
        ("α-Al2O3", "Al2O3"),
        ("BaSO4↓", "BaSO4"),
        ("Co", "Co"),
        ("CO", "CO"),
    ],
)
def test_reads(typed, formula):
    assert read_formula(typed) == formula


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Ca(OH)2", {"Ca": 1, "O": 2, "H": 2}),
        ("CH2CH2", {"C": 2, "H": 4}),
        ("2CaO·SiO2", {"Ca": 2, "Si": 1, "O": 4}),
        ("CH3COOH", {"C": 2, "H": 4, "O": 2}),
        ("K4[Fe(CN)6]", {"K": 4, "Fe": 1, "C": 6, "N": 6}),
        ("CuSO4·5H2O", {"Cu": 1, "S": 1, "O": 9, "H": 10}),
    ],
)
def test_counts_atoms(formula, expected):
    assert atoms_of(formula) == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("co", "capital letters"),
        ("NaOh", "did you mean OH?"),
        ("Xx2", "'Xx', which is not an element"),
        ("H20", "did you mean H2O?"),
        ("Si02", "did you mean SiO2?"),
        ("CH30H", "did you mean CH3OH?"),
        ("Na2CO3·10H20", "did you mean Na2CO3·10H2O?"),
        ("Al203", "did you mean Al2O3?"),
        ("A12O3", "did you mean Al2O3?"),
        *((ion, "an ion") for ion in ("Na+", "Fe3+", "SO₄²⁻", "SO4 2-", "SO4^2-", "PO4(3-)")),
        *((loose, "not fixed") for loose in ("NOx", "FexOy", "CnH2n+2", "SiO2·nH2O", "(CH₂)ₙ")),
        *((word, "has a word") for word in ("water", "Iron oxide", "вода")),
        ("-CH2-CH2-", "open bonds"),
        ("U-235", "mass number"),
        ("CaSO4·½H2O", "counts are whole"),
        ("H₂0", "next to a subscript"),
        ("CuSO₄5H₂O", "next to a subscript"),
        ("CuSO₄ 5H₂O", "space before a number"),
        ("NaCl 2H2O", "space before a number"),
        ("H2O CO2", "two formulas"),
        ("Fe0.95O", "decimal"),
        ("CaSO4·0.5H2O", "decimal"),
        ("Fe(II)O", "oxidation state"),
        ("NaCl(aq)·H2O", "state of matter"),
        ("2H2O", "nothing before it"),
        ("H₀", "count of 0"),
        ("Ca(OH", "not closed"),
        ("Ca(OH]2", "do not match"),
        ("H2O·", "empty part"),
        ("", "empty part"),
        ("(H99)99", "the limit is 200"),
        pytest.param("(" * 1000 + "H" + ")" * 1000, "longer than", id="deep brackets"),
    ],
)
def test_refuses(typed, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read_formula(typed)


@pytest.mark.parametrize(
    ("typed", "doubt"),
    [
        ("NaC1O3", "did you mean NaClO3?"),
        ("CHC13", "did you mean CHCl3?"),
        ("NaC10", "did you mean NaClO?"),
        ("W20O58", "read as a digit"),
    ],
)
def test_doubts(typed, doubt):
    assert read_formula(typed) == typed
    (found,) = formula_doubts(typed)
    assert doubt in found


@pytest.mark.parametrize("typed", ["C12H22O11", "NaC18H35O2", "C10F18", "CaC₁₂", "C20H42", "P4O10"])
def test_real_counts_raise_no_doubt(typed):
    assert list(formula_doubts(typed)) == []


def test_the_bundled_formulas_agree_with_the_plain_parser():
    path = ROOT / "data" / "casino" / "substances.csv"
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        assert atoms_of(read_formula(row["formula"])) == atoms(row["formula"])


def test_a_hydrates_multiplier_is_no_subscript():
    assert with_subscripts("Cu(NO3)2·3H2O") == "Cu(NO₃)₂·3H₂O"


def written(parts):
    """Join (text, symbols, count) parts into a formula and the symbols of all its atoms."""
    text = "".join(text + str(count) * (count > 1) for text, _, count in parts)
    return text, [symbol for _, symbols, count in parts for symbol in symbols * count]


def in_a_row(units):
    counted = st.builds(lambda unit, count: (*unit, count), units, st.integers(1, 4))
    return st.lists(counted, min_size=1, max_size=3).map(written)


units = st.recursive(
    st.sampled_from(SYMBOLS).map(lambda symbol: (symbol, [symbol])),
    lambda inner: in_a_row(inner).map(lambda group: (f"[{group[0]}]", group[1])),
    max_leaves=4,
)


@quick
@given(in_a_row(units).filter(lambda formula: len(formula[1]) <= MOST_ATOMS))
def test_any_formula_reads_alike_in_any_script(formula):
    text, symbols = formula
    cyrillic = text.translate(str.maketrans("CHOPaeo", "СНОРаео"))
    assert {read_formula(typed) for typed in (text, with_subscripts(text), cyrillic)} == {text}
    assert atoms_of(text) == Counter(symbols)


@quick
@given(st.text("HOCao0129₂₀()[]·. О²٣", max_size=10) | st.text(max_size=10))
def test_any_text_is_read_or_refused_by_name(typed):
    formula = None
    with contextlib.suppress(ValueError):
        formula = read_formula(typed)
    if formula is None:
        with pytest.raises(ValueError, match=f"^'{re.escape(typed)}' (has|needs|may) "):
            read_formula(typed)
    else:
        assert atoms_of(formula) == atoms(formula)
