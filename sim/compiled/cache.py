"""Machine code on disk: a file for each function and signature, which checks itself.

numba's own cache would run stale code after an edit to a function in another file, and would
load a damaged file. Its index also pickles every signature, so one game's classes would have to
be at hand to load another's code.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature

from sim.errors import AssayError
from sim.files.drafts import write_whole

CHECKSUM_BYTES = 32


class CodeCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Any, folder: Path) -> None:
        self._name, self._folder = f"{function.__module__}.{function.__qualname__}", folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            content = self._file(signature, context.codegen()).read_bytes()
            checksum, saved = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(saved).digest():
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(saved))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            saved = dumps(result._reduce())
            file = self._file(signature, result.codegen)
            with suppress(AssayError):  # a run does not depend on it
                write_whole(file, hashlib.sha256(saved).digest() + saved)

    def _file(self, signature: Any, codegen: Any) -> Path:
        arguments, _ = normalize_signature(signature)
        key = repr([list(map(str, arguments)), codegen.magic_tuple()])
        return self._folder / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
