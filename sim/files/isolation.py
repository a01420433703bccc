"""Checking that a game or a house rule reads nothing outside its file, which is all a run stores.

This finds honest mistakes. It is no defence against code that means harm.
"""

import ast
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from os import O_WRONLY, fsdecode
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import InputError

OWN_PACKAGES = {"assay", "analysis", "sim", "strategies"}
FILE_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
OTHER_EVENTS = {"socket.connect": "the network", "subprocess.Popen": "another program"}
# What reads from outside without an event that Python reports.
OUTSIDE = re.compile(
    r"os\.(environ|getenv|getcwd|getpid|urandom)|sys\.(argv|stdin)|secrets\.\w+|uuid\.uuid[14]"
    r"|time\.(time|perf_counter|monotonic|localtime|gmtime|strftime)(_ns)?"
    r"|datetime\.\w+\.(now|today|utcnow)"
    r"|(polars|pyarrow|duckdb|python_calamine)\..*(read|scan|connect|sql|load|from_path).*"
)
RANDOM = re.compile(r"(numpy\.)?random\.\w+")
SEEDING = ("seed", "Random", "default_rng", "RandomState")
NOT_STORED = (
    "which a run cannot store, so its games could not be repeated. Write what it needs in this "
    "file, or in a spreadsheet that the game reads"
)
LUCK = "Games must repeat, so take luck from game.roll, game.chance or a pile's shuffle()."


class Read(NamedTuple):
    """Something outside itself that a designer's file read, and the line that read it."""

    line: int
    what: str


_watched: ContextVar[tuple[str, list[Read]] | None] = ContextVar("watched", default=None)


@contextmanager
def noting_reads(path: str) -> Iterator[list[Read]]:
    """Yield a list, to which each outside read by the file's code is added during the block.

    Reads of installed libraries do not count.
    """
    _listen()
    reads: list[Read] = []
    token = _watched.set((path, reads))
    try:
        yield reads
    finally:
        _watched.reset(token)


def refuse_reads(path: str, reads: list[Read]) -> None:
    """Raise for the first of these reads, if there is any."""
    for line, what in reads:
        raise InputError(f"{path}, line {line}: it reads {what}, {NOT_STORED}.")


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if not (event in FILE_EVENTS or event in OTHER_EVENTS) or not (watched := _watched.get()):
        return
    path, reads = watched
    what = OTHER_EVENTS.get(event) or _file_read(event, arguments, path)
    for frame, line in traceback.walk_stack(sys._getframe()) if what else ():
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return  # imports are judged by their names
        if what and frame.f_code.co_filename == path:
            reads.append(Read(line, what))
            return


def _file_read(event: str, arguments: tuple[Any, ...], own_path: str) -> str | None:
    if isinstance(arguments[0], int) or (event == "open" and arguments[2] & O_WRONLY):
        return None
    file = Path(fsdecode(arguments[0] or ".")).absolute()
    return None if file == Path(own_path) or _is_installed(file) else file.name


def _is_installed(file: Path) -> bool:
    folders = [sysconfig.get_path("stdlib"), *(f for f in sys.path if f.endswith("-packages"))]
    return any(file.resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def check_source(tree: ast.Module, path: str) -> None:
    """Raise if a file that has been run imports a module of the user's, or looks outside itself."""
    imported = dict(_imports(tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for _, name in _imports(node):
                if _is_users_module(package := name.partition(".")[0]):
                    refuse_reads(path, [Read(node.lineno, f"the module {package}")])
    is_seeded = any(_is_seeding(node) for node in ast.walk(tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            name = imported[first] + dot + rest if first in imported else ""
            if OUTSIDE.fullmatch(name):
                refuse_reads(path, [Read(node.lineno, name)])
            if RANDOM.fullmatch(name) and not is_seeded:
                raise InputError(f"{path}, line {node.lineno}: {LUCK}")


def _imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported name, and the full name of what it stands for."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                for each in names:
                    package = each.name.partition(".")[0]
                    yield (each.asname, each.name) if each.asname else (package, package)
            case ast.ImportFrom(module, names):
                yield from ((each.asname or each.name, f"{module}.{each.name}") for each in names)


def _is_users_module(name: str) -> bool:
    spec = sys.modules[name].__spec__ if name in sys.modules else find_spec(name)
    if name in OWN_PACKAGES or name in sys.stdlib_module_names or not spec:
        return name == "__main__"
    places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return not all(_is_installed(Path(place)) for place in places)


def _is_seeding(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or not (node.args or node.keywords):
        return False
    return ast.unparse(node.func).endswith(SEEDING)
