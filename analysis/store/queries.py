"""Running a query that a designer wrote, for `assay sql` and the API.

A query that could write is refused. The result comes as rows or as a Polars frame.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from glob import glob
from itertools import islice
from os.path import expanduser
from typing import Any

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from analysis.store.database import Database
from sim.errors import InputError
from sim.waiting import interruptible

ROWS_AT_ONCE = 10_000
# SQL templates that convert a column, with {} for the column.
AS_IT_IS, AS_TEXT = "{}", "{}::VARCHAR"
# EXPLAIN ANALYZE runs its statement, so it is the statement that must only read.
EXPLAIN = re.compile(r"^\s*EXPLAIN(\s+ANALY[SZ]E)?\b", re.IGNORECASE)
# DuckDB turns a query with a PIVOT into several statements.
QUERY_START = re.compile(r"\s*(PIVOT|SELECT|FROM|WITH)\b", re.IGNORECASE)
FILE_NAME = re.compile(r"""'((?:[^']|'')+)'|"([^"]+)"|(\w+\.\w+)""")


@contextmanager
def rows_of(database: Database, query: str) -> Iterator[tuple[list[str], Iterator[Sequence[Any]]]]:
    """A query's column names, and an iterator over its rows, with JSON columns parsed.

    Rows are fetched in batches, so that a large result need not fit in memory.
    """
    with _selected(database, query) as (connection, selected):
        kinds = [str(kind) for kind in selected.types]
        # Python needs a further library for time zones, so those stay text.
        relation = _converted(selected, (AS_TEXT if "TIME ZONE" in k else AS_IT_IS for k in kinds))

        stream = relation.iter_rows()

        def next_batch() -> list[Sequence[Any]]:
            return list(islice(stream, ROWS_AT_ONCE))

        def rows() -> Iterator[Sequence[Any]]:
            while batch := interruptible(next_batch, connection.interrupt):
                for row in batch:
                    cells = zip(row, kinds, strict=True)
                    yield [json.loads(c) if c and kind == "JSON" else c for c, kind in cells]

        yield selected.columns, rows()


def frame_of(database: Database, query: str) -> pl.DataFrame:
    """A query's result. An INTERVAL becomes a duration, and other types that Polars lacks, text."""
    with _selected(database, query) as (connection, selected):
        kinds = [str(kind) for kind in selected.types]
        # Selecting all again numbers the column names that repeat, which Polars would refuse.
        relation = _converted(selected, map(_for_polars, kinds)).select("*")
        frame = interruptible(lambda: pl.DataFrame(relation), connection.interrupt)
    spans = [place for place, kind in enumerate(kinds) if kind == "INTERVAL"]
    return frame.with_columns(pl.nth(spans).cast(pl.Duration("us")))


def _for_polars(kind: str) -> str:
    """The SQL template that turns a column of this DuckDB type into one that Polars can take."""
    if kind == "INTERVAL":
        return "epoch_us({})"
    return AS_TEXT if re.search(r"\b(INTERVAL|UNION)\b", kind) else AS_IT_IS


@contextmanager
def _selected(
    database: Database, query: str
) -> Iterator[tuple[DuckDBPyConnection, DuckDBPyRelation]]:
    """A connection and the query's relation. Anything but a single reading statement is refused."""
    with database.reading(_files_named(query)) as connection:
        try:
            statement = EXPLAIN.sub("", query)
            kinds = [part.type for part in connection.extract_statements(statement)]
            is_pivot = kinds == [duckdb.StatementType.MULTI] and QUERY_START.match(statement)
            if kinds != [duckdb.StatementType.SELECT] and not is_pivot:
                raise InputError(
                    "Give one query that only reads, such as: SELECT * FROM games LIMIT 5"
                )
            yield connection, interruptible(lambda: connection.sql(query), connection.interrupt)
        except duckdb.PermissionException as error:
            raise InputError(f"A query may read only the files that it names. {error}") from None
        except duckdb.Error as error:
            raise InputError(str(error)) from None


def _files_named(query: str) -> list[str]:
    """The existing files that a query names, which it is then allowed to read."""
    names = ["".join(parts).replace("''", "'") for parts in FILE_NAME.findall(query)]
    found = {name: glob(expanduser(name), recursive=True) for name in names}  # noqa: PTH111, PTH207
    return [file for name, files in found.items() if files for file in (name, *files)]


def _converted(relation: DuckDBPyRelation, forms: Iterable[str]) -> DuckDBPyRelation:
    """Convert each column with its SQL template in `forms`.

    Columns are named by position, since their names may repeat.
    """
    by_place = dict(enumerate(forms))
    if set(by_place.values()) == {AS_IT_IS}:
        return relation
    columns = (
        duckdb.SQLExpression(form.format(f"#{place + 1}")).alias(relation.columns[place])
        for place, form in by_place.items()
    )
    return relation.select(*columns)
