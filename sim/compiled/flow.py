"""Loops and choices that tell the compiler what to expect."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, ir_utils, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir import Branch, Expr, Jump
from numba.extending import lower_builtin, models, register_model, type_callable

WORD, FLAG = ir.IntType(64), ir.IntType(1)


def strides(stop: int, step: int) -> Iterator[int]:
    """Like `range(0, stop, step)`, for a loop that nearly always runs once. It gives 0 in any case.

    The first round is compiled as straight code, so a small deck pays little for the large ones.
    """
    return iter(range(0, max(stop, 1), step))


def unrolled(rounds: int) -> Iterator[int]:
    """Like `range` of a constant, with each round compiled as straight code."""
    return iter(range(rounds))


def either(condition: Any, if_true: int, if_false: int) -> int:
    """One of two numbers, without a branch: for conditions that the processor cannot guess."""
    return if_true if condition else if_false


@register_pass(mutates_CFG=True, analysis_only=False)
class PeelLoops(FunctionPass):  # type: ignore[misc]
    """Puts copies of a loop's body before it. LLVM then folds the counter of each copy away."""

    _name = "peel_loops"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        loops = compute_cfg_from_blocks(function.blocks).loops()
        inner_first = sorted(loops, key=lambda head: len(loops[head].body))
        heads = [head for head in inner_first for _ in range(_rounds_to_peel(function, head))]
        for head in heads:
            _peel(function.blocks, compute_cfg_from_blocks(function.blocks).loops()[head])
        function._definitions = ir_utils.build_definitions(function.blocks)
        return bool(heads)


def _rounds_to_peel(function: Any, head: int) -> int:
    def defined(name: Any) -> Any:
        return ir_utils.guard(ir_utils.get_definition, function, name)

    for step in function.blocks[head].find_exprs("iternext"):
        match defined(defined(step.value).value):
            case Expr(op="call") as call:
                maker = getattr(defined(call.func), "value", None)
                return int(defined(call.args[0]).value if maker is unrolled else maker is strides)
    return 0


def _peel(blocks: dict[int, Any], loop: Any) -> None:
    copies = {label: max(blocks) + 1 + n for n, label in enumerate(sorted(loop.body))}
    within_copy = {old: new for old, new in copies.items() if old != loop.header}
    for old, new in copies.items():
        blocks[new] = blocks[old].copy()
        blocks[new].body = deepcopy(blocks[old].body)
        _redirect(blocks[new].terminator, within_copy)
    for entry in loop.entries:
        _redirect(blocks[entry].terminator, {loop.header: copies[loop.header]})


def _redirect(end: Any, labels: dict[int, int]) -> None:
    if isinstance(end, Jump):
        end.target = labels.get(end.target, end.target)
    elif isinstance(end, Branch):
        end.truebr, end.falsebr = (labels.get(to, to) for to in (end.truebr, end.falsebr))


class _Strides(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Strides", types.int64)


@register_model(_Strides)
class _StridesModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, strides_type: _Strides) -> None:
        members = [
            ("at", types.EphemeralPointer(types.int64)),
            ("stop", types.int64),
            ("step", types.int64),
        ]
        super().__init__(manager, strides_type, members)


type_callable(strides)(lambda _: lambda stop, step: _Strides())
type_callable(unrolled)(lambda _: lambda rounds: _Strides())
type_callable(either)(lambda _: lambda condition, if_true, if_false: types.int64)


@lower_builtin(strides, types.Integer, types.Integer)
@lower_builtin(unrolled, types.Integer)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    loop = context.make_helper(builder, signature.return_type)
    loop.stop, loop.step, *_ = *_words(context, builder, signature, args), WORD(1)
    loop.at = cgutils.alloca_once_value(builder, WORD(0))
    return loop._getvalue()


@lower_builtin("iternext", _Strides)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _go_on(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    loop = context.make_helper(builder, signature.args[0], args[0])
    at = builder.load(loop.at)
    builder.store(builder.add(at, loop.step, flags=["nuw", "nsw"]), loop.at)
    goes_on = builder.or_(
        builder.icmp_signed("==", at, WORD(0)), builder.icmp_signed("<", at, loop.stop)
    )
    expect = builder.module.declare_intrinsic(
        "llvm.expect", [FLAG], ir.FunctionType(FLAG, [FLAG, FLAG])
    )
    # The usual rounds have been peeled off, so what is left of the loop is kept out of the way.
    result.set_valid(builder.call(expect, [goes_on, FLAG(0)]))
    result.yield_(at)


@lower_builtin(either, types.Any, types.Any, types.Any)
def _select(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    condition, if_true, if_false = _words(context, builder, signature, args)
    chosen = builder.select(builder.icmp_signed("!=", condition, WORD(0)), if_true, if_false)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _words(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The arguments as 64-bit integers."""
    typed = zip(args, signature.args, strict=True)
    return [context.cast(builder, value, kind, types.int64) for value, kind in typed]
