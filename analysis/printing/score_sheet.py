"""The score sheet of a game: the columns that `assay record` reads, and how to fill them in."""

from collections.abc import Iterator

from analysis.printing.wording import Wording
from sim.model.game import Variant


def score_headings(variant: Variant, say: Wording) -> list[str]:
    """The columns. Partners share one score, unless the teams are secret."""
    of_sides = list(_side_scores(variant, say))
    is_needed = {
        "player": True,
        "seat_faction": bool(variant.factions),
        "seat_team": variant.has_secret_teams,
        "score": variant.game.keeps_scores and not of_sides,
    }
    keys = [key for key in is_needed if is_needed[key]]
    by_seat = [say(key, n=seat + 1) for seat in range(variant.seats) for key in keys]
    result = "table_result" if variant.is_cooperative else "winner"
    return [say("game"), *by_seat, *of_sides, *map(say, (result, "turns", "minutes", "remark"))]


def _side_scores(variant: Variant, say: Wording) -> Iterator[str]:
    game = variant.game
    if not game.keeps_scores or variant.seats == 1:
        return
    if variant.is_cooperative:
        yield say("shared_score")
    elif variant.has_teams and game.has_interchangeable_teams:
        yield from (say("numbered_team_score", n=n + 1) for n in range(len(game.teams)))
    elif variant.has_teams and game.has_fixed_teams:
        yield from (say("named_team_score", name=name) for name in game.teams)


def team_seats(variant: Variant, say: Wording) -> Iterator[str]:
    """A sentence for each fixed team, on who is in it."""
    if variant.has_teams and variant.game.has_fixed_teams:
        for name, seats in zip(variant.game.teams, variant.sides, strict=True):
            players = ", ".join(str(seat + 1) for seat in seats)
            yield say("team", name=name.removeprefix("team "), players=players)


def score_help(variant: Variant, say: Wording) -> Iterator[str]:
    """The sentences above the sheet."""
    game = variant.game
    if variant.seats > 1:
        yield say("in_order")
        yield from team_seats(variant, say)
        yield say("turns_at_once" if game.turns_per_round == "one" else "turns_together")
    if variant.has_secret_teams:
        yield say("role_is_team", names=", ".join(game.teams))
    if variant.is_cooperative:
        yield say("won_or_lost")
    elif game.keeps_scores:
        yield say("winner_if_unclear")
    else:
        yield say("winning_team" if variant.has_teams else "winning_player")
