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
