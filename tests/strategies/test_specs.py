"""Reading a strategy as it is typed, and deciding whether a stored one may run."""

import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pytest

from sim.errors import InputError
from sim.games import find_game
from sim.model.plan import Arm, StrategySpec
from sim.play.dealer import Dealer, Job
from strategies.preparation import prepare
from strategies.specs import catalogue, check_stored, read_strategy
from tests.helpers.processes import ROOT
from tests.helpers.strategies import SEED, moves_of, play, set_up

BOT = "PARAMS = {'b': 2, 'a': 0}\ndef choose(view, moves, params, rng): return int(params[1])\n"
FILES = {
    "bot.py": BOT,
    "broken.py": "x = 1\ndef choose(:\n",
    "raises.py": "\nimport no_such_module\n",
    "short.py": "def choose(view, moves): return 0",
    "words.py": BOT.replace("2", "'high'"),
    "clash.py": BOT.replace("'b'", "'upgrades'"),
    "mine.toml": "points = 1\noxygen = -2",
    "typo.toml": "pionts = 1",
    "text.toml": "points = 'many'",
    "other.toml": "game = 'uranium'\npoints = 1",
    "empty.toml": "",
    "bad.toml": "points: 1",
    "a, b.csv": "formula\nH2O\nSiO2",
}


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "binary.py").write_bytes(b"\xff\xfe\x00")
    return tmp_path


def read(text: str, folder: Path, game: str = "casino", **rules: Any) -> StrategySpec:
    return read_strategy(text, find_game(game).variant(rules), folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("ismcts[simulation=5]", "Did you mean 'simulations'"),
        ("ismcts[simulations=0]", "whole number from 1 up to 1,000,000"),
        ("ismcts[simulations=2.5]", "whole number"),
        ("ismcts[exploration=nan]", "cannot be"),
        ("careful[points=inf]", "cannot be"),
        ("ismcts[simulations=lots]", "cannot be 'lots'"),
        ("ismcts[200]", "KEY=VALUE"),
        ("ismcts[simulations=2", "brackets"),
        ("ismcts[simulations=2,simulations=3]", "twice"),
        ("greedy[upgrade=false]", "Did you mean 'upgrades'"),
        ("greedy[upgrades=no]", "true or false"),
        ("greedy[cards_per_turn=0]", "whole number from 1"),
        ("novice[list=scool]", "no such file"),
        ("bott.py", "Did you mean 'bot.py'"),
        ("bot.py:chose", "Did you mean 'choose'"),
        ("bot.py[c=1]", "Unknown parameter 'c'"),
        ("broken.py", "line 2 raised SyntaxError"),
        ("raises.py", "line 2 raised ModuleNotFoundError"),
        ("short.py", "four arguments"),
        ("words.py", "PARAMS['b']"),
        ("clash.py", "Rename 'upgrades'"),
        ("binary.py", "UTF-8"),
        ("typo.toml", "Did you mean 'points'"),
        ("text.toml", "cannot be 'many'"),
        ("other.toml", "weights for uranium"),
        ("empty.toml", "no weights"),
        ("bad.toml", "line 1"),
    ],
)
def test_wrong_input(text: str, message: str, folder: Path) -> None:
    with pytest.raises(InputError) as caught:
        read(text, folder)
    assert message in str(caught.value)


def test_what_uranium_lacks(folder: Path) -> None:
    with pytest.raises(InputError, match="plays only casino"):
        read("patient", folder, "uranium")
    with pytest.raises(InputError, match="takes none"):
        read("greedy[upgrades=false]", folder, "uranium")


def test_everything_is_resolved(folder: Path) -> None:
    spec = read(" bot.py[ a=.5, upgrades=false ]", folder)
    assert (spec.params, spec.restrictions) == ({"b": 2, "a": 0.5}, {"upgrades": False})
    assert (spec.path, spec.source) == (str(folder / "bot.py"), BOT)
    weights = read("mine.toml[cards=3]", folder).params
    assert {k: w for k, w in weights.items() if w} == {"points": 1, "cards": 3, "oxygen": -2}
    assert read("ismcts[simulations=1000]", folder).plays_like(read("ismcts", folder))
    assert not read("novice[list=school]", folder).plays_like(read("novice", folder))


def test_careful_takes_the_weights_for_its_card_rule(folder: Path) -> None:
    one, many = (read("careful", folder, cards_per_turn=n).params for n in (1, "any"))
    assert one != many
    assert read("careful[cards_per_turn=1]", folder, cards_per_turn="any").params == one


@pytest.mark.parametrize("text", ["bot.py", "mine.toml", "novice[list='a, b.csv']"])
def test_a_stored_spec_plays_the_same_with_no_files(text: str, folder: Path) -> None:
    variant, engine = set_up("casino")
    before = play(
        "casino", [text.replace("='", f"='{folder}/") if "[" in text else folder / text], 5
    )
    stored = json.dumps(asdict(read(text, folder)), sort_keys=True)
    for name in FILES:
        (folder / name).unlink()
    spec = StrategySpec(**json.loads(stored))
    check_stored(spec, trust_source=True)
    job = Job(Arm(0, variant, (spec, spec)), engine, [prepare(spec, engine)] * 2, SEED, 200)
    assert moves_of(Dealer(job).play(range(5))) == moves_of(before)


def test_stored_code_needs_its_file_or_trust(folder: Path) -> None:
    spec = read("bot.py", folder)
    check_stored(spec, trust_source=False)
    (folder / "bot.py").write_text(BOT + "# edited")
    with pytest.raises(InputError, match=r"has changed.*--trust-source"):
        check_stored(spec, trust_source=False)
    (folder / "bot.py").unlink()
    for stored in (spec, replace(spec, path=None)):
        with pytest.raises(InputError, match=r"is not there.*--trust-source"):
            check_stored(stored, trust_source=False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 0}, "has changed since the run"),
        ({"params": {}}, "has changed since the run"),
        ({"params": {"simulations": 1e12, "exploration": 1}}, "cannot be"),
        ({"built_in": "oracle"}, "does not have"),
        ({"built_in": ""}, "does not have"),
    ],
)
def test_a_stored_built_in_must_match(change: dict[str, Any], message: str, folder: Path) -> None:
    with pytest.raises(InputError, match=message):
        check_stored(replace(read("ismcts", folder), **change), trust_source=True)


def test_the_stored_source_of_a_built_in_never_runs(folder: Path) -> None:
    spec = replace(read("greedy", folder), source=f"open({str(folder / 'ran')!r}, 'w')\n{BOT}")
    check_stored(spec, trust_source=False)
    prepare(spec, set_up("casino")[1])
    assert not (folder / "ran").exists()


def test_the_catalogue_explains_everything() -> None:
    names = {each.name for each in catalogue() if "uranium" in each.games}
    assert names == {"careful", "greedy", "ismcts", "novice", "random", "trained"}
    for each in catalogue():
        assert each.idea.endswith(".")
        assert all(parameter.help for parameter in each.parameters.values())


def test_naming_a_built_in_does_not_wait_for_numba() -> None:
    script = (
        "import pathlib, sys, sim.games, strategies.specs as specs\n"
        "variant = sim.games.find_game('casino').variant({})\n"
        "specs.read_strategy('careful', variant, pathlib.Path())\n"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
