"""A trained player's knowledge, which is a `Checkpoint` as JSON text, in a file or in a run."""

import hashlib
import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from sim.errors import InputError
from sim.model.game import Restrictions, Variant
from sim.model.options import HOUSE_RULES


class WinRecord(BaseModel, frozen=True, defer_build=True):
    """A trained player's share of wins against greedy players, on fresh deals.

    In a co-operative game it is the wins of a table of them, and `fair` is a greedy table's.
    """

    mean: float
    low: float
    high: float
    fair: float

    @property
    def shows_learning(self) -> bool:
        return self.low > self.fair

    def in_words(self, *, is_cooperative: bool = False) -> str:
        wins = f"It wins {self.mean:.0%} against greedy, where {self.fair:.0%} would be even"
        if is_cooperative:
            wins = f"It wins {self.mean:.0%} of games, and greedy wins {self.fair:.0%}"
        return wins + ("." if self.shows_learning else ", so it has not surely learned the game.")


class Checkpoint(BaseModel, frozen=True, defer_build=True):
    """A trained player's weights, with the rules and the effort that it was trained with."""

    assay_player: Literal[1] = 1  # the format
    game: str
    changes: Mapping[str, Any]  # the options that were not at their defaults
    rules_digest: str
    effort: float
    games: int  # of self-play
    against_greedy: WinRecord | None = None
    weights: Mapping[str, str]  # by input and level: half-precision numbers, in Base64

    def as_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


@lru_cache(32)
def read_knowledge(text: str, where: str = "A trained player") -> Checkpoint:
    try:
        return Checkpoint.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        raise InputError(f"{where} is not as `assay train` writes it ({cause}).") from None


def rules_digest(variant: Variant, restrictions: Restrictions) -> str:
    """A hash of all that decides a variant's games, wherever its files lie."""
    game = variant.game
    files = (*game.components, HOUSE_RULES)
    # Only what is changed, so that a new option in a later release changes no digest.
    rules = {key: variant.rules[key] for key in variant.changed_options if key not in files}
    sources = [file.source for file in variant.code_files]
    essence = [game.name, game.version, rules, variant.components, sources, restrictions]
    return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:24]
