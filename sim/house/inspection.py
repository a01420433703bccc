"""What a house rule's source shows to be wrong, before it is compiled."""

import ast
import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence

from sim.errors import nearest, unknown
from sim.house.translation import RuleTranslator, functions_of
from sim.house.views import RESULT_CHECKS
from sim.model.house_rules import CELL_READER, HOOKS, HouseRule
from sim.scripts.syntax import Objection


def faults_of(rule: HouseRule, view_classes: Mapping[str, type]) -> Iterator[Objection]:
    """The errors in a rule's source. `view_classes` has the classes of view, move and game."""
    functions = functions_of(rule)
    called = {node.id for node in ast.walk(rule.tree) if isinstance(node, ast.Name)}
    for function in functions:
        yield from _wrong_function(function, is_called=function.name in called)
        names = [argument.arg for argument in function.args.args]
        # A hook's arguments are known by their places, and a helper's by their names.
        roles = dict(zip(names, HOOKS.get(function.name, names), strict=False))
        for node in ast.walk(function):
            yield from _wrong_use(node, roles, view_classes, rule)
    if not any(function.name in HOOKS for function in functions):
        yield 1, f"It has none of a house rule's functions: {', '.join(HOOKS)}."
    remembered = memories_of(rule)
    for name, line in _named_in_calls(rule, "recall"):
        if name not in remembered:
            yield line, str(unknown("memory", name, remembered, "No line remembers it."))


def doubts_of(rule: HouseRule, texts: Collection[str]) -> Iterator[Objection]:
    """The warnings about a rule's source.

    `texts` are all the names and cells that the rule could meet.
    """
    for function in functions_of(rule):
        if function.name in RESULT_CHECKS and not _always_returns(function.body):
            yield function.lineno, f"{function.name} may return nothing, which stops a run."
    for node in _compared_texts(rule):
        if node.value not in texts:
            guess = nearest(str(node.value), texts)
            hint = f" Did you mean '{guess}'?" if guess else ""
            yield node.lineno, f"Nothing in this game is called '{node.value!s}'.{hint}"


def memories_of(rule: HouseRule) -> list[str]:
    return list(dict.fromkeys(name for name, _ in _named_in_calls(rule, "remember")))


def fields_read(rule: HouseRule, *, by_judging: bool = False) -> set[str]:
    """The attributes that a rule's functions name. `by_judging` leaves out the hooks that act."""
    acting = HOOKS.keys() - RESULT_CHECKS.keys() if by_judging else set()
    nodes = (node for f in functions_of(rule) if f.name not in acting for node in ast.walk(f))
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def _wrong_function(function: ast.FunctionDef, *, is_called: bool) -> Iterator[Objection]:
    """The faults of a function: a misspelled hook, wrong arguments, or a needless result."""
    name, names = function.name, [argument.arg for argument in function.args.args]
    if name not in HOOKS:
        looks_like_hook = nearest(name, HOOKS) or names[:1] in (["view"], ["game"])
        if looks_like_hook and not is_called:
            yield function.lineno, str(unknown("function", name, HOOKS, "Nothing calls it."))
    elif len(names) != len(HOOKS[name]):
        yield function.lineno, f"Write: def {name}({', '.join(HOOKS[name])})."
    elif name not in RESULT_CHECKS:
        for node in ast.walk(function):
            match node:
                case ast.Return(ast.Call() | ast.Constant(None) | None):
                    pass
                case ast.Return():
                    yield node.lineno, f"{name} returns nothing. It acts by verbs, as game.end()."


def _wrong_use(
    node: ast.AST, roles: Mapping[str, str], view_classes: Mapping[str, type], rule: HouseRule
) -> Iterator[Objection]:
    """The faults in one use of a hook's argument, such as an unknown field or parameter."""
    match node:
        case ast.Subscript(ast.Name("params"), ast.Constant(str(name))):
            known = [option.partition(".")[2] for option in rule.settings]
            if name not in known:
                yield node.lineno, str(unknown("parameter", name, known, "PARAMS declares them."))
        case ast.Attribute(ast.Name("params"), name) if f"{rule.name}.{name}" in rule.settings:
            yield node.lineno, f'Write params["{name}"].'
        case ast.Attribute(ast.Name(owner), _, ast.Store()) if roles.get(owner) in view_classes:
            yield node.lineno, RuleTranslator.advice["change"]
        case ast.Attribute(ast.Name(owner), field) if roles.get(owner) in view_classes:
            fields = [name for name in dir(view_classes[roles[owner]]) if not name.startswith("_")]
            if field not in fields:
                yield node.lineno, f"{owner} has no {field}.{_way_to(field, fields, view_classes)}"
        case ast.Call(ast.Attribute(ast.Name(owner), name)) if roles.get(owner) in view_classes:
            member = getattr(view_classes[roles[owner]], name, None)
            if isinstance(member, property):
                yield node.lineno, f"{owner}.{name} is not called, so it takes no round brackets."
            elif member:
                _, *takes = inspect.signature(member).parameters
                if len(node.args) != len(takes) or node.keywords:
                    yield node.lineno, f"Write {owner}.{name}({', '.join(takes)}), in that order."
        case ast.Expr(ast.Attribute(ast.Name(owner), name)) if roles.get(owner) in view_classes:
            yield node.lineno, f"{owner}.{name} does nothing without round brackets."


def _way_to(field: str, fields: Sequence[str], view_classes: Mapping[str, type]) -> str:
    """A hint on what to write in place of an unknown field. It begins with a space."""
    if hasattr(view_classes["game"], field) and not hasattr(view_classes["view"], field):
        return " Only game has it, in the functions that act: after_move and its like."
    if owner := next(
        (name for name, view_class in view_classes.items() if hasattr(view_class, field)), None
    ):
        return f" Did you mean {owner}.{field}?"
    guess = nearest(field, fields)
    return f" Did you mean {guess}?" if guess else f" It has: {', '.join(fields)}."


def _always_returns(body: Sequence[ast.stmt]) -> bool:
    match body[-1:]:
        case [ast.If(_, then, otherwise)]:
            return _always_returns(then) and _always_returns(otherwise)
    return bool(body) and isinstance(body[-1], ast.Return | ast.Raise | ast.While | ast.Match)


def _named_in_calls(rule: HouseRule, method: str) -> Iterator[tuple[str, int]]:
    """The memory's name and the line, for each call such as `game.remember(seat, "name", 1)`."""
    for node in ast.walk(rule.tree):
        match node:
            case ast.Call(ast.Attribute(attr=name), [_, ast.Constant(str(text)), *_]):
                if name == method:
                    yield text, node.lineno


def _compared_texts(rule: HouseRule) -> Iterator[ast.Constant]:
    """Every string but docstrings, messages, headings, and names of parameters and memories."""
    pending: list[ast.AST] = list(rule.tree.body)
    while pending:
        match node := pending.pop(0):
            case ast.Constant(str(text)) if text:
                yield node
            case ast.Expr(ast.Constant()) | ast.Raise() | ast.Assert() | ast.Dict():
                pass
            case ast.Call(ast.Name("print")) | ast.Subscript(ast.Name("params")):
                pass
            case ast.Call(ast.Attribute(attr=name), given) if CELL_READER.fullmatch(name):
                pending += given[:-1]
            case ast.Call(ast.Attribute(attr="remember" | "recall"), given):
                pending += given[2:]
            case _:
                pending += ast.iter_child_nodes(node)
