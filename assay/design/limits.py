"""The designer's limits on advice and tuning: the tables [change] and [keep], read and checked."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

from pydantic import SkipValidation

from analysis.games import analysis_of
from analysis.games.parameters import CardNumbers, DesignParameter, places_of, sheet_numbers
from assay.design.forms import Form, Switch, checked, takes
from assay.design.values import whole
from sim.errors import InputError, unknown
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES

LARGEST_DECK = 10_000


class KeepTable(Form):
    """The table [keep]: what a changed deck must keep. It is checked only if cards may change."""

    deck_size: SkipValidation[bool | int] = True  # true for the present size
    # Commoner elements get more cards and lower values.
    abundance_order: SkipValidation[bool] = True

    def check(self) -> None:
        checked("abundance_order", self.abundance_order, Switch)
        if type(self.deck_size) is not bool:
            whole("deck_size", self.deck_size, 1, LARGEST_DECK)


KeepKey = Annotated[KeepTable, takes("a table")]


@dataclass(frozen=True)
class Constraints:
    """What the numbers in one column of the deck must keep to."""

    bounds: Mapping[str, tuple[int, int]]  # by card; equal for a card that may not change
    largest_first: Sequence[str] = ()  # along these cards, the numbers never rise
    total: int | None = None

    def nearest(self, wanted: Mapping[str, float]) -> dict[str, int] | None:
        """The nearest whole numbers that keep the constraints, or None if there are none."""
        low, high = self._tightened()
        if any(low[card] > high[card] for card in low):
            return None
        if self.total is not None and not sum(low.values()) <= self.total <= sum(high.values()):
            return None
        aim = {card: float(min(max(wanted[card], low[card]), high[card])) for card in low}
        if self.total is not None and (size := sum(aim.values())):
            aim = {card: number * self.total / size for card, number in aim.items()}
        if self.largest_first:
            from scipy.optimize import isotonic_regression  # slow, and most commands never need it

            ranked = [aim[card] for card in self.largest_first]
            falling = isotonic_regression(ranked, increasing=False).x.tolist()
            aim |= zip(self.largest_first, falling, strict=True)
        # The bounds fall along the order too, so neither rounding nor clipping can break it.
        numbers = {card: min(max(round(aim[card]), low[card]), high[card]) for card in low}
        while self.total is not None and (lacking := self.total - sum(numbers.values())):
            step = 1 if lacking > 0 else -1
            movable = self._movable(numbers, step, high if step > 0 else low)
            numbers[max(movable, key=lambda c: step * (aim[c] - numbers[c]) / (aim[c] + 1))] += step
        return numbers

    def _tightened(self) -> tuple[dict[str, int], dict[str, int]]:
        """Each card's lowest and highest number, allowing for the order of `largest_first`."""
        low, high = ({card: ends[i] for card, ends in self.bounds.items()} for i in (0, 1))
        for larger, smaller in pairwise(self.largest_first):
            high[smaller] = min(high[smaller], high[larger])
        for smaller, larger in pairwise(reversed(self.largest_first)):
            low[larger] = max(low[larger], low[smaller])
        return low, high

    def _movable(self, numbers: dict[str, int], step: int, limit: dict[str, int]) -> list[str]:
        """The cards that can take a step without passing their limit or their neighbour."""
        order = self.largest_first[::step]
        blocked = {card for ahead, card in pairwise(order) if numbers[ahead] == numbers[card]}
        return [card for card in numbers if numbers[card] != limit[card] and card not in blocked]


@dataclass(frozen=True)
class DeckColumn:
    """A column of the deck in which some numbers may change."""

    numbers: CardNumbers
    constraints: Constraints

    def key(self, card: str) -> str:
        return self.numbers.key(card)


def all_card_numbers(variant: Variant) -> list[CardNumbers]:
    """The numeric columns of a built-in game's deck, or of a designer's spreadsheets."""
    return [*analysis_of(variant.game).tuning.card_numbers(variant), *sheet_numbers(variant)]


def changeable(
    change: Mapping[str, Sequence[Any]], present: Variant, deck: Sequence[CardNumbers]
) -> dict[str, DesignParameter]:
    """By key, the parameters that the table [change] names. `deck` has the columns it may name."""
    parameters: dict[str, DesignParameter] = {}
    # A single card's range comes last, to replace the range given for all cards.
    for key, choices in sorted(change.items(), key=lambda item: item[0].count(".")):
        if any(key.partition(".")[0] == numbers.option for numbers in deck):
            found = _card_parameters(deck, key, choices)
        elif key not in present.rules:
            raise unknown("option", key, present.rules)
        elif key in ("seats", HOUSE_RULES) or key in present.game.components:
            raise InputError(f"{key} cannot be tuned. Compare its values with assay run --vary.")
        elif isinstance(present.rules[key], list) and not isinstance(choices[0], list):
            places = places_of(present, key, analysis_of(present.game).tuning.by_seat)
            found = [
                DesignParameter(key, value, choices, entry=place, present_list=places)
                for place, value in enumerate(places)
            ]
        else:
            found = [DesignParameter(key, present.rules[key], choices)]
        for parameter in found[:1]:
            _check_choices(parameter, present)
        parameters |= {parameter.key: parameter for parameter in found}
    return parameters


def deck_columns(
    deck: Sequence[CardNumbers], parameters: Mapping[str, DesignParameter], keep: KeepTable
) -> list[DeckColumn]:
    """The columns that have constraints and in which some number may change."""
    columns = [
        deck_column(numbers, parameters, keep)
        for numbers in deck
        if numbers.is_constrained and any(numbers.key(c) in parameters for c in numbers.present)
    ]
    if type(keep.deck_size) is not bool and not any(c.numbers.is_count for c in columns):
        raise InputError("deck_size is given a number, but [change] lets no card's count change.")
    return columns


def deck_column(
    numbers: CardNumbers, parameters: Mapping[str, DesignParameter], keep: KeepTable
) -> DeckColumn:
    """A column of the deck with its constraints. It is an error if no numbers can meet them."""
    bounds = {}
    for card, number in numbers.present.items():
        parameter = parameters.get(numbers.key(card))
        choices = parameter.choices if parameter else [number]
        bounds[card] = (choices[0], choices[-1])
    keep.check()
    order = numbers.largest_first if keep.abundance_order else ()
    size, total = keep.deck_size, None
    if size is not False and numbers.is_count:
        total = sum(numbers.present.values()) if size is True else int(size)

    if Constraints(bounds, order).nearest(numbers.present) is None:
        raise InputError(
            f"No {numbers.name} within the ranges of [change] follows the order of abundance. "
            "Let more cards change, or put abundance_order = false under [keep]."
        )
    constraints = Constraints(bounds, order, total)
    if constraints.nearest(numbers.present) is None:
        raise InputError(
            f"The ranges of {numbers.name} under [change] cannot add up to {total:,} cards. "
            "Widen them, or put deck_size = false under [keep]."
        )
    return DeckColumn(numbers, constraints)


def _check_choices(parameter: DesignParameter, present: Variant) -> None:
    """Refuse a choice that its option does not take. Clashes between options show in the search."""
    house = {key: v for key, v in present.rules.items() if key == HOUSE_RULES}
    for choice in parameter.choices:
        setting = {parameter.setting_key: [choice] if parameter.is_place else choice}
        with suppress(InputError):
            present.game.read_settings(house | setting)
            continue
        present.game.read_settings(present.rules | setting)


def _card_parameters(
    deck: Sequence[CardNumbers], key: str, choices: Sequence[Any]
) -> list[DesignParameter]:
    """The parameter of one card in a column of the deck, or those of a whole column."""
    named = [(n, card) for n in deck for card in n.present if key in (n.name, n.key(card))]
    if not named:
        own = (numbers for numbers in deck if numbers.option == key.partition(".")[0])
        raise unknown("card", key, [k for n in own for k in (n.name, *map(n.key, n.present))])
    is_whole = all(type(choice) is int for choice in choices)
    is_range = is_whole and list(choices) == list(range(choices[0], choices[0] + len(choices)))
    if named[0][0].is_constrained and not is_range:
        name = named[0][0].name
        raise InputError(f'{name} takes a range of whole numbers with no step, such as "2:20".')
    return [numbers.parameter(card, choices) for numbers, card in named]
