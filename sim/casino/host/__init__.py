"""Casino for people: what the table looks like, typed moves, refusals and hints."""

from collections.abc import Mapping, Sequence

from sim.casino.chemistry import Chemistry
from sim.casino.host.hints import substances_with, within_reach
from sim.casino.host.position import Position
from sim.casino.host.reading import read_move
from sim.casino.host.scene import draw_scene
from sim.games import Variant
from sim.hosting import Cell, Reading, Scene
from sim.stepping import Sitting


class CasinoHost:
    board: Sequence[Cell] = ()
    phrases: Mapping[str, str] = {
        "CaO": "make that substance, by a capture or an upgrade (cao will do)",
        "CaO with Ca": "the same, naming the cards that come from your hand",
        "upgrade 2": "upgrade trick #2 (or: upgrade 2 to CaO2, capture CaO2)",
        "trail Si": "lay a card on the table",
        "pass": "end a turn in which you have scored",
        "hint": "the substances within your reach",
        "hint Ca": "a card's value, and the substances that contain it",
    }

    def __init__(self, variant: Variant) -> None:
        self._chemistry = Chemistry(variant)
        target = variant.options.target
        self.aim = f"Make substances from your hand and the table, to reach {target:,} points."

    def scene(self, sitting: Sitting) -> Scene:
        return draw_scene(sitting, self._chemistry)

    def read_move(self, sitting: Sitting, typed: str) -> Reading:
        return read_move(Position(sitting, self._chemistry), typed)

    def hint(self, sitting: Sitting, about: str) -> list[str]:
        if about:
            return substances_with(about, self._chemistry)
        return within_reach(Position(sitting, self._chemistry))
