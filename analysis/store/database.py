"""Opening the database safely: never another program's file, and never two writers."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from analysis.store.schema import SCHEMA_VERSION, create_schema, version_of
from sim.errors import AssayError, InputError

log = logging.getLogger("assay")

SIGNATURE, SIGNATURE_AT = b"DUCK", 8
RETRY_SECONDS = 0.2
SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that older DuckDB clients read the file
    "autoinstall_known_extensions": False,
}
# The writer would otherwise keep all that it has written in memory.
WRITER_MEMORY = "256MB"


class Database:
    """A file of runs. It is open only inside `reading` and `writing`, which may nest."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._absolute = self.path.absolute()
        self._open: DuckDBPyConnection | None = None

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        if self._open is not None:
            yield self._open
            return
        self._check_signature()
        with self._connected(read_only=True) as connection:
            self._check_version(version_of(connection))
            yield connection

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[DuckDBPyConnection]:
        if create and not self._has_content():
            self._create()
        with self.reading():
            pass  # A file that is refused must not be touched, and only readers never write.
        with self._connected(read_only=False) as connection:
            connection.execute(f"SET memory_limit = '{WRITER_MEMORY}'")
            yield connection

    def check_writable(self) -> None:
        """Refuse now what `writing(create=True)` would refuse after a long preparation."""
        if self._has_content():
            self._check_signature()
        check_destination(self.path, "database")

    def _has_content(self) -> bool:
        return self._absolute.exists() and self._absolute.stat().st_size > 0

    def _create(self) -> None:
        """Build the file under another name, so that a half-made one is never seen."""
        draft = self._absolute.with_name(f".{self.path.name}.{os.getpid()}.new")
        try:
            with duckdb.connect(draft, config=SETTINGS) as connection, transaction(connection):
                create_schema(connection)
            try:
                os.link(draft, self._absolute)  # fails if another run got there first
            except OSError:
                if not self._has_content():
                    draft.replace(self._absolute)
        except (duckdb.Error, OSError) as error:
            raise AssayError(f"Cannot create {self.path}: {error}") from error
        finally:
            draft.unlink(missing_ok=True)

    def _check_signature(self) -> None:
        if not self._absolute.exists():
            raise InputError(f"There is no database {self.path}. `assay run` makes one.")
        try:
            with self._absolute.open("rb") as file:
                is_duckdb = file.read(SIGNATURE_AT + len(SIGNATURE)).endswith(SIGNATURE)
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        if not is_duckdb:
            self._check_version(None)

    def _check_version(self, version: int | None) -> None:
        if version is None:
            raise InputError(f"{self.path} is not an Assay database. It was left untouched.")
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{self.path} was made by a newer Assay (layout {version}; this one reads up to "
                f"{SCHEMA_VERSION}). It was left untouched. Upgrade Assay to open it."
            )

    @contextmanager
    def _connected(self, *, read_only: bool) -> Iterator[DuckDBPyConnection]:
        self._open = self._wait_for_connection(read_only)
        try:
            self._open.execute("SET enable_progress_bar = false")
            yield self._open
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise AssayError(f"Cannot use {self.path}: {error}") from error
        finally:
            connection, self._open = self._open, None
            with suppress(duckdb.FatalException):
                connection.close()

    def _wait_for_connection(self, read_only: bool) -> DuckDBPyConnection:
        said = False
        while True:
            try:
                return duckdb.connect(self._absolute, read_only=read_only, config=SETTINGS)
            except duckdb.ConnectionException:
                raise AssayError(
                    f"{self.path} is open elsewhere in this program. Close that connection first."
                ) from None
            except duckdb.Error as error:
                if not any(sign in str(error) for sign in ("set lock", "by another process")):
                    raise InputError(f"Cannot open {self.path}: {error}") from None
            if not said:
                log.info(f"Waiting for {self.path}: another run or a notebook has it open.")
                said = True
            time.sleep(RETRY_SECONDS)


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            connection.rollback()
        raise
    connection.commit()


def check_destination(path: Path, what: str) -> None:
    folder = path.absolute().parent
    if path.is_dir():
        raise InputError(f"Cannot write the {what} to {path}: that is a folder.")
    if not folder.is_dir():
        raise InputError(f"Cannot write the {what} to {path}: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise InputError(f"Cannot write the {what} to {path}: permission denied.")
