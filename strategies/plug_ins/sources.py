"""Reading a designer's strategy file, and running its top level."""

import hashlib
import importlib
import inspect
import sys
import tokenize
import traceback
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from sim.errors import InputError, unknown

LARGEST_FILE = 1_000_000
ARGUMENTS = ("view", "moves", "params", "rng")
# A strategy that began as a copy of a built-in imports these, and its runs must still replay.
MOVED_MODULES = {"sim.state": "sim.play.state", "sim.streams": "sim.play.streams"}


def read_source(path: Path) -> str:
    """The file's text, the same whatever its line endings."""
    try:
        if not path.is_file():
            nearby = [file.name for file in path.parent.glob(f"*{path.suffix}") if file.is_file()]
            raise unknown("strategy file", path.name, nearby, f"There is no file {path}.")
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is over {LARGEST_FILE:,} bytes, the limit for a strategy.")
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeError):
        raise InputError(f"Cannot read {path} as text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@cache
def run_source(source: str, path: str) -> ModuleType:
    """The source as a module. Its private name lets the file be called `strategies.py` too."""
    digest = hashlib.sha256(f"{path}\n{source}".encode()).hexdigest()
    module = ModuleType(f"_assay_plug_in_{digest[:16]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    for old, new in MOVED_MODULES.items():
        if old in source:
            sys.modules[old] = importlib.import_module(new)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise InputError(f"Cannot load {path}: {describe(error, path)}.") from error
    # A helper that the file compiles for itself would not check its indexes.
    vars(module).update(own_functions(module))
    return module


def find_function(module: ModuleType, name: str) -> Any:
    """The function that chooses, as plain Python."""
    function = getattr(module, name, None)
    if not callable(function):
        hint = f"{module.__file__} needs: def {name or 'choose'}({', '.join(ARGUMENTS)})."
        raise unknown("function", name, own_functions(module), hint)
    try:
        inspect.signature(function).bind(*ARGUMENTS)
    except TypeError:
        raise InputError(
            f"{name} in {module.__file__} must take four arguments: {', '.join(ARGUMENTS)}."
        ) from None
    return function


def own_functions(module: ModuleType) -> dict[str, FunctionType]:
    """Those that the file defines, without any numba decorator that it gave them."""
    members = {name: getattr(member, "py_func", member) for name, member in vars(module).items()}
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, FunctionType) and member.__globals__ is vars(module)
    }


def describe(error: BaseException, path: str | None) -> str:
    """An exception in one line, with the last line of the file that it passed through."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == path
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.lineno and error.filename == path:
        lines, message = [error.lineno], error.msg
    told = type(error).__name__ + f": {' '.join(message.split()).rstrip('.')}" * bool(message)
    if path and _imports_a_neighbour(error, Path(path).parent):
        told += ". Keep a strategy to one file, since a run stores only that: copy in what it needs"
    return f"line {lines[-1]} raised {told}" if lines else told


def _imports_a_neighbour(error: BaseException, folder: Path) -> bool:
    if not isinstance(error, ImportError):
        return False
    # A relative import names no module.
    return not error.name or any((folder / f"{error.name}{end}").exists() for end in ("", ".py"))
