"""Guards: the functions that translated code calls, to note its line and to check values."""

from collections.abc import Iterable
from typing import Any

from numba.extending import register_jitable

from sim.compiled.callbacks import PythonCallback
from sim.compiled.jit import compiled
from sim.scripts.texts import code_of, string_of

MOST_STEPS = 10_000_000
LARGEST = 1_000_000
ROUNDING = 1e-9


class Trace(PythonCallback):
    """The line that a designer's code has reached, since compiled code keeps no traceback.

    It is also the callback for hooks that run as plain Python.
    """

    line: int  # 0 while none of it runs
    steps: int  # rounds of its loops, since the engine called it
    # The values for a MistakeError's message. `text` is a text's code.
    number: float
    text: int
    is_lenient: bool  # whether the code is that of a file which is not strict


class MistakeError(Exception):
    """A mistake in a designer's code. {number} and {text} in its message come from the trace."""


class UnlikePythonError(MistakeError):
    """A result that plain Python would give, but that compiled code cannot or must not."""


def cause_of(error: BaseException, trace: Trace) -> str:
    """An error of a designer's code, as a clause for a message."""
    if isinstance(error, MistakeError):
        text = string_of(trace.text) if trace.text else ""
        return str(error).format(number=f"{trace.number:,.10g}", text=text)
    if isinstance(error, IndexError) and "card" not in str(error):
        return "an index is out of range (IndexError). They run from 0 to len() − 1"
    said = " ".join(str(error).split()).rstrip(".")
    return f"it raised {type(error).__name__}" + (f": {said}" if said else "")


@compiled
def tick(trace: Trace, line: int) -> None:
    """Count one round of a loop, and raise if it seems endless."""
    trace.line = line
    trace.steps += 1
    if trace.steps > MOST_STEPS:
        raise MistakeError("this loop never ends: it has gone round ten million times")


@register_jitable(_nrt=True, forceinline=True)  # the result may be counted memory
def back_at(trace: Trace, line: int, result: Any) -> Any:
    """Restore the trace's line after a call of the file's own function, and pass on its result."""
    trace.line = line
    return result


@compiled
def whole(trace: Trace, number: Any) -> int:
    """A number as an integer, or an error if it has a fraction. Parameters arrive as floats."""
    trace.number = number
    if not -(10**15) < number < 10**15 or number != int(number):
        raise MistakeError("{number} is not a whole number; round() makes one")
    return int(number)


@compiled
def is_within(trace: Trace, number: Any, start: int, stop: int) -> bool:
    """Whether a whole number is in a range. Only if it is not does the trace get the number."""
    if start <= number < stop and number == int(number):
        return True
    whole(trace, number)
    return False


@compiled
def amount(trace: Trace, number: Any) -> int:
    """A count of something as an integer, checked to be from 0 to `LARGEST`."""
    if not 0 <= whole(trace, number) <= LARGEST:
        raise MistakeError("an amount is from 0 to 1,000,000, and cannot be {number}")
    return int(trace.number)


@compiled
def probability(trace: Trace, share: float) -> float:
    trace.number = share
    if not (-ROUNDING <= share <= 1 + ROUNDING or trace.is_lenient):
        raise MistakeError("a chance is from 0 to 1, and cannot be {number}. For 25%, write 0.25")
    return share


@compiled
def about(trace: Trace, text: Any) -> None:
    """Set the text that the next MistakeError's message names."""
    trace.text = code_of(text)


# numba lacks these two.
@register_jitable(_nrt=True)
def any_of(items: Iterable[Any]) -> bool:
    found = False
    for item in items:
        found |= bool(item)
    return found


@register_jitable(_nrt=True)
def all_of(items: Iterable[Any]) -> bool:
    holds = True
    for item in items:
        holds &= bool(item)
    return holds
