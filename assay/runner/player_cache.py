"""The players that were trained last, in memory and in the user's cache folder."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from assay.runner.learning import Training
from sim.compiled.cache import keep_newest, source_digest
from sim.compiled.jit import cache_folder
from sim.errors import AssayError
from sim.files.atomic_write import write_atomically
from sim.model.knowledge import read_knowledge, rules_digest
from sim.model.plan import StrategySpec

MOST_REMEMBERED = 64  # players kept in memory
MOST_CACHED = 400  # files, each of one player

_remembered: dict[str, str] = {}  # checkpoints, by key


def key_of(training: Training, key_of_start: str = "") -> str:
    """A hash of all that decides a training's checkpoint. A start may be given by its key."""
    essence = [
        training_code_digest(),
        rules_digest(training.variant, training.restrictions),
        float(training.effort),
        training.seed,
        training.start or key_of_start,
        [(bot.name, bot_content(bot)) for bot in training.bots],  # a challenger is named
    ]
    return hashlib.sha256(json.dumps(essence).encode()).hexdigest()[:24]


def bot_content(bot: StrategySpec) -> str:
    """All that decides a bot's moves, whatever it is called and wherever its file lies."""
    content = [bot.source, bot.function, bot.params, bot.lists, bot.knowledge]
    return json.dumps(content, sort_keys=True)


@cache
def training_code_digest() -> str:
    """A hash of the code outside `sim` and `strategies` that decides when a training ends."""
    root = Path(__file__).parents[2]
    return source_digest(root / "assay" / "runner", root / "analysis" / "stats")


def cached_player(key: str) -> str:
    """A cached checkpoint, or "" if its file is missing or damaged."""
    if text := _remembered.get(key):
        return text
    with suppress(OSError, ValueError, AssayError):
        if file := _file(key):
            text = file.read_text(encoding="utf-8")
            read_knowledge(text)
            os.utime(file)  # so that the players in use are the last to go
            _remember(key, text)
            return text
    return ""


def cache_player(key: str, text: str) -> None:
    _remember(key, text)
    with suppress(OSError, AssayError):  # a run does not depend on it
        if file := _file(key):
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, text)
            keep_newest(file.parent, MOST_CACHED)


def _remember(key: str, text: str) -> None:
    _remembered[key] = text
    for oldest in list(_remembered)[:-MOST_REMEMBERED]:
        _remembered.pop(oldest, None)


def _file(key: str) -> Path | None:
    """Where a player is cached, or None with no cache. The folder changes with Assay's code."""
    folder = cache_folder("strategies")
    return folder / "players" / f"{key}.json" if folder else None
