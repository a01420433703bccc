"""The Python that a compiled function may be written in. Whatever is not listed here is refused."""

import ast
import builtins
import math
from collections.abc import Collection, Iterator, Mapping
from enum import EnumType
from types import ModuleType
from typing import Any

import numpy as np

from sim.files.isolation import LUCK
from sim.scripts.operations import NO_ORDER

STATEMENTS = """FunctionDef Return Assign AugAssign AnnAssign For While If Match Raise Assert Expr
    Pass Break Continue Delete Global"""
EXPRESSIONS = """BoolOp BinOp UnaryOp Lambda IfExp Set ListComp GeneratorExp Compare Call
    Constant Attribute Subscript Starred Name List Tuple Slice MatchValue MatchOr MatchAs"""
NODES = {getattr(ast, name) for name in (STATEMENTS + " " + EXPRESSIONS).split()}
NUMBER_TYPES = {
    builtins: "bool float int",
    np: "bool_ float64 int8 int16 int32 int64 int_ uint8 uint16 uint32",
}
FUNCTIONS = {
    builtins: """abs all any breakpoint divmod enumerate len list max min pow print range round set
        sorted sum zip""",
    math: """acos asin atan atan2 ceil copysign cos degrees erf exp expm1 fabs floor gcd hypot
        isfinite isinf isnan log log10 log1p log2 pow radians sin sqrt tan tanh trunc""",
    np: """abs add all amax amin any append arange argmax argmin argsort argwhere array array_equal
        asarray bincount bitwise_and bitwise_or bitwise_xor ceil clip column_stack concatenate copy
        cos count_nonzero cumprod cumsum delete diag diff divide empty empty_like equal exp eye
        flatnonzero flip floor floor_divide full full_like greater greater_equal hstack intersect1d
        isclose isfinite isin isinf isnan less less_equal linspace log log10 log1p log2 logical_and
        logical_not logical_or logical_xor max maximum mean median min minimum mod multiply negative
        nonzero not_equal ones ones_like outer power prod ptp ravel repeat reshape rint roll round
        searchsorted setdiff1d sign sin sort sqrt square stack std subtract sum take tanh transpose
        trunc union1d unique var vstack where zeros zeros_like""",
}
# These use all of their argument at once, so a generator may as well be a list.
CONSUMERS = {"any", "all", "sum", "min", "max", "sorted", "list", "set", "offer"}
ORDER_FREE = {"len", "sorted", "sum", "min", "max"}
NO_TABLE = "for a table, use if and elif, or a column of your spreadsheet."
# What to write instead of each refused kind of node. `PLAINLY` is the advice for the rest.
INSTEAD: Mapping[type, str] = {
    ast.Import: "Put imports at the top of the file.",
    ast.ImportFrom: "Put imports at the top of the file.",
    ast.Try: "try cannot be used here. Test for the case with if.",
    ast.Dict: f"A dict cannot be used here. Use a list; {NO_TABLE}",
    ast.DictComp: f"A dict cannot be used here. Use a list; {NO_TABLE}",
    ast.SetComp: "Write set([… for … in …]).",
    ast.Yield: "yield cannot be used here. Return a list.",
    ast.YieldFrom: "yield cannot be used here. Return a list.",
    ast.NamedExpr: "Set the variable on a line of its own, with =.",
    ast.Nonlocal: "nonlocal cannot be used here. Return the new value.",
    ast.JoinedStr: (
        "Texts cannot be put together, as an f-string does. Write each in full, in plain quotes."
    ),
}
PLAINLY = "Write it with if, for, numbers, lists and the usual NumPy functions."
MISSING = object()  # stands for a name that is not a global

Objection = tuple[int, str]  # a line of a designer's file, and what is wrong there


def _values(names: Mapping[ModuleType, str]) -> list[Any]:
    return [vars(module).get(name) for module, words in names.items() for name in words.split()]


KNOWN_TYPES, KNOWN_FUNCTIONS = _values(NUMBER_TYPES), _values(FUNCTIONS)


def variables_of(function: ast.AST) -> set[str]:
    """Every name that is bound in a function, or in a scope within it."""
    names = set()
    for node in ast.walk(function):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.FunctionDef(name) if node is not function:
                names.add(name)
    return names


class SyntaxCheck:
    """Finds what one function has that might not behave, once compiled, as it does in Python."""

    def __init__(self, function: ast.FunctionDef, module: ModuleType, own: Collection[str]) -> None:
        """`own` names the file's functions."""
        self._function, self._own = function, own
        self._globals, self._variables = vars(builtins) | vars(module), variables_of(function)

    def objections(self) -> Iterator[Objection]:
        for node in (self._function.args, *self._function.body):
            yield from self._walk(node, self._function)

    def _walk(self, node: ast.AST, parent: ast.AST) -> Iterator[Objection]:
        if isinstance(node, ast.stmt | ast.expr | ast.pattern) and (
            advice := self._objection_to_form(node, parent)
            or self._objection_to_global(node, parent)
        ):
            yield node.lineno, advice
            return
        for child in self._compiled_parts(node):
            yield from self._walk(child, node if not isinstance(node, ast.keyword) else parent)

    def _compiled_parts(self, node: ast.AST) -> list[ast.AST]:
        """A node's children that get compiled. Annotations, messages and `print` are left out."""
        match node:
            case ast.arg() | ast.Raise() | ast.Call(ast.Name("print")):
                return []
            case ast.Assert(test):
                return [test]
            case ast.AnnAssign(target, _, value):
                return [target, value] if value else [target]
            case ast.FunctionDef(_, arguments, body):
                return [arguments, *body]
        return list(ast.iter_child_nodes(node))

    def _objection_to_form(self, node: ast.AST, parent: ast.AST) -> str | None:
        match node:
            case _ if type(node) not in NODES:
                return INSTEAD.get(type(node), PLAINLY)
            case ast.GeneratorExp() if _called(parent) not in CONSUMERS:
                return "Write this with square brackets, as a list."
            case ast.Delete(targets) if not all(isinstance(t, ast.Subscript) for t in targets):
                return "A variable cannot be deleted. Leave this line out."
            case ast.MatchAs(name=str()) | ast.MatchValue(ast.Constant(str())):
                return "A case can only be a number, or _. Use if and elif."
            case ast.Starred() if isinstance(parent, ast.Call) and _called(parent) not in self._own:
                return "Write each argument out, without the *."
            case ast.FunctionDef(decorator_list=[_, *_]):
                return "A decorator cannot be used here. Call its code from the function."
            case ast.Constant(value) if isinstance(value, bytes | complex) or value is ...:
                return None if isinstance(parent, ast.Expr) else PLAINLY
            case ast.Constant(int(number)) if number >= 2**63:
                return "Whole numbers here are below 2**63."
        return None

    def _objection_to_global(self, node: ast.AST, parent: ast.AST) -> str | None:
        value = self._value_of(node)
        if value is MISSING:
            return None
        name, is_called = ast.unparse(node), isinstance(parent, ast.Call) and parent.func is node
        if _is_random(value) or (isinstance(node, ast.Name) and node.id == "random"):
            return LUCK
        if isinstance(value, ModuleType):
            return None if isinstance(parent, ast.Attribute) else f"{name} is not a value."
        if isinstance(value, set | frozenset):
            return None if _called(parent) in ORDER_FREE or _is_searched(node, parent) else NO_ORDER
        if isinstance(value, list) and isinstance(parent, ast.Compare):
            is_flat = not any(isinstance(item, list) for item in value)
            advice = f"Make {name} of round brackets, and compare it with round brackets."
            return None if is_flat and _is_searched(node, parent) else advice
        if not callable(value) or _is_among(value, KNOWN_TYPES) or _is_record_type(value):
            return None
        if name in self._own or _is_among(value, KNOWN_FUNCTIONS):
            return None if is_called else f"{name} can only be called, as in {name}(…)."
        return f"{name} cannot be used here. {PLAINLY}"

    def _value_of(self, node: ast.AST) -> Any:
        """What a global name, or a module's member, stands for."""
        match node:
            case ast.Name(name, ast.Load()) if name not in self._variables:
                return self._globals.get(name, None if name == "random" else MISSING)
            case ast.Attribute(owner, name):
                if isinstance(module := self._value_of(owner), ModuleType):
                    return getattr(module, name, MISSING)
        return MISSING


def _called(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return None


def _is_searched(node: ast.AST, parent: ast.AST) -> bool:
    """Whether a node is the right side of an `in` or a `not in`."""
    match parent:
        case ast.Compare(_, [ast.In() | ast.NotIn()], [among]):
            return among is node
    return False


def _is_among(value: Any, known: list[Any]) -> bool:
    return any(value is each for each in known)


def _is_record_type(value: Any) -> bool:
    """An Enum or a NamedTuple."""
    return isinstance(value, EnumType) or (isinstance(value, type) and hasattr(value, "_fields"))


def _is_random(value: Any) -> bool:
    """Whether a value is a module of random numbers, or a generator or a function from one."""
    source = getattr(value, "__self__", value)
    homes = [type(source).__module__, getattr(value, "__module__", None)]
    homes += [value.__name__] if isinstance(value, ModuleType) else []
    return any(str(home).startswith(("random", "secrets", "numpy.random")) for home in homes)
