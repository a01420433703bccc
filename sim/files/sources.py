"""A designer's Python file: reading it, trusting a stored copy, and running its top level.

It also has helpers that look into the file's functions, and that word its errors.
"""

import ast
import dis
import hashlib
import importlib
import sys
import tokenize
import traceback
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from sim.errors import InputError, unknown
from sim.files.isolation import Read, check_source, noting_reads, refuse_reads

LARGEST_FILE = 1_000_000
# The names that an earlier release had. A strategy that began as a copy of a built-in imports
# these, and its runs must still replay.
MOVED_MODULES = {
    "sim.state": "sim.play.state",
    "sim.streams": "sim.play.streams",
    "sim.compiled.windows": "sim.compiled.struct_views",
}

_reads: dict[str, list[Read]] = {}  # by module: what its top level read


def locate(file: str, folder: Path) -> Path:
    try:
        return (folder / Path(file).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Cannot read '{file[:200]}': {error}.") from None


def read_source(path: Path, what: str = "strategy") -> str:
    """The file's text, the same whatever its line endings."""
    try:
        if not path.is_file():
            nearby = [file.name for file in path.parent.glob(f"*{path.suffix}") if file.is_file()]
            raise unknown(f"{what} file", path.name, nearby, f"There is no file {path}.")
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is over {LARGEST_FILE:,} bytes, the limit for a {what}.")
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeError):
        raise InputError(f"Cannot read {path} as text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@lru_cache(64)
def parse_source(source: str, path: str) -> ast.Module:
    """Parse a designer's file. The tree is shared, so it must not be changed."""
    try:
        return ast.parse(source, path)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"Cannot load {path}: {describe(error, path)}.") from None


def check_trust(what: str, path: str | None, source: str) -> None:
    """Raise unless code from a database is the user's own file, unchanged."""
    if doubt := _doubt(path, source):
        raise InputError(
            f"{what} is Python code kept in the database, and {doubt}. "
            "If you trust whoever made the database, add --trust-source to run the stored code."
        )


def _doubt(path: str | None, source: str) -> str | None:
    """Why stored code cannot be taken for the user's own, or None if it can."""
    try:
        if path and Path(path).suffix.lower() == ".py":
            if not _is_own_path(Path(path)):
                return f"its path {path} does not name one fixed file on this computer"
            same = read_source(Path(path)) == source
            return None if same else f"its file {path} has changed since the run"
    except (ValueError, OSError, RuntimeError):
        pass
    return f"its file {path} is not there to compare it with"


def _is_own_path(path: Path) -> bool:
    """Whether a stored path is absolute, resolved, and not on another computer's drive.

    A run stores the real path. Any other could lead to a file sent with the database.
    """
    is_elsewhere = path.drive.startswith("\\") and path.drive != Path.cwd().resolve().drive
    return path.is_absolute() and not is_elsewhere and path.resolve() == path


def has_run(source: str, path: str) -> bool:
    """Whether this process has run the file already, so that it needs no further trust."""
    return _module_name(source, path) in sys.modules


def _module_name(source: str, path: str) -> str:
    """A private name for a file's module, so that the file may be called `strategies.py` too."""
    digest = hashlib.sha256(f"{path}\n{source}".encode()).hexdigest()
    return f"_assay_plug_in_{digest[:16]}"


@cache
def run_source(source: str, path: str) -> ModuleType:
    """Run a designer's file once, as a module of its own."""
    module = ModuleType(_module_name(source, path))
    module.__file__ = path
    sys.modules[module.__name__] = module
    _provide_old_names(source)
    try:
        with noting_reads(path) as _reads[module.__name__]:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise InputError(f"Cannot load {path}: {describe(error, path)}.") from error
    # A helper that the file compiles for itself would not check its indexes.
    vars(module).update(own_functions(module))
    return module


def _provide_old_names(source: str) -> None:
    """Make an earlier release's names importable, if the source mentions them."""
    for old, new in MOVED_MODULES.items():
        if old in source:
            sys.modules[old] = importlib.import_module(new)


def check_self_contained(source: str, path: str) -> None:
    """Run a game or a house rule, and raise if it depends on more than its own text."""
    refuse_reads(path, _reads[run_source(source, path).__name__])
    check_source(parse_source(source, path), path)


def own_functions(module: ModuleType) -> dict[str, FunctionType]:
    """The functions that a file defines, without any numba decorator that it gave them."""
    members = {name: getattr(member, "py_func", member) for name, member in vars(module).items()}
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, FunctionType) and member.__globals__ is vars(module)
    }


def calls_from(name: str, functions: Mapping[str, FunctionType]) -> dict[str, set[str]]:
    """The functions that `name` can reach, each with those that it names."""
    calls: dict[str, set[str]] = {}
    unseen = {name}
    while unseen:
        caller = unseen.pop()
        calls[caller] = set(globals_used(functions[caller].__code__)) & functions.keys()
        unseen |= calls[caller] - calls.keys()
    return calls


def recursive_function(calls: Mapping[str, set[str]]) -> str | None:
    """A function that calls itself, directly or not, given what each function calls."""
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as circle:
        return str(min(circle.args[1]))
    return None


def globals_used(code: CodeType) -> Iterator[str]:
    """The global names that a function reads, with those of the functions within it."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from globals_used(inner)


def lines_passed(error: BaseException, path: str | None) -> list[int]:
    """The lines of one file in an error's traceback, outermost first."""
    steps = traceback.walk_tb(error.__traceback__)
    return [line for frame, line in steps if frame.f_code.co_filename == path]


def describe(error: BaseException, path: str | None) -> str:
    """An exception in one line, with the last line of the file that it passed through."""
    lines, message = lines_passed(error, path), str(error)
    if isinstance(error, SyntaxError) and error.lineno and error.filename == path:
        lines, message = [error.lineno], error.msg
    told = type(error).__name__
    if message:
        told += f": {' '.join(message.split()).rstrip('.')}"
    if path and _imports_a_neighbour(error, Path(path).parent):
        told += ". Keep it to one file, since a run stores only that: copy in what it needs"
    return f"line {lines[-1]} raised {told}" if lines else told


def _imports_a_neighbour(error: BaseException, folder: Path) -> bool:
    if not isinstance(error, ImportError):
        return False
    # A relative import names no module.
    return not error.name or any((folder / f"{error.name}{end}").exists() for end in ("", ".py"))


def root_of(node: ast.expr) -> str | None:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def compared_texts(source: str) -> Iterator[tuple[ast.Compare, str]]:
    """Each string constant that is compared with == or !=, or is in a list that is compared."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare):
            is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
            for side in (node.left, *node.comparators):
                for each in getattr(side, "elts", [side] if is_equality else []):
                    if isinstance(each, ast.Constant) and isinstance(each.value, str):
                        yield node, each.value
