"""SIMD operations on whole numbers.

A `Lanes` value is up to 64 bytes of an array, held in registers. Arithmetic and `least` work lane
by lane, with another value or a plain number; a comparison gives one bit for each lane. LLVM turns
these into whatever vector instructions the processor has. Nothing here checks bounds, so arrays
are made with `padded` lengths.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from sim.compiled.jit import compiled
from sim.compiled.structs import WORD

LANE_BYTES = 64
INDEX = ir.IntType(32)


def padded(length: int, lanes: int) -> int:
    """The length rounded up to whole values of so many lanes."""
    return max(1, -(-length // lanes)) * lanes


@compiled
def strides(stop: int, step: int) -> range:
    """Like `range(0, stop, step)`, but it yields 0 even if `stop` is 0, which saves a branch."""
    return range(0, max(stop, 1), step)


def aligned(array: NDArray[Any], to: int = LANE_BYTES) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no `lanes` of it straddles two."""
    memory = np.empty(array.nbytes + to, np.uint8)
    start = -memory.ctypes.data % to
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def zeros_with_room(shape: tuple[int, ...], dtype: type[np.integer[Any]]) -> NDArray[Any]:
    """An array with spare memory after it, so that `lanes` can be read from any of its places."""
    size = math.prod(shape)
    return np.zeros(size + LANE_BYTES, dtype)[:size].reshape(shape)


class Lanes(types.Type):  # type: ignore[misc]
    """numba's type for a SIMD vector of whole numbers."""

    def __init__(self, dtype: Any, count: int | None = None) -> None:
        self.dtype = dtype
        self.count = count or LANE_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Lanes({dtype}, {self.count})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.dtype.bitwidth), self.count)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells numba to hold `Lanes` as one LLVM vector."""

    def __init__(self, manager: Any, lanes_type: Lanes) -> None:
        super().__init__(manager, lanes_type, lanes_type.vector)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any, to: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), to.as_pointer())


def spread(context: Any, builder: Any, value: Any, value_type: Any, like: Lanes) -> Any:
    """Code for lanes that all hold one number, unless `value` is lanes already."""
    if isinstance(value_type, Lanes):
        return value
    number = context.cast(builder, value, value_type, like.dtype)
    first = builder.insert_element(like.vector(None), number, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, like.count)(None))


@intrinsic
def lanes(typing: Any, array: Any, at: Any) -> Any:
    """The 64 bytes of a row that begin at index `at`."""
    result = Lanes(array.dtype)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(
            _pointer(context, builder, array, args[0], args[1], result.vector), align=1
        )

    return result(array, types.int64), generate


@intrinsic(prefer_literal=True)
def first_lanes(typing: Any, value: Lanes, count: Any) -> Any:
    """The first `count` lanes of a value. `count` must be a constant."""
    fewer, places = Lanes(value.dtype, count.literal_value), list(range(count.literal_value))

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.shuffle_vector(args[0], args[0], ir.VectorType(INDEX, len(places))(places))

    return fewer(value, count), generate


@intrinsic
def put(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """Write lanes at index `at`, or 64 bytes of one number over and over."""
    like = value if isinstance(value, Lanes) else Lanes(array.dtype)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, args[0], args[1], like.vector)
        builder.store(spread(context, builder, args[2], value, like), pointer, align=1)

    return types.void(array, types.int64, value), generate


@intrinsic
def add_to(typing: Any, totals: Any, at: Any, value: Lanes) -> Any:
    """Add each lane to a row of wider numbers, from index `at` on."""
    wide = ir.VectorType(ir.IntType(totals.dtype.bitwidth), value.count)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = _pointer(context, builder, totals, args[0], args[1], wide)
        total = builder.add(builder.load(pointer, align=1), builder.sext(args[2], wide))
        builder.store(total, pointer, align=1)

    return types.void(totals, types.int64, value), generate


@intrinsic
def least(typing: Any, left: Lanes, right: Any) -> Any:
    """The smaller number in each lane."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        other = spread(context, builder, args[1], right, left)
        return builder.select(builder.icmp_signed("<", args[0], other), args[0], other)

    return left(left, right), generate


@intrinsic
def pick(typing: Any, value: Lanes, places: Lanes) -> Any:
    """Like numpy's `value[places]`."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        picked = value.vector(None)
        for lane in map(INDEX, range(value.count)):
            number = builder.extract_element(args[0], builder.extract_element(args[1], lane))
            picked = builder.insert_element(picked, number, lane)
        return picked

    return value(value, places), generate


@intrinsic
def as_bytes(typing: Any, value: Lanes) -> Any:
    """The same numbers, which must fit, in a byte each."""
    narrow = Lanes(types.int8, value.count)
    return narrow(value), lambda context, builder, _, args: builder.trunc(args[0], narrow.vector)


@intrinsic
def as_words(typing: Any, value: Lanes) -> Any:
    """The same bytes, as eight 64-bit numbers."""
    words = Lanes(types.int64)
    return words(value), lambda context, builder, _, args: builder.bitcast(args[0], words.vector)


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start fetching a place in a row that will soon be written."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, args[0], args[1], ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, INDEX, INDEX, INDEX])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [pointer, INDEX(1), INDEX(3), INDEX(1)])

    return types.void(array, types.int64), generate


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


def _define(operation: Any, build: Callable[[Any, Any, Any], Any], gives_bits: bool) -> None:
    """Define an operator for lanes, with other lanes or one number on its right."""

    @infer_global(operation)
    class LanesOperator(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            if isinstance(args[0], Lanes):
                return signature(types.int64 if gives_bits else args[0], *args)
            return None

    def generate(context: Any, builder: Any, types_: Any, args: Any) -> Any:
        left, right = types_.args
        result = build(builder, args[0], spread(context, builder, args[1], right, left))
        return _bits(builder, result) if gives_bits else result

    for other in (Lanes, types.Integer):
        lower_builtin(operation, Lanes, other)(generate)


_define(operator.add, ir.IRBuilder.add, gives_bits=False)
_define(operator.sub, ir.IRBuilder.sub, gives_bits=False)
_define(operator.mul, ir.IRBuilder.mul, gives_bits=False)
_define(operator.and_, ir.IRBuilder.and_, gives_bits=False)
_define(operator.rshift, ir.IRBuilder.lshr, gives_bits=False)
_define(operator.eq, lambda builder, a, b: builder.icmp_signed("==", a, b), gives_bits=True)
_define(operator.gt, lambda builder, a, b: builder.icmp_signed(">", a, b), gives_bits=True)
_define(operator.ne, lambda builder, a, b: builder.icmp_signed("!=", a, b), gives_bits=True)
