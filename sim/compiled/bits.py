"""Sets of up to 64 things, as the bits of a number, and the lists that they become."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from sim.compiled.compress import put_chosen, put_places
from sim.compiled.flow import strides, unrolled
from sim.compiled.jit import compiled
from sim.compiled.lanes import LANE_BYTES, aligned, lanes
from sim.compiled.processor import HAS_AVX2, HAS_AVX512
from sim.compiled.structs import Row

# Lists hold 32-bit numbers, and are written this many at a time.
LIST_LANES = 16
HANDFUL = 6

# Gives 64 if no bit is set.
lowest_bit: Callable[[Any], int] = trailing_zeros


def new_list(length: int, dtype: Any) -> NDArray[Any]:
    """Room for a list. Its start lies well inside a page, as a write across two is very slow."""
    return aligned(np.zeros(length, dtype), 8 * LANE_BYTES)


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@compiled
def first_bits(n: int) -> int:
    """A bit for each of the first n of a list's 16 lanes."""
    return (1 << min(n, LIST_LANES)) - 1


@compiled
def list_bits(out: Row[Any], at: int, first: int, bits: int) -> int:
    """Write `first` + i for each set bit i of 16, from `out[at]` on, and return the new end.

    `out` holds 32-bit numbers, and up to 16 of them past the end may be overwritten.
    """
    if HAS_AVX2:
        put_places(out, at, first, bits)
        return at + int(count_bits(bits))
    while bits:
        out[at] = first + lowest_bit(bits)
        bits &= bits - 1
        at += 1
    return at


@compiled
def list_few_bits(out: Row[Any], at: int, first: int, bits: int) -> int:
    """Like `list_bits`, for 32 bits of which only a handful are set."""
    if HAS_AVX512:
        at = list_bits(out, at, first, bits & 0xFFFF)
        return list_bits(out, at, first + LIST_LANES, bits >> LIST_LANES)
    count = int(count_bits(bits))
    for done in strides(count, HANDFUL):
        for i in unrolled(HANDFUL):
            out[at + done + i] = first + lowest_bit(bits)
            bits &= bits - 1
    return at + count


@compiled
def list_chosen(out: Row[Any], at: int, row: Row[Any], first: int, bits: int) -> int:
    """Like `list_bits`, but write `row[first + i]`. All 16 from `first` on may be read."""
    if HAS_AVX2:
        put_chosen(out, at, lanes(row, first), bits)
        return at + int(count_bits(bits))
    while bits:
        out[at] = row[first + lowest_bit(bits)]
        bits &= bits - 1
        at += 1
    return at
