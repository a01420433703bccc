"""A move as far as a person has described it."""

from collections import Counter
from dataclasses import dataclass

from sim.casino.host.position import Move


@dataclass(frozen=True)
class Wish:
    """What was left unsaid is None."""

    kind: str | None
    substance: str | None = None
    trick: int | None = None
    cards: Counter[str] | None = None  # from the hand

    def is_met_by(self, move: Move) -> bool:
        return (
            self.kind in (None, move["move"])
            and self.substance in (None, move.get("substance"))
            and self.trick in (None, move.get("trick"))
            and (self.cards is None or self.cards == Counter(move["hand"]))
        )
