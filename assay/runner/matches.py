"""Games between a challenger and a player, and what the challenger gains in them.

Where sides are equal, the challenger takes each whole side in turn. Where teams are secret or
unequal it takes one seat, and where the table plays together it takes them all. Its fair share is
what the player wins in the same seats, on the same deals.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Ratio
from analysis.stats.testers import sides_of_seats
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import Checkpoint
from sim.model.plan import Arm, StrategySpec
from sim.model.totals import FACTION_BITS, WHOLE_WIN, Columns, unpacked
from strategies.evaluator import LocalEvaluator, Poll
from strategies.specs import read_strategy

BySeatAndGame = NDArray[Any]


def teams_judged(variant: Variant) -> dict[str, int | None]:
    """The number of each team in which a challenger is judged apart, if there are such teams."""
    if variant.is_judged_by_team:
        return {name: number for number, name in enumerate(variant.game.teams)}
    return {"": None}


def built_in_player(
    name: str, variant: Variant, restrictions: Restrictions, knowledge: Checkpoint | None = None
) -> StrategySpec:
    spec = read_strategy(name, variant, Path())
    text = knowledge.as_text() if knowledge else ""
    return replace(spec, restrictions=restrictions, knowledge=text)


def challengers_seats(variant: Variant) -> list[range]:
    """The sets of seats that a challenger takes in turn."""
    if variant.is_judged_by_team:
        return [range(seat, seat + 1) for seat in range(variant.seats)]
    return variant.sides


@dataclass(frozen=True)
class Games:
    """The games of some whole deals, in which a challenger may have had some of the seats."""

    arm: Arm
    rows: Columns

    @property
    def deals(self) -> int:
        return len(self.rows["game"]) // self.arm.rotations

    @cached_property
    def sides(self) -> BySeatAndGame:
        sides = sides_of_seats(self.rows, self.arm.variant)
        return np.broadcast_to(sides, (self.arm.variant.seats, len(self.rows["game"])))

    @cached_property
    def is_challenger(self) -> BySeatAndGame:
        """Whether a seat had the line-up's first strategy. Where all play alike, they all did."""
        seats, (first, *_) = self.arm.variant.seats, self.arm.strategies
        places = (np.arange(seats)[:, None] + self.rows["game"] % self.arm.rotations) % seats
        return np.isin(
            places, [n for n, s in enumerate(self.arm.strategies) if s.plays_like(first)]
        )

    @cached_property
    def results(self) -> BySeatAndGame:
        """Each seat's share of the win, in whole units. Sides that draw share it equally."""
        seats = np.arange(self.arm.variant.seats)[:, None]
        has_won = (self.rows["winners"].astype(np.int64) >> seats & 1).astype(bool)
        winners = sum(
            (has_won & (self.sides == side)).any(axis=0) for side in np.unique(self.sides)
        )
        return np.asarray(has_won * (WHOLE_WIN // np.maximum(winners, 1)))

    def wins(self, chosen: BySeatAndGame) -> Ratio:
        """The wins of some of the seats in some of the games."""
        return self._share(self.results * chosen, chosen * WHOLE_WIN)

    def challengers_wins(self, team: int | None = None) -> Ratio:
        return self.wins(self.is_challenger & (team is None or self.sides == team))

    def wins_by_seat(self, *, of_challenger: bool) -> list[Estimate]:
        """The wins of each seat while the challenger has it, or else while it has a rival."""
        seats = np.arange(self.arm.variant.seats)[:, None]
        chosen = self.is_challenger
        if not of_challenger:
            is_ally = [(self.is_challenger & (self.sides == own)).any(axis=0) for own in self.sides]
            chosen = ~np.array(is_ally)
        return [self.wins(chosen & (seats == seat)).estimate() for seat in range(len(seats))]

    def wins_by_matchup(self) -> dict[str, Estimate]:
        """How often the player's faction beats the challenger's, under keys such as "elf+orc"."""
        variant = self.arm.variant
        if len({*variant.factions}) < 2:
            return {}
        factions = unpacked(self.rows["factions"], FACTION_BITS, np.arange(variant.seats)[:, None])
        # These are by the player's seat, the challenger's seat, and the game.
        meet = ~self.is_challenger[:, None] & self.is_challenger
        meet &= self.sides[:, None] != self.sides
        won, either = self.results[:, None], self.results[:, None] + self.results
        names, shares = variant.game.factions, {}
        for own, other in permutations(np.unique(factions).tolist(), 2):
            met = meet & (factions[:, None] == own) & (factions == other)
            share = self._share((won * met).sum(axis=1), (either * met).sum(axis=1))
            shares[f"{names[own]}+{names[other]}"] = share.estimate()
        return shares

    def _share(self, top: BySeatAndGame, bottom: BySeatAndGame) -> Ratio:
        """A share in which each deal is one trial."""
        top, bottom = (
            each.sum(axis=0).reshape(self.deals, -1).sum(axis=1) / WHOLE_WIN
            for each in (top, bottom)
        )
        return Ratio(top, bottom, np.ones(self.deals), is_share=True)


class Matches:
    """One player's games against challengers. Asking for more deals plays only the rest.

    `poll` is called while they are played, and can stop them by raising.
    """

    def __init__(
        self,
        variant: Variant,
        player: StrategySpec,
        seed: int,
        threads: int,
        poll: Poll,
        first_deal: int = 0,
    ) -> None:
        self.variant, self.player, self._first_deal = variant, player, first_deal
        self.poll = poll
        self.evaluator = LocalEvaluator(
            seed, threads, keeps_rows=True, stops_endless_games=True, splits_arms=threads > 1
        )
        self._played: list[tuple[StrategySpec, Games]] = []

    def __enter__(self) -> "Matches":
        return self

    def __exit__(self, *_: object) -> None:
        self.evaluator.cancel()

    def games(self, challenger: StrategySpec, deals: int) -> Games:
        """The challenger's games on the first deals."""
        known = next((games for spec, games in self._played if spec is challenger), None)
        arm, done = (known.arm, known.deals) if known else (self.arm(challenger), 0)
        rows = known.rows if known else {}
        if done < deals:
            new = self.evaluator.games(
                arm, range(self._first_deal + done, self._first_deal + deals), self.poll
            )
            rows = {name: np.append(rows[name], new[name]) for name in rows} or new
            self._played.insert(0, (challenger, Games(arm, rows)))
        return Games(arm, {name: rows[name][: deals * arm.rotations] for name in rows})

    def arm(self, challenger: StrategySpec) -> Arm:
        places, seats = challengers_seats(self.variant)[0], range(self.variant.seats)
        return Arm(
            0, self.variant, tuple(challenger if p in places else self.player for p in seats)
        )

    def wins(
        self, challenger: StrategySpec, deals: int, team: int | None = None
    ) -> tuple[Estimate, float]:
        """The challenger's wins, overall or in one team, and its fair share.

        Where the fair share is measured too, the interval is as wide as that of the difference.
        """
        games = self.games(challenger, deals)
        wins = games.challengers_wins(team)
        if self.variant.has_equal_sides and games.rows["winners"].all():
            return wins.estimate(), 1 / len(self.variant.sides)
        usual = self.games(self.player, deals).challengers_wins(team)
        fair = usual.estimate().value
        ends = wins.minus(usual).plus(fair).as_dict().values()
        mean, low, high = (None if end is None else min(max(end, 0.0), 1.0) for end in ends)
        return Estimate(mean, low, high, "share"), fair
