"""Reading a score sheet: finding its table, and the games in it.

Its columns depend on who kept it, so its layout is made from its own headings.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from assay.play.recording.durations import Durations
from assay.play.recording.entries import yes_or_no
from assay.play.recording.game_headings import OF_THIS_GAME, headings_for
from assay.play.recording.headings import Heading, people_in
from assay.play.recording.score_rows import ScoreRows
from sim.errors import InputError, some_of
from sim.files.cells import read_sheets
from sim.files.headers import HEADER_WITHIN, NAME, SYNONYM, Header, plain
from sim.files.layouts import Column, FileLayout, Record, whole_number
from sim.files.rows import NOTHING, ParsedTable, RowCells
from sim.files.sheets import Sheet, clean
from sim.files.tables import TableError, doubt_of_encoding, of_one_sheet, split_sheet_name
from sim.model.game import GameSpec
from sim.model.options import MILLION
from sim.model.plan import RecordedGame
from sim.words import capital

log = logging.getLogger("assay")

MOST_GAMES, MOST_SEATS = 10_000, 8
SAMPLED_CELLS = 100  # to tell a column of scores from one of text
SCORE = whole_number(-(10**9), 10**9)
USUAL_HEADINGS = "Player 1, Score 1, Player 2, Score 2, Turns, Minutes"
# The roles that tell one game from another. A row with nothing else is not yet filled in.
LABELS = ("play", "game", "title", "date")
# The roles that give a result without a score for each player.
RESULTS = {"win", "winner", "team score", "score of"}
# The readers of cells that a game can do without.
OPTIONAL: dict[str, Callable[[str], Any]] = {
    "seats": whole_number(1, MOST_SEATS),
    "order": whole_number(0, MOST_SEATS),
    "turns": whole_number(1, MILLION),
    "turns each": whole_number(1, MILLION // MOST_SEATS),
    "win": yes_or_no,
}
# What a spreadsheet makes of 21:15, of 40:15 and of 12-10.
TIME_OR_DATE = re.compile(r"\d+:\d\d:00|\d+ days?, .*|\d{4}-\d\d-\d\d.*|\d\d?/\d\d?/\d{4}")
# These would otherwise pass for the name of someone who plays alone.
UNCLEAR_COUNT = re.compile(r"(?i)(about |~)?\d+( ?(-|–|or|to) ?\d+)?\??|\?+|nan|inf")
# Under "Game" stands a game's title, or a label such as 3, G3 or B.
GAME_NUMBER = re.compile(r".*\d.*|\w")

Headings = Mapping[int, Heading]  # by place in the row


def read_score_sheet(location: str | Path, game: GameSpec) -> list[RecordedGame]:
    """The games of a file, or of one sheet of a workbook. Logs its notes and raises its faults."""
    path, sheet_name = split_sheet_name(location)
    tables = [
        table for sheet in read_sheets(path, sheet_name) if (table := _table(path, sheet, game))
    ]
    if not tables:
        raise InputError(
            f"{path} has no header row for a score sheet, which needs scores or a winner. "
            f"Head it like this: {_usual_headings(game)}."
        )
    # Any table of numbers on another sheet looks like one with a column for each person.
    surer = {table.place for table in tables if not table.people}
    tables = [table for table in tables if table.place in surer] or tables
    tables = of_one_sheet(path, tables, by_records=True)
    best = min(tables, key=lambda table: (-len(table.columns), len(table.faults)))
    for note in (*best.notes, *doubt_of_encoding(best, tables)):
        log.warning(note)
    if best.faults:
        raise TableError(*best.faults)
    return best.games


def _usual_headings(game: GameSpec) -> str:
    if len(game.teams) == 1 or game.allowed_seats == [1]:
        return "Players, Result, Turns, Minutes"
    if game.teams and not game.has_fixed_teams:
        return "Game, Player, Team, Winner"
    if game.teams:
        return ", ".join([*map(capital, game.teams), "Winner, First player, Turns, Minutes"])
    if game.factions:
        return "Player 1, Faction 1, Player 2, Faction 2, Winner, Turns, Minutes"
    return USUAL_HEADINGS


class ScoreTable(ParsedTable):
    """A sheet that is read as a score sheet, with a given row as its header."""

    def __init__(
        self, place: str, sheet: Sheet, row: int, headings: Headings, game: GameSpec
    ) -> None:
        below = {place: _cells_below(sheet, row, place) for place in headings}
        with_flags = {at: _as_flag(each, below[at]) for at, each in headings.items()}
        has_row_per_player = _has_row_per_player(with_flags, below)
        headings = with_flags if has_row_per_player else headings
        self._rows = ScoreRows(list(headings.values()), game, has_row_per_player)
        self.people = [f"'{each.seat}'" for each in headings.values() if each.is_person]
        self._of_people = next((f"{e.role}s" for e in headings.values() if e.is_person), "")
        self._game = game
        self._needs_scores = not any(each.role in RESULTS for each in headings.values())
        places: dict[Column, list[int]] = {}
        for at, heading in sorted(headings.items(), key=lambda each: each[1].role != "score"):
            # Of several columns that number the games, each may be needed to tell two apart.
            name = f"{heading.role} {at}" if heading.role in LABELS else heading.name
            if all(column.name != name for column in places):
                places[self._column(name, heading, below[at])] = [at]
        fits = {c: SYNONYM if headings[at].role in LABELS else NAME for c, (at,) in places.items()}
        most_rows = MOST_GAMES * (MOST_SEATS if self._rows.has_row_per_player else 1)
        layout = FileLayout(
            "score sheet", tuple(places), most_rows, is_list=True, check=self._faults
        )
        titles = [at for at, heading in headings.items() if heading.role in ("title", "game")]
        others, doubts = _other_games(sheet, row, {at: headings[at] for at in titles}, game)
        kept = [[] if n in others else cells for n, cells in enumerate(sheet.rows, 1)]
        super().__init__(place, replace(sheet, rows=kept), Header(row, places, fits), layout)
        for other in others:
            self._note(other, f"left out, as the game is not {game.title}")
        for cause in (*doubts, *self._rival_headings(headings)):
            self._fault(row, cause)
        self.games = [] if self.faults else list(self._games())
        if len(self.games) > MOST_GAMES:
            self.faults.append(f"{place} has too many games; the limit is {MOST_GAMES:,}.")
        self._note_assumptions()

    def _column(self, name: str, heading: Heading, cells: Sequence[str]) -> Column:
        if heading.role == "score":
            is_one = heading.seat is not None or self._rows.has_row_per_player
            return Column(name, _or_nothing(SCORE if is_one else _scores), required=False)
        if heading.role in ("team score", "score of"):
            return Column(name, _or_nothing(SCORE), required=False)
        if heading.role == "players":
            return Column(name, _or_nothing(_count_or_names), required=False)
        if heading.role == "duration":
            return _optional(name, Durations(heading.unit, cells))
        if heading.role in OPTIONAL:
            return _optional(name, OPTIONAL[heading.role])
        return Column(name, _or_nothing(str), required=False)

    def _faults(self, record: Record) -> Iterator[str]:
        """What is wrong in a row, as far as that row alone shows."""
        cells = _filled(record)
        if not self._rows.has_row_per_player:
            try:
                self._rows.played([cells], lambda note: None)
            except ValueError as error:
                yield str(error)
        elif "score" not in cells and self._needs_scores:
            yield "the score is missing"

    def _note_doubts(self, row: int, given: RowCells, record: Record, broken: RowCells) -> None:
        """A score that shows an error is a fault, since an empty one means no such player."""
        scores = [column for column in broken if column.name.startswith(("score", "team score"))]
        for column in scores:
            self._fault(row, broken[column])
        super()._note_doubts(row, given, record, {c: broken[c] for c in broken if c not in scores})

    def _rival_headings(self, headings: Headings) -> Iterator[str]:
        for heading in dict.fromkeys(headings.values()):
            rivals = [f"'{self.headings[at]}'" for at in headings if headings[at] == heading]
            if len(rivals) > 1 and heading.role not in (*LABELS, "remark", "duration", "turns"):
                yield (
                    f"{len(rivals)} columns could be '{heading.name}' ({', '.join(rivals)}); "
                    "give that heading to just one"
                )

    def _games(self) -> Iterator[RecordedGame]:
        for rows in self._rows_of_games():
            records = [_filled(self.records[row]) for row in rows]
            try:
                yield self._rows.played(records, partial(self._note, rows[0]))
            except ValueError as error:
                self._fault(rows[0], str(error))

    def _rows_of_games(self) -> list[list[int]]:
        """With a row for each player, an empty label repeats the one above it."""
        if not self._rows.has_row_per_player:
            return [[row] for row in self.records]
        names = [column.name for column in self.columns if column.name.split()[0] in LABELS]
        # A label that never repeats numbers the rows, and not the games.
        records = self.records.values()
        repeated = [n for n in names if len({record.get(n) for record in records}) < len(records)]
        if 1 in self._game.allowed_seats and self._are_solo(
            has_own_labels=bool(names) and not repeated
        ):
            return [[row] for row in self.records]
        games: dict[object, list[int]] = defaultdict(list)
        labels: Record = {}
        for row, record in self.records.items():
            labels |= {name: record[name] for name in repeated if record.get(name)}
            is_alone = 1 in (record.get("seats"), record.get("players"))
            games[row if is_alone else frozenset(labels.items())].append(row)
        return list(games.values())

    def _are_solo(self, has_own_labels: bool) -> bool:
        """Whether each row is a game of one player, where the rules allow that."""
        players = {record.get("player") for record in self.records.values()}
        if self._game.allowed_seats == [1] or len(players) == 1:
            return True
        if has_own_labels:
            self._note(self.header.row, "no two rows share a game, so each is a game for one")
        return has_own_labels

    def _note_assumptions(self) -> None:
        row, games = self.header.row, self.games
        if self.people:
            self._note(
                row,
                f"{some_of(self.people)} are read as players, each with their {self._of_people}",
            )
        if len(games) > 2 and all(map(_has_partners_with_one_score, games)):
            self._note(
                row,
                "partners always have the same score, and their scores are added together; if "
                "that is their team's score, head it 'Team score' or 'Team 1 score'",
            )
        ordered = [game for game in games if game.is_in_order and len(game.players) > 1]
        if self._rows.is_listed_in_order and len(ordered) > 2:
            first, *others = {game.players[0] for game in ordered}
            if not others and first != "Player 1":
                advice = "if not, add a column 'First player'"
                self._note(
                    row, f"{first} is listed first, so is taken to begin every game; {advice}"
                )


def _has_partners_with_one_score(game: RecordedGame) -> bool:
    """Whether a game has partners with scores, and no two of them differ."""
    pairs = set(zip(game.teams, game.scores, strict=False))
    return 1 < len(pairs) == len(set(game.teams)) < len(game.players)


def _table(path: Path, sheet: Sheet, game: GameSpec) -> ScoreTable | None:
    """The table under the first of the rows with the most headings, if any row has them."""
    rows = range(1, min(len(sheet.rows), HEADER_WITHIN) + 1)
    found = {row: _with_results(sheet, row, game) or _with_people(sheet, row, game) for row in rows}
    if not any(found.values()):
        return None
    row = max(found, key=lambda row: len(found[row]))
    place = f"{path}#{sheet.name}" if sheet.name else str(path)
    return ScoreTable(place, sheet, row, found[row], game)


def _with_results(sheet: Sheet, row: int, game: GameSpec) -> Headings:
    """A row's headings, if they name scores, or else players and who won."""
    headings = _headings(sheet, row, game)
    roles = {each.role for each in headings.values()}
    if roles & {"score", "team score", "score of"}:
        return headings
    seats = {at: each for at, each in headings.items() if each.role == "player" and each.seat}
    if len(seats) > 1 and all(_has_numbers(sheet, row, at) for at in seats):
        return {**headings, **{at: each._replace(role="score") for at, each in seats.items()}}
    has_winner = roles & {"winner", "win"} or Heading("player", "winner") in headings.values()
    has_players = roles & {"player", "players", "players of", "team", "faction"}
    if not has_players and (game.teams or 1 in game.allowed_seats):
        # A team, or the whole table, can win without its players being named.
        return headings if has_winner and not _with_people(sheet, row, game) else {}
    return headings if has_winner and has_players else {}


def _headings(sheet: Sheet, row: int, game: GameSpec) -> Headings:
    below = cache(partial(_cells_below, sheet, row, most=SAMPLED_CELLS))
    return headings_for(game, sheet.rows[row - 1], below)


def _with_people(sheet: Sheet, row: int, game: GameSpec) -> Headings:
    """A row's headings, if all those with no other meaning have numbers below them."""
    cells = sheet.rows[row - 1]
    known = _headings(sheet, row, game)
    # An initial may be a person's name too, but a word such as "Faction" may not.
    taken = {at for at, each in known.items() if each.role in OF_THIS_GAME}
    people = {
        at: each
        for at, each in people_in(cells).items()
        if at not in taken and _cells_below(sheet, row, at, 1)
    }
    if len(people) < 2 or not all(_has_numbers(sheet, row, at) for at in people):
        return {}
    headings = {**known, **people}
    return {} if Heading("player") in headings.values() else headings


def _cells_below(sheet: Sheet, row: int, place: int, most: int | None = None) -> list[str]:
    """A column's filled cells, or the first so many."""
    cells = (clean(cells[place]) for cells in sheet.rows[row:] if place < len(cells))
    return list(islice((cell for cell in cells if cell and not NOTHING.fullmatch(cell)), most))


def _has_numbers(sheet: Sheet, row: int, place: int) -> bool:
    return _are_scores(_cells_below(sheet, row, place, SAMPLED_CELLS))


def _are_scores(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells each hold one score, so that a slip changes nothing."""
    return 2 * sum(map(Column("score", SCORE).accepts, cells)) >= len(cells) > 0


def _has_row_per_player(headings: Headings, below: Mapping[int, Sequence[str]]) -> bool:
    """Whether the sheet has one column of names, and no cell with several scores."""
    places = {heading: at for at, heading in headings.items()}
    if any(each.seat is not None for each in places):
        return False
    scores = below.get(places.get(Heading("score"), -1), ())
    return Heading("player") in places and (not scores or _are_scores(scores))


def _as_flag(heading: Heading, cells: Sequence[str]) -> Heading:
    """In a player's own row, "Winner" or "Result" may hold a yes or a no."""
    may_be_flag = heading.role == "winner" or (
        heading == Heading("score") and not _are_scores(cells)
    )
    is_flag = may_be_flag and cells and all(map(Column("win", yes_or_no).accepts, cells))
    return Heading("win") if is_flag else heading


def _other_games(
    sheet: Sheet, row: int, titles: Headings, game: GameSpec
) -> tuple[set[int], list[str]]:
    """In a log of several games, the rows of the others; and what is unclear about that."""
    own = {plain(game.title), plain(game.name)} - {""}
    for place, heading in titles.items():
        cells = {
            n: clean(cells[place])
            for n, cells in enumerate(sheet.rows[row:], row + 1)
            if place < len(cells) and clean(cells[place]) not in ("", sheet.rows[row - 1][place])
        }
        names = list(dict.fromkeys(cells.values()))
        others = [name for name in names if plain(name) not in own]
        if len(set(map(plain, names))) < 2:
            continue
        if others == names and heading.role == "game" and any(map(GAME_NUMBER.fullmatch, names)):
            continue
        alike = [name for name in others if any(title in plain(name) for title in own)]
        if unclear := names if others == names else alike:
            quoted = some_of([f"'{name[:40]}'" for name in unclear])
            advice = f"name its rows just '{game.title}', and delete those of other games"
            return set(), [f"it is unclear whether {game.title} is the game {quoted}; {advice}"]
        return {n for n, name in cells.items() if name in others}, []
    return set(), []


def _filled(record: Record) -> Record:
    return {name: value for name, value in record.items() if value is not None}


def _or_nothing(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda cell: None if NOTHING.fullmatch(cell) else read(cell)


def _optional(name: str, read: Callable[[str], Any]) -> Column:
    """A column whose unreadable cells are left out, each with a note."""
    read = _or_nothing(read)

    def value(cell: str) -> Any:
        with suppress(ValueError):
            return read(cell)

    def doubts(cell: str) -> Iterator[str]:
        try:
            read(cell)
        except ValueError as error:
            yield f"{name} {error}"[:400] + ". It is left out"

    return Column(name, value, required=False, doubts=doubts)


def _count_or_names(cell: str) -> int | str:
    try:
        return whole_number(1, MOST_SEATS)(re.sub(r"(?i)(?<=\d) ?(p|players?)$", "", cell))
    except ValueError:
        if UNCLEAR_COUNT.fullmatch(cell):
            raise
        return cell


def _scores(cell: str) -> list[int]:
    """101, 64 or 101:64 or 101–64. A minus sign stands straight before its digits."""
    if TIME_OR_DATE.fullmatch(cell):
        # The scores cannot be had back, since 10:75 becomes 11:15.
        raise ValueError(
            f"'{cell}' is a time or a date, which a spreadsheet makes of scores such as 21:15; "
            "type them again as 21, 15 or give each a column"
        )
    if re.search(r"\d,\d{3}\b", cell):
        raise ValueError(f"'{cell}' could be thousands; put a space after each comma")
    return [SCORE(part) for part in re.split(r" ?[,;/:] ?|(?<=\d)[-–]| [-–] | ", cell)]
