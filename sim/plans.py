"""A plan is a run before it is played: its arms, and how many deals each gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.arms import Arm
from sim.games import Game


@dataclass(frozen=True)
class Plan:
    arms: Sequence[Arm]
    deals: Sequence[int]  # by arm
    seed: int = 0
    logged_games: int = 0
    title: str = ""
    command: str = ""  # that repeats it
    study: str = ""  # the study file's text
    # What the report and `resume` need beyond the arms, such as thresholds.
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return self.arms[0].variant.game
