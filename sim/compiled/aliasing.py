"""Telling LLVM which memory cannot overlap, so that it keeps a struct's numbers in registers.

Otherwise every write to an array might have changed them, and they would all be read again.
"""

from typing import Any

from llvmlite import ir

# Arrays, the stack, and any numbers that an array also shows.
ANY_ARRAY = "any array"
START = ir.IntType(64)(0)


def mark(access: Any, memory: str) -> None:
    """Promise that a load or store never overlaps one that is marked with another name."""
    node = access.module.add_metadata
    kind = node([memory, node(["engine"]), START])
    access.set_metadata("tbaa", node([kind, kind, START]))


def mark_the_rest(function: Any) -> None:
    for block in function.blocks:
        for step in block.instructions:
            if step.opname in ("load", "store") and "tbaa" not in step.metadata:
                mark(step, ANY_ARRAY)
