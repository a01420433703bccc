"""One arm of Casino, with the figures that several sections share."""

from collections.abc import Iterable
from functools import cached_property

from analysis.report.arms import MOST_NAMED, ReportArm
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets
from sim.games.casino.chemistry import Chemistry
from sim.model.totals import Count
from sim.words import listing


class CasinoArm(ReportArm):
    """An arm of Casino, with its chemistry and the counts of the substances that were made."""

    @cached_property
    def chemistry(self) -> Chemistry:
        return Chemistry(self.figures.arm.variant)

    @cached_property
    def cards(self) -> dict[str, tuple[int, int]]:
        """The count and value of each element that the deck holds."""
        deck = self.figures.arm.variant.components["deck"]
        return {card["element"]: (card["count"], card["value"]) for card in deck if card["count"]}

    @cached_property
    def prices(self) -> dict[str, int]:
        return dict(zip(self.chemistry.formulas, self.chemistry.prices.tolist(), strict=True))

    @cached_property
    def made(self) -> Count:
        """How often each substance was made, by capture or by upgrade, as totals by bucket."""
        captures = self.count("substance_captures")
        upgrades = self.count("substance_upgrades")
        return captures + upgrades if upgrades.keys else captures

    @cached_property
    def times_made(self) -> dict[str, int]:
        """How often each substance was made in all, commonest first."""
        return dict(sorted(self.made.by_key().items(), key=lambda item: -item[1]))

    def share_of_tricks(self, formulas: Iterable[str]) -> Estimate:
        """These substances' share of all the captures and upgrades."""
        none: Buckets = 0 * self.made.all
        return self.figures.share(sum((self.made[f] for f in formulas), none), self.made.all)

    def share_of_points(self, formula: str) -> Estimate:
        points = self.count("substance_points")
        return self.figures.share(points[formula], points.all)

    def listed(self, formulas: Iterable[str], most: int = MOST_NAMED) -> str:
        """Some substances' names, as a list in a sentence."""
        return listing(map(self.named, formulas), most=most)
