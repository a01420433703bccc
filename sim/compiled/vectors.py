"""SIMD operations on rows of WIDTH floats, for the learner's network.

Each step is one that IEEE 754 defines to the last bit, and they are never fused or reordered. So
every processor gives the same numbers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

WIDTH = 32
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    """numba's type for a SIMD vector of WIDTH floats."""


VECTOR = VectorType("Vector")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells numba to hold a `VectorType` as one LLVM vector."""

    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        super().__init__(manager, vector_type, FLOATS)


def _pointer(context: Any, builder: Any, grid_type: Any, grid: Any, number: Any) -> Any:
    data = context.make_array(grid_type)(context, builder, grid).data
    return builder.gep(builder.bitcast(data, FLOATS.as_pointer()), [number])


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(FLOATS(None), number, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, WIDTH)(None))


@intrinsic
def row(typing: Any, grid: Any, number: Any) -> Any:
    """One row of a float32 grid that is WIDTH wide."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, grid, *args), align=4)

    return VECTOR(grid, types.int64), generate


@intrinsic
def set_row(typing: Any, grid: Any, number: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, grid, *args[:2]), align=4)

    return types.void(grid, types.int64, VECTOR), generate


@intrinsic
def where_positive(typing: Any, test: Any, vector: Any) -> Any:
    """The vector, with 0 wherever `test` is not above 0."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        is_positive = builder.fcmp_ordered(">", args[0], FLOATS(None))
        return builder.select(is_positive, args[1], FLOATS(None))

    return VECTOR(VECTOR, VECTOR), generate


@intrinsic
def raised(typing: Any, vector: Any, bits: Any, floor: Any) -> Any:
    """The vector, with no less than `floor` in the places that the lowest WIDTH bits name."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        named = builder.trunc(args[1], ir.IntType(WIDTH))
        floors = _spread(builder, args[2])
        is_low = builder.fcmp_ordered("<", args[0], floors)
        chosen = builder.and_(builder.bitcast(named, is_low.type), is_low)
        return builder.select(chosen, floors, args[0])

    return VECTOR(VECTOR, types.int64, types.float32), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum, by adding one half to the other until one number is left."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        (sums,) = args
        while (half := sums.type.count // 2) > 0:
            halves = (ir.VectorType(INDEX, half)([*range(at, at + half)]) for at in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in halves))
        return builder.extract_element(sums, INDEX(0))

    return types.float32(VECTOR), generate


def _define(operation: Any, build: Callable[[Any, Any, Any], Any]) -> None:
    """Define an operator for a vector, with another vector or one number on its right."""

    @infer_global(operation)
    class VectorOperator(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            if args[0] == VECTOR:
                return signature(VECTOR, VECTOR, VECTOR if args[1] == VECTOR else types.float32)
            return None

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        left, right = args
        return build(builder, left, right if right.type == FLOATS else _spread(builder, right))

    for other in (VectorType, types.float32):
        lower_builtin(operation, VectorType, other)(generate)


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
