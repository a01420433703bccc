"""From the rows of a score sheet to a game: who played, in which order, and who won."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from assay.play.recording import teams
from assay.play.recording.entries import Entry, Note, find_name, find_players, split_names
from assay.play.recording.headings import SIDES, Heading
from assay.play.recording.winners import find_winners, noted_winners, side_scores, table_has_won
from sim.files.layouts import Record
from sim.model.game import GameSpec
from sim.model.plan import RecordedGame
from sim.words import counted

# What a sheet with a row for each player may note of the whole game, in any of its rows.
OF_THE_GAME = ("seats", "players", "winner", "first player", "duration", "turns each")


class ScoreRows:
    """Makes games of the rows under some headings. What is wrong in them raises ValueError."""

    def __init__(
        self, headings: Sequence[Heading], game: GameSpec, has_row_per_player: bool
    ) -> None:
        self._game, self.has_row_per_player = game, has_row_per_player
        self._roles = {each.role for each in headings}
        labels = dict.fromkeys(each.seat for each in headings if each.seat is not None)
        self._numbers = sorted(label for label in labels if isinstance(label, int))
        self._labels: Sequence[int | str] = self._numbers or [*labels]

    @property
    def is_listed_in_order(self) -> bool:
        """Whether the sheet's own order is the order of play. Only numbered seats promise that."""
        has_no_numbers = self.has_row_per_player or self._labels != self._numbers
        return not has_no_numbers and not self._roles & {"order", "first player"}

    def played(self, records: Sequence[Record], note: Note) -> RecordedGame:
        """The game in one row, or in one row for each player."""
        noted = self._shared_cells(records, note)
        if self.has_row_per_player:
            entries = [_entry(n, record, "") for n, record in enumerate(records, 1)]
            names = [each.name for each in entries]
            if twice := next((name for name in names if name and names.count(name) > 1), None):
                raise ValueError(f"{twice} is in this game twice; give each game its own number")
        else:
            entries = self._entries(records[0])
        game, is_by_team = self._game, self._has_column_per_team(entries)
        if len(game.teams) > 1:
            entries = teams.split_into_partners(entries, game) if is_by_team else entries
            entries = teams.with_team_columns(entries, noted, game)
        self._check_size(len(entries), noted)
        if game.factions:
            entries = teams.with_known_factions(entries, game, note)
        first = noted.get("first player", "")
        if len(entries) == 1 or len(game.teams) == 1:
            entries = [replace(each, team=game.teams[0] if game.teams else "") for each in entries]
            winners = list(range(len(entries))) if table_has_won(entries, noted) else []
            order = self._order(entries, first, note)
        elif game.teams:
            entries, order = self._in_teams(entries, noted, is_by_team, note)
            winners = find_winners(entries, noted, game, note)
        else:
            winners = find_winners(entries, noted, game, note)
            order = self._order(entries, first, note)
        seated = order or range(len(entries))
        scores = [score for n in seated if (score := entries[n].score) is not None]
        if 0 < len(scores) < len(entries):
            note("a score is missing, so only the winner is counted")
        team_scores = side_scores(entries) if entries[0].team else []
        return RecordedGame(
            players=[entries[n].name or f"Player {n + 1}" for n in seated],
            scores=scores if len(scores) == len(entries) else [],
            winners=[seat for seat, n in enumerate(seated) if n in winners],
            teams=teams.by_seat([entries[n] for n in seated], game),
            team_scores=[team_scores[n] for n in seated if team_scores],
            factions=[entries[n].faction for n in seated if entries[n].faction],
            is_in_order=order is not None,
            turns=self._turns(noted, len(entries), note),
            minutes=noted.get("duration"),
            remark=noted.get("remark", ""),
        )

    def _has_column_per_team(self, entries: Sequence[Entry]) -> bool:
        """Whether the columns that would be a player's are each a whole team's."""
        game = self._game
        if not len(entries) == len(self._labels) == len(game.teams) > 1:
            return False
        if any(len(split_names(each.name)) > 1 for each in entries):
            return True
        return len(entries) not in game.allowed_seats and "players of" not in self._roles

    def _in_teams(
        self, entries: Sequence[Entry], noted: Record, is_by_team: bool, note: Note
    ) -> tuple[list[Entry], list[int] | None]:
        """The players with their teams and those teams' scores, and their order of play."""
        game, first = self._game, noted.get("first player", "")
        entries = teams.with_known_teams(entries, game, note)
        if game.has_fixed_teams and (is_by_team or not self._is_in_order(entries)):
            entries = teams.alternating(entries, game)
        order = self._order(entries, first, note)
        if game.has_fixed_teams:
            if not entries[0].team:
                entries = self._with_partners(entries, noted, order)
                entries = entries if order else teams.alternating(entries, game)
            teams.check_seating([entries[n] for n in order or range(len(entries))], game)
        return [
            replace(each, team_score=noted.get(f"score of {each.team}", each.team_score))
            for each in entries
        ], order

    def _with_partners(
        self, entries: Sequence[Entry], noted: Record, order: Sequence[int] | None
    ) -> list[Entry]:
        """The players in fixed teams that only their order of play, or the winners, show."""
        game, count = self._game, len(self._game.teams)
        if order:
            names_a_team = "score of" in self._roles or (
                find_name(winner := noted.get("winner", ""), game.teams) and not winner.isdecimal()
            )
            if (
                game.has_interchangeable_teams
                and self._numbers
                and order[0] % count
                and names_a_team
            ):
                raise ValueError(
                    "'team 1' could be that of player 1 or that of the first player; list the "
                    "players in their order of play, or add a column 'Team' for each"
                )
            seats = map(order.index, range(len(entries)))
            return [
                replace(each, team=game.teams[seat % count])
                for each, seat in zip(entries, seats, strict=True)
            ]
        won = noted_winners(entries, noted)
        if not (
            game.has_interchangeable_teams
            and count == 2
            and 0 <= len(won) - len(entries) // 2 <= len(entries) % 2
        ):
            raise ValueError(
                "the sheet does not say who was in which team; add a column 'Team' or 'Seat' for "
                "each player"
            )
        return [replace(e, team="winners" if n in won else "losers") for n, e in enumerate(entries)]

    def _turns(self, noted: Record, size: int, note: Note) -> int | None:
        """The game's turns as the rules count them, where all who move at once take one turn."""
        if "turns" in noted or "turns each" not in noted:
            return noted.get("turns")
        if self._game.turns_per_round == "varies":
            note(
                "the turns each are left out, as this game's rounds differ in their turns; "
                "note the whole game's under 'Turns'"
            )
            return None
        return int(noted["turns each"] * (size if self._game.turns_per_round == "seats" else 1))

    def _shared_cells(self, records: Sequence[Record], note: Note) -> Record:
        """What is noted of the whole game, in any of its rows."""
        if not self.has_row_per_player:
            return records[0]

        def cells(role: str) -> list[Any]:
            return [record[role] for record in records if role in record]

        moves_in_turn = self._game.turns_per_round == "seats"
        shared: Record = {"remark": "; ".join(dict.fromkeys(cells("remark")))}
        of_teams = [
            f"{of} {team}" for of in ("score of", "players of") for team in self._game.teams
        ]
        for role in (*OF_THE_GAME, *of_teams):
            if len(set(cells(role))) == 1:
                shared[role] = cells(role)[0]
            elif role == "turns each" and len(cells(role)) == len(records) and moves_in_turn:
                shared["turns"] = sum(cells(role))
            elif cells(role):
                note(f"the rows of this game differ in their {role}, so that is left out")
        if len(cells("turns")) == 1:
            shared["turns"] = cells("turns")[0]
        elif cells("turns"):
            note(
                "the turns could be each player's or the table's, so they are left out; head them "
                "'Turns each', or note them in one row of each game"
            )
        return shared

    def _entries(self, record: Record) -> list[Entry]:
        players: Any = record.get("players", record.get("seats", 0))  # their names, or their number
        entries = [_entry(label, record, f" {label}") for label in self._labels]
        present = [] if "score" in self._roles else self._numbers[: _size(players)]
        entries = [each for each in entries if each.label in present or not each.is_blank]
        if self._numbers and entries and self.is_listed_in_order:
            for number in range(min(self._numbers[0], 1), int(entries[-1].label)):
                if all(each.label != number for each in entries):
                    what = "the score" if "score" in self._roles else "player"
                    raise ValueError(f"{what} {number} is missing")
        scores, table_score = record.get("score", []), record.get("team score")
        if len(self._game.teams) == len(scores) == 1 and max(len(entries), _size(players)) != 1:
            scores, table_score = [], scores[0]
        if isinstance(players, int) and not scores:
            entries = entries or self._unnamed(players)
        else:
            entries = self._listed(entries, players, scores)
        if "team" in record:
            pairs = _with_cells(entries, record["team"], "team", self._game.teams)
            entries = [replace(each, team=cell) for each, cell in pairs]
        if "faction" in record:
            pairs = _with_cells(entries, record["faction"], "faction", self._game.factions)
            entries = [replace(each, faction=cell) for each, cell in pairs]
        if len(self._game.teams) == 1:
            return [replace(each, team_score=table_score) for each in entries]
        return entries

    def _unnamed(self, count: int) -> list[Entry]:
        """The players of a row that has at most their number."""
        game = self._game
        if not count and len(game.allowed_seats) == 1 and (game.teams or game.allowed_seats == [1]):
            count = game.allowed_seats[0]
        if len(game.teams) > 1 and game.has_fixed_teams and count > 1:
            names = [game.teams[seat % len(game.teams)] for seat in range(count)]
            return [Entry(team, team=team) for team in names]
        return [Entry(n + 1) for n in range(count)]

    def _listed(self, entries: list[Entry], players: int | str, scores: list[int]) -> list[Entry]:
        """The players of a row that has all their names, or all their scores, in one cell."""
        names = [e.name for e in entries] if isinstance(players, int) else split_names(players)
        scores = scores or [each.score for each in entries if each.score is not None]
        if names and scores and len(names) != len(scores):
            raise ValueError(
                f"there are {counted(len(scores), 'score')} for {counted(len(names), 'player')}"
            )
        count = len(names or scores)
        if len(entries) != count:
            entries = [Entry(n + 1) for n in range(count)]
        return [
            replace(
                each,
                label=n + 1,
                name=names[n] if names else "",
                score=scores[n] if scores else None,
            )
            for n, each in enumerate(entries)
        ]

    def _check_size(self, size: int, noted: Record) -> None:
        game = self._game
        if not size and (game.teams or 1 in game.allowed_seats):
            raise ValueError("the players are missing; give their names or number under 'Players'")
        if not size:
            raise ValueError("the scores are missing")
        for count in (noted.get("seats"), noted.get("players")):
            if isinstance(count, int) and count != size:
                what = "name" if game.teams and "score" not in self._roles else "score"
                raise ValueError(f"there are {counted(size, what)} for {counted(count, 'player')}")
        if size not in game.allowed_seats:
            cause = f"{game.title} cannot be played by {counted(size, 'player')}"
            if size == 1:
                lack = (
                    "no other row is of this game"
                    if self.has_row_per_player
                    else "a score is missing"
                )
                cause = f"{lack}, and {cause}"
            raise ValueError(cause)

    def _is_in_order(self, entries: Sequence[Entry]) -> bool:
        """Whether a row lists its players in order of play. One that lists teams does not."""
        return self.is_listed_in_order and all(isinstance(each.label, int) for each in entries)

    def _order(self, entries: Sequence[Entry], first: str, note: Note) -> list[int] | None:
        """The entries' places in order of play, or None if that is not known."""
        places = list(range(len(entries)))
        if self._is_in_order(entries) or len(entries) == 1:
            return places
        orders = {each.order: n for n, each in enumerate(entries) if each.order is not None}
        if len(orders) == len(entries):
            return [orders[order] for order in sorted(orders)]
        marked = [n for n, each in enumerate(entries) if each.order == 1 and 0 not in orders]
        team = find_name(first, {each.team for each in entries} - {""})
        in_team = [n for n, each in enumerate(entries) if each.team == team]
        named = find_players(first, entries)
        starters = named if len(named) == 1 else in_team[:1] or marked
        if len(starters) == 1:
            return places[starters[0] :] + places[: starters[0]]
        if first:
            note(f"the first player '{first}' is not one player of this game, or a seat's number")
        return None


def _entry(label: int | str, record: Record, suffix: str) -> Entry:
    def cell(role: str) -> Any:
        return record.get(role + suffix)

    score, team, faction = cell("score"), cell("team"), cell("faction")
    is_person = Heading("score", label).is_person and (score is not None or team or faction)
    return Entry(
        label,
        name=cell("player") or cell("username") or (str(label) if is_person else ""),
        score=score,
        order=cell("order"),
        has_won=label == SIDES[0] or cell("win"),
        team=team or "",
        team_score=cell("team score"),
        faction=faction or "",
        has_own_row=not suffix,
    )


def _size(players: int | str) -> int:
    return players if isinstance(players, int) else len(split_names(players))


def _with_cells(
    entries: Sequence[Entry], cell: str, what: str, names: Sequence[str]
) -> list[tuple[Entry, str]]:
    """Each player with their part of a cell that lists all their teams, or all their factions."""
    parts = [cell] if find_name(cell, names) else split_names(cell)
    entries = entries or [Entry(n + 1) for n in range(len(parts))]
    if len(parts) != len(entries):
        raise ValueError(f"'{cell}' does not give a {what} for each of {len(entries)} players")
    return list(zip(entries, parts, strict=True))
