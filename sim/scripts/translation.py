"""Rewriting a designer's functions so that numba compiles them, and they say where they fail.

Each function gets a `Trace` as a first argument, and notes in it every line that it reaches.
Loops count their rounds, and strings become `Text`.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import PurePath
from types import ModuleType
from typing import Any

import numba

from sim.compiled.jit import ENGINE_OPTIONS
from sim.errors import InputError
from sim.scripts import guards
from sim.scripts.texts import code_for, known

# Unlike the engine, a designer's code may make arrays and lists, and dividing by zero raises.
CHECKED_OPTIONS = ENGINE_OPTIONS | {
    "_nrt": True,
    "error_model": "python",
    "boundscheck": True,
    "no_cpython_wrapper": True,
}
TRACE = "_trace"
STRINGS = (ast.Constant, ast.JoinedStr)
GUARDS = {"_tick": guards.tick, "_back_at": guards.back_at, "_whole": guards.whole}
BUILT_INS = {"any": guards.any_of, "all": guards.all_of}
# What to write instead, by what numba says.
ADVICE = {
    r"NameError: name '(\w+)'": "Nothing is called {0}. Check its spelling, and set it first.",
    r"Untyped global name 'PARAMS'": 'Read a parameter as params["name"].',
    r"Untyped global name '(\w+)'": (
        "{0} cannot be used here. A file's constants may be numbers, texts, and lists of either; "
        "for a table, use if and elif, or a column of your spreadsheet."
    ),
    r"(?:eq|ne)\(Chosen": "Compare the move's kind, as in move.kind == game.PASS.",
    r"IMPORT_NAME": "Put imports at the top of the file.",
    r"STORE_GLOBAL": "A global cannot change, as many games are played at once. {keep}",
    r"setitem\(readonly": "{change}",
    r"contains\(text, ": "`in` looks among a list of texts, and not inside one. {inside}",
    r"(?s)(?:eq|ne|contains)\((?=[^\n]*text)": "A text can be compared only with a text. {compare}",
    r"getitem\([^\n]*, text\)": "A name can index only a field itself, as in {index}.",
    r"getitem\([^\n]*, float64\)": "An index is a whole number. Put int() around it.",
    r"\btext\b": "A text can only be compared, with ==, != or in. It has no methods. {store}",
    r"(?:Cannot|Can't) unify": "A variable or a result must keep to one kind of value.",
    r"Unknown attribute '(\w+)'": "That value has no {0}. Check the spelling, or use a loop.",
    r"": "Write it with if, for, numbers and the usual NumPy functions.",
}


def call_of(function: str, *arguments: ast.expr | int) -> ast.Call:
    """A call of a guard, which takes the trace first."""
    given = [ast.Constant(each) if isinstance(each, int) else each for each in arguments]
    return ast.Call(ast.Name(function, ast.Load()), [ast.Name(TRACE, ast.Load()), *given], [])


class Translator(ast.NodeTransformer):
    """Subclasses add the rewrites, guards and advice of one kind of file."""

    guards: Mapping[str, Any] = {}
    advice: Mapping[str, str] = {}  # the parts that ADVICE leaves open
    procedures: Collection[str] = ()  # those that the engine calls, and that give nothing

    def __init__(self, module: ModuleType, source: str, functions: Sequence[ast.FunctionDef]):
        self.path, self._lines = str(module.__file__), source.splitlines()
        self._functions = {function.name: function for function in functions}
        constants = {name: constant(value) for name, value in vars(module).items()}
        self._namespace = BUILT_INS | constants | GUARDS | dict(self.guards)

    def compiled_functions(self) -> dict[str, Any]:
        """They are compiled when first asked for an address, or called from one that is."""
        tree = ast.Module([self.function(deepcopy(f)) for f in self._functions.values()], [])
        exec(compile(ast.fix_missing_locations(tree), self.path, "exec"), self._namespace)
        for name in self._functions:
            compiler = numba.njit(**CHECKED_OPTIONS, forceinline=True)
            self._namespace[name] = compiler(self._namespace[name])
        return {name: self._namespace[name] for name in self._functions}

    @contextmanager
    def compiling(self, name: str) -> Iterator[None]:
        """Turn numba's pages into a line of the file, and what to write there instead."""
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        # numba has no one class for the ways in which it gives up.
        except Exception as error:
            said = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
            file = re.escape(PurePath(self.path).name)
            place = re.search(rf'["/\\]{file}(?: \(|", line )(\d+)', said)
            gist = said.partition("During:")[0].partition("candidate implementations")[0]
            found, advice = next((m, a) for key, a in ADVICE.items() if (m := re.search(key, gist)))
            line = int(place[1]) if place else self._first_line_with(found.groups(), name)
            raise InputError(
                f"{self.path}, line {line}: cannot compile `{self._lines[line - 1].strip()}`. "
                + advice.format(*found.groups(), **self.advice)
            ) from None

    def _first_line_with(self, names: Sequence[str], otherwise: str) -> int:
        nodes = (node for function in self._functions.values() for node in ast.walk(function))
        lines = [node.lineno for node in nodes if isinstance(node, ast.Name) and node.id in names]
        return min(lines, default=self._functions[otherwise].lineno)

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        self._name, node.decorator_list, node.returns = node.name, [], None
        if node.name in self.procedures:
            end = node.end_lineno or node.lineno
            node.body.append(ast.Return(None, lineno=end, end_lineno=end))
        node.body = node.body[ast.get_docstring(node) is not None :] or [ast.Pass()]
        for argument in node.args.args:
            argument.annotation = None
        node.args.args.insert(0, ast.arg(TRACE))
        self.generic_visit(ast.fix_missing_locations(node))
        return node

    def visit(self, node: ast.AST) -> Any:
        visited = super().visit(node)
        if not isinstance(node, ast.stmt):
            return _placed(visited, node)
        place = ast.Attribute(ast.Name(TRACE, ast.Load()), "line", ast.Store())
        mark = ast.Assign([place], ast.Constant(node.lineno))
        return [ast.copy_location(each, node) for each in (mark, visited)]

    def visit_Return(self, node: ast.Return) -> ast.AST:
        """The engine expects an integer from whatever it calls."""
        self.generic_visit(node)
        if self._name in self.procedures:
            pair = ast.Tuple([node.value or ast.Constant(None), ast.Constant(0)], ast.Load())
            node.value = ast.Subscript(pair, ast.Constant(1), ast.Load())
        return node

    def visit_While(self, node: ast.While | ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(call_of("_tick", node.lineno)), node))
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        return self.visit_While(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else None
        if name == "print":
            node.args = [a if isinstance(a, STRINGS) else self.visit(a) for a in node.args]
            return node
        self.generic_visit(node)
        if name == "range":
            node.args = [call_of("_whole", argument) for argument in node.args]
        if name not in self._functions:
            return node
        node.args.insert(0, ast.Name(TRACE, ast.Load()))
        return call_of("_back_at", node.lineno, node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, str):
            return node
        name = f"_text_{code_for(node.value)}"
        self._namespace[name] = known(node.value)
        return ast.Name(name, ast.Load())

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(among := node.comparators[-1], ast.List | ast.Set):
            node.comparators[-1] = ast.Tuple(among.elts, ast.Load())
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        return self.generic_visit(ast.ListComp(node.elt, node.generators))

    # Messages stay strings.
    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        raise InputError(
            f"{self.path}, line {node.lineno}: texts cannot be put together, as an f-string does. "
            "Write each in full, in plain quotes."
        )


def _placed(new: Any, old: ast.AST) -> Any:
    return ast.fix_missing_locations(ast.copy_location(new, old)) if hasattr(old, "lineno") else new


def constant(value: Any) -> Any:
    """A value of the file's top level, as compiled code can use it."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if type(value) in (list, tuple):
        return tuple(map(constant, value))
    return known(value) if isinstance(value, str) else value
