"""How often the stronger of two strategies wins, under each variant."""

from dataclasses import dataclass

from analysis.comparisons import Comparison, RunFigures
from analysis.figures import ArmFigures
from analysis.judging import Change, judge
from analysis.statistics import Ratio
from sim.review.estimates import Estimate


@dataclass(frozen=True)
class Duel:
    """A line-up of two strategies, along the main axis."""

    comparison: Comparison
    stronger: str
    weaker: str

    @property
    def label(self) -> str:
        return f"{self.stronger} against {self.weaker}"

    def wins(self, figures: ArmFigures) -> Ratio:
        return figures.wins_of(self.stronger)

    def under(self, run: RunFigures, variant: ArmFigures) -> ArmFigures | None:
        """This duel's arm with the same place on the main axis as another arm."""
        alike = (each for each in self.comparison.arms if run.colour(each) == run.colour(variant))
        return next(alike, None)

    def difference(self, run: RunFigures, other: ArmFigures) -> tuple[Estimate, Change]:
        base = self.comparison.base
        difference = self.wins(other).minus(self.wins(base))
        # Wins at tables of unlike size say nothing about each other.
        alike = base.arm.variant.seats == other.arm.variant.seats
        deals = min(base.deals, other.deals)
        if not alike:
            return difference, Change.UNLIKE
        return difference, judge(difference, run.thresholds.negligible_share, deals)


def duels(run: RunFigures) -> list[Duel]:
    """The line-ups of two unrestricted strategies that played under the main rules."""
    found = []
    for comparison in run.comparisons:
        base = comparison.base
        is_duel = len(set(base.arm.strategy_names)) == 2 and base.arm.rotations > 1
        is_fair_fight = not any(spec.restrictions for spec in base.arm.strategies)
        if is_duel and is_fair_fight and base.rules == run.main.base.rules:
            per_seat = {
                name: base.wins_of(name).estimate().value / len(base.places_of(name))
                for name in base.arm.strategy_names
            }
            found.append(
                Duel(comparison, *sorted(per_seat, key=per_seat.__getitem__, reverse=True))
            )
    return found
