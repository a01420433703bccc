"""Why a move is not legal. The engine has already decided that; this only finds the words."""

from collections.abc import Sequence
from itertools import combinations

from sim.files.tables import Record
from sim.review.estimates import listing
from sim.uranium.host.position import Position, particles, spell
from sim.uranium.options import SIDES


def why_no_swap(position: Position) -> str:
    atoms = listing(reversed(position.builds), "or", most=4)
    return f"You may swap only when you can build nothing (option swap), and you can build {atoms}."


def why_no_build(atom: Record, position: Position) -> str:
    symbol, goal = atom["element"], position.options.goal
    if symbol in position.taken:
        return f"{symbol} has been built, and a pawn holds its cell for the rest of the game."
    if not position.has_pawns and symbol != goal:
        return f"You have no pawn left (option pawns), so you can build only the goal, {goal}."
    reasons = [reason for side in SIDES if (reason := _why_no_sum(side, atom[side], position))]
    shared_star = "You can make each sum, but not both: one star cannot serve both sides."
    return " ".join([f"{symbol} needs {particles(atom)}.", *(reasons or [shared_star])])


def _why_no_sum(side: str, target: int, position: Position) -> str | None:
    cards, stars, options = position.hand[side], sorted(set(position.stars)), position.options
    most_stars = len(stars) if options.stars_per_side == "any" else options.stars_per_side
    totals = _totals(cards, stars, most_stars, options.subtraction)
    if target in totals:
        return None
    held = listing(f"×{star}" for star in stars) or "no star"
    fault = f"Your {side[:-1]} cards {spell(cards)}, with {held}, cannot make {target}"
    if target in _totals(cards, stars, most_stars, subtraction=True):
        return f"{fault} without subtracting (option subtraction)."
    if target in _totals(cards, stars, len(stars), options.subtraction):
        return f"{fault} with only {most_stars} of the stars in a sum (option stars_per_side)."
    return f"{fault}; the nearest is {min(totals, key=lambda total: (abs(total - target), total))}."


def _totals(
    cards: Sequence[int], stars: Sequence[int], most_stars: int, subtraction: bool
) -> set[int]:
    """Every total that some of the cards make."""
    signs, totals = (1, -1) if subtraction else (1,), set()
    for used in combinations(stars, min(most_stars, len(stars))):
        factors, reached = {sign * factor for factor in (0, 1, *used) for sign in signs}, {0}
        for card in cards:
            reached = {total + card * factor for total in reached for factor in factors}
        totals |= reached
    return totals
