"""Operations that are refused for the types that they act on, where numba differs from Python."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass

from sim.scripts.texts import TEXT

COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
ORDER_FREE = {len, bool, sorted, sum, min, max, set}
FUNCTIONS = (types.Function, types.Dispatcher, types.MakeFunctionLiteral, types.BoundFunction)
ARRAY_MEMBERS = frozenset(
    """T all any argmax argmin argsort astype clip copy cumprod cumsum dtype fill flat flatten item
    max mean min ndim nonzero prod ravel repeat reshape shape size sort std sum take transpose var
    """.split()  # noqa: SIM905
)
NO_ORDER = "A set has no order of its own. Put sorted() around it."

TypeOf = Callable[[Any], Any]


class RefusedOperationError(Exception):
    """A line that cannot be compiled to mean what it does in Python."""

    def __init__(self, line: int, advice: str) -> None:
        super().__init__(f"line {line}: {advice}")
        self.line, self.advice = line, advice


@register_pass(mutates_CFG=False, analysis_only=True)
class RefuseOperations(FunctionPass):  # type: ignore[misc]
    """The compiler pass that refuses those operations, once types are inferred."""

    _name = "refuse_operations"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        def type_of(variable: Any) -> Any:
            return bare(state.typemap[variable.name])

        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                for advice in _objections(step, type_of):
                    raise RefusedOperationError(step.loc.line, advice)
        return False


def bare(kind: Any) -> Any:
    """A type without its Optional, and for a number without its literal value."""
    kind = getattr(kind, "type", kind) if isinstance(kind, types.Optional) else kind
    return types.unliteral(kind) if isinstance(kind, types.Number | types.Boolean) else kind


def item_type(kind: Any) -> Any:
    """The type of an array's or a list's items, or a number's own."""
    return bare(kind.dtype) if isinstance(kind, types.Array | types.Container) else kind


def _objections(step: Any, type_of: TypeOf) -> Iterator[str]:
    """For each thing that is refused in one assignment, advice on what to write instead."""
    value, made = step.value, item_type(type_of(step.target))
    is_wrapping = getattr(made, "instance_type", None) == types.uint64  # np.uint64 itself
    if is_wrapping or made == types.float32 or isinstance(made, types.Complex):
        yield "Numbers here are whole and below 2**63, or 64-bit fractions. Use int or float."
    match value.op if isinstance(value, ir.Expr) else None:
        case "binop" | "inplace_binop":
            yield from _objections_to_operator(value.fn, type_of(value.lhs), type_of(value.rhs))
        case "unary" if value.fn is operator.invert and type_of(value.value) == types.boolean:
            yield "~True is -2. For the opposite of a condition, write not."
        case "unary" if value.fn is operator.neg and not getattr(made, "signed", True):
            yield "This number cannot be negative. Put int() around it."
        case "getiter" | "exhaust_iter" if isinstance(type_of(value.value), types.Set):
            yield NO_ORDER
        case "getattr":
            yield from _objections_to_member(type_of(value.value), value.attr)
        case "call":
            given = [*value.args, *dict(value.kws).values()]
            yield from _objections_to_call(type_of(value.func), list(map(type_of, given)))


def _objections_to_operator(function: Any, left: Any, right: Any) -> Iterator[str]:
    if function in (operator.is_, operator.is_not):
        if types.none not in (left, right) and not left == right == types.boolean:
            yield "`is` can test only for None. Compare numbers with ==; for piles, their seats."
    elif function in COMPARISONS and not (_is_value(left) and _is_value(right)):
        if "Chosen" in str(left):
            yield "Compare the move's kind, as in move.kind == game.PASS."
        yield "Only numbers, texts and lists of them can be compared. Put list() around a pile."


def _is_value(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(_is_value(bare(each)) for each in kind)
    if isinstance(kind, types.Array | types.Container):
        return _is_value(item_type(kind))
    plain = (types.Number, types.Boolean, types.NoneType, types.EnumMember)
    return isinstance(kind, plain) or types.unliteral(kind) in (TEXT, types.unicode_type)


def _objections_to_member(owner: Any, name: str) -> Iterator[str]:
    if isinstance(owner, types.Array) and name not in ARRAY_MEMBERS:
        yield f"An array's {name} cannot be used here. Use a loop."
    if isinstance(owner, types.Set) and name == "pop":
        yield NO_ORDER


def _objections_to_call(callee: Any, given: list[Any]) -> Iterator[str]:
    if isinstance(callee, types.Dispatcher):  # the designer's own, which is checked in its turn
        return
    function = getattr(callee, "typing_key", None)
    if any(isinstance(each, FUNCTIONS) and not _is_type(each) for each in given):
        yield "A function cannot be passed on, as to key=. Sort pairs, as in (rank, card)."
    is_ours = str(getattr(function, "__module__", "")).startswith("sim.scripts")
    is_set_method = isinstance(getattr(callee, "this", None), types.Set)
    has_set = any(isinstance(each, types.Set) for each in given)
    if has_set and not (function in ORDER_FREE or is_set_method or is_ours):
        yield NO_ORDER


def _is_type(kind: Any) -> bool:
    return getattr(kind, "typing_key", None) in (int, float, bool)
