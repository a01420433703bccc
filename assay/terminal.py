"""Progress and messages, which go to standard error. A user's text is never read as markup."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, Task, TextColumn, TimeRemainingColumn
from rich.text import Text

from assay.shell import visible
from sim.review.estimates import counted

log = logging.getLogger("assay")
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

# Where there is no bar to redraw, such as in a log file, a line is written this often.
LINE_SECONDS = 10


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        messages.print(visible(record.getMessage()))


log.addHandler(_Handler())
log.setLevel(logging.INFO)
log.propagate = False


class _Speed(TextColumn):
    def render(self, task: Task) -> Text:
        return Text(
            f"{task.completed:,.0f} of {task.total:,} games, {task.speed or 0:,.0f} games/s,"
        )


@contextmanager
def games_progress(total: int) -> Iterator[Callable[[int], None]]:
    """A progress bar. Yields a function to call with each number of games finished."""
    columns = (BarColumn(20), _Speed(""), TimeRemainingColumn(compact=True), TextColumn("left"))
    is_live = messages.is_terminal and log.isEnabledFor(logging.INFO)
    started = last_line = time.monotonic()
    played = 0

    def advance(games: int) -> None:
        nonlocal played, last_line
        played += games
        progress.advance(task, games)
        if not is_live and time.monotonic() - last_line > LINE_SECONDS:
            last_line = time.monotonic()
            rate = played / (last_line - started)
            pace = f", {rate:,.0f} games/s, {(total - played) / rate:,.0f} s left" if played else ""
            log.info(f"{played:,} of {total:,} games{pace}")

    with Progress(*columns, console=messages, transient=True, disable=not is_live) as progress:
        task = progress.add_task("", total=total)
        yield advance
    seconds = max(time.monotonic() - started, 1e-3)
    if played:
        speed = f"{played / seconds:,.0f} games/s"
        log.info(f"Played {counted(played, 'game')} in {seconds:.1f} s ({speed}).")


@contextmanager
def steps_progress(what: str) -> Iterator[Callable[..., None]]:
    """A progress bar for a search. Yields a function to call with the steps done and in all."""
    is_live = messages.is_terminal and log.isEnabledFor(logging.INFO)
    last_line = time.monotonic()

    def show(done: int, total: int, remark: str = "") -> None:
        nonlocal last_line
        progress.update(task, completed=done, total=total, description=f"{what} {remark}")
        if not is_live and time.monotonic() - last_line > LINE_SECONDS:
            last_line = time.monotonic()
            log.info(f"{what}: {done:,} of {total:,}. {remark}".strip())

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TimeRemainingColumn(compact=True),
    )
    with Progress(*columns, console=messages, transient=True, disable=not is_live) as progress:
        task = progress.add_task(what, total=None)
        yield show
