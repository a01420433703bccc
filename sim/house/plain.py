"""Running house rules as plain Python, on the same state and under the same steps."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from sim.files.sources import run_source
from sim.house.views import RESULT_CHECKS, row_of
from sim.model.house_rules import HOOKS, HouseRule
from sim.play.house import House, Rule
from sim.play.state import State
from sim.scripts.plain import PlainArray, PlainFile, as_python, relay_to

Axes = Mapping[str, Sequence[int | None]]  # by field: the sheet whose rows index each axis


def run_plainly(state: State, view_classes: Mapping[str, Any], axes: Axes) -> None:
    """Point the hooks of a state's house rules at Python, with nothing printed."""
    house, files = state.house, state.house._files
    given = {
        name: _PlainView(view_class(state), house, axes)
        for name, view_class in view_classes.items()
    }
    params = list(map(_Params, files))
    namespaces = [
        PlainFile(run_source(file.source, file.path), house, is_quiet=True).namespace
        for file in files
    ]

    def hook() -> int:
        name = list(HOOKS)[house.hook]
        function = namespaces[house.rule][name]
        house.line = function.__code__.co_firstlineno
        result = function(*(given[each] for each in HOOKS[name][:-1]), params[house.rule])
        return RESULT_CHECKS[name](house, result) if name in RESULT_CHECKS else 0

    address = relay_to(hook, house, lambda: files[house.rule].path)
    house.rules = tuple(_with_hooks_at(address, rule) for rule in house.rules)


def _with_hooks_at(address: int, rule: Rule) -> Rule:
    fields = {name: getattr(rule, name) for name in Rule._fields}
    return Rule(**fields | {"hooks": np.where(rule.hooks, address, 0)})


class _Params(list[float]):
    """A rule's parameters, by place or by name."""

    def __init__(self, rule: HouseRule) -> None:
        super().__init__(map(float, rule.settings.values()))
        self._names = [option.partition(".")[2] for option in rule.settings]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._names.index(key) if isinstance(key, str) else key)


class _PlainView:
    """A view, a move or a game, whose arrays take names as indexes."""

    def __init__(self, view: Any, house: House, axes: Axes) -> None:
        self._view, self._house, self._axes = view, house, axes

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._view, name)
        if callable(value):
            return lambda *arguments: as_python(value(*arguments))
        if not isinstance(value, np.ndarray):
            return as_python(value)
        array = value.view(_NamedArray)
        array.rows = [
            None if sheet is None else partial(row_of, self._house, sheet)
            for sheet in self._axes.get(name, ())
        ]
        return array


class _NamedArray(PlainArray):
    """An array that also takes a row's name as an index."""

    rows: Sequence[Any] = ()  # by axis: what finds the row that has a name

    def __getitem__(self, index: Any) -> Any:
        parts = list(index) if isinstance(index, tuple) else [index]
        for axis, (part, find) in enumerate(zip(parts, self.rows, strict=False)):
            if find and isinstance(part, str | float):
                parts[axis] = find(part)
        found = super().__getitem__(tuple(parts))
        if isinstance(found, _NamedArray) and isinstance(parts[0], int) and len(parts) == 1:
            found.rows = self.rows[1:]
        return found
