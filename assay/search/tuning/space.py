"""The space that a search explores: its parameters, their constraints, and its candidates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from scipy.optimize import isotonic_regression

from analysis.games.parameters import CardNumbers, DesignParameter

# A design to try: a value for each parameter, by its key. All else is as in the present design.
Candidate = dict[str, Any]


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


def distance_of(parameter: DesignParameter, value: Any) -> float:
    """How large one change is: 1 for being a change at all, plus up to 1 for its size."""
    if value == parameter.present:
        return 0.0
    return 1 + parameter.step_size(value) if parameter.is_numeric else 1.5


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

    parameters: Sequence[DesignParameter]
    columns: Sequence[DeckColumn]

    @property
    def lists(self) -> dict[str, Sequence[Any]]:
        """The present value of each list option whose places are parameters."""
        return {each.option: each.present_list for each in self.parameters if each.is_place}

    @property
    def present(self) -> Candidate:
        return {each.key: each.present for each in self.parameters}

    def nearest(self, wanted: Candidate, pinned: Collection[str] = ()) -> Candidate | None:
        """The nearest allowed design, if there is one in which `pinned` cards are as at present."""
        candidate = {each.key: each.nearest(wanted[each.key]) for each in self.parameters}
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
            candidate |= {
                key: n for card, n in numbers.items() if (key := column.key(card)) in candidate
            }
        return candidate

    def allowed(self, wanted: Candidate) -> Candidate:
        """The allowed candidate that is nearest to `wanted`."""
        candidate = self.nearest(wanted)
        assert candidate is not None, "reading the goals file showed that some design is allowed"
        return candidate

    def narrowed(self, columns: Sequence[DeckColumn], around: Candidate) -> "Space":
        """The space with only these columns of the deck. Its options start from `around`."""
        names = [column.numbers.option for column in columns]
        options = [replace(p, present=around[p.key]) for p in self.parameters if not p.is_card]
        cards = [each for each in self.parameters if each.option in names]
        return replace(self, parameters=options + cards, columns=columns)

    def changed(self, candidate: Candidate) -> list[DesignParameter]:
        return [each for each in self.parameters if candidate[each.key] != each.present]

    def distance(self, candidate: Candidate) -> float:
        """How far a candidate is from the present design, in the number and size of its changes."""
        return sum(distance_of(each, candidate[each.key]) for each in self.parameters)

    def settings(self, candidate: Candidate) -> dict[str, Any]:
        """What a design changes, as `--set` would say it."""
        settings: dict[str, Any] = {}
        for parameter in self.changed(candidate):
            settings[parameter.setting_key] = parameter.setting(candidate[parameter.key], settings)
        return settings
