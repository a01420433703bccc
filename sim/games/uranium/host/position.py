"""What the seat to move can see, with cards and stars as their values and atoms as symbols."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.elements import read_symbol
from sim.files.tables import Record
from sim.games.uranium.options import SIDES
from sim.model.game import Variant
from sim.play.host import RefusedError
from sim.play.stepper import Stepper
from sim.words import counted

CardValues = dict[str, list[int]]  # by side: the values, lowest first


class UraniumPosition:
    """The mover's observation and legal moves, by name."""

    def __init__(self, stepper: Stepper, variant: Variant) -> None:
        view, board = stepper.view, variant.components["board"]
        self.options = variant.options
        self.atoms = {atom["element"]: atom for atom in board}
        self.taken = {a["element"] for a, free in zip(board, view.free, strict=True) if not free}
        self.hand, self.stars = cards_of(view, view.hand), stars_of(view)
        self.has_pawns = bool(view.pawns[view.seat])
        listed = stepper.moves.atom.tolist()
        # Each atom that can be built, lightest first, and its place among the legal moves.
        self.builds = {board[atom]["element"]: i for i, atom in enumerate(listed) if atom >= 0}
        self.swap = next((i for i, atom in enumerate(listed) if atom < 0), None)

    def find_atom(self, typed: str) -> Record:
        """An atom of the board, by symbol, name or protons."""
        for atom in self.atoms.values():
            if typed.casefold() in (str(atom.get("name") or "").casefold(), str(atom["protons"])):
                return atom
        if typed.isdecimal():
            raise RefusedError(f"No atom on the board has {typed} protons.")
        try:
            symbol = read_symbol(typed)
        except ValueError as error:
            raise RefusedError(f"{error}; try help.") from None
        if symbol not in self.atoms:
            raise RefusedError(f"{symbol} is not on this board.")
        return self.atoms[symbol]

    def star_for(self, atom: Record) -> str:
        return f"×{self.options.stars_by_period[atom['period'] - 1]}"


def cards_of(view: Any, by_card: NDArray[Any]) -> CardValues:
    values, copies = (np.split(row, [view.first_neutron_card]) for row in (view.values, by_card))
    return {side: np.repeat(values[i], copies[i]).tolist() for i, side in enumerate(SIDES)}


def stars_of(view: Any) -> list[int]:
    return list(np.repeat(view.star_values, view.stars[view.seat]).tolist())


def particles(atom: Record) -> str:
    """An atom's numbers in words, such as "92 protons and 146 neutrons"."""
    return " and ".join(counted(atom[side], side.removesuffix("s")) for side in SIDES)


def spell(values: list[int]) -> str:
    return " ".join(map(str, values))
