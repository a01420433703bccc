"""Making a strategy ready to play: compiling a built-in, or loading a designer's plug-in.

A built-in's `choose` may take more than the usual four arguments: `scratch`, its working memory
from `new_scratch`; and for a search also `world`, a spare state to play on, and `halt`.
"""

import importlib
import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiled.intrinsics import address_of
from sim.compiled.jit import entry_point
from sim.compiled.structs import Struct
from sim.errors import InputError
from sim.files.sources import describe, run_source
from sim.model.plan import StrategySpec
from sim.play.dealer import Strategy
from sim.play.engine import Engine
from sim.play.loop import Halt, Player
from sim.play.streams import Stream
from strategies.catalogue import all_built_ins
from strategies.kit import Params
from strategies.plug_ins.compiled import CompiledPlugIn, try_compiling
from strategies.plug_ins.inspection import has_own_randomness, reads_details
from strategies.plug_ins.plain import PlainPlugIn, usual_types
from strategies.specs import find_function

log = logging.getLogger("assay")


@dataclass
class ReadyBuiltIn:
    """A built-in strategy, compiled and ready to play."""

    spec: StrategySpec
    params: Params
    new_scratch: Callable[[], Struct]
    traits: dict[str, int]  # the remaining fields of its `Player`, such as the address

    def take_place(self, view: Any, moves: Any) -> Player:
        return Player(params=self.params, rng=Stream(), scratch=self.new_scratch(), **self.traits)

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        return describe(error, None)


def prepare(spec: StrategySpec, engine: Engine) -> Strategy:
    """Compile a strategy for an engine. A spec from a database needs `check_stored` first."""
    if spec.built_in is None:
        return prepare_plug_in(spec, engine)
    # The code comes from the installed file, never from the spec.
    built_in = all_built_ins()[spec.built_in]
    module = importlib.import_module(f"strategies.built_in.{built_in.key}")
    takes = inspect.signature(module.choose, eval_str=True).parameters

    types = usual_types(engine.view_class, engine.moves_class)
    if "scratch" in takes:
        types += (takes["scratch"].annotation._numba_type_,)
    if "world" in takes:
        types += (engine.state_class._numba_type_, Halt._numba_type_)
    new_scratch = (
        partial(module.new_scratch, spec, engine) if "new_scratch" in vars(module) else Struct
    )
    if spec.knowledge:
        new_scratch()  # finds damaged weights before anything is compiled or stored
    traits = {
        "address": address_of(_compiled(module.choose), types),
        "reads_details": reads_details(built_in.source, engine),
        "uses_scratch": "scratch" in takes,
        "searches": "world" in takes,
    }
    params = np.array([spec.params[name] for name in built_in.parameters], np.float64)
    return ReadyBuiltIn(spec, params, new_scratch, traits)


_compiled = cache(entry_point)


def prepare_plug_in(spec: StrategySpec, engine: Engine) -> Strategy:
    """Load a designer's strategy: compiled if numba can, and otherwise as plain Python."""
    path = spec.path or spec.name
    module = run_source(spec.source, path)
    choose = find_function(module, spec.function)
    names = list(getattr(module, "PARAMS", {}))
    if set(names) != set(spec.params):
        raise InputError(f"The parameters of '{spec.name}' are not those that its source declares.")
    params = np.array([spec.params[name] for name in names], np.float64)
    if has_own_randomness(spec.source):
        _say_once(module, "has random numbers of its own, so runs may not repeat. Use rng.")

    types = usual_types(engine.view_class, engine.moves_class, own=True)
    compilation = try_compiling(spec.source, path, spec.function, types, is_strict=spec.is_strict)
    if compilation.obstacle:
        _say_once(
            module,
            f"runs as plain Python, which is much slower, because numba cannot compile "
            f"{spec.function} ({compilation.obstacle}).",
        )
        return PlainPlugIn(spec, choose, params)
    needs_details = reads_details(spec.source, engine)
    return CompiledPlugIn(spec, choose, params, compilation.address, needs_details)


@cache
def _say_once(module: ModuleType, remark: str) -> None:
    """Warn about a file only once, although a study prepares it again for every arm."""
    log.warning("%s %s", module.__file__, remark)
