"""The numbers of Casino's deck that `assay tune` can change."""

from analysis.games import TuningHints
from analysis.games.casino.abundance import crust_shares
from analysis.games.parameters import CardNumbers
from sim.model.game import Variant


def _cards(variant: Variant) -> dict[str, tuple[int, int]]:
    """Each element's count and value, commonest in nature first."""
    deck = sorted(variant.components["deck"], key=lambda c: -crust_shares().get(c["element"], 0))
    return {card["element"]: (card["count"], card["value"]) for card in deck}


def card_numbers(variant: Variant) -> list[CardNumbers]:
    cards = _cards(variant)
    ranked = [element for element in cards if element in crust_shares()]
    counts, values = ({element: card[i] for element, card in cards.items()} for i in (0, 1))
    return [
        CardNumbers("count", "Cards in the deck", counts, is_count=True, largest_first=ranked),
        CardNumbers("value", "Card values", values, is_count=False, largest_first=ranked[::-1]),
    ]


TUNING = TuningHints(card_numbers=card_numbers, by_seat={"head_start": 0})
