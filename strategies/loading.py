"""Making a strategy ready to play."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from sim.arms import StrategySpec
from sim.chunks import Strategy
from sim.compiled.calls import address_of
from sim.compiled.jit import entry_point
from sim.compiled.structs import Struct
from sim.games import Engine
from sim.loop import Halt, Player
from sim.streams import Stream
from strategies.built_ins import all_built_ins
from strategies.kit import Params
from strategies.plug_ins.asking import usual_types
from strategies.plug_ins.inspection import reads_details
from strategies.plug_ins.preparing import prepare_plug_in
from strategies.sources import describe


@dataclass
class ReadyBuiltIn:
    spec: StrategySpec
    params: Params
    new_scratch: Callable[[], Struct]
    traits: dict[str, int]  # the numbers of its `Player`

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
    traits = {
        "address": address_of(_compiled(module.choose), types),
        "reads_details": reads_details(built_in.source, engine),
        "uses_scratch": "scratch" in takes,
        "searches": "world" in takes,
    }
    params = np.array([spec.params[name] for name in built_in.parameters], np.float64)
    new_scratch = (
        partial(module.new_scratch, spec, engine) if "new_scratch" in vars(module) else Struct
    )
    return ReadyBuiltIn(spec, params, new_scratch, traits)


_compiled = cache(entry_point)
