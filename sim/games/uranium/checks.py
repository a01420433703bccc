"""What is suspicious about a variant of Uranium, as far as it shows without playing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sim.elements import ATOMIC_NUMBER
from sim.errors import some_of
from sim.files.tables import Record
from sim.games.uranium.options import SIDES
from sim.model.game import Variant


def doubts(variant: Variant) -> Iterator[str]:
    """Warnings about what a variant allows but its designer probably does not mean."""
    board, options = variant.components["board"], variant.options
    yield from _unlike_nature(board)
    if options.house_rules:  # which may give stars
        return
    within_reach = _atoms_within_reach(variant)
    if options.goal not in within_reach:
        yield (
            f"The goal {options.goal} is out of reach: no hand of {options.hand_size} + "
            f"{options.hand_size} cards makes it, even with every star that can be won."
        )
    others = [atom["element"] for atom in board if atom["element"] != options.goal]
    if never := [symbol for symbol in others if symbol not in within_reach]:
        yield f"These atoms can never be built: {some_of(never)}."


def _unlike_nature(board: Sequence[Record]) -> Iterator[str]:
    """Warnings about atoms whose protons or neutrons look like mistakes."""
    misnumbered = [
        f"{atom['element']} ({atom['protons']}, not {number})"
        for atom in board
        if atom["protons"] != (number := ATOMIC_NUMBER[atom["element"]])
    ]
    if misnumbered:
        yield f"These atoms' protons are not their atomic number: {some_of(misnumbered)}."
    if heavy := [atom["element"] for atom in board if atom["neutrons"] > 2 * atom["protons"]]:
        yield f"These atoms' neutrons may be mass numbers: {some_of(heavy)}."
    by_nucleus = defaultdict(list)
    for atom in board:
        by_nucleus[atom["protons"], atom["neutrons"]].append(atom["element"])
    if twins := [" and ".join(symbols) for symbols in by_nucleus.values() if len(symbols) > 1]:
        yield f"These atoms have the same protons and neutrons: {some_of(twins)}."


def _atoms_within_reach(variant: Variant) -> set[str]:
    """The atoms that could be built with any hand and unlimited pawns. The rest are impossible."""
    options, board, deck = variant.options, variant.components["board"], variant.components["deck"]
    stars: set[int] = set()
    while True:
        factors = [1, *stars]
        if options.subtraction:
            factors += [-factor for factor in factors]
        atoms = board
        for side in SIDES:
            pile = {row["value"]: row[side] for row in deck}
            sums = _sums(pile, factors, options.hand_size)
            atoms = [atom for atom in atoms if sums >> atom[side] & 1]
        on_the_way = [atom for atom in atoms if atom["element"] != options.goal]
        won = {options.stars_by_period[atom["period"] - 1] for atom in on_the_way}
        if won <= stars:
            return {atom["element"] for atom in atoms}
        stars |= won


def _sums(pile: Mapping[int, int], factors: Sequence[int], hand_size: int) -> int:
    """A bit for each total, from 0 up, that some hand from the pile can make."""
    zero = hand_size * max(pile) * max(factors)  # leaves room for the negative totals
    within = [1 << zero] * (hand_size + 1)  # by the most cards used
    for value, copies in pile.items():
        for _ in range(min(copies, hand_size)):
            for cards in range(hand_size, 0, -1):
                for step in (value * factor for factor in factors):
                    fewer = within[cards - 1]
                    within[cards] |= fewer << step if step > 0 else fewer >> -step
    return within[hand_size] >> zero
