"""Uranium for people: what the board looks like, typed moves, refusals and hints."""

from collections.abc import Mapping

from sim.games import Variant
from sim.hosting import Reading, Scene
from sim.stepping import Sitting
from sim.uranium.host.hints import mass_card, within_reach
from sim.uranium.host.position import Position, particles
from sim.uranium.host.reading import read_move
from sim.uranium.host.scene import draw_board, draw_scene


class UraniumHost:
    phrases: Mapping[str, str] = {
        "Hf": "build that atom (hafnium or its protons, as in build 72, will do)",
        "Hf p 2 2 5 n 1 4 5 5": "the same, naming the proton cards, the neutron cards, or both",
        "swap p 1 1 n 3": "swap those cards (or: swap all)",
        "hint": "the atoms within your reach",
        "hint Hf": "an atom's protons, neutrons and star",
    }

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self.board = draw_board(variant)
        goal = variant.options.goal
        atom = next(atom for atom in variant.components["board"] if atom["element"] == goal)
        self.aim = f"Build atoms to earn stars, and be first to build {goal}: {particles(atom)}."

    def scene(self, sitting: Sitting) -> Scene:
        return draw_scene(sitting)

    def read_move(self, sitting: Sitting, typed: str) -> Reading:
        return read_move(sitting, Position(sitting, self._variant), typed)

    def hint(self, sitting: Sitting, about: str) -> list[str]:
        position = Position(sitting, self._variant)
        return mass_card(position, about) if about else within_reach(position)
