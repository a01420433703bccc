"""Making it an error to read a variable that is not set, as in Python. numba would let it pass."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from sim.scripts.guards import MistakeError

GUARD = "_assay_need"
FLAG = "_assay_has_"
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def unset_message(name: str) -> str:
    return f"{name} has no value yet. Set it first, before the if or the loop that may not set it"


@intrinsic(prefer_literal=True)
def need(typing: Any, is_set: Any, name: Any) -> Any:
    """Raise unless a variable is set. Gives True."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.not_(args[0])):
            message = unset_message(name.literal_value)
            context.call_conv.return_user_exc(builder, MistakeError, (message,))
        return cgutils.true_bit

    return types.boolean(types.boolean, name), generate


def guard_variables(tree: ast.AST) -> None:
    """Give a flag to each variable that may be read before it is set, and test it at such reads."""
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        local = _stored(function.body) - _parameters(function)
        reads = [read for read in _unsure_reads(function.body, set()) if read.id in local]
        if names := {read.id for read in reads}:
            _Flagger(names, reads).generic_visit(function)
            function.body[:0] = (_flag(name, False, function) for name in sorted(names))
    ast.fix_missing_locations(tree)


def _parameters(function: ast.FunctionDef | ast.Lambda) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def _stored(nodes: Sequence[ast.AST]) -> set[str]:
    """The variables that some code sets, apart from those of the scopes within it."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, SCOPES):
            names |= _stored(list(ast.iter_child_nodes(node)))
    return names


def _unsure_reads(block: Sequence[ast.stmt], known: set[str]) -> Iterator[ast.Name]:
    """The reads of names that may be unset. `known` gains those that the block surely sets."""
    for statement in block:
        match statement:
            case ast.If(test, then, otherwise):
                yield from _reads(test, known)
                yield from _unsure_reads(then, one := set(known))
                yield from _unsure_reads(otherwise, other := set(known))
                known |= one & other
            case ast.For(target, over, body, otherwise):
                yield from _reads(over, known)
                yield from _unsure_reads(body, known | _stored([target]))
                yield from _unsure_reads(otherwise, set(known))
            case ast.While(test, body, otherwise):
                yield from _reads(test, known)
                yield from _unsure_reads(body, set(known))
                yield from _unsure_reads(otherwise, set(known))
            case _:
                yield from _reads(statement, known)
                if isinstance(statement, ast.Assign):
                    known |= _stored(statement.targets)


def _reads(node: ast.AST, known: set[str]) -> Iterator[ast.Name]:
    match node:
        case ast.Name(name, ast.Load()) if name not in known:
            yield node
        case ast.AugAssign(ast.Name(name) as target) if name not in known:
            yield target
        case ast.FunctionDef():
            known = known | _parameters(node) | _stored(node.body)
        case ast.Lambda():
            known = known | _parameters(node)
        case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
            yield from _reads(loops[0].iter, known)
            known = known | _stored([loop.target for loop in loops])
    for child in ast.iter_child_nodes(node):
        yield from _reads(child, known)


def _flag(name: str, is_set: bool, place: ast.AST) -> ast.stmt:
    flag = ast.Assign([ast.Name(FLAG + name, ast.Store())], ast.Constant(is_set))
    return ast.copy_location(flag, place)


def _test(name: str) -> ast.expr:
    arguments = [ast.Name(FLAG + name, ast.Load()), ast.Constant(name)]
    return ast.Call(ast.Name(GUARD, ast.Load()), arguments, [])


class _Flagger(ast.NodeTransformer):
    """Adds a flag for each variable that may be unset, and tests it at each read."""

    def __init__(self, names: set[str], reads: Sequence[ast.Name]) -> None:
        self._names, self._reads = names, set(reads)

    def _flags(self, targets: Sequence[ast.expr], place: ast.AST) -> list[ast.stmt]:
        return [_flag(name, True, place) for name in sorted(_stored(targets) & self._names)]

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node not in self._reads or isinstance(node.ctx, ast.Store):
            return node
        # Unlike a call, this lets numba still infer the type of an empty list from its use.
        return ast.copy_location(ast.IfExp(_test(node.id), node, node), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        self.generic_visit(node)
        if isinstance(node.target, ast.Name) and node.target in self._reads:
            return [ast.copy_location(ast.Expr(_test(node.target.id)), node), node]
        return [node]

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        return [self.generic_visit(node), *self._flags(node.targets, node)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.AST]:
        return [self.generic_visit(node), *self._flags([node.target] if node.value else [], node)]

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = self._flags([node.target], node)
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        self.generic_visit(node)
        if node.target.id not in self._names:
            return node
        flag = ast.NamedExpr(ast.Name(FLAG + node.target.id, ast.Store()), ast.Constant(True))
        pair = ast.Tuple([node, flag], ast.Load())
        return ast.copy_location(ast.Subscript(pair, ast.Constant(0), ast.Load()), node)
