"""Rewriting a designer's functions so that numba compiles them, and they say where they fail.

Each function gets a `Trace` as a first argument, and notes in it every line that it reaches.
Loops count their rounds, and strings become `Text`.
"""

import ast
import inspect
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from types import ModuleType
from typing import Any, NoReturn

from sim.compiled.intrinsics import address_of
from sim.compiled.jit import signed
from sim.errors import InputError
from sim.files.sources import recursive_function
from sim.scripts import guards, unset
from sim.scripts.compiler import jit
from sim.scripts.generators import as_function
from sim.scripts.numba_errors import read_failure
from sim.scripts.operations import RefusedOperationError
from sim.scripts.programs import Program, digest_of, program_for
from sim.scripts.syntax import INSTEAD, NO_TABLE, PLAINLY, SyntaxCheck, variables_of
from sim.scripts.texts import code_for, known

TRACE = "_trace"
STRINGS = (ast.Constant, ast.JoinedStr)
GUARDS = {
    "_tick": guards.tick,
    "_back_at": guards.back_at,
    "_whole": guards.whole,
    "_signed": signed,
    unset.GUARD: unset.need,
}
BUILT_INS = {"any": guards.any_of, "all": guards.all_of}
# What to write instead, by a pattern in numba's error. The first that matches is used.
ADVICE = {
    r"NameError: name '(\w+)'": "Nothing is called {0}. Check its spelling, and set it first.",
    r"Untyped global name 'PARAMS'": 'Read a parameter as params["name"].',
    r"Untyped global name '(\w+)'": (
        "{0} cannot be used here. A file's constants may be numbers, texts, and lists of either; "
        + NO_TABLE
    ),
    r"(?:eq|ne)\(Chosen": "Compare the move's kind, as in move.kind == game.PASS.",
    r"Variable '(\w+)' is not defined": "{0} has no value yet. Set it first.",
    r"STORE_GLOBAL": "A global cannot change, as many games are played at once. {keep}",
    r"setitem\(readonly": "{change}",
    r"contains\(text, ": "`in` looks among a list of texts, and not inside one. {inside}",
    r"(?s)(?:eq|ne|contains)\((?=[^\n]*text)": "A text can be compared only with a text. {compare}",
    r"getitem\([^\n]*, text\)": "A name can index only a field itself, as in {index}.",
    r"getitem\([^\n]*, float64\)": "An index is a whole number. Put int() around it.",
    r"\btext\b": "A text can only be compared, with ==, != or in. It has no methods. {store}",
    r"(?:Cannot|Can't) unify": "A variable or a result must keep to one kind of value.",
    r"Unknown attribute '(\w+)'": "That value has no {0}. Check the spelling, or use a loop.",
    r"": PLAINLY,
}


def call_of(function: str, *arguments: ast.expr | int) -> ast.Call:
    """A call of a guard, which takes the trace first."""
    given = [ast.Constant(each) if isinstance(each, int) else each for each in arguments]
    return ast.Call(ast.Name(function, ast.Load()), [ast.Name(TRACE, ast.Load()), *given], [])


class Translator(ast.NodeTransformer):
    """Compiles the hooks of one file: the functions that the engine calls, and all that they do.

    Subclasses add the rewrites, guards and advice of one kind of file.
    """

    guards: Mapping[str, Any] = {}
    advice: Mapping[str, str] = {}  # the parts that ADVICE leaves open
    hooks: Collection[str] = ()

    def __init__(
        self,
        module: ModuleType,
        source: str,
        functions: Sequence[ast.FunctionDef],
        *,
        is_strict: bool,
    ) -> None:
        self.path, self._lines = str(module.__file__), source.splitlines()
        self._module, self._is_strict = module, is_strict
        self._functions = {function.name: function for function in functions}
        self._constants: dict[str, Any] = {}  # those that the translation adds to the file's
        self._calls: dict[str, set[str]] = {}  # by function: those that it calls
        self._translated: dict[str, ast.FunctionDef] = {}

    @cached_property
    def _tree(self) -> ast.Module:
        """The translated hooks, and all that they call.

        The file's other functions may be any Python.
        """
        for hook in self.hooks:
            if self._is_strict and hook not in self._functions and self._defined(hook):
                self._refuse(1, f"Write {self._shown(hook)} with def, outside any if.")
        self._calls, self._translated = {}, {}
        pending = [hook for hook in self.hooks if hook in self._functions]
        while pending:
            if (name := pending.pop(0)) not in self._calls:
                self._calls[name] = set()
                self._translated[name] = self.function(deepcopy(self._functions[name]))
                if self._is_strict:
                    self._check_function(self._functions[name])
                pending += sorted(self._calls[name] & self._functions.keys())
        self.check_calls()
        tree = ast.fix_missing_locations(ast.Module(list(self._translated.values()), []))
        if self._is_strict:
            unset.guard_variables(tree)
        return tree

    def compile(self, signatures: Mapping[str, tuple[Any, ...]], layout: object) -> Program:
        """Compile the hooks for these types of argument.

        `layout` goes into the program's hash, so that code for one layout of the state is never
        used for another.
        """
        tree, values = self._tree, vars(self._module)
        constants = {name: constant(value) for name, value in values.items()} | self._constants
        digest = digest_of(tree, constants, layout, self._is_strict)
        return program_for(digest, lambda: self._results(signatures, constants, digest))

    def _results(
        self, signatures: Mapping[str, tuple[Any, ...]], constants: dict[str, Any], digest: str
    ) -> list[Any]:
        namespace: dict[str, Any] = BUILT_INS | constants | GUARDS | dict(self.guards)
        namespace["__name__"] = __name__  # a module that loading the machine code can import
        exec(compile(self._tree, self.path, "exec"), namespace)
        for name in self._translated:
            # Machine code from disk finds a function by its name, which must be this file's alone.
            namespace[name].__qualname__ = f"{name}_{digest}"
            namespace[name] = jit(namespace[name], is_strict=self._is_strict)
        results = dict.fromkeys(signatures)
        for hook in [hook for hook in signatures if hook in self._functions]:
            with self._compiling(hook):
                address_of(namespace[hook], signatures[hook])
            results[hook] = namespace[hook].overloads[signatures[hook]]
        return list(results.values())

    def check_calls(self) -> None:
        """Refuse recursion, which would crash compiled code if it went too deep."""
        if name := recursive_function(self._calls):
            cause = f"{self._shown(name)} calls itself. Use a loop."
            self._refuse(self._functions[name].lineno, cause)

    def _defined(self, name: str) -> Any:
        """What Python would call under a function's name."""
        return vars(self._module).get(name)

    def _shown(self, name: str) -> str:
        """A function's name as messages give it."""
        return name

    def _refuse(self, line: int, cause: str) -> NoReturn:
        raise InputError(f"{self.path}, line {line}: {cause}") from None

    def _cannot_compile(self, line: int, advice: str) -> NoReturn:
        self._refuse(line, f"cannot compile `{self._lines[line - 1].strip()}`. {advice}")

    @contextmanager
    def _compiling(self, name: str) -> Iterator[None]:
        """Turn numba's long errors into a line of the file, and what to write there instead."""
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except RefusedOperationError as refusal:
            self._cannot_compile(refusal.line, refusal.advice)
        # numba has no one class for the ways in which it gives up.
        except Exception as error:
            cause, line = read_failure(error, self.path)
            found, advice = next(
                (m, a) for key, a in ADVICE.items() if (m := re.search(key, cause))
            )
            line = line or self._first_line_with(found.groups(), name)
            self._cannot_compile(line, advice.format(*found.groups(), **self.advice))

    def _first_line_with(self, names: Sequence[str], otherwise: str) -> int:
        nodes = (node for function in self._functions.values() for node in ast.walk(function))
        lines = [node.lineno for node in nodes if isinstance(node, ast.Name) and node.id in names]
        return min(lines, default=self._functions[otherwise].lineno)

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        """Translate one function in place."""
        self._name, self._variables = node.name, variables_of(node) | {TRACE}
        self._is_in_hook = node.name in self.hooks
        node.decorator_list, node.returns = [], None
        if self._is_in_hook:
            end = node.end_lineno or node.lineno
            node.body.append(ast.Return(None, lineno=end, end_lineno=end))
        node.body = node.body[ast.get_docstring(node) is not None :] or [ast.Pass()]
        (node.args.posonlyargs or node.args.args).insert(0, ast.arg(TRACE))
        self.generic_visit(ast.fix_missing_locations(node))
        return node

    def _check_function(self, node: ast.FunctionDef) -> None:
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        defined = self._defined(node.name)
        if hasattr(defined, "cache_info") and not variables_of(node) & {"game", "view", "move"}:
            defined = defined.__wrapped__  # which gives the same results, as it sees no game
        if not inspect.isfunction(defined) or _origin(defined) != (self.path, first_line):
            self._refuse(
                first_line,
                f"{self._shown(node.name)} is replaced, by a decorator or a later line. Write what "
                "it should do in the function itself.",
            )
        for line, advice in SyntaxCheck(node, self._module, self._functions).objections():
            self._cannot_compile(line, advice)

    def visit(self, node: ast.AST) -> Any:
        """Translate a node. A statement is preceded by one that notes its line in the trace."""
        visited = super().visit(node)
        if not isinstance(node, ast.stmt):
            return _placed(visited, node)
        place = ast.Attribute(ast.Name(TRACE, ast.Load()), "line", ast.Store())
        mark = ast.Assign([place], ast.Constant(node.lineno))
        return [ast.copy_location(each, node) for each in (mark, visited)]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        was_in_hook, self._is_in_hook, node.returns = self._is_in_hook, False, None
        self.generic_visit(node)
        self._is_in_hook = was_in_hook
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        """Make a hook return 0, since the engine expects an integer from whatever it calls."""
        self.generic_visit(node)
        if self._is_in_hook:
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
        match node:
            case ast.Call(ast.Name("print")):
                node.args = [a if isinstance(a, STRINGS) else self.visit(a) for a in node.args]
                return node
            case ast.Call(ast.Name("any" | "all" as test), [ast.GeneratorExp() as generator]):
                if self._is_strict and test not in self._functions:
                    return self._lazy_call(test, generator)
        self.generic_visit(node)
        if name == "range":
            node.args = [call_of("_whole", argument) for argument in node.args]
        if self._is_strict and name == "int":  # which numba would leave unsigned
            return ast.Call(ast.Name("_signed", ast.Load()), [node], [])
        if self._is_strict and ast.unparse(node.func).endswith("argsort"):
            # NumPy and numba would each put equal items in an order of its own.
            node.keywords = [each for each in node.keywords if each.arg != "kind"]
            node.keywords.append(ast.keyword("kind", ast.Constant("mergesort")))
        if name not in self._functions:
            return node
        self._calls[self._name].add(name)
        node.args.insert(0, ast.Name(TRACE, ast.Load()))
        return call_of("_back_at", node.lineno, node)

    def _lazy_call(self, test: str, generator: ast.GeneratorExp) -> ast.Call:
        self.generic_visit(generator)
        name = f"_{test}_{generator.lineno}_{generator.col_offset}"
        self._translated[name], call = as_function(name, test, generator, self._variables)
        return call

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, str):
            return node
        name = f"_text_{code_for(node.value)}"
        self._constants[name] = known(node.value)
        return ast.Name(name, ast.Load())

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        is_search = isinstance(node.ops[-1], ast.In | ast.NotIn) or not self._is_strict
        if is_search and isinstance(among := node.comparators[-1], ast.List | ast.Set):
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
        self._refuse(node.lineno, INSTEAD[ast.JoinedStr])


def _origin(function: Any) -> tuple[str, int]:
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _placed(new: Any, old: ast.AST) -> Any:
    return ast.fix_missing_locations(ast.copy_location(new, old)) if hasattr(old, "lineno") else new


def constant(value: Any) -> Any:
    """A value of the file's top level, as compiled code can use it."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if type(value) in (list, tuple):
        return tuple(map(constant, value))
    return known(value) if isinstance(value, str) else value
