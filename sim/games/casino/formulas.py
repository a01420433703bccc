"""Reading chemical formulas as people type them, and refusing those that may be slips."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from sim.elements import ATOMIC_NUMBER, LOOK_ALIKES
from sim.model.components import data_folder

MOST_ATOMS = 200
LONGEST_FORMULA = 100
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
TO_DIGITS = str.maketrans(SUBSCRIPTS, "0123456789")
TO_SUBSCRIPTS = str.maketrans("0123456789", SUBSCRIPTS)
CLOSING = {"(": ")", "[": "]", "{": "}"}
HYDRATE_DOT = r"[·•∙⋅*×.]|x(?=\s*[0-9]+\s*H[2₂]O)"
# A state or a form, as in CO2 (g), NaCl(тв), C(graphite), BaSO4↓ and α-Al2O3.
REMARK = re.compile(
    r"\s*(\((s|(?i:l|g|aq|cr|liq|gas|sol)|т|тв|ж|г|к|кр|р|р-р|газ|[a-zа-яёé ,-]{4,})\.?\)|[↑↓])$"
    r"|^([α-εn]|iso|cis|trans|sec|tert)-(?=[A-Z(])"
)
BOND = re.compile(r"(?<=[A-Za-z0-9₀-₉)\]])\s*[-–—−=≡]\s*(?=[A-Z(\[])")
# Patterns that are refused, each with the reason. Without this, each would be read as another
# substance, or refused for the wrong cause.
DOUBTFUL_FORMS = {
    r"[a-z]{5}(?![a-z]*[0-9₀-₉])|[бгджзилпфцчшыьэюя]": "has a word where only symbols belong",
    r"(^|[)\]·*.0-9₀-₉] ?)[nmx](?![a-z0-9])|[ₙₘₓ]|Ox|[A-Z][a-z]x": (
        "has a letter for a count, so its atoms are not fixed; write a number"
    ),
    r"^[-–−]\S+[-–−]$": "has open bonds at its ends, so it is only part of a substance",
    r"[⁺⁻]|(?<=.)[-+–−][0-9]?[)\]}]?$": "has a charge, so it is an ion and not a substance",
    r"[-–−][0-9]": "has a dash before a number; leave out a mass number, and join parts with ·",
    r"\s[0-9₀-₉]": "has a space before a number; remove it, or join a hydrate's parts with ·",
    r"[₀-₉][0-9]|[0-9][₀-₉]": "has a plain digit next to a subscript; is an O or a · meant?",
    r"[A-Z]\S*[A-Z].*\s.*[A-Z]\S*[A-Z]": "may be two formulas; split the row, or remove the space",
    r"[0-9][.,][0-9]+(?![0-9]|H[2₂]O|NH[3₃])|(?<![A-Za-z)\]}0-9])[0-9]+[.,][0-9]|[½¼¾/]": (
        "has a decimal count; counts are whole, and a dot that joins two parts is written · or *"
    ),
    r"\((I{1,3}|IV|VI{1,3})\)": "has an oxidation state in brackets; leave it out",
    r"\((aq|s|l|g)\)": "has a state of matter before its end; leave it out",
}
SPACED_DOT = re.compile(rf"\s*({HYDRATE_DOT})\s*([0-9]*)\s*")
COUNT_WITH_ZERO = re.compile(r"(?<![·0-9])[0-9]*0[0-9]*")
# Cl, Al and Tl with a digit for the l. Carbon before hydrogen or fluorine is a real chain.
ONE_FOR_L = re.compile(r"(?<=[AT])1|(?<=C)1(?![0-9]*[HF](?![a-z]))")
TOKEN = re.compile(r"(?P<symbol>[A-Z][a-z]?)|(?P<count>[0-9]+)|(?P<other>.)")


@lru_cache(maxsize=50_000)
def read_formula(typed: str) -> str:
    """The formula in plain Latin letters and digits. Raises ValueError if it is unclear."""
    if len(typed) > LONGEST_FORMULA:
        raise ValueError(f"'{typed[:20]}…' is longer than {LONGEST_FORMULA} characters")
    try:
        latin = _tidied(typed)
        _refuse_zero_for_oxygen(latin)
        formula = latin.translate(TO_DIGITS)
        size = sum(atoms_of(formula).values())
        if size > MOST_ATOMS:
            raise ValueError(f"has {size:,} atoms; the limit is {MOST_ATOMS}")
    except ValueError as error:
        hint = f" (did you mean {_with_l(typed)}?)" if re.search("[AT]1", typed) else ""
        raise ValueError(f"'{typed}' {error}{hint}") from None
    return formula


def formula_doubts(typed: str) -> Iterator[str]:
    """What may not be meant in a formula that `read_formula` accepts."""
    latin = _tidied(typed)
    if REMARK.search(typed):
        yield "the state or form beside the formula is left out"
    if latin.endswith("(S)"):
        yield f"{typed} is read with sulfur; for a solid, write {latin.removesuffix('(S)')}(s)"
    if (meant := _with_l(latin)) != latin:
        yield f"{typed} is read with the digit 1, not the letter l; did you mean {meant}?"
    if _with_oxygen(latin) != latin:
        atoms = atoms_of(read_formula(typed))
        if not (atoms["C"] and _is_plausible(atoms)):
            yield "the 0 in the formula is read as a digit, not as the letter O"


@lru_cache(maxsize=50_000)
def atoms_of(formula: str) -> Counter[str]:
    """How many atoms of each element a formula from `read_formula` has."""
    parts = formula.split("·")
    atoms: Counter[str] = Counter()
    for part in parts:
        # 2CaO·SiO2 is one substance, but 2H2O is two molecules.
        body = part.lstrip("0123456789") if len(parts) > 1 else part
        atoms += _times(_count_atoms(body), part.removesuffix(body) or "1")
    return atoms


@lru_cache(maxsize=50_000)
def with_subscripts(formula: str) -> str:
    return re.sub(r"(?<=[A-Za-z)\]}])\d+", lambda n: n[0].translate(TO_SUBSCRIPTS), formula)


def _count_atoms(text: str) -> Counter[str]:
    """Count the atoms of each element in a formula."""
    groups: list[Counter[str]] = [Counter()]
    expected: list[str] = []
    last: Counter[str] | None = None
    for token in TOKEN.finditer(text):
        mark = token[0]
        if token["count"]:
            if last is None:
                raise ValueError(f"has the number {mark} with nothing before it to count")
            groups[-1] += _times(last, mark) - last
            last = None
        elif mark in CLOSING:
            groups.append(Counter())
            expected.append(CLOSING[mark])
            last = None
        elif mark in CLOSING.values():
            if not expected or expected.pop() != mark or not groups[-1]:
                raise ValueError("has brackets that are empty or do not match")
            last = groups.pop()
            groups[-1] += last
        else:
            last = Counter([_element(mark)])
            groups[-1] += last
    if expected:
        raise ValueError("has a bracket that is not closed")
    if not groups[0]:
        raise ValueError("has an empty part")
    return groups[0]


def _element(mark: str) -> str:
    if mark in ATOMIC_NUMBER:
        return mark
    if mark.isascii() and mark.islower():
        raise ValueError("needs its capital letters: Co is cobalt, and CO is carbon and oxygen")
    if mark == "Oh":
        raise ValueError("has 'Oh', which is not an element (did you mean OH?)")
    raise ValueError(f"has '{mark}', which is not an element's symbol")


def _times(atoms: Counter[str], count: str) -> Counter[str]:
    if int(count) == 0:
        raise ValueError("has a count of 0")
    return Counter({element: n * int(count) for element, n in atoms.items()})


def _tidied(typed: str) -> str:
    """A formula in Latin letters, without remarks, bonds and spaces. Subscripts are kept."""
    text = REMARK.sub("", typed.strip()).translate(LOOK_ALIKES)
    text = BOND.sub("", SPACED_DOT.sub(r"\1\2", text))
    for pattern, cause in DOUBTFUL_FORMS.items():
        if re.search(pattern, text):
            raise ValueError(cause)
    return re.sub(HYDRATE_DOT, "·", "".join(text.split()))


def _refuse_zero_for_oxygen(text: str) -> None:
    """Raise if a zero seems to have been typed for an O.

    H20 and Si02 are slips, but C60 and C9H20 are meant. Subscripts are never slips.
    """
    if (guess := _with_oxygen(text)) == text:
        return
    if not any(count.startswith("0") for count in COUNT_WITH_ZERO.findall(text)):
        atoms = atoms_of(text.translate(TO_DIGITS))
        respelled = set(guess.split("·")) - set(text.split("·"))
        is_known = any(part.lstrip("0123456789") in _known_formulas() for part in respelled)
        is_absurd = atoms.total() > MOST_ATOMS or 0 < 2 * atoms["C"] < atoms["H"] - 4
        if _is_plausible(atoms) or not (is_known or is_absurd):
            return
    raise ValueError(
        f"has a zero, probably for the letter O (did you mean {guess}?); "
        "if the number is meant, write it with subscripts, as in C₆₀"
    )


def _with_oxygen(text: str) -> str:
    """The text with the letter O for each 0 in a count, except in the count 10."""
    return COUNT_WITH_ZERO.sub(lambda n: n[0] if n[0] == "10" else n[0].replace("0", "O"), text)


def _with_l(text: str) -> str:
    """The text with the letter l for each 1 that may stand for it, as in NaC1."""
    return ONE_FOR_L.sub("l", text).replace("l0", "lO")


def _is_plausible(atoms: Counter[str]) -> bool:
    """Whether these counts of atoms could be meant.

    Only a fullerene or an organic formula commonly has dozens of atoms of one element.
    """
    carbon, hydrogen = atoms["C"], atoms["H"]
    is_organic = carbon <= 3 * hydrogen and 0 < hydrogen <= 2 * (carbon + atoms["Si"]) + 4
    return is_organic or carbon == atoms.total()


@cache
def _known_formulas() -> set[str]:
    lines = (data_folder() / "casino/substances.csv").read_text(encoding="utf-8").splitlines()
    return {line.partition(",")[0] for line in lines}
