"""Finding the built-in strategies, and what their files declare.

A file in `built_in/` plays every game, and one in `built_in/GAME/` plays that game. The files
are parsed and not imported, so that naming a strategy does not wait for numba.
"""

import ast
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.games import game_names
from sim.model.components import data_folder
from sim.model.parameters import Parameter, read_parameters
from sim.model.plan import StrategySpec

FOLDER = Path(__file__).parent / "built_in"
DECLARATIONS = ("VERSION", "PARAMS", "LISTS", "WEIGHTS")


@dataclass(frozen=True)
class ListParameter:
    """A strategy's parameter whose value names a list, as in `novice[list=school]`.

    The list is a bundled one or a file, and is read like the game's `component`.
    """

    name: str
    component: str
    help: str


@dataclass(frozen=True)
class BuiltIn:
    """What a built-in strategy's file declares."""

    name: str
    key: str  # its module within `built_in`, which is how a spec names it
    games: tuple[str, ...]
    idea: str  # the first line of its docstring, which users are shown
    version: int
    parameters: Mapping[str, Parameter]  # by name, from its PARAMS
    lists: Mapping[str, ListParameter]  # by name, from its LISTS
    # From its WEIGHTS: each file of fitted weights, with the option values that it is meant for.
    weights_files: Mapping[Path, Mapping[str, Any]]
    source: str

    def plays(self, game: str) -> bool:
        """Whether it can play a game. One that is in no game's folder plays a designer's too."""
        return game in self.games or "." not in self.key

    def weights_for(self, rules: Mapping[str, Any]) -> Path | None:
        """The first weights file whose option values all hold in these rules, if any."""
        suitable = (
            path for path, needs in self.weights_files.items() if needs.items() <= rules.items()
        )
        return next(suitable, None)


@cache
def all_built_ins() -> dict[str, BuiltIn]:
    """Every built-in strategy by its key, such as "greedy" or "casino.careful"."""
    found = sorted(
        filter(None, map(_read, FOLDER.rglob("*.py"))), key=lambda each: (each.name, each.key)
    )
    return {each.key: each for each in found}


def built_ins_of(game: str) -> dict[str, BuiltIn]:
    """The built-in strategies that can play a game, by name."""
    playing = (each for each in all_built_ins().values() if each.plays(game))
    return {each.name: each for each in playing}


def weighted_built_in(game: str) -> BuiltIn:
    """The strategy whose parameters are the weights of a game's move features."""
    for each in built_ins_of(game).values():
        if each.weights_files:
            return each
    raise InputError(f"Only the built-in games have features to weigh, and {game} is not one.")


def identity_of(spec: StrategySpec) -> str:
    """A text that identifies how a strategy plays, for the fingerprint of a tuning folder.

    A built-in is known by its key and version, so that rewording its file changes nothing. An
    earlier release used a hash of the file instead. digests.json keeps those hashes by key and
    version, so that the searches that it began still resume.
    """
    if spec.built_in is None:
        return spec.digest
    name = f"{spec.built_in} {spec.version}{spec.knowledge}"
    return str(json.loads((FOLDER / "digests.json").read_bytes()).get(name, name))


def _read(path: Path) -> BuiltIn | None:
    """What a strategy's file declares, or None for a helper file, which has no version."""
    source = path.read_text(encoding="utf-8")
    tree = ast.parse(source)
    declared = {}
    for line in tree.body:
        match line:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and name in DECLARATIONS:
                    declared[name] = ast.literal_eval(value)
    if "VERSION" not in declared:
        return None
    return BuiltIn(
        name=path.stem,
        key=".".join(path.relative_to(FOLDER).with_suffix("").parts),
        games=tuple(game_names()) if path.parent == FOLDER else (path.parent.name,),
        idea=(ast.get_docstring(tree) or "").partition("\n")[0],
        version=declared["VERSION"],
        parameters=read_parameters(declared.get("PARAMS", {}), path.stem),
        lists={name: ListParameter(name, **of) for name, of in declared.get("LISTS", {}).items()},
        weights_files={
            data_folder() / file: of for file, of in declared.get("WEIGHTS", {}).items()
        },
        source=source,
    )
