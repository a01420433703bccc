"""A variant's house rules, checked and compiled, for its engine to give to each state."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np

from sim.compiled.intrinsics import address_of
from sim.errors import InputError, some_of
from sim.files.headers import column_headed
from sim.files.sources import check_self_contained, run_source
from sim.house.inspection import doubts_of, faults_of, fields_read, memories_of
from sim.house.plain import run_plainly
from sim.house.referee import describe_view
from sim.house.translation import RuleTranslator
from sim.model.game import Variant
from sim.model.house_rules import HOOKS, HouseRule
from sim.play.engine import Engine
from sim.play.house import ComponentRows, House, Rule
from sim.play.state import State
from sim.play.streams import Stream
from sim.play.verification import compare_with_plain, once
from sim.scripts.programs import Program
from sim.scripts.texts import code_for
from sim.words import listing

log = logging.getLogger("assay")

PARAMS = numba.types.Array(numba.float64, 1, "C", readonly=True)


@dataclass(frozen=True, eq=False)
class Adapter:
    """What a game supplies so that it can have house rules."""

    state_class: Any
    view_classes: Mapping[str, Any]  # the classes of view, move and game
    # For each sheet, a function from the engine to the names of its rows, in the order of their
    # numbers. The key is what a rule calls one row, such as "element".
    rows: Mapping[str, Callable[[Any], Sequence[str]]]
    # For each array that takes names as indexes: the key of `rows` for each axis, or None.
    indexed_by: Mapping[str, Sequence[str | None]]
    details: frozenset[str]  # the view's fields that `describe_moves` fills
    second_stage: frozenset[str]  # the move's fields that only a decision's second part has
    # The steps, which are entry points.
    set_up: Any
    list_moves: Any
    play: Any
    determinize: Any

    @cached_property
    def axes(self) -> dict[str, list[int | None]]:
        """`indexed_by`, with each sheet given by its number."""
        sheets = list(self.rows)
        return {
            field: [None if axis is None else sheets.index(axis) for axis in axes]
            for field, axes in self.indexed_by.items()
        }


class Rulebook:
    """The checked and compiled house rules of one variant."""

    def __init__(self, adapter: Adapter, variant: Variant, engine: Any) -> None:
        self._adapter, self._variant = adapter, variant
        self._rules: list[Rule] = []
        self._sheets: list[ComponentRows] = []
        self._steps: dict[str, int] = {}
        if variant.house_rules:
            self._prepare(adapter, variant, engine)

    def _prepare(self, adapter: Adapter, variant: Variant, engine: Any) -> None:
        """Compile the rules and the game's steps, and gather the cells that the rules read."""
        texts: set[str] = set()
        self._programs = [_compiled(_Code(rule), adapter) for rule in variant.house_rules]
        self._sheets = [
            _sheet(variant, sheet, names(engine), texts) for sheet, names in adapter.rows.items()
        ]
        texts.update(*(_keys(variant, component) for component in variant.game.sheets.values()))
        memories = 0
        for rule, program in zip(variant.house_rules, self._programs, strict=True):
            for line, doubt in doubts_of(rule, texts):
                _say_once(f"{rule.path}, line {line}: {doubt}")
            self._rules.append(_rule(rule, program.addresses, memories, adapter))
            memories += len(self._rules[-1].memories)
        state, word = adapter.state_class._numba_type_, numba.int64
        self._steps = {
            "set_up": address_of(adapter.set_up, (state, word, word)),
            "list_moves": address_of(adapter.list_moves, (state,)),
            "play": address_of(adapter.play, (state, word)),
            "determinize": address_of(adapter.determinize, (state, state, Stream._numba_type_)),
        }
        if any(fields_read(rule) & adapter.details for rule in variant.house_rules):
            self._steps["describe"] = address_of(describe_view, (state,))

    def verify(self, engine: Engine) -> None:
        """Raise unless the rules play the same compiled and plain. The engine must be complete."""
        rules, adapter = self._variant.house_rules, self._adapter
        if rules and all(rule.is_strict for rule in rules):
            make_plain = partial(run_plainly, view_classes=adapter.view_classes, axes=adapter.axes)
            who = listing(f"House rule '{rule.name}' ({rule.path})" for rule in rules)
            compare = partial(compare_with_plain, engine, make_plain, _snapshot, who)
            once(compare, [program.digest for program in self._programs], self._variant.seats)

    def new_house(self, moves: int, cards: int = 0) -> House:
        files, sizes = self._variant.house_rules, {"moves": moves, "cards": cards}
        return House.of(
            files, self._rules, self._sheets, seats=self._variant.seats, **sizes, **self._steps
        )


class _Code:
    """A rule as a cache key. Its settings are ignored, since they change no compiled code."""

    def __init__(self, rule: HouseRule) -> None:
        self.rule, self._key = rule, (rule.path, rule.source, rule.is_strict)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Code) and self._key == other._key


@lru_cache(64)
def _compiled(code: _Code, adapter: Adapter) -> Program:
    """Check a rule's source, and compile its hooks."""
    rule = code.rule
    if faults := sorted(set(faults_of(rule, adapter.view_classes))):
        raise InputError("\n".join(f"{rule.path}, line {line}: {fault}" for line, fault in faults))
    if rule.is_strict:
        check_self_contained(rule.source, rule.path)
    view_types = {
        name: view_class._numba_type_ for name, view_class in adapter.view_classes.items()
    }
    signatures = {
        hook: (House._numba_type_, *(view_types[name] for name in arguments[:-1]), PARAMS)
        for hook, arguments in HOOKS.items()
    }
    translator = RuleTranslator(run_source(rule.source, rule.path), rule, adapter.axes)
    return translator.compile(signatures, layout=adapter.state_class)


def _snapshot(state: State) -> tuple[Any, ...]:
    """The house rules' state, which must be the same in compiled and in plain play."""
    house = state.house
    return house.memory.tolist(), house.misses.tolist(), house.counts.tolist(), house.rng.position


def _rule(rule: HouseRule, hooks: Sequence[int], first_memory: int, adapter: Adapter) -> Rule:
    """A rule as compiled code holds it.

    A rule that reads a move's cards is asked about whole moves, which is the slower way.
    """
    read = fields_read(rule, by_judging=True)
    stages = 0b10 if read & adapter.second_stage else 0b01
    return Rule(
        hooks=np.array(hooks, np.int64),
        params=np.array(list(rule.settings.values()), np.float64),
        memories=_codes(memories_of(rule)),
        first_memory=first_memory,
        stages=0b11 if "stage" in read else stages,
    )


def _sheet(variant: Variant, sheet: str, names: Sequence[str], texts: set[str]) -> ComponentRows:
    """A component's rows as compiled code reads them. Its cells are added to `texts`."""
    columns = dict(_columns(variant, sheet, names))
    cells = [cell for column in columns.values() for cell in column]
    texts.update(names, cells)
    shape = len(columns), len(names)
    return ComponentRows(
        names=_codes(names),
        headings=_codes(list(columns)),
        texts=_codes(cells).reshape(shape),
        numbers=np.array(list(map(_number, cells)), np.float64).reshape(shape),
    )


def _columns(variant: Variant, sheet: str, names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each column of a sheet that the rules read. Raises if the designer's file lacks one."""
    game = variant.game
    if not (component := game.sheets.get(sheet)):
        return
    layout = game.component_for(component, variant.options, variant.house_rules).layout
    by_name = {row[layout.key.name]: row for row in variant.components[component]}
    for rule in variant.house_rules:
        for its_sheet, heading, line in rule.cells_read():
            if game.sheets.get(its_sheet) != component:
                continue
            key = column.name if (column := column_headed(heading, layout)) else heading
            if not any(key in row for row in by_name.values()):
                has = some_of(list({name: 0 for row in by_name.values() for name in row}))
                raise InputError(
                    f"{rule.path}, line {line}: the {layout.what} "
                    f"'{Path(variant.rules[component]).name}' has nothing under '{heading}'. "
                    f"It is read for: {has}. To play with your own file, set {component}=FILE."
                )
            yield heading, [str(by_name[name].get(key, "")) for name in names]


def _keys(variant: Variant, component: str) -> list[str]:
    """The name of each row of a component, even of substances that the deck cannot make."""
    key = variant.game.components[component].layout.key.name
    return [row[key] for row in variant.components[component]]


def _codes(strings: Sequence[str]) -> np.ndarray[Any, Any]:
    return np.array(list(map(code_for, strings)), np.int64)


def _number(cell: str) -> float:
    """A cell as a number: 0 if it is empty, and NaN if it is not a number."""
    try:
        return float(cell.replace(",", ".").replace("−", "-").replace(" ", "") or 0)
    except ValueError:
        return math.nan


@cache
def _say_once(remark: str) -> None:
    """Give a warning only once, although a study prepares a rule again for every arm."""
    log.warning(remark)
