"""What a designer declares in a game's class. They are plain data, checked as they are made."""

import re
import sys
from collections.abc import Callable, Sequence
from string import Formatter
from typing import Any, ClassVar, Self, TypeVar

from sim.errors import InputError, unknown
from sim.files.sources import run_source
from sim.model.game import MOST_SEATS, GameFile
from sim.model.options import ALL_FACTIONS, HOUSE_RULES

MOST_FACTIONS = 32
MOST_CARDS = 10_000
LONGEST_ROW = 10_000
CELL = "cell"  # the option that changes a number in a spreadsheet
# What a move can carry, and so what its wording can name.
PARTS = ("card", "cards", "seat", "number")
# What `game` has besides its declarations.
FIELDS = ("seat", "seats", "turn", "scores", "max_turns")
VERBS = ("offer", "roll", "chance", "next_turn", "ask", "end", "win", "say", "lose")
# A class cannot use these names for parts of its own. It can use `lose`, which hides the verb.
RESERVED = {*FIELDS, *VERBS, HOUSE_RULES, CELL, "stage"} - {"lose"}
# The functions of a class that the engine calls, and what each takes after `game`.
HOOKS = {
    "set_up": (),
    "moves": (),
    "play": ("move",),
    "guess": (),
    "reveal": ("moves",),
    "team": ("seat",),
}


class Declared:
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


D = TypeVar("D", bound=Declared)


class Game:
    """The base of a game's class. Its three functions are `set_up`, `moves` and `play`."""

    _seats: ClassVar[tuple[int, int]]
    _lowest_wins: ClassVar[bool]
    _most_moves: ClassVar[int]
    _teams: ClassVar[tuple[str, ...]]

    def __init_subclass__(
        cls,
        *,
        seats: int | tuple[int, int] = 2,
        teams: int | Sequence[str] = (),
        lowest_wins: bool = False,
        most_moves: int = 500,
    ) -> None:
        fewest, most = (seats, seats) if isinstance(seats, int) else seats
        _need(1 <= fewest <= most <= MOST_SEATS, f"seats are from 1 to {MOST_SEATS}, as in (2, 4)")
        _need(most_moves in range(1, 100_001), "most_moves is from 1 to 100,000")
        cls._seats, cls._lowest_wins, cls._most_moves = (fewest, most), lowest_wins, most_moves
        is_count = type(teams) is int and 1 <= teams <= fewest
        _need(
            is_count or (_are_names(teams) and len(teams) <= most),  # type: ignore[arg-type]
            'write teams=2, or name them as in teams=("loyal", "spy"), with no more teams than '
            "seats. teams=1 makes a co-operative game",
        )
        numbered = isinstance(teams, int) and [f"team {n + 1}" for n in range(teams)]
        cls._teams = tuple(numbered or teams)  # type: ignore[arg-type]


def class_in(file: GameFile) -> type[Game]:
    """Run a designer's file, and return the game's class in it."""
    module = run_source(file.source, file.path)
    classes = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Game) and each is not Game
    ]
    if len(classes) != 1 or classes[0].__bases__ != (Game,):
        raise InputError(
            f"{file.path} must hold one game, as in: class Pig(Game). `assay init` writes "
            f"some. A house rule goes in --set {HOUSE_RULES}=FILE, and a strategy in --players."
        )
    return classes[0]


def paragraphs_of(game: type[Game]) -> list[str]:
    """The rules in words: the paragraphs of the class's docstring, or else of the file's."""
    about = game.__doc__ or sys.modules[game.__module__].__doc__ or ""
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", about) if each.strip()]


def hooks_of(game: type[Game]) -> list[str]:
    """The names of a class's functions that the engine calls. Any others are the designer's."""
    unused = {
        "reveal": not any(move.simultaneous for move in declared(game, Move)),
        "team": len(game._teams) < 2,
    }
    return [name for name in HOOKS if name in vars(game) and not unused.get(name)]


def is_seen(field: "Numbers", file: GameFile) -> bool:
    """Whether every seat sees a number. In a file that is not strict, they see its counters."""
    return field.is_seen if file.is_strict else not field.secret


def declared(game: type[Game], kind: type[D]) -> list[D]:
    """In the order of the file."""
    return [each for each in vars(game).values() if isinstance(each, kind)]


class option(Declared):  # noqa: N801
    """A number, switch or choice of texts that `--set` can change. `words` stand for numbers."""

    def __init__(
        self,
        default: Any,
        low: float | None = None,
        high: float | None = None,
        help: str = "",
        *,
        among: Sequence[str] = (),
        **words: int,
    ) -> None:
        self.default, self.low, self.high, self.help, self.words = default, low, high, help, words
        self.kind, self.among = int if default in words else type(default), among
        if among or self.kind is str:
            _need(
                _are_names(among) and default in among and low is high is None and not words,
                'write option("left", among=("left", "right"), help="Help.") for a choice of texts',
            )
            return
        has_limits = all(type(limit) in (int, self.kind) for limit in (low, high))
        _need(
            self.kind in (int, float, bool)
            and (has_limits or (low is high is None and (self.kind is bool or default in words)))
            and all(type(number) is int for number in words.values()),
            'write option(6, 1, 10, "Help.") with a default and its limits, or '
            'option(True, help="Help.")',
        )
        if low is not None and high is not None:
            _need(-1e9 <= low <= high <= 1e9, "an option's limits are low, then high, within ±1e9")
            _need(default in words or low <= default <= high, "the default is outside the limits")


class Cards(Declared):
    """The rows of a spreadsheet. The first column names each; one headed count gives its copies."""

    def __init__(self, file: str, /, **columns: type) -> None:
        kinds = {int, float, bool, str}
        _need(
            isinstance(file, str) and bool(columns) and {*columns.values()} <= kinds,
            'write Cards("cards.csv", name=str, value=int), with each column as int, float, bool '
            "or str",
        )
        self.file, self.columns = file, columns
        self.extras: dict[str, option | int] = {}

    def plus(self, name: str, copies: "option | int") -> Self:
        """A card that the spreadsheet lacks, such as a joker. Its other cells are empty."""
        is_count = isinstance(copies, int) or (isinstance(copies, option) and copies.kind is int)
        _need(isinstance(name, str) and is_count, 'write .plus("Joker", 2), or give an option')
        self.extras[name] = copies
        return self


class Pile(Declared):
    """Cards in order, of which the last is the top. A deck's first pile starts with all of it."""

    is_per_seat = False

    def __init__(self, cards: Cards, *, public: bool = False) -> None:
        _need(isinstance(cards, Cards), "a pile or hand holds some Cards, as in Pile(cards)")
        self.cards, self.public, self.face_down = cards, public, not public


class Hands(Pile):
    """A pile for each seat. Its owner sees it, or all do if it is public, or none if face down."""

    is_per_seat = True

    def __init__(self, cards: Cards, *, public: bool = False, face_down: bool = False) -> None:
        _need(not (public and face_down), "hands are public or face down, and not both")
        super().__init__(cards, public=public)
        self.face_down = face_down


class Numbers(Declared):
    """Whole numbers in a row, which start at 0. With `of` they are cards, and start at −1."""

    is_per_seat = False

    def __init__(self, length: int | None, *, secret: bool = False, of: Cards | None = None):
        is_length = length is None or (type(length) is int and 1 <= length <= LONGEST_ROW)
        _need(is_length, f"a row's length is a plain number from 1 to {LONGEST_ROW:,}")
        _need(of is None or isinstance(of, Cards), "`of` takes some Cards")
        self.length, self.secret, self.of = length, secret, of
        self.is_seen = not secret  # by every seat

    @property
    def is_single(self) -> bool:
        return self.length is None and not self.is_per_seat


class Number(Numbers):
    """One whole number. A secret one is known to no seat."""

    def __init__(self, *, secret: bool = False, of: Cards | None = None) -> None:
        super().__init__(None, secret=secret, of=of)


class PerSeat(Numbers):
    """A number, or a row of them, for each seat. A secret one is known only to its owner."""

    is_per_seat = True

    def __init__(self, length: int | None = None, *, secret: bool = False, of: Cards | None = None):
        super().__init__(length, secret=secret, of=of)


class Eliminated(PerSeat):
    """For each seat, whether it is out. Such a seat has no turns, and cannot win on score."""

    def __init__(self) -> None:
        super().__init__()


class Factions(Declared):
    """The names of factions, or of decks. Each game deals one to each seat."""

    def __init__(self, *names: str) -> None:
        _need(
            _are_names(names) and 2 <= len(names) <= MOST_FACTIONS and ALL_FACTIONS not in names,
            f'write Factions("raider", "knight"), with from 2 to {MOST_FACTIONS} different names, '
            f"of which none is {ALL_FACTIONS}",
        )
        _need(not any("+" in name for name in names), "a faction's name cannot have a + in it")
        self.names = names


class counter(Number):  # noqa: N801
    """A number whose mean at a game's end is a metric. No player sees it unless it is public."""

    def __init__(self, help: str = "", *, public: bool = False) -> None:
        super().__init__()
        self.help, self.is_seen = help, public


class Move(Declared):
    """A kind of move. Its wording follows the player's name, as in "takes {card}".

    `secret` is the wording for the other seats; or True, to keep only the move's parts from them;
    or False, to tell them all. Left out, it is judged by what the move does.
    """

    def __init__(
        self, wording: str, *, simultaneous: bool = False, secret: str | bool | None = None
    ) -> None:
        self.wording, self.parts = wording, parts_of(wording, PARTS)
        self.simultaneous, self.secret = simultaneous, secret
        _need(
            isinstance(secret, str | bool | None) and secret != "",
            'write secret="plays a card", with what the others are told, or secret=True',
        )
        # The parts that the other seats are told, whatever the move does.
        self.open_parts = self.parts if secret is False else []
        if isinstance(secret, str):
            self.open_parts = parts_of(secret, PARTS)


class table(Declared):  # noqa: N801
    """Marks a function that works out an array once for each variant, in plain Python."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        _need(callable(function), "write @table on the line above a function")
        self.function = function


def parts_of(wording: str, known: tuple[str, ...]) -> list[str]:
    parts = []
    for _, part, form, conversion in Formatter().parse(wording):
        if part is not None:
            if part not in known:
                raise unknown("part of a wording", part, known)
            _need(not (form or conversion), f"write just {{{part}}} in a wording")
            parts.append(part)
    return parts


def _are_names(names: object) -> bool:
    """Whether it is a list of different texts, each with no space at its ends."""
    return (
        isinstance(names, tuple | list)
        and all(isinstance(name, str) and name and name == name.strip() for name in names)
        and len(set(names)) == len(names)
    )


def _need(holds: bool, advice: str) -> None:
    if not holds:
        raise ValueError(advice)
