"""Running a designer's hooks as plain Python, where the engine would call compiled ones."""

import builtins
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.compiled.callbacks import call_back
from sim.compiled.intrinsics import address_of
from sim.compiled.jit import entry_point
from sim.files.sources import lines_passed, own_functions
from sim.scripts.arithmetic import FRACTION
from sim.scripts.guards import MistakeError, Trace, whole


class PlainArray(np.ndarray[Any, Any]):
    """A game's array, whose items behave as Python's own numbers, as they do once compiled."""

    def __getitem__(self, index: Any) -> Any:
        return as_python(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, unless_fraction(value) if self.dtype.kind == "i" else value)

    def __iter__(self) -> Iterator[Any]:
        return (self[place] for place in range(len(self)))

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        return array.view(type(self)) if array.ndim else array.item()

    def __repr__(self) -> str:
        return str(self.tolist())

    def argsort(self, axis: Any = -1, *_: Any, **__: Any) -> Any:
        return super().argsort(axis, kind="stable")


def as_python(value: Any) -> Any:
    """A NumPy scalar as Python's own number. They differ: in NumPy, True + True is True."""
    return value.item() if isinstance(value, np.generic) else value


def unless_fraction(numbers: Any) -> Any:
    """The numbers unchanged, or an error if any has a fraction."""
    if not isinstance(numbers, int) and np.any(np.asarray(numbers) % 1):
        raise MistakeError(FRACTION)
    return numbers


class PlainFile:
    """Copies of a file's functions, which note their mistakes in a trace as compiled ones do."""

    def __init__(self, module: ModuleType, trace: Trace, *, is_quiet: bool) -> None:
        self._module, self._trace = module, trace
        ours: dict[str, Any] = {"range": lambda *ends: range(*(whole(trace, n) for n in ends))}
        if is_quiet:
            ours |= dict.fromkeys(("print", "breakpoint"), lambda *_, **__: None)
        self.namespace: dict[str, Any] = vars(module) | {"__builtins__": vars(builtins) | ours}
        self.namespace |= {name: self.copy(each) for name, each in own_functions(module).items()}

    def copy(self, function: FunctionType) -> FunctionType:
        if function.__globals__ is not vars(self._module):
            return function
        parts = function.__name__, function.__defaults__, function.__closure__
        copy = FunctionType(function.__code__, self.namespace, *parts)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy


def relay_to(hook: Callable[[], int], trace: Trace, path: Callable[[], str]) -> int:
    """An address that can take the place of any compiled hook's, and that calls `hook`."""

    def traced_hook() -> int:
        try:
            with np.errstate(all="ignore"):  # compiled code is as silent
                return hook()
        except BaseException as error:
            trace.line = (lines_passed(error, path()) or [trace.line or 1])[-1]
            raise

    trace.set_function(traced_hook)
    return address_of(_relay, (Trace._numba_type_,))


@entry_point
def _relay(trace: Trace) -> int:
    """Call the trace's callback. It ignores a hook's other arguments, which Python already has."""
    return call_back(trace)
