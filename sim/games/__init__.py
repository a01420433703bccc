"""The registry of games. Each folder here with a `game.py` is one."""

import copyreg
import importlib
from functools import cache
from pathlib import Path

from sim.errors import unknown
from sim.model.game import Game


def game_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))


@cache
def find_game(name: str) -> Game:
    """Its description. The compiled rules are imported only when it is played."""
    if name not in game_names():
        raise unknown("game", name, game_names())
    game: Game = importlib.import_module(f"sim.games.{name}.game").GAME
    return game


# A cluster's workers have the game already, so only its name travels.
copyreg.pickle(Game, lambda game: (find_game, (game.name,)))
