"""A program and a database of the release with the second layout stay usable."""

import json
import lzma
import re
import shlex
from pathlib import Path

import pytest

import assay
from assay.search.tuning.spec import open_spec
from sim.model.components import data_folder
from tests.helpers.processes import python, query, results_of

HERE = Path(__file__).parent
PRINTED = json.loads((HERE / "printed.json").read_text(encoding="utf-8"))
GOALS = """
game = "casino"
players = "careful,greedy"
goals.turns.max = 20
change.target = [80, 90]
"""
FINGERPRINT = "67428e956165f50df212edeb6f54ab5bf5ab78428dbff6eab5476ae7d724cc06"


class WithAtLeast(dict):
    def __eq__(self, other):
        return all(key in other and other[key] == value for key, value in self.items())


def alike(value, grows=False):
    """Equal, but for the last digits of floats, and for the keys added since."""
    if isinstance(value, dict):
        items = {key: alike(item, key in ("rules", "metrics")) for key, item in value.items()}
        return WithAtLeast(items) if grows or "run" in value else items
    if isinstance(value, list):
        return list(map(alike, value))
    return pytest.approx(value, rel=1e-9, abs=1e-12) if isinstance(value, float) else value


@pytest.fixture
def _database(folder):
    Path("assay.duckdb").write_bytes(lzma.decompress((HERE / "assay.duckdb.xz").read_bytes()))


@pytest.mark.slow
def test_the_script_prints_what_it_did(folder):
    """It is given the changelog's upgrade step, which is to name the players that it had."""
    source = (HERE / "script.py").read_text(encoding="utf-8")
    Path("script.py").write_text(source.replace('name="cards"', 'players="greedy", name="cards"'))
    with python("script.py") as script:
        printed, complaints = script.communicate()
    assert script.returncode == 0, complaints
    # A command that reads a file now says what that held, since it was untrue after an edit.
    found = json.loads(re.sub(r" --files \w+", "", printed))
    for sheet in (data_folder() / "games").glob("*.csv"):
        found["started"].remove(sheet.name)  # `init` now also writes the example games
    first = found["runs"][0]
    assert " --players greedy " in first[-1]
    first[-1] = first[-1].replace(" --players greedy", "")
    assert found == alike(PRINTED)


@pytest.mark.usefixtures("_database")
def test_its_runs_report_and_replay_as_they_did():
    assert assay.load("cards").to_dict() == alike(PRINTED["cards"])
    assert assay.replay("rated", game=5) == alike(PRINTED["replay"])
    assert "Typical" in assay.load("cards").report().read_text(encoding="utf-8")


@pytest.mark.usefixtures("_database")
@pytest.mark.parametrize("run", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_its_runs_resume_to_what_a_new_run_gives(cli, run):
    ((source,),) = query("SELECT content FROM sources WHERE content LIKE '%moves.scoring else 0%'")
    Path("bot.py").write_text(source)
    cli("resume", run, "--games", 100, "--trust-source", "--no-report")
    ((command,),) = query(f"SELECT command FROM runs WHERE run = {run}")
    cli(*shlex.split(command)[1:], "--no-report")
    assert len(results_of(run)["games"]) >= 100
    assert results_of(run) == results_of(4)


def test_a_search_that_it_began_is_still_known_by_its_fingerprint(folder):
    Path("goals.toml").write_text(GOALS)
    assert open_spec("goals.toml").fingerprint == FINGERPRINT
