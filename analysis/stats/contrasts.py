"""Tests whether a difference between arms is large enough to matter, and sure enough to state.

A `Contrast` does that for one metric, and a `SkillMatch` for the wins of the stronger of two
strategies. The band is the range around zero in which a difference is too small to matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from analysis.stats.comparisons import Comparison, RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS, Ratio
from analysis.stats.thresholds import Thresholds
from sim.model.metrics import Metric
from sim.model.plan import TRAINED, StrategySpec

# A verdict rests on about this many comparisons, and all together may mislead one time in twenty.
COMPARISONS = 40


class Direction(Enum):
    """The result of testing a difference: which way it goes, or why it has no direction."""

    HIGHER = "higher"
    LOWER = "lower"
    NEGLIGIBLE = "about the same"
    SLIGHT = "slight"  # surely not zero, but probably inside the band
    UNSURE = "too few games to tell"
    PLAYERS_DIFFER = "the players differ too much to tell"  # and more games would not help
    UNLIKE = "not comparable"  # one arm has no such figure, or the two cannot be compared

    @property
    def sign(self) -> int:
        return {Direction.HIGHER: 1, Direction.LOWER: -1}.get(self, 0)

    @property
    def is_unsure(self) -> bool:
        return self in (Direction.UNSURE, Direction.PLAYERS_DIFFER)


def judge(difference: Estimate, band: float, deals: int) -> Direction:
    """Test a difference. One within `band` of zero is too small to matter."""
    if deals < FEWEST_DEALS:
        return Direction.UNSURE
    # A figure that is 0 on both sides has no band.
    if band == difference.mean == 0 or (difference.is_above(-band) and difference.is_below(band)):
        return Direction.NEGLIGIBLE
    if not abs(difference.bonferroni(COMPARISONS)).is_above(0):
        return Direction.PLAYERS_DIFFER if difference.is_limited_by_training else Direction.UNSURE
    if abs(difference.value) < band:
        return Direction.SLIGHT
    return Direction.HIGHER if difference.value > 0 else Direction.LOWER


@dataclass(frozen=True)
class Contrast:
    """One metric of one arm, set against a base."""

    metric: Metric
    base: ArmFigures
    other: ArmFigures
    thresholds: Thresholds

    @cached_property
    def before(self) -> Estimate:
        return self.base.metric(self.metric.name)

    @cached_property
    def after(self) -> Estimate:
        return self.other.metric(self.metric.name)

    @cached_property
    def difference(self) -> Estimate:
        return self.other.metric(self.metric.name, minus=self.base)

    @cached_property
    def change(self) -> Direction:
        if not all(self.metric.name in each.metrics for each in (self.base, self.other)):
            return Direction.UNLIKE
        deals = min(self.base.deals, self.other.deals)
        # A figure that so many games leave undefined does not apply, and more would not help.
        if deals >= FEWEST_DEALS and (self.before.mean is None) != (self.after.mean is None):
            return Direction.UNLIKE
        band = self.thresholds["negligible_ratio"] * abs(self.before.value)
        if self.metric.unit == "share":
            band = self.thresholds["negligible_share"]
        return judge(self.difference, band, deals)

    @property
    def livelier(self) -> ArmFigures | None:
        """The arm that is the more dynamic by this metric, or None if neither clearly is."""
        lean = self.change.sign * self.metric.livelier
        return None if lean == 0 else self.other if lean > 0 else self.base

    @property
    def effect(self) -> str:
        """What the other arm gives, such as "shorter games"."""
        return self.metric.more if self.change is Direction.HIGHER else self.metric.less


def contrasts(
    run: RunFigures, base: ArmFigures, other: ArmFigures, question: str | None = None
) -> list[Contrast]:
    """Two arms' contrasts in the metrics of one question, or of all."""
    return [Contrast(metric, base, other, run.thresholds) for metric in run.metrics_on(question)]


@dataclass(frozen=True, eq=False)
class SkillMatch:
    """A line-up of two strategies, along the main axis."""

    comparison: Comparison
    stronger: str
    weaker: str

    @property
    def label(self) -> str:
        label = f"{self.stronger} against {self.weaker}"
        return f"{label} at equal lengths" if self.is_equal_length else label

    @property
    def winner(self) -> str:
        """Whose wins `wins` gives, in words."""
        return seat_of(max(self.comparison.arms, key=lambda each: each.seats), self.stronger)

    @property
    def fair_share(self) -> float | None:
        """A seat's wins if skill did not count, unless that differs between the variants."""
        share, *others = {each.fair_share for each in self.comparison.arms}
        return None if others else share

    @property
    def is_equal_length(self) -> bool:
        return self.comparison.base.arm.equal_length

    @property
    def mixes_partners(self) -> bool:
        return any(each.mixes_partners for each in self.comparison.arms)

    @property
    def loser(self) -> StrategySpec:
        return next(s for s in self.comparison.base.arm.strategies if s.name == self.weaker)

    def wins(self, figures: ArmFigures) -> Ratio:
        """The wins of one seat of the stronger strategy, in one arm."""
        return figures.wins_per_seat(self.stronger)

    def difference(self, run: RunFigures, other: ArmFigures) -> tuple[Estimate, Direction]:
        """How the stronger strategy's wins in another arm differ from those in the base."""
        base = self.comparison.base
        difference = self.wins(other).minus(self.wins(base))
        band = run.thresholds["negligible_share"]
        # Wins at tables of unlike size, or with unlike fair shares, say nothing about each other.
        if base.seats != other.seats or abs(base.fair_share - other.fair_share) > band:
            return difference, Direction.UNLIKE
        return difference, judge(difference, band, min(base.deals, other.deals))


def seat_of(figures: ArmFigures, strategy: str) -> str:
    """What to call one seat of a strategy, which may have several, or a team of its own."""
    has_one_side = sum(strategy in team for team in figures.teams_of_places) == 1
    is_one = len(figures.places_of(strategy)) == 1 or (has_one_side and not figures.mixes_partners)
    return strategy if is_one else f"each {strategy}"


def _differ_only_in_greed(specs: Sequence[StrategySpec]) -> bool:
    first, *others = (replace(spec, params={**spec.params, "greed": 0}) for spec in specs)
    return first.built_in == TRAINED and all(map(first.plays_like, others))


def skill_matches(run: RunFigures) -> list[SkillMatch]:
    """The matches whose wins measure skill, since the two strategies are never partners."""
    return [match for match in matches(run) if not match.mixes_partners]


def matches(run: RunFigures) -> list[SkillMatch]:
    """The line-ups of two unrestricted strategies that played under the main rules."""
    found = []
    for comparison in run.comparisons:
        base = comparison.base
        is_fair_fight = not any(spec.restrictions for spec in base.arm.strategies)
        do_differ = run.has_points_on_offer or not _differ_only_in_greed(base.arm.strategies)
        if base.is_match and is_fair_fight and do_differ and base.rules == run.main.base.rules:
            per_seat = {
                name: base.wins_per_seat(name).estimate().value for name in base.arm.strategy_names
            }
            found.append(
                SkillMatch(comparison, *sorted(per_seat, key=per_seat.__getitem__, reverse=True))
            )
    return found
