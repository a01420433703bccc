"""An arm's card table: how its trained players treat each card, and what experiments show of it.

A card move is a card with a kind of move that names it, under a key such as "buy:Gold". A "taking"
is the card move by which a player chooses to have a card, where the game has such a choice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import Buckets, Ratio
from sim.files.layouts import name_of
from sim.model.game import Variant
from sim.model.totals import WHOLE_GAME, WHOLE_WIN, pair_key

COST_COLUMNS = ("cost", "price")
# A kind of move takes cards if more than this share of such moves add to one of the mover's piles.
KEPT = 0.5
# A player that ends with so many more copies than it took also gets the card without choosing it.
UNCHOSEN_COPIES = 0.25
GREAT_WORTH = 0.3  # as a share of a player's wins
OVERLOOKED_GAIN = 0.01  # in the chance of winning
FAVOURITE_PLAN = "plan"  # its key among the things that a player has learned to do without


def cost_column(variant: Variant) -> str | None:
    """The column in which the cards have their costs, if they have one."""
    columns = (column for rows in variant.components.values() for row in rows[:1] for column in row)
    return next((each for each in columns if each.casefold() in COST_COLUMNS), None)


def costs_of(variant: Variant) -> dict[str, float]:
    """Each card's cost, in a designer's game that has such a column."""
    column = cost_column(variant) if variant.game.file else None
    rows = (row for rows in variant.components.values() for row in rows)
    cells = {name_of(row): row.get(column or "") for row in rows}
    return {card: cost for card, cost in cells.items() if isinstance(cost, int | float)}


@dataclass(frozen=True, eq=False)
class CardMove:
    """A row of a card table. Its changes in the chance of winning are of games that offer it."""

    figures: ArmFigures
    key: str

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def card(self) -> str:
        return self.key.partition(":")[2]

    def buckets(self, counter: str) -> Buckets:
        return self.figures.count(f"table_{counter}")[self.key]

    def total(self, counter: str) -> int:
        return int(self.buckets(counter).sum())

    @cached_property
    def taken(self) -> Estimate:
        """The share of the decisions that offer it in which it is made."""
        return self._ratio(self.buckets("takes"), self.buckets("offers"), is_share=True).estimate()

    @cached_property
    def games_taken(self) -> Estimate:
        """The share of the games that offer it in which a player makes it at all."""
        taken, offered = self.buckets("games_taken"), self.buckets("games_offered")
        return self._ratio(taken, offered, is_share=True).estimate()

    @cached_property
    def per_game(self) -> Estimate:
        """How often one player makes it in a game."""
        return self._ratio(self.buckets("takes"), self.figures.count("table_games").all).estimate()

    @cached_property
    def when(self) -> Estimate:
        """The share of the game's turns that have passed when it is made, on average."""
        times = self.buckets("take_times") / WHOLE_GAME
        return self._ratio(times, self.buckets("takes"), is_share=True).estimate()

    @property
    def points(self) -> float:
        """What it scores, on average."""
        return self.total("take_points") / max(self.total("takes"), 1)

    @property
    def is_tested(self) -> bool:
        return self.total("games_tested") > 0

    @cached_property
    def denied_at_once(self) -> Estimate:
        """The change for a seat that may not make it, and has not learned to do without."""
        return self._change(self.buckets("denied"))

    @cached_property
    def has_learned_without(self) -> bool:
        return bool(self.figures.count("without_games")[self.key].any())

    @cached_property
    def denied(self) -> Estimate:
        """The change for a seat that may not make it, after any learning that helped."""
        return self._change(self._wins_when_denied)

    @cached_property
    def forced(self) -> Estimate:
        """The change for a seat that must make it at its first chance."""
        return self._change(self.buckets("forced"))

    @cached_property
    def worth(self) -> Estimate:
        """How much better it is to make it at the first chance than never to make it."""
        return self._change(self.buckets("forced") - self._wins_when_denied)

    @property
    def comes_unchosen(self) -> bool:
        """Whether players have the card without taking it, such as from the start or a rival."""
        extra = self.total("held") - self.total("takes")
        return extra > UNCHOSEN_COPIES * self.total("games_offered")

    def shift_in(self, other: "CardMove") -> Estimate:
        """How much more often in a game a player makes another card move, if denied this one."""
        shifts = self.figures.count("table_shifts")[pair_key(self.key, other.key)]
        return self._ratio(shifts, self.figures.count("table_games").all).estimate()

    @property
    def figures_by_name(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in ("taken", "when", "denied", "forced")}

    def as_dict(self) -> dict[str, Any]:
        told = {name: each.as_dict() for name, each in self.figures_by_name.items()}
        return {"card": self.card, "move": self.kind, **told}

    @cached_property
    def _wins_when_denied(self) -> Buckets:
        at_once = self.buckets("denied")
        if not self.has_learned_without:
            return at_once
        later = self.figures.count("without_wins")[self.key] - self.figures.count("table_wins").all
        return later if later.sum() > at_once.sum() else at_once

    def _change(self, wins: Buckets) -> Estimate:
        ratio = self._ratio(wins / WHOLE_WIN, self.buckets("games_tested"))
        return ratio.as_change() if self.is_tested else Estimate(None, unit="points")

    def _ratio(self, top: Buckets, bottom: Buckets, *, is_share: bool = False) -> Ratio:
        deals = self.figures.count("table_games").all
        return Ratio(top, bottom, deals, is_share, self.figures.arm.trainings)


@dataclass(frozen=True, eq=False)
class CardTable:
    """The card moves that an arm's tested seat was offered. It is empty if none was made."""

    figures: ArmFigures

    @property
    def deals(self) -> int:
        return self.figures.total("table_games")

    @cached_property
    def rows(self) -> dict[str, CardMove]:
        offers = self.figures.count("table_offers").by_key() if self.deals else {}
        return {key: CardMove(self.figures, key) for key, times in offers.items() if times}

    @cached_property
    def wins(self) -> Estimate:
        """The tested seat's share of wins, with no experiment."""
        return self._share(self.figures.count("table_wins").all)

    @cached_property
    def takings(self) -> dict[str, CardMove]:
        """By card, its taking: of the kinds of move that take cards, that which offers it most.

        Where cards have costs, to pay for one is to take it, wherever it then goes.
        """
        kinds = {row.kind for row in self.rows.values()}
        if not costs_of(self.figures.arm.variant):
            kinds = set(filter(self._takes_cards, kinds))
        offers = {kind: self._total(kind, "offers") for kind in kinds}
        rows = [row for row in self.rows.values() if row.kind in kinds]
        rows.sort(key=lambda row: (offers[row.kind], row.kind))
        takings = {row.card: row for row in rows}
        return dict(sorted(takings.items(), key=lambda item: -item[1].taken.value))

    @cached_property
    def best_scorers(self) -> list[CardMove]:
        """The takings that score most. To need those is the aim of the game, and no fault."""
        most = max((row.points for row in self.takings.values()), default=0)
        return [row for row in self.takings.values() if row.points == most > 0]

    @cached_property
    def depended_on(self) -> list[CardMove]:
        """The taking that is worth most, and any others that are worth much. Best first.

        The best scorers are left out. To be denied any common card hurts in a draft, where it
        narrows a player's choice, so denial alone would not show which cards players depend on.
        """
        rows = (row for row in self.takings.values() if row not in self.best_scorers)
        ranked = sorted((r for r in rows if r.worth.value > 0), key=lambda r: -r.worth.value)
        return ranked[:1] + [
            r for r in ranked[1:] if self.share_of_wins(r.worth).value > GREAT_WORTH
        ]

    @cached_property
    def overlooked(self) -> list[str]:
        """The cards that it surely pays to force on the players, who have yet to learn their worth.

        Such a card is stronger than its figures show.
        """
        tested = [row for row in self.takings.values() if row.is_tested]
        gains = {row.card: row.forced.bonferroni(len(tested), deals_only=True) for row in tested}
        return [card for card, gain in gains.items() if gain.is_above(OVERLOOKED_GAIN)]

    @cached_property
    def favourite_plan(self) -> Sequence[CardMove]:
        """The takings that a player has learned to do without, all at once."""
        members = self.figures.count("plan_moves").by_key() if self.deals else {}
        return [self.rows[key] for key, is_member in members.items() if is_member]

    @property
    def wins_without_plan(self) -> Estimate:
        return self._share(self.figures.count("without_wins")[FAVOURITE_PLAN])

    @cached_property
    def takes_without_plan(self) -> Mapping[str, Estimate]:
        """By card, how often in a game the player without the favourite plan takes it."""
        takes, games = self.figures.count("without_takes"), self.figures.count("table_games").all
        return {
            card: Ratio(takes[row.key], games, games, False, self.figures.arm.trainings).estimate()
            for card, row in self.takings.items()
        }

    def loss_of(self, change: Estimate) -> Estimate:
        """A fall in the chance of winning, as a share of the usual chance. A rise is negative."""
        return self.share_of_wins(change.negated())

    def share_of_wins(self, change: Estimate) -> Estimate:
        return replace(change.times(1 / max(self.wins.value, 0.01)), unit="share")

    def _takes_cards(self, kind: str) -> bool:
        return self._total(kind, "takes_kept") > KEPT * self._total(kind, "takes")

    def _total(self, kind: str, counter: str) -> int:
        return sum(row.total(counter) for row in self.rows.values() if row.kind == kind)

    def _share(self, wins: Buckets) -> Estimate:
        games = self.figures.count("table_games").all
        return Ratio(wins / WHOLE_WIN, games, games, True, self.figures.arm.trainings).estimate()


@lru_cache(16)
def card_table_of(figures: ArmFigures) -> CardTable:
    return CardTable(figures)
