"""The sections on the card table and on ways to win, and the faults of single cards.

The words "card move" and "taking" are explained in analysis/stats/card_table.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from analysis.report.arms import MOST_NAMED, ReportArm
from analysis.report.exhibits import BarChart, DataTable, Exhibit, ScatterChart, Section
from analysis.report.faults import NO_FAULT, SLIGHT, Fault, Outcome, Severities, over, severities_of
from analysis.stats.card_table import CardMove, CardTable, card_table_of, cost_column, costs_of
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, signed_points
from sim.words import capital, listing

MOST_BARS, MOST_LABELS, MOST_ROWS = 16, 24, 1000
MOST_PAIRS = 3
# A card can be unwanted only if it is taken at fewer of its offers, and in fewer games, than this.
RARELY_TAKEN, IN_FEW_GAMES = 0.05, 0.25
USUAL_TAKES = 0.5  # in a game, for a card to be part of a plan
# Two cards go together if the denial of one takes this share from the takes of the other.
TOGETHER = 0.25
ONE_WAY = 0.5  # to win, if a player without the favourite cards loses this share of its wins
WHOLE_WEIGHT = Estimate(1, 1, 1)
CHANGES = ("Denied", "Forced")


class CardFigures(ReportArm):
    """An arm with its card table."""

    @cached_property
    def table(self) -> CardTable:
        return card_table_of(self.figures)

    def doing(self, row: CardMove) -> str:
        """A card move in words, such as "buy Gold"."""
        return f"{row.kind.replace('_', ' ')} {self.named(row.card)}"

    def cards(self, rows: Sequence[CardMove], last: str = "and") -> str:
        return listing((self.named(row.card) for row in rows), last, MOST_NAMED)

    @cached_property
    def rarely_taken(self) -> list[CardMove]:
        """The takings of the cards that players leave alone, and have in no other way."""
        return [
            row
            for row in self.table.takings.values()
            if row.taken.value < RARELY_TAKEN
            and row.games_taken.value < IN_FEW_GAMES
            and not row.comes_unchosen
        ]


def card_table_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in CardFigures.of_main(run) if arm.table.rows]
    if not arms:
        return None
    exhibits: list[Exhibit] = [chart for arm in arms if (chart := _chart(arm))]
    paragraphs = list(map(_summary, arms))
    return Section("card-table", "The card table", paragraphs, [*exhibits, *map(_table, arms)])


def _summary(arm: CardFigures) -> str:
    table = arm.table
    tested = [row for row in table.rows.values() if row.is_tested]
    main = [row for row in tested if row in table.takings.values()] or tested
    sentences = [
        _dearest(arm, main, "denied", "It costs a player most to be kept from {}."),
        _dearest(arm, main, "forced", "It costs most to be made to {} at the first chance."),
    ]
    if len(table.takings) > 1:
        order = ", ".join(map(arm.named, list(table.takings)[:MOST_BARS]))
        rest = ", and then the rest" if len(table.takings) > MOST_BARS else ""
        sentences.insert(
            0, f"By how often they are taken when offered, their rough order is {order}{rest}."
        )
    if table.best_scorers and table.best_scorers[0].denied.is_below(0):
        scorers = arm.cards(table.best_scorers)
        sentences.append(f"Nothing scores more than {scorers}, so to need that is no fault.")
    if untested := len(table.rows) - len(tested):
        sentences.append(
            f"Of the {len(table.rows):,} rows, the {untested:,} with least at stake had no "
            "experiment. More effort tests more."
        )
    if arm.run.is_beaten(arm.figures):
        sentences.append("The players can be beaten, so better ones may value the cards otherwise.")
    return arm.says(f"the cards were put to the test on {table.deals:,} deals.", *sentences)


def _dearest(arm: CardFigures, rows: Sequence[CardMove], experiment: str, sentence: str) -> str:
    """A sentence on the card moves that surely lose most in an experiment, if any does."""
    changes: dict[CardMove, Estimate] = {row: getattr(row, experiment) for row in rows}
    sure = [row for row in rows if changes[row].bonferroni(len(rows), deals_only=True).is_below(0)]
    worst = sorted(sure, key=lambda row: changes[row].value)[:MOST_PAIRS]
    named = (f"“{arm.doing(row)}” ({signed_points(changes[row].value)} points)" for row in worst)
    return sentence.format(listing(named, "or")) if worst else ""


def _chart(arm: CardFigures) -> Exhibit | None:
    """What it is worth to take each card: against its cost, if it has one."""
    rows = [row for row in arm.table.takings.values() if row.is_tested]
    rows.sort(key=lambda row: -row.worth.value)
    variant = arm.figures.arm.variant
    note = (
        "Percentage points by which a player who takes the card at the first chance does better "
        "than one who never takes it."
    )
    costs = costs_of(variant)
    if priced := [row for row in rows if row.card in costs]:
        return ScatterChart(
            id=arm.id("card-table-worth"),
            title=arm.title("What it is worth to take each card, against its cost"),
            note=f"{note} A card at the top left is a bargain. Each dot is as unsure as the "
            "figures “forced” and “denied” in the card table.",
            labels=[arm.named(row.card) for row in priced],
            x=[costs[row.card] for row in priced],
            y=[100 * row.worth.value for row in priced],
            named=[arm.named(row.card) for row in _extremes(priced, MOST_LABELS)],
            x_axis=capital(cost_column(variant) or ""),
            axis="Worth, in points",
        )
    shown = _extremes(rows, MOST_BARS)
    if not shown:
        return None
    return BarChart(
        id=arm.id("card-table-worth"),
        title=arm.title("What it is worth to take each card"),
        note=note + (" These are the highest and the lowest." if shown != rows else ""),
        categories=[arm.named(row.card) for row in shown],
        series=[arm.series([row.worth for row in shown])],
        unit="points",
    )


def _extremes(rows: list[CardMove], most: int) -> list[CardMove]:
    return rows if len(rows) <= most else rows[: most // 2] + rows[-most // 2 :]


def _table(arm: CardFigures) -> DataTable:
    takings = set(arm.table.takings.values())
    rows = sorted(
        arm.table.rows.values(), key=lambda row: (row not in takings, row.kind, -row.taken.value)
    )
    learned = [row for row in rows if row.has_learned_without]
    note = (
        "“When” is the share of the game that has passed, on average. “Denied” is the change in "
        "the chance of winning for a player who makes the move only when there is no other. "
        "“Forced” is the change for one who must make it at the first chance. Both are of the "
        "games that offer the move."
    )
    if learned:
        note += f" The player first learned to do without {arm.cards(learned, 'or')}."
    return DataTable(
        id=arm.id("card-table-rows"),
        title=arm.title("Each card, and each move that names it"),
        note=note,
        columns=["Card", "Move", "Taken when offered", "Times a game", "When", *CHANGES],
        rows=[
            [
                arm.named(row.card),
                row.kind.replace("_", " "),
                *(row.taken, row.per_game, row.when, row.denied, row.forced),
            ]
            for row in rows[:MOST_ROWS]
        ],
        folded=len(rows) > MOST_BARS,
        signed=CHANGES,
    )


def ways_to_win_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in CardFigures.of_main(run) if arm.table.takings]
    if not arms:
        return None
    charts = [_plans_chart(arm) for arm in arms if arm.table.favourite_plan]
    paragraphs = [arm.says(*_plans(arm), *_pairs(arm)) for arm in arms]
    return Section("ways-to-win", "Ways to win", paragraphs, charts)


def _takes(arm: CardFigures, takes: dict[str, Estimate]) -> str:
    usual = sorted(takes, key=lambda card: -takes[card].value)[:MOST_NAMED]
    named = (f"{arm.named(c)} ({takes[c]})" for c in usual if takes[c].value >= USUAL_TAKES)
    return listing(named) or "no card in particular"


def _plans(arm: CardFigures) -> Iterator[str]:
    """Sentences on whether one plan is needed. The first is a clause."""
    table, limit = arm.table, ONE_WAY
    usual = _takes(arm, {card: row.per_game for card, row in table.takings.items()})
    yield f"the cards that a player takes most often in a game are {usual}."
    if not table.favourite_plan:
        rows = (row for row in table.takings.values() if row not in table.best_scorers)
        losses = (table.loss_of(row.denied) for row in rows)
        if all(loss.is_below(limit) for loss in losses):
            yield "No single card is needed: a player who is denied any one keeps most of its wins."
        return
    wins, plan = table.wins_without_plan, arm.cards(table.favourite_plan)
    instead = _takes(arm, dict(table.takes_without_plan))
    yield (
        f"They depend most on {plan}. A player who is kept from that, and has trained without it, "
        f"takes {instead}, and wins {wins} of games instead of {table.wins}."
    )
    loss = table.loss_of(wins.plus(-table.wins.value))
    if loss.is_above(limit):
        yield "So these players found one way to win. Longer training might find another."
    elif loss.is_below(limit):
        yield "So there is more than one way to win."
    else:
        yield "That is too near the limit to say whether there is a second way to win."


def _pairs(arm: CardFigures) -> Iterator[str]:
    """A sentence on the cards that go together."""
    rows = [row for row in arm.table.takings.values() if row.per_game.value >= USUAL_TAKES]
    shifts = {(a, b): a.shift_in(b) for a in rows for b in rows if a is not b}
    falls = {
        (a, b): -shift.value / b.per_game.value
        for (a, b), shift in shifts.items()
        if shift.bonferroni(len(shifts), deals_only=True).is_below(0)
    }
    pairs = sorted((pair for pair in falls if falls[pair] > TOGETHER), key=lambda p: -falls[p])
    told = [
        f"without {arm.named(a.card)}, a player takes {arm.named(b.card)} {falls[a, b]:.0%} less"
        for a, b in pairs[:MOST_PAIRS]
    ]
    if told:
        yield f"Some cards go together: {'; '.join(told)}."


def _plans_chart(arm: CardFigures) -> BarChart:
    table = arm.table
    without = table.takes_without_plan
    most = {card: max(r.per_game.value, without[card].value) for card, r in table.takings.items()}
    cards = sorted(most, key=lambda card: -most[card])[:MOST_BARS]
    usual = replace(arm.series([table.takings[card].per_game for card in cards]), name="Usually")
    name = f"Without {arm.cards(table.favourite_plan)}"
    return BarChart(
        id=arm.id("plans"),
        title=arm.title("What a player takes, with the favourite cards and without"),
        note="Times in a game, for one player.",
        categories=list(map(arm.named, cards)),
        series=[usual, replace(usual, name=name, values=[without[c] for c in cards], variant=None)],
    )


def _may_have_takings(arm: CardFigures) -> bool:
    """Whether the game lets players choose cards to have. Without a table, that is not known."""
    has_cards = bool(arm.figures.arm.variant.components)
    return bool(arm.table.takings) if arm.table.deals else has_cards


def _without_table(arm: CardFigures) -> str:
    return "without a card table" if arm.figures.arm.is_self_play and not arm.table.deals else ""


def _must_haves(arm: CardFigures) -> Severities:
    """The severity for each card. One is named only if a player has tried to do without it."""
    table, limit = arm.table, arm.run.thresholds["must_have"]
    rows = [r for r in table.takings.values() if r.is_tested and r not in table.best_scorers]
    worths = {row.card: table.share_of_wins(row.worth) for row in rows}
    learned = {row.card: worths[row.card] for row in rows if row.has_learned_without}
    others = {card: over(worth, limit) for card, worth in worths.items()}
    severities = {card: replace(each, low=min(each.low or 0, 1)) for card, each in others.items()}
    severities |= severities_of(learned, lambda _, worth: over(worth, limit))
    for card in severities.keys() & table.overlooked:  # it cannot be ruled out
        most = max(severities[card].high or 0, 1 + 2 * SLIGHT)
        severities[card] = replace(severities[card], high=most)
    return severities


def _unwanted(arm: CardFigures) -> Severities:
    if not arm.rarely_taken:
        return {"": NO_FAULT}
    table, limit = arm.table, arm.run.thresholds["unwanted"]
    losses = {row.card: table.loss_of(row.forced) for row in arm.rarely_taken if row.is_tested}
    return severities_of(losses, lambda _, loss: over(loss, limit))


def _also(arm: CardFigures, cards: Sequence[str], experiment: str) -> str:
    changes = {card: getattr(arm.table.takings[card], experiment) for card in cards}
    named = (f"{arm.named(card)} ({signed_points(each.value)})" for card, each in changes.items())
    return f"; so it is with {listing(named, most=MOST_NAMED)}" if cards else ""


def _must_have_clause(arm: CardFigures, cards: Sequence[str]) -> str:
    row = arm.table.takings[cards[0]]
    return (
        f"a player who may not {arm.doing(row)} loses {abs(row.denied)} of the chance of winning, "
        f"even after training without it{_also(arm, cards[1:], 'denied')}."
    )


def _unwanted_clause(arm: CardFigures, cards: Sequence[str]) -> str:
    row = arm.table.takings[cards[0]]
    clause = (
        f"good players {arm.doing(row)} at {percent(row.taken.value)} of their chances, "
        f"and one who must do so once loses {abs(row.forced)} of the chance of winning"
        f"{_also(arm, cards[1:], 'forced')}."
    )
    needed = MUST_HAVE_CARDS.read(arm.run, arm.figures).at_fault
    if not needed:
        return clause
    first = listing(map(arm.named, needed), most=MOST_NAMED)
    return f"{clause} A sound card can be unwanted beside a must-have, so mend {first} first."


MUST_HAVE_CARDS = Fault(
    "must_have_cards",
    "Must-have cards",
    CardFigures,
    _must_haves,
    _must_have_clause,
    "card-table-worth",
    needs_trained=True,
    applies=_may_have_takings,
    obstacle=_without_table,
    if_unsure="The card table is not exact enough to rule out {}.",
    weight=lambda arm, card: WHOLE_WEIGHT,
    survives=lambda arm, card, lost: arm.table.takings[card].denied.is_below(-lost.edge),
    outcome=Outcome(
        "{part} is then worth {new} points of the chance of winning, not {old}",
        lambda arm, card: row.worth if (row := arm.table.takings.get(card)) else None,
    ),
)
UNWANTED_CARDS = replace(
    MUST_HAVE_CARDS,
    id="unwanted_cards",
    name="Unwanted cards",
    severities=_unwanted,
    clause=_unwanted_clause,
    survives=lambda arm, card, lost: arm.table.takings[card].forced.is_below(-lost.edge),
    outcome=Outcome(
        "to take {part} once then changes the chance of winning by {new} points, not {old}",
        lambda arm, card: row.forced if (row := arm.table.takings.get(card)) else None,
    ),
)
CARD_TABLE_FAULTS = (MUST_HAVE_CARDS, UNWANTED_CARDS)
