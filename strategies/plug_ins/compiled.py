"""A plug-in compiled by numba, with every index checked."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np

from sim.compiled.intrinsics import address_of
from sim.compiled.struct_views import read_only
from sim.compiled.structs import Struct
from sim.files.sources import calls_from, own_functions, recursive_function, run_source
from sim.model.plan import StrategySpec
from sim.play.loop import Player
from sim.play.streams import Stream
from sim.scripts import unset
from sim.scripts.compiler import CHECKED_OPTIONS, jit
from sim.scripts.numba_errors import read_failure
from strategies.kit import Params
from strategies.plug_ins.plain import Chooser, ask, explain_fault


class RngPosition(Struct):
    """Where `rng` stood before the last call, so that a call that fails can be made again."""

    position: np.uint64


@dataclass(frozen=True)
class Compilation:
    """The result of trying to compile a plug-in."""

    address: int = 0
    obstacle: str | None = None  # why there is no address
    code: Any = None  # keeps what is at the address alive


@dataclass
class CompiledPlugIn:
    """A designer's strategy, ready to play as machine code."""

    spec: StrategySpec
    choose: Chooser
    params: Params
    address: int
    reads_details: bool

    def take_place(self, view: Any, moves: Any) -> Player:
        return Player(
            params=self.params,
            rng=Stream(),
            scratch=RngPosition(),
            address=self.address,
            reads_details=self.reads_details,
            uses_scratch=True,
        )

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        """Say what went wrong, by repeating the call in plain Python, which keeps a traceback."""
        assert isinstance(player.scratch, RngPosition)
        try:
            ask(self.choose, view, moves, self.params, Stream(position=player.scratch.position))
        except Exception as again:
            error = again
        return explain_fault(error, self.spec.path)


@cache
def try_compiling(
    source: str, path: str, name: str, types: tuple[Any, ...], *, is_strict: bool
) -> Compilation:
    """Compile a plug-in's function, or say what prevents that."""
    functions = own_functions(run_source(source, path))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _compile(functions, _compiled_copies(source, path, is_strict), name, types)
        # numba has no one class for the ways in which it gives up.
        except Exception as error:
            return Compilation(obstacle=_obstacle(error, path))


def _compile(
    plain: dict[str, FunctionType], copies: dict[str, Any], name: str, types: tuple[Any, ...]
) -> Compilation:
    """Compile the entry point that calls `name`, unless it is recursive or returns no integer."""
    choose = copies.get(name)
    if choose is None:
        return Compilation(obstacle=f"{name} is not a function defined in the file")
    if circle := recursive_function(calls_from(name, plain)):
        # Compiled code would crash on too deep a recursion, where Python says what happened.
        return Compilation(obstacle=f"{circle} calls itself, which is safe only in Python")

    @numba.njit(**CHECKED_OPTIONS)  # type: ignore[untyped-decorator]
    def entry(view: Any, moves: Any, params: Params, rng: Stream, bookmark: RngPosition) -> Any:
        bookmark.position = rng.position
        return choose(view, moves, read_only(params), rng)

    # numba would quietly turn a float into the integer that the loop asks for.
    returned = entry.typingctx.resolve_function_type(
        numba.typeof(choose), (*types[:2], types[2].copy(readonly=True), types[3]), {}
    ).return_type
    if not isinstance(getattr(returned, "type", returned), numba.types.Integer):
        return Compilation(obstacle=f"it returns {returned}, not an integer")
    return Compilation(address_of(entry, (*types, RngPosition._numba_type_)), code=entry)


def _compiled_copies(source: str, path: str, is_strict: bool) -> dict[str, Any]:
    """Copies of the file's functions that call each other compiled. The originals stay plain."""
    module, tree = run_source(source, path), ast.parse(source, path)
    if is_strict:
        unset.guard_variables(tree)
    guarded = {_origin(code): code for code in _codes_in(compile(tree, path, "exec"))}
    namespace, functions = vars(module) | {unset.GUARD: unset.need}, own_functions(module)
    for name, plain in functions.items():
        code = guarded.get(_origin(plain.__code__), plain.__code__)
        copy = FunctionType(code, namespace, name, plain.__defaults__, plain.__closure__)
        namespace[name] = jit(copy, is_strict=is_strict)
    return {name: namespace[name] for name in functions}


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    """The functions that are defined with def, at any depth."""
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and inner.co_name.isidentifier():
            yield inner
            yield from _codes_in(inner)


def _origin(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _obstacle(error: Exception, path: str) -> str:
    """The gist of numba's many lines, and where in the file it stopped."""
    failure = read_failure(error, path)
    where = f"line {failure.line}: " if failure.line else ""
    return where + (failure.summary or type(error).__name__)
