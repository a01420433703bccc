"""The checks that run beside each operation of a designer's code.

Where a machine's arithmetic would give another result than Python's, they raise an error.
Those on single numbers are written as machine instructions, which take no time to compile.
"""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils, ir, types
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from sim.compiled.structs import WORD
from sim.scripts import arithmetic
from sim.scripts.arithmetic import FRACTION, LARGEST_EXACT, NOT_TRUTH, TOO_LARGE, UNDEFINED
from sim.scripts.guards import MistakeError, UnlikePythonError
from sim.scripts.operations import bare, item_type

NUMBER_TYPES = types.Number | types.Boolean
WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
TO_WHOLE = {int, round, math.floor, math.ceil, math.trunc}
SUMS = {sum, np.sum, np.cumsum, "array.sum", "array.cumsum"}
PRODUCTS = {np.prod, np.cumprod, "array.prod", "array.cumprod"}
UFUNCS = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.power: operator.pow,
}


class Value(NamedTuple):
    """A value in the machine code, and its type."""

    code: Any
    type: Any


class CheckedLower(Lower):  # type: ignore[misc]
    """Generates a function's machine code, with checks around its operations."""

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.Assign) and isinstance(step.value, ir.Var):
            self._check_conversion(step.value, self.typeof(step.target.name))
        elif isinstance(step, ir.SetItem | ir.StaticSetItem):
            index = step.index if isinstance(step, ir.SetItem) else step.index_var
            self._check_index(step.target, index)
            self._check_store(step.value, bare(self.typeof(step.target.name)))
        super().lower_inst(step)

    def lower_expr(self, result_type: Any, expr: Any) -> Any:
        match expr.op:
            case "binop" | "inplace_binop":
                return self._operator(result_type, expr)
            case "call":
                return self._call(result_type, expr)
            case "unary" if expr.fn is operator.neg:
                self._check_negation(expr.value)
            case "getitem" | "static_getitem":
                self._check_index(expr.value, expr.index_var if "static" in expr.op else expr.index)
            case "cast":
                self._check_conversion(expr.value, result_type)
            case "build_list" | "build_set":
                for item in expr.items:
                    self._check_conversion(item, item_type(result_type))
        return super().lower_expr(result_type, expr)

    def _operator(self, result_type: Any, expr: Any) -> Any:
        signature, operands = self.fndesc.calltypes[expr], [expr.lhs, expr.rhs]
        function = expr.immutable_fn if expr.op == "inplace_binop" else expr.fn
        made = bare(signature.return_type)
        for operand, taken in zip(operands, signature.args, strict=True):
            self._check_conversion(operand, taken)
        if isinstance(made, types.Array):
            self._check_items(function, operands, made)
            if expr.op == "inplace_binop":
                return self._instead(arithmetic.in_place(function), operands, made, result_type)
        elif isinstance(made, types.List) and function is operator.add:
            for operand in operands:
                self._check_store(operand, made)
        elif isinstance(made, types.Integer):
            self._check_whole_result(function, operands)
        elif isinstance(made, types.Float) and function is operator.pow:
            return self._instead(arithmetic.power, operands, made, result_type)
        elif function is operator.truediv:
            for operand in operands:
                self._check_conversion(operand, types.float64)
        result = super().lower_expr(result_type, expr)
        if result_type == types.uint64:  # which is what numba makes of two small unsigned numbers
            self._need(self.builder.icmp_signed(">=", result, WORD(0)), TOO_LARGE)
        return result

    def _call(self, result_type: Any, expr: Any) -> Any:
        callee, signature = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        function, made = getattr(callee, "typing_key", None), bare(signature.return_type)
        given = list(expr.args)
        if isinstance(callee, types.BoundFunction):
            given.insert(0, expr.func)
        if function is round and len(given) == 2 and isinstance(made, types.Float):
            return self._instead(arithmetic.round_to, given, made, result_type)
        if function is pow and len(given) == 2 and isinstance(made, types.Float):
            return self._instead(arithmetic.power, given, made, result_type)
        for argument, taken in zip(expr.args, signature.args, strict=False):
            self._check_conversion(argument, taken)
        self._check_arguments(function, given, made)
        result = super().lower_expr(result_type, expr)
        if function in (np.empty, np.empty_like):
            self._run(arithmetic.clear, [Value(result, result_type)])
        elif getattr(function, "__module__", None) == "math" and result_type == types.float64:
            is_finite = [self._is_finite(self._load(each, types.float64)) for each in given]
            is_defined = self.builder.or_(self._is_finite(result), self._not_all(is_finite))
            self._need(is_defined, UNDEFINED, MistakeError)
        return result

    def _check_arguments(self, function: Any, given: Sequence[Any], made: Any) -> None:
        is_whole = isinstance(item_type(made), types.Integer)
        first = self._type(given[0]) if given else None
        if function in TO_WHOLE and isinstance(first, types.Float) and is_whole:
            self._need(self._is_finite(self._load(given[0], types.float64), 2.0**63), TOO_LARGE)
        elif function is abs:
            self._check_negation(given[0])
        elif function in (pow, divmod) and isinstance(first, types.Integer) and len(given) == 2:
            if isinstance(self._type(given[1]), types.Integer):
                self._check_whole_result(operator.pow if function is pow else operator.mod, given)
        elif function in UFUNCS:
            self._check_items(UFUNCS[function], given[:2], made)
        elif function in SUMS and is_whole and item_type(first) == types.int64:
            if first != types.int64:
                self._run(arithmetic.check_sum, [self._value(given[0])])
        elif function in PRODUCTS and is_whole:
            self._run(arithmetic.check_product, [self._value(given[0])])
        elif function in (np.take, "array.take"):
            self._check_index(given[0], given[1])
        elif function in ("array.fill", "list.extend"):
            self._check_store(given[1], first)
        elif function in (min, max) and len(given) > 1:
            for each in given:
                self._check_conversion(each, made)

    def _check_whole_result(self, function: Any, operands: Sequence[Any]) -> None:
        builder = self.builder
        left, right = (self._load(each, types.int64) for each in operands)
        if function in WITH_OVERFLOW:
            outcome = getattr(builder, f"{WITH_OVERFLOW[function]}_with_overflow")(left, right)
            self._need(builder.not_(builder.extract_value(outcome, 1)), TOO_LARGE)
        elif function in (operator.lshift, operator.rshift):
            self._need(builder.icmp_unsigned("<", right, WORD(64)), "a shift is by 0 to 63 places")
            if function is operator.lshift:
                back = builder.ashr(builder.shl(left, right), right)
                self._need(builder.icmp_signed("==", back, left), TOO_LARGE)
        elif function is operator.floordiv:
            self._check_negation(operands[0])
        elif function is operator.pow:
            self._run(arithmetic.check_power, [Value(each, types.int64) for each in (left, right)])

    def _check_negation(self, operand: Any) -> None:
        if isinstance(kind := self._type(operand), types.Integer) and kind.signed:
            number = self._load(operand, types.int64)
            self._need(self.builder.icmp_signed("!=", number, WORD(kind.minval)), TOO_LARGE)

    def _check_items(self, function: Any, operands: Sequence[Any], made: Any) -> None:
        """Check an operation on arrays for overflow, in each pair of their items."""
        if check := arithmetic.check_of_items(function, item_type(made)):
            self._run(check, [self._value(each) for each in operands])

    def _check_index(self, target: Any, index: Any) -> None:
        """Check the bounds of an index.

        numba checks an index that is a number, but not one that is an array or a list.
        """
        if index is None or not isinstance(self._type(target), types.Array):
            return
        whole = self._value(index)
        parts = [whole]
        if isinstance(whole.type, types.BaseTuple):
            codes = cgutils.unpack_tuple(self.builder, whole.code)
            parts = [Value(*pair) for pair in zip(codes, whole.type, strict=True)]
        for axis, part in enumerate(parts):
            if isinstance(part.type, types.Array | types.List):
                is_mask = item_type(part.type) == types.boolean
                check = arithmetic.check_mask if is_mask else arithmetic.check_indexes
                self._run(check, [self._value(target), Value(WORD(axis), types.int64), part])

    def _check_store(self, stored: Any, holder: Any) -> None:
        """Check that a number, or each of many, fits into an array or a list."""
        kind, room = self._type(stored), item_type(holder)
        if isinstance(holder, types.Array) and room == types.boolean:
            return  # NumPy too keeps only whether it is 0
        if isinstance(kind, types.Array | types.List | types.UniTuple):
            is_narrower = isinstance(room, types.Integer | types.Boolean) and kind.dtype != room
            if is_narrower and isinstance(kind.dtype, NUMBER_TYPES):
                self._run(arithmetic.check_of_store(room), [self._value(stored)])
        self._check_conversion(stored, room)

    def _check_conversion(self, variable: Any, to: Any) -> None:
        """Check that nothing is lost where numba converts a number without being asked."""
        kind = self.typeof(variable.name)
        may_stay_none = isinstance(kind, types.Optional) and not isinstance(to, NUMBER_TYPES)
        if not may_stay_none and bare(kind) != bare(to):
            self._check_kept(self._value(variable), bare(to))

    def _check_kept(self, value: Value, to: Any) -> None:
        """Check that a value is unchanged by conversion to the type `to`."""
        builder, kind = self.builder, bare(value.type)
        if isinstance(kind, types.BaseTuple) and isinstance(to, types.BaseTuple):
            codes = cgutils.unpack_tuple(builder, value.code)
            for code, each, room in zip(codes, kind, to, strict=False):
                if not isinstance(each, types.Optional):
                    self._check_kept(Value(code, each), bare(room))
        elif kind == to or not (isinstance(kind, types.Number) and isinstance(to, NUMBER_TYPES)):
            return
        elif isinstance(to, types.Float):
            if kind == types.int64:
                shifted = builder.add(value.code, WORD(LARGEST_EXACT))
                self._need(builder.icmp_unsigned("<=", shifted, WORD(2 * LARGEST_EXACT)), TOO_LARGE)
        elif isinstance(kind, types.Float):
            self._need(self._is_finite(value.code, 2.0**63), TOO_LARGE)
            whole = builder.fptosi(value.code, WORD)
            back = builder.sitofp(whole, value.code.type)
            self._need(builder.fcmp_ordered("==", back, value.code), FRACTION)
            self._check_kept(Value(whole, types.int64), to)
        elif to != types.int64:
            back = self.context.cast(builder, self.context.cast(builder, *value, to), to, kind)
            message = NOT_TRUTH if to == types.boolean else TOO_LARGE
            self._need(builder.icmp_signed("==", back, value.code), message)

    def _type(self, variable: Any) -> Any:
        """A variable's type. For a bound method, it is the type of the method's owner."""
        kind = self.typeof(variable.name)
        return bare(kind.this if isinstance(kind, types.BoundFunction) else kind)

    def _value(self, variable: Any) -> Value:
        code, kind = self.loadvar(variable.name), self.typeof(variable.name)
        if isinstance(kind, types.Optional):
            code = self.context.cast(self.builder, code, kind, kind.type)
        return Value(code, self._type(variable))

    def _load(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, *self._value(variable), kind)

    def _is_finite(self, number: Any, limit: float = math.inf) -> Any:
        size = self.builder.module.declare_intrinsic("llvm.fabs", [number.type])
        return self.builder.fcmp_ordered("<", self.builder.call(size, [number]), number.type(limit))

    def _not_all(self, conditions: Sequence[Any]) -> Any:
        holds = cgutils.true_bit
        for each in conditions:
            holds = self.builder.and_(holds, each)
        return self.builder.not_(holds)

    def _need(self, condition: Any, message: str, error: type = UnlikePythonError) -> None:
        """Generate code that raises `error` unless the condition holds."""
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.call_conv.return_user_exc(self.builder, error, (message,))

    def _run(self, function: Any, values: Sequence[Value], gives: Any = types.none) -> Any:
        """Generate a call to a Python function, which is compiled for these values."""
        codes, kinds = zip(*values, strict=True)
        return self.context.compile_internal(self.builder, function, gives(*kinds), codes)

    def _instead(self, function: Any, operands: Sequence[Any], made: Any, result_type: Any) -> Any:
        """Generate a call to one of our functions in place of numba's own operation."""
        result = self._run(function, [self._value(each) for each in operands], made)
        return self.context.cast(self.builder, result, made, result_type)


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(NativeLowering):  # type: ignore[misc]
    """The compiler pass that uses `CheckedLower`."""

    _name = "checked_lowering"
    lowering_class = CheckedLower
