"""The three ways to score a sitting: one game, the point difference of several, or a match.

A sitting's games have independent deals, and the deal passes to the left after each. So its
result follows exactly from how single games come out in each rotation.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import critical_t

JACKKNIFE_GROUPS = 20
FEWEST_DEALS = 2 * JACKKNIFE_GROUPS
# Wider spreads of point differences are counted in steps of more than one point.
MOST_STEPS = 4000


@dataclass(frozen=True)
class Encounters:
    """One strategy against one rival, by deal and rotation."""

    lead: NDArray[np.int64]  # its points minus the rival's
    won: NDArray[np.bool_]
    lost: NDArray[np.bool_]

    def without(self, group: int) -> "Encounters":
        kept = np.arange(len(self.lead)) % JACKKNIFE_GROUPS != group
        return Encounters(self.lead[kept], self.won[kept], self.lost[kept])


def results_of(table: ArmFigures, name: str, rival: str) -> Encounters | None:
    """From the arm's first stored games, if there are enough of them."""
    seats, rotations = table.seats, table.arm.rotations
    games = table.first_games()
    if rotations == 1 or len(games["winners"]) < FEWEST_DEALS * rotations:
        return None
    rows = np.arange(len(games["winners"]))
    scores = np.array([games[f"score_{seat}"] for seat in range(seats)], np.int64)
    own, other = ((table.places_of(n)[0] - rows % rotations) % seats for n in (name, rival))
    winners = games["winners"].reshape(-1, rotations)
    return Encounters(
        lead=(scores[own, rows] - scores[other, rows]).reshape(-1, rotations),
        won=winners == 1 << own[:rotations],
        lost=winners == 1 << other[:rotations],
    )


def match_wins(results: Encounters, wins_needed: int) -> Estimate:
    """The chance of reaching so many wins before the rival does. Drawn games count for neither."""
    return _jackknife(results, lambda part: _match_chance(part, wins_needed))


def point_difference_wins(results: Encounters, games: int) -> Estimate:
    """The chance of being ahead on points after so many games. A tie counts half."""
    return _jackknife(results, lambda part: _point_difference_chance(part, games))


def _match_chance(results: Encounters, needed: int) -> float:
    won, lost = results.won.mean(axis=0), results.lost.mean(axis=0)
    if not (won + lost).any():
        return 0.5
    # chances[a, b] is by the rotation to be played next. A draw only moves the rotation on.
    onward = np.roll(np.eye(len(won)), 1, axis=1)
    through_draws = np.linalg.inv(np.eye(len(won)) - (1 - won - lost)[:, None] * onward)
    chances = np.zeros((needed + 1, needed + 1, len(won)))
    chances[needed] = 1
    for a, b in _scores_backwards(needed):
        after = won * (onward @ chances[a + 1, b]) + lost * (onward @ chances[a, b + 1])
        chances[a, b] = through_draws @ after
    return float(chances[0, 0].mean())


def _scores_backwards(needed: int) -> Iterator[tuple[int, int]]:
    return ((a, b) for a in reversed(range(needed)) for b in reversed(range(needed)))


def _point_difference_chance(results: Encounters, games: int) -> float:
    step = max(1, -(-2 * int(np.abs(results.lead).max()) // MOST_STEPS))
    leads = np.rint(results.lead / step).astype(np.int64)
    size = 1 << (2 * games * int(np.abs(leads).max()) + 2).bit_length()
    # On a ring of this size, sums are convolutions and negative sums fill the far half.
    spectra = [
        np.fft.rfft(np.bincount(lead % size, minlength=size) / len(lead)) for lead in leads.T
    ]
    chance = 0.0
    for first in range(len(spectra)):
        sitting = np.prod([spectra[(first + game) % len(spectra)] for game in range(games)], axis=0)
        sums = np.fft.irfft(sitting, size)
        chance += (sums[1 : size // 2].sum() + sums[0] / 2) / len(spectra)
    return chance


def _jackknife(results: Encounters, chance: Callable[[Encounters], float]) -> Estimate:
    mean = min(max(chance(results), 0.0), 1.0)
    parts = np.array([chance(results.without(group)) for group in range(JACKKNIFE_GROUPS)])
    reach = critical_t(JACKKNIFE_GROUPS) * float(np.sqrt((JACKKNIFE_GROUPS - 1) * parts.var()))
    if not (results.won.any() and results.lost.any()):
        reach = max(reach, 3 / len(results.lead))
    return Estimate(mean, max(mean - reach, 0.0), min(mean + reach, 1.0), "share")
