"""The wheel, and the rules that keep the packages apart."""

import importlib
import os
import pkgutil
import re
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from sim.games import game_names
from tests.helpers.processes import ROOT

PACKAGES = {"sim", "strategies", "analysis", "assay"}


def sources(package):
    return {path: path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py")}


@pytest.mark.parametrize("package", ["sim", "analysis", "assay"])
def test_shared_code_names_no_game(package):
    for path, text in sources(package).items():
        for game in set(game_names()) - {*path.relative_to(ROOT).parts}:
            assert not re.search(rf"games\.{game}\b|== \"{game}\"", text), path


@pytest.mark.golden
@pytest.mark.parametrize("package", sorted(PACKAGES))
def test_every_module_can_be_imported(package):
    for module in pkgutil.walk_packages([str(ROOT / package)], f"{package}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def test_the_wheel_holds_all_that_it_needs(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        packed = set(archive.namelist())
    for folder, prefix in [*((package, "") for package in PACKAGES), ("data", "sim/")]:
        files = (p for p in (ROOT / folder).rglob("*") if p.is_file() and p.suffix != ".pyc")
        assert {prefix + path.relative_to(ROOT).as_posix() for path in files} <= packed
    code = "import assay, sim.model.components as c; assay.init('mine'); print(c.data_folder())"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(tmp_path / "site/sim/data"), done.stderr
    assert (tmp_path / "mine/casino/deck.csv").exists()
