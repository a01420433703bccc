"""The section on the deck, and the fault "dead cards".

It shows where each element's cards end up, and each card's worth: how much a copy in the opening
hand changes the chance of winning.
"""

from collections.abc import Sequence
from functools import cached_property

from analysis.games.casino.abundance import (
    abundance_charts,
    abundance_sentences,
    crust_shares,
    deck_shares,
)
from analysis.games.casino.arms import CasinoArm
from analysis.report.arms import MOST_NAMED, WORTH_RANGES, too_few_games
from analysis.report.exhibits import BarChart, DataSeries, DataTable, PeriodicTable, Section
from analysis.report.faults import (
    FURTHEST_UNDER,
    Fault,
    Outcome,
    Severities,
    severities_of,
    under,
    weight_of,
)
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from sim.games.casino.formulas import atoms_of
from sim.model.totals import Count
from sim.words import listing

MOST_BARS = 30


class CardStats(CasinoArm):
    """An arm's statistics for each element's cards."""

    @cached_property
    def _scored_count(self) -> Count:
        """The cards that ended in a trick: all drawn, less those left in a hand or on the table."""
        drawn = self.count("element_drawn")
        left = drawn.values * 0
        for column, element in enumerate(drawn.keys):
            for place in ("element_left_in_hand", "element_left_on_table"):
                left[:, column] += self.count(place)[element]
        return Count(drawn.keys, drawn.values - left)

    @cached_property
    def scored(self) -> dict[str, Estimate]:
        """For each element, the share of its drawn cards that end in a trick."""
        drawn = self.count("element_drawn")
        return {e: self.figures.share(self._scored_count[e], drawn[e]) for e in self.cards}

    @cached_property
    def scored_overall(self) -> Estimate:
        return self.figures.share(self._scored_count.all, self.count("element_drawn").all)

    def share_of_drawn(self, counter: str, element: str) -> Estimate:
        """One of an element's counters, as a share of its cards that were drawn."""
        return self.figures.share(
            self.count(counter)[element], self.count("element_drawn")[element]
        )

    def wait(self, counter: str, element: str) -> Estimate:
        """The mean number of turns that a drawn card spends in a hand or on the table."""
        return self.figures.mean(self.count(counter)[element], self.count("element_drawn")[element])

    @cached_property
    def useless(self) -> list[str]:
        """The elements that are in no substance that the deck can make."""
        used = {element for formula in self.prices for element in atoms_of(formula)}
        return [element for element in self.cards if element not in used]


def cards_section(run: RunFigures) -> Section:
    arms = CardStats.in_focus(run)
    return Section(
        "deck",
        "Deck composition",
        [*too_few_games(arms), *abundance_sentences(arms), *map(_summary, arms)],
        [
            *abundance_charts(arms),
            *map(_worth_chart, arms),
            *(_destinations_chart(arm, small=len(arms) > 1) for arm in arms),
            *map(_table, arms),
            *map(_waits_table, arms),
        ],
    )


def _summary(arm: CardStats) -> str:
    sentences = []
    if arm.useless:
        sentences.append(f"No substance can be made with {listing(arm.useless, 'or', MOST_NAMED)}.")
    if arm.has_enough_games:
        least = min(arm.cards, key=lambda e: (arm.scored[e].mean is None, arm.scored[e].value))
        slowest = max(arm.cards, key=lambda e: arm.wait("element_hand_turns", e).value)
        clogging = max(arm.cards, key=lambda e: arm.wait("element_table_turns", e).value)
        sentences.append(
            f"{least} does so least ({arm.scored[least]}). "
            f"{slowest} stays longest in a hand, for {arm.wait('element_hand_turns', slowest)} of "
            f"its holder's turns, and {clogging} longest on the table, for "
            f"{arm.wait('element_table_turns', clogging)} turns."
        )
    sentences += arm.worth_sentences
    return arm.says(f"{arm.scored_overall} of the cards drawn end up in a trick.", *sentences)


def _worth_chart(arm: CardStats) -> PeriodicTable:
    return PeriodicTable(
        id=arm.id("card-worth"),
        title=arm.title("What a card in the opening hand is worth"),
        note=(
            "Percentage points added to the chance of winning by one such card, in place of a "
            "random other. Green surely helps, and brown surely hurts. On a phone, scroll "
            "sideways."
        ),
        values={element: arm.worth.get(element) for element in arm.cards},
        axis="Chance of winning",
        unit="points",
        centre=0,
    )


def _destinations_chart(arm: CardStats, *, small: bool) -> BarChart:
    drawn = [element for element, share in arm.scored.items() if share.mean is not None]
    shown = sorted(drawn, key=lambda element: arm.scored[element].value)[:MOST_BARS]
    cut = f" These are the {MOST_BARS} that score least." if len(drawn) > MOST_BARS else ""
    return BarChart(
        id=arm.id("card-fates"),
        title=arm.title("Where a drawn card ends up"),
        note="Dark: in a trick. Pale: still in a hand at the end. Green: left on the table." + cut,
        categories=shown,
        series=[
            DataSeries("In a trick", [arm.scored[element] for element in shown]),
            DataSeries("In a hand", [arm.share_of_drawn("element_left_in_hand", e) for e in shown]),
            DataSeries(
                "On the table", [arm.share_of_drawn("element_left_on_table", e) for e in shown]
            ),
        ],
        unit="share",
        stacked=True,
        small=small,
    )


def _table(arm: CardStats) -> DataTable:
    deck, crust = deck_shares(arm), crust_shares()
    return DataTable(
        id=arm.id("elements"),
        title=arm.title("Every element"),
        note=(
            "Worth is what a card in the opening hand adds to the chance of winning, in percentage "
            f"points. {WORTH_RANGES}"
        ),
        columns=[
            "Element", "Worth", "Cards", "Value", "Of the deck", "Of the crust", "Drawn per game",
            "Scored",
        ],
        rows=[
            [
                element,
                arm.worth.get(element),
                count,
                value,
                Estimate(deck[element], unit="share"),
                Estimate(crust.get(element), unit="share"),
                arm.figures.per_game(arm.count("element_drawn")[element]),
                arm.scored[element],
            ]
            for element, (count, value) in arm.cards.items()
        ],
        folded=True,
        signed=["Worth"],
    )  # fmt: skip


def _waits_table(arm: CardStats) -> DataTable:
    return DataTable(
        id=arm.id("element-waits"),
        title=arm.title("Where each element's cards wait"),
        note=(
            "Shares and turns are for each card dealt or drawn. A trailed card may still be "
            "scored later. Turns in a hand are its holder's; turns on the table are anyone's."
        ),
        columns=[
            "Element", "Trailed", "Left in a hand", "Left on the table", "Turns in a hand",
            "Turns on the table",
        ],
        rows=[
            [
                element,
                arm.share_of_drawn("element_trailed", element),
                arm.share_of_drawn("element_left_in_hand", element),
                arm.share_of_drawn("element_left_on_table", element),
                arm.wait("element_hand_turns", element),
                arm.wait("element_table_turns", element),
            ]
            for element in arm.cards
        ],
        folded=True,
    )  # fmt: skip


def _dead_severities(arm: CardStats) -> Severities:
    """The severity of "dead cards" for each element. One in no substance gets the highest."""
    level = arm.run.thresholds["dead_card"] * arm.scored_overall.value
    never = Estimate(FURTHEST_UNDER, FURTHEST_UNDER, FURTHEST_UNDER)
    return severities_of(arm.scored, lambda e, s: never if e in arm.useless else under(s, level))


def _weight_in_deck(arm: CardStats, element: str) -> Estimate:
    """How fully an element counts towards the fault, by its share of the deck."""
    share = deck_shares(arm)[element]
    return weight_of(Estimate(share, share, share))


def _dead_clause(arm: CardStats, dead: Sequence[str]) -> str:
    clauses, idle = [], [element for element in dead if element not in arm.useless]
    if useless := [arm.named(element) for element in dead if element in arm.useless]:
        clauses.append(f"no substance can be made with {listing(useless, 'or', MOST_NAMED)}")
    if idle:
        shares = listing((f"{arm.named(e)} ({arm.scored[e]})" for e in idle), most=MOST_NAMED)
        verb = "ends" if len(idle) == 1 else "end"
        clauses.append(
            f"{shares} seldom {verb} up in a trick, against {arm.scored_overall} of all cards drawn"
        )
    of_deck = sum(deck_shares(arm)[element] for element in dead)
    return "; ".join(clauses) + f". That is {percent(of_deck)} of the deck."


DEAD_CARDS = Fault(
    "dead_cards",
    "Dead cards",
    CardStats,
    _dead_severities,
    _dead_clause,
    "card-fates",
    weight=_weight_in_deck,
    survives=lambda arm, element, challenge: element in arm.useless,
    outcome=Outcome(
        "{part} then ends up in a trick {new} of the time, not {old}",
        lambda arm, element: arm.scored.get(element),
    ),
)
