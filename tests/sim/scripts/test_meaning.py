"""Where numba by itself would differ from Python."""

import pytest

from sim.errors import InputError
from sim.scripts.guards import MistakeError, cause_of
from tests.helpers.scripts import Script

BUMP = "def bump(calls):\n    calls[0] += 1\n    return calls[0] > 1\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("calls = [0]\nany(bump(calls) for _ in range(a))\nreturn calls[0]", BUMP),
        ("calls = [0]\nall(not bump(calls) for _ in range(a))\nreturn calls[0]", BUMP),
        ("return any(i * j == b for i in range(a) if i for j in range(i)) + 2 * b", ""),
        ("return round(1.115, 2) + round(2.675, b) + 1.1**a", ""),
        ("if b:\n    x = 3\nelse:\n    x = 4\nif a:\n    y = 2\nreturn x + y", ""),
        ("row = np.arange(a)\nrow[1:] += row[:-1]\nreturn row[-1] + np.empty(9).sum()*0", ""),
        ("row = np.full(3, a, np.uint8)\nreturn int(row.sum()) - int(row[0] + row[1]) * 9", ""),
        ("return (np.arange(a) // (b - 2)).sum()", ""),
        ("def twice(n):\n    return 2 * n\nreturn twice(a) + (b in KEPT)", "KEPT = {1, 2}"),
        ("return square(a)", "from functools import cache\n@cache\ndef square(n):\n    return n*n"),
    ],
)
def test_compiled_code_gives_what_python_gives(body, top):
    script = Script(body, top).compile()
    assert script.compiled(5, 2) == script.plain(5, 2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if a < 0:\n    x = 1\nreturn x  #!", "x has no value yet"),
        ("for i in range(-a):\n    pass\nreturn i  #!", "i has no value yet"),
        ("xs = [0] * a\nxs[1] += 0.5  #!\nreturn xs[1]", "a fraction would be cut off"),
        ("xs = [False]\nxs[0] += b  #!\nreturn xs[0]", "True and False cannot hold a number"),
        ("return b ** (1 - b)  #!", "Write 2.0 ** n"),
        ("x = a << 60\nreturn x * a  #!", "too large"),
        ("return np.arange(a)[np.array([1, 9])].sum()  #!", "out of range"),
        ("row = np.arange(a).astype(np.uint8)\nreturn row[0] - row[1]  #!", "too large"),
        ("return math.sqrt(-a)  #!", "not defined"),
    ],
)
def test_what_would_come_out_otherwise_stops_at_its_line(body, cause):
    script = Script(body).compile()
    with pytest.raises((MistakeError, IndexError)) as caught:
        script.compiled(5, 2)
    assert cause in cause_of(caught.value, script.trace)
    assert script.trace.line == script.marked_line()


@pytest.mark.parametrize(
    ("body", "top", "advice"),
    [
        ("return ~(a > b)  #!", "", "write not"),
        ("xs = [a]\nreturn xs is xs  #!", "", "only for None"),
        (
            "return g()",
            "def d(f):\n    return lambda: 2\n@d  #!\ndef g():\n    return 1",
            "decorator",
        ),
        ("return g()", "def g():  #!\n    return 1\ng = lambda: 2", "a later line"),
        ("return randint(1, 6)  #!", "from random import randint", "game.roll"),
        ("return np.random.randint(6)  #!", "", "game.roll"),
        ("return DIE.integers(6)  #!", "DIE = np.random.default_rng()", "game.roll"),
        ("for x in {a, b}:  #!\n    return x", "", "sorted()"),
        ("for x in KEPT:  #!\n    return x", "KEPT = {9, 10}", "sorted()"),
        ("xs = (i for i in range(a))  #!\nreturn sum(xs) + sum(xs)", "", "square brackets"),
        ("try:  #!\n    return a // b\nexcept Exception:\n    return 0", "", "with if"),
        ("return hash(a)  #!", "", "hash cannot be used"),
        ("return sorted([a, b], key=lambda x: 0)[0]  #!", "", "Sort pairs"),
    ],
)
def test_what_is_not_known_to_behave_as_in_python_is_refused(body, top, advice):
    script = Script(body, top)
    with pytest.raises(InputError) as caught:
        script.compile()
    assert f"line {script.marked_line()}:" in str(caught.value)
    assert advice in str(caught.value)
