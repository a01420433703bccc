"""The machine code of a designer's hooks, kept on disk so that an unchanged file compiles once."""

import ast
import hashlib
import os
import pickle
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from sim.compiled.cache import keep_newest, read_checked, write_checked
from sim.compiled.jit import cache_folder

MOST_KEPT = 200  # programs on disk


@dataclass(frozen=True)
class Program:
    """A file's compiled hooks."""

    digest: str  # of all that the code depends on
    addresses: Sequence[
        int
    ]  # in the order of the game's list of hooks; 0 for one that the file lacks
    code: Any  # keeps what is at the addresses alive


_programs: dict[str, Program] = {}


def digest_of(tree: ast.Module, constants: Mapping[str, Any], *settings: object) -> str:
    """A hash of a program's translated source, the constants that it reads, and the processor.

    `settings` are whatever else changes the machine code, such as the layout of the state.
    """
    read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} & constants.keys()
    parts = [ast.dump(tree), [(name, _content(constants[name])) for name in sorted(read)], settings]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return hashlib.sha256(repr([parts, processor]).encode()).hexdigest()[:24]


def _content(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value), list(map(_content, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if callable(value) and not isinstance(value, type):
        return getattr(value, "__module__", None), getattr(value, "__name__", value)
    return value


def program_for(digest: str, compile_hooks: Callable[[], Sequence[Any]]) -> Program:
    """The program from memory or from disk, or else compiled by `compile_hooks`."""
    with global_compiler_lock:
        if digest not in _programs:
            folder = cache_folder("sim")
            file = folder / "programs" / digest if folder else None
            _programs[digest] = (file and _load(file)) or _compile(digest, compile_hooks, file)
    return _programs[digest]


def _compile(digest: str, compile_hooks: Callable[[], Sequence[Any]], file: Path | None) -> Program:
    results = compile_hooks()
    # Code with dynamic globals holds addresses that are good only in this process.
    if file and not any(result and result.library.has_dynamic_globals for result in results):
        write_checked(file, dumps([result and _portable(result) for result in results]))
        keep_newest(file.parent, MOST_KEPT)
    addresses = [
        result.library.get_pointer_to_function(result.fndesc.llvm_func_name) if result else 0
        for result in results
    ]
    return Program(digest, addresses, results)


def _portable(result: Any) -> tuple[Any, str, Any]:
    """A compiled hook in a form that can be pickled.

    numba's own form would hold the argument types, whose classes are made anew each time.
    """
    code = result.library.serialize_using_object_code()
    return code, result.fndesc.llvm_func_name, result._find_referenced_environments()


def _load(file: Path) -> Program | None:
    if not (saved := read_checked(file)):
        return None
    with suppress(OSError):
        os.utime(file)
    context, addresses, kept = cpu_target.target_context, [], []
    rtsys.initialize(context)
    for hook in pickle.loads(saved):
        if not hook:
            addresses.append(0)
            continue
        code, name, environments = hook
        library = context.codegen().unserialize_library(code)
        for environment in environments:
            library.codegen.set_env(environment.env_name, environment)
        addresses.append(library.get_pointer_to_function(name))
        kept.append((library, environments))
    return Program(file.name, addresses, kept)
