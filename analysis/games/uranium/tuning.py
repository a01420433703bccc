"""The numbers of Uranium's piles that `assay tune` can change."""

from analysis.games import TuningHints
from analysis.games.parameters import CardNumbers
from sim.games.uranium.options import SIDES
from sim.model.game import Variant


def card_numbers(variant: Variant) -> list[CardNumbers]:
    return [
        CardNumbers(
            side,
            f"{side.removesuffix('s').capitalize()} cards, by value",
            {str(row["value"]): row[side] for row in variant.components["deck"]},
            is_count=True,
        )
        for side in SIDES
    ]


TUNING = TuningHints(stuck_metric="stuck_rate", card_numbers=card_numbers)
