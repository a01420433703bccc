"""What a game of your own is written with. See docs/own-game.md."""

from sim.games.kit.declarations import (
    Cards,
    Eliminated,
    Factions,
    Game,
    Hands,
    Move,
    Number,
    Numbers,
    PerSeat,
    Pile,
    counter,
    option,
    table,
)

__all__ = [
    "Cards", "Eliminated", "Factions", "Game", "Hands", "Move", "Number", "Numbers", "PerSeat",
    "Pile", "counter", "option", "table",
]  # fmt: skip
