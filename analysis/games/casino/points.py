"""The section on scoring: where points come from, what one big trick decides, and the prices.

Its faults are "one trick decides" and "overpaid substances". A price is set against how hard the
substance is to make, which is worked out from the deck. How often it is made would not do, since
players pass over cheap ones that are easy.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from analysis.games.casino.arms import CasinoArm
from analysis.report.arms import too_few_games
from analysis.report.exhibits import BarChart, DataTable, Exhibit, ScatterChart, Section
from analysis.report.faults import Fault, Outcome, Severities, over, upper_limit_fault, weight_of
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets
from sim.games.casino.formulas import atoms_of
from sim.words import capital, listing

# The label of each key of the counter `point_sources`.
SOURCES = {
    "card values": "Card values",
    "atom bonus": "Atom bonus",
    "listed prices": "Listed prices",
    "trick bonus": "Trick bonus",
    "own upgrades": "Upgrading one's own trick",
    "others' upgrades": "Upgrading a rival's trick",
    "dealer's opening": "The dealer's opening",
    "head start": "Head start",
    "lost to upgrades": "Lost again to an upgrade",
}

BIG_TRICK = upper_limit_fault(
    "big_trick",
    "One trick decides",
    "the winner's biggest trick is {} of their score.",
    metric="big_trick_share",
    threshold="big_trick",
    exhibit="big-trick",
    then="the winner's biggest trick is then {new} of their score, not {old}",
)
# Each substance is a dot in the chart of prices. With fewer, there is no usual price to speak of.
FEWEST_DOTS = 8
# A price must exceed the usual by this part of the median price, so that twice a tiny price is no
# fault.
SMALLEST_EXCESS = 0.25
MOST_DOTS = 400
OUTLIERS_NAMED = 3


@dataclass(frozen=True)
class PricedSubstance:
    """A substance's price, beside the usual price of those that are as hard to make."""

    formula: str
    name: str
    price: int
    chance: float  # that two hands hold its cards
    usual_price: float

    @property
    def excess(self) -> float:
        return self.price - self.usual_price

    @property
    def times_usual(self) -> float:
        return self.price / max(self.usual_price, 1)

    def __str__(self) -> str:
        return f"{self.name} ({self.price:,} points, not {self.usual_price:,.0f})"


class PriceStats(CasinoArm):
    """An arm's prices, set against how hard each substance is to make."""

    @cached_property
    def priced(self) -> list[PricedSubstance]:
        """The substances that a normal capture can make, easiest first, without the rare ones."""
        rules, deck = self.rules, {e: count for e, (count, _) in self.cards.items()}
        chances = {
            formula: chance_of_holding(atoms_of(formula), deck, 2 * rules["hand_size"])
            for formula in self.prices
            if atoms_of(formula).total() >= rules["min_atoms"]
        }
        within_reach = [f for f, chance in chances.items() if chance > self.run.thresholds["rare"]]
        formulas = sorted(within_reach, key=lambda formula: -chances[formula])[:MOST_DOTS]
        if len(formulas) < FEWEST_DOTS:
            return []
        prices = np.array([self.prices[formula] for formula in formulas])
        usual = median_line(-np.log([chances[formula] for formula in formulas]), prices)
        return [
            PricedSubstance(
                formula, self.named(formula), self.prices[formula], chances[formula], usual_price
            )
            for formula, usual_price in zip(formulas, usual.tolist(), strict=True)
        ]

    def furthest(self, sign: int) -> list[PricedSubstance]:
        """The substances whose price is most points above (`sign` +1) or below (-1) the usual."""
        off = [each for each in self.priced if sign * each.excess >= 1]
        return sorted(off, key=lambda each: -abs(each.excess))[:OUTLIERS_NAMED]


def points_section(run: RunFigures) -> Section:
    arms = PriceStats.in_focus(run)
    known = dict.fromkeys([*SOURCES, *(s for arm in arms for s in arm.count("point_sources").keys)])
    sources = [s for s in known if any(a.count("point_sources")[s].any() for a in arms)]
    priced = _different_prices(arms)
    alone = len(priced) == 1 and all(arm.priced for arm in arms)
    exhibits: list[Exhibit] = [_price_chart(arm, alone=alone) for arm in priced]
    if sources:
        exhibits = [
            _sources_chart(arms, sources),
            _sources_table(arms, sources),
            _big_trick_chart(arms),
            *exhibits,
        ]
    return Section(
        "scoring",
        "Scoring balance",
        [
            *too_few_games(arms),
            *map(_summary, arms),
            *(_price_paragraph(arm, alone=alone) for arm in priced),
        ],
        exhibits,
    )


def _points(arm: CasinoArm, sources: Iterable[str]) -> Buckets:
    return np.asarray(sum(arm.count("point_sources")[source] for source in sources))


def _share(arm: CasinoArm, *sources: str) -> Estimate:
    """These sources' share of all points gained, before any are lost again."""
    gains = [source for source in arm.count("point_sources").keys if not source.startswith("lost")]
    return arm.figures.share(np.abs(_points(arm, sources)), _points(arm, gains or sources))


def _label(source: str) -> str:
    """The heading for a source of points, which may be a house rule."""
    return SOURCES.get(source, capital(source))


def _won_by_one_trick(arm: CasinoArm) -> Estimate:
    return arm.figures.share(arm.count("won_by_one_trick").all, arm.count("decided_games").all)


def _summary(arm: CasinoArm) -> str:
    if not arm.count("substance_points").all.any():
        return arm.says("no trick ever scored a point.")
    upgrades = _share(arm, "own upgrades", "others' upgrades")
    opening = _share(arm, "dealer's opening")
    big = arm.metric("big_trick_share")
    captures = (
        f"the listed prices of captures give {_share(arm, 'listed prices')} of the points, the "
        f"trick bonus {_share(arm, 'trick bonus')}"
        if arm.rules["prices"] == "listed"
        else f"the values of captured cards give {_share(arm, 'card values')} of the points, the "
        f"atom and trick bonuses {_share(arm, 'atom bonus', 'trick bonus')}"
    )
    house = [source for source in arm.count("point_sources").keys if source.startswith("house")]
    sentences = [f"The {s} gives {_share(arm, s)}." for s in house if _points(arm, [s]).any()]
    if big.mean is not None:
        sentences.append(
            f"The winner's biggest trick is {big} of their score, and is larger than the winning "
            f"margin in {_won_by_one_trick(arm)} of wins."
        )
    return arm.says(
        f"{captures}, upgrades {upgrades} and the dealer's opening {opening}.", *sentences
    )


def _sources_chart(arms: Sequence[CasinoArm], sources: Sequence[str]) -> BarChart:
    return BarChart(
        id="point-sources",
        title="Where the points come from",
        note="Share of all points gained. An upgrade or opening counts whole, with its bonuses.",
        categories=list(map(_label, sources)),
        series=[arm.series([_share(arm, source) for source in sources]) for arm in arms],
        unit="share",
    )


def _sources_table(arms: Sequence[CasinoArm], sources: Sequence[str]) -> DataTable:
    def row(label: str, *summed: str) -> list[Estimate | str]:
        return [label, *(arm.figures.per_game(_points(arm, summed)) for arm in arms)]

    return DataTable(
        id="point-sources-table",
        title="Points per game, by source",
        note="For all players together.",
        columns=["Source", *(capital(arm.name) for arm in arms)],
        rows=[*(row(_label(source), source) for source in sources), row("Final scores", *sources)],
        folded=True,
    )


def _big_trick_chart(arms: Sequence[CasinoArm]) -> BarChart:
    return BarChart(
        id="big-trick",
        title="The winner's biggest trick",
        note="Where it exceeds the margin, the winner would not have been ahead without it.",
        categories=["Its share of the winner's score", "Wins where it exceeds the margin"],
        series=[
            arm.series([arm.metric("big_trick_share"), _won_by_one_trick(arm)]) for arm in arms
        ],
        unit="share",
    )


def chance_of_holding(atoms: Mapping[str, int], deck: Mapping[str, int], cards: int) -> float:
    """The chance that so many random cards from the deck include these atoms."""
    size = sum(deck.values())
    hands = _ways(size - sum(deck[element] for element in atoms), 0, cards)
    for element, needed in atoms.items():
        hands = np.convolve(hands, _ways(deck[element], needed, cards))[: cards + 1]
    return float(hands[cards] / comb(size, cards))


@lru_cache(maxsize=1024)
def _ways(copies: int, fewest: int, most: int) -> NDArray[np.float64]:
    """The ways to draw 0, 1, … `most` of the copies, with 0 for any number under `fewest`."""
    return np.array([float(comb(copies, n)) if n >= fewest else 0.0 for n in range(most + 1)])


def median_line(x: NDArray[np.float64], y: NDArray[np.int64]) -> NDArray[np.float64]:
    """The Theil–Sen regression line at each x. Unlike least squares, it ignores outliers."""
    run, rise = np.subtract.outer(x, x), np.subtract.outer(y, y)
    apart = run > 1e-9
    slope = np.median(rise[apart] / run[apart]) if apart.any() else 0.0
    return np.asarray(slope * x + np.median(y - slope * x))


def _different_prices(arms: Sequence[PriceStats]) -> Sequence[PriceStats]:
    """The arms whose prices need describing: only the first, if all have the same."""
    priced = [arm for arm in arms if arm.priced]
    return priced[:1] if all(arm.priced == arms[0].priced for arm in arms) else priced


def _price_paragraph(arm: PriceStats, *, alone: bool) -> str:
    """A paragraph on the prices furthest from the usual. `alone` if it stands for every arm."""
    clauses = [
        f"{listing(group)} {'is' if len(group) == 1 else 'are'} furthest {side}"
        for group, side in ((arm.furthest(+1), "above"), (arm.furthest(-1), "below"))
        if group
    ]
    verdict = "; ".join(clauses) or "every price is within a point of it"
    clause = f"set against the usual price for a substance that is as hard to make, {verdict}."
    return capital(clause) if alone else arm.says(clause)


def _price_chart(arm: PriceStats, *, alone: bool) -> ScatterChart:
    title = "Price against how hard a substance is to make"
    return ScatterChart(
        id="prices" if alone else arm.id("prices"),
        title=title if alone else arm.title(title),
        note=(
            "Each dot is a substance, and the line is the usual price. At 10, the cards for it "
            "are among two random hands once in 10 deals."
        ),
        labels=[each.name for each in arm.priced],
        x=[1 / each.chance for each in arm.priced],
        y=[each.price for each in arm.priced],
        trend=[each.usual_price for each in arm.priced],
        x_axis="How hard it is to make",
        axis="Price",
        named=[each.name for each in arm.furthest(+1) + arm.furthest(-1)],
        log_x=True,
        small=not alone,
    )


def _overpayment(arm: PriceStats) -> Severities:
    """The severity of "overpaid" for each substance. Too low a price is no fault."""
    limit = arm.run.thresholds["overpaid"]
    least = SMALLEST_EXCESS * np.median([each.price for each in arm.priced] or [0])
    times = {e.formula: e.times_usual if e.excess > least else min(1, limit) for e in arm.priced}
    return {formula: over(Estimate(x, x, x), limit) for formula, x in times.items()}


def _overpaid_clause(arm: PriceStats, formulas: Sequence[str]) -> str:
    priced = {each.formula: each for each in arm.priced}
    names = listing(map(priced.get, formulas), most=OUTLIERS_NAMED)
    verb = "pays" if len(formulas) == 1 else "pay"
    return f"{names} {verb} far more than is usual for substances that are as hard to make."


OVERPAID = Fault(
    "overpaid_substances",
    "Overpaid substances",
    PriceStats,
    _overpayment,
    _overpaid_clause,
    "prices",
    weight=lambda arm, formula: weight_of(arm.share_of_tricks([formula])),
    outcome=Outcome(
        "{part} then pays {new} times the usual price, not {old}",
        lambda arm, formula: next(
            (Estimate(e.times_usual) for e in arm.priced if e.formula == formula), None
        ),
    ),
)
