"""The section on the opening hand, and the changes to cards that advice tries.

A card's worth is how much a copy in the opening hand changes the chance of winning. A side is
protons or neutrons, and a card is named by its value and side, as in "3 protons".
"""

from collections.abc import Iterator, Sequence
from itertools import product

from analysis.games.adjustments import Adjustment, count_adjustments
from analysis.report.arms import WORTH_RANGES, ReportArm, too_few_games
from analysis.report.exhibits import BarChart, Section
from analysis.stats.comparisons import RunFigures
from sim.games.uranium.options import SIDES
from sim.model.game import Variant
from sim.words import capital


def cards_section(run: RunFigures) -> Section:
    arms = ReportArm.in_focus(run)
    return Section(
        "opening",
        "Cards in the opening hand",
        [*too_few_games(arms), *(_summary(arm) for arm in arms if arm.has_enough_games)],
        [_chart(arms, side) for side in SIDES if any(arm.figures.card_worth for arm in arms)],
    )


def _summary(arm: ReportArm) -> str:
    first, *rest = arm.worth_sentences or ["All opening hands are alike."]
    return arm.says(first[0].lower() + first[1:], *rest)


def _chart(arms: Sequence[ReportArm], side: str) -> BarChart:
    decks = (arm.figures.arm.variant.components["deck"] for arm in arms)
    values = sorted({row["value"] for deck in decks for row in deck if row[side]})
    names = [f"{value} {side}" for value in values]
    return BarChart(
        id=f"worth-{side}",
        title=f"What a {side.removesuffix('s')} card is worth",
        note="Percentage points added to the chance of winning, against a random card. "
        + WORTH_RANGES,
        categories=[capital(f"value {value}") for value in values],
        series=[arm.series([arm.worth.get(name) for name in names]) for arm in arms],
        unit="points",
        small=True,
    )


def adjustments_for(variant: Variant, subject: str) -> Iterator[Adjustment]:
    """The changes that advice tries on the number of cards of one value and side."""
    for row, side in product(variant.components["deck"], SIDES):
        if subject == f"{row['value']} {side}":
            yield from count_adjustments(
                f"{side}.{row['value']}", f"the {side[:-1]} {row['value']}", row[side]
            )
