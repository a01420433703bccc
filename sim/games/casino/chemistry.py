"""What a variant's deck can make: its substances, their prices and their upgrades."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd

import numpy as np
from numpy.typing import NDArray

from sim.elements import ATOMIC_NUMBER
from sim.games.casino.formulas import atoms_of
from sim.model.game import Variant


@dataclass(frozen=True)
class Chemistry:
    """A variant's elements, substances, prices and upgrades, as arrays.

    Elements are numbered in order of atomic number; substances by size, then by atoms.
    """

    variant: Variant

    @cached_property
    def elements(self) -> list[str]:
        return [card["element"] for card in self.variant.components["deck"]]

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return np.array([card["count"] for card in self.variant.components["deck"]])

    @cached_property
    def values(self) -> NDArray[np.int64]:
        return np.array([card["value"] for card in self.variant.components["deck"]])

    @cached_property
    def listed(self) -> list[str]:
        """The formulas on the list of substances, less those that the option `without` strikes."""
        formulas = (substance["formula"] for substance in self.variant.components["substances"])
        return [formula for formula in formulas if formula not in self.variant.options.without]

    @cached_property
    def formulas(self) -> list[str]:
        """The listed substances that the deck has the cards for."""
        cards = Counter(dict(zip(self.elements, self.counts.tolist(), strict=True)))
        return [f for f in self.listed if all(cards[e] >= n for e, n in atoms_of(f).items())]

    @cached_property
    def atoms(self) -> NDArray[np.int64]:
        """The number of atoms, by substance and element."""
        column = {symbol: i for i, symbol in enumerate(self.elements)}
        atoms = np.zeros((len(self.formulas), len(self.elements)), np.int64)
        for row, formula in enumerate(self.formulas):
            for symbol, n in atoms_of(formula).items():
                atoms[row, column[symbol]] = n
        return atoms

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The number of atoms, by substance."""
        return np.asarray(self.atoms.sum(axis=1))

    @cached_property
    def listed_prices(self) -> dict[str, int]:
        """The prices that the list or an option sets, which do not follow from the cards."""
        options, rows = self.variant.options, self.variant.components["substances"]
        in_list = {row["formula"]: row["price"] for row in rows if options.prices == "listed"}
        return in_list | dict(options.price)

    @cached_property
    def prices(self) -> NDArray[np.int64]:
        computed = self.atoms @ self.values + (self.sizes - 1) * self.variant.options.atom_bonus
        return np.array(list(map(self.listed_prices.get, self.formulas, computed)), np.int64)

    @cached_property
    def higher_oxidations(self) -> dict[str, list[str]]:
        """The higher oxidations of each listed substance.

        One that nobody can make is included, since it still keeps a trick open.
        """
        options = self.variant.options
        if not options.upgrades:
            return {}
        return _higher(tuple(self.listed), options.upgrade_rule, tuple(options.oxidisers))

    @cached_property
    def upgrades(self) -> NDArray[np.int64]:
        """The sorted pairs of substances (low, high) that differ by at most a hand of cards."""
        number = {formula: i for i, formula in enumerate(self.formulas)}
        pairs = sorted(
            (number[low], number[high])
            for low, highs in self.higher_oxidations.items()
            for high in highs
            if high in number
        )
        table = np.array(pairs, np.int64).reshape(-1, 2)
        cards = self.sizes[table[:, 1]] - self.sizes[table[:, 0]]
        return np.asarray(table[cards <= self.variant.options.hand_size])


@lru_cache(maxsize=4)
def _higher(
    formulas: tuple[str, ...], rule: str, oxidisers: tuple[str, ...]
) -> dict[str, list[str]]:
    higher = defaultdict(list)
    for low, high in (
        _oxidations(formulas, oxidisers) if rule == "oxidation" else _containing(formulas)
    ):
        higher[low].append(high)
    return dict(higher)


def _oxidations(formulas: Sequence[str], oxidisers: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs (A, B) with B = k × A + j × X, where X is B's strongest oxidiser."""
    by_rest = defaultdict(list)
    for low in formulas:
        for oxidiser in dict.fromkeys(oxidisers):
            rest, multiple = _without(low, oxidiser)
            if rest:
                by_rest[oxidiser, rest].append((low, multiple))
    for high in formulas:
        oxidiser = next((symbol for symbol in oxidisers if symbol in atoms_of(high)), "")
        rest, multiple = _without(high, oxidiser)
        for low, low_multiple in by_rest[oxidiser, rest]:
            k, remainder = divmod(multiple, low_multiple)
            if not remainder and atoms_of(high)[oxidiser] > k * atoms_of(low)[oxidiser]:
                yield low, high


def _without(formula: str, oxidiser: str) -> tuple[frozenset[tuple[str, int]], int]:
    """The other atoms in their simplest proportions, and how many times the formula has those."""
    rest = {symbol: n for symbol, n in atoms_of(formula).items() if symbol != oxidiser}
    multiple = gcd(*rest.values())
    return frozenset((symbol, n // multiple) for symbol, n in rest.items()), multiple


def _containing(formulas: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs (A, B) where B has all of A's atoms and more."""
    atoms = np.zeros((len(ATOMIC_NUMBER) + 1, len(formulas)), np.int16)
    for column, formula in enumerate(formulas):
        for symbol, n in atoms_of(formula).items():
            atoms[ATOMIC_NUMBER[symbol], column] = n
    for low in formulas:
        has_enough = [atoms[ATOMIC_NUMBER[symbol]] >= n for symbol, n in atoms_of(low).items()]
        holders = np.flatnonzero(np.logical_and.reduce(has_enough)).tolist()
        yield from ((low, formulas[high]) for high in holders if formulas[high] != low)
