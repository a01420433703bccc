"""The cache of machine code heals itself, can be shared, and does not grow for ever."""

import os
import time
from contextlib import ExitStack

import pytest

from sim.compiled.cache import cache_named, keep_newest
from tests.helpers.processes import python

DRAW = """
from sim.play import streams
number = streams.Stream(position=1).integers(1000)
print(number, sum(streams._below_for_python.stats.cache_hits.values()))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_CACHE", str(tmp_path))
    return tmp_path


def draws(processes=1):
    """For each process, the number drawn and whether the code came from the cache."""
    with ExitStack() as stack:
        started = [stack.enter_context(python("-c", DRAW)) for _ in range(processes)]
        return [process.communicate()[0].split() for process in started]


@pytest.mark.slow
def test_two_processes_fill_it_at_once_and_any_damage_is_compiled_anew(cache):
    (number, _), (other, _) = draws(2)
    assert draws() == [[number, "1"]] == [[other, "1"]]
    (file,) = cache.glob("*/*")
    whole = file.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + bytes(512) + whole[middle + 512 :]):
        file.write_bytes(damaged)
        assert draws() == [[number, "0"]]
    assert draws() == [[number, "1"]]


def test_only_our_own_unused_folders_are_pruned(cache):
    names = ["0123456789abcdef-0.68.1", "fedcba9876543210-0.68.1", "my thesis", "a" * 16 + "-1.0.0"]
    for name in names:
        (cache / name).mkdir()
        (cache / name / "file").touch()
    for name in names[:3]:
        os.utime(cache / name, (time.time() - 30 * 24 * 3600,) * 2)
    cache_named(names[1])
    assert sorted(path.name for path in cache.iterdir()) == sorted(names[1:])


def test_only_the_newest_files_and_folders_are_kept(tmp_path):
    for name in ("old folder", "new folder"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
    for age, name in enumerate(["new folder", "new file", "old folder", "old file"]):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1e9 - age,) * 2)
    keep_newest(tmp_path, 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new file", "new folder"]
    assert (tmp_path / "new folder" / "file").exists()
    keep_newest(tmp_path / "missing", 2)


OWN_CLASS = """
from sim.play.streams import Stream
class Mine(Stream):
    {field}
"""
USE_OWN_CLASS = """
import mine
from sim.play.streams import _below_for_python as below
below(mine.Mine(), 10)
print(sum(below.stats.cache_hits.values()))
"""


@pytest.mark.slow
def test_a_designers_class_is_cached_by_its_text_and_spoils_nothing_when_it_goes(cache):
    def hits_with(field):
        (cache / "mine.py").write_text(OWN_CLASS.format(field=field))
        with python("-B", "-c", USE_OWN_CLASS, cwd=cache) as process:
            return process.communicate()[0].strip()

    ((number, _),) = draws()
    assert [hits_with(field) for field in ("a: int", "a: int", "b: int")] == ["0", "1", "0"]
    (cache / "mine.py").unlink()
    assert draws() == [[number, "1"]]
