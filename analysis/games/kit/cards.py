"""The section on a one-file game's cards, and the changes to them that advice tries.

A card's worth is how much a copy in the opening hand changes the chance of winning.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import median_low

from analysis.games.adjustments import Adjustment, count_adjustments, is_number, number_adjustment
from analysis.report.arms import MOST_NAMED, WORTH_RANGES, ReportArm, too_few_games
from analysis.report.exhibits import BarChart, DataTable, Exhibit, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from sim.model.game import Variant
from sim.model.totals import WHOLE_WIN
from sim.words import listing

MOST_BARS = 16
MOST_ROWS = 400
MOST_FACTION_CARDS = 4
WORTH = "Worth in the opening hand"


class DeckStats(ReportArm):
    """An arm's statistics for each card of a one-file game."""

    @cached_property
    def uses(self) -> dict[str, Estimate]:
        """Each card's uses per game, most first. A card is used when a move made names it."""
        sheets = self.figures.arm.variant.components.values()
        listed = [str(next(iter(row.values()))) for rows in sheets for row in rows]
        names = dict.fromkeys([*listed, *self.count("card_uses").keys])
        uses = {name: self.figures.per_game(self.count("card_uses")[name]) for name in names}
        return dict(sorted(uses.items(), key=lambda item: -item[1].value))

    def wins_of_users(self, card: str) -> Estimate:
        """The share of a card's uses whose player went on to win."""
        wins = self.count("card_wins")[card] / WHOLE_WIN
        return self.figures.share(wins, self.count("card_uses")[card])


def cards_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in DeckStats.in_focus(run) if arm.uses]
    if not arms:
        return None
    exhibits: list[Exhibit] = [_worth_chart(arm) for arm in arms if arm.worth]
    exhibits += map(_table, arms)
    paragraphs = [*too_few_games(arms), *map(_summary, arms)]
    return Section("cards", "The cards", paragraphs, exhibits)


def _summary(arm: DeckStats) -> str:
    used = [card for card, uses in arm.uses.items() if uses.value]
    unused = [card for card in arm.uses if card not in used]
    sentences = []
    if used and unused:
        sentences.append(f"No move used {listing(unused, 'or', MOST_NAMED)}.")
    sentences += arm.worth_sentences
    variant = arm.figures.arm.variant
    if len({*variant.factions}) > 1:
        sentences.append(
            "A card may come with a faction, so its own worth shows only where every seat has the "
            f"same one, as with `--set {variant.game.faction_option}={variant.factions[0]}`."
        )
    if not used:
        return arm.says("no move names a card.", *sentences)
    return arm.says(_uses_clause(arm, used), *sentences)


def _uses_clause(arm: DeckStats, used: Sequence[str]) -> str:
    """A clause on how often cards are used. It names the most used only if that is sure."""
    most, least, uses = arm.uses[used[0]], arm.uses[used[-1]], arm.count("card_uses")
    leads = (arm.figures.per_game(uses[used[0]] - uses[card]) for card in used[1:2])
    if all(lead.bonferroni(len(used)).is_above(0) for lead in leads):
        return f"moves use {used[0]} most, {most} times a game."
    times = most if str(most) == str(least) else f"from {least} to {most}"
    each = "each card" if len(used) == len(arm.uses) else "each card in play"
    return f"{each} is used {times} times a game."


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
    share = percent(arm.figures.fair_share)
    even = f"an even share is {share}"
    if arm.figures.arm.variant.is_cooperative:
        even = f"{share} of all games are won"
    elif not arm.figures.exact_fair_share:
        even = f"the average seat wins {share} of games"
    note = (
        f"A card is used when a move names it. Its user's wins may be a cause or an effect; {even}."
    )
    worth = [WORTH] if arm.worth else []
    return DataTable(
        id=arm.id("card-list"),
        title=arm.title("Every card"),
        note=f"{note} {WORTH_RANGES}" if arm.worth else note,
        columns=["Card", *worth, "Uses per game", "Its user wins"],
        rows=[
            [card, *(arm.worth.get(card) for _ in worth), uses, arm.wins_of_users(card)]
            for card, uses in list(arm.uses.items())[:MOST_ROWS]
        ],
        folded=len(arm.uses) > MOST_BARS,
        signed=[WORTH],
    )


def adjustments_for(variant: Variant, subject: str) -> Iterator[Adjustment]:
    """The changes that advice tries on a card, or on the commonest cards that name a faction."""
    cards = [subject]
    if subject in variant.factions:
        own = [
            row for rows in variant.components.values() for row in rows if subject in row.values()
        ]
        own.sort(key=lambda row: -row.get("count", 1))
        cards = [str(next(iter(row.values()))) for row in own[:MOST_FACTION_CARDS]]
    for card in cards:
        yield from _card_adjustments(variant, card)


def _card_adjustments(variant: Variant, subject: str) -> Iterator[Adjustment]:
    """The changes to a card's copies, and to each of its numbers."""
    for rows in variant.components.values():
        for row in (row for row in rows if str(next(iter(row.values()))) == subject):
            yield from count_adjustments(f"cell.{subject}.count", subject, row.get("count", 1))
            for column, number in list(row.items())[1:]:
                if is_number(number) and column != "count":
                    usual = median_low(other[column] for other in rows)
                    yield number_adjustment(
                        f"cell.{subject}.{column}", f"the {column} of {subject}", number, usual
                    )
