"""Opening the database safely: never another program's file, and never two writers.

The file may be a stranger's, and its views could read or write any other. So every connection
is sealed: it reaches only the files that its opener names.
"""

import ctypes
import errno
import logging
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from analysis.store.schema import create_schema, latest_version, migrate, show_as_latest, version_of
from sim.errors import AssayError, InputError
from sim.files.atomic_write import check_destination, temporary_path

log = logging.getLogger("assay")

# Every DuckDB file has these bytes at this offset.
SIGNATURE, SIGNATURE_AT = b"DUCK", 8
RETRY_SECONDS = 0.2
# What DuckDB adds to a database's file name for its write-ahead logs.
LOG_ENDS = (".wal", ".wal.checkpoint", ".wal.recovery")
REWRITTEN = '"rewritten.database"'  # DuckDB names a file's own database without dots
# DuckDB passes on the system's wording, in the user's language, so ask the system for it by code.
if sys.platform == "win32":
    SIGNS_OF_A_LOCK = [ctypes.FormatError(code) for code in (32, 33)]
    SIGNS_OF_A_FULL_DISK = [ctypes.FormatError(code) for code in (39, 112, 223, 1295)]
else:
    SIGNS_OF_A_LOCK = ["Conflicting lock", os.strerror(errno.EAGAIN)]
    SIGNS_OF_A_FULL_DISK = list(map(os.strerror, (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)))
SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that older DuckDB clients read the file
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,  # or a view could read this program's variables
}
IS_SEALED = "SELECT system.main.current_setting('lock_configuration')"
SEAL = """
    SET enable_progress_bar = false; SET enable_external_access = false;
    SET lock_configuration = true"""
WRITER_SETTINGS: dict[str, Any] = {
    "memory_limit": "128MB",  # it would otherwise keep all that it has written
    # The engine keeps the cores busy, and DuckDB spends less in all when it has few threads.
    "threads": max(1, (os.cpu_count() or 1) // 4),
}
# As these differ from a writer's, DuckDB lets no other thread share a file that is being replaced.
REWRITER_SETTINGS: dict[str, Any] = {"memory_limit": "1GB"}
_SEALING = threading.Lock()
_IN_TRANSACTION: set[int] = set()


class Database:
    """A file of runs. It is open only inside `reading` and `writing`; `reading` nests in both."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._absolute = self.path.absolute()
        self._open: DuckDBPyConnection | None = None
        self._is_ours = False  # whether the file is known to be an Assay database
        # Is told several times a second why a connection waits, and then None. It may raise.
        self.watch_lock: Callable[[str | None], None] = lambda reason: None

    @contextmanager
    def reading(self, files: Iterable[str | Path] = ()) -> Iterator[DuckDBPyConnection]:
        """A read-only connection. `files` are the only others that its SQL may read or write."""
        if self._open is not None:
            yield self._open
            return
        with self._connected(read_only=True, files=files) as connection:
            if show_as_latest(connection, self._version(connection)):
                yield connection
                return
            with self._upgraded_copy() as copy, copy.reading(files) as self._open:
                yield self._open

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[DuckDBPyConnection]:
        """A connection for writing, with the file upgraded to the latest layout."""
        self._check_folder()
        if create and not self.has_content():
            self._is_ours = self._create()
        with self._upgraded(WRITER_SETTINGS) as connection:
            yield connection

    @contextmanager
    def rewriting(self) -> Iterator[DuckDBPyConnection]:
        """Attach an empty database as `REWRITTEN`, which replaces this one when the block ends.

        The old file is locked throughout, and stays as it is if anything fails.
        """
        self._check_folder()
        file = self._absolute.resolve()
        draft = file.with_name(f".{file.name[:100].replace('?', '')}.rewritten.part")
        drafts = [draft, *(_log_of(draft, end) for end in LOG_ENDS)]
        with self._upgraded(REWRITER_SETTINGS, drafts) as connection:
            try:
                _remove(drafts)  # of a rewrite that was killed
                connection.execute("CHECKPOINT")  # the old log must not reach the new file
                connection.execute(f"ATTACH {literal(f'duckdb:{draft}')} AS {REWRITTEN}")
                shutil.copymode(file, draft)
                yield connection
                connection.execute(f"CHECKPOINT {REWRITTEN}; DETACH {REWRITTEN}")
                try:
                    draft.replace(file)
                except PermissionError:  # Windows replaces no file that a program has open
                    connection.close()
                    draft.replace(file)
            except BaseException as error:
                with suppress(duckdb.Error):
                    connection.execute(f"DETACH {REWRITTEN}")
                with suppress(OSError):
                    _remove(drafts)
                if isinstance(error, OSError):
                    raise AssayError(
                        f"Cannot replace {self.path}, which is as it was: {error.strerror}."
                    ) from None
                raise

    def check_writable(self) -> None:
        """Refuse now what `writing(create=True)` would refuse after a long preparation."""
        check_destination(self.path, "database")
        self._check_folder()
        if self.has_content():
            self._check_ours()

    def is_stored_in(self, path: Path) -> bool:
        """Whether a path is the database or its log, under any name."""
        own = (self._absolute, _log_of(self._absolute))
        return any(
            path.resolve() == file.resolve()
            or (path.exists() and file.exists() and path.samefile(file))
            for file in own
        )

    def _check_folder(self) -> None:
        if "?" in str(folder := self._absolute.resolve().parent):
            raise InputError(
                f"DuckDB cannot write in {folder}, as the path has a ? in it. Rename that folder, "
                "or give --db a file in another."
            )

    def _check_ours(self) -> None:
        """Refuse another program's file. It is opened read-only, so that it stays untouched."""
        if not self._is_ours:
            with self._connected(read_only=True) as connection:
                self._version(connection)
            self._is_ours = True

    def has_content(self) -> bool:
        return self._absolute.exists() and self._absolute.stat().st_size > 0

    def _create(self) -> bool:
        """Build the file under another name, so that a half-made one is never seen.

        False if another run got there first.
        """
        draft = temporary_path(self._absolute)
        try:
            with duckdb.connect(f"duckdb:{draft}", config=SETTINGS) as connection:
                with transaction(connection):
                    create_schema(connection)
                connection.execute("CHECKPOINT")  # closing would too, but hides a failure
            if self.has_content():
                return False
            _log_of(self._absolute).unlink(missing_ok=True)  # of a database that was removed
            try:
                os.link(draft, self._absolute)  # unlike renaming, never replaces a file
            except OSError:
                if self.has_content():
                    return False
                draft.replace(self._absolute)
        except (duckdb.Error, OSError) as error:
            raise AssayError(f"Cannot create {self.path}: {error}") from error
        finally:
            _remove([draft, _log_of(draft)])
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

    @contextmanager
    def _upgraded(
        self, settings: dict[str, Any], files: Iterable[Path] = ()
    ) -> Iterator[DuckDBPyConnection]:
        """A connection for writing, once the file has the latest layout."""
        self._check_ours()
        with self._connected(read_only=False, files=files, settings=settings) as connection:
            if (version := self._version(connection)) < latest_version():
                with transaction(connection):
                    migrate(connection, version)
            yield connection

    @contextmanager
    def _upgraded_copy(self) -> Iterator["Database"]:
        """A temporary copy in the latest layout, so that reading leaves an older file as it is."""
        with TemporaryDirectory(prefix="assay-") as folder:
            copy = Database(Path(folder, "upgraded.duckdb"))
            try:
                with suppress(FileNotFoundError):
                    shutil.copyfile(_log_of(self._absolute), _log_of(copy.path))
                shutil.copyfile(self._absolute, copy.path)
            except OSError as error:
                raise AssayError(f"Cannot copy the older {self.path} to read it: {error}") from None
            with copy.writing():
                copy.path = self.path  # for messages
            yield copy

    @contextmanager
    def _connected(
        self,
        *,
        read_only: bool,
        files: Iterable[str | Path] = (),
        settings: dict[str, Any] | None = None,
    ) -> Iterator[DuckDBPyConnection]:
        """A sealed connection, with DuckDB's errors turned into Assay's."""
        try:
            self._open = connection = self._wait_for_connection(read_only, settings or {})
        finally:
            self.watch_lock(None)
        try:
            with _SEALING:
                _seal(connection, [*files, *(_log_of(self._absolute, end) for end in LOG_ENDS)])
            yield connection
        except duckdb.Error as error:
            raise self._failure(error) from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # DuckDB's way of passing on Ctrl-C
                raise KeyboardInterrupt from None
            raise
        finally:
            self._open = None
            with suppress(duckdb.FatalException):
                connection.close()

    def _wait_for_connection(self, read_only: bool, settings: dict[str, Any]) -> DuckDBPyConnection:
        """Connect, waiting for as long as another program has the file locked."""
        if not self._absolute.exists():
            raise self._missing()
        if not self._absolute.is_file():
            raise self._foreign()
        # The prefix stops DuckDB from guessing at CSV or SQLite by name or content.
        address = f"duckdb:{self._absolute}"
        # It would also end up in the name of the folder for what memory cannot hold.
        settings = SETTINGS | settings | {"temp_directory": f"{self._absolute}.tmp"}
        said = False
        while True:
            try:
                inode = self._absolute.stat().st_ino
                connection = duckdb.connect(address, read_only=read_only, config=settings)
                if self._absolute.stat().st_ino == inode:
                    return connection
                connection.close()  # a rewrite replaced the file between its opening and locking
                continue
            except FileNotFoundError:
                raise self._missing() from None
            except duckdb.ConnectionException:
                raise AssayError(
                    f"{self.path} is open elsewhere in this program. Close that connection first."
                ) from None
            except duckdb.Error as error:
                if not _shows(error, SIGNS_OF_A_LOCK):
                    raise self._refusal(error) from None
            reason = f"Waiting for {self.path}: another run or a notebook has it open."
            if not said:
                log.warning(reason)
                said = True
            self.watch_lock(reason)
            time.sleep(RETRY_SECONDS)

    def _missing(self) -> InputError:
        return InputError(f"There is no database {self.path}. `assay run` makes one.")

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not an Assay database. It was left untouched.")

    def _refusal(self, error: duckdb.Error) -> InputError:
        """The error to show for a file that DuckDB would not open."""
        if "Could not set lock" in str(error):
            return InputError(
                f"Cannot use {self.path}: its disk gives no file locks, as some network drives do "
                f"not. Give --db a file on a local disk. {error}"
            )
        # Not looked at sooner: closing a file drops every lock that this process has on it.
        try:
            with self._absolute.open("rb") as file:
                is_duckdb = file.read(SIGNATURE_AT + len(SIGNATURE)).endswith(SIGNATURE)
        except OSError as unreadable:
            return InputError(f"Cannot read {self.path}: {unreadable.strerror}.")
        if not is_duckdb:
            return self._foreign()
        return InputError(f"Cannot open {self.path}, which was left untouched. {error}")

    def _failure(self, error: duckdb.Error) -> AssayError:
        """The error to show for a statement that failed."""
        if is_disk_full(error):
            return AssayError(
                f"There is no room left on the disk for {self.path}, which is as it was. Make "
                "some room, and try again. Deleting a run needs room for a copy of the other runs."
            )
        if isinstance(error, duckdb.PermissionException) or "has been locked" in str(error):
            return InputError(
                f"{self.path} holds a view or macro that reaches outside it, which Assay does not "
                f"allow. {error}"
            )
        return AssayError(f"Cannot use {self.path}: {error}")


def _seal(connection: DuckDBPyConnection, files: Iterable[str | Path]) -> None:
    """Stop a connection from reaching any file but these, and lock its settings."""
    # Readers in one program share their settings, so another may have done it.
    if connection.execute(IS_SEALED).fetchall() != [(True,)]:
        connection.execute("SET allowed_paths = ?", [list(map(str, files))])
        connection.execute(SEAL)


def _remove(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)


def quoted(name: str) -> str:
    """A name as SQL takes it."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """A text as SQL takes it, where a parameter cannot stand."""
    return "'" + text.replace("'", "''") + "'"


def is_disk_full(error: duckdb.Error) -> bool:
    return _shows(error, SIGNS_OF_A_FULL_DISK)


def _shows(error: duckdb.Error, signs: Iterable[str]) -> bool:
    return any(sign in str(error) for sign in signs)


def _log_of(database: Path, end: str = ".wal") -> Path:
    """Where DuckDB keeps the latest commits. It takes a ? for the start of a URL's query."""
    before, mark, after = str(database).partition("?")
    return Path(f"{before}{end}{mark}{after}")


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    """Commit a block's statements together, or none. A nested block joins the outer one."""
    if id(connection) in _IN_TRANSACTION:
        yield
        return
    connection.begin()
    _IN_TRANSACTION.add(id(connection))
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            connection.rollback()
        raise
    finally:
        _IN_TRANSACTION.remove(id(connection))
    connection.commit()
