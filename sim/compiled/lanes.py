"""Work on many numbers at once, and on bits.

A `Lanes` value is 64 bytes of an array, held in registers. `+`, `-`, `&` and `least` work lane
by lane, with another value or a plain number; `>` gives one bit for each lane. LLVM turns these
into whatever vector instructions the processor has. Nothing here checks bounds, so arrays are
made with `padded` lengths.
"""

import operator
from collections.abc import Callable
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from sim.compiled.jit import compiled
from sim.compiled.structs import WORD, Row

LANE_BYTES = 64
INDEX = ir.IntType(32)

lowest_bit: Callable[[Any], int] = trailing_zeros


def padded(length: int, lanes: int) -> int:
    """The length rounded up to whole values of so many lanes."""
    return max(1, -(-length // lanes)) * lanes


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no `lanes` of it straddles two."""
    memory = np.empty(array.nbytes + LANE_BYTES, np.uint8)
    start = -memory.ctypes.data % LANE_BYTES
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.count = LANE_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.dtype.bitwidth), self.count)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: Lanes) -> None:
        super().__init__(manager, lanes_type, lanes_type.vector)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any, to: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), to.as_pointer())


def _spread(context: Any, builder: Any, value: Any, value_type: Any, like: Lanes) -> Any:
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


@intrinsic
def put(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """Write 64 bytes at index `at`: lanes, or one number over and over."""
    like = Lanes(array.dtype)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, args[0], args[1], like.vector)
        builder.store(_spread(context, builder, args[2], value, like), pointer, align=1)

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
        other = _spread(context, builder, args[1], right, left)
        return builder.select(builder.icmp_signed("<", args[0], other), args[0], other)

    return left(left, right), generate


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


def _define(operation: Any, build: Callable[[Any, Any, Any], Any], gives_bits: bool) -> None:
    @infer_global(operation)
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            if isinstance(args[0], Lanes):
                return signature(types.int64 if gives_bits else args[0], *args)
            return None

    def generate(context: Any, builder: Any, types_: Any, args: Any) -> Any:
        left, right = types_.args
        result = build(builder, args[0], _spread(context, builder, args[1], right, left))
        return _bits(builder, result) if gives_bits else result

    for other in (Lanes, types.Integer):
        lower_builtin(operation, Lanes, other)(generate)


_define(operator.add, ir.IRBuilder.add, gives_bits=False)
_define(operator.sub, ir.IRBuilder.sub, gives_bits=False)
_define(operator.mul, ir.IRBuilder.mul, gives_bits=False)
_define(operator.and_, ir.IRBuilder.and_, gives_bits=False)
_define(operator.gt, lambda builder, a, b: builder.icmp_signed(">", a, b), gives_bits=True)
_define(operator.ne, lambda builder, a, b: builder.icmp_signed("!=", a, b), gives_bits=True)


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@intrinsic
def _positions(typing: Any, out: Any, first: Any) -> Any:
    """Lanes of the kind that `out` holds, counting up from `first`."""
    like = Lanes(out.dtype)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        start = _spread(context, builder, args[1], types.int64, like)
        return builder.add(start, like.vector(list(range(like.count))))

    return like(out, types.int64), generate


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


def _has_avx512() -> bool:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = llvmlite.binding.get_host_cpu_features().flatten()
    return "+avx512f" in features


HAS_AVX512 = _has_avx512()


@compiled
def list_bits(out: Row[Any], at: int, first: int, bits: int) -> int:
    """Write `first` + i for each set bit i of 16, from `out[at]` on, and return the new end.

    `out` holds 32-bit numbers, and up to 16 of them past the end may be overwritten.
    """
    if HAS_AVX512:
        put(out, at, _compress(_positions(out, first), bits))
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
