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
        return figures.win_ratio("place_wins", places_of(self.stronger, figures))

    def under(self, run: RunFigures, variant: ArmFigures) -> ArmFigures | None:
        """This duel's arm with the same place on the main axis as another arm."""
        alike = (each for each in self.comparison.arms if run.colour(each) == run.colour(variant))
        return next(alike, None)

    def difference(self, run: RunFigures, other: ArmFigures) -> tuple[Estimate, Change]:
        base = self.comparison.base
        difference = self.wins(other).minus(self.wins(base))
        deals = min(base.deals, other.deals)
        return difference, judge(difference, run.thresholds.negligible_share, deals)


def places_of(name: str, figures: ArmFigures) -> list[int]:
    return [place for place, each in enumerate(figures.arm.strategy_names) if each == name]


def duels(run: RunFigures) -> list[Duel]:
    """The line-ups of two unrestricted strategies that played under the main rules."""
    found = []
    for comparison in run.comparisons:
        base = comparison.base
        names = list(dict.fromkeys(base.arm.strategy_names))
        is_fair_fight = not any(spec.restrictions for spec in base.arm.strategies)
        is_duel = len(names) == 2 and base.arm.rotations > 1
        if is_duel and is_fair_fight and base.rules == run.main.base.rules:
            wins = base.strategy_wins()
            weaker, stronger = sorted(
                names,
                key=lambda n: (
                    sum(wins[p].value for p in places_of(n, base)) / len(places_of(n, base))
                ),
            )
            found.append(Duel(comparison, stronger, weaker))
    return found
