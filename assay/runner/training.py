"""Giving each `trained` player its knowledge: the JSON text of a `Checkpoint`, with its weights.

The knowledge comes from a player that is shipped with Assay, from the cache, or from new self-play.
A newly trained player is then measured against greedy ones, which is its exam.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from pathlib import Path

from assay.runner import learning
from assay.terminal import Watch, log, steps_progress
from sim.compiled.cache import keep_newest
from sim.compiled.jit import cache_folder
from sim.errors import AssayError
from sim.files.atomic_write import write_atomically
from sim.model.components import data_folder
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import read_knowledge, rules_digest
from sim.model.plan import TRAINED, Arm, StrategySpec
from sim.play.workers import available_cores

MOST_REMEMBERED = 64  # players kept in memory
MOST_CACHED = 200  # files of about 100 KB

_THREADS: ContextVar[int | None] = ContextVar("threads for training", default=None)


@contextmanager
def training_threads(threads: int | None) -> Iterator[None]:
    """Limit the threads of all training within the block. None keeps any limit around it.

    The limit reaches the requests that a server answers, but not a thread that you start yourself.
    """
    token = _THREADS.set(threads or _THREADS.get())
    try:
        yield
    finally:
        _THREADS.reset(token)


def _allowed_threads() -> int:
    return _THREADS.get() or available_cores()


def with_training(arm: Arm, *, watch: Watch | None = None) -> Arm:
    """The arm, with each `trained` having learned its rules. One from a file stays as it is."""

    @cache
    def knowledge(place: int) -> str:
        spec = arm.strategies[place]
        return knowledge_for(arm.variant, spec.restrictions, spec.params["effort"], watch=watch)

    def taught(spec: StrategySpec) -> StrategySpec:
        if spec.built_in != TRAINED or spec.path:
            return spec
        return replace(spec, knowledge=knowledge(arm.strategies.index(spec)))

    if all(spec.built_in != TRAINED for spec in arm.strategies):
        return arm
    return replace(arm, strategies=tuple(map(taught, arm.strategies)))


def taught_like(arm: Arm, other: Arm) -> Arm:
    """The arm with the knowledge of `other`'s players, to save training for a similar design."""
    pairs = zip(arm.strategies, other.strategies, strict=True)
    return replace(arm, strategies=tuple(replace(a, knowledge=b.knowledge) for a, b in pairs))


def knowledge_for(
    variant: Variant, restrictions: Restrictions, effort: float, *, watch: Watch | None = None
) -> str:
    """A trained player's checkpoint for some rules: shipped, cached or newly learned.

    A shipped player learned from nothing. Any other starts from the nearest shipped one.
    """
    digest, start = rules_digest(variant, restrictions), nearest_shipped(variant)
    if start and read_knowledge(start).rules_digest == digest:
        if read_knowledge(start).effort == effort:
            return start
        start = ""
    key = hashlib.sha256(f"{digest} {effort} {start}".encode()).hexdigest()[:24]
    if key not in _learned:
        for oldest in list(_learned)[:-MOST_REMEMBERED]:
            _learned.pop(oldest, None)
        if not (text := _read_cached(key)):
            text = train(variant, restrictions, effort, start, watch=watch)
            _write_cached(key, text)
        _learned[key] = text
    return _learned[key]


_learned: dict[str, str] = {}  # knowledge, by the key of its cache file


def _cache_file(key: str) -> Path | None:
    """Where a player is cached, or None with no cache. The folder changes with Assay's code."""
    folder = cache_folder("strategies")
    return folder / "players" / f"{key}.json" if folder else None


def _read_cached(key: str) -> str:
    """A cached player, or nothing if its file is missing or damaged."""
    with suppress(OSError, ValueError, AssayError):
        if file := _cache_file(key):
            text = file.read_text(encoding="utf-8")
            read_knowledge(text)
            os.utime(file)  # so that the players in use are the last to go
            return text
    return ""


def _write_cached(key: str, text: str) -> None:
    with suppress(OSError, AssayError):  # a run does not depend on it
        if file := _cache_file(key):
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, text)
            keep_newest(file.parent, MOST_CACHED)


def nearest_shipped(variant: Variant) -> str:
    """The checkpoint of the shipped player whose rules differ least, or "" if there is none."""

    def distance(text: str) -> int:
        changes = read_knowledge(text).changes
        return len({*changes, *variant.changed_options}) - 2 * sum(
            variant.rules.get(option) == value for option, value in changes.items()
        )

    files = (data_folder() / variant.game.family).glob("trained*.json")
    texts = [file.read_text(encoding="utf-8") for file in sorted(files)]
    return min(texts, key=distance, default="")


def train(
    variant: Variant,
    restrictions: Restrictions,
    effort: float,
    start: str,
    *,
    watch: Watch | None = None,
) -> str:
    """Learn by self-play, from the knowledge in `start` if any, and return the new knowledge."""
    game = variant.game
    changes = {option: variant.rules[option] for option in variant.changed_options}
    rules = ", ".join(game.options.phrase(*each) for each in {**changes, **restrictions}.items())
    what = f"{game.title} with {rules}" if rules else game.title
    with steps_progress(f"Learning {what}", watch) as progress:
        training = learning.Training(variant, restrictions, effort, start=start)
        player = learning.train(training, _allowed_threads(), progress)
    record = player.against_greedy
    assert record
    result = record.in_words(is_cooperative=variant.is_cooperative)
    done = f"Learned {what} in" if record.shows_learning else f"Trained on {what} for"
    log.info(f"{done} {player.games:,} games. {result}")
    return player.as_text()
