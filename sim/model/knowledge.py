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

# A challenger beats a player if it wins more than this over its fair share.
BEATEN_MARGIN = 0.05
# A 95% interval is made this much wider before a player is called beaten: about one chance in
# 2,000. Each challenger is looked at several times, and a run has many players.
SURE = 1.7
BEST_RESPONSE, SEARCH, TREE_SEARCH = "best response", "search", "tree search"


class TeamRecord(BaseModel, frozen=True, defer_build=True):
    """A trained player's share of wins while it is in one team. `fair` is greedy's in that team."""

    team: str
    mean: float
    low: float
    high: float
    fair: float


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


class Share(BaseModel, frozen=True, defer_build=True):
    """A share of wins, with its 95% interval."""

    mean: float
    low: float
    high: float


class MatchRecord(BaseModel, frozen=True, defer_build=True):
    """One challenger's wins against a trained player, overall or while it is in one team."""

    by: str  # BEST_RESPONSE, SEARCH, TREE_SEARCH, or the name of a designer's bot
    team: str = ""
    wins: Share
    fair: float  # what the player wins in the same seats
    games: int

    @property
    def edge(self) -> float:
        """The challenger's wins over its fair share."""
        return self.wins.mean - self.fair

    @property
    def least_edge(self) -> float:
        """The edge that is sure, although this may be the best of several noisy figures."""
        return self.edge - SURE * (self.wins.mean - self.wins.low)

    @property
    def is_beaten(self) -> bool:
        return self.edge > BEATEN_MARGIN and self.least_edge > 0


class Challenge(BaseModel, frozen=True, defer_build=True):
    """How a trained player fared against its challengers. The edge is a lower bound."""

    matches: Sequence[MatchRecord] = ()  # none where no challenger fits the budget
    # The rest is of the games against the challenger that beat it, if one did.
    player_by_seat: Sequence[Share | None] = ()  # a seat's wins while the challenger is its rival
    challenger_by_seat: Sequence[Share | None] = ()
    # Under "elf+orc", how often the player with the elves beats the challenger with the orcs.
    player_by_matchup: Mapping[str, Share] = {}

    @property
    def best(self) -> MatchRecord | None:
        """The match that beat the player, or else that in which the challenger's edge is surest."""
        return max(
            self.matches, key=lambda match: (match.is_beaten, match.least_edge), default=None
        )

    @property
    def by(self) -> str:
        return self.best.by if self.best else ""

    @property
    def edge(self) -> float:
        return self.best.edge if self.best else 0

    @property
    def is_beaten(self) -> bool:
        return any(match.is_beaten for match in self.matches)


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
    challenge: Challenge | None = None  # on the rules that it learned
    weights: Mapping[str, str]  # by input and level: half-precision numbers, in Base64

    @property
    def has_actor(self) -> bool:
        return self.assay_player > 1

    def as_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


@lru_cache(32)
def players_in(knowledge: str) -> tuple[str, ...]:
    """The checkpoint of each player. Several are kept as a JSON list, and one as itself."""
    if knowledge.startswith("["):
        return tuple(map(json.dumps, json.loads(knowledge)))
    return (knowledge,) if knowledge else ()


def knowledge_of(players: Sequence[str]) -> str:
    """The text in which `players_in` finds these checkpoints."""
    return players[0] if len(players) == 1 else f"[{','.join(players)}]"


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
