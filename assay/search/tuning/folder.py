"""A search's own folder: its trials, and the result files that it has written there.

The journal, trials.jsonl, has one JSON record a line and is only ever added to, so a killed search
loses at most its last line. It also notes each result file's hash, so that a file that the designer
has edited is never overwritten.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sim.errors import AssayError, InputError
from sim.files.atomic_write import write_atomically

FORMAT = 1
JOURNAL, LOCK = "trials.jsonl", ".lock"
DECK, STUDY, CHANGES = "deck.csv", "study.toml", "changes.txt"
REPORT, HANDOUT, DATABASE = "report.html", "table-test.html", "assay.duckdb"
RESULT_FILES = (DECK, STUDY, CHANGES, REPORT, HANDOUT)
ELSEWHERE = "Give --output another folder."


@contextmanager
def own_folder(path: Path, fingerprint: str) -> Iterator["SearchFolder"]:
    """Open a search's folder and lock it. `fingerprint` is that of its `TuningSpec`."""
    if not (path / LOCK).exists():
        SearchFolder(path, fingerprint)  # a folder that is refused gets no lock file
    lock = FileLock(path / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another search is at work in {path}. Wait for it, or give --output another folder."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot use the folder {path}: {error.strerror}.") from None
    try:
        yield SearchFolder(path, fingerprint)
    finally:
        lock.release()


def is_search_of(path: Path, fingerprint: str) -> bool:
    """Whether a folder has the trials of the search that has this fingerprint."""
    try:
        with (path / JOURNAL).open("rb") as journal:
            return bool(json.loads(journal.readline())["goals"] == fingerprint)
    except (OSError, ValueError, KeyError, TypeError):
        return False


class SearchFolder:
    """A search's trials and result files. Nothing is written before the first trial is stored."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self._journal = path, path / JOURNAL
        self._heading = {"format": FORMAT, "goals": fingerprint}
        self._trials: dict[str, Any] = {}  # each result, by its key as JSON
        self._written: set[tuple[str, str]] = set()  # (name, hash) of each file that was written
        self._whole_bytes = 0  # the journal's length, up to its last complete line
        try:
            self._open()
        except OSError as error:
            raise InputError(f"Cannot use the folder {path}: {error.strerror}.") from None

    def has(self, key: dict[str, Any]) -> bool:
        return json.dumps(key) in self._trials

    def result(self, key: dict[str, Any]) -> Any:
        return self._trials[json.dumps(key)]

    def store(self, key: dict[str, Any], result: Any) -> None:
        self._append({"trial": key, "result": result})
        self._trials[json.dumps(key)] = result

    def write(self, name: str, text: str | bytes) -> Path:
        """Write a result file, unless that would overwrite the designer's edits."""
        self._check_is_ours(name)
        content = text.encode() if isinstance(text, str) else text
        if (entry := (name, _digest(content))) not in self._written:
            self._append({"file": name, "sha256": entry[1]})
            self._written.add(entry)
        return write_atomically(self.path / name, content)

    def _open(self) -> None:
        if self._journal.exists():
            self._read()
        elif self.path.exists() and any(file.name != LOCK for file in self.path.iterdir()):
            raise InputError(f"The folder {self.path} holds other files. {ELSEWHERE}")
        existing = next(p for p in (self.path, *self.path.absolute().parents) if p.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            raise InputError(f"Cannot write in {existing}. {ELSEWHERE}")
        for name in RESULT_FILES:
            self._check_is_ours(name)

    def _read(self) -> None:
        content = self._journal.read_bytes()
        self._whole_bytes = content.rfind(b"\n") + 1
        try:
            records = [json.loads(line) for line in content[: self._whole_bytes].splitlines()]
            if records:
                self._check_heading(records[0]["format"], records[0].get("goals"))
            for record in records[1:]:
                if "trial" in record:
                    self._trials[json.dumps(record["trial"])] = record["result"]
                else:
                    self._written.add((record["file"], record["sha256"]))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._journal} is damaged. {ELSEWHERE}") from None

    def _check_heading(self, version: Any, fingerprint: Any) -> None:
        if version != FORMAT:
            raise InputError(f"{self._journal} is from another version of Assay. {ELSEWHERE}")
        if fingerprint != self._heading["goals"]:
            raise InputError(
                f"The goals file, or a file that it names, has changed since the search in "
                f"{self.path} began. Change it back to go on, or give --output another folder."
            )

    def _check_is_ours(self, name: str) -> None:
        file = self.path / name
        if file.exists() and (name, _digest(file.read_bytes())) not in self._written:
            raise InputError(
                f"{file} has been edited, and the search would overwrite it. Move it away, or "
                "give --output another folder."
            )

    def _append(self, record: dict[str, Any]) -> None:
        records = [record] if self._whole_bytes else [self._heading, record]
        lines = "".join(json.dumps(each) + "\n" for each in records).encode()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with self._journal.open("ab") as journal:
                journal.truncate(self._whole_bytes)  # drops a line that a kill cut short
                journal.write(lines)
        except OSError as error:
            raise AssayError(f"Cannot write {self._journal}: {error.strerror}.") from None
        self._whole_bytes += len(lines)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
