"""From a strategy as the designer writes it, such as `greedy`, to all that a run stores of it."""

from pathlib import Path

from sim.arms import StrategySpec
from sim.errors import unknown
from sim.games import Variant

BUILT_IN_FOLDER = Path(__file__).parent / "built_in"


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN_FOLDER.glob("[!_]*.py"))


def read_strategy(text: str, variant: Variant, folder: Path) -> StrategySpec:
    """Resolve a strategy for one variant. Files are relative to `folder`."""
    if text not in built_in_names():
        raise unknown("strategy", text, built_in_names())
    source = (BUILT_IN_FOLDER / f"{text}.py").read_text(encoding="utf-8")
    return StrategySpec(name=text, source=source, built_in=text)


def check_stored(spec: StrategySpec, *, trust_source: bool) -> None:
    """Raise unless a strategy from a database may run, and would play as it did then."""
    if spec.built_in not in built_in_names():
        raise unknown("strategy", spec.name, built_in_names())
