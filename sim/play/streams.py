"""Random numbers. A seed names its games for good, so nothing here may change.

The generator is SplitMix64. Each deal and each seat of each game has a stream of its own, so no
strategy can change a deal, and a game is the same alone, in a batch or on another thread.
"""

from typing import Any

import numpy as np
from numba.extending import overload_method

from sim.compiled.jit import INNER_OPTIONS, compiled, entry_point, signed
from sim.compiled.structs import Struct, StructType

# The purposes below this number are the seats, and last the house rules; from it on, the piles.
SHUFFLE_STREAM = 100
HOUSE_STREAM = SHUFFLE_STREAM - 1
LARGEST_CHOICE = 1 << 31
BAD_CHOICE = "rng.integers(n) needs a whole n from 1 to 2**31"


class Stream(Struct):
    """A strategy's `rng`. It gives the same numbers compiled or not."""

    position: np.uint64

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return _fraction_for_python(self)

    def integers(self, n: int) -> int:
        """A whole number from 0 to n − 1."""
        if not 1 <= n <= LARGEST_CHOICE:
            raise ValueError(BAD_CHOICE)
        return _below_for_python(self, int(n))


@compiled
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


@compiled
def _next(stream: Stream) -> np.uint64:
    stream.position += np.uint64(0x9E3779B97F4A7C15)
    return _mix(stream.position)


@compiled
def restart(stream: Stream, seed: int, purpose: int, number: int) -> None:
    """Go to the start of stream `number` of those that a seed has for one purpose."""
    family = _mix(_mix(np.uint64(seed)) + np.uint64(purpose + 1))
    stream.position = _mix(family + np.uint64(number))


@compiled
def below(stream: Stream, n: int) -> int:
    """A random whole number from 0 to n − 1."""
    return signed(np.uint32((_next(stream) >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)))


@compiled
def fraction(stream: Stream) -> float:
    """A random number from 0 up to, but not including, 1."""
    return float(_next(stream) >> np.uint64(11)) * 2.0**-53


@entry_point
def _below_for_python(stream: Stream, n: int) -> int:
    return below(stream, n)


@entry_point
def _fraction_for_python(stream: Stream) -> float:
    return fraction(stream)


def _random(stream: Any) -> Any:
    return (lambda stream: fraction(stream)) if stream.python_class is Stream else None


def _integers(stream: Any, n: Any) -> Any:
    def checked(stream: Any, n: Any) -> int:
        if not 1 <= n <= LARGEST_CHOICE:
            raise ValueError(BAD_CHOICE)
        return below(stream, int(n))

    return checked if stream.python_class is Stream else None


overload_method(StructType, "random", jit_options=INNER_OPTIONS, strict=False)(_random)
overload_method(StructType, "integers", jit_options=INNER_OPTIONS, strict=False)(_integers)
