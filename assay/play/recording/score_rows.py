"""From the rows of a score sheet to a game: who played, in which order, and who won."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from assay.play.recording.headings import SIDES, Heading
from sim.errors import InputError
from sim.files.layouts import Record
from sim.model.game import GameSpec
from sim.model.plan import RecordedGame
from sim.words import counted

DRAW_WORDS = ("draw", "tie", "tied", "ничья", "nul", "nulle", "égalité")
YES = ("1", "1.0", "x", "y", "yes", "true", "w", "win", "won", "✓", "да", "истина", "oui", "vrai")
NO = ("0", "0.0", "n", "no", "false", "l", "loss", "lost", "нет", "ложь", "non", "faux")

Note = Callable[[str], None]


@dataclass(frozen=True)
class Entry:
    """One player of one game, as the sheet has them."""

    label: int | str  # how the sheet's headings call them
    name: str = ""
    score: int | None = None
    order: int | None = None
    has_won: bool = False


def yes_or_no(cell: str) -> bool:
    if cell.casefold() not in (*YES, *NO):
        raise ValueError(f"'{cell}' is neither yes nor no")
    return cell.casefold() in YES


def _split_names(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;/&+]| (?:vs?\.?|and|et|и) ", cell)]


class ScoreRows:
    """Makes games of the rows under some headings. What is wrong in them raises ValueError."""

    def __init__(
        self, headings: Sequence[Heading], game: GameSpec, has_row_per_player: bool
    ) -> None:
        self._game, self.has_row_per_player = game, has_row_per_player
        self._allowed_sizes: set[int] = set()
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
        if not entries:
            raise ValueError("the scores are missing")
        winners = self._winners(entries, noted, note)
        self._check_size(len(entries), noted)
        order = self._order(entries, noted.get("first player", ""), note)
        seated = order or range(len(entries))
        scores = [score for n in seated if (score := entries[n].score) is not None]
        if 0 < len(scores) < len(entries):
            note("a score is missing, so only the winner is counted")
        return RecordedGame(
            players=[entries[n].name or f"Player {n + 1}" for n in seated],
            scores=scores if len(scores) == len(entries) else [],
            winners=[seat for seat, n in enumerate(seated) if n in winners],
            is_in_order=order is not None,
            turns=noted.get("turns") or noted.get("turns each", 0) * len(entries) or None,
            minutes=noted.get("duration"),
            remark=noted.get("remark", ""),
        )

    def _shared_cells(self, records: Sequence[Record], note: Note) -> Record:
        """What is noted of the whole game, in any of its rows."""
        if not self.has_row_per_player:
            return records[0]

        def cells(role: str) -> list[Any]:
            return [record[role] for record in records if role in record]

        shared: Record = {"remark": "; ".join(dict.fromkeys(cells("remark")))}
        for role in ("seats", "players", "winner", "first player", "duration", "turns each"):
            if len(set(cells(role))) == 1:
                shared[role] = cells(role)[0]
            elif role == "turns each" and len(cells(role)) == len(records):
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
        entries = [_entry(label, record, f" {label}") for label in self._labels]
        entries = [each for each in entries if each != Entry(each.label)]
        present = [each.label for each in entries]
        if self._numbers and entries and self.is_listed_in_order:
            for number in range(min(self._numbers[0], 1), int(present[-1])):
                if number not in present:
                    raise ValueError(f"the score {number} is missing")
        players: Any = record.get("players", record.get("seats", 0))  # their names, or their number
        if isinstance(players, int) and "score" not in record:
            return entries or [Entry(n + 1) for n in range(players)]
        names = [e.name for e in entries] if isinstance(players, int) else _split_names(players)
        scores = record.get("score") or [each.score for each in entries if each.score is not None]
        if names and scores and len(names) != len(scores):
            raise ValueError(
                f"there are {counted(len(scores), 'score')} for {counted(len(names), 'player')}"
            )
        return [
            Entry(n + 1, names[n] if names else "", scores[n] if scores else None)
            for n in range(len(names or scores))
        ]

    def _check_size(self, size: int, noted: Record) -> None:
        for count in (noted.get("seats"), noted.get("players")):
            if isinstance(count, int) and count != size:
                raise ValueError(
                    f"there are {counted(size, 'score')} for {counted(count, 'player')}"
                )
        try:
            if size not in self._allowed_sizes:
                self._game.options.from_settings({"seats": size})
                self._allowed_sizes.add(size)
        except InputError:
            cause = f"{self._game.title} cannot be played by {counted(size, 'player')}"
            if size == 1:
                lack = (
                    "no other row is of this game"
                    if self.has_row_per_player
                    else "a score is missing"
                )
                cause = f"{lack}, and {cause}"
            raise ValueError(cause) from None

    def _winners(self, entries: Sequence[Entry], noted: Record, note: Note) -> list[int]:
        """The best score wins. A noted winner can part a tie, or stand against the scores."""
        scores = [each.score for each in entries if each.score is not None]
        best = (min if self._game.lowest_wins else max)(scores, default=None)
        leaders = [n for n, each in enumerate(entries) if each.score == best]
        leaders = leaders if len(scores) == len(entries) else []
        winner = noted.get("winner", "")
        if flagged := [n for n, each in enumerate(entries) if each.has_won]:
            return flagged
        if found := _find(winner, entries):
            return found
        if winner.casefold() in DRAW_WORDS:
            return leaders if len(leaders) > 1 else list(range(len(entries)))
        if winner:
            cause = f"the winner '{winner}' is not one player of this game, or a seat's number"
            if len(leaders) != 1:
                raise ValueError(cause)
            note(f"{cause}; the best score wins")
        if not leaders:
            lacking = next(each for each in entries if each.score is None)
            whose = f"of {lacking.name}" if self.has_row_per_player else lacking.label
            raise ValueError(f"the score {whose} is missing, and no winner is noted")
        return leaders

    def _order(self, entries: Sequence[Entry], first: str, note: Note) -> list[int] | None:
        """The entries' places in order of play, or None if that is not known."""
        places = list(range(len(entries)))
        if self.is_listed_in_order:
            return places
        orders = {each.order: n for n, each in enumerate(entries) if each.order is not None}
        if len(orders) == len(entries):
            return [orders[order] for order in sorted(orders)]
        marked = [n for n, each in enumerate(entries) if each.order == 1 and 0 not in orders]
        starters = _find(first, entries) or marked
        if len(starters) == 1:
            return places[starters[0] :] + places[: starters[0]]
        if first:
            note(f"the first player '{first}' is not one player of this game, or a seat's number")
        return None


def _entry(label: int | str, record: Record, suffix: str) -> Entry:
    def cell(role: str) -> Any:
        return record.get(role + suffix)

    score = cell("score")
    is_person = Heading("score", label).is_person and score is not None
    return Entry(
        label,
        name=cell("player") or cell("username") or (str(label) if is_person else ""),
        score=score,
        order=cell("order"),
        has_won=bool(cell("win")) or label == SIDES[0],
    )


def _find(cell: str, entries: Sequence[Entry]) -> list[int]:
    """The places of the players that a cell names or numbers. Empty if any of them is unclear."""

    def one(name: str) -> list[int]:
        named = [n for n, each in enumerate(entries) if _folded(each.name) == _folded(name)]
        number = re.fullmatch(r"(?i)(?:p|player|seat|игрок|joueur)? ?(\d)(?:[.,]0+)?", name)
        numbered = [n for n, each in enumerate(entries) if number and each.label == int(number[1])]
        return named if name and len(named) == 1 else numbered

    parts = [one(name) for name in _split_names(cell)]
    return one(cell) or (sorted({n for (n,) in parts}) if all(parts) else [])


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".!")
