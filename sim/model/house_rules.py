"""A house rule as data. Reading one parses its file, and runs none of it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.files.sources import locate, parse_source, read_source
from sim.model.options import HOUSE_RULES, rule_files
from sim.model.parameters import Parameter, read_parameters

# The functions that a rule may define, with their arguments.
HOOKS = {
    "points": ("view", "move", "params"),
    "allows": ("view", "move", "params"),
    "after_deal": ("game", "params"),
    "after_move": ("game", "move", "params"),
    "after_turn": ("game", "params"),
    "at_end": ("game", "params"),
}
ENDING = "house_rule"
# The methods that read a cell. The prefix says of which sheet.
CELL_READER = re.compile(r"(?:(\w+)_)?(text|number)")


@dataclass(frozen=True)
class HouseRule:
    """A house rule's source, with its parameters and their settings."""

    name: str  # its file's, without .py
    path: str
    source: str
    summary: str  # the first paragraph of its docstring
    defaults: Mapping[str, float]  # by option, such as sweep.bonus
    settings: Mapping[str, float]
    is_strict: bool = True  # as for a GameFile

    @property
    def tree(self) -> ast.Module:
        return parse_source(self.source, self.path)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters in its PARAMS, by option name, such as sweep.bonus."""
        return {f"{self.name}.{name}": each for name, each in _declared(self.tree, self.path)}

    def with_settings(self, settings: Mapping[str, Any]) -> "HouseRule":
        """The rule with its parameters set from these settings, or else to their defaults."""
        values = {}
        for option, parameter in self.parameters.items():
            given = settings.get(option, parameter.default)
            number = parameter.check(given, self.name, "house rule")
            values[option] = int(number) if number.is_integer() and abs(number) < 1e15 else number
        return replace(self, settings=values)

    def cells_read(self) -> Iterator[tuple[str, str, int]]:
        """For each call such as `view.element_text(e, "colour")`: its sheet, heading and line."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Call(ast.Attribute(attr=method), [*_, ast.Constant(str(heading))]):
                    if reader := CELL_READER.fullmatch(method):
                        yield reader[1] or "", heading, node.lineno


def read_house_rules(
    settings: Mapping[str, Any], options: Sequence[str], stored: Mapping[str, HouseRule]
) -> tuple[HouseRule, ...]:
    """The rules that the settings name, with their parameters set. Stored ones are not read."""
    rules: dict[str, HouseRule] = {}
    for file in rule_files(settings.get(HOUSE_RULES, [])):
        rule = stored.get(file) or _read(file)
        if rule.name in rules:
            raise InputError(f"Two house rules are named {rule.name}. Each needs its own name.")
        if rule.defaults and (rule.name in options or "." in rule.name):
            raise InputError(
                f"Rename {rule.path}. Its parameters are options called after it, so its name "
                "cannot be that of an option, or have a dot in it."
            )
        rules[rule.name] = rule.with_settings(settings)
    known = [option for rule in rules.values() for option in rule.settings]
    for key in settings:
        if (owner := key.partition(".")[0]) in rules and owner not in options and key not in known:
            raise unknown("option", key, known, f"PARAMS in {rules[owner].path} declares them.")
    return tuple(rules.values())


def _read(file: str) -> HouseRule:
    path = locate(file, Path())
    if path.suffix.lower() != ".py":
        raise InputError(f"A house rule is a .py file, or none. It cannot be '{file}'.")
    return _rule(path.stem, str(path), read_source(path, "house rule"))


@lru_cache(64)
def _rule(name: str, path: str, source: str) -> HouseRule:
    tree = parse_source(source, path)
    summary = " ".join((ast.get_docstring(tree) or "").partition("\n\n")[0].split())
    rule = HouseRule(name, path, source, summary, {}, {}).with_settings({})
    return replace(rule, defaults=rule.settings)


def _declared(tree: ast.Module, path: str) -> list[tuple[str, Parameter]]:
    declared: Any = {}
    for line in tree.body:
        match line:
            case ast.Assign([ast.Name("PARAMS")], it) | ast.AnnAssign(ast.Name("PARAMS"), _, it):
                try:
                    declared = ast.literal_eval(it or "")
                except (ValueError, TypeError, SyntaxError):
                    raise InputError(
                        f"{path}, line {line.lineno}: write PARAMS with plain numbers, as in "
                        '{"bonus": 5}.'
                    ) from None
    return list(read_parameters(declared, path).items())
