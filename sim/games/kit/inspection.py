"""What a game's source shows about its expressions, before it is compiled."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence

from sim.files.sources import root_of
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import VERBS, declared
from sim.games.kit.piles import CHANGING_METHODS

GAME_ACTS = {*VERBS, *CHANGING_METHODS, "pass_on"}
LIST_ACTS = {"append", "clear", "extend", "fill", "insert", "pop", "remove", "reverse", "sort"}


def acts(call: ast.expr, functions: Mapping[str, ast.FunctionDef], method_prefix: str) -> bool:
    """Whether working out an expression may change anything."""
    for node in ast.walk(call):
        if isinstance(node, ast.NamedExpr) or getattr(node, "attr", None) in LIST_ACTS:
            return True
    unread, pending = dict(functions), list(ast.walk(call))
    while pending:
        match node := pending.pop():
            case ast.Call(ast.Attribute(ast.Name("game" | "self"), name)) if (
                method_prefix + name in functions
            ):
                pending += ast.walk(unread.pop(method_prefix + name, ast.Pass()))
            case ast.Call(ast.Attribute(attr=name)) if name in GAME_ACTS:
                return True
            case ast.Attribute(ctx=ast.Store()):
                return True
            case ast.Subscript(ctx=ast.Store()) if root_of(node) in ("game", "self"):
                return True
            case ast.Call(ast.Name(name)) if name in unread:
                pending += ast.walk(unread.pop(name))
    return False


def optional_names(functions: Sequence[ast.FunctionDef], rules: type[kit.Game]) -> set[str]:
    """What may hold −1 for no card or seat: ".field" for a field, and variables set from those."""
    names = {".card", ".seat", *(f".{n.name}" for n in declared(rules, kit.Numbers) if n.of)}
    sources = [pair for function in functions for pair in _bindings(function, functions)]
    while new := {name for name, value in sources if is_optional(value, names)} - names:
        names |= new
    return names


def is_optional(value: ast.expr, names: Collection[str]) -> bool:
    match value:
        case ast.Attribute(ast.Name("game" | "self"), "seat"):
            return False
        case ast.Attribute(attr=field):
            return f".{field}" in names
        case ast.Subscript(row):
            return is_optional(row, names)
        case ast.IfExp(_, one, other):
            return is_optional(one, names) or is_optional(other, names)
    return isinstance(value, ast.Name) and value.id in names


def _bindings(
    function: ast.FunctionDef, functions: Sequence[ast.FunctionDef]
) -> Iterator[tuple[str, ast.expr]]:
    """Each variable and parameter that a function sets, with what it is set from."""
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
                yield from ((ast.unparse(target), value) for target, value in pairs)
            case ast.Assign([ast.Name(name), *_], value):
                yield name, value
            case ast.For(ast.Name(name), value) | ast.comprehension(ast.Name(name), value):
                yield name, value
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as callee, given):
                for called in (each for each in functions if each.name.endswith(name)):
                    takes = called.args.args[isinstance(callee, ast.Attribute) :]
                    yield from zip((each.arg for each in takes), given, strict=False)
