"""The counters of a real table's games. What nobody noted is counted in none."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from sim.model.game import Variant
from sim.model.plan import RecordedGame
from sim.model.totals import BUCKETS, WHOLE_WIN, Count, Totals

# A counter, its key, and what one game adds to it.
Counted = Iterator[tuple[str, object, int]]


def totals_of(games: Sequence[RecordedGame], variant: Variant) -> Totals:
    buckets: dict[str, dict[str, list[int]]] = {}
    for number, game in enumerate(games):
        for counter, key, count in _counted(game, variant):
            by_key = buckets.setdefault(counter, {})
            by_key.setdefault(str(key), [0] * BUCKETS)[number % BUCKETS] += count
    return {
        counter: Count(tuple(by_key), np.array(list(by_key.values()), np.int64).T)
        for counter, by_key in buckets.items()
    }


def _counted(game: RecordedGame, variant: Variant) -> Counted:
    spec, seats = variant.game, range(variant.seats)
    sides = _sides(game, variant)
    winning = {sides[seat] for seat in game.winners}
    wins = [WHOLE_WIN // len(winning) if seat in game.winners else 0 for seat in seats]
    sign = -1 if spec.lowest_wins else 1
    by_seat = game.team_scores if spec.teams else game.scores
    scores = {sides[seat]: sign * score for seat, score in enumerate(by_seat)}
    margin = 0
    if len(winning) == 1 and scores and not variant.is_cooperative:
        rivals = [score for side, score in scores.items() if side not in winning]
        margin = scores[min(winning)] - max(rivals, default=0)
    single = {
        "games": 1,
        "deals": 1,
        "games_without_order": not game.is_in_order,
        "games_without_scores": not scores,
        "draws": len(winning) > 1,
        "decided_games": len(winning) == 1,
        "margin": margin,
        "turns": game.turns or 0,
        "games_with_turns": bool(game.turns),
    }
    if spec.can_be_lost_by_all:
        single["lost_games"] = not winning
        if scores:
            best = max(scores.values())
            leaders = {side for side, score in scores.items() if score == best}
            single["won_on_score"] = len(winning) == 1 and leaders == winning
    if spec.turns_per_round == "one":
        single["extra_turns"] = (game.turns or 0) * (variant.seats - 1)
    yield from ((counter, "", int(count)) for counter, count in single.items())
    for kind in ("seat", "place"):
        for seat in seats:
            yield f"{kind}_wins", seat, wins[seat] * game.is_in_order
            yield f"{kind}_points", seat, game.scores[seat] * game.is_in_order if game.scores else 0
    if spec.can_be_lost_by_all and game.is_in_order:
        yield "winner_sets", sum(1 << seat for seat in game.winners), 1
    if spec.teams and not variant.is_cooperative:
        yield from _of_teams(game, variant, wins)
    if game.factions and game.is_in_order:
        yield from _of_factions([spec.factions.index(name) for name in game.factions], sides, wins)


def _sides(game: RecordedGame, variant: Variant) -> list[int]:
    """Each seat's team, or its own number. Where teams were not noted, the winners are one."""
    seats = range(variant.seats)
    if variant.is_cooperative:
        return [0] * len(seats)
    if game.teams:
        return [variant.game.teams.index(team) for team in game.teams]
    return [int(seat in game.winners) if variant.game.teams else seat for seat in seats]


def _of_teams(game: RecordedGame, variant: Variant, wins: Sequence[int]) -> Counted:
    # Only the order of play tells which of two interchangeable teams is the first.
    is_known = bool(game.teams) and (game.is_in_order or not variant.game.has_interchangeable_teams)
    yield "games_without_teams", "", int(not is_known)
    if not is_known:
        return
    teams = _sides(game, variant)
    for team in range(len(variant.game.teams)):
        yield "team_wins", team, wins[teams.index(team)] if team in teams else 0
    for seat, team in enumerate(teams if game.is_in_order else ()):
        yield "team_seats", f"{team}:{seat}", 1
        yield "team_seat_wins", f"{team}:{seat}", wins[seat]
        for other, theirs in enumerate(teams):
            yield "partner_wins", f"{seat}:{other}", wins[seat] * (other != seat and theirs == team)


def _of_factions(factions: Sequence[int], sides: Sequence[int], wins: Sequence[int]) -> Counted:
    for seat, faction in enumerate(factions):
        yield "faction_seats", f"{faction}:{seat}", 1
        yield "faction_seat_wins", f"{faction}:{seat}", wins[seat]
    for first, second in combinations(range(len(factions)), 2):
        if sides[first] != sides[second]:
            matchup = f"{factions[first]}:{factions[second]}"
            yield "matchup_games", matchup, 1
            yield "matchup_first_wins", matchup, wins[first]
            yield "matchup_second_wins", matchup, wins[second]
