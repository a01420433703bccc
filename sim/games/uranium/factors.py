"""Finding the simplest factors for the cards of a build, so that a replay can show its sums.

The engine knows only that some factors exist. Simplest means the fewest stars, then the fewest
cards subtracted, then the fewest cards multiplied.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from sim.games.uranium.options import SIDES, UraniumOptions


class Sum(NamedTuple):
    """The factors for some cards. Of two sums, the one that sorts first is the simpler."""

    subtracted: int = 0
    multiplied: int = 0
    factors: tuple[int, ...] = ()

    def then(self, other: "Sum") -> "Sum":
        return Sum(
            self.subtracted + other.subtracted,
            self.multiplied + other.multiplied,
            self.factors + other.factors,
        )


def simplest_factors(
    atom: Mapping[str, int],
    cards: Mapping[str, Sequence[int]],
    stars: Counter[int],
    options: UraniumOptions,
) -> dict[str, list[list[int]]]:
    """By side, [value, factor] for each card, with the largest stars first."""
    ways = [_sums_by_stars(cards[side], atom[side], sorted(stars), options) for side in SIDES]
    _, _, *sums = min(
        (len(for_protons + for_neutrons), protons.then(neutrons), protons, neutrons)
        for (for_protons, protons), (for_neutrons, neutrons) in product(*map(dict.items, ways))
        if Counter(for_protons + for_neutrons) <= stars
    )
    return {
        side: sorted(
            map(list, zip(cards[side], found.factors, strict=True)),
            key=lambda laid: (-abs(laid[1]), laid[1] < 0),
        )
        for side, found in zip(SIDES, sums, strict=True)
    }


def _sums_by_stars(
    cards: Sequence[int], target: int, star_values: Sequence[int], options: UraniumOptions
) -> dict[tuple[int, ...], Sum]:
    """The simplest sum for each set of stars that makes the target with none to spare."""
    limit = len(cards) if options.stars_per_side == "any" else options.stars_per_side
    signs = (1, -1) if options.subtraction else (1,)
    found: dict[tuple[int, ...], Sum] = {}
    for size in range(min(limit, len(star_values)) + 1):
        for stars in combinations(star_values, size):
            if not any(set(fewer) <= set(stars) for fewer in found):
                factors = [sign * factor for factor in (1, *stars) for sign in signs]
                if sums := _sums_that_make(target, cards, factors):
                    found[stars] = min(sums)
    return found


def _sums_that_make(target: int, cards: Sequence[int], factors: Sequence[int]) -> list[Sum]:
    """Sums of the cards that make the target, joined from the sums of each half of them.

    Six cards have millions of sums, but three have only thousands.
    """
    half = len(cards) // 2
    firsts, seconds = _by_total(cards[:half], factors), _by_total(cards[half:], factors)
    return [
        first.then(seconds[target - total])
        for total, first in firsts.items()
        if target - total in seconds
    ]


def _by_total(cards: Sequence[int], factors: Sequence[int]) -> dict[int, Sum]:
    """The simplest sum for each total that the cards can make."""
    simplest = {0: Sum()}
    for card in cards:
        shorter, simplest = simplest, {}
        for (total, start), factor in product(shorter.items(), factors):
            longer = start.then(Sum(factor < 0, abs(factor) > 1, (factor,)))
            reached = total + card * factor
            simplest[reached] = min(longer, simplest.get(reached, longer))
    return simplest
