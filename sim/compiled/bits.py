"""Sets of up to 64 things, as the bits of a number."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

# Gives 64 if no bit is set.
lowest_bit: Callable[[Any], int] = trailing_zeros


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate
