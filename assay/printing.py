"""Rows on standard output: for people, for spreadsheets and for programs."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from analysis.spreadsheets import inert
from assay.shell import visible

Rows = Iterable[Sequence[Any]]

MOST_TABLE_ROWS = 1000
PIPE_WIDTH = 240


def print_table(columns: Sequence[str], rows: Rows) -> None:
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
    writer = csv.writer(sys.stdout, lineterminator="\n")
    shown = visible if sys.stdout.isatty() else str  # a file gets the data as it is
    for row in chain([columns], rows):
        writer.writerow(shown(inert(c) if isinstance(c, str) else _text(c)) for c in row)


def print_json(columns: Sequence[str], rows: Rows) -> None:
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
