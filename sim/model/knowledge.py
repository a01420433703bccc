"""A trained player's knowledge, which is a `Checkpoint` as JSON text, in a file or in a run."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ValidationError, model_serializer

from sim.errors import InputError
from sim.model.game import Restrictions, Variant
from sim.model.options import HOUSE_RULES
from sim.words import listing

# Shares of wins that are closer than this count as the same, as they do in reports by default.
SAME_WINS = 0.01


class TeamRecord(BaseModel, frozen=True, defer_build=True):
    """A trained player's share of wins while it is in one team. `fair` is greedy's in that team."""

    team: str
    mean: float
    low: float
    high: float
    fair: float

    @property
    def is_no_worse(self) -> bool:
        return self.low > self.fair - SAME_WINS


class WinRecord(BaseModel, frozen=True, defer_build=True):
    """A trained player's share of wins against greedy players, on fresh deals.

    In a co-operative game it is the wins of a table of them, and `fair` is a greedy table's.
    Where teams are secret or unequal, `fair` is a greedy player's, and `teams` has each team apart.
    """

    mean: float
    low: float
    high: float
    fair: float
    teams: Sequence[TeamRecord] = ()

    @model_serializer(mode="wrap")
    def _without_empty_teams(self, serialize: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in serialize(self).items() if key != "teams" or value}

    @property
    def shows_learning(self) -> bool:
        """Whether it is surely better than greedy overall, and surely no worse in any team."""
        return self.low > self.fair and all(team.is_no_worse for team in self.teams)

    def wins_sentence(self, *, is_cooperative: bool = False) -> str:
        if self.teams:
            by_team = listing(
                f"{each.mean:.0%} in the {each.team} team (greedy wins {each.fair:.0%})"
                for each in self.teams
            )
            return (
                f"Among greedy players it wins {by_team}. "
                f"Overall it wins {self.mean:.0%}, and greedy {self.fair:.0%}."
            )
        if is_cooperative:
            return f"It wins {self.mean:.0%} of games, and greedy wins {self.fair:.0%}."
        return f"It wins {self.mean:.0%} against greedy, where {self.fair:.0%} would be even."

    def in_words(self, *, is_cooperative: bool = False) -> str:
        wins = self.wins_sentence(is_cooperative=is_cooperative)
        return wins if self.shows_learning else f"{wins} It has not surely learned the game."


class Checkpoint(BaseModel, frozen=True, defer_build=True):
    """A trained player's weights, with the rules and the effort that it was trained with."""

    assay_player: Literal[1, 2] = 2  # the format; 1 has a critic and no actor
    game: str
    changes: Mapping[str, Any]  # the options that were not at their defaults
    rules_digest: str
    effort: float
    seed: int = 0
    games: int  # of self-play
    mixes: bool = False  # whether it draws each move by lot, rather than take the best
    trust: float = 1  # how much the critic's odds add to the actor's preferences
    against_greedy: WinRecord | None = None
    weights: Mapping[str, str]  # by input and level: half-precision numbers, in Base64

    def as_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


@lru_cache(32)
def players_in(knowledge: str) -> tuple[str, ...]:
    """The checkpoint of each player. Several are kept as a JSON list, and one as itself."""
    if knowledge.startswith("["):
        return tuple(map(json.dumps, json.loads(knowledge)))
    return (knowledge,) if knowledge else ()


@lru_cache(32)
def read_knowledge(text: str, where: str = "A trained player") -> Checkpoint:
    try:
        return Checkpoint.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        raise InputError(f"{where} is not as `assay train` writes it ({cause}).") from None


def is_examined_by_team(variant: Variant) -> bool:
    """Whether a player's wins overall could hide that it plays one team badly."""
    return variant.has_teams and not variant.has_equal_sides


def has_passed_exam(knowledge: str, variant: Variant) -> bool:
    """Whether a trained player's record against greedy shows that it has learned such a game."""
    record = read_knowledge(knowledge).against_greedy if knowledge else None
    if record is None or (is_examined_by_team(variant) and not record.teams):
        return False
    return record.shows_learning


def rules_digest(variant: Variant, restrictions: Restrictions) -> str:
    """A hash of all that decides a variant's games, wherever its files lie."""
    game = variant.game
    files = (*game.components, HOUSE_RULES)
    # Only what is changed, so that a new option in a later release changes no digest.
    rules = {key: variant.rules[key] for key in variant.changed_options if key not in files}
    sources = [file.source for file in variant.code_files]
    essence = [game.name, game.version, rules, variant.components, sources, restrictions]
    return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:24]
