"""What the sheet's mass cards would tell a player."""

from itertools import groupby

from sim.uranium.host.position import Position, particles
from sim.uranium.host.refusals import why_no_build
from sim.uranium.options import SIDES


def within_reach(position: Position) -> list[str]:
    """The atoms that can be built now, heaviest first, by the star that they give."""
    if not position.builds:
        return ["No atom is within reach. Swap some cards, as in swap p 1 1 n 3, or swap all."]
    goal = position.options.goal
    lines = [f"The goal, {goal}, is within reach!"] * (goal in position.builds)
    lines.append("Within reach, with protons/neutrons:")
    atoms = [position.atoms[symbol] for symbol in reversed(position.builds)]
    for star, group in groupby(atoms, position.star_for):
        # The space in an entry is one that no line breaks at.
        entries = (f"{a['element']}\u00a0{'/'.join(str(a[s]) for s in SIDES)}" for a in group)
        lines.append(f"for a {star} star: {', '.join(entries)}")
    return lines


def mass_card(position: Position, typed: str) -> list[str]:
    atom = position.find_atom(typed)
    symbol = atom["element"]
    return [
        f"{symbol} has {particles(atom)}, and gives a {position.star_for(atom)} star.",
        "You can build it now." if symbol in position.builds else why_no_build(atom, position),
    ]
