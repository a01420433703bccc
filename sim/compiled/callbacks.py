"""Calling Python from compiled code, for a designer's code that runs as plain Python."""

import ctypes
from collections.abc import Callable
from typing import Any

from sim.compiled.intrinsics import call_python
from sim.compiled.jit import compiled
from sim.compiled.structs import Struct


class CallbackError(Exception):
    """A callback's function raised. A C callback cannot, so its exception is in `_raised`."""


class PythonCallback(Struct):
    """Holds a Python function that returns an integer, for compiled code to call."""

    callback: int  # the address of the C callback
    answer: int
    has_failed: bool
    _callback: Any  # keeps it alive
    _raised: BaseException | None = None

    def set_function(self, function: Callable[[], int]) -> None:
        """Choose the function that `call_back` calls."""

        def answer() -> None:
            try:
                self.answer = function()
            except BaseException as error:
                self._raised, self.has_failed = error, True

        self._callback = ctypes.CFUNCTYPE(None)(answer)
        self.callback = ctypes.cast(self._callback, ctypes.c_void_p).value or 0


@compiled
def call_back(holder: PythonCallback) -> int:
    """Call a callback's function, and give its result."""
    holder.has_failed = False
    call_python(holder.callback)
    if holder.has_failed:
        raise CallbackError
    return holder.answer
