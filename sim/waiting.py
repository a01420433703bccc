"""Waiting in a way that Ctrl-C can end. Python hears no signal inside compiled code or DuckDB."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

SPELL_SECONDS = 0.1
# How long a call has to end once it is told to. After that it is left behind.
GRACE_SECONDS = 0.3


def result_of(future: Future[T], meanwhile: Callable[[], object] = lambda: None) -> T:
    """Waits in short spells, which lets Ctrl-C through on Windows too."""
    while not wait([future], SPELL_SECONDS).done:
        meanwhile()
    return future.result()


def interruptible(
    call: Callable[[], T],
    stop: Callable[[], object],
    meanwhile: Callable[[], object] = lambda: None,
) -> T:
    """Make a long call on a thread of its own, which `stop` tells to end if the wait is broken."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=work, daemon=True).start()
        return result_of(outcome, meanwhile)
    finally:
        if not outcome.done():
            stop()
            wait([outcome], GRACE_SECONDS)
