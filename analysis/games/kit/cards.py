"""The section on a one-file game's cards.

A card's worth is how much a copy in the opening hand changes the chance of winning.
"""

from collections.abc import Sequence
from functools import cached_property

from analysis.report.arms import MOST_NAMED, WORTH_RANGES, ReportArm, too_few_games
from analysis.report.exhibits import BarChart, DataTable, Exhibit, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from sim.files.layouts import name_of
from sim.words import listing

MOST_BARS = 16
MOST_ROWS = 400
WORTH = "Worth in the opening hand"


class DeckStats(ReportArm):
    """An arm's statistics for each card of a one-file game."""

    @cached_property
    def namings(self) -> dict[str, Estimate]:
        """How often in a game a move that is made names each card, most first.

        That is not how often it is played: a guess names a card, and a move may play one unnamed.
        """
        sheets = self.figures.arm.variant.components.values()
        listed = [name_of(row) for rows in sheets for row in rows]
        names = dict.fromkeys([*listed, *self.count("card_uses").keys])
        times = {name: self.figures.per_game(self.count("card_uses")[name]) for name in names}
        return dict(sorted(times.items(), key=lambda item: -item[1].value))


def cards_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in DeckStats.of_main(run) if arm.namings]
    if not arms:
        return None
    exhibits: list[Exhibit] = [_worth_chart(arm) for arm in arms if arm.worth]
    exhibits += map(_table, arms)
    paragraphs = [*too_few_games(arms), *map(_summary, arms)]
    if any(arm.figures.arm.variant.has_secret_teams for arm in arms):
        paragraphs.append(
            "A card may decide a seat's team, so what it is worth to be dealt is not measured."
        )
    return Section("cards", "The cards", paragraphs, exhibits)


def _summary(arm: DeckStats) -> str:
    named = [card for card, times in arm.namings.items() if times.value]
    unnamed = [card for card in arm.namings if card not in named]
    sentences = []
    if named and unnamed:
        sentences.append(f"No move that was made named {listing(unnamed, 'or', MOST_NAMED)}.")
    if named:
        sentences.append("That need not be how often a card is played.")
    sentences += arm.worth_sentences
    variant = arm.figures.arm.variant
    if len({*variant.factions}) > 1:
        sentences.append(
            "A card may come with a faction, so its own worth shows only where every seat has the "
            f"same one, as with `--set {variant.game.faction_option}={variant.factions[0]}`."
        )
    if not named:
        return arm.says("no move that was made named a card.", *sentences)
    return arm.says(_namings_clause(arm, named), *sentences)


def _namings_clause(arm: DeckStats, named: Sequence[str]) -> str:
    """A clause on how often moves name cards. It gives the commonest only if that is sure."""
    most, least, counts = arm.namings[named[0]], arm.namings[named[-1]], arm.count("card_uses")
    leads = (arm.figures.per_game(counts[named[0]] - counts[card]) for card in named[1:2])
    if all(lead.bonferroni(len(named)).is_above(0) for lead in leads):
        return f"the card that moves name most is {named[0]}, {most} times a game."
    times = most if str(most) == str(least) else f"from {least} to {most}"
    each = "each card" if len(named) == len(arm.namings) else "some cards"
    return f"moves name {each} {times} times a game."


def _worth_chart(arm: DeckStats) -> BarChart:
    cards = list(arm.worth)
    is_cut = len(cards) > MOST_BARS
    cards = cards[: MOST_BARS // 2] + cards[-MOST_BARS // 2 :] if is_cut else cards
    return BarChart(
        id=arm.id("card-worth"),
        title=arm.title("What a card in the opening hand is worth"),
        note="Percentage points added to the chance of winning, in place of a random other card. "
        + ("These are the highest and the lowest. " if is_cut else "")
        + WORTH_RANGES,
        categories=cards,
        series=[arm.series([arm.worth[card] for card in cards])],
        unit="points",
        small=len(arm.run.focus) > 1,
    )


def _table(arm: DeckStats) -> DataTable:
    note = (
        "A move names the cards that it is offered with, whether it plays them or only guesses or "
        "asks for them. A card that is played without being named is not counted."
    )
    worth = [WORTH] if arm.worth else []
    return DataTable(
        id=arm.id("card-list"),
        title=arm.title("Every card"),
        note=f"{note} {WORTH_RANGES}" if arm.worth else note,
        columns=["Card", *worth, "Times named per game"],
        rows=[
            [card, *(arm.worth.get(card) for _ in worth), times]
            for card, times in list(arm.namings.items())[:MOST_ROWS]
        ],
        folded=len(arm.namings) > MOST_BARS,
        signed=[WORTH],
    )
