"""What `assay tune` may change in Uranium's deck, and which figure it must watch."""

from analysis.games import TuningHints
from analysis.games.parameters import CardNumbers
from sim.games.uranium.options import SIDES
from sim.model.game import Variant


def card_numbers(variant: Variant) -> list[CardNumbers]:
    """The copies of each value of card: one group for the protons, and one for the neutrons."""
    return [
        CardNumbers(
            side,
            f"{side.removesuffix('s').capitalize()} cards, by value",
            {str(row["value"]): row[side] for row in variant.components["deck"]},
            is_count=True,
            card_words=f"the {side.removesuffix('s')} {{}}",
        )
        for side in SIDES
    ]


# Tuning must not leave players with no atom to build much more often than they are now.
TUNING = TuningHints(stuck_metric="stuck_rate", card_numbers=card_numbers)
