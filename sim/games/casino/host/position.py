"""What the seat to move can see, with cards as symbols and substances as formulas."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import with_subscripts
from sim.play.stepper import Stepper

MoveRecord = Mapping[str, Any]  # as a replay's JSON gives it


class CasinoPosition:
    """The mover's observation and legal moves, by name."""

    def __init__(self, stepper: Stepper, chemistry: Chemistry) -> None:
        view = stepper.view
        self.chemistry, self.options = chemistry, chemistry.variant.options
        self.hand, self.table = cards_of(view.hand, chemistry), cards_of(view.table, chemistry)
        self.moves: list[MoveRecord] = [
            stepper.tell(move) for move in range(len(stepper.moves.points))
        ]
        self.is_opening = view.turn == 0
        self.this_turn = [made.told for made in stepper.history if made.turn == view.turn]
        self.captures_made = [move for move in self.this_turn if move["move"] == "capture"]
        self.cards_spent = sum(len(move["hand"]) for move in self.captures_made)
        self.cards_allowed: int = view.cards_per_turn - self.cards_spent
        formulas = [chemistry.formulas[substance] for substance in view.trick_substance]
        self.open_tricks = dict(zip(view.trick_number.tolist(), formulas, strict=True))

    def describe(self, move: MoveRecord) -> str:
        """A legal move, as one entry of a list to choose from."""
        cards, made = " ".join(move["hand"]), with_subscripts(move.get("substance", ""))
        match move["move"]:
            case "capture":
                words = f"capture {made} with {cards}" if cards else f"capture {made}"
            case "upgrade":
                trick = name_trick(move["trick"], self.open_tricks[move["trick"]])
                words = f"upgrade {trick} to {made} with {cards}"
            case kind:
                return f"{kind} {cards}".strip()
        return f"{words}  {move['points']:+}"


def cards_of(by_element: Iterable[int], chemistry: Chemistry) -> Counter[str]:
    return Counter({e: int(n) for e, n in zip(chemistry.elements, by_element, strict=True) if n})


def spell(cards: Counter[str]) -> str:
    """Cards as symbols with spaces between, such as "Ca O O"."""
    return " ".join(cards.elements())


def name_trick(number: int, formula: str) -> str:
    return f"#{number} {with_subscripts(formula)}"


@dataclass(frozen=True)
class TypedMove:
    """A move as far as a person has typed it. What was left unsaid is None."""

    kind: str | None
    substance: str | None = None
    trick: int | None = None
    cards: Counter[str] | None = None  # from the hand

    def is_met_by(self, move: MoveRecord) -> bool:
        return (
            self.kind in (None, move["move"])
            and self.substance in (None, move.get("substance"))
            and self.trick in (None, move.get("trick"))
            and (self.cards is None or self.cards == Counter(move["hand"]))
        )
