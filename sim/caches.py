"""Where compiled code is kept between runs."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

OUR_NAME = re.compile(r"[0-9a-f]{16}-(templates|\d+\.\d+\.\d+.*)")
KEPT_SECONDS = 14 * 24 * 3600  # after a folder's last use


def source_digest(*folders: Path) -> str:
    """A short hash of the code that games depend on."""
    digest = hashlib.sha256()
    for folder in dict.fromkeys(folders):
        for parent, inner, names in os.walk(folder):
            inner[:] = sorted(set(inner) - {"review", "__pycache__"})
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


def _prune(cache: Path) -> None:
    """ASSAY_CACHE may hold a user's own files too, so only folders with names like ours go."""
    for folder in cache.iterdir():
        if OUR_NAME.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
