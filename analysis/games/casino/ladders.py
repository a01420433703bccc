"""The section on oxidation ladders, and the fault "gifts to rivals".

A ladder is a chain of upgrades, such as C to CO to CO2. A low oxide is any substance that gets
upgraded. It is a gift if the next upgrade tends to pay the owner's rivals, the other players.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.games.casino.arms import CasinoArm
from analysis.report.exhibits import BarChart, DataSeries, DataTable, SankeyChart, Section
from analysis.report.faults import (
    NO_FAULT,
    Fault,
    Outcome,
    Severities,
    over,
    severities_of,
    weight_of,
)
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, figure
from analysis.stats.intervals import Buckets
from sim.games.casino.formulas import atoms_of
from sim.model.totals import BUCKETS
from sim.words import listing

# The flow chart shows the commonest upgrades, and this many more that connect with them.
COMMONEST_STEPS, LINKED_STEPS = 8, 6
# A gift that is made fewer times a game than this counts for less, in proportion.
COMMON = 0.05
MOST_BARS = 5
MOST_ROWS = 20
BY_OWNER, BY_RIVAL = "Upgraded by its owner", "Upgraded by a rival"


@dataclass(frozen=True)
class UpgradePair:
    """How often one substance was upgraded to another, by its owner and by rivals."""

    low: str
    high: str
    by_owner: int
    by_rival: int


@dataclass(frozen=True)
class LowOxide:
    """A substance that gets upgraded. Points are averages over every time that it is made."""

    formula: str
    times_made: int
    points: float  # what making it scores
    owner_upgrades: int
    rival_upgrades: int
    to_owner: float  # points from the next upgrade
    to_rivals: float  # the same, for all rivals together
    net_square: float  # the mean square of what each rival gains over the owner

    @property
    def is_lone_card(self) -> bool:
        return atoms_of(self.formula).total() == 1


class LadderStats(CasinoArm):
    """An arm's statistics on upgrades."""

    @cached_property
    def steps(self) -> list[UpgradePair]:
        """Every upgrade that was made, commonest first."""
        own = Counter(self.count("own_upgrade_pairs").by_key())
        steps = []
        for pair, times in Counter(self.count("upgrade_pairs").by_key()).most_common():
            low, high = pair.split(">")
            steps.append(UpgradePair(low, high, own[pair], times - own[pair]))
        return steps

    @cached_property
    def low_oxides(self) -> list[LowOxide]:
        """Every substance that was upgraded, the most upgraded first."""
        by_low: dict[str, list[UpgradePair]] = {}
        for step in self.steps:
            by_low.setdefault(step.low, []).append(step)
        lows = [self._low_oxide(formula, steps) for formula, steps in by_low.items()]
        return sorted(lows, key=lambda low: -low.owner_upgrades - low.rival_upgrades)

    def _low_oxide(self, formula: str, steps: Sequence[UpgradePair]) -> LowOxide:
        made, bonus = self.times_made[formula], self.rules["upgrade_bonus"]
        rivals = self.figures.seats - 1
        squares = (
            (s.by_owner + s.by_rival / rivals**2) * (self.prices[s.high] + bonus) ** 2
            for s in steps
        )
        return LowOxide(
            net_square=sum(squares) / made,
            formula=formula,
            times_made=made,
            points=int(self.count("substance_points")[formula].sum()) / made,
            owner_upgrades=sum(step.by_owner for step in steps),
            rival_upgrades=sum(step.by_rival for step in steps),
            to_owner=sum(s.by_owner * (self.prices[s.high] + bonus) for s in steps) / made,
            to_rivals=sum(s.by_rival * (self.prices[s.high] + bonus) for s in steps) / made,
        )

    def given_away(self, low: LowOxide) -> Estimate:
        """How much more each rival gets from the next upgrade than the owner, per point scored.

        The counters of upgrades by pair have buckets only where trained players share the deals.
        So the deals' interval treats each trick as independent, and their number as random too.
        """
        weight = min(low.times_made / (COMMON * self.figures.games), 1)
        net = weight * (low.to_rivals / (self.figures.seats - 1) - low.to_owner)
        half_width = weight * 2 * (low.net_square / low.times_made) ** 0.5
        gift = Estimate(net, net - half_width, net + half_width)
        if self.figures.arm.trainings > 1:
            tricks = self.made[low.formula] if weight == 1 else COMMON * self.count("games").all
            gift = self.figures.widened(gift, self._net_gifts(low), tricks)
        return gift.times(1 / max(low.points, 1))

    def _net_gifts(self, low: LowOxide) -> Buckets:
        """By bucket, the points of a substance's upgrades for each rival, less the owner's."""
        every, own = self.count("upgrade_pairs"), self.count("own_upgrade_pairs")
        net, rivals = np.zeros(BUCKETS), self.figures.seats - 1
        for step in (each for each in self.steps if each.low == low.formula):
            pair = f"{step.low}>{step.high}"
            points = self.prices[step.high] + self.rules["upgrade_bonus"]
            net += points * ((every[pair] - own[pair]) / rivals - own[pair])
        return net


def ladders_section(run: RunFigures) -> Section | None:
    arms = LadderStats.in_focus(run)
    if not any(arm.rules["upgrades"] for arm in arms):
        return None
    upgrading = [arm for arm in arms if arm.steps]
    exhibits = [draw(arm) for arm in upgrading for draw in (_flow_chart, _profit_chart, _table)]
    return Section("ladders", "Oxidation ladders", list(map(_summary, arms)), exhibits)


def _summary(arm: LadderStats) -> str:
    if not arm.steps:
        return arm.says("no trick was ever upgraded.")
    figures, low = arm.figures, arm.low_oxides[0]
    points = figures.count("point_sources")
    by_rivals = points["others' upgrades"]
    return arm.says(
        f"a game has {figures.per_game(figures.count('substance_upgrades').all)} upgrades, and "
        f"{figures.share(by_rivals, by_rivals + points['own upgrades'])} of their points go to a "
        "rival of the trick's owner.",
        f"The most upgraded is {arm.named(low.formula)}: it scores {figure(low.points)}, and "
        f"its next upgrade then brings its owner {figure(low.to_owner)} and rivals "
        f"{figure(low.to_rivals)} on average.",
        _lone_cards_sentence(arm),
    )


def _lone_cards_sentence(arm: LadderStats) -> str:
    """One sentence on all upgrades of single cards, which findings leave out."""
    lone = [formula for formula in arm.times_made if atoms_of(formula).total() == 1]
    upgraded = [low for low in arm.low_oxides if low.is_lone_card]
    if not upgraded:
        return ""
    made = sum(arm.times_made[formula] for formula in lone)
    points = sum(int(arm.count("substance_points")[formula].sum()) for formula in lone)
    to_rivals = sum(low.to_rivals * low.times_made for low in upgraded)
    to_owner = sum(low.to_owner * low.times_made for low in upgraded)
    return (
        f"A lone card, such as the dealer's opening, scores {figure(points / made)}, then brings "
        f"its owner {figure(to_owner / made)} and rivals {figure(to_rivals / made)}."
    )


def _steps_shown(arm: LadderStats) -> list[UpgradePair]:
    """The commonest upgrades, and the commonest ones that lead to or from those."""
    shown, rest = arm.steps[:COMMONEST_STEPS], arm.steps[COMMONEST_STEPS:]
    lows, highs = {step.low for step in shown}, {step.high for step in shown}
    return shown + [step for step in rest if step.low in highs or step.high in lows][:LINKED_STEPS]


def _flow_chart(arm: LadderStats) -> SankeyChart:
    per_hundred = 100 / arm.figures.games
    return SankeyChart(
        id=arm.id("ladders"),
        title=arm.title("The commonest upgrades"),
        note="Tricks climb from left to right. The wider a band, the more often it happens.",
        links=[
            (arm.named(step.low), arm.named(step.high), times * per_hundred, kind)
            for step in _steps_shown(arm)
            for times, kind in ((step.by_owner, BY_OWNER), (step.by_rival, BY_RIVAL))
            if times
        ],
        kinds=(BY_OWNER, BY_RIVAL),
        counts="in 100 games",
        small=True,
    )


def _profit_chart(arm: LadderStats) -> BarChart:
    gifts = GIFTS.read(arm.run, arm.figures).at_fault[:3]
    lows = sorted(arm.low_oxides, key=lambda low: low.formula not in gifts)[:MOST_BARS]
    return BarChart(
        id=arm.id("low-oxides"),
        title=arm.title("Who profits from a low oxide"),
        note="Average points for each one made, counting those that nobody upgrades.",
        categories=[arm.named(low.formula) for low in lows],
        series=[
            DataSeries("Its owner, by upgrading it", [low.to_owner for low in lows]),
            DataSeries("Rivals, by upgrading it", [low.to_rivals for low in lows]),
            DataSeries("Its owner, for making it", [low.points for low in lows]),
        ],
        axis="Points",
        small=True,
    )


def _table(arm: LadderStats) -> DataTable:
    return DataTable(
        id=arm.id("low-oxide-list"),
        title=arm.title("The most upgraded substances"),
        note="Points are averages for each one made, and count only its next upgrade.",
        columns=[
            "Substance", "Made per game", "It scores", BY_OWNER, BY_RIVAL, "Points to its owner",
            "Points to rivals",
        ],
        rows=[
            [
                arm.named(low.formula),
                arm.figures.per_game(arm.made[low.formula]),
                low.points,
                Estimate(low.owner_upgrades / low.times_made, unit="share"),
                Estimate(low.rival_upgrades / low.times_made, unit="share"),
                low.to_owner,
                low.to_rivals,
            ]
            for low in arm.low_oxides[:MOST_ROWS]
        ],
        folded=True,
    )  # fmt: skip


def _gift_severities(arm: LadderStats) -> Severities:
    """The severity of "gifts to rivals" for each compound that gets upgraded."""
    compounds = [low for low in arm.low_oxides if not low.is_lone_card]
    gifts = {low.formula: arm.given_away(low) for low in compounds} or {"": NO_FAULT}
    return severities_of(gifts, lambda _, gift: over(gift, arm.run.thresholds["gift"]))


def _gift_clause(arm: LadderStats, gifts: Sequence[str]) -> str:
    worst = next(low for low in arm.low_oxides if low.formula == gifts[0])
    clause = (
        f"{arm.named(worst.formula)} scores {figure(worst.points)}, and its next upgrade then "
        f"brings rivals {figure(worst.to_rivals)} points on average but its owner only "
        f"{figure(worst.to_owner)}."
    )
    if others := listing(map(arm.named, gifts[1:]), most=3):
        clause += f" It is much the same with {others}."
    return clause


def _gifts_in_a_game(arm: LadderStats, formula: str) -> Estimate:
    """The points by which a substance's upgrades favour each rival over its owner, in one game."""
    rivals, lows = arm.figures.seats - 1, (low for low in arm.low_oxides if low.formula == formula)
    net = sum(low.times_made * (low.to_rivals / rivals - low.to_owner) for low in lows)
    return Estimate(net / arm.figures.games)


GIFTS = Fault(
    "gifts_to_rivals",
    "Gifts to rivals",
    LadderStats,
    _gift_severities,
    _gift_clause,
    "low-oxides",
    weight=lambda arm, formula: weight_of(arm.share_of_tricks([formula])),
    outcome=Outcome(
        "{part} then gives a rival {new} points a game, net, instead of {old}", _gifts_in_a_game
    ),
)
