"""Assay, a playtesting lab for game designers.

    import assay
    results = assay.run("casino", vary={"cards_per_turn": [1, "any"]})
    results.differences

The names in `__all__` are the public API, and are described in docs/python.md.
"""

from importlib import import_module, util
from pathlib import Path
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from assay.api import record, replay, resume, robustness, run, tournament, train
    from assay.archive import compare, delete, export, load, name, restore, runs, sql
    from assay.checks import check
    from assay.design.starter import init
    from assay.laboratory import lab
    from assay.play.steps import step
    from assay.printing import print as print
    from assay.results import Results
    from assay.search.advice import advise
    from assay.search.tuning import tune
    from sim.errors import AssayError, InputError, RuleError, StrategyError

_HOMES = {
    "assay.api": ("record", "replay", "resume", "robustness", "run", "tournament", "train"),
    "assay.archive": ("compare", "delete", "export", "load", "name", "restore", "runs", "sql"),
    "assay.search.advice": ("advise",),
    "assay.checks": ("check",),
    "assay.laboratory": ("lab",),
    "assay.printing": ("print",),
    "assay.results": ("Results",),
    "assay.design.starter": ("init",),
    "assay.search.tuning": ("tune",),
    "assay.play.steps": ("step",),
    "sim.errors": ("AssayError", "InputError", "RuleError", "StrategyError"),
}
# Without `print`, which `from assay import *` would put in the place of Python's own.
__all__ = [
    "AssayError", "InputError", "Results", "RuleError", "StrategyError", "advise", "check",
    "compare", "delete", "export", "init", "lab", "load", "name", "record", "replay", "restore",
    "resume", "robustness", "run", "runs", "sql", "step", "tournament", "train", "tune",
]  # fmt: skip


def __getattr__(attribute: str) -> Any:
    # The libraries take a second to import, which `assay --help` should not wait for.
    for module, names in _HOMES.items():
        if attribute in names:
            return getattr(import_module(module), attribute)
    raise AttributeError(f"module 'assay' has no attribute '{attribute}'")


def __dir__() -> list[str]:
    return [*__all__, "print", "__version__"]


def _refuse_shadowed_packages() -> None:
    for package in ("sim", "strategies", "analysis"):
        found = util.find_spec(package)
        origin = Path(found.origin).resolve() if found and found.origin else None
        if origin and origin.parent != Path(__file__).resolve().parents[1] / package:
            raise ImportError(f"{origin} hides Assay's own package '{package}'. Rename or move it.")


_refuse_shadowed_packages()
