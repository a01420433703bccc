"""Each substance's price against how hard it is to make.

Hardness is worked out from the deck. How often a substance is made would not do, since players
pass over cheap ones that are easy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from analysis.games.casino.played import Played
from analysis.report.exhibits import Dots, Finding
from analysis.report.findings import severity
from sim.games.casino.formulas import atoms_of, with_subscripts
from sim.words import capital, listing

# With fewer substances there is no usual price to speak of.
FEWEST_DOTS = 8
# As a part of the median price: twice a tiny price is still no fault.
SMALLEST_EXCESS = 0.25
MOST_DOTS = 400
OUTLIERS_NAMED = 3


@dataclass(frozen=True)
class Priced:
    formula: str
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
        return f"{with_subscripts(self.formula)} ({self.price:,} against {self.usual_price:,.0f})"


def chance_of_holding(atoms: Mapping[str, int], deck: Mapping[str, int], cards: int) -> float:
    """That so many random cards include these atoms: a count of hands, by the cards in them."""
    size = sum(deck.values())
    hands = _ways(size - sum(deck[element] for element in atoms), 0, cards)
    for element, needed in atoms.items():
        hands = np.convolve(hands, _ways(deck[element], needed, cards))[: cards + 1]
    return float(hands[cards] / comb(size, cards))


@lru_cache(maxsize=1024)
def _ways(copies: int, fewest: int, most: int) -> NDArray[np.float64]:
    """Of drawing each number of the copies up to `most`, where under `fewest` does not count."""
    return np.array([float(comb(copies, n)) * (n >= fewest) for n in range(most + 1)])


class Prices(Played):
    @cached_property
    def priced(self) -> list[Priced]:
        """Easiest first, without the rare, and those that only the dealer's opening can take."""
        rules, deck = self.figures.rules, {e: count for e, (count, _) in self.cards.items()}
        chances = {
            formula: chance_of_holding(atoms_of(formula), deck, 2 * rules["hand_size"])
            for formula in self.prices
            if atoms_of(formula).total() >= rules["min_atoms"]
        }
        within_reach = [f for f, chance in chances.items() if chance > self.run.thresholds.rare]
        formulas = sorted(within_reach, key=lambda formula: -chances[formula])[:MOST_DOTS]
        if len(formulas) < FEWEST_DOTS:
            return []
        prices = np.array([self.prices[formula] for formula in formulas])
        usual = median_line(-np.log([chances[formula] for formula in formulas]), prices)
        return [
            Priced(formula, self.prices[formula], chances[formula], usual_price)
            for formula, usual_price in zip(formulas, usual.tolist(), strict=True)
        ]

    def furthest(self, sign: int) -> list[Priced]:
        """Those whose price is most points above (+1) or below (-1) the usual."""
        off = [each for each in self.priced if sign * each.excess >= 1]
        return sorted(off, key=lambda each: -abs(each.excess))[:OUTLIERS_NAMED]


def median_line(x: NDArray[np.float64], y: NDArray[np.int64]) -> NDArray[np.float64]:
    """Theil and Sen's line at each x. The outliers that it is to find cannot pull it."""
    run, rise = np.subtract.outer(x, x), np.subtract.outer(y, y)
    apart = run > 1e-9
    slope = np.median(rise[apart] / run[apart]) if apart.any() else 0.0
    return np.asarray(slope * x + np.median(y - slope * x))


def different_prices(arms: Sequence[Prices]) -> Sequence[Prices]:
    priced = [arm for arm in arms if arm.priced]
    return priced[:1] if all(arm.priced == arms[0].priced for arm in arms) else priced


def price_paragraph(arm: Prices, *, alone: bool) -> str:
    clauses = [
        f"{listing(group)} {'is' if len(group) == 1 else 'are'} furthest {side}"
        for group, side in ((arm.furthest(+1), "above"), (arm.furthest(-1), "below"))
        if group
    ]
    verdict = "; ".join(clauses) or "every price is within a point of it"
    clause = f"set against the usual price for a substance that is as hard to make, {verdict}."
    return capital(clause) if alone else arm.says(clause)


def price_chart(arm: Prices, *, alone: bool) -> Dots:
    title = "Price against how hard a substance is to make"
    return Dots(
        id="prices" if alone else arm.id("prices"),
        title=title if alone else arm.title(title),
        note=(
            "Each dot is a substance, and the line is the usual price. At 10, the cards for it "
            "are among two random hands once in 10 deals."
        ),
        labels=[with_subscripts(each.formula) for each in arm.priced],
        x=[1 / each.chance for each in arm.priced],
        y=[each.price for each in arm.priced],
        trend=[each.usual_price for each in arm.priced],
        x_axis="How hard it is to make",
        axis="Price",
        named=[with_subscripts(each.formula) for each in arm.furthest(+1) + arm.furthest(-1)],
        log_x=True,
        small=not alone,
    )


def overpaid_substances(arm: Prices, *, alone: bool) -> Finding | None:
    """Too low a price harms nobody much, so only too high a one is a fault."""
    threshold = arm.run.thresholds.overpaid
    least = SMALLEST_EXCESS * np.median([each.price for each in arm.priced] or [0])
    overpaid = [each for each in arm.priced if each.times_usual > threshold and each.excess > least]
    if not overpaid:
        return None
    overpaid.sort(key=lambda each: -each.times_usual)
    dearest = max(atoms_of(overpaid[0].formula), key=lambda element: arm.cards[element][1])
    return Finding(
        severity=severity(overpaid[0].times_usual, threshold),
        sentence=arm.finds(
            "Overpaid substances",
            f"{listing(overpaid, most=OUTLIERS_NAMED)} pay{'s' * (len(overpaid) == 1)} far more "
            "than is usual for substances that are as hard to make.",
        ),
        lever=f"value.{dearest} or atom_bonus",
        exhibit="prices" if alone else arm.id("prices"),
        from_components=True,
    )
