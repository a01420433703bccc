"""What a designer declares in a game's class. They are plain data, checked as they are made."""

from collections.abc import Callable
from string import Formatter
from typing import Any, ClassVar, Self, TypeVar

from sim.errors import InputError, unknown
from sim.files.sources import run_source
from sim.model.game import GameFile
from sim.model.options import HOUSE_RULES

MOST_SEATS = 7
MOST_CARDS = 10_000
LONGEST_ROW = 10_000
CELL = "cell"  # the option that changes a number in a spreadsheet
# What a move can carry, and so what its wording can name.
PARTS = ("card", "cards", "seat", "number")
# What `game` has besides its declarations.
FIELDS = ("seat", "seats", "turn", "scores", "max_turns")
VERBS = ("offer", "roll", "chance", "next_turn", "ask", "end", "win", "say")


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

    def __init_subclass__(
        cls, *, seats: int | tuple[int, int] = 2, lowest_wins: bool = False, most_moves: int = 500
    ) -> None:
        fewest, most = (seats, seats) if isinstance(seats, int) else seats
        _need(2 <= fewest <= most <= MOST_SEATS, f"seats are from 2 to {MOST_SEATS}, as in (2, 4)")
        _need(most_moves in range(1, 100_001), "most_moves is from 1 to 100,000")
        cls._seats, cls._lowest_wins, cls._most_moves = (fewest, most), lowest_wins, most_moves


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


def is_seen(field: "Numbers", file: GameFile) -> bool:
    """Whether every seat sees a number. In a file that is not strict, they see its counters."""
    return field.is_seen if file.is_strict else not field.secret


def declared(game: type[Game], kind: type[D]) -> list[D]:
    """In the order of the file."""
    return [each for each in vars(game).values() if isinstance(each, kind)]


class option(Declared):  # noqa: N801
    """A number or a switch that `--set` can change. Each of `words` stands for a number."""

    def __init__(
        self,
        default: Any,
        low: float | None = None,
        high: float | None = None,
        help: str = "",
        **words: int,
    ) -> None:
        self.default, self.low, self.high, self.help, self.words = default, low, high, help, words
        self.kind = int if default in words else type(default)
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
        self.cards, self.public = cards, public


class Hands(Pile):
    """A pile for each seat. Unless it is public, only its owner sees it."""

    is_per_seat = True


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


class counter(Number):  # noqa: N801
    """A number whose mean at a game's end is a metric. No player sees it unless it is public."""

    def __init__(self, help: str = "", *, public: bool = False) -> None:
        super().__init__()
        self.help, self.is_seen = help, public


class Move(Declared):
    """A kind of move. Its wording follows the player's name, as in "takes {card}"."""

    def __init__(self, wording: str) -> None:
        self.wording, self.parts = wording, parts_of(wording, PARTS)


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


def _need(holds: bool, advice: str) -> None:
    if not holds:
        raise ValueError(advice)
