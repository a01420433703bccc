"""A card's fair cost: the nearest at which it is neither a must-have nor unwanted.

Each cost that is tried is played by players who have learned it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.games.adjustments import Adjustment
from analysis.games.parameters import sheet_numbers
from analysis.report.faults import SLIGHT, Measurement
from analysis.report.sections.card_table import MUST_HAVE_CARDS, UNWANTED_CARDS
from analysis.stats.card_table import card_table_of, cost_column, costs_of
from analysis.stats.estimates import plain_points
from assay.search.advice.budget import COSTS
from assay.search.advice.changes import AllowedChanges, Change, thinned
from assay.search.advice.ranking import SAFELY_GONE
from assay.search.advice.trials import AdviceTrial, TableRequest, Trials, paired
from assay.terminal import Watch, portion
from sim.words import listing

MOST_CARDS = 2  # that get a new cost in one piece of advice
MOST_TRIALS = 3  # that halving the costs of one card takes


@dataclass
class FairCosts:
    """The change to the fair costs, if there are any; those that tie with it; and what was seen."""

    change: Change | None = None
    ties: list[Change] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def fair_costs(
    finding: Measurement, allowed: AllowedChanges, trials: Trials, watch: Watch
) -> FairCosts:
    """The fair cost of a finding's worst card, and then that of a second must-have."""
    found = FairCosts()
    cards = finding.at_fault[: MOST_CARDS if finding.fault is MUST_HAVE_CARDS else 1]
    for number, card in enumerate(cards):
        search = _CostSearch(finding, card, found.change, allowed, trials)
        cost = search.fair_cost(portion(watch, number, len(cards)))
        if search.played:
            found.remarks.append(search.remark(is_found=cost is not None))
        if cost is not None:
            found.ties = [_joined(tie, search.own[cost]) for tie in found.ties]
            found.ties += [search.changes[each] for each in search.tied_with(cost)]
            found.change = search.changes[cost]
    return found


class _CostSearch:
    """The search for one card's fair cost, on top of an earlier change."""

    def __init__(
        self,
        finding: Measurement,
        card: str,
        earlier: Change | None,
        allowed: AllowedChanges,
        trials: Trials,
    ) -> None:
        self._finding, self._card, self._trials = finding, card, trials
        self._is_too_cheap = finding.fault is MUST_HAVE_CARDS
        self.own = self._changes(allowed)  # by cost, nearest first
        self.changes = {cost: _joined(earlier, each) for cost, each in self.own.items()}
        self.played: dict[float, AdviceTrial] = {}

    def fair_cost(self, watch: Watch) -> float | None:
        costs = list(self.changes)
        if not costs or not (self._is_too_cheap or self._cures(costs[-1], watch)):
            return None
        low, high = 0, len(costs)
        while low < high:
            middle = (low + high - 1) // 2
            step = portion(watch, min(len(self.played), MOST_TRIALS - 1), MOST_TRIALS)
            low, high = (low, middle) if self._cures(costs[middle], step) else (middle + 1, high)
        to_beat = (1 - SLIGHT) * self._finding.size_of(self._card)
        misfits = {cost: self._misfit(self.played[cost]) for cost in costs if cost in self.played}
        gains = [cost for cost, misfit in misfits.items() if misfit < to_beat]
        if not gains:
            return None
        # Players keep the habits that they learned at the old cost, so the cost that looks best can
        # be too large a change. A nearer one that ties with it is better, if it seems to cure.
        best = min(gains, key=misfits.__getitem__)
        as_good = [cost for cost in self.tied_with(best) if misfits[cost] < 1 + SLIGHT]
        return next(cost for cost in gains if cost == best or cost in as_good)

    def tied_with(self, cost: float) -> list[float]:
        """The other costs that were tried, and are not surely less fair."""

        def excess(other: AdviceTrial, own: AdviceTrial) -> float:
            return self._misfit(other) - self._misfit(own)

        return [
            each
            for each, trial in sorted(self.played.items())
            if each != cost and not paired(excess, trial, self.played[cost]).is_above(0)
        ]

    def remark(self, *, is_found: bool) -> str:
        """A sentence on what the card does at each cost that was tried."""
        points: list[str] = []
        for cost, trial in sorted(self.played.items()):
            if row := card_table_of(trial.figures).takings.get(self._card):
                size = plain_points(row.worth.value if self._is_too_cheap else -row.forced.value)
                points.append(
                    f"{size} at {cost:,g}" if points else f"{size} points at a cost of {cost:,g}"
                )
        card, sentences = self._finding.arm.named(self._card), []
        if points:
            does = f"{card} was worth" if self._is_too_cheap else f"to take {card} once lost"
            sentences.append(f"In a shorter test of costs, {does} {listing(points)}.")
        if not is_found:
            sentences.append(f"No cost that was tried is fair for {card}.")
        return " ".join(sentences)

    def _changes(self, allowed: AllowedChanges) -> Mapping[float, Change]:
        variant = self._finding.arm.figures.arm.variant
        costs, column = costs_of(variant), cost_column(variant)
        keys = [
            numbers.key(self._card)
            for numbers in sheet_numbers(variant)
            if numbers.column == column and self._card in numbers.present
        ]
        if not keys:
            return {}
        adjustment: Adjustment = allowed.adjustment_of(keys[0])
        present = adjustment.present
        usual: Sequence[Any] = [*costs.values(), 2 * present, present + 1]
        if isinstance(present, int):
            usual = thinned(
                range(present + 1, int(max(usual)) + 1)
                if self._is_too_cheap
                else range(present - 1, int(min(usual)) - 1, -1)
            )
        values = set(allowed.values_of(replace(adjustment, choices=usual))) - {present}
        beyond = [each for each in values if (each > present) == self._is_too_cheap]
        beyond.sort(key=lambda each: abs(each - present))
        changes = {each: allowed.change_to(adjustment, each) for each in thinned(beyond)}
        return {cost: change for cost, change in changes.items() if change}

    def _cures(self, cost: float, watch: Watch) -> bool:
        """Whether the card is within the finding's limit at a cost, which this plays."""
        table = TableRequest((self._card,))
        trial = self._trials.get(self.changes[cost].settings, COSTS, table, watch)
        if trial is None:
            return False
        self.played[cost] = trial
        return trial.measure(self._finding.fault).size_of(self._card) <= 1

    def _misfit(self, trial: AdviceTrial) -> float:
        """The card's severity as a must-have or as unwanted, whichever is worse."""
        sizes = (trial.measure(f).size_of(self._card) for f in (MUST_HAVE_CARDS, UNWANTED_CARDS))
        return max(*sizes, SAFELY_GONE)


def _joined(first: Change | None, second: Change) -> Change:
    if first is None:
        return second
    action = f"{first.action}, and {second.action[0].lower()}{second.action[1:]}"
    return Change({**first.settings, **second.settings}, action, first.cost + second.cost)
