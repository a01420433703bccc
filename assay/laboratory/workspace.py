"""The lab's workspace: its drafts, their undo stacks and their pins, kept in a file of its own."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from analysis.store.origins import FORMER_DEFAULT
from assay.design.designs import Design
from sim.errors import AssayError, InputError
from sim.files.atomic_write import check_destination, write_atomically

MOST_UNDONE = 500
# Steps of one field's number within this time are one edit, for undoing.
STEPPING_SECONDS = 1.5
LONGEST_LOCK_WAIT = 30  # seconds


class RowEdits(BaseModel, frozen=True):
    """The cards that are added to one spreadsheet, with their cells, and those that are removed."""

    added: Mapping[str, Mapping[str, str]] = {}
    removed: tuple[str, ...] = ()

    def then(self, later: "RowEdits") -> "RowEdits":
        """These edits, followed by others."""
        added = {name: cells for name, cells in self.added.items() if name not in later.removed}
        removed = (name for name in later.removed if name not in (*self.added, *self.removed))
        return RowEdits(added={**added, **later.added}, removed=(*self.removed, *removed))


class Draft(BaseModel, frozen=True):
    """Edits over a game, a study or a stored run. Its design changes when their files do."""

    source: str
    run: int | None = None  # stands in for the source
    settings: Mapping[str, Any] = {}
    rows: Mapping[str, RowEdits] = {}  # by the option that names the spreadsheet
    players: str | None = None
    # Who plays if neither the draft nor its source says. The files of Assay 0.1 leave it out.
    default_strategy: str = FORMER_DEFAULT
    games: int | None = None
    seed: int | None = None

    def with_settings(self, settings: Mapping[str, Any]) -> "Draft":
        return self.model_copy(update={"settings": settings})

    def with_rows(self, sheet: str, edits: RowEdits) -> "Draft":
        rows = {name: e for name, e in {**self.rows, sheet: edits}.items() if e != RowEdits()}
        return self.model_copy(update={"rows": rows})


class Pin(BaseModel, frozen=True):
    """The design that others are compared with. It stays as it is when its files change."""

    design: Design
    run: int | None = None  # a stored run of this very design


class EditHistory(BaseModel):
    """The present draft of one source, with its undo and redo stacks and its pin."""

    draft: Draft
    pinned: Draft  # what is to be pinned while there is no pin; older files have only this
    pin: Pin | None = None
    # Whether the pin is still the lab's own choice, and so goes along to another spreadsheet.
    is_pin_loose: bool = False
    earlier: list[Draft] = []
    later: list[Draft] = []
    _last_edit: tuple[str, float] = ("", 0)  # its field and time
    _before_typing: tuple[str, Draft, list[Draft], list[Draft]] | None = None

    def change(self, draft: Draft, field: str = "", typing: str = "") -> None:
        """Make this the present draft. `field` names where it was typed, if it was.

        The keystrokes of one value share a `typing`, and each takes the place of the one before.
        """
        self.give_up(typing)
        self._before_typing = (typing, self.draft, self.earlier, self.later) if typing else None
        name, then = self._last_edit
        if draft != self.draft:
            if typing or not field or field != name or time.monotonic() - then > STEPPING_SECONDS:
                self.earlier = [*self.earlier[-MOST_UNDONE:], self.draft]
            self.draft, self.later = draft, []
            self._last_edit = "" if typing else field, time.monotonic()

    def give_up(self, typing: str) -> bool:
        """Take back what the keystrokes of one value did, if nothing else has been done since."""
        if not self._before_typing or self._before_typing[0] != typing:
            return False
        _, self.draft, self.earlier, self.later = self._before_typing
        self._before_typing = None
        return True

    def step(self, *, back: bool) -> None:
        """Undo or redo one edit, if there is one."""
        source, other = (self.earlier, self.later) if back else (self.later, self.earlier)
        if source:
            other.append(self.draft)
            self.draft, self._last_edit, self._before_typing = source.pop(), ("", 0), None


class Workspace(BaseModel):
    """All that the lab remembers from one start to the next."""

    assay_lab: int = 1  # the format
    latest: str = "casino"  # the source that was opened last
    desks: dict[str, EditHistory] = {}  # each source's edits
    # Digests of the code of runs that were kept here. It is the designer's own, and is trusted.
    own_runs: list[str] = []
    games_in_progress: dict[str, dict[str, Any]] = {}  # by source, as the Play screen saved them
    # By the digest of a sheet that a kept run stored, the edits that made it from a file.
    kept_rows: dict[str, RowEdits] = {}


class WorkspaceFile:
    """A workspace and its file, which several labs may share. Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        check_destination(path, "lab's edits")
        self.workspace = Workspace()
        self._path, self._content = path, b""  # as it was last read or written
        self._lock = FileLock(path.with_name(f".{path.name}.lock"), LONGEST_LOCK_WAIT)
        self._stamp: object = None

    def has_changed(self) -> bool:
        """Whether another lab may have written the file since this one last used it."""
        return file_stamp(self._path) != self._stamp

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Bring `workspace` up to date, and then save it. Other labs wait meanwhile."""
        try:
            self._lock.acquire()
        except Timeout:
            raise AssayError(f"Another lab is busy with {self._path}. Try again.") from None
        except OSError as error:
            raise AssayError(f"Cannot write beside {self._path}: {error.strerror}.") from None
        try:
            self._read()
            yield
            self._write()
        finally:
            self._stamp = file_stamp(self._path)
            self._lock.release()

    def _read(self) -> None:
        try:
            content = self._path.read_bytes() if self._path.exists() else None
            if content is not None and content != self._content:
                self.workspace = Workspace.model_validate_json(content)
        except (OSError, ValidationError):
            raise InputError(
                f"Cannot read {self._path}, where the lab keeps its edits. Move it away to start "
                "afresh."
            ) from None
        self._content = content or b""

    def _write(self) -> None:
        content = self.workspace.model_dump_json().encode()
        if content != self._content:
            write_atomically(self._path, content)
            self._content = content


def file_stamp(path: Path) -> object:
    """A value that changes when a file is written, replaced or removed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
