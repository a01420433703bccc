"""Bringing one column of a deck to the nearest whole numbers that keep its constraints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scipy.optimize import isotonic_regression

Bounds = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Constraints:
    bounds: Bounds  # by card; equal for a card that may not change
    largest_first: Sequence[str] = ()  # along these cards, the numbers never rise
    total: int | None = None

    def nearest(self, wanted: Mapping[str, float]) -> dict[str, int] | None:
        """None if no numbers keep the constraints. Numbers that keep them come back unchanged."""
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
