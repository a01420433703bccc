"""A card's fair cost: the nearest at which it is neither a must-have nor unwanted.

Each cost that is tried is played by players who have learned it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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

MOST_TRIALS = 3  # that halving the costs takes


class FairCosts(NamedTuple):
    """The change to the fair cost, if there is one; those that tie with it; and what was seen."""

    change: Change | None = None
    ties: Sequence[Change] = ()
    remarks: Sequence[str] = ()


def fair_costs(
    finding: Measurement, allowed: AllowedChanges, trials: Trials, watch: Watch
) -> FairCosts:
    """The fair cost of one of a finding's cards.

    Only one gets a new cost, since after two, newly trained players often play quite another game
    than the one that was tested.
    """
    search = _CostSearch(finding, _furthest_out_of_line(finding), allowed, trials)
    cost = search.fair_cost(watch)
    remarks = [search.remark(is_found=cost is not None)] if search.played else []
    if cost is None:
        return FairCosts(remarks=remarks)
    ties = [search.changes[each] for each in search.tied_with(cost)]
    return FairCosts(search.changes[cost], ties, remarks)


def _furthest_out_of_line(finding: Measurement) -> str:
    """The must-have that is worth most for its cost, or the card that is least wanted."""
    if finding.fault is not MUST_HAVE_CARDS:
        return finding.at_fault[0]
    costs = costs_of(finding.arm.figures.arm.variant)
    priced = [card for card in finding.at_fault if card in costs] or finding.at_fault
    return min(priced, key=lambda card: costs.get(card, 0) / finding.size_of(card))


class _CostSearch:
    """The search for one card's fair cost."""

    def __init__(
        self, finding: Measurement, card: str, allowed: AllowedChanges, trials: Trials
    ) -> None:
        self._finding, self._card, self._trials = finding, card, trials
        self._is_too_cheap = finding.fault is MUST_HAVE_CARDS
        self.changes = self._changes(allowed)  # by cost, nearest first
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
