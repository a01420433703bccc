"""Who was in which team and had which faction. What is wrong raises ValueError."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from assay.play.recording.entries import Entry, Note, find_name, find_players, folded, split_names
from sim.errors import unknown
from sim.files.layouts import Record
from sim.model.game import GameSpec
from sim.words import counted, listing


def with_team_columns(entries: Sequence[Entry], noted: Record, game: GameSpec) -> list[Entry]:
    """The players, with the teams that columns such as "Team 1" or "Spies" put them in."""
    cells = {team: noted[key] for team in game.teams if (key := f"players of {team}") in noted}
    if len(cells) == len(game.teams) and not any(each.name for each in entries):
        scores = [each.score for each in entries if each.score is not None]
        if scores and len(scores) != len(cells):
            raise ValueError(f"there are {counted(len(scores), 'score')} for {len(cells)} teams")
        return [
            Entry(team, name, team=team, team_score=score)
            for (team, cell), score in zip_longest(cells.items(), scores)
            for name in split_names(cell)
        ]
    others = [team for team in game.teams if team not in cells]
    if cells and game.has_fixed_teams and not any(each.name for each in entries):
        raise ValueError(f"the players of {others[0]} are missing")
    teams: dict[int, str] = {}
    for team, cell in cells.items():
        if not (found := find_players(cell, entries)):
            raise ValueError(f"'{cell}', under {team}, are not all among this game's players")
        for place in found:
            if teams.setdefault(place, team) != team:
                raise ValueError(f"{entries[place].called} is in two teams")
    rest = others[0] if cells and len(others) == 1 else ""
    return [replace(each, team=teams.get(n, each.team or rest)) for n, each in enumerate(entries)]


def split_into_partners(teams: Sequence[Entry], game: GameSpec) -> list[Entry]:
    """The players of a sheet that has a column for each team, as in "Ann & Cy" or "Us"."""
    players = []
    for each in teams:
        names = split_names(each.name)
        if len(names) == 1 and len(game.allowed_seats) == 1:
            names = [""] * (game.allowed_seats[0] // len(teams))
        by_number = game.teams[teams.index(each)] if isinstance(each.label, int) else each.label
        whole = replace(each, score=None, team=each.team or by_number, team_score=each.score)
        players += [replace(whole, name=name or each.name) for name in names]
    return players


def with_known_teams(entries: Sequence[Entry], game: GameSpec, note: Note) -> list[Entry]:
    """The players, with their teams as the game spells them, or with none if any is missing."""
    if lacking := [each for each in entries if not each.team]:
        if len(lacking) < len(entries):
            note(f"the team of {lacking[0].called} is missing, so the teams are left out")
        return [replace(each, team="") for each in entries]
    if not game.has_interchangeable_teams:
        return [replace(each, team=_known("team", each.team, game.teams)) for each in entries]
    # Such teams may go by any names, such as Us and Them.
    names = {folded(each.team): find_name(each.team, game.teams) or each.team for each in entries}
    return [replace(each, team=names[folded(each.team)]) for each in entries]


def with_known_factions(entries: Sequence[Entry], game: GameSpec, note: Note) -> list[Entry]:
    """The players, with their factions as the game spells them, or with none if any is missing."""
    cells = [each.faction for each in entries]
    if not any(cells) and all(find_name(each.name, game.factions) for each in entries):
        cells = [each.name for each in entries]
    factions = [cell and _known("faction", cell, game.factions) for cell in cells]
    if any(factions) and not all(factions):
        lacking = entries[factions.index("")]
        note(f"the faction of {lacking.called} is missing, so the factions are left out")
        factions = [""] * len(entries)
    return [replace(each, faction=name) for each, name in zip(entries, factions, strict=True)]


def _known(what: str, cell: str, names: Sequence[str]) -> str:
    if name := find_name(cell, names):
        return name
    raise ValueError(str(unknown(what, cell[:40], names)).removesuffix("."))


def alternating(entries: Sequence[Entry], game: GameSpec) -> list[Entry]:
    """The players as fixed teams sit: the first of each team, then the second of each."""
    names = dict.fromkeys([*game.teams, *(each.team for each in entries)])
    teams = [[each for each in entries if each.team == name] for name in names]
    if game.has_interchangeable_teams:
        teams.sort(key=len, reverse=True)
    return [each for row in zip_longest(*teams) for each in row if each]


def check_seating(seated: Sequence[Entry], game: GameSpec) -> None:
    """Refuse teams that the rules would not have in these seats."""
    count, noted = len(game.teams), [each.team for each in seated]
    names = [*dict.fromkeys(noted)] if game.has_interchangeable_teams else game.teams
    if len(names) != count or noted != [names[seat % count] for seat in range(len(seated))]:
        raise ValueError(
            f"the teams do not fit the rules, by which {_seating_rule(game, len(seated))}; "
            f"here the seats' teams are {listing(noted)}"
        )


def by_seat(seated: Sequence[Entry], game: GameSpec) -> list[str]:
    """The game's own name for each seat's team. It is empty if there are none, or none known."""
    if game.teams and game.has_fixed_teams:
        return [game.teams[seat % len(game.teams)] for seat in range(len(seated))]
    return [each.team for each in seated if each.team]


def _seating_rule(game: GameSpec, seats: int) -> str:
    return ", and ".join(
        f"{team} has seat{'s' if len(numbers) > 1 else ''} {listing(numbers)}"
        for first, team in enumerate(game.teams, 1)
        for numbers in [range(first, seats + 1, len(game.teams))]
    )
