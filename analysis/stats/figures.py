"""One arm's figures, all made from its totals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets, Ratio, holm, slope_within_seats
from sim.model.metrics import COMMON_METRICS, Metric
from sim.model.plan import Arm
from sim.model.totals import BUCKETS, WHOLE_WIN, Columns, Count, Totals

NOTHING_COUNTED = Count((), np.zeros((BUCKETS, 0), np.int64))


@dataclass(frozen=True)
class CardWorth:
    """What one more copy in the opening hand, in place of a random card, adds to the win chance."""

    card: str
    worth: Estimate
    beyond_band: bool  # by a test that allows for the number of cards looked at


@dataclass(frozen=True, eq=False)
class ArmFigures:
    arm: Arm
    totals: Totals
    # The long counters take megabytes, so they are read only when asked for.
    load_details: Callable[[], Totals] = dict
    first_games: Callable[[], Columns] = lambda: {"winners": np.zeros(0)}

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

    @property
    def rules(self) -> dict[str, Any]:
        return self.arm.variant.rules

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in COMMON_METRICS + self.arm.variant.game.metrics}

    def count(self, counter: str) -> Count:
        if counter == "rounds":
            return Count(("",), self.count("turns").all[:, None] / self.arm.variant.seats)  # type: ignore[arg-type]
        return self.totals.get(counter) or self.load_details().get(counter, NOTHING_COUNTED)

    def ratio(self, name: str) -> Ratio:
        metric = self.metrics[name]
        top = metric.top_buckets(self.count(metric.top)) / metric.scale
        return self._ratio(top, self.count(metric.bottom).all, is_share=metric.unit == "share")

    def metric(self, name: str) -> Estimate:
        return self.ratio(name).estimate()

    def mean(self, top: Buckets, bottom: Buckets) -> Estimate:
        return self._ratio(top, bottom).estimate()

    def share(self, top: Buckets, bottom: Buckets) -> Estimate:
        return self._ratio(top, bottom, is_share=True).estimate()

    def per_game(self, top: Buckets) -> Estimate:
        return self.mean(top, self.count("games").all)

    def win_ratio(self, counter: str, places: list[int]) -> Ratio:
        """The wins of some seats, or of some places in the line-up, together."""
        wins = sum(self.count(counter)[place] for place in places)
        return self._ratio(np.asarray(wins) / WHOLE_WIN, self.count("games").all, is_share=True)

    def places_of(self, strategy: str) -> list[int]:
        return [place for place, name in enumerate(self.arm.strategy_names) if name == strategy]

    def wins_of(self, strategy: str) -> Ratio:
        return self.win_ratio("place_wins", self.places_of(strategy))

    def seat_wins(self) -> list[Estimate]:
        return [self.win_ratio("seat_wins", [s]).estimate() for s in range(self.arm.variant.seats)]

    def strategy_wins(self) -> list[Estimate]:
        seats = self.arm.variant.seats
        if self.arm.rotations == 1 and self.games:
            return [Estimate(1 / seats, 1 / seats, 1 / seats, "share")] * seats
        return [self.win_ratio("place_wins", [place]).estimate() for place in range(seats)]

    def card_worth(self, band: float) -> list[CardWorth]:
        seats = range(self.arm.variant.seats)
        wins = np.column_stack([self.count("seat_wins")[seat] for seat in seats]) / WHOLE_WIN
        slopes = {}
        for card in dict.fromkeys(
            key.partition(":")[2] for key in self.count("opening_copies").keys
        ):
            copies, squares, wins_held = (
                np.column_stack([self.count(counter)[f"{seat}:{card}"] for seat in seats])
                for counter in ("opening_copies", "opening_copies_squared", "opening_wins")
            )
            games = self.count("games").all
            if slope := slope_within_seats(copies, squares, wins_held / WHOLE_WIN, wins, games):
                slopes[card] = slope
        faults = holm([slope.chance_within(band) for slope in slopes.values()])
        return [
            CardWorth(card, slope.estimate("points"), is_fault)
            for (card, slope), is_fault in zip(slopes.items(), faults, strict=True)
        ]

    def _ratio(self, top: Buckets, bottom: Buckets, *, is_share: bool = False) -> Ratio:
        return Ratio(top, bottom, self.count("deals").all, is_share)
