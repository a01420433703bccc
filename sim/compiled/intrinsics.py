"""Machine-level operations that numba lacks, such as counting bits and calling an address."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

# Gives 64 if no bit is set.
lowest_bit: Callable[[Any], int] = trailing_zeros


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@intrinsic
def highest_bit(typing: Any, bits: Any) -> Any:
    """The place of the highest set bit. Some bit must be set."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.xor(builder.ctlz(args[0], cgutils.true_bit), args[0].type(63))

    return types.int64(types.int64), generate


@intrinsic
def either(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """One of two numbers, without a branch: for conditions that the processor cannot guess."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def address_of(dispatcher: Any, argument_types: tuple[Any, ...]) -> int:
    """Compile a function that returns an integer, and give its address for `call`."""
    dispatcher.compile(types.int64(*argument_types))
    result = dispatcher.overloads[argument_types]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@intrinsic
def call(typing: Any, address: Any, arguments: Any) -> Any:
    """Call the function at an address from `address_of`. Its exceptions pass on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(types.int64, arguments.types)
        function = builder.inttoptr(args[0], function_type.as_pointer())
        values = cgutils.unpack_tuple(builder, args[1])
        status, result = convention.call_function(
            builder, function, types.int64, arguments.types, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(address, arguments), generate


@intrinsic
def call_python(typing: Any, address: Any) -> Any:
    """Call a ctypes callback that takes and gives nothing."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])

    return types.void(address), generate
