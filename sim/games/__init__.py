"""The registry of games. Each folder here with a `game.py` is one, and so is a designer's file."""

import copyreg
import importlib
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.files.sources import locate, read_source
from sim.model.game import GameFile, GameSpec


def game_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))


def is_game(name: object) -> bool:
    return name in game_names() or (isinstance(name, str) and name.lower().endswith(".py"))


def has_rules(game: GameSpec) -> bool:
    """Whether a stored game's rules are at hand: stored with it, or built into this release."""
    return game.file is not None or game.name in game_names()


def find_game(name: str, folder: Path = Path()) -> GameSpec:
    """A game by its name or file. Its compiled rules are imported only when it is played."""
    if name in game_names():
        return _built_in(name)
    if not is_game(name):
        raise unknown("game", name, game_names(), "Your own is a .py file.")
    path = locate(name, folder)
    return own_game(GameFile(str(path), read_source(path, "game")))


def own_game(file: GameFile) -> GameSpec:
    """Load a designer's game, which runs its file."""
    if (name := Path(file.path).stem) in game_names():
        raise InputError(f"Rename {file.path}: a game is known by its file, and {name} is taken.")
    game: GameSpec = importlib.import_module("sim.games.kit.loading").load_game(file)
    return game


@cache
def _built_in(name: str) -> GameSpec:
    game: GameSpec = importlib.import_module(f"sim.games.{name}.game").GAME
    return game


def _for_worker(game: GameSpec) -> tuple[Any, ...]:
    """Say how to pickle a game.

    A cluster's workers have the built-in games already, so only a name or a file travels.
    """
    return (own_game, (game.file,)) if game.file else (find_game, (game.name,))


copyreg.pickle(GameSpec, _for_worker)
