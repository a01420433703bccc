"""What is suspicious about a variant of Casino, as far as it shows without playing."""

import re
from collections.abc import Iterator

import numpy as np

from sim.elements import ATOMIC_NUMBER
from sim.errors import some_of
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import atoms_of
from sim.model.game import Variant


def doubts(variant: Variant) -> Iterator[str]:
    """Warnings about what a variant allows but its designer probably does not mean."""
    chemistry = Chemistry(variant)
    counts = zip(chemistry.elements, chemistry.counts.tolist(), strict=True)
    deck = {symbol: count for symbol, count in counts if count}
    yield from _substances_out_of_reach(chemistry, deck)
    if not (chemistry.sizes >= variant.options.min_atoms).any():
        yield f"The deck makes no substance of {variant.options.min_atoms} atoms or more."
        return
    used = {symbol for formula in chemistry.formulas for symbol in atoms_of(formula)}
    if idle := [symbol for symbol in deck if symbol not in used]:
        yield f"These cards are in no substance that the deck can make: {some_of(idle)}."
    if variant.options.upgrades and not len(chemistry.upgrades):
        yield "Upgrades are allowed, but no substance can be upgraded to another."
    yield from _target_out_of_reach(chemistry)


def _substances_out_of_reach(chemistry: Chemistry, deck: dict[str, int]) -> Iterator[str]:
    """Warnings about listed substances that the deck cannot make."""
    can_be_made = set(chemistry.formulas)
    foreign, too_large = [], []
    for formula in chemistry.listed:
        if formula in can_be_made:
            continue
        if not (absent := ", ".join(symbol for symbol in atoms_of(formula) if symbol not in deck)):
            too_large.append(formula)
        elif meant := _respelled(formula, deck):
            yield f"{formula} needs {absent}, which the deck lacks. Did you mean {meant}?"
        else:
            foreign.append(f"{formula} ({absent})")
    if foreign:
        # Compounds come first: a list of lone elements would read as a list of missing cards.
        foreign.sort(key=lambda entry: entry.partition(" ")[0] in ATOMIC_NUMBER)
        yield f"These substances need an element that the deck lacks: {some_of(foreign)}."
    if too_large:
        yield f"The deck has too few cards for these substances: {some_of(too_large)}."


def _respelled(formula: str, deck: dict[str, int]) -> str | None:
    """The formula in the deck's symbols, if it differs only by letter case or an I for an l."""

    def shape(letters: str) -> str:
        return letters.upper().replace("L", "I")

    symbols = {shape(symbol): symbol for symbol in deck}
    # Symbols that are right as typed are tried first, and the longer ones before the shorter.
    order = sorted(symbols, key=lambda key: (symbols[key] not in atoms_of(formula), -len(key)))
    spellings = {0: ""}  # by how much of the formula they cover
    for at, mark in enumerate(formula):
        if at not in spellings:
            continue
        if not re.match("[A-Za-z]", mark):
            spellings.setdefault(at + 1, spellings[at] + mark)
        for key in order:
            if shape(formula[at : at + len(key)]) == key:
                spellings.setdefault(at + len(key), spellings[at] + symbols[key])
    return spellings.get(len(formula))


def _target_out_of_reach(chemistry: Chemistry) -> Iterator[str]:
    """A warning if the deck cannot score enough for the target, or seldom will."""
    options = chemistry.variant.options
    if options.closed_tricks == "return" or options.house_rules:
        return
    most = _most_points(chemistry)
    needed = options.target - max(options.head_start[: options.seats], default=0)
    if needed > most:
        yield (
            f"The target of {options.target:,} is out of reach: the whole deck can score "
            f"{most:,} points at most."
        )
    elif needed * options.seats > most:
        yield (
            f"The target of {options.target:,} will seldom be reached: {options.seats} players "
            f"share {most:,} points at most."
        )


def _most_points(chemistry: Chemistry) -> int:
    """An upper bound on the points in a game.

    A linear program divides the deck among the substances in the best way, with each substance
    reached by its best-paid chain of upgrades.
    """
    from scipy.optimize import linprog

    options = chemistry.variant.options
    yields = (chemistry.prices + options.trick_bonus).tolist()
    upgrade_points = (chemistry.prices + options.upgrade_bonus).tolist()
    for low, high in chemistry.upgrades.tolist():  # smaller substances come first
        yields[high] = max(yields[high], yields[low] + upgrade_points[high])
    best = linprog(-np.array(yields), A_ub=chemistry.atoms.T, b_ub=chemistry.counts)
    return round(-float(best.fun))
