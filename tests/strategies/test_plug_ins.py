"""A designer's own function: compiled or plain, right or wrong."""

import logging
import textwrap
import warnings
from pathlib import Path

import pytest

from sim.errors import InputError, StrategyError
from strategies.catalogue import all_built_ins
from strategies.plug_ins.inspection import reads_details
from tests.helpers.strategies import EXAMPLES, moves_of, play, set_up, table

HEADER = "def choose(view, moves, params, rng):\n"
# numba does not compile imports.
KEEP_PLAIN = """
inner = choose
def choose(view, moves, params, rng):
    import os
    return inner(view, moves, params, rng)
"""


def write(folder: Path, source: str, name: str = "bot.py") -> Path:
    (folder / name).write_text(textwrap.dedent(source))
    return folder / name


@pytest.fixture
def said(caplog: pytest.LogCaptureFixture) -> pytest.LogCaptureFixture:
    caplog.set_level(logging.WARNING, "assay")
    return caplog


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_compiled_and_plain_play_the_same_games(
    example: Path, tmp_path: Path, said: pytest.LogCaptureFixture
) -> None:
    game = example.stem.partition("_")[0]
    compiled = play(game, [example.name, "greedy"], 15)
    assert said.messages == []
    plain = write(tmp_path, example.read_text() + KEEP_PLAIN)
    assert moves_of(play(game, [plain, "greedy"], 15)) == moves_of(compiled)
    table(game, [plain])
    (message,) = said.messages
    assert "plain Python" in message
    assert "slower" in message
    assert "IMPORT_NAME" in message
    assert "\n" not in message


def test_a_copy_of_greedy_is_greedy_even_in_a_file_called_strategies(tmp_path: Path) -> None:
    copy = write(tmp_path, all_built_ins()["greedy"].source, "strategies.py")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        seats = table("casino", [copy])
    assert not seats.players[0].reads_details
    assert moves_of(seats.play(range(50))) == moves_of(play("casino", ["greedy"], 50))


@pytest.mark.parametrize(
    "source",
    ["view.unseen", "x = moves\nx.kind", "getattr(view, name)", "from mine import helper"],
)
def test_anything_that_might_read_details_gets_them(source: str) -> None:
    assert reads_details(source, set_up("casino")[1])


FAULTS = """
    import numba, numpy as np

    PARAMS = {"fault": 0}

    @numba.njit
    def past_the_end(row):
        return row[len(row)]

    def choose(view, moves, params, rng):
        fault = params[0] if view.turn == 3 else 0
        if fault == 1:
            raise ValueError(f"turn {view.turn} is too hard")
        if fault == 2:
            return past_the_end(moves.points)
        if fault == 3:
            return int(moves.points[0] / (view.scores[0] * 0))
        if fault == 4:
            return moves.points[0] % (view.scores[0] * 0)
        if fault == 5:
            return len(moves.points)
        if fault == 6:
            return -1
        if fault == 7:
            return None
        if fault == 8:
            return rng.integers(0)
        # Dividing arrays by zero is no fault, compiled or not.
        return int((np.ones(2) / np.zeros(2)).argmax())
"""


@pytest.fixture(scope="module", params=["compiled", "plain"])
def faulty(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    source = textwrap.dedent(FAULTS) + KEEP_PLAIN * (request.param == "plain")
    path = write(tmp_path_factory.mktemp("faults"), source)
    assert request.param in type(table("casino", [path]).job.strategies[0]).__name__.lower()
    return path


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (1, "line 13 raised ValueError: turn 3 is too hard"),
        (2, "line 8 raised IndexError"),
        (3, "line 17 raised ZeroDivisionError"),
        (4, "line 19 raised ZeroDivisionError"),
        (5, "but the moves are 0 to"),
        (6, "it chose move -1"),
        (7, "it returned None"),
        (8, "line 27 raised ValueError: rng.integers"),
    ],
)
def test_a_fault_names_its_place(faulty: Path, fault: int, cause: str) -> None:
    name = f"{faulty}[fault={fault}]"
    with pytest.raises(StrategyError) as caught:
        table("casino", ["greedy", name]).play(range(4, 6))
    assert f"'{name}' ({faulty}) failed in game 9, turn 3" in str(caught.value)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("view.scores[0] = 99", "line 2 raised ValueError: assignment destination is read-only"),
        ("params[:] = 1", "read-only"),
        ("view.seat = 1", "seat is read-only"),
        ("view.hands", "there is no view.hands (the nearest is hand)"),
        ("view._struct.hands", "there is no view._struct"),
        ("return 0.0", "it returned 0.0"),
        ("return True", "it returned True"),
        ("return 'pass'", "it returned 'pass'"),
        ("return int('1' + '0' * 30)", "it chose move 1000000"),
        ("import sys; sys.exit(3)", "line 2 raised SystemExit: 3"),
    ],
)
def test_what_a_plug_in_may_not_do(tmp_path: Path, line: str, cause: str) -> None:
    bot = write(tmp_path, f"{HEADER}    {line}\n    return 0")
    with pytest.raises(StrategyError) as caught:
        play("casino", [bot], 1)
    assert cause in str(caught.value)


def test_a_fault_that_chance_led_to_keeps_its_line(tmp_path: Path) -> None:
    bot = write(tmp_path, HEADER + "    assert rng.random() > 0.001\n    return 0")
    with pytest.raises(StrategyError, match="line 2 raised AssertionError"):
        play("casino", [bot], 1000)


def test_ctrl_c_in_plain_python_is_not_the_strategys_fault(tmp_path: Path) -> None:
    bot = write(tmp_path, HEADER + "    import signal; signal.raise_signal(signal.SIGINT)")
    with pytest.raises(KeyboardInterrupt):
        play("casino", [bot], 1)


def test_an_edit_takes_effect_and_parameters_keep_their_order(tmp_path: Path) -> None:
    def choices(returned: str) -> set[int]:
        function = HEADER.replace("choose", "other") + f"    return int(params[{returned}])"
        bot = write(tmp_path, "PARAMS = {'z': 5, 'a': 1}\n" + function)
        return {
            row["choice"] for row in moves_of(play("casino", [f"{bot}:other[z=0]"], 1, max_turns=1))
        }

    assert (choices("0"), choices("1")) == ({0}, {1})


def test_other_random_numbers_get_a_warning(tmp_path: Path, said: pytest.LogCaptureFixture) -> None:
    table(
        "casino", [write(tmp_path, f"import numpy as np\n{HEADER}    return np.random.randint(1)")]
    )
    assert "may not repeat" in said.text


ENDLESS_RECURSIONS = [
    "def deep(n):\n    return 0 if n < 0 else deep(n + 1) + deep(n + 2)\n",
    "def deep(n):\n    return 0 if n < 0 else deeper(n)\n"
    "def deeper(n):\n    return 0 if n < 0 else sum([deep(n + i) for i in range(2)])\n",
]


@pytest.mark.parametrize("helpers", ENDLESS_RECURSIONS, ids=["direct", "mutual"])
def test_endless_recursion_names_the_strategy(tmp_path: Path, helpers: str) -> None:
    bot = write(tmp_path, helpers + HEADER + "    return deep(view.turn)\n")
    with pytest.raises(StrategyError, match=r"bot\.py.*line \d raised RecursionError"):
        play("casino", [bot], 1)


def test_a_helper_named_like_a_field_is_no_recursion(
    tmp_path: Path, said: pytest.LogCaptureFixture
) -> None:
    helper = "def points(moves):\n    return moves.points\n"
    play("casino", [write(tmp_path, helper + HEADER + "    return len(points(moves)) - 1\n")], 1)
    assert said.messages == []


@pytest.mark.parametrize("line", ["import beside", "from . import beside", "from beside import x"])
def test_importing_a_file_beside_it_is_explained(tmp_path: Path, line: str) -> None:
    write(tmp_path, "x = 0", "beside.py")
    with pytest.raises(InputError, match="Keep it to one file"):
        play("casino", [write(tmp_path, f"{line}\n{HEADER}    return 0\n")], 1)
