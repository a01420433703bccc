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
# Each of these would otherwise be read as another substance, or refused for the wrong cause.
DOUBTFUL_FORMS = {
    r"\s[0-9₀-₉]": "has a space before a number; remove it, or join a hydrate's parts with ·",
    r"[₀-₉][0-9]|[0-9][₀-₉]": "has a plain digit next to a subscript; is an O or a · meant?",
    r"[A-Z]\S*[A-Z].*\s.*[A-Z]\S*[A-Z]": "may be two formulas; split the row, or remove the space",
    r"[0-9][.,][0-9]+(?![0-9]|H[2₂]O|NH[3₃])|(?<![A-Za-z)\]}0-9])[0-9]+[.,][0-9]": (
        "has a decimal count; counts are whole, and a dot that joins two parts is written · or *"
    ),
    r"\((I{1,3}|IV|VI{1,3})\)": "has an oxidation state in brackets; leave it out",
    r"\((aq|s|l|g)\)": "has a state of matter in brackets; leave it out",
}
SPACED_DOT = re.compile(rf"\s*({HYDRATE_DOT})\s*([0-9]*)\s*")
COUNT_WITH_ZERO = re.compile(r"(?<![·0-9])[0-9]*0[0-9]*")
TOKEN = re.compile(r"(?P<symbol>[A-Z][a-z]?)|(?P<count>[0-9]+)|(?P<other>.)")


@lru_cache(maxsize=50_000)
def read_formula(typed: str) -> str:
    """The formula in plain Latin letters and digits. Raises ValueError if it is unclear."""
    if len(typed) > LONGEST_FORMULA:
        raise ValueError(f"'{typed[:20]}…' is longer than {LONGEST_FORMULA} characters")
    try:
        spaced = SPACED_DOT.sub(r"\1\2", typed.translate(LOOK_ALIKES).strip())
        _refuse_doubtful_forms(spaced)
        latin = re.sub(HYDRATE_DOT, "·", "".join(spaced.split()))
        _refuse_zero_for_oxygen(latin)
        formula = latin.translate(TO_DIGITS)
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


@lru_cache(maxsize=50_000)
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


def _refuse_doubtful_forms(text: str) -> None:
    for pattern, cause in DOUBTFUL_FORMS.items():
        if re.search(pattern, text):
            raise ValueError(cause)


def _refuse_zero_for_oxygen(text: str) -> None:
    """H20 and Si02 are slips, but P4O10 and C9H20 are meant. Subscripts are never slips."""
    doubtful = [count for count in COUNT_WITH_ZERO.findall(text) if count != "10"]
    if not doubtful:
        return
    if all(len(count) == 2 and count[0] != "0" for count in doubtful):
        # Only an organic formula plausibly has 20 or 30 atoms of one element.
        atoms = atoms_of(text.translate(TO_DIGITS))
        if atoms["C"] <= 3 * atoms["H"] and 0 < atoms["H"] <= 2 * atoms["C"] + 4:
            return
    guess = COUNT_WITH_ZERO.sub(lambda n: n[0] if n[0] == "10" else n[0].replace("0", "O"), text)
    raise ValueError(
        f"has a zero, probably for the letter O (did you mean {guess}?); "
        "if the number is meant, write it with subscripts, as in C₆₀"
    )
