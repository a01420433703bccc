"""The warnings that a terminal would show, collected for the page."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from assay.terminal import log
from sim.files.tables import Record
from sim.model.components import Component
from sim.model.file_cache import Choice, FileCache


@contextmanager
def passing_warnings(hear: Callable[[str], object]) -> Iterator[None]:
    """Pass on each warning that this thread logs within the block."""
    thread = threading.get_ident()

    class Listener(logging.Handler):
        def handle(self, record: logging.LogRecord) -> bool:
            if record.thread == thread:
                hear(record.getMessage())
            return True

    listener = Listener(logging.WARNING)
    log.addHandler(listener)
    try:
        yield
    finally:
        log.removeHandler(listener)


@dataclass
class NotingFileCache(FileCache):
    """A file cache that keeps each file's warnings, since only its first reading gives them."""

    notes: dict[Choice, list[str]] = field(default_factory=dict)

    def rows(self, choice: Choice, component: Component, extra: Collection[str]) -> list[Record]:
        with passing_warnings(self.notes.setdefault(choice, []).append):
            return super().rows(choice, component, extra)
