"""The line-ups of a tournament. Each is then played in every rotation of the seats."""

import math
from collections.abc import Sequence
from itertools import combinations

from assay.values import MOST_ARMS
from sim.errors import InputError

Seating = tuple[str, ...]


def seatings(entrants: Sequence[str], seats: int, *, field: bool) -> list[Seating]:
    """Round robin; or, with `field`, the first entrant against a table of each of the others."""
    if len(entrants) < 2:
        raise InputError("A tournament needs two strategies or more, as in: greedy random.")
    if twice := [name for name in entrants if entrants.count(name) > 1]:
        raise InputError(f"The tournament names '{twice[0]}' twice.")
    if field:
        return [(entrants[0], *[other] * (seats - 1)) for other in entrants[1:]]
    if math.comb(len(entrants), seats) > MOST_ARMS:
        raise InputError(
            f"That tournament has over {MOST_ARMS:,} tables. Enter fewer strategies, or use "
            "--field."
        )
    if len(entrants) < seats:
        return [each for pair in combinations(entrants, 2) for each in _split_tables(*pair, seats)]
    return [
        tuple(table[place] for place in order)
        for table in combinations(entrants, seats)
        for order in _balanced_orders(seats)
    ]


def _balanced_orders(seats: int) -> list[tuple[int, ...]]:
    """Orders around a table in which everyone follows everyone else equally often.

    Walecki's construction: one player sits still, and the rest zigzag around a turning ring.
    """
    ring = seats - 1
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(ring)]
    turns = [[1 + (start + offset) % ring for offset in zigzag] for start in range(ring)]
    return sorted({(0, *order) for turn in turns for order in (turn, turn[::-1])})


def _split_tables(first: str, second: str, seats: int) -> list[Seating]:
    """Too few entrants to fill a table: two share it, with as many seats each over all."""
    in_turn = tuple((first, second)[seat % 2] for seat in range(seats))
    if seats % 2:
        return [in_turn, tuple(first if name == second else second for name in in_turn)]
    return [in_turn, (first,) * (seats // 2) + (second,) * (seats // 2)]
