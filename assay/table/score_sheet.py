"""Reading a score sheet: a row for each game, with a column for each seat or one for all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sim.errors import InputError
from sim.files.layouts import Column, Layout, Record, whole_number
from sim.files.tables import NoHeaderError, read_table
from sim.model.game import Game
from sim.model.options import MILLION
from sim.model.plan import Played
from sim.words import counted, ordinal

MOST_GAMES = 10_000
SEATS = range(8)  # a sheet may count them from 0 or from 1
SCORE = whole_number(-(10**9), 10**9)
PLAYER_WORDS = ("player", "seat", "name", "игрок", "joueur")
SCORE_WORDS = ("score", "points", "очки", "счёт", "счет")
USUAL_HEADINGS = "It is headed like this: Player 1, Score 1, Player 2, Score 2, Turns, Minutes."
DRAW_WORDS = ("draw", "tie", "ничья", "nul", "nulle", "égalité")


def _names(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;/]", cell)]


def _scores(cell: str) -> list[int]:
    """101, 64 or 101:64 or 101–64. A minus sign stands straight before its digits."""
    if re.search(r"\d,\d{3}\b", cell):
        raise ValueError(f"'{cell}' could be thousands; put a space after each comma")
    return [SCORE(part) for part in re.split(r" ?[,;/:] ?|(?<=\d)[-–]| [-–] | ", cell)]


def _minutes(cell: str) -> float:
    if clock := re.fullmatch(r"(\d{1,2}):(\d\d):(\d\d)", cell):
        hours, minutes, seconds = map(int, clock.groups())
        total = 60 * hours + minutes + seconds / 60
    elif plain := re.fullmatch(
        r"(?:[~≈] ?)?(\d{1,4}(?:[.,]\d+)?(?:E[+-]\d\d)?) ?(?:min\w*|мин\w*)?\.?", cell
    ):
        total = float(plain[1].replace(",", "."))
    else:
        total = 0
    if not 0 < total <= 600:
        raise ValueError(f"'{cell}' is not a number of minutes up to 600, such as 12.5")
    return total


def _by_seat(words: Sequence[str], seat: int, others: Sequence[str] = ()) -> tuple[str, ...]:
    own = [text for word in words for text in (f"{word} {seat}", f"{ordinal(seat)} {word}")]
    pairs = [(word, f"{other} {seat}") for word in words for other in others]
    return (*own, *(f"{a} {b}" for pair in pairs for a, b in (pair, pair[::-1])))


NOTED = (
    Column("players", _names, ("names", "игроки", "joueurs"), required=False),
    Column("seats", whole_number(1, len(SEATS)), ("мест", "places"), required=False),
    Column("winner", str, ("победитель", "gagnant", "vainqueur"), required=False),
    Column("turns", whole_number(1, MILLION), ("ходы", "ходов", "tours"), required=False),
    Column(
        "minutes",
        _minutes,
        ("min", "mins", "минуты", "минут", "мин", "duration", "durée"),
        required=False,
    ),
    Column(
        "remark",
        str,
        ("remarks", "note", "notes", "comment", "заметка", "примечание", "remarque"),
        required=False,
    ),
)
_SCORES = [
    Column(f"score {n}", SCORE, _by_seat(SCORE_WORDS, n, PLAYER_WORDS), required=n == 1)
    for n in SEATS
]
_PLAYERS = [Column(f"player {n}", str, _by_seat(PLAYER_WORDS, n), required=False) for n in SEATS]
BY_SEAT = (_SCORES[1], _SCORES[0], *_SCORES[2:], *_PLAYERS, *NOTED)
TOGETHER = (Column("result", _scores, ("scores", *SCORE_WORDS, "résultat")), *NOTED)


def read_score_sheet(location: str | Path, game: Game) -> list[Played]:
    def faults(record: Record) -> Iterator[str]:
        try:
            _played(record, game)
        except ValueError as error:
            yield str(error)

    layout = Layout(
        "score sheet",
        BY_SEAT,
        MOST_GAMES,
        is_list=True,
        unread=("game", "date", "no", "#", "№", "партия", "дата", "partie"),
        check=faults,
    )
    try:
        records = read_table(location, layout)
    except NoHeaderError as no_header:
        try:
            records = read_table(location, replace(layout, columns=TOGETHER))
        except NoHeaderError:
            raise InputError(f"{no_header} {USUAL_HEADINGS}") from None
    return [_played(record, game) for record in records]


def _played(record: Record, game: Game) -> Played:
    """Raises ValueError with what is wrong in the row."""
    seats = [n for n in SEATS if f"score {n}" in record or f"player {n}" in record]
    for seat in range(min(seats[0], 1), seats[-1] + 1) if seats else ():
        if f"score {seat}" not in record:
            raise ValueError(f"the score {seat} is missing")
    scores = record.get("result") or [record[f"score {seat}"] for seat in seats]
    names = (
        record.get("players")
        or [record.get(f"player {seat}", "") for seat in seats]
        or [""] * len(scores)
    )
    for count, noun in ((len(names), "player"), (record.get("seats", len(scores)), "seat")):
        if count != len(scores):
            raise ValueError(
                f"there are {counted(len(scores), 'score')} for {counted(count, noun)}"
            )
    try:
        game.options.from_settings({"seats": len(scores)})
    except InputError:
        raise ValueError(
            f"{game.title} cannot be played by {counted(len(scores), 'player')}"
        ) from None
    players = [name or f"Player {seat + 1}" for seat, name in enumerate(names)]
    return Played(
        players=players,
        scores=scores,
        winners=_winners(record.get("winner", ""), players, scores, seats, game),
        **{key: record[key] for key in ("turns", "minutes", "remark") if key in record},
    )


def _winners(
    noted: str, players: Sequence[str], scores: Sequence[int], seats: Sequence[int], game: Game
) -> list[int]:
    """The best score wins. A winner that is noted can part a tie, or stand against the scores."""
    best = (min if game.lowest_wins else max)(scores)
    leaders = [seat for seat, score in enumerate(scores) if score == best]
    if not noted:
        return leaders
    if noted.casefold() in DRAW_WORDS:
        return leaders if len(leaders) > 1 else list(range(len(scores)))
    numbers = list(map(str, seats or range(1, len(scores) + 1)))
    winners = set()
    for name in _names(noted) if noted not in players else [noted]:
        named = [
            seat for seat, player in enumerate(players) if player.casefold() == name.casefold()
        ]
        if len(named) != 1 and name not in numbers:
            raise ValueError(
                f"the winner '{name}' is not one player of this game, or a seat's number"
            )
        winners.add(named[0] if len(named) == 1 else numbers.index(name))
    return sorted(winners)
