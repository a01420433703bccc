"""The parameters of a design: the single values that advice and tuning can change."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from sim.model.game import Variant


@dataclass(frozen=True, eq=False)
class DesignParameter:
    """One value that may change: an option, a card's number, or one place of a list option."""

    option: str
    present: Any
    choices: Sequence[Any]  # the values to try
    _: KW_ONLY
    entry: str | int | None = None  # the card, or the place
    present_list: Sequence[Any] = ()  # the whole list, if this is a place in one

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

    def parameter(self, card: str, choices: Sequence[int]) -> DesignParameter:
        return DesignParameter(self.option, self.present[card], choices, entry=card)


def places_of(variant: Variant, option: str, by_seat: Mapping[str, int]) -> list[Any]:
    """A list option's present value. One that is in `by_seat` gets a number for every seat."""
    places = list(variant.rules[option])
    if option in by_seat:
        return (places + [by_seat[option]] * variant.seats)[: variant.seats]
    return places
