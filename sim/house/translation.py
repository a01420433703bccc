"""The rewrites that only a house rule needs: names as indexes, and checked results."""

import ast
from collections.abc import Mapping, Sequence
from types import ModuleType

from sim.house.views import RESULT_CHECKS, row_of
from sim.model.house_rules import HOOKS, HouseRule
from sim.scripts.translation import Translator, call_of


def functions_of(rule: HouseRule) -> list[ast.FunctionDef]:
    return [line for line in rule.tree.body if isinstance(line, ast.FunctionDef)]


class RuleTranslator(Translator):
    """The `Translator` for the hooks of a house rule."""

    hooks = HOOKS
    guards = {"_row": row_of} | {f"_{hook}": check for hook, check in RESULT_CHECKS.items()}
    advice = {  # noqa: RUF012
        "keep": "Keep a number with game.remember.",
        "change": "A rule changes the game only through verbs, such as game.give_points(seat, 5).",
        "compare": "For a move's kind, write move.is_trail or the like; for what it makes, "
        "move.formula in Casino and move.symbol in Uranium.",
        "inside": 'For an element of a substance, write view.atoms[move.substance, "Cl"] > 0.',
        "store": "Only numbers can be added or remembered.",
        "index": 'view.hand["O"]',
    }

    def __init__(
        self, module: ModuleType, rule: HouseRule, axes: Mapping[str, Sequence[int | None]]
    ) -> None:
        super().__init__(module, rule.source, functions_of(rule), is_strict=rule.is_strict)
        self._axes = axes
        self._parameters = [option.partition(".")[2] for option in rule.settings]

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if not self._is_in_hook or self._name not in RESULT_CHECKS:
            return super().visit_Return(node)
        node.value = call_of(f"_{self._name}", self.visit(node.value or ast.Constant(None)))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("params"), ast.Constant(name)) if name in self._parameters:
                node.slice = ast.Constant(self._parameters.index(name))
            case ast.Subscript(ast.Attribute(attr=field)) if field in self._axes:
                return self._with_rows(node, self._axes[field])
            case ast.Subscript(ast.Subscript(ast.Attribute(attr=field), index)):
                if field in self._axes and not isinstance(index, ast.Tuple | ast.Slice):
                    return self._with_rows(node, self._axes[field][1:])
        return self.generic_visit(node)

    def _with_rows(self, node: ast.Subscript, sheets: Sequence[int | None]) -> ast.AST:
        """Wrap each index that may be a row's name in a call that finds the row's number."""
        self.generic_visit(node)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for axis, (part, sheet) in enumerate(zip(parts, sheets, strict=False)):
            if sheet is not None and not isinstance(part, ast.Slice):
                parts[axis] = call_of("_row", sheet, part)
        node.slice = node.slice if isinstance(node.slice, ast.Tuple) else parts[0]
        return node
