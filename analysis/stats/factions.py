"""How factions fare, against each other and over all."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import Buckets, Ratio
from sim.model.totals import WHOLE_WIN

EVEN = Estimate(0.5, 0.5, 0.5, "share")


@dataclass(frozen=True)
class FactionMatchup:
    """One faction against another. Its shares are of the games that one of the two wins."""

    faction: str
    against: str
    wins: Estimate
    going_first: Estimate  # where it has the earlier of the two seats
    going_second: Estimate

    def as_dict(self) -> dict[str, Any]:
        shares = {"wins": self.wins, "going_first": self.going_first}
        shares["going_second"] = self.going_second
        names = {"faction": self.faction, "against": self.against}
        return names | {key: share.as_dict() for key, share in shares.items()}


def factions_in_play(figures: ArmFigures) -> dict[int, str]:
    """The names of the factions that an arm deals, by their numbers in the counters."""
    variant = figures.arm.variant
    return {n: name for n, name in enumerate(variant.game.factions) if name in variant.factions}


def faction_matchups(figures: ArmFigures) -> list[FactionMatchup]:
    """Each faction against each that it met as a rival, both ways round."""
    names, matchups = factions_in_play(figures), []
    if not names:
        return []
    met, first, second = (
        figures.count(f"matchup_{counter}") for counter in ("games", "first_wins", "second_wins")
    )
    for one, other in product(names, repeat=2):
        ahead, behind = f"{one}:{other}", f"{other}:{one}"
        orders = [
            (first[ahead], second[ahead], met[ahead]),
            (second[behind], first[behind], met[behind]),
        ]
        if met[ahead].any() or met[behind].any():
            wins = EVEN if one == other else _head_to_head(figures, orders)
            by_order = (_head_to_head(figures, [order]) for order in orders)
            matchups.append(FactionMatchup(names[one], names[other], wins, *by_order))
    return matchups


def first_seat_share(figures: ArmFigures) -> Estimate:
    """The earlier seat's share of the wins of two rivals, whatever their factions."""
    counters = ("first_wins", "second_wins", "games")
    won, lost, met = (figures.count(f"matchup_{counter}").all for counter in counters)
    return _head_to_head(figures, [(won, lost, met)])


def _head_to_head(
    figures: ArmFigures, meetings: Sequence[tuple[Buckets, Buckets, Buckets]]
) -> Estimate:
    """Wins over wins and losses. Each meeting gives its wins, its losses and its games."""
    won, lost, games = np.sum(meetings, axis=0)
    # The rotations of a deal have the same factions, so they are one trial.
    deals = np.minimum(games / figures.arm.rotations, figures.count("deals").all)
    top, bottom = won / WHOLE_WIN, (won + lost) / WHOLE_WIN
    return Ratio(top, bottom, deals, is_share=True, trainings=figures.arm.trainings).estimate()


def faction_wins(figures: ArmFigures) -> dict[str, Estimate]:
    """The wins of a seat that has each faction, best first."""
    seats, wins, shares = figures.count("faction_seats"), figures.count("faction_seat_wins"), {}
    for number, name in factions_in_play(figures).items():
        keys = [f"{number}:{seat}" for seat in range(figures.seats)]
        won, played = (np.sum([count[key] for key in keys], axis=0) for count in (wins, seats))
        if played.any():
            shares[name] = figures.share(won / WHOLE_WIN, played)
    return dict(sorted(shares.items(), key=lambda item: -item[1].value))
