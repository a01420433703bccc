"""Recognises teams that a game does not declare, but makes by letting partners share the win."""

from collections import defaultdict

import numpy as np

from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS


def undeclared_teams(figures: ArmFigures) -> bool:
    """Whether most draws seem to be the wins of partners, in a designer's game without teams."""
    game, draws = figures.arm.variant.game, figures.total("draws")
    if game.teams or game.family != "kit" or figures.deals < FEWEST_DEALS or not draws:
        return False
    if 2 * figures.total("declared_draws") > figures.games:
        return True
    match constant_partners(figures):
        case [everyone] if len(everyone) == figures.seats:
            # Rivals can draw every game too, but hardly with scores that never differ.
            has_scores = figures.totals["seat_points"].values.any()
            is_shared = figures.total("declared_draws") > 0
            return is_shared or bool(has_scores and not figures.total("led_games"))
        case groups:
            return bool(groups)


def constant_partners(figures: ArmFigures) -> list[list[int]]:
    """The groups of two or more seats that won some games, and never one without each other."""
    wins = figures.count("seat_wins")
    winning = [seat for seat in range(figures.seats) if wins[seat].any()]
    if len({wins[seat].tobytes() for seat in winning}) == len(winning):
        return []
    # Runs that Assay 0.1 stored have the winners only in the games' rows.
    sets = [int(key) for key, games in figures.count("winner_sets").by_key().items() if games]
    sets = sets or np.unique(figures.first_games()["winners"]).tolist()
    groups = defaultdict(list)
    for seat in winning if sets else ():
        groups[tuple(bits >> seat & 1 for bits in sets)].append(seat)
    return [group for group in groups.values() if len(group) > 1]
