"""A one-file game's cards: what each is worth in the opening hand, and how it is used."""

from functools import cached_property

from analysis.report.exhibits import Bars, Exhibit, Finding, Section, Table
from analysis.report.subjects import MOST_NAMED, Subject, first_found, severity, too_few_games
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, signed_points
from analysis.stats.figures import CardWorth
from sim.model.totals import WHOLE_WIN
from sim.words import listing

MOST_BARS = 16
MOST_ROWS = 400
WORTH = "Worth in the opening hand"


class Deck(Subject):
    @cached_property
    def cards(self) -> dict[str, CardWorth]:
        """Strongest first."""
        return self.figures.card_worth(self.run.thresholds["card_worth"])

    @cached_property
    def worth(self) -> dict[str, Estimate]:
        return {name: card.worth for name, card in self.cards.items()}

    @cached_property
    def uses(self) -> dict[str, Estimate]:
        """Per game, the most used first. A card is used when a move that is made names it."""
        sheets = self.figures.arm.variant.components.values()
        listed = [str(next(iter(row.values()))) for rows in sheets for row in rows]
        names = dict.fromkeys([*listed, *self.count("card_uses").keys])
        uses = {name: self.figures.per_game(self.count("card_uses")[name]) for name in names}
        return dict(sorted(uses.items(), key=lambda item: -item[1].value))

    def wins_of_users(self, card: str) -> Estimate:
        wins = self.count("card_wins")[card] / WHOLE_WIN
        return self.figures.share(wins, self.count("card_uses")[card])

    def with_worth(self, cards: list[str]) -> str:
        named = (f"{card} ({signed_points(self.worth[card].value)})" for card in cards)
        return listing(named, most=MOST_NAMED)


def cards_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in Deck.in_focus(run) if arm.uses]
    if not arms:
        return None
    exhibits: list[Exhibit] = [_worth_chart(arm) for arm in arms if arm.worth]
    exhibits += map(_table, arms)
    paragraphs = [*too_few_games(arms), *map(_summary, arms)]
    return Section("cards", "The cards", paragraphs, exhibits, first_found(arms, _swingy))


def _summary(arm: Deck) -> str:
    used = [card for card, uses in arm.uses.items() if uses.value]
    unused = [card for card in arm.uses if card not in used]
    sentences = [f"No move used {listing(unused, 'or', MOST_NAMED)}." * bool(used and unused)]
    if arm.has_enough_games and len(arm.worth) > 1:
        sentences += _standouts(arm)
    if not used:
        return arm.says("no move names a card.", *sentences)
    return arm.says(f"moves use {used[0]} most, {arm.uses[used[0]]} times a game.", *sentences)


def _standouts(arm: Deck) -> list[str]:
    """Among many cards, one looks best by luck alone, so only sure ones are named."""
    sure = [name for name, card in arm.figures.card_worth(0).items() if card.beyond_band]
    good = [card for card in sure if arm.worth[card].value > 0]
    bad = [card for card in reversed(sure) if card not in good]
    return [
        f"Being dealt {arm.with_worth(cards)} surely {verb} the chance of winning, by those "
        "percentage points."
        for cards, verb in ((good, "raises"), (bad, "lowers"))
        if cards
    ] or ["With this many games, no card is surely better or worse to be dealt."]


def _worth_chart(arm: Deck) -> Bars:
    cards = list(arm.worth)
    is_cut = len(cards) > MOST_BARS
    cards = cards[: MOST_BARS // 2] + cards[-MOST_BARS // 2 :] if is_cut else cards
    return Bars(
        id=arm.id("card-worth"),
        title=arm.title("What a card in the opening hand is worth"),
        note="Percentage points added to the chance of winning, in place of a random other card."
        + " These are the best and the worst." * is_cut,
        categories=cards,
        series=[arm.series([arm.worth[card] for card in cards])],
        unit="points",
        small=len(arm.run.focus) > 1,
    )


def _table(arm: Deck) -> Table:
    return Table(
        id=arm.id("card-list"),
        title=arm.title("Every card"),
        note=(
            "A card is used when a move names it. Its user's wins may be a cause or an effect; an "
            f"even share is {percent(1 / arm.figures.seats)}."
        ),
        columns=["Card", "Uses per game", "Its user wins", WORTH],
        rows=[
            [card, uses, arm.wins_of_users(card), arm.worth.get(card)]
            for card, uses in list(arm.uses.items())[:MOST_ROWS]
        ],
        folded=len(arm.uses) > MOST_BARS,
        signed=[WORTH],
    )


def _swingy(arm: Deck) -> Finding | None:
    swingy = [name for name, card in arm.cards.items() if card.beyond_band]
    if not swingy:
        return None
    swingy.sort(key=lambda card: -abs(arm.worth[card].value))
    return arm.finding(
        "Swingy cards",
        f"being dealt {arm.with_worth(swingy)} moves the chance of winning by the percentage "
        "points shown.",
        severity=severity(abs(arm.worth[swingy[0]].value), arm.run.thresholds["card_worth"]),
        lever="",
        exhibit=arm.id("card-worth"),
    )
