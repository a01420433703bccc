"""Reading a strategy as the designer writes it, such as `greedy`, into a `StrategySpec`.

It also checks that a spec from a database may run, and would still play as it did.
"""

import ast
import inspect
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.errors import InputError, unknown
from sim.files.cells import read_text
from sim.files.sources import (
    check_trust,
    compared_texts,
    locate,
    own_functions,
    read_source,
    root_of,
    run_source,
)
from sim.model.game import GameSpec, Restrictions, Variant
from sim.model.knowledge import read_knowledge
from sim.model.options import as_typed
from sim.model.parameters import Parameter, read_parameters
from sim.model.plan import TRAINED, StrategySpec
from strategies.catalogue import BuiltIn, all_built_ins, built_ins_of, weighted_built_in
from strategies.weights import read_weights

ARGUMENTS = ("view", "moves", "params", "rng")
WITH_SETTINGS = re.compile(r"(?P<head>.*)\[(?P<settings>[^\[\]]*)\]", re.DOTALL)
WITH_FUNCTION = re.compile(r"(?P<file>.*\.py):(?P<function>.*)", re.IGNORECASE)
# Up to the next comma that is not in quotes.
SETTING = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")


@dataclass(frozen=True)
class ParsedSpec:
    """A strategy as it was typed, split into its parts."""

    head: str  # a built-in's name, or a file
    function: str
    settings: dict[str, Any]


def catalogue() -> list[BuiltIn]:
    """The built-ins by name. One that differs between games has an entry for each."""
    return list(all_built_ins().values())


def read_strategy(text: str, variant: Variant, folder: Path) -> StrategySpec:
    """Resolve a strategy for one variant. Files are relative to `folder`."""
    name = text.strip()
    typed = take_apart(name)
    restrictions = _restrictions(name, typed.settings, variant)
    match Path(typed.head).suffix.lower():
        case ".py":
            spec = _plug_in(name, typed, variant, locate(typed.head, folder))
            for fault in text_comparisons(spec.source) if variant.game.has_text_fields else ():
                raise InputError(f"{spec.path}, {fault}")
        case ".toml":
            path, game = locate(typed.head, folder), variant.game.name
            weights = read_weights(path, game)
            spec = _built_in(name, weighted_built_in(game), weights, typed, variant, folder)
            spec = replace(spec, path=str(path))
        case ".json":
            path = locate(typed.head, folder)
            spec = _built_in(name, all_built_ins()[TRAINED], {}, typed, variant, folder)
            spec = replace(spec, path=str(path), knowledge=knowledge_in(path, variant.game))
        case _:
            built_in = _find_built_in(typed.head, variant.game.name)
            fitted = built_in.weights_for({**variant.rules, **restrictions})
            weights = read_weights(fitted, variant.game.name) if fitted else {}
            spec = _built_in(name, built_in, weights, typed, variant, folder)
    return replace(spec, restrictions=restrictions)


def knowledge_in(path: Path, game: GameSpec) -> str:
    """The text of a file that `assay train` wrote."""
    text = read_text(path)
    if (meant_for := read_knowledge(text, str(path)).game) != game.name:
        raise InputError(f"{path} has learned {meant_for}, but the game is {game.name}.")
    return text


def check_stored(spec: StrategySpec, *, trust_source: bool) -> None:
    """Raise unless a strategy from a database may run, and would play as it did then."""
    if spec.built_in is not None:
        _check_stored_built_in(spec, all_built_ins().get(spec.built_in))
    elif not trust_source:
        check_trust(f"Strategy '{spec.name}'", spec.path, spec.source)


def find_function(module: ModuleType, name: str) -> Any:
    """The function that chooses, as plain Python."""
    function = getattr(module, name, None)
    if not callable(function):
        hint = f"{module.__file__} needs: def {name or 'choose'}({', '.join(ARGUMENTS)})."
        raise unknown("function", name, own_functions(module), hint)
    try:
        inspect.signature(function).bind(*ARGUMENTS)
    except TypeError:
        raise InputError(
            f"{name} in {module.__file__} must take four arguments: {', '.join(ARGUMENTS)}."
        ) from None
    return function


def text_comparisons(source: str) -> Iterator[str]:
    """Report each comparison of the view or the moves with a text.

    The view and the moves hold only numbers, so comparing one with a text cannot work.
    """
    numbers = {"view", "moves"}
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assign([ast.Name(name)], value) if root_of(value) in numbers:
                numbers.add(name)
    for node, text in compared_texts(source):
        if numbers & set(map(root_of, (node.left, *node.comparators))):
            yield (
                f"line {node.lineno}: a strategy sees only numbers, and none equals '{text}'. "
                "A column's texts are numbered from 0, in order of first appearance."
            )


def _find_built_in(name: str, game: str) -> BuiltIn:
    built_ins = built_ins_of(game)
    if name in built_ins:
        return built_ins[name]
    if others := [other for each in catalogue() if each.name == name for other in each.games]:
        raise InputError(
            f"Strategy '{name}' plays only {' and '.join(others)}. "
            f"For {game}, choose from: {', '.join(built_ins)}."
        )
    raise unknown("strategy", name, built_ins, "Your own is a .py, .toml or .json file.")


def _built_in(
    name: str,
    built_in: BuiltIn,
    defaults: Mapping[str, float],
    typed: ParsedSpec,
    variant: Variant,
    folder: Path,
) -> StrategySpec:
    """The spec of a built-in strategy, with the typed settings over its defaults."""
    settings = {**defaults, **typed.settings}
    others = [*built_in.lists, *variant.game.restrictions]
    return StrategySpec(
        name=name,
        source=built_in.source,
        params=_numbers(name, built_in.parameters, settings, others),
        lists={
            key: _read_list(as_typed(settings[key]), each.component, variant, folder)
            for key, each in built_in.lists.items()
            if key in settings
        },
        built_in=built_in.key,
        version=built_in.version,
    )


def _plug_in(name: str, typed: ParsedSpec, variant: Variant, path: Path) -> StrategySpec:
    source = read_source(path)
    module = run_source(source, str(path))
    find_function(module, typed.function)
    parameters = read_parameters(getattr(module, "PARAMS", {}), str(path))
    if taken := sorted(parameters.keys() & variant.game.restrictions.keys()):
        raise InputError(f"Rename '{taken[0]}' in the PARAMS of {path}: it restricts play.")
    params = _numbers(name, parameters, typed.settings, variant.game.restrictions)
    return StrategySpec(name, source, typed.function, params, path=str(path))


def _numbers(
    name: str,
    parameters: Mapping[str, Parameter],
    settings: Mapping[str, Any],
    others: Collection[str] = (),
) -> dict[str, float]:
    """Each parameter's checked value. `others` are the further keys that `settings` may have."""
    known = [*parameters, *others]
    for key in settings:
        if key not in known:
            hint = f"It was given to '{name}'" + ("." if known else ", which takes none.")
            raise unknown("parameter", key, known, hint)
    return {key: p.check(settings.get(key, p.default), name) for key, p in parameters.items()}


def _restrictions(name: str, settings: Mapping[str, Any], variant: Variant) -> Restrictions:
    """The restrictions among a strategy's settings, checked like the options of those names."""
    restrictions = {key: settings[key] for key in variant.game.restrictions if key in settings}
    try:
        variant.game.options.from_settings(restrictions)
    except InputError as error:
        raise InputError(f"In strategy '{name}': {error}") from None
    return restrictions


def _read_list(choice: str, component_name: str, variant: Variant, folder: Path) -> list[str]:
    """The names in a list parameter's bundled list or file, from its first column."""
    component = variant.game.components[component_name]
    records = component.read(choice if choice in component.bundled else str(folder / choice))
    return [record[component.layout.columns[0].name] for record in records]


def _check_stored_built_in(spec: StrategySpec, built_in: BuiltIn | None) -> None:
    if built_in is None:
        raise InputError(
            f"The run was played by a built-in strategy '{spec.built_in}', which this version of "
            "Assay does not have."
        )
    if built_in.version != spec.version or set(built_in.parameters) != set(spec.params):
        raise InputError(
            f"Strategy '{spec.name}' has changed since the run (version {spec.version} then, "
            f"{built_in.version} now), so it would play other games. Use the version of Assay "
            "that made the run, or start a new one."
        )
    _numbers(spec.name, built_in.parameters, spec.params)


def take_apart(text: str) -> ParsedSpec:
    """Split a typed strategy into its name or file, its function and its settings."""
    bracketed = WITH_SETTINGS.fullmatch(text)
    head, inside = (bracketed["head"].strip(), bracketed["settings"]) if bracketed else (text, "")
    if head.count("[") != head.count("]") or head.endswith("]"):
        raise InputError(
            f"Strategy '{text}' needs one pair of brackets, as in ismcts[simulations=200]."
        )
    settings = {}
    for setting in filter(str.strip, SETTING.findall(inside)):
        key, _, value = (part.strip() for part in setting.partition("="))
        if not (key and value):
            raise InputError(f"In strategy '{text}', write '{setting.strip()}' as KEY=VALUE.")
        if key in settings:
            raise InputError(f"Strategy '{text}' sets {key} twice.")
        settings[key] = _value(value)
    if named := WITH_FUNCTION.fullmatch(head):
        return ParsedSpec(named["file"], named["function"], settings)
    return ParsedSpec(head, "choose", settings)


def _value(text: str) -> Any:
    """A TOML value, a number that TOML would refuse such as .5, or a bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return float(text) if re.fullmatch(r"[-+]?(\.\d+|\d+\.)", text) else text
