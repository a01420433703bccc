"""The page on strategies keeps up with the code."""

import re
from pathlib import Path

import pytest

from sim.games import game_names
from strategies.catalogue import weighted_built_in
from strategies.specs import catalogue
from tests.helpers.processes import ROOT
from tests.helpers.strategies import EXAMPLES, least_win_rate, play, set_up

PAGE = (ROOT / "docs/strategies.md").read_text(encoding="utf-8")


def first_column(*headings: str) -> set[str]:
    """The names that begin the rows of the tables under some headings."""
    sections = [part for part in re.split(r"\n#+ ", PAGE) if part.partition("\n")[0] in headings]
    return set(re.findall(r"^\| `([\w.]+)` \|", "\n".join(sections), re.MULTILINE))


@pytest.mark.parametrize("game", game_names())
def test_it_lists_every_field_and_feature(game: str) -> None:
    _, engine = set_up(game)
    views = {"view": engine.view_class, "moves": engine.moves_class}
    fields = {f"{name}.{f}" for name, shown in views.items() for f in dir(shown) if f[0] != "_"}
    assert first_column("Fields in every game", f"Fields in {game.title()}") == fields
    assert first_column(f"Features in {game.title()}") == set(weighted_built_in(game).parameters)


def test_it_lists_every_built_in_parameter_and_example() -> None:
    assert first_column("Built in") == {each.name for each in catalogue()}
    for each in catalogue():
        for parameter in () if each.weights_files else each.parameters.values():
            assert f"`{parameter.name}={parameter.default}`" in PAGE
    assert first_column("Examples") == {path.name for path in EXAMPLES.glob("*_*.*")}


@pytest.mark.parametrize("language", ["python", "toml"])
def test_its_code_plays(language: str, tmp_path: Path) -> None:
    (code,) = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    path = tmp_path / ("mine.py" if language == "python" else "mine.toml")
    path.write_text(code)
    assert least_win_rate(play("casino", [path, "random"], 100)) > 0.5
