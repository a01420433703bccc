"""Which numeric columns of a one-file game's spreadsheets name a category, and are no amounts."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from sim.model.game import Variant

# A column is a category if the last word of its name is one of these, however it is used.
CATEGORY_WORDS = frozenset(
    "category class clan code color colour element faction family group id kind "  # noqa: SIM905
    "owner role shape suit symbol tag team tribe type".split()
)
MATCHING = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def is_category(variant: Variant, column: str) -> bool:
    """Whether a column is named like a category, or the rules only match it or look up by it."""
    source = variant.game.file.source if variant.game.file else ""
    return column.casefold().split("_")[-1] in CATEGORY_WORDS or column in _only_matched(source)


@lru_cache(8)
def _only_matched(source: str) -> frozenset[str]:
    """The columns that are matched or used as an index, and never ordered or computed with."""
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    matched, computed = set(), set()
    for column, use in _uses(tree):
        parent = parents[use]
        if isinstance(parent, ast.Compare) and all(isinstance(op, MATCHING) for op in parent.ops):
            # A test for 0 asks whether the card has the thing at all.
            sides = (parent.left, *parent.comparators)
            if not any(isinstance(side, ast.Constant) and side.value == 0 for side in sides):
                matched.add(column)
        elif isinstance(parent, ast.Subscript) and parent.slice is use:
            matched.add(column)
        elif isinstance(parent, ast.Compare | ast.BinOp | ast.AugAssign):
            computed.add(column)
    return frozenset(matched - computed)


def _uses(tree: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each expression that reads a column: a cell, or a local variable that was given one."""
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        variables = {
            target.id: column
            for node in nodes
            if isinstance(node, ast.Assign) and (column := _column_of(node.value))
            for target in node.targets
            if isinstance(target, ast.Name)
        }
        for node in nodes:
            if (
                column := variables.get(node.id, "")
                if isinstance(node, ast.Name)
                else _column_of(node)
            ):
                yield column, node


def _column_of(node: ast.AST) -> str:
    """The column of a cell such as `game.cards.suit[card]`, or "" for any other expression."""
    match node:
        case ast.Subscript(value=ast.Attribute(value=ast.Attribute(), attr=column)):
            return column
    return ""
