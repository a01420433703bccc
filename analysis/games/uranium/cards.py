"""What each card value in the opening hand is worth."""

from collections.abc import Sequence
from functools import cached_property

from analysis.report.exhibits import Bars, Finding, Section
from analysis.report.subjects import MOST_NAMED, Subject, first_found, severity, too_few_games
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import signed_points
from analysis.stats.figures import CardWorth
from sim.games.uranium.options import SIDES
from sim.words import capital, listing


class Opening(Subject):
    @cached_property
    def cards(self) -> dict[str, CardWorth]:
        """By names such as "5 protons", strongest first."""
        return self.figures.card_worth(self.run.thresholds["card_worth"])


def cards_section(run: RunFigures) -> Section:
    arms = Opening.in_focus(run)
    return Section(
        "opening",
        "Cards in the opening hand",
        [*too_few_games(arms), *(_summary(arm) for arm in arms if arm.has_enough_games)],
        [_chart(arms, side) for side in SIDES if any(arm.cards for arm in arms)],
        first_found(arms, _swingy_cards),
    )


def _spoken(card: CardWorth) -> str:
    value, side = card.card.split()
    return f"a {side.removesuffix('s')} {value} ({signed_points(card.worth.value)})"


def _summary(arm: Opening) -> str:
    if len(arm.cards) < 2:
        return arm.says("all opening hands are alike.")
    best, *_, worst = arm.cards.values()
    return arm.says(
        f"the best card to be dealt is {_spoken(best)} and the worst {_spoken(worst)}, in "
        "percentage points added to the chance of winning."
    )


def _chart(arms: Sequence[Opening], side: str) -> Bars:
    decks = (arm.figures.arm.variant.components["deck"] for arm in arms)
    values = sorted({row["value"] for deck in decks for row in deck if row[side]})
    names = [f"{value} {side}" for value in values]
    return Bars(
        id=f"worth-{side}",
        title=f"What a {side.removesuffix('s')} card is worth",
        note="Percentage points added to the chance of winning, against a random card.",
        categories=[capital(f"value {value}") for value in values],
        series=[
            arm.series([arm.cards[name].worth if name in arm.cards else None for name in names])
            for arm in arms
        ],
        unit="points",
        small=True,
    )


def _swingy_cards(arm: Opening) -> Finding | None:
    swingy = [card for card in arm.cards.values() if card.beyond_band]
    if not swingy:
        return None
    swingy.sort(key=lambda card: -abs(card.worth.value))
    options = [".".join(reversed(card.card.split())) for card in swingy[:MOST_NAMED]]
    return arm.finding(
        "Swingy cards",
        f"being dealt {listing(map(_spoken, swingy), 'or', MOST_NAMED)} moves the chance of "
        "winning by the percentage points shown.",
        severity=severity(abs(swingy[0].worth.value), arm.run.thresholds["card_worth"]),
        lever=", ".join(options),
        exhibit=f"worth-{swingy[0].card.split()[1]}",
    )
