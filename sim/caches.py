"""Where compiled code is kept between runs."""

import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs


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
    except OSError:
        return None
    return folder
