"""Checking a plug-in or a file of weights. A plug-in is loaded, but never asked for a move."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from assay.checks.games import is_game_file
from assay.checks.inspections import Inspection
from sim.errors import InputError, nearest, unknown
from sim.files.sources import read_source, run_source
from sim.games import find_game, game_names
from sim.model.game import GameSpec
from sim.model.parameters import read_parameters
from sim.words import capital
from strategies.catalogue import weighted_built_in
from strategies.plug_ins.inspection import has_own_randomness
from strategies.specs import ARGUMENTS, find_function, text_comparisons
from strategies.weights import read_weights

# A function that may be a strategy.
CHOOSER = re.compile(r"^def (choose\b|\w+(?=\(\s*view\b[^)]*\brng\b))", re.MULTILINE)
OR_A_RULE = "A house rule needs one of its functions, such as: def points(view, move, params)."


def check_plug_in(path: str, own_games: Sequence[str], *, was_named: bool) -> Inspection:
    inspection = Inspection(path, "strategy")
    with inspection.noting():
        source = read_source(Path(path))
        # Loading runs a file, so one that may be some other script is not loaded.
        if not (choosers := CHOOSER.findall(source)):
            if not was_named:
                return Inspection(path, None)
            raise InputError(f"{path} needs: def choose({', '.join(ARGUMENTS)}). {OR_A_RULE}")
        module = run_source(source, str(Path(path).resolve()))
        with inspection.noting():
            read_parameters(getattr(module, "PARAMS", {}), path)
        for name in choosers:
            with inspection.noting():
                find_function(module, name)
        if "choose" not in choosers:
            inspection.doubt(f"It has no function choose, so name it as {path}:{choosers[0]}.")
        if has_own_randomness(source):
            inspection.doubt("It has random numbers of its own, so runs may not repeat. Use rng.")
        for fault in text_comparisons(source):
            inspection.doubt(capital(fault))
        # A game that lies beside it, but is not being checked, is not run to learn its fields.
        beside = any(map(is_game_file, Path(path).parent.glob("*.py")))
        doubts = []
        for name in own_games if beside else [*game_names(), *own_games]:
            with suppress(InputError):  # which the game's own check tells
                doubts.append(list(_unknown_fields(source, find_game(name))))
        for doubt in min(doubts, key=len, default=[]):
            inspection.doubt(doubt)
    return inspection


def game_of_weights(table: Mapping[str, Any]) -> str | None:
    """The game whose move features a TOML table weighs, if that is what it does."""
    shared = {game: len(table.keys() & weighted_built_in(game).parameters) for game in game_names()}
    if not any(shared.values()):
        return None
    return (
        str(table["game"])
        if table.get("game") in game_names()
        else max(shared, key=shared.__getitem__)
    )


def check_weights(path: str, table: Mapping[str, Any], game: str) -> Inspection:
    inspection = Inspection(path, f"{find_game(game).title} strategy")
    features = weighted_built_in(game).parameters
    for name, weight in table.items():
        with inspection.noting():
            if name in features:
                features[name].check(weight, path)
            elif name != "game":
                raise unknown("feature", name, features)
    if not inspection.faults:
        with inspection.noting():
            if not any(read_weights(Path(path), game).values()):
                inspection.doubt("Every weight is 0, so no move is better than another.")
    return inspection


def _unknown_fields(source: str, game: GameSpec) -> Iterator[str]:
    """A doubt for each field of `view` or `moves` that the source names and this game lacks."""
    engine = game.engine(game.variant({}))
    fields = {"view": dir(engine.view_class), "moves": dir(engine.moves_class)}
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name(owner), field) if field not in fields.get(owner, [field]):
                guess = nearest(field, (name for name in fields[owner] if name[0] != "_"))
                hint = f" The nearest is {guess}." if guess else ""
                yield f"Line {node.lineno}: {owner} has no field {field}.{hint}"
