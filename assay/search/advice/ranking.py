"""How the screening ranks changes, and which of them it cannot tell apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.report.faults import SLIGHT, Fault
from assay.search.advice.changes import Change
from assay.search.advice.trials import AdviceTrial, paired

# Lowering a severity below this earns nothing more.
SAFELY_GONE = 0.75
# A change to an option may not make games more than 2.5 times longer or shorter.
LENGTH_FACTOR = 2.5


@dataclass(frozen=True, eq=False)
class Screened:
    """A change, with its trial and that of the unchanged design."""

    change: Change
    fault: Fault[Any]
    before: AdviceTrial
    after: AdviceTrial

    @property
    def merit(self) -> float:
        """How far it lowers the fault, discounted for its side effects and its cost."""
        return self._merit(self.before, self.after)

    def is_in_question(self, least_fall: float) -> bool:
        """Whether the fault falls by this part or goes, with no dilution, excess or wild length."""
        if self.after.overlooked_cards - self.before.overlooked_cards:
            return False
        change = abs(math.log(self.after.turns / self.before.turns))
        if change > math.log(LENGTH_FACTOR) and not self.change.is_of_cards:
            return False
        was, now = self.before.measure(self.fault), self.after.measure(self.fault)
        falls = now.size < (1 - least_fall) * was.size or now.size <= 1 < was.size
        return falls and now.exposure(was) < was.exposure(now)

    def ties_with(self, other: "Screened") -> bool:
        """Whether other deals, or other trained players, might rank the two the other way round."""
        lead = paired(
            lambda before, own, others: self._merit(before, own) - other._merit(before, others),
            *(self.before, self.after, other.after),
        )
        return not abs(lead).is_above(0) or abs(lead.value) < SLIGHT * max(self.merit, other.merit)

    def _merit(self, before: AdviceTrial, after: AdviceTrial) -> float:
        gain = fall(before.size(self.fault), after.size(self.fault))
        if gain <= 0:
            return gain
        harm = sum(_rise(fault, before, after) for fault in after.faults)
        length_change = abs(math.log(after.turns / before.turns))
        # Harm counts so heavily that a modest, clean cure beats a whole one that spoils the game.
        return gain * math.exp(-3 * harm) / (1 + 3 * (0.2 * length_change + self.change.cost))


def with_cure_first(ranked: Sequence[Screened]) -> Sequence[Screened]:
    """Ranked changes, led by a whole cure if one ties with the first and is no more drastic."""
    for each in ranked:
        is_as_mild = each.change.cost <= ranked[0].change.cost
        if each.after.size(each.fault) <= 1 and is_as_mild and ranked[0].ties_with(each):
            return [each, *(other for other in ranked if other is not each)]
    return ranked


def fall(before: float, after: float) -> float:
    """How far a severity falls, as a logarithm, with a bonus for getting well under the limit."""
    bonus = 0.2 * min(max(1 - after, 0) / (1 - SAFELY_GONE), 1) if before > 1 else 0
    return math.log(max(before, SAFELY_GONE) / max(after, SAFELY_GONE)) + bonus


def _rise(fault: Fault[Any], before: AdviceTrial, after: AdviceTrial) -> float:
    """How far a fault rises above its limit and its old size, as a logarithm, less some luck."""
    if after.size(fault) <= 1:
        return 0
    estimate = after.measure(fault).estimate
    least = max(after.size(fault) - (estimate.value - (estimate.low or 0)) / 2, 1)
    return max(math.log(least / max(before.size(fault), 1)), 0)
