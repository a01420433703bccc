"""Assay, a playtesting lab for game designers.

    import assay
    results = assay.run("casino", vary={"cards_per_turn": [1, "any"]})
    results.differences

The names in `__all__` are the public API, and are described in docs/python.md.
"""

from importlib import import_module, util
from pathlib import Path
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = [
    "AssayError",
    "InputError",
    "Results",
    "StrategyError",
    "load",
    "replay",
    "robustness",
    "run",
    "runs",
    "sql",
    "tournament",
]

if TYPE_CHECKING:
    from assay.api import (
        AssayError,
        InputError,
        Results,
        StrategyError,
        load,
        replay,
        robustness,
        run,
        runs,
        sql,
        tournament,
    )


def __getattr__(name: str) -> Any:
    # The libraries take a second to import, which `assay --help` should not wait for.
    if name in __all__:
        return getattr(import_module("assay.api"), name)
    raise AttributeError(f"module 'assay' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _refuse_shadowed_packages() -> None:
    for package in ("sim", "strategies", "analysis"):
        found = util.find_spec(package)
        origin = Path(found.origin).resolve() if found and found.origin else None
        if origin and origin.parent != Path(__file__).resolve().parents[1] / package:
            raise ImportError(f"{origin} hides Assay's own package '{package}'. Rename or move it.")


_refuse_shadowed_packages()
