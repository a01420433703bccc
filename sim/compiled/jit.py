"""The three ways to compile a function: `compiled`, `GameStep` and `entry_point`.

It also chooses the cache folder, and tells the user once that compiling is under way.
"""

import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.typing.templates import infer_global

from sim.compiled.cache import CodeCache, cache_named, source_digest
from sim.compiled.inlining import InlinedCompiler, shared_overload
from sim.errors import AssayError

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("assay")

if numba.config.DISABLE_JIT:
    raise AssayError("Assay's games run only compiled. Unset NUMBA_DISABLE_JIT to play them.")

# Engine code never allocates, so it does without reference counting.
ENGINE_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INNER_OPTIONS = ENGINE_OPTIONS | {
    "forceinline": True,
    "boundscheck": False,
    "pipeline_class": InlinedCompiler,
}
SIM_FOLDER = Path(__file__).parents[1]

# Compiled `int(x)` keeps an unsigned type, and unsigned mixed with signed becomes a float.
signed = cast(Callable[[Any], int], np.int64)
# An unsigned index spares the code that counts a negative one from the end.
unsigned = cast(Callable[[Any], int], np.uint64)


def compiled(function: F) -> F:
    """Make a function callable from compiled code, where it is inlined."""
    infer_global(function, shared_overload(function, lambda *_: function, INNER_OPTIONS))
    return function


class GameStep(Generic[P, R]):
    """A compiled function that each game defines for its own state, like `singledispatch`.

    Dispatching on the state's type, rather than passing the rules as arguments, is what lets
    numba cache a loop that is written once for all games.
    """

    def __init__(self, stub: Callable[P, R]) -> None:
        self._versions: dict[type, Callable[..., R]] = {}
        self._numba_type_ = shared_overload(stub, self._version, INNER_OPTIONS)

    def _version(self, state: Any, *_: Any) -> Callable[..., R] | None:
        known = (each for each in state.python_class.__mro__ if each in self._versions)
        return self._versions.get(next(known, object))

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        raise TypeError("a step can be called only from compiled code")

    def of(self, state_class: type) -> Callable[[F], F]:
        """A decorator that registers a function as this step for one class of state."""

        def register(function: F) -> F:
            self._versions[state_class] = function
            return function

        return register


def entry_point(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Left unsaid, `forceinline` would be inherited from a compiled caller.
    dispatcher = numba.njit(nogil=True, forceinline=False, **ENGINE_OPTIONS)(function)
    folder = cache_folder(function.__module__.partition(".")[0])
    if folder is not None:
        dispatcher._cache = CodeCache(function, folder)
    _NOTICE.watched.add(dispatcher)
    return cast(F, dispatcher)


def ready(function: Any, *structs: Any) -> None:
    """Compile an entry point now, so that what a call raises cannot be the compiler's."""
    argument_types = tuple(struct._numba_type_ for struct in structs)
    if argument_types not in function.overloads:
        function.compile(argument_types)


@cache
def cache_folder(package: str) -> Path | None:
    """A folder named after what the machine code depends on, or None if it cannot be written."""
    digest = source_digest(SIM_FOLDER, SIM_FOLDER.parent / package)
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    return cache_named(f"{digest}-{numba.__version__}-{sys.implementation.cache_tag}{checked}")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once that the wait is for the compiler."""

    def __init__(self) -> None:
        self.watched: set[Any] = set()
        self.said = False

    def on_start(self, started: Any) -> None:
        if self.said or started.data["dispatcher"] not in self.watched:
            return
        self.said = True
        if cache_folder("sim"):
            log.info("Compiling for this computer. Each game and strategy waits only once.")
        else:
            log.info("Compiling. To keep the result, set ASSAY_CACHE to a writable folder.")

    def on_end(self, ended: Any) -> None:
        pass


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
