"""The changes that advice tries on the cards of a one-file game."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low

from analysis.games.adjustments import Adjustment, count_adjustments, number_adjustment
from analysis.games.kit.columns import is_category
from analysis.games.parameters import CardNumbers, sheet_numbers
from sim.files.layouts import name_of
from sim.model.game import Variant

MOST_FACTION_CARDS = 4


def adjustments_for(variant: Variant, subject: str) -> Iterator[Adjustment]:
    """The changes that advice tries on a card, or on the commonest cards that name a faction."""
    cards = [subject]
    if subject in variant.factions:
        own = [
            row for rows in variant.components.values() for row in rows if subject in row.values()
        ]
        own.sort(key=lambda row: -row.get("count", 1))
        cards = list(map(name_of, own[:MOST_FACTION_CARDS]))
    for card in cards:
        for numbers in (each for each in _amounts(variant) if card in each.present):
            key, number = numbers.key(card), numbers.present[card]
            if numbers.is_count:
                yield from count_adjustments(key, card, number)
            else:
                usual = median_low(numbers.present.values())
                yield number_adjustment(key, f"the {numbers.noun} of {card}", number, usual)


def scales(variant: Variant) -> Iterator[CardNumbers]:
    """The columns of amounts. Where most cards have 0, those lack the thing, and are left out."""
    for numbers in _amounts(variant):
        having = {card: number for card, number in numbers.present.items() if number}
        is_rare = 2 * len(having) <= len(numbers.present) and not numbers.is_count
        yield replace(numbers, present=having) if is_rare else numbers


def substitutes_for(variant: Variant, card: str) -> list[str]:
    """The other cards that share all of a card's categories, such as its suit or faction."""
    for rows in variant.components.values():
        for own in (row for row in rows if name_of(row) == card):
            _, *columns = own
            shared = [c for c in columns if isinstance(own[c], str) or is_category(variant, c)]
            alike = (row for row in rows if all(row.get(c) == own[c] for c in shared))
            return [name_of(row) for row in alike if row is not own]
    return []


def _amounts(variant: Variant) -> Iterator[CardNumbers]:
    return (each for each in sheet_numbers(variant) if not is_category(variant, each.column))
