"""Machine code on disk: a file with a checksum for each function and signature.

numba's own cache would run stale code after an edit to a function in another file, and would load a
damaged file. Its index also pickles every signature, so one game's classes would have to be at hand
to load another's code.

The module also makes and prunes the folders of the user's cache.
"""

import hashlib
import inspect
import os
import pickle
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature

from sim.errors import AssayError
from sim.files.atomic_write import write_atomically

CHECKSUM_BYTES = 32

# The names of the cache folders that Assay makes.
OUR_NAME = re.compile(r"[0-9a-f]{16}-(templates|\d+\.\d+\.\d+.*)")
KEPT_SECONDS = 14 * 24 * 3600  # after a folder's last use


class CodeCache(NullCache):  # type: ignore[misc]
    """The cached machine code of one function, in the form that numba asks for."""

    def __init__(self, function: Any, folder: Path) -> None:
        self._function, self._folder = function, folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError, TypeError, ImportError):  # no such file, or no such class
            if saved := read_checked(self._file(signature, context.codegen())):
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(saved))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            with suppress(OSError, TypeError):
                write_checked(self._file(signature, result.codegen), dumps(result._reduce()))

    def _file(self, signature: Any, codegen: Any) -> Path:
        """The file for one signature of the function.

        The folder's name has a hash of Assay's code. The file's name adds the source files of the
        function and of its arguments' classes, which may be a designer's.
        """
        arguments, _ = normalize_signature(signature)
        classes = [kind.python_class for kind in arguments if hasattr(kind, "python_class")]
        texts = [Path(inspect.getfile(each)).read_bytes() for each in (self._function, *classes)]
        key = repr([list(map(str, arguments)), codegen.magic_tuple(), texts]).encode()
        return self._folder / f"{self._function.__name__}-{hashlib.sha256(key).hexdigest()[:24]}"


def read_checked(file: Path) -> bytes | None:
    """What `write_checked` kept in a file, unless that is missing or damaged."""
    try:
        content = file.read_bytes()
    except OSError:
        return None
    checksum, saved = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    return saved if checksum == hashlib.sha256(saved).digest() else None


def write_checked(file: Path, content: bytes) -> None:
    """Keep some bytes with their checksum, if possible: no run depends on it."""
    with suppress(OSError, AssayError):
        file.parent.mkdir(exist_ok=True)
        write_atomically(file, hashlib.sha256(content).digest() + content)


def source_digest(*folders: Path) -> str:
    """A short hash of the code that games depend on."""
    digest = hashlib.sha256()
    for folder in dict.fromkeys(folders):
        for parent, inner, names in os.walk(folder):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith(".py")):
                digest.update(Path(parent, name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def cache_named(name: str) -> Path | None:
    """A folder in the user's cache, or None if it cannot be written."""
    folder = Path(os.environ.get("ASSAY_CACHE") or platformdirs.user_cache_dir("assay"), name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)  # notes that it is in use
    except OSError:
        return None
    with suppress(OSError):
        _prune(folder.parent)
    return folder


def keep_newest(folder: Path, count: int) -> None:
    """Remove all but the `count` files or folders in `folder` that were modified last.

    Call `os.utime` on an entry when it is used, so that it counts as new.
    """
    modified = {}
    for entry in folder.glob("*"):
        with suppress(OSError):  # another process has just removed it
            modified[entry] = entry.stat().st_mtime_ns
    for entry in sorted(modified, key=modified.__getitem__, reverse=True)[count:]:
        with suppress(OSError):
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()


def _prune(cache: Path) -> None:
    """Remove the cache folders that have long been unused.

    ASSAY_CACHE may hold a user's own files too, so only folders with names like ours go.
    """
    for folder in cache.iterdir():
        if OUR_NAME.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
