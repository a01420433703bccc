"""Making a strategy ready to play."""

import importlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba
import numpy as np

from sim.arms import StrategySpec
from sim.chunks import Strategy
from sim.compiled.calls import address_of
from sim.compiled.jit import entry_point
from sim.compiled.structs import Struct
from sim.games import Engine
from sim.loop import Player
from sim.streams import Stream

PARAMS_TYPE = numba.types.Array(numba.float64, 1, "C")


@dataclass(frozen=True)
class Compiled:
    spec: StrategySpec
    address: int

    def take_place(self, view: Any, moves: Any) -> Player:
        params = np.array(list(self.spec.params.values()), np.float64)
        return Player(params=params, rng=Stream(), scratch=Struct(), address=self.address)

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        return f"{type(error).__name__}: {error}"


def prepare(spec: StrategySpec, engine: Engine) -> Strategy:
    windows = (engine.view_class._numba_type_, engine.moves_class._numba_type_)
    arguments = (*windows, PARAMS_TYPE, Stream._numba_type_)
    return Compiled(spec, address_of(_built_in(spec.built_in), arguments))


@cache
def _built_in(name: str) -> Any:
    return entry_point(importlib.import_module(f"strategies.built_in.{name}").choose)
