"""Opening the database safely: never another program's file, and never two writers."""

import logging
import os
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from analysis.store.schema import create_schema, latest_version, migrate, version_of
from sim.errors import AssayError, InputError

log = logging.getLogger("assay")

SIGNATURE, SIGNATURE_AT = b"DUCK", 8
RETRY_SECONDS = 0.2
SIGNS_OF_A_LOCK = ("set lock", "by another process")
SIGNS_OF_A_FULL_DISK = ("No space left", "File too large", "quota exceeded", "not enough space")
SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that older DuckDB clients read the file
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
# The writer would otherwise keep all that it has written in memory.
WRITER_MEMORY = "128MB"
# The engine keeps the cores busy, and DuckDB spends less in all when it has few threads.
CORES_PER_WRITER_THREAD = 4


class Database:
    """A file of runs. It is open only inside `reading` and `writing`; `reading` nests in both."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._absolute = self.path.absolute()
        self._open: DuckDBPyConnection | None = None
        self._is_ours = False
        self._blank: Future[bytes] | None = None

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        if self._open is not None:
            yield self._open
            return
        with self._connected(read_only=True) as connection:
            if self._version(connection) == latest_version():
                yield connection
                return
            with self._upgraded_copy() as self._open:
                yield self._open

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[DuckDBPyConnection]:
        if create and not self._has_content():
            self._is_ours = self._create()
        self._check_ours()
        with self._connected(read_only=False) as connection:
            threads = max(1, (os.cpu_count() or 1) // CORES_PER_WRITER_THREAD)
            connection.execute(f"SET memory_limit = '{WRITER_MEMORY}'; SET threads = {threads}")
            self._upgrade(connection)
            yield connection

    def expect_run(self) -> None:
        """If the file may have to be made, start on that now, aside and on another core."""
        if not os.path.exists(self._absolute):  # noqa: PTH110  (unlike Path's, it never raises)
            helper = ThreadPoolExecutor(1)
            self._blank = helper.submit(_blank_file)
            helper.shutdown(wait=False)

    def check_writable(self) -> None:
        """Refuse now what `writing(create=True)` would refuse after a long preparation."""
        check_destination(self.path, "database")
        if self._has_content():
            self._check_ours()

    def is_stored_in(self, path: Path) -> bool:
        """Whether a path is the database or its log, under any name."""
        own = (self._absolute, _log_of(self._absolute))
        return any(
            path.resolve() == file.resolve()
            or (path.exists() and file.exists() and path.samefile(file))
            for file in own
        )

    def _check_ours(self) -> None:
        """A file that is refused must not be touched, and only readers never write."""
        if not self._is_ours:
            with self._connected(read_only=True) as connection:
                self._version(connection)
            self._is_ours = True

    def _has_content(self) -> bool:
        return self._absolute.exists() and self._absolute.stat().st_size > 0

    def _create(self) -> bool:
        """Build the file under another name, so that a half-made one is never seen.

        False if another run got there first.
        """
        draft = self._absolute.with_name(f".{self.path.name}.{os.getpid()}.new")
        try:
            with draft.open("wb") as file:
                file.write(self._blank.result() if self._blank else _blank_file())
                file.flush()
                os.fsync(file.fileno())
            if self._has_content():
                return False
            _log_of(self._absolute).unlink(missing_ok=True)  # of a database that was removed
            try:
                os.link(draft, self._absolute)  # unlike renaming, never replaces a file
            except OSError:
                if self._has_content():
                    return False
                draft.replace(self._absolute)
        except (duckdb.Error, OSError) as error:
            raise AssayError(f"Cannot create {self.path}: {error}") from error
        finally:
            draft.unlink(missing_ok=True)
        return True

    def _version(self, connection: DuckDBPyConnection) -> int:
        """The file's layout, if it is one that this Assay can use."""
        version = version_of(connection)
        if version is None:
            raise self._foreign()
        if version > latest_version():
            raise InputError(
                f"{self.path} was made by a newer Assay (layout {version}; this one reads up to "
                f"{latest_version()}). It was left untouched. Upgrade Assay to open it."
            )
        return version

    def _upgrade(self, connection: DuckDBPyConnection) -> None:
        if (version := self._version(connection)) < latest_version():
            with transaction(connection):
                migrate(connection, version)

    @contextmanager
    def _upgraded_copy(self) -> Iterator[DuckDBPyConnection]:
        """Reading changes nothing, so an older Assay can still open the file afterwards."""
        with TemporaryDirectory(prefix="assay-") as folder:
            copy = Path(folder, "upgraded.duckdb")
            try:
                with suppress(FileNotFoundError):
                    shutil.copyfile(_log_of(self._absolute), _log_of(copy))
                shutil.copyfile(self._absolute, copy)
            except OSError as error:
                raise AssayError(f"Cannot copy the older {self.path} to read it: {error}") from None
            with duckdb.connect(copy, config=SETTINGS) as connection:
                self._upgrade(connection)
            with duckdb.connect(copy, read_only=True, config=SETTINGS) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield connection

    @contextmanager
    def _connected(self, *, read_only: bool) -> Iterator[DuckDBPyConnection]:
        self._open = connection = self._wait_for_connection(read_only)
        try:
            connection.execute("SET enable_progress_bar = false")
            yield connection
        except duckdb.Error as error:
            raise self._failure(error, read_only) from error
        finally:
            self._open = None
            with suppress(duckdb.FatalException):
                connection.close()

    def _wait_for_connection(self, read_only: bool) -> DuckDBPyConnection:
        if not self._absolute.exists():
            raise InputError(f"There is no database {self.path}. `assay run` makes one.")
        if not self._absolute.is_file():
            raise self._foreign()
        said = False
        while True:
            try:
                # The prefix stops DuckDB from guessing at CSV or SQLite by name or content.
                address = f"duckdb:{self._absolute}"
                # It would also end up in the name of the folder for what memory cannot hold.
                settings = SETTINGS | {"temp_directory": f"{self._absolute}.tmp"}
                return duckdb.connect(address, read_only=read_only, config=settings)
            except duckdb.ConnectionException:
                raise AssayError(
                    f"{self.path} is open elsewhere in this program. Close that connection first."
                ) from None
            except duckdb.Error as error:
                if not any(sign in str(error) for sign in SIGNS_OF_A_LOCK):
                    raise self._refusal(error) from None
            if not said:
                log.warning(f"Waiting for {self.path}: another run or a notebook has it open.")
                said = True
            time.sleep(RETRY_SECONDS)

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not an Assay database. It was left untouched.")

    def _refusal(self, error: duckdb.Error) -> InputError:
        # Not looked at sooner: closing a file drops every lock that this process has on it.
        try:
            with self._absolute.open("rb") as file:
                is_duckdb = file.read(SIGNATURE_AT + len(SIGNATURE)).endswith(SIGNATURE)
        except OSError as unreadable:
            return InputError(f"Cannot read {self.path}: {unreadable.strerror}.")
        if not is_duckdb:
            return self._foreign()
        return InputError(f"Cannot open {self.path}, which was left untouched. {error}")

    def _failure(self, error: duckdb.Error, read_only: bool) -> AssayError:
        if not read_only and any(sign in str(error) for sign in SIGNS_OF_A_FULL_DISK):
            return AssayError(
                f"There is no room left on the disk for {self.path}. The games stored so far are "
                "kept. Make room, then go on with `assay resume`."
            )
        return AssayError(f"Cannot use {self.path}: {error}")


@cache
def _blank_file() -> bytes:
    with TemporaryDirectory(prefix="assay-") as folder:
        path = Path(folder, "blank.duckdb")
        with duckdb.connect(path, config=SETTINGS) as connection:
            with transaction(connection):
                create_schema(connection)
            connection.execute("CHECKPOINT")  # closing would too, but hides a failure
        return path.read_bytes()


def _log_of(database: Path) -> Path:
    """Where DuckDB keeps the latest commits until it folds them into the file."""
    return database.with_name(f"{database.name}.wal")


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
