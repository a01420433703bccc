"""One arm's figures, all made from its totals.

Its metrics, differences and wins are each worked out once, into a frame, and read from there.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from analysis.stats.estimates import Estimate, estimate_frame, estimate_named, estimates_in
from analysis.stats.intervals import Buckets, Ratio, slope_within_seats
from analysis.stats.own_games import for_own_game
from sim.model.game import GameSpec
from sim.model.metrics import CHANCE_METRICS, COMMON_METRICS, WIN_RATE, Metric
from sim.model.options import MILLION
from sim.model.plan import RECORDED, Arm
from sim.model.totals import BUCKETS, LENGTH_SPANS, WHOLE_WIN, Columns, Count, Totals

# The metrics that a score sheet gives, and the counter that each is divided by. Any other is
# divided by "nothing", a counter that is never counted, and so has no figure.
NOTED = {
    "turns": "games_with_turns",
    "rounds": "games_with_turns",
    "margin": "games_with_scores",
    "draw_rate": "games",
    "win_rate": "games",
}
# These follow the leader, so they have no figure where the rules have none that is known in play.
OF_THE_LEAD = ("lead_changes", "lead_change_rate", "comeback_rate", "decided_at", "margin")
NOTHING_COUNTED = Count((), np.zeros((BUCKETS, 0), np.int64))


@dataclass(frozen=True, eq=False)
class ArmFigures:
    """An arm with its totals, and the estimates that follow from them."""

    arm: Arm
    totals: Totals
    # The "details" are the counters with many keys. They take megabytes, so are read on demand.
    load_details: Callable[[], Totals] = dict
    first_games: Callable[[], Columns] = lambda: {"winners": np.zeros(0)}
    load_lengths: Callable[[], Count] = lambda: NOTHING_COUNTED
    load_move_hashes: Callable[[], dict[int, int]] = dict
    _frames: dict[object, pl.DataFrame] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def games(self) -> int:
        return int(self.count("games").all.sum())

    @property
    def deals(self) -> int:
        return int(self.count("deals").all.sum())

    @property
    def cut_off(self) -> Buckets:
        """The games that the safety stop ended. The rules may score them as drawn."""
        return self.count("endings")[self.arm.variant.game.endings[-1]]

    @property
    def swaps_seats(self) -> bool:
        """Whether each deal was played more than once."""
        return self.games > self.deals

    def is_of(self, game: GameSpec) -> bool:
        """Whether this is an arm of that game. Two drafts of a designer's game count as one."""
        return self.arm.variant.game.name == game.name

    def counts_like(self, other: "ArmFigures") -> bool:
        """Whether all that both arms count agrees, bucket by bucket. The moves may still differ."""

        def agree(first: Totals, second: Totals) -> bool:
            pairs = ((first[name], second[name]) for name in first.keys() & second.keys())
            return all(np.array_equal(a[k], b[k]) for a, b in pairs for k in {*a.keys, *b.keys})

        return agree(self.totals, other.totals) and agree(self.load_details(), other.load_details())

    def moves_like(self, other: "ArmFigures") -> bool:
        """Whether some games have their moves stored in both arms, and all of those agree."""
        mine, theirs = self.move_hashes, other.move_hashes
        shared = mine.keys() & theirs.keys()
        return bool(shared) and all(mine[game] == theirs[game] for game in shared)

    @cached_property
    def move_hashes(self) -> dict[int, int]:
        return self.load_move_hashes()

    @cached_property
    def lengths(self) -> dict[range, Buckets]:
        """The games by their turns, shortest first. A range is one turn wherever that is known.

        The totals count long games in wider ranges, so those are read from the games' rows.
        """
        counted, last = self.count("lengths"), LENGTH_SPANS[-1].stop
        longest = max(self.rules.get("max_turns", MILLION), last)
        spans = (*LENGTH_SPANS, range(last, longest + 1))
        lengths = {span: counted[span.start] for span in spans if counted[span.start].any()}
        if any(len(span) > 1 for span in lengths):
            exact = self.load_lengths()
            if exact.all.sum() == counted.all.sum():
                return {range(int(turns), int(turns) + 1): exact[turns] for turns in exact.keys}
        return lengths

    def length_quantile(self, share: float) -> range:
        """The shortest length that this share of games does not outlast."""
        games = np.cumsum([buckets.sum() for buckets in self.lengths.values()])
        return list(self.lengths)[int(np.searchsorted(games / games[-1], share))]

    @property
    def seats(self) -> int:
        return self.arm.variant.seats

    @property
    def rules(self) -> dict[str, Any]:
        return self.arm.variant.rules

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """The metrics that this arm has, by name."""
        variant = self.arm.variant
        together = (WIN_RATE,) if variant.is_cooperative else ()
        chances = CHANCE_METRICS if self.arm.is_self_play else ()
        metrics = {m.name: m for m in together + COMMON_METRICS + variant.game.metrics + chances}
        if variant.game.file:
            metrics = {name: for_own_game(metric) for name, metric in metrics.items()}
        bottoms = {name: metric.bottom for name, metric in metrics.items()}
        if self.arm.strategies[0] == RECORDED:
            bottoms = {name: NOTED.get(name, "nothing") for name in metrics}
            if variant.game.turns_per_round == "varies":
                bottoms["rounds"] = "nothing"
        if variant.is_cooperative or variant.has_secret_teams:
            bottoms |= dict.fromkeys(OF_THE_LEAD, "nothing")
        if variant.is_cooperative:
            bottoms["early_leader_wins"] = "nothing"
        return {name: replace(metric, bottom=bottoms[name]) for name, metric in metrics.items()}

    def total(self, counter: str) -> int:
        """The sum of a counter that has few keys. Unlike `count`, it never reads the long ones."""
        return int(self.totals.get(counter, NOTHING_COUNTED).all.sum())

    def count(self, counter: str) -> Count:
        """A counter's totals by key and bucket. One that was never counted reads as zeros."""
        if counter == "rounds":
            skipped = self.totals.get("extra_turns")
            turns = self.count("turns").all + (skipped.all if skipped else 0)
            return Count(("",), turns[:, None] / self.seats)
        # A score sheet may lack any of these.
        if counter in ("games_with_scores", "games_with_order", "games_with_teams"):
            games, lacking = (
                self.count("games"),
                self.totals.get(counter.replace("with", "without")),
            )
            return Count(("",), (games.all - lacking.all)[:, None]) if lacking else games
        return self.totals.get(counter) or self.load_details().get(counter, NOTHING_COUNTED)

    def ratio(self, name: str) -> Ratio:
        """A metric as a ratio of totals, from which it and its differences are estimated."""
        metric = self.metrics[name]
        top = metric.top_buckets(self.count(metric.top)) / metric.scale
        return self._ratio(top, self.count(metric.bottom).all, is_share=metric.unit == "share")

    def metric(self, name: str, minus: "ArmFigures | None" = None) -> Estimate:
        """A metric, or its difference from another arm's. One that either lacks has no figure."""
        if name not in self._shared_metrics(minus):
            return Estimate(None)
        return estimate_named(self._metric_frame(minus, self._needs_details(name, minus)), name)

    def metric_frame(self, minus: "ArmFigures | None" = None) -> pl.DataFrame:
        """Every metric in order, or every difference from another arm."""
        frame = self._metric_frame(minus, False).vstack(self._metric_frame(minus, True))
        return frame.sort(pl.col("name").cast(pl.Enum(list(self.metrics))))

    def _metric_frame(self, minus: "ArmFigures | None", detailed: bool) -> pl.DataFrame:
        """The metrics that need the long counters, or the rest. Most arms never read the former."""
        if (minus, detailed) not in self._frames:
            shared = self._shared_metrics(minus)
            names = [name for name in shared if self._needs_details(name, minus) == detailed]
            self._frames[minus, detailed] = estimate_frame(
                (name, ratio.minus(minus.ratio(name)) if minus else ratio.estimate())
                for name, ratio in zip(names, map(self.ratio, names), strict=True)
            )
        return self._frames[minus, detailed]

    def _shared_metrics(self, other: "ArmFigures | None") -> list[str]:
        return [name for name in self.metrics if other is None or name in other.metrics]

    def _needs_details(self, name: str, minus: "ArmFigures | None") -> bool:
        counters = {self.metrics[name].top, self.metrics[name].bottom} - {"rounds"}
        return any(counters - each.totals.keys() for each in (self, minus or self))

    def mean(self, top: Buckets, bottom: Buckets) -> Estimate:
        return self._ratio(top, bottom).estimate()

    def widened(self, by_deals: Estimate, top: Buckets, bottom: Buckets) -> Estimate:
        """A ratio's interval that was found without buckets, with the luck of training added."""
        figure = self._ratio(top, bottom).linearised
        return figure.widen(by_deals) if figure else by_deals

    def share(self, top: Buckets, bottom: Buckets) -> Estimate:
        return self._ratio(top, bottom, is_share=True).estimate()

    def per_game(self, top: Buckets) -> Estimate:
        return self.mean(top, self.count("games").all)

    def share_of_games(self, top: Buckets) -> Estimate:
        return self.share(top, self.count("games").all)

    def win_ratio(self, counter: str, places: list[int]) -> Ratio:
        """The wins of some seats, or of some places in the line-up, together."""
        wins = sum(self.count(counter)[place] for place in places)
        games = self.count("games_with_order").all
        return self._ratio(np.asarray(wins) / WHOLE_WIN, games, is_share=True)

    @property
    def average_wins(self) -> Ratio:
        """The wins of the average seat."""
        together = self.win_ratio("seat_wins", list(range(self.seats)))
        return replace(together, top=together.top / self.seats)

    @property
    def exact_fair_share(self) -> float | None:
        """The average seat's wins, where equal sides meet and every game has a winner."""
        variant = self.arm.variant
        is_known = variant.has_equal_sides and not self.total("lost_games")
        return 1 / len(variant.sides) if is_known else None

    @property
    def fair_share(self) -> float:
        """What a seat would win if neither the seats nor the players differed."""
        return self.exact_fair_share or self.average_wins.estimate().value

    @property
    def nobody_wins(self) -> Estimate | None:
        """The share of games that all the rivals lose, if there are such games."""
        if self.arm.variant.is_cooperative or not self.total("lost_games"):
            return None
        return self.share_of_games(self.count("lost_games").all)

    def team_wins(self) -> list[Estimate]:
        """The wins of each team. There are none unless teams play against each other."""
        variant = self.arm.variant
        teams = range(len(variant.game.teams) if variant.has_teams else 0)
        games = self.count("games_with_teams").all
        return [self.share(self.count("team_wins")[team] / WHOLE_WIN, games) for team in teams]

    @cached_property
    def teams_of_places(self) -> list[list[str]]:
        """The strategies in each fixed team, as the line-up has them."""
        names = self.arm.strategy_names
        return [sorted(names[place] for place in side) for side in self.arm.variant.sides]

    @property
    def mixes_partners(self) -> bool:
        """Whether unlike strategies are at times in one team."""
        variant = self.arm.variant
        if not variant.has_teams or self.arm.rotations == 1:
            return False
        return not variant.has_equal_sides or any(len({*t}) > 1 for t in self.teams_of_places)

    @property
    def is_match(self) -> bool:
        """Whether two strategies meet as rivals, so that their wins tell them apart."""
        variant = self.arm.variant
        if len({*self.arm.strategy_names}) != 2 or self.arm.rotations == 1:
            return False
        are_alike = variant.has_equal_sides and len({*map(tuple, self.teams_of_places)}) == 1
        return not (variant.is_cooperative or are_alike)

    def places_of(self, strategy: str) -> list[int]:
        return [place for place, name in enumerate(self.arm.strategy_names) if name == strategy]

    def wins_of(self, strategy: str) -> Ratio:
        """The wins of all a strategy's seats together."""
        return self.win_ratio("place_wins", self.places_of(strategy))

    def wins_per_seat(self, strategy: str) -> Ratio:
        """The wins of one of a strategy's seats, on average. Compare it with `fair_share`."""
        together = self.wins_of(strategy)
        return replace(together, top=together.top / len(self.places_of(strategy)))

    @cached_property
    def win_frame(self) -> pl.DataFrame:
        """A row for each seat, then one for each place in the line-up, named by its strategy."""
        places, even = range(self.seats), self.exact_fair_share
        by_seat = [self.win_ratio("seat_wins", [seat]).estimate() for seat in places]
        if self.arm.rotations == 1 and self.games:
            alike = Estimate(even, even, even, "share") if even else self.average_wins.estimate()
            by_place = [alike] * self.seats
        else:
            by_place = [self.win_ratio("place_wins", [place]).estimate() for place in places]
        names = [None] * self.seats + self.arm.strategy_names
        return estimate_frame(zip(names, by_seat + by_place, strict=True))

    def seat_wins(self) -> list[Estimate]:
        return estimates_in(self.win_frame)[: self.seats]

    def strategy_wins(self) -> list[Estimate]:
        return estimates_in(self.win_frame)[self.seats :]

    @cached_property
    def card_worth(self) -> dict[str, Estimate]:
        """What a copy in the opening hand, in place of a random card, adds to the win chance.

        Strongest first. A card whose copies never varied has no figure. Nor has any where the
        factions differ, since a card that comes with a faction would get the faction's wins.
        The same goes for secret teams.
        """
        if len({*self.arm.variant.factions}) > 1 or self.arm.variant.has_secret_teams:
            return {}
        seats = range(self.seats)
        wins = np.column_stack([self.count("seat_wins")[seat] for seat in seats]) / WHOLE_WIN
        slopes = {}
        for card in dict.fromkeys(
            key.partition(":")[2] for key in self.count("opening_copies").keys
        ):
            copies, squares, wins_held = (
                np.column_stack([self.count(counter)[f"{seat}:{card}"] for seat in seats])
                for counter in ("opening_copies", "opening_copies_squared", "opening_wins")
            )
            sums = (copies, squares, wins_held / WHOLE_WIN, wins, self.count("games").all)
            if slope := slope_within_seats(*sums, self.arm.trainings):
                slopes[card] = slope.estimate("points")
        return dict(sorted(slopes.items(), key=lambda item: -item[1].value))

    def _ratio(self, top: Buckets, bottom: Buckets, *, is_share: bool = False) -> Ratio:
        return Ratio(top, bottom, self.count("deals").all, is_share, self.arm.trainings)
