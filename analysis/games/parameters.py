"""The parameters of a design: the single values that advice, tuning and the lab can change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from sim.files.layouts import name_of
from sim.games.kit.declarations import CELL
from sim.model.game import Variant


@dataclass(frozen=True, eq=False)
class DesignParameter:
    """One value that may change: an option, a card's number, or one place of a list option."""

    option: str
    present: Any
    choices: Sequence[Any]  # the values to try, or to offer
    _: KW_ONLY
    entry: str | int | None = None  # the card, or the place
    present_list: Sequence[Any] = ()  # the whole list, if this is a place in one
    meaning: str = ""  # in a sentence
    is_closed: bool = False  # whether it can have no value but its choices

    @property
    def key(self) -> str:
        """Its name, such as `target`, `count.O` or `head_start.1`."""
        return self.option if self.entry is None else f"{self.option}.{self.entry}"

    @property
    def is_card(self) -> bool:
        return isinstance(self.entry, str)

    @property
    def is_place(self) -> bool:
        return isinstance(self.entry, int)

    @property
    def is_numeric(self) -> bool:
        """Whether it is a whole number now and in every choice."""
        return all(type(value) is int for value in (self.present, *self.choices))

    @property
    def setting_key(self) -> str:
        """The name by which `--set` changes it. A list can only be set whole."""
        return self.option if self.is_place else self.key

    def setting(self, value: Any, others: Mapping[str, Any] | None = None) -> Any:
        """What `--set` takes for a value. A list keeps its changes in the `others` settings."""
        if not isinstance(self.entry, int):
            return value
        places = list((others or {}).get(self.option, self.present_list))
        places[self.entry] = value
        return places

    def step_size(self, number: float) -> float:
        """How far another number is from the present one, on a scale from 0 to 1."""
        return float(abs(number - self.present) / (abs(number) + abs(self.present)))

    def nearest(self, wanted: Any) -> Any:
        """The choice that is nearest to a value."""
        if self.is_numeric:
            return min(self.choices, key=lambda choice: abs(choice - wanted))
        return wanted if wanted in self.choices else self.choices[0]


@dataclass(frozen=True)
class CardNumbers:
    """One numeric column of the deck, which has a parameter for each card, such as `count.O`."""

    option: str
    label: str
    present: Mapping[str, int]  # by the entry after the dot
    is_count: bool  # counts add up to a pile's size
    largest_first: Sequence[str] = ()  # the order that abundance asks of these numbers
    column: str = ""  # of a designer's spreadsheet, whose cells are named as in `cell.Ace.rank`
    card_words: str = "{}"  # how a sentence names a card

    @property
    def noun(self) -> str:
        """What a sentence calls one of the numbers."""
        return "count" if self.is_count else self.column or self.option

    @property
    def scale_name(self) -> str:
        """What a sentence calls all of them."""
        return f"“{self.noun}”" if self.column else self.label.partition(",")[0].lower()

    @property
    def name(self) -> str:
        """What [change] calls the whole column, such as `value` or `cell.rank`."""
        return f"{self.option}.{self.column}" if self.column else self.option

    @property
    def is_constrained(self) -> bool:
        """Whether the table [keep] can tie one card's number to the others'."""
        return self.is_count or bool(self.largest_first)

    def key(self, card: str) -> str:
        return self.parameter(card, ()).key

    def parameter(self, card: str, choices: Sequence[Any]) -> DesignParameter:
        entry = f"{card}.{self.column}" if self.column else card
        return DesignParameter(self.option, self.present[card], choices, entry=entry)


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def sheet_numbers(variant: Variant) -> Iterator[CardNumbers]:
    """The numeric columns of each of a one-file game's spreadsheets, and its counts."""
    for rows in variant.components.values() if has_cell_option(variant) else ():
        cards = {name_of(row): dict(list(row.items())[1:]) for row in rows}
        for column in {"count": None} | {key: None for row in cards.values() for key in row}:
            blank = 1 if column == "count" else 0
            cells = {card: row.get(column, blank) for card, row in cards.items()}
            if cells and all(map(is_number, cells.values())):
                yield CardNumbers(CELL, column, cells, column == "count", column=column)


def option_parameters(variant: Variant) -> Iterator[DesignParameter]:
    """A parameter for each option, but for the tables that hold changes to single cards.

    Its choices are the values that have a name: words such as `any`, or the bundled components.
    """
    game = variant.game
    for key, present in variant.rules.items():
        if isinstance(present, dict):
            continue
        words = game.options.words_of(key) if key in game.options.model_fields else []
        yield DesignParameter(
            key,
            present,
            list(game.components[key].bundled) if key in game.components else words,
            meaning=variant.meaning(key),
            is_closed=bool(words) and not game.options.takes_numbers(key),
        )


def cell_parameter(variant: Variant, card: str, column: str, value: Any) -> DesignParameter | None:
    """The parameter for one cell of a spreadsheet, or None if no option can change that cell."""
    if has_cell_option(variant):
        if isinstance(value, str):
            return None
        return DesignParameter(CELL, value, (), entry=f"{card}.{column}")
    if isinstance(variant.rules.get(column), dict):
        return DesignParameter(column, value, (), entry=card)
    return None


def has_cell_option(variant: Variant) -> bool:
    """Whether one option reaches every number of every sheet, as `cell.Ace.rank` does."""
    return isinstance(variant.rules.get(CELL), dict)


def places_of(variant: Variant, option: str, by_seat: Mapping[str, int]) -> list[Any]:
    """A list option's present value. One that is in `by_seat` gets a number for every seat."""
    places = list(variant.rules[option])
    if option in by_seat:
        return (places + [by_seat[option]] * variant.seats)[: variant.seats]
    return places
