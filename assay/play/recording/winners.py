"""Who won a game of a score sheet. What is wrong raises ValueError."""

import re
from collections.abc import Sequence

from assay.play.recording.entries import NO, YES, Entry, Note, find_name, find_players, folded
from sim.files.layouts import Record
from sim.model.game import GameSpec
from sim.words import listing

DRAW_WORDS = ("draw", "drawn", "tie", "tied", "ничья", "nul", "nulle", "égalité")
ALL_LOST = ("all lost", "lost by all", "everyone lost", "все проиграли", "tous perdent")
NOBODY = ("nobody", "no one", "none", "никто", "personne")
EVERYONE = ("all", "all won", "everyone", "players", "team", "us", "we", "все", "tous")
WINS = re.compile(r"(?i) (wins?|won|victory)[.!]?$")


def table_has_won(entries: Sequence[Entry], noted: Record) -> bool:
    """The result of a co-operative or solo game, which no score can tell."""
    results = {each.has_won for each in entries} | {noted.get("win")}
    if cell := noted.get("winner", ""):
        if folded(cell) in (*NO, *NOBODY, *ALL_LOST, "game", "the game"):
            results.add(False)
        elif folded(cell) in (*YES, *EVERYONE) or find_players(cell, entries):
            results.add(True)
        else:
            raise ValueError(f"the result '{cell}' is neither 'won' nor 'lost'")
    if results >= {True, False}:
        raise ValueError("the game is noted as both won and lost, but all win or lose together")
    if results == {None}:
        raise ValueError("the result is missing; write 'won' or 'lost' in a column 'Result'")
    return True in results


def find_winners(entries: Sequence[Entry], noted: Record, game: GameSpec, note: Note) -> list[int]:
    """The best score wins. A noted winner can part a tie, or stand against the scores."""
    leaders, winner = _leaders(entries, game), noted.get("winner", "")
    if found := noted_winners(entries, noted):
        return _with_partners(found, entries)
    if game.teams and not entries[0].team:
        if folded(winner) not in ALL_LOST:
            raise ValueError(
                "the sheet does not say who was in which team; add a column 'Team' for each "
                "player, or name all the winners"
            )
        return []
    if folded(winner) in DRAW_WORDS:
        return leaders if _count_sides(leaders, entries) > 1 else list(range(len(entries)))
    if game.can_be_lost_by_all and folded(winner) in ALL_LOST:
        return []
    if game.can_be_lost_by_all and folded(winner) in NOBODY:
        raise ValueError(f"the winner '{winner}' could mean 'draw' or 'all lost'; write which")
    if winner:
        teams = "a team, " if game.teams else ""
        cause = f"the winner '{winner}' is not {teams}one player of this game, or a seat's number"
        # Scores need not decide between teams or factions, so they cannot settle a slip there.
        if _count_sides(leaders, entries) != 1 or game.teams or game.factions:
            raise ValueError(cause)
        note(f"{cause}; the best score wins")
    if not leaders:
        raise ValueError(f"the score {_lacking(entries)} is missing, and no winner is noted")
    return leaders


def noted_winners(entries: Sequence[Entry], noted: Record) -> list[int]:
    """The places of those who are marked as winners, or named as players, a team or a faction."""
    if flagged := [n for n, each in enumerate(entries) if each.has_won]:
        return flagged
    cell = noted.get("winner", "")
    name, players = WINS.sub("", cell), find_players(cell, entries)
    team = find_name(name, {each.team for each in entries} - {""})
    faction = find_name(name, {each.faction for each in entries} - {""})
    of_team = [n for n, each in enumerate(entries) if each.team == team]
    of_faction = [n for n, each in enumerate(entries) if each.faction == faction]
    if not players and _count_sides(of_faction, entries) > 1:
        raise ValueError(f"the winner '{cell}' is the faction of several rivals; name the player")
    readings = [found for found in (of_team, players, of_faction) if found]
    if len({_sides(found, entries) for found in readings[: 1 + bool(of_team)]}) > 1:
        raise ValueError(f"the winner '{cell}' could be a team or a player; name the winners")
    return readings[0] if readings else []


def _with_partners(found: Sequence[int], entries: Sequence[Entry]) -> list[int]:
    """A team wins with any of its players. Only whole teams can be noted as drawing."""
    sides = _sides(found, entries)
    winners = [n for n in range(len(entries)) if _sides([n], entries) <= sides]
    if len(sides) > 1 and winners != found:
        raise ValueError(
            f"the winners {listing(entries[n].called for n in found)} are not partners; list the "
            "players in their order of play, or add a column 'Team' for each"
        )
    if lost := [n for n in winners if entries[n].has_won is False and entries[found[0]].has_won]:
        winner, loser = entries[found[0]].called, entries[lost[0]].called
        raise ValueError(f"{winner} won and {loser} did not, but they are partners")
    return winners


def _sides(places: Sequence[int], entries: Sequence[Entry]) -> frozenset[int | str]:
    """The teams of these players, or the places of those who have none."""
    return frozenset(entries[n].team or n for n in places)


def _count_sides(places: Sequence[int], entries: Sequence[Entry]) -> int:
    return len(_sides(places, entries))


def side_scores(entries: Sequence[Entry]) -> list[int]:
    """For each player, their team's score or else their own. It is empty if any is missing."""
    scores = []
    for each in entries:
        side = [other for other in entries if other.team == each.team] if each.team else [each]
        own = [other.score for other in side if other.score is not None]
        noted = {other.team_score for other in side if other.team_score is not None}
        if len(noted) > 1:
            raise ValueError(f"the players of {each.team} have different team scores")
        if not noted and len(own) < len(side):
            return []
        scores.append(noted.pop() if noted else sum(own))
    return scores


def _leaders(entries: Sequence[Entry], game: GameSpec) -> list[int]:
    scores = side_scores(entries)
    best = (min if game.lowest_wins else max)(scores, default=None)
    return [n for n, score in enumerate(scores) if score == best]


def _lacking(entries: Sequence[Entry]) -> str:
    """Whose score is missing."""
    scored = {each.team for each in entries if each.team_score is not None}
    lacking = next(each for each in entries if each.score is None and each.team not in scored)
    if scored or lacking.label == lacking.team:
        return f"of {lacking.team}"
    return f"of {lacking.name}" if lacking.has_own_row else str(lacking.label)
