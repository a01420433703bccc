"""Running a designer's Python file."""

from sim.compiled.struct_views import behind
from sim.files.sources import run_source


def test_a_copy_of_a_released_strategy_still_finds_what_it_imports(tmp_path):
    source = "from sim.compiled.windows import behind\n"
    assert run_source(source, str(tmp_path / "copy.py")).behind is behind
