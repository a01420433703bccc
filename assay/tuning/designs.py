"""The designs that a search may try. A design gives each dial one of its choices."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from assay.tuning.decks import Constraints
from sim.review.tuning import CardNumbers

Design = dict[str, Any]


@dataclass(frozen=True)
class Dial:
    """One thing that may change: an option, a card's number, or one place of a list."""

    option: str
    entry: str | int | None  # the card, or the place
    present: Any
    choices: Sequence[Any]

    @property
    def key(self) -> str:
        return self.option if self.entry is None else f"{self.option}.{self.entry}"

    @property
    def is_card(self) -> bool:
        return isinstance(self.entry, str)

    @property
    def is_numeric(self) -> bool:
        return all(type(value) is int for value in (self.present, *self.choices))

    def nearest(self, wanted: Any) -> Any:
        if self.is_numeric:
            return min(self.choices, key=lambda choice: abs(choice - wanted))
        return wanted if wanted in self.choices else self.choices[0]

    def distance(self, value: Any) -> float:
        """Any change counts 1, since it lengthens the list, and up to 1 more for its size."""
        if value == self.present:
            return 0.0
        if not self.is_numeric:
            return 1.5
        return float(1 + abs(value - self.present) / (abs(value) + abs(self.present)))


@dataclass(frozen=True)
class Column:
    numbers: CardNumbers
    constraints: Constraints

    def key(self, card: str) -> str:
        return f"{self.numbers.option}.{card}"


@dataclass(frozen=True)
class Space:
    dials: Sequence[Dial]
    columns: Sequence[Column]
    lists: Mapping[str, Sequence[Any]]  # the present value of each list whose places are dials

    @property
    def present(self) -> Design:
        return {dial.key: dial.present for dial in self.dials}

    def nearest(self, wanted: Design, pinned: Collection[str] = ()) -> Design | None:
        """The nearest allowed design, if there is one in which `pinned` cards are as at present."""
        design = {dial.key: dial.nearest(wanted[dial.key]) for dial in self.dials}
        for column in self.columns:
            present, bounds = column.numbers.present, dict(column.constraints.bounds)
            for card, (low, high) in bounds.items():
                if column.key(card) in pinned and low <= present[card] <= high:
                    bounds[card] = (present[card], present[card])
            numbers = replace(column.constraints, bounds=bounds).nearest(
                {card: wanted.get(column.key(card), number) for card, number in present.items()}
            )
            if numbers is None:
                return None
            design |= {key: n for card, n in numbers.items() if (key := column.key(card)) in design}
        return design

    def narrowed(self, columns: Sequence[Column], around: Design) -> "Space":
        """The options and some columns of the deck, with the options starting from `around`."""
        names = [column.numbers.option for column in columns]
        options = [replace(d, present=around[d.key]) for d in self.dials if not d.is_card]
        cards = [dial for dial in self.dials if dial.option in names]
        return replace(self, dials=options + cards, columns=columns)

    def changed(self, design: Design) -> list[Dial]:
        return [dial for dial in self.dials if design[dial.key] != dial.present]

    def distance(self, design: Design) -> float:
        return sum(dial.distance(design[dial.key]) for dial in self.dials)

    def settings(self, design: Design) -> dict[str, Any]:
        """What a design changes, as `--set` would say it."""
        settings: dict[str, Any] = {}
        for dial in self.changed(design):
            if isinstance(dial.entry, int):
                places = settings.setdefault(dial.option, list(self.lists[dial.option]))
                places[dial.entry] = design[dial.key]
            else:
                settings[dial.key] = design[dial.key]
        return settings
