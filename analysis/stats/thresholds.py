"""How large something must be before a report calls it a difference or a fault."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sim.errors import InputError, unknown


def _threshold(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Thresholds:
    negligible_share: float = _threshold(0.01, "Two shares closer than this count as the same.")
    negligible_ratio: float = _threshold(
        0.02, "Two other figures count as the same when they differ by less than this part."
    )
    seat_bias: float = _threshold(0.02, "A seat is favoured when it wins this much over its share.")
    draws: float = _threshold(0.1, "More draws than this share of games is a fault.")
    fewest_games: float = _threshold(
        200, "With fewer games than this, a game's own sections raise no finding."
    )
    card_worth: float = _threshold(
        0.05, "A card is too strong or weak when one in the opening hand moves wins this much."
    )
    dry_turns: float = _threshold(0.33, "A larger share of turns with no way to score is a fault.")
    rare: float = _threshold(0.002, "A substance or atom is rare below this share of games.")
    unused: float = _threshold(0.25, "A larger share of rare substances or atoms is a fault.")
    dead_card: float = _threshold(
        0.33, "Casino: a card is dead when it scores under this part as often as the average one."
    )
    top_substance: float = _threshold(
        0.15, "Casino: a larger share of the points from one substance is a fault."
    )
    unfamiliar: float = _threshold(
        0.25, "Casino: a larger share of tricks from outside the school list is a fault."
    )
    crowded_table: float = _threshold(
        15, "Casino: more loose cards than this on the average table is a fault."
    )
    overpaid: float = _threshold(
        1.75, "Casino: a price is too high at this many times the usual for so hard a substance."
    )
    big_trick: float = _threshold(
        0.33, "Casino: a larger share of the winner's score from one trick is a fault."
    )
    gift: float = _threshold(
        0.5, "Casino: a trick is a gift when upgrades give each rival this part of its points, net."
    )
    runs_out: float = _threshold(
        0.1, "Running out of cards or pawns in a larger share of games is a fault."
    )
    short_race: float = _threshold(5, "Uranium: reaching the goal in fewer rounds is a fault.")
    seconds_per_turn: float = _threshold(30, "The pace at which turns are counted as minutes.")
    games_per_evening: float = _threshold(5, "How many games an evening holds.")

    def changed(self, changes: Mapping[str, Any]) -> "Thresholds":
        for name, value in changes.items():
            if name not in self.meanings():
                raise unknown("threshold", name, self.meanings())
            if type(value) not in (int, float) or not 0 <= value <= 1e6:
                raise InputError(f"Threshold {name} cannot be '{value}'. It takes a number from 0.")
        return replace(self, **changes)

    @classmethod
    def meanings(cls) -> dict[str, str]:
        return {each.name: each.metadata["meaning"] for each in fields(cls)}
