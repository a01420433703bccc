"""Writing chosen lanes of 16 with no gaps between them, on processors with AVX2 or AVX-512."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from sim.compiled.lanes import INDEX, Lanes
from sim.compiled.processor import HAS_AVX512
from sim.compiled.structs import WORD

EIGHT, SIXTEEN = (ir.VectorType(INDEX, count) for count in (8, 16))


@intrinsic
def put_chosen(typing: Any, out: Any, at: Any, value: Lanes, bits: Any) -> Any:
    """Write the 32-bit lanes whose bits are set, from `out[at]` on."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        array, at, value, bits = args
        to = builder.gep(context.make_array(out)(context, builder, array).data, [at])

        def shuffle(first: int, places: Any) -> Any:
            half = builder.shuffle_vector(value, value, EIGHT(list(range(first, first + 8))))
            return _call(builder, "llvm.x86.avx2.permd", half, places)

        if HAS_AVX512:
            _write_compressed(builder, to, bits, value)
        else:
            _write_halves(builder, to, bits, shuffle)

    return types.void(out, types.int64, value, types.int64), generate


@intrinsic
def put_places(typing: Any, out: Any, at: Any, start: Any, bits: Any) -> Any:
    """Write `start` + i for each set bit i, from `out[at]` on."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> None:
        array, at, start, bits = args
        to = builder.gep(context.make_array(out)(context, builder, array).data, [at])

        def from_start(first: int, places: Any) -> Any:
            one = builder.insert_element(EIGHT(None), builder.add(start, INDEX(first)), INDEX(0))
            return builder.add(builder.shuffle_vector(one, one, places.type(None)), places)

        if HAS_AVX512:
            _write_compressed(builder, to, bits, from_start(0, SIXTEEN(list(range(16)))))
        else:
            _write_halves(builder, to, bits, from_start)

    return types.void(out, types.int64, types.int32, types.int64), generate


def _write_compressed(builder: Any, to: Any, bits: Any, value: Any) -> None:
    flags = builder.bitcast(builder.trunc(bits, ir.IntType(16)), ir.VectorType(ir.IntType(1), 16))
    chosen = _call(builder, "llvm.experimental.vector.compress.v16i32", value, flags, value)
    builder.store(chosen, builder.bitcast(to, SIXTEEN.as_pointer()), align=1)


def _write_halves(builder: Any, to: Any, bits: Any, lanes_at: Callable[[int, Any], Any]) -> None:
    """AVX2 cannot compress, so each byte of `bits` looks up the places of its set bits."""
    for first in (0, 8):
        byte = builder.and_(builder.lshr(bits, WORD(first)), WORD(0xFF))
        places = builder.load(builder.gep(_places_by_byte(builder.module), [WORD(0), byte]))
        builder.store(lanes_at(first, places), builder.bitcast(to, EIGHT.as_pointer()), align=1)
        to = builder.gep(to, [builder.ctpop(byte)])


def _places_by_byte(module: Any) -> Any:
    if "places_by_byte" not in module.globals:
        rows = [EIGHT(sorted(range(8), key=lambda i: ~byte >> i & 1)) for byte in range(256)]
        table = ir.ArrayType(EIGHT, len(rows))(rows)
        cgutils.global_constant(module, "places_by_byte", table, linkage="linkonce_odr")
    return module.globals["places_by_byte"]


def _call(builder: Any, name: str, value: Any, *others: Any) -> Any:
    kind = ir.FunctionType(value.type, [each.type for each in (value, *others)])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, [value, *others])
