"""What a game tells `assay tune`: which card numbers may change, and what to print for testers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sim.review.exhibits import Table

if TYPE_CHECKING:
    from sim.games import Variant


@dataclass(frozen=True)
class CardNumbers:
    """One column of the deck, which a dotted option changes a card at a time."""

    option: str
    label: str
    present: Mapping[str, int]  # by the entry after the dot
    is_count: bool  # counts add up to a pile's size
    largest_first: Sequence[str] = ()  # the order that abundance asks of these numbers


@dataclass(frozen=True)
class Handout:
    """All that people need to play a variant at a table."""

    rules: Mapping[str, Sequence[str]]  # sentences, under their headings
    tables: Sequence[Table]


def options_alone(variant: "Variant") -> Handout:
    """For a game that has not put its rules into words."""
    phrases = [variant.options.phrase(name, value) for name, value in variant.rules.items()]
    return Handout({"Play with": phrases}, [])


@dataclass(frozen=True)
class Tuning:
    handout: Callable[["Variant"], Handout] = options_alone
    stuck_metric: str = "no_score_rate"  # a default guard watches it
    deck: str = "deck"  # the component that holds the card numbers
    card_numbers: Callable[["Variant"], Sequence[CardNumbers]] = lambda variant: ()
    # Options that list a number for each seat, with the number of a seat that is left out.
    by_seat: Mapping[str, int] = field(default_factory=dict)
