"""The changes that advice tries on a card or substance of Casino that a finding names."""

from collections.abc import Iterator
from statistics import median_low

from analysis.games.adjustments import (
    DRASTIC_COST,
    Adjustment,
    count_adjustments,
    number_adjustment,
)
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import atoms_of
from sim.model.game import Variant


def adjustments_for(variant: Variant, subject: str) -> Iterator[Adjustment]:
    """The changes to try for `subject`, which is an element's symbol or a substance's formula.

    For a substance they include the count and value of each of its elements.
    """
    deck = {card["element"]: card for card in variant.components["deck"]}
    chemistry, name = Chemistry(variant), variant.names.get(subject, subject)
    is_substance = subject in chemistry.formulas and subject not in deck
    if is_substance:
        price = int(chemistry.prices[chemistry.formulas.index(subject)])
        yield number_adjustment(f"price.{subject}", f"the price of {name}", price)
        struck = [*variant.rules["without"], subject]
        yield Adjustment(
            "without", None, [struck], lambda _: f"Strike {name} from the list", DRASTIC_COST
        )
    usual = median_low(card["value"] for card in deck.values())
    for element in filter(deck.__contains__, atoms_of(subject) if is_substance else [subject]):
        card = deck[element]
        is_usable = any(element in atoms_of(formula) for formula in chemistry.formulas)
        yield from count_adjustments(
            f"count.{element}", element, card["count"], is_usable=is_usable
        )
        if variant.rules["prices"] == "computed":
            far_lower = [usual, usual // 2] if card["value"] > 2 * usual else []
            yield number_adjustment(
                f"value.{element}", f"the value of {element}", card["value"], *far_lower
            )
