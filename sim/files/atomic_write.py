"""Atomic writes: a full disk or Ctrl-C leaves the old file as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.errors import AssayError, InputError


def check_destination(path: Path, what: str) -> None:
    """Raise a clear error if `path` cannot be written. `what` names the file in the message."""
    folder = path.absolute().parent
    if path.is_dir():
        raise InputError(f"Cannot write the {what} to {path}: that is a folder.")
    if not folder.is_dir():
        raise InputError(f"Cannot write the {what} to {path}: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise InputError(f"Cannot write the {what} to {path}: permission denied.")


def temporary_path(path: Path) -> Path:
    return path.resolve().with_name(f".{path.name[:100]}.{os.getpid()}.part")


@contextmanager
def replacing_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write, which takes the place of `path` once it is whole."""
    temporary = temporary_path(path)
    try:
        if path.exists() and not path.is_file():
            yield path  # a device or a pipe, which must not be replaced
            return
        yield temporary
        temporary.replace(path.resolve())
    except OSError as error:
        raise AssayError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_atomically(path: Path, content: str | bytes) -> Path:
    with replacing_atomically(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
