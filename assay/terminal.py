"""Progress, messages and rows in the terminal. A user's text is never read as markup."""

import csv
import json
import logging
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, Task, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from analysis.store.exports import escape_formula
from assay.shell import visible
from sim.words import counted

log = logging.getLogger("assay")
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

# Where there is no bar to redraw, such as in a log file, a line is written this often.
LINE_SECONDS = 10

# Called with a search's steps done, and its steps in all if those are known.
Watch = Callable[[float, int | None], None]
Rows = Iterable[Sequence[Any]]

MOST_TABLE_ROWS = 1000
PIPE_WIDTH = 240  # of a table that is not printed to a terminal

# Called with what a progress bar is for, and the share of it that is done if that is known.
ProgressListener = Callable[[str, float | None], None]
_LISTENER: ContextVar[ProgressListener | None] = ContextVar("progress listener", default=None)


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
def passing_progress(listener: ProgressListener) -> Iterator[None]:
    """Pass on what this thread's progress bars show within the block."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


def pass_progress(what: str, done: float = 0, total: int | None = None) -> None:
    """Tell this thread's listener, if it has one, what is being done and how far that has come."""
    if listener := _LISTENER.get():
        listener(what, done / total if total else None)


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
        pass_progress("Playing the games", played, total)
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
def steps_progress(what: str, watch: Watch | None = None) -> Iterator[Callable[..., None]]:
    """A progress bar for a search. Yields a function to call with the steps done and the total.

    That also takes a remark to show. A `watch` takes the bar's place, and can end the search by
    raising.
    """
    if watch:
        yield watch
        return
    is_live = messages.is_terminal and log.isEnabledFor(logging.INFO)
    last_line = time.monotonic()

    def show(done: float, total: int | None, remark: str = "") -> None:
        nonlocal last_line
        progress.update(task, completed=done, total=total, description=f"{what} {remark}")
        pass_progress(what, done, total)
        if not is_live and time.monotonic() - last_line > LINE_SECONDS:
            last_line = time.monotonic()
            log.info(f"{what}: {int(done):,}{f' of {total:,}' if total else ''}. {remark}".strip())

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TimeRemainingColumn(compact=True),
    )
    with Progress(*columns, console=messages, transient=True, disable=not is_live) as progress:
        task = progress.add_task(what, total=None)
        yield show


def portion(watch: Watch, place: int, parts: int) -> Watch:
    """The watch of one of a job's equal parts, which are counted from 0."""
    return lambda done, total: watch(place + (done / total if total else 0), parts)


def print_table(columns: Sequence[str], rows: Rows) -> None:
    """Print the first rows for a person to read, with any control characters made visible."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    shown = list(islice(rows, MOST_TABLE_ROWS + 1))
    for column, name in enumerate(columns):
        is_numeric = any(type(row[column]) in (int, float, Decimal) for row in shown)
        table.add_column(visible(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in shown[:MOST_TABLE_ROWS]:
        table.add_row(*(f"{c:.10g}" if isinstance(c, float) else visible(_text(c)) for c in row))
    width = None if sys.stdout.isatty() else PIPE_WIDTH
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)
    if len(shown) > MOST_TABLE_ROWS:
        print(f"Only the first {MOST_TABLE_ROWS:,} rows; --format csv gives all.", file=sys.stderr)


def print_csv(columns: Sequence[str], rows: Rows) -> None:
    """Print all rows as CSV, with any text that a spreadsheet would take for a formula escaped."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    shown = visible if sys.stdout.isatty() else str  # only a terminal obeys control characters
    for row in chain([columns], rows):
        writer.writerow(shown(escape_formula(c) if isinstance(c, str) else _text(c)) for c in row)


def print_json(columns: Sequence[str], rows: Rows) -> None:
    """Print all rows as a list of objects. A column name that repeats gets a number."""
    names = [
        f"{n}_{columns[:i].count(n)}" if n in columns[:i] else n for i, n in enumerate(columns)
    ]
    opening = "["
    for row in rows:
        sys.stdout.write(opening + json.dumps(_plain(dict(zip(names, row, strict=True)))))
        opening = ",\n "
    print("[]" if opening == "[" else "]")


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict | bool):
        return json.dumps(_plain(cell), ensure_ascii=False)
    return "" if cell is None else str(cell)


def _plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
