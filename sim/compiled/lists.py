"""Turning sets of bits into lists of 32-bit numbers, without a branch for each bit.

Lists are written LIST_LANES at a time, so that many places past the end may be overwritten.
"""

from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic
from numpy.typing import NDArray

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import LANE_BYTES, Lanes, aligned, first_lanes, lanes, put, spread
from sim.compiled.structs import WORD, Row

# Results are the same with any vector instructions. Unlike llvmlite, numba heeds NUMBA_ENABLE_AVX.
FEATURES = (
    get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)
HAS_AVX2, HAS_AVX512 = (feature in FEATURES.split(",") for feature in ("+avx2", "+avx512f"))

LIST_LANES = 16 if HAS_AVX512 else 8
ALL_LANES = (1 << LIST_LANES) - 1
PARTS_OF_16 = 16 // LIST_LANES
NUMBERS = Lanes(types.uint32, LIST_LANES)


def new_list(length: int, dtype: Any) -> NDArray[Any]:
    """Room for a list. Its start lies well inside a page, as a write across two is very slow."""
    return aligned(np.zeros(length, dtype), 8 * LANE_BYTES)


@compiled
def list_bits(out: Row[Any], at: int, first: int, bits: int) -> int:
    """Write `first` + i for each set bit i of 16, from `out[at]` on, and return the new end."""
    for part in range(PARTS_OF_16):
        some = signed(bits) >> part * LIST_LANES & ALL_LANES
        put(out, at, places_of_bits(some) + (first + part * LIST_LANES))
        at += count_bits(some)
    return at


@compiled
def list_chosen(out: Row[Any], at: int, row: Row[Any], first: int, bits: int) -> int:
    """Like `list_bits`, but write `row[first + i]`. All 16 from `first` on may be read."""
    for part in range(PARTS_OF_16):
        some = signed(bits) >> part * LIST_LANES & ALL_LANES
        at = list_chosen_lanes(out, at, row, first + part * LIST_LANES, some)
    return at


@compiled
def list_chosen_lanes(out: Row[Any], at: int, row: Row[Any], first: int, bits: int) -> int:
    """Like `list_chosen`, for LIST_LANES bits."""
    if HAS_AVX2:
        put(out, at, _chosen(list_lanes(row, first), bits))
        return at + int(count_bits(bits))
    while bits:
        out[at] = row[first + lowest_bit(bits)]
        bits &= bits - 1
        at += 1
    return at


@compiled
def first_bits(n: int) -> int:
    """A bit for each of the first n lanes."""
    return (1 << min(n, LIST_LANES)) - 1


@compiled
def list_lanes(row: Row[Any], at: int) -> Any:
    """The LIST_LANES numbers of a row that begin at index `at`."""
    return first_lanes(lanes(row, at), LIST_LANES)


@intrinsic
def same_lanes(typing: Any, number: Any) -> Any:
    """LIST_LANES copies of one number."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return spread(context, builder, args[0], types.int64, NUMBERS)

    return NUMBERS(types.int64), generate


@intrinsic
def places_of_bits(typing: Any, bits: Any) -> Any:
    """Lanes that begin with the places of the set bits."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if HAS_AVX512:
            return _compress(builder, NUMBERS.vector(list(range(LIST_LANES))), args[0])
        return _look_up_places(builder, args[0])

    return NUMBERS(types.int64), generate


@intrinsic
def _chosen(typing: Any, value: Lanes, bits: Any) -> Any:
    """The 32-bit lanes whose bits are set, moved to the front."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if HAS_AVX512:
            return _compress(builder, *args)
        return _call(builder, "llvm.x86.avx2.permd", args[0], _look_up_places(builder, args[1]))

    return value(value, types.int64), generate


def _compress(builder: Any, value: Any, bits: Any) -> Any:
    flags_type = ir.VectorType(ir.IntType(1), LIST_LANES)
    flags = builder.bitcast(builder.trunc(bits, ir.IntType(LIST_LANES)), flags_type)
    return _call(builder, "llvm.experimental.vector.compress.v16i32", value, flags, value)


def _look_up_places(builder: Any, byte: Any) -> Any:
    module, name = builder.module, "places_by_byte"
    if name not in module.globals:
        cgutils.global_constant(module, name, _places_by_byte(), linkage="linkonce_odr")
    return builder.load(builder.gep(module.globals[name], [WORD(0), byte]))


@cache
def _places_by_byte() -> Any:
    """For each byte, the places of its set bits and then of the others."""
    orders = (sorted(range(8), key=lambda i: ~bits >> i & 1) for bits in range(256))
    rows = [NUMBERS.vector(order) for order in orders]
    return ir.ArrayType(NUMBERS.vector, len(rows))(rows)


def _call(builder: Any, name: str, value: Any, *others: Any) -> Any:
    kind = ir.FunctionType(value.type, [each.type for each in (value, *others)])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, [value, *others])
