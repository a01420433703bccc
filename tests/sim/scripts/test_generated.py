"""Small functions, made at random: compiled, each gives what Python gives, or is refused."""

import math
import os
import random
from collections import Counter

import pytest

from sim.errors import InputError
from tests.helpers.scripts import Script

# Set ASSAY_FUNCTIONS for a longer search.
FUNCTIONS = int(os.environ.get("ASSAY_FUNCTIONS", "16"))
INPUTS = [(a, b) for a in (-7, -1, 0, 1, 2, 5, 2**31 + 3, 2**62) for b in (-2, 0, 1, 3, 70)]
START = "x, y, used = a, b, 0\nif b:\n    z = 4\nxs = [b, 2, 0]\nrow = np.array([1, b, 3])\n"
ATOMS = "a b x y 0 1 2 3 -1 7 0.5 2.5 True False xs[1] row[1] len(xs)".split()  # noqa: SIM905
FORMS = [
    *(f"(@ {sign} @)" for sign in ("+", "-", "*", "//", "%", "/", "<", "==", ">=", "and", "or")),
    *(f"(int(@) {sign} int(@))" for sign in ("&", "|", "^")),
    *(f"(int(@) {sign} (b % 75 - 2))" for sign in ("**", "<<", ">>")),
    *(f"{name}(@)" for name in ("abs", "int", "float", "bool", "round", "math.floor", "-", "+")),
    *("min(@, @)", "max(@, @)", "(not @)", "(@ if @ else @)", "(@ < @ <= @)", "round(@, 1)"),
    *("xs[int(@)]", "row[int(@)]", "sum(xs)", "(@ in xs)", "math.sqrt(@)", "(@ ** 2)", "z"),
    *("any(n > @ for n in xs)", "all(6 // n for n in xs)", "sum(n * @ for n in xs)"),
    *("(row * @).sum()", "(row // int(@))[1]", "sorted(xs)[1]", "divmod(@, @)[1]"),
]
STATEMENTS = [
    # numba does not work out a value that is never used, and so would miss an error in it.
    *(f"{form}\nused += {form[0]} > 0" for form in ("x = @", "y = @", "z = @", "y -= @", "x *= @")),
    "x, y = @, @\nused += x > y",
    *("xs[1] = @", "xs[0] += @", "xs.append(@)", "row[1] = int(@)", "row += int(@)"),
    *("if @:\n#", "if @:\n#\nelse:\n#", "for i in range(b % 4):\n#", "if @:\n    return @"),
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(ATOMS)
    return filled(rng.choice(FORMS), "@", lambda: expression(rng, depth - 1))


def statement(rng, depth):
    form = rng.choice([each for each in STATEMENTS if depth or "#" not in each])
    form = filled(form, "@", lambda: expression(rng, 2))
    return filled(form, "#", lambda: "    " + statement(rng, depth - 1).replace("\n", "\n    "))


def filled(form, mark, part):
    first, *rest = form.split(mark)
    return first + "".join(part() + piece for piece in rest)


def generated(seed):
    rng = random.Random(seed)
    lines = [statement(rng, 1) for _ in range(rng.randint(1, 3))]
    return START + "\n".join([*lines, f"return {expression(rng, 2)} + used + x + xs[1] + row[1]"])


def outcome(function, *inputs):
    try:
        return function(*inputs)
    except Exception as error:
        return error


@pytest.mark.slow
def test_a_generated_function_gives_what_python_gives_or_an_error():
    seen = Counter()
    for seed in range(FUNCTIONS):
        script = Script(generated(seed))
        try:
            script.compile()
        except InputError:
            seen["refused"] += len(INPUTS)
            continue
        for inputs in INPUTS:
            compiled = outcome(script.compiled, *inputs)
            if isinstance(compiled, Exception):
                seen["stopped"] += 1
                continue
            plain = outcome(script.plain, *inputs)
            is_same = compiled == plain or (compiled != compiled and math.isnan(plain))
            assert is_same, f"{script.source}\nf{inputs}: {compiled} compiled, {plain!r} plain"
            seen["same"] += 1
    print(seen)
    assert seen["same"] > seen.total() / 3
    assert seen["stopped"]
