"""Waiting in a way that Ctrl-C can end. Python hears no signal inside compiled code or DuckDB."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

SPELL_SECONDS = 0.1  # the longest single wait
# How long a call has to end once it is told to. After that it is left behind.
GRACE_SECONDS = 0.3


def result_of(future: Future[T], meanwhile: Callable[[], object] = lambda: None) -> T:
    """Wait for a future in short spells, calling `meanwhile` between them.

    Short waits let Ctrl-C through on Windows too.
    """
    while not wait([future], SPELL_SECONDS).done:
        meanwhile()
    return future.result()


def start_call(call: Callable[[], T], outcome: Future[T]) -> None:
    """Make a call on a thread of its own, which does not keep the process from ending."""

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()


def interruptible(
    call: Callable[[], T],
    stop: Callable[[], object],
    meanwhile: Callable[[], object] = lambda: None,
) -> T:
    """Make a long call on a thread of its own, and wait for its result.

    If the wait ends early, by Ctrl-C or an error in `meanwhile`, `stop` is called to end the call.
    """
    outcome: Future[T] = Future()
    try:
        start_call(call, outcome)
        return result_of(outcome, meanwhile)
    finally:
        if not outcome.done():
            stop()
            wait([outcome], GRACE_SECONDS)
