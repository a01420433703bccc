"""Uranium for people: what the board looks like, typed moves, refusals and hints."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from sim.elements import place_on_table
from sim.games.uranium.host.position import UraniumPosition, cards_of, particles, stars_of
from sim.games.uranium.host.typed_moves import read_move, why_no_build
from sim.games.uranium.options import SIDES
from sim.model.game import Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.host import Host, ParsedInput
from sim.play.stepper import Stepper


class UraniumHost(Host):
    """The `Host` of one variant of Uranium."""

    has_menu = False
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

    def scene(self, stepper: Stepper, seat: int | None = None) -> Scene:
        return draw_scene(stepper).seen_by(seat)

    def read_move(self, stepper: Stepper, typed: str) -> ParsedInput:
        return read_move(stepper, UraniumPosition(stepper, self._variant), typed)

    def touched_by(self, stepper: Stepper, move: Mapping[str, Any]) -> list[tuple[str, str]]:
        if not move.keys() & SIDES:
            return [("board", move["atom"])] if "atom" in move else []
        laid = ((side, card) for side in SIDES for card in move.get(side, []))
        return [
            (side.capitalize(), str(card[0] if "atom" in move else card)) for side, card in laid
        ]

    def hint(self, stepper: Stepper, about: str) -> list[str]:
        position = UraniumPosition(stepper, self._variant)
        return mass_card(position, about) if about else within_reach(position)


def draw_board(variant: Variant) -> list[Cell]:
    return [
        Cell(
            atom["element"],
            *place_on_table(atom["element"]),
            note=particles(atom),
            is_goal=atom["element"] == variant.options.goal,
        )
        for atom in variant.components["board"]
    ]


def draw_scene(stepper: Stepper) -> Scene:
    """The table as a scene, with every seat's cards, stars and pawns."""
    built = [(made.told["atom"], made.seat) for made in stepper.history if "atom" in made.told]
    spreads = []
    for seat in range(stepper.view.seats):
        with stepper.seen_by(seat) as view:
            hand, stars, pawns = cards_of(view, view.hand), stars_of(view), view.pawns[seat]
        spreads += [
            *(
                Spread(side.capitalize(), list(map(str, values)), seat, is_secret=True)
                for side, values in hand.items()
            ),
            Spread("Stars", [f"×{star}" for star in stars], seat, "pieces"),
            Spread("Built", [atom for atom, builder in built if builder == seat], seat, "words"),
            Spread("Pawns left", [f"{pawns:,}"], seat, "words"),
        ]
    return Scene(spreads, dict(built))


def within_reach(position: UraniumPosition) -> list[str]:
    """The atoms that can be built now, heaviest first, by the star that they give."""
    if not position.builds:
        return ["No atom is within reach. Swap some cards, as in swap p 1 1 n 3, or swap all."]
    goal = position.options.goal
    lines = [f"The goal, {goal}, is within reach!"] if goal in position.builds else []
    lines.append("Within reach, with protons/neutrons:")
    atoms = [position.atoms[symbol] for symbol in reversed(position.builds)]
    for star, group in groupby(atoms, position.star_for):
        # The space in an entry is one that no line breaks at.
        entries = (f"{a['element']}\u00a0{'/'.join(str(a[s]) for s in SIDES)}" for a in group)
        lines.append(f"for a {star} star: {', '.join(entries)}")
    return lines


def mass_card(position: UraniumPosition, typed: str) -> list[str]:
    """The hint on one atom: its particles and star, and why it cannot be built, if it cannot."""
    atom = position.find_atom(typed)
    symbol = atom["element"]
    return [
        f"{symbol} has {particles(atom)}, and gives a {position.star_for(atom)} star.",
        "You can build it now." if symbol in position.builds else why_no_build(atom, position),
    ]
