"""What a strategy's source shows about how it must be run."""

import ast
from functools import cache

from sim.play.engine import Engine
from sim.play.state import LegalMoves, SeatView

# Nothing imported from these looks at a view.
HARMLESS_MODULES = {
    *("__future__", "math", "numba", "numpy", "typing"),
    *(
        "sim.compiled.jit",
        "sim.compiled.structs",
        "sim.play.state",
        "sim.play.streams",
        "strategies.kit",
    ),
}
# With these, a source could read any field without naming it.
INDIRECT = {"getattr", "eval", "exec", "__import__"}


def reads_details(source: str, engine: Engine) -> bool:
    """Whether the source could read more than the fields that every game fills in for free."""
    basics = {*dir(SeatView), *dir(LegalMoves)}
    details = {*dir(engine.view_class), *dir(engine.moves_class)} - basics
    names, modules = _mentions(source)
    return bool(names & (details | INDIRECT) or modules - HARMLESS_MODULES)


def has_own_randomness(source: str) -> bool:
    """Whether it seems to take random numbers from somewhere other than `rng`."""
    if _mentions(source)[1] & {"random", "secrets", "numpy.random"}:
        return True
    attributes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute))
    return any(ast.unparse(node) in ("np.random", "numpy.random") for node in attributes)


@cache
def _mentions(source: str) -> tuple[set[str], set[str]]:
    """The attributes and indirect look-ups that the source uses, and the modules it imports."""
    names: set[str] = set()
    modules: set[str] = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name):
                names.add(name)
            case ast.Name(id=name) if name in INDIRECT:
                names.add(name)
            case ast.Import(names=imported):
                modules.update(alias.name for alias in imported)
            case ast.ImportFrom(module=module):
                modules.add(module or ".")
    return names, modules
