"""A page gets passed around, so it names files without the folders that they lie in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from analysis.stats.comparisons import RunFigures
from sim.model.options import HOUSE_RULES, as_typed
from sim.model.plan import Arm

# From the root of a path to its last slash. A flag or a quotation mark ends it.
FOLDERS = re.compile(r"""(?<![^\s'"=,\[])(?:\w:)?[/\\](?:(?! -)[^'",=\n])*[/\\]""")


def without_folders(run: RunFigures) -> RunFigures:
    names = [text for each in run.all_arms for text in _paths(each.arm)]
    short = _shortener(names)
    if all(short(name) == name for name in names):
        return run
    return replace(run, all_arms=[replace(f, arm=_shortened(f.arm, short)) for f in run.all_arms])


def _paths(arm: Arm) -> list[str]:
    rules = arm.variant.rules
    files = [rules[name] for name in arm.variant.components]
    return [*files, *rules.get(HOUSE_RULES, []), *arm.strategy_names]


def _shortener(paths: Iterable[str]) -> Callable[[Any], Any]:
    """Files of one name keep as many folders as it takes to tell them apart."""
    parts = {path: re.split(r"[/\\]", path) for path in paths if re.match(r"[/\\]|\w:[/\\]", path)}
    short = {}
    for path, own in parts.items():
        ends = (own[-n:] for n in range(1, len(own) + 1))
        unique = (end for end in ends if sum(p[-len(end) :] == end for p in parts.values()) == 1)
        short[path] = "/".join(next(unique, own))

    def shorten(value: Any) -> Any:
        return (
            list(map(shorten, value))
            if isinstance(value, list)
            else short.get(as_typed(value), value)
        )

    return shorten


def _shortened(arm: Arm, short: Callable[[Any], Any]) -> Arm:
    variant = arm.variant
    files = {*variant.components, HOUSE_RULES} & variant.rules.keys()
    options = variant.options.model_copy(update={key: short(variant.rules[key]) for key in files})
    return replace(
        arm,
        variant=replace(variant, options=options),
        strategies=tuple(replace(spec, name=short(spec.name)) for spec in arm.strategies),
        varied={key: short(value) for key, value in arm.varied.items()},
    )


def text_without_folders(text: str) -> str:
    """For a command or a study, where a path may stand anywhere."""
    return FOLDERS.sub("…/", text)
