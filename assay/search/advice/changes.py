"""The changes that advice may try on one arm, each completed so that it keeps the deck's rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, TypeVar

from analysis.games import analysis_of
from analysis.games.adjustments import (
    OPTION_COST,
    Adjustment,
    number_adjustment,
    option_adjustments,
)
from analysis.games.parameters import CardNumbers, DesignParameter, is_number
from assay.design.designs import Design
from assay.design.grids import dotted
from assay.design.limits import Constraints, KeepTable, all_card_numbers, changeable, deck_column
from sim.errors import InputError
from sim.model.options import MILLION, as_typed
from sim.model.plan import Arm, Settings
from sim.words import counted, listing

T = TypeVar("T")

MOST_STEPS = 7  # in one direction
STEP_COST = 0.01  # so that of two amounts that do as well, the smaller comes first
# A scale is flattened or steepened by multiplying each number's distance from the mean by these.
FLATTER, STEEPER = (3 / 4, 1 / 2, 1 / 4), (5 / 4, 3 / 2, 2)
FEWEST_LEVELS = 3  # of a column that is a scale
# What each card costs that must change along with another, and the most that all of them do.
COMPANION_COST, MOST_COMPANIONS_COST = 0.01, 0.1
MOST_COMPANIONS_NAMED = 3


@dataclass(frozen=True, eq=False)
class Change:
    """Settings that advice may propose, in words, and how unwelcome they are in themselves."""

    settings: Mapping[str, Any]
    action: str
    cost: float
    is_of_cards: bool = True

    @property
    def key(self) -> str:
        return key_of(self.settings)


def key_of(settings: Mapping[str, Any]) -> str:
    """A text that is the same for the same settings, in whatever order."""
    return as_typed(dict(sorted(settings.items())))


# One change in growing amounts, such as a hand of 7, 9 or 12 cards.
Direction = Sequence[Change]


class AllowedChanges:
    """What may change in an arm, by the run's tables [change] and [keep]."""

    def __init__(self, arm: Arm, design: Design, settings: Settings) -> None:
        self._design, self._variant = design, arm.variant
        self._analysis = analysis_of(arm.variant.game)
        self._deck, self._keep = all_card_numbers(arm.variant), KeepTable.read(dict(settings.keep))
        self._cards = {n.key(card): (n, card) for n in self._deck for card in n.present}
        self._present = dotted(arm.variant.rules)
        # What a study varies is its own question, and to leave out a faction would cure nothing.
        self._fixed = (*arm.varied, arm.variant.game.faction_option)
        self._named = settings.change
        self._listed: dict[str, DesignParameter] = {}
        for key in sorted(settings.change, key=lambda key: key.count(".")):
            with suppress(InputError):  # it names something that only the study's first arm has
                self._listed |= changeable({key: settings.change[key]}, arm.variant, self._deck)

    def directions(self, subjects: Sequence[str]) -> list[Direction]:
        """The changes to try for a finding that names these cards or the like."""
        adjustments = list(option_adjustments(self._variant, self._analysis.tuning.by_seat))
        of_cards = [a for s in subjects for a in self._analysis.adjustments_for(self._variant, s)]
        adjustments += of_cards
        adjustments += (self.adjustment_of(key) for key in self._named if key in self._cards)
        directions = [each for adjustment in adjustments for each in self._of(adjustment)]
        if of_cards or self._named:
            directions += self._scales()
        by_keys = {tuple(change.key for change in each): each for each in reversed(directions)}
        return [each for each in reversed(by_keys.values()) if each]

    def directions_of_card(self, card: str, but_for: str | None) -> list[Direction]:
        """The changes to one card's own numbers, other than that in one column."""
        left_alone = {
            n.key(card) for n, own in self._cards.values() if (own, n.column) == (card, but_for)
        }
        adjustments = self._analysis.adjustments_for(self._variant, card)
        own = (each for each in adjustments if each.key not in left_alone)
        return [each for adjustment in own for each in self._of(adjustment) if each]

    def adjustment_of(self, key: str) -> Adjustment:
        """The adjustment of one card's number."""
        numbers, card = self._cards[key]
        what = f"the {numbers.noun} of {self._name(numbers, card)}"
        return number_adjustment(key, what, numbers.present[card])

    def values_of(self, adjustment: Adjustment) -> Sequence[Any]:
        """The values that an adjustment may take: its own, unless [change] lists others."""
        if adjustment.setting_key in self._fixed:
            return []
        if not self._named:
            return adjustment.choices
        listed = self._listed.get(adjustment.key)
        if listed is None:
            return []
        is_few = len(listed.choices) <= 2 * MOST_STEPS or not listed.is_numeric
        if is_few and adjustment.present is not None:
            return listed.choices
        if not is_number(adjustment.present):
            return [each for each in adjustment.choices if each in listed.choices]
        wanted = [*filter(is_number, adjustment.choices), min(listed.choices), max(listed.choices)]
        return list(map(listed.nearest, wanted))

    def change_to(self, adjustment: Adjustment, value: Any) -> Change | None:
        """The change to one value, with whatever the deck's rules then ask; or None if barred."""
        key, setting = adjustment.setting_key, adjustment.setting(value)
        if value == adjustment.present or setting == self._present.get(key):
            return None
        change = Change(
            {key: setting}, adjustment.action(value), adjustment.cost_of(value), adjustment.is_card
        )
        if key in self._cards and self._cards[key][0].is_constrained:
            return self._playable(self._with_companions(change, *self._cards[key]))
        return self._playable(change)

    def _of(self, adjustment: Adjustment) -> Iterator[Direction]:
        """An adjustment's directions: down, up, and each value that is no number by itself."""
        present, values = adjustment.present, self.values_of(adjustment)
        numbers = {each for each in values if is_number(each) and is_number(present)}
        groups: list[Sequence[Any]] = [
            [each] for each in values if not (is_number(each) and is_number(present))
        ]
        groups.append(sorted((each for each in numbers if each < present), reverse=True))
        groups.append(sorted(each for each in numbers if each > present))
        for group in groups:
            changes = (self.change_to(adjustment, value) for value in thinned(group))
            allowed = enumerate(filter(None, changes))
            yield [replace(each, cost=each.cost + STEP_COST * step) for step, each in allowed]

    def _with_companions(self, change: Change, numbers: CardNumbers, card: str) -> Change | None:
        """A change to one card, together with those that keep the deck's size and order."""
        constraints, number = self._constraints(numbers), change.settings[numbers.key(card)]
        if constraints is None:
            return None
        bounds = {**constraints.bounds, card: (number, number)}
        alike = self._analysis.substitutes_for(self._variant, card) or bounds
        others = {c: (n, n) for c, n in numbers.present.items() if c != card and c not in alike}
        wanted = {**numbers.present, card: number}
        found = replace(constraints, bounds=bounds | others).nearest(wanted)
        found = found or replace(constraints, bounds=bounds).nearest(wanted)
        if found is None:
            return None
        moved = {c: n for c, n in found.items() if n != numbers.present[c] and c != card}
        if not moved:
            return change
        step = number - numbers.present[card]
        is_paid_for = all((n - numbers.present[c]) * step < 0 for c, n in moved.items())
        rule = "size" if is_paid_for else "size and order" if constraints.total else "order"
        return replace(
            change,
            settings={**change.settings, **{numbers.key(c): n for c, n in moved.items()}},
            action=f"{change.action}, and {self._say(numbers, moved)} to keep the deck's {rule}",
            cost=change.cost + min(COMPANION_COST * len(moved), MOST_COMPANIONS_COST),
        )

    def _say(self, numbers: CardNumbers, moved: Mapping[str, int]) -> str:
        """Words such as "raise O from 74 to 82", or for many cards "raise O, Si, H and 5 more"."""
        present = numbers.present
        cards = sorted(moved, key=lambda card: -abs(moved[card] - present[card]))
        first, *others = cards
        verb = "raise" if moved[first] > present[first] else "lower"
        largest = f"{verb} {self._name(numbers, first)} from {present[first]:,} to {moved[first]:,}"
        if not others:
            return largest
        raised = [self._name(numbers, card) for card in cards if moved[card] > present[card]]
        lowered = [self._name(numbers, card) for card in cards if moved[card] < present[card]]
        if raised and lowered:
            return f"{largest}, with {counted(len(others), 'smaller change')},"
        verbs = ("add copies of", "remove copies of") if numbers.is_count else ("raise", "lower")
        return f"{verbs[not raised]} {listing(raised or lowered, most=MOST_COMPANIONS_NAMED)}"

    def _scales(self) -> Iterator[Direction]:
        """For each column that is a scale of amounts, the changes that flatten or steepen it."""
        amounts = self._analysis.scales or self._analysis.tuning.card_numbers
        for numbers in amounts(self._variant):
            if len(set(numbers.present.values())) >= FEWEST_LEVELS:
                for factors in (FLATTER, STEEPER):
                    changes = (self._playable(self._rescaled(numbers, f)) for f in factors)
                    yield list({each.key: each for each in changes if each}.values())

    def _rescaled(self, numbers: CardNumbers, factor: float) -> Change | None:
        present, mean = numbers.present, self._mean_of(numbers)
        floor = min(1, *present.values())  # a card keeps what it has, however little
        wanted = {card: max(mean + factor * (n - mean), floor) for card, n in present.items()}
        if numbers.is_constrained:
            constraints = self._constraints(numbers)
            found = (constraints and constraints.nearest(wanted)) or present
        else:
            found = {card: self._nearest(numbers, card, wanted[card]) for card in present}
        settings = {numbers.key(card): n for card, n in found.items() if n != present[card]}
        is_scale = len(settings) > 1 and len(set(found.values())) > 1
        if not is_scale or any(key in self._fixed for key in settings):
            return None
        old, new = (f"{min(n.values()):,g} to {max(n.values()):,g}" for n in (present, found))
        verb = "Flatten" if factor < 1 else "Steepen"
        action = f"{verb} the scale of {numbers.scale_name}, to run from {new} instead of {old}"
        return Change(settings, action, OPTION_COST + 0.05 * abs(factor - 1))

    def _mean_of(self, numbers: CardNumbers) -> float:
        """The average card's number, so that a change of scale keeps the deck's sum."""
        counts = (n.present for n in self._deck if n.is_count and not numbers.is_count)
        copies = next((each for each in counts if numbers.present.keys() <= each.keys()), {})
        weights = [copies.get(card, 1) for card in numbers.present]
        return fmean(numbers.present.values(), weights if any(weights) else None)

    def _nearest(self, numbers: CardNumbers, card: str, wanted: float) -> Any:
        """The number that is nearest to a wanted one, of those that a card may have."""
        present = numbers.present[card]
        if not self._named:
            return round(wanted) if isinstance(present, int) else float(f"{wanted:.2g}")
        listed = self._listed.get(numbers.key(card))
        return min(listed.choices, key=lambda each: abs(each - wanted)) if listed else present

    def _constraints(self, numbers: CardNumbers) -> Constraints | None:
        """What a column must keep to, or None if no numbers can.

        Without [change], any card may change with another, but none joins or leaves the deck.
        """
        free = {
            numbers.key(card): numbers.parameter(card, (min(n, 1), MILLION if n else 0))
            for card, n in numbers.present.items()
        }
        parameters = self._listed if self._named else free
        parameters = {key: each for key, each in parameters.items() if key not in self._fixed}
        ranked, keep = [numbers.present[card] for card in numbers.largest_first], self._keep
        if ranked != sorted(ranked, reverse=True) and not keep.has("abundance_order"):
            keep = keep.model_copy(update={"abundance_order": False})  # there is none to keep
        with suppress(InputError):
            return deck_column(numbers, parameters, keep).constraints
        return None

    def _playable(self, change: Change | None) -> Change | None:
        with suppress(InputError):
            if change and self._design.variant_with(change.settings):
                return change
        return None

    def _name(self, numbers: CardNumbers, card: str) -> str:
        return numbers.card_words.format(self._variant.names.get(card, card))


def thinned(values: Sequence[T]) -> Sequence[T]:
    """At most `MOST_STEPS` of some values, evenly spread from the first to the last."""
    if len(values) <= MOST_STEPS:
        return values
    return [values[round(n * (len(values) - 1) / (MOST_STEPS - 1))] for n in range(MOST_STEPS)]
