"""Running a designer's Python file."""

import pytest

from sim.compiled.struct_views import behind
from sim.files.sources import run_source
from sim.games.casino.view import CasinoMoves, CasinoView
from sim.games.uranium.view import UraniumMoves, UraniumView
from sim.play.state import determinize


def test_a_copy_of_a_released_strategy_still_finds_what_it_imports(tmp_path):
    source = "from sim.compiled.windows import behind\n"
    assert run_source(source, str(tmp_path / "copy.py")).behind is behind


@pytest.mark.parametrize(
    ("module", "name", "meant"),
    [
        ("sim.games.casino.view", "View", CasinoView),
        ("sim.games.casino.view", "Moves", CasinoMoves),
        ("sim.games.uranium.view", "View", UraniumView),
        ("sim.games.uranium.view", "Moves", UraniumMoves),
        ("sim.play.state", "imagine", determinize),
    ],
)
def test_such_a_copy_finds_what_was_renamed(tmp_path, module, name, meant):
    source = f"from {module} import {name} as found\n"
    assert run_source(source, str(tmp_path / "copy.py")).found is meant
