"""Choosing how a plug-in runs, and telling the designer what they should know."""

import logging
from functools import cache
from types import ModuleType

import numpy as np

from sim.arms import StrategySpec
from sim.chunks import Strategy
from sim.errors import InputError
from sim.games import Engine
from strategies.plug_ins.asking import usual_types
from strategies.plug_ins.compiled import CompiledPlugIn, try_compiling
from strategies.plug_ins.inspection import has_own_randomness, reads_details
from strategies.plug_ins.plain import PlainPlugIn
from strategies.sources import find_function, run_source

log = logging.getLogger("assay")


def prepare_plug_in(spec: StrategySpec, engine: Engine) -> Strategy:
    module = run_source(spec.source, spec.path or spec.name)
    choose = find_function(module, spec.function)
    names = list(getattr(module, "PARAMS", {}))
    if set(names) != set(spec.params):
        raise InputError(f"The parameters of '{spec.name}' are not those that its source declares.")
    params = np.array([spec.params[name] for name in names], np.float64)
    if has_own_randomness(spec.source):
        _say_once(module, "has random numbers of its own, so runs may not repeat. Use rng.")

    types = usual_types(engine.view_class, engine.moves_class)
    compilation = try_compiling(module, spec.function, types)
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
    """A study prepares a strategy again for every arm."""
    log.warning("%s %s", module.__file__, remark)
