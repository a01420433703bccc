"""Removes folders from the file names in a report, since the page gets passed around."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from analysis.stats.comparisons import RunFigures
from analysis.store.paths import short_names
from sim.model.options import HOUSE_RULES, as_typed
from sim.model.plan import Arm


def without_folders(run: RunFigures) -> RunFigures:
    """The same figures, with every absolute path cut down to its file's name."""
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
    """A function that gives the short name of any of these paths, or of each in a list."""
    short = short_names(paths)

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
