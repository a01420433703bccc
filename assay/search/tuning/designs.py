"""The designs that a search may try. A design gives each dial one of its choices."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from scipy.optimize import isotonic_regression

from analysis.games import CardNumbers

Design = dict[str, Any]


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
        """The bounds, with what the order adds to them."""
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
class Dial:
    """One thing that may change: an option, a card's number, or one place of a list."""

    option: str
    entry: str | int | None  # the card, or the place
    present: Any
    choices: Sequence[Any]

    @property
    def key(self) -> str:
        return self.option if self.entry is None else f"{self.option}.{self.entry}"

    @property
    def is_card(self) -> bool:
        return isinstance(self.entry, str)

    @property
    def is_numeric(self) -> bool:
        return all(type(value) is int for value in (self.present, *self.choices))

    def nearest(self, wanted: Any) -> Any:
        if self.is_numeric:
            return min(self.choices, key=lambda choice: abs(choice - wanted))
        return wanted if wanted in self.choices else self.choices[0]

    def distance(self, value: Any) -> float:
        """Any change counts 1, since it lengthens the list, and up to 1 more for its size."""
        if value == self.present:
            return 0.0
        if not self.is_numeric:
            return 1.5
        return float(1 + abs(value - self.present) / (abs(value) + abs(self.present)))


@dataclass(frozen=True)
class DeckColumn:
    """A column of the deck in which some numbers may change."""

    numbers: CardNumbers
    constraints: Constraints

    def key(self, card: str) -> str:
        return f"{self.numbers.option}.{card}"


@dataclass(frozen=True)
class Space:
    """The search space: all that may change, and the constraints on the deck."""

    dials: Sequence[Dial]
    columns: Sequence[DeckColumn]
    lists: Mapping[str, Sequence[Any]]  # the present value of each list whose places are dials

    @property
    def present(self) -> Design:
        return {dial.key: dial.present for dial in self.dials}

    def nearest(self, wanted: Design, pinned: Collection[str] = ()) -> Design | None:
        """The nearest allowed design, if there is one in which `pinned` cards are as at present."""
        design = {dial.key: dial.nearest(wanted[dial.key]) for dial in self.dials}
        for column in self.columns:
            present, bounds = column.numbers.present, dict(column.constraints.bounds)
            for card, (low, high) in bounds.items():
                if column.key(card) in pinned and low <= present[card] <= high:
                    bounds[card] = (present[card], present[card])
            numbers = replace(column.constraints, bounds=bounds).nearest(
                {card: wanted.get(column.key(card), number) for card, number in present.items()}
            )
            if numbers is None:
                return None
            design |= {key: n for card, n in numbers.items() if (key := column.key(card)) in design}
        return design

    def allowed(self, wanted: Design) -> Design:
        design = self.nearest(wanted)
        assert design is not None, "reading the goals file showed that some design is allowed"
        return design

    def narrowed(self, columns: Sequence[DeckColumn], around: Design) -> "Space":
        """The options and some columns of the deck, with the options starting from `around`."""
        names = [column.numbers.option for column in columns]
        options = [replace(d, present=around[d.key]) for d in self.dials if not d.is_card]
        cards = [dial for dial in self.dials if dial.option in names]
        return replace(self, dials=options + cards, columns=columns)

    def changed(self, design: Design) -> list[Dial]:
        return [dial for dial in self.dials if design[dial.key] != dial.present]

    def distance(self, design: Design) -> float:
        return sum(dial.distance(design[dial.key]) for dial in self.dials)

    def settings(self, design: Design) -> dict[str, Any]:
        """What a design changes, as `--set` would say it."""
        settings: dict[str, Any] = {}
        for dial in self.changed(design):
            if isinstance(dial.entry, int):
                places = settings.setdefault(dial.option, list(self.lists[dial.option]))
                places[dial.entry] = design[dial.key]
            else:
                settings[dial.key] = design[dial.key]
        return settings
