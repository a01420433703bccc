"""What the headings of a score sheet mean.

A heading is read word by word, so "Player 1 score", "p1_score" and "Очки 1" are one heading.
One with a word that is not known here means nothing, and its column is reported as unused.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sim.files.headers import LONGEST_HEADING, MOST_COLUMNS, plain
from sim.files.sheets import clean

# For each term, the words that stand for it.
VOCABULARY = {
    "player": "player p person joueur j игрок игрока",
    "players": "players names joueurs игроки игроков",
    "name": "name playername nom имя",
    "username": "username",
    "seat": "seat siège",
    "seats": "seats places мест",
    "score": "score scores playerscore points pts vp result résultat очки счёт результат",
    "winner": "winner winners победитель gagnant vainqueur",
    "loser": "loser losers perdant проигравший",
    "win": "win won wins победа victoire",
    "start": "start starting",
    "began": "began starts started starter начал начинал commence",
    "position": "position",
    "order": "order startposition ordre порядок очерёдность",
    "turns": "turns turn ходы ходов хода tours tour",
    "each": "each per par chacun каждого на",
    "minutes": "minutes minute min mins минуты минут мин минутах",
    "hours": "hours hour hrs hr h heures часы часов часах ч",
    "seconds": "seconds secs sec secondes секунды секунд сек",
    "duration": "duration length playtime durée длительность продолжительность",
    "time": "time temps время",
    "remark": "remark remarks note notes comment comments remarque remarques commentaire "
    "заметка заметки примечание комментарий",
    "game": "game boardgame jeu игра игры",
    "play": "play playing match partie партия партии",
    "id": "id",
    "number": "number no num n count nombre nb номер число количество",
    "date": "date day timestamp jour дата день",
    "title": "title titre название",
    "total": "total final sum всего итого итог сумма",
    # These name no column that is read, but show that a heading is no person's name.
    "other": "location place venue lieu место colour color new rating rank round rounds раунд "
    "manche margin difference diff average mean version seed session table week year index",
    "": "of the in who went goes s st nd rd th er e de du en й в кто approx",
}
ORDINALS = ("first premier первый", "second deuxième второй", "third", "fourth", "fifth", "sixth")
UNITS = ("minutes", "hours", "seconds")
# For each role, the terms of its headings. "Total" may be added to any of them.
OF_A_SEAT = {
    "player": "player, seat, name, player name",
    "username": "player username",
    "score": "score, player score, seat score, name score",
    "order": "order, player order, player turns order, player start position, player seat",
    "win": "win, player win, player winner",
}
OF_A_ROW = {
    "player": "player, name, player name",
    "players": "players, player players",
    "seats": "seats, players number, player number, seats number",
    "score": "score, player score",
    "order": "seat, seat number, order, turns order, play order, player order, start position",
    "win": "win",
    "winner": "winner, winner name, winner player",
    "first player": "began, start player",
    "turns": "turns, turns number",
    "turns each": "turns each, turns each player, turns number each player",
    "duration": "duration, game duration, play duration, play time, game time",
    "remark": "remark",
    "title": "game name, game title, title",
    "game": "game",
    "play": "play, play id, play number, game number, game id, id, number",
    "date": "date, play date",
}
# The terms that a score sheet of two players may have in place of 1 and 2.
SIDES = ("winner", "loser")

_TERMS = {plain(word): term for term, words in VOCABULARY.items() for word in words.split()}
_TERMS |= {plain(word): str(n) for n, words in enumerate(ORDINALS, 1) for word in words.split()}
_UNKNOWN = "?"


class Heading(NamedTuple):
    """What one heading says its column holds."""

    role: str
    seat: int | str | None = None  # a number, a side or a person's name
    unit: str = ""  # of a duration
    team: str = ""  # whose score or players it holds

    @property
    def name(self) -> str:
        whose = self.team or self.seat
        return self.role if whose is None else f"{self.role} {whose}"

    @property
    def is_person(self) -> bool:
        return isinstance(self.seat, str) and self.seat not in SIDES


def read_headings(cells: Sequence[str]) -> dict[int, Heading]:
    """By their place in the row, the headings that have a meaning."""
    cells = cells[:MOST_COLUMNS]
    found = {place: each for place, cell in enumerate(cells) if (each := _heading(cell[:100]))}
    times = Counter(found.values())
    # Beside "Second player", "First player" is a seat; beside "Player 1" it is who began.
    lacks_first_seat = Heading("player", 2) in times and Heading("player", 1) not in times
    # "Player, Score, Player, Score" has its seats in order, without their numbers.
    scores = [plain(cells[place]) for place in found if found[place] == Heading("score")]
    has_repeats = len(scores) > 1 and len(set(scores)) == 1
    numbered: Counter[Heading] = Counter()
    for place, each in found.items():
        if each in (Heading("player"), Heading("score")) and has_repeats:
            numbered[each] += 1
            found[place] = each._replace(seat=numbered[each])
        elif each == Heading("winner") and Heading("player", "loser") in times:
            found[place] = Heading("player", "winner")
        elif each == Heading("first player") and lacks_first_seat and "1" in terms_of(cells[place]):
            found[place] = Heading("player", 1)
    # Beside "Score 1", a "Total score" or a "Winner's score" adds nothing.
    by_number = {each.role for each in found.values() if isinstance(each.seat, int)}
    if "score" in by_number:
        by_number |= OF_A_SEAT.keys()
    return {
        place: each
        for place, each in found.items()
        if isinstance(each.seat, int) or each.role not in by_number
    }


def people_in(cells: Sequence[str]) -> dict[int, Heading]:
    """The headings that may be people's names, as in "Ann" or, more surely, "Ann's score"."""
    named, bare = {}, {}
    for place, cell in enumerate(map(clean, cells[:MOST_COLUMNS])):
        # An initial is part of a name here, though "P" and "H" are words elsewhere.
        terms = terms_of(re.sub(r"(?<!['’])\b[^\W\d_]\b|\d+", " initial ", cell))
        is_name = _UNKNOWN in terms_of(cell) or (len(cell) == 1 and cell.isalpha())
        if is_name and terms <= {_UNKNOWN, "score", "total"}:
            if "score" in terms:
                words = re.split(r"['’]s\b|[\s_():]+", cell)
                name = " ".join(word for word in words if _UNKNOWN in terms_of(word))
                named[place] = Heading("score", name)
            elif "total" not in terms:
                bare[place] = Heading("score", cell)
    return named or bare


@lru_cache(maxsize=4096)
def _heading(cell: str) -> Heading | None:
    terms = terms_of(cell) - {"total"}
    if cell.strip() in ("#", "№"):
        return Heading("play")
    if len(units := terms.intersection(UNITS)) == 1 or _clock_unit(cell):
        unit = _clock_unit(cell) or next(iter(units))
        rest = terms_of(re.sub(r"(?i)\w+(:\w+)+", "", cell)) - {*UNITS, "total"}
        if rest <= {"duration", "time", "game", "play"}:
            return Heading("duration", unit=unit)
    if "turns" in terms and "duration" in terms:
        terms -= {"duration", "game"}
    if role := _role(terms, OF_A_ROW):
        return Heading(role)
    # A remark in brackets could change the unit of turns or of time, but not a seat or a score.
    terms = terms_of(re.sub(r"\(.*?\)", "", cell)) - {"total"} or terms
    seats = {term for term in terms if term.isdecimal()} or terms.intersection(SIDES)
    role = _role(terms, OF_A_ROW)
    if role or len(seats) != 1:
        return Heading(role) if role and role not in ("turns", "duration") else None
    (seat,) = seats
    if seat == "1" and terms <= {"1", "player"} and not re.search(r"1(\b|_)", cell):  # "1st"
        return Heading("first player")
    role = "player" if terms == {"loser"} else _role(terms - seats, OF_A_SEAT)
    return Heading(role, int(seat) if seat.isdecimal() else seat) if role else None


def _clock_unit(cell: str) -> str:
    """The unit of the first number, in a heading with "h:mm" or "mm:ss"."""
    if clock := re.search(r"(?i)\b(?:(h+:mm|ч+:мм)|m+:ss|м+:сс)", cell):
        return "hours:" if clock[1] else "minutes:"
    return ""


def _role(terms: frozenset[str], roles: dict[str, str]) -> str | None:
    for role, phrases in roles.items():
        if any(terms == set(phrase.split()) for phrase in phrases.split(",")):
            return role
    return None


@lru_cache(maxsize=4096)
def terms_of(cell: str) -> frozenset[str]:
    """The terms of a heading's words. A number stands for itself."""
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", clean(cell[:100]))
    words = re.findall(r"[0-9]+|[^\W\d_]+", spaced)
    if len(words) > LONGEST_HEADING:
        return frozenset({_UNKNOWN, "other"})
    terms = (str(int(w)) if w.isdecimal() else _TERMS.get(plain(w), _UNKNOWN) for w in words)
    return frozenset(terms) - {""}
