"""Chemical formulas, as people type them."""

import re
from collections import Counter
from functools import lru_cache

from sim.elements import ATOMIC_NUMBER, LOOK_ALIKES

MOST_ATOMS = 200
LONGEST_FORMULA = 100
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
TO_DIGITS = str.maketrans(SUBSCRIPTS, "0123456789")
TO_SUBSCRIPTS = str.maketrans("0123456789", SUBSCRIPTS)
CLOSING = {"(": ")", "[": "]", "{": "}"}
HYDRATE_DOT = "[·•∙⋅*×.]"
TOKEN = re.compile(r"(?P<symbol>[A-Z][a-z]?)|(?P<count>[0-9]+)|(?P<other>.)")


def read_formula(typed: str) -> str:
    """The formula in plain Latin letters and digits. Raises ValueError if it is unclear."""
    if len(typed) > LONGEST_FORMULA:
        raise ValueError(f"'{typed[:20]}…' is longer than {LONGEST_FORMULA} characters")
    latin = re.sub(r"(?<![0-9])\s+|\s+(?![0-9])", "", typed.translate(LOOK_ALIKES))
    formula = re.sub(HYDRATE_DOT, "·", latin.translate(TO_DIGITS))
    try:
        if re.search(r"\d[.,]\d+(?!\d|H2O|NH3)", latin.translate(TO_DIGITS)):
            raise ValueError("has a decimal count; if the dot joins two parts, write it as · or *")
        _refuse_zero_for_oxygen(latin)
        size = sum(atoms_of(formula).values())
        if size > MOST_ATOMS:
            raise ValueError(f"has {size:,} atoms; the limit is {MOST_ATOMS}")
    except ValueError as error:
        raise ValueError(f"'{typed}' {error}") from None
    return formula


@lru_cache(maxsize=50_000)
def atoms_of(formula: str) -> Counter[str]:
    """How many atoms of each element a formula from `read_formula` has."""
    first, *attached = formula.split("·")
    atoms = _count_atoms(first)
    for part in attached:
        body = part.lstrip("0123456789")
        atoms += _times(_count_atoms(body), part.removesuffix(body) or "1")
    return atoms


def with_subscripts(formula: str) -> str:
    return re.sub(r"(?<=[A-Za-z)\]}])\d+", lambda n: n[0].translate(TO_SUBSCRIPTS), formula)


def _count_atoms(text: str) -> Counter[str]:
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
    if mark.islower():
        raise ValueError("needs its capital letters: Co is cobalt, and CO is carbon and oxygen")
    if mark == "Oh":
        raise ValueError("has 'Oh', which is not an element (did you mean OH?)")
    raise ValueError(f"has '{mark}', which is not an element's symbol")


def _times(atoms: Counter[str], count: str) -> Counter[str]:
    if int(count) == 0:
        raise ValueError("has a count of 0")
    return Counter({element: n * int(count) for element, n in atoms.items()})


def _refuse_zero_for_oxygen(text: str) -> None:
    """H20 and Si02 are slips, but P4O10 and C9H20 are meant. Subscripts are never slips."""
    counts = re.findall(r"(?:^|[A-Za-z()\[\]{}])([0-9]*0[0-9]*)", text)
    doubtful = [count for count in counts if count != "10"]
    if not doubtful:
        return
    if all(len(count) == 2 and count[0] != "0" for count in doubtful):
        atoms = atoms_of(re.sub(HYDRATE_DOT, "·", text.translate(TO_DIGITS)))
        if atoms["C"] <= 3 * atoms["H"] and 0 < atoms["H"] <= 2 * atoms["C"] + 4:
            return
    raise ValueError(
        f"has a zero, probably for the letter O (did you mean {text.replace('0', 'O')}?); "
        "if the number is meant, write it with subscripts, as in C₆₀"
    )
