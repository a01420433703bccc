"""What the seat to move can see, with cards as symbols and substances as formulas."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sim.casino.chemistry import Chemistry
from sim.casino.formulas import with_subscripts
from sim.stepping import Sitting

Move = Mapping[str, Any]  # as a replay's JSON gives it


class Position:
    def __init__(self, sitting: Sitting, chemistry: Chemistry) -> None:
        view = sitting.view
        self.chemistry, self.options = chemistry, chemistry.variant.options
        self.hand, self.table = cards_of(view.hand, chemistry), cards_of(view.table, chemistry)
        self.moves: list[Move] = [sitting.tell(move) for move in range(len(sitting.moves.points))]
        self.is_opening = view.turn == 0
        self.this_turn = [made.told for made in sitting.history if made.turn == view.turn]
        self.captures_made = [move for move in self.this_turn if move["move"] == "capture"]
        self.cards_spent = sum(len(move["hand"]) for move in self.captures_made)
        self.cards_allowed: int = view.cards_per_turn - self.cards_spent
        formulas = [chemistry.formulas[substance] for substance in view.trick_substance]
        self.open_tricks = dict(zip(view.trick_number.tolist(), formulas, strict=True))

    def describe(self, move: Move) -> str:
        """A legal move, as one entry of a list to choose from."""
        cards, made = " ".join(move["hand"]), with_subscripts(move.get("substance", ""))
        match move["move"]:
            case "capture":
                words = f"capture {made}" + f" with {cards}" * bool(cards)
            case "upgrade":
                trick = name_trick(move["trick"], self.open_tricks[move["trick"]])
                words = f"upgrade {trick} to {made} with {cards}"
            case kind:
                return f"{kind} {cards}".strip()
        return f"{words}  +{move['points']}"


def cards_of(by_element: Iterable[int], chemistry: Chemistry) -> Counter[str]:
    return Counter({e: int(n) for e, n in zip(chemistry.elements, by_element, strict=True) if n})


def spell(cards: Counter[str]) -> str:
    return " ".join(cards.elements())


def name_trick(number: int, formula: str) -> str:
    return f"#{number} {with_subscripts(formula)}"
