"""Sets of up to 64 things, as the bits of a number, and the lists that they become."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from sim.compiled.jit import compiled
from sim.compiled.lanes import LANE_BYTES, Lanes, aligned, counting, lanes, put
from sim.compiled.structs import Row

# Lists hold 32-bit numbers, and are written this many at a time.
LIST_LANES = 16

# Gives 64 if no bit is set.
lowest_bit: Callable[[Any], int] = trailing_zeros


def _has_avx512() -> bool:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = llvmlite.binding.get_host_cpu_features().flatten()
    return "+avx512f" in features


HAS_AVX512 = _has_avx512()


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


@intrinsic
def _compress(typing: Any, value: Lanes, bits: Any) -> Any:
    """The 32-bit lanes whose bits are set, moved to the front."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        flags_type = ir.VectorType(ir.IntType(1), value.count)
        flags = builder.bitcast(builder.trunc(args[1], ir.IntType(value.count)), flags_type)
        compress = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(value.vector, [value.vector, flags_type, value.vector]),
            "llvm.experimental.vector.compress.v16i32",
        )
        return builder.call(compress, [args[0], flags, args[0]])

    return value(value, types.int64), generate


@compiled
def list_bits(out: Row[Any], at: int, first: int, bits: int) -> int:
    """Write `first` + i for each set bit i of 16, from `out[at]` on, and return the new end.

    `out` holds 32-bit numbers, and up to 16 of them past the end may be overwritten.
    """
    if HAS_AVX512:
        put(out, at, _compress(counting(out, first), bits))
        return at + int(count_bits(bits))
    while bits:
        out[at] = first + lowest_bit(bits)
        bits &= bits - 1
        at += 1
    return at


@compiled
def list_chosen(out: Row[Any], at: int, row: Row[Any], first: int, bits: int) -> int:
    """Like `list_bits`, but write `row[first + i]`. All 16 from `first` on may be read."""
    if HAS_AVX512:
        put(out, at, _compress(lanes(row, first), bits))
        return at + int(count_bits(bits))
    while bits:
        out[at] = row[first + lowest_bit(bits)]
        bits &= bits - 1
        at += 1
    return at
