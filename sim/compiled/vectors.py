"""SIMD operations on rows of WIDTH floats, for the learner's network.

Each step is one that IEEE 754 defines to the last bit, and they are never fused or reordered. So
every processor gives the same numbers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

WIDTH = 64
HALF = WIDTH // 2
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
    """The vector, with no less than `floor` in the places that the bits name."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        floors = _spread(builder, args[2])
        is_low = builder.fcmp_ordered("<", args[0], floors)
        chosen = builder.and_(builder.bitcast(args[1], is_low.type), is_low)
        return builder.select(chosen, floors, args[0])

    return VECTOR(VECTOR, types.int64, types.float32), generate


@intrinsic
def square_root(typing: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        return builder.call(root, args)

    return VECTOR(VECTOR), generate


@intrinsic
def by_half(typing: Any, first: Any, second: Any) -> Any:
    """A vector with one number all through its first half, and another through its second."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        places = ir.VectorType(INDEX, WIDTH)([0] * HALF + [WIDTH] * HALF)
        return builder.shuffle_vector(*(_spread(builder, each) for each in args), places)

    return VECTOR(types.float32, types.float32), generate


@intrinsic
def half_totals(typing: Any, vector: Any) -> Any:
    """The sum of each half, by folding it in two until one number is left."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        totals = []
        for sums in _halves(builder, args[0]):
            while sums.type.count > 1:
                sums = builder.fadd(*_halves(builder, sums))
            totals.append(builder.extract_element(sums, INDEX(0)))
        return context.make_tuple(builder, signature.return_type, totals)

    return types.UniTuple(types.float32, 2)(VECTOR), generate


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    places = (ir.VectorType(INDEX, half)([*range(at, at + half)]) for at in (0, half))
    return [builder.shuffle_vector(vector, vector, each) for each in places]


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
_define(operator.truediv, ir.IRBuilder.fdiv)
