"""A plan is a run before it is played. Each arm is one variant, played by one line-up."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from sim.model.advice import Advice
from sim.model.game import GameSpec, Restrictions, Variant
from sim.model.knowledge import players_in

# Stands where a built-in's key would, so that a person is never taken for stored code to run.
PERSON = "human"
TRAINED = "trained"
THINKERS = ("careful", "ismcts", TRAINED, PERSON)  # the built-ins that are not beginners


@dataclass(frozen=True)
class StrategySpec:
    """A strategy as data: it can be stored, compared, and compiled again elsewhere."""

    name: str  # as the designer wrote it
    source: str
    function: str = "choose"
    params: Mapping[str, float] = field(default_factory=dict)
    lists: Mapping[str, list[str]] = field(default_factory=dict)  # parameters read from files
    restrictions: Restrictions = field(default_factory=dict)
    built_in: str | None = None
    version: int = 1  # of a built-in; goes up when it would choose differently
    path: str | None = None  # of a designer's own file
    knowledge: str = field(default="", repr=False)  # a trained player's, once it has some
    is_strict: bool = field(default=True, compare=False)  # as for a GameFile

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    def plays_like(self, other: "StrategySpec") -> bool:
        essence = ("source", "function", "params", "lists", "restrictions", "knowledge")
        return all(getattr(self, part) == getattr(other, part) for part in essence)

    def on_deal(self, deal: int) -> "StrategySpec":
        """The strategy as it plays one deal: of several trained players, only that deal's."""
        players = players_in(self.knowledge)
        return replace(self, knowledge=players[deal % len(players)]) if len(players) > 1 else self


# Whoever sat at a real table. Their names are kept with each game.
RECORDED = StrategySpec("people", source="Played at a table.", function="", built_in=PERSON)


@dataclass(frozen=True, eq=False)
class Arm:
    """One variant of the rules, played by one line-up."""

    number: int
    variant: Variant
    strategies: tuple[StrategySpec, ...]  # one for each place in the line-up
    # Where the arm stands in its study.
    variant_name: str = ""
    varied: Mapping[str, Any] = field(default_factory=dict)
    line_up: int = 0
    equal_length: bool = False

    @property
    def rotations(self) -> int:
        """How often each deal is played: once, or from every seat if the strategies differ."""
        first, *others = self.strategies
        return 1 if all(map(first.plays_like, others)) else len(self.strategies)

    @property
    def trainings(self) -> int:
        """How many independently trained players share the deals. Deal d goes to d % trainings."""
        return max((len(players_in(spec.knowledge)) for spec in self.strategies), default=0) or 1

    @property
    def is_self_play(self) -> bool:
        """Whether every seat has the same trained player, playing as well as it can."""
        return self.rotations == 1 and all(map(plays_its_best, self.strategies))

    @property
    def strategy_names(self) -> list[str]:
        return [strategy.name for strategy in self.strategies]


class RecordedGame(BaseModel, frozen=True, defer_build=True):
    """A game of a real table, as its score sheet has it."""

    arm: int = 0
    players: Sequence[str]
    scores: Sequence[int]  # empty if only the winner was noted
    winners: Sequence[int]  # empty if all lost
    # Each of these is by seat, and is empty if the game has none or the sheet does not say.
    teams: Sequence[str] = ()
    team_scores: Sequence[int] = ()
    factions: Sequence[str] = ()
    is_in_order: bool = True  # whether the players are listed in order of play
    turns: int | None = None
    minutes: float | None = None
    remark: str = ""


class Settings(BaseModel, frozen=True, defer_build=True):
    """What the report and `resume` need beyond the arms."""

    thresholds: Mapping[str, int | float] = {}
    ignore: Sequence[str] = ()  # the findings that the designer intends
    # The study's tables of these names, which limit advice.
    change: Mapping[str, Sequence[Any]] = {}
    keep: Mapping[str, bool | int] = {}
    totals_only: bool = False
    seconds: float | None = None
    tournaments: Sequence[str] = ()  # the names of the variants that are tournaments
    precision: Mapping[str, float] = {}  # by figure
    most_deals: Sequence[int] = ()  # by arm, where a precision decides
    advice: Advice | None = None  # once it has been sought
    # By a person's game, any of taken_back, taken_over and with_chances.
    marks: Mapping[int, Sequence[str]] = {}
    recorded: Sequence[RecordedGame] = ()
    # For people's games: by rung, arm and figure, the moments of bots' games in their places.
    rungs: Mapping[str, Sequence[Mapping[str, tuple[float, float, float, int, float, float]]]] = {}

    def without_budget(self) -> "Settings":
        budget = {"precision", "most_deals", "seconds"}
        return Settings(**self.model_dump(exclude_unset=True, exclude=budget))


class Origin(BaseModel, frozen=True, defer_build=True):
    """The facts behind a run's command, stored so that nothing has to be read out of its text."""

    parent: int | None = None  # the run that it was started from, or recorded like
    command_without_counts: str = ""  # has no --games, --precision or --seconds
    has_own_counts: bool = False  # whether it gives a line-up games of its own, as in greedy@500


@dataclass(frozen=True)
class Plan:
    """Everything that a run is to play: its arms, deals and seed."""

    arms: Sequence[Arm]
    deals: Sequence[int]  # by arm
    seed: int = 0
    logged_games: int = 0
    title: str = ""
    command: str = ""  # that repeats it
    study: str = ""  # the study file's text
    settings: Settings = field(default_factory=Settings)
    origin: Origin = field(default_factory=Origin)

    @property
    def game(self) -> GameSpec:
        return self.arms[0].variant.game

    @property
    def files_digest(self) -> str:
        """A hash of what the designer's own files held, or "" if the plan reads none."""
        held = {self.study}
        for variant in {arm.variant for arm in self.arms}:
            own = variant.components.keys() - variant.guessed_components
            held |= {json.dumps([name, variant.components[name]]) for name in own}
            held |= {file.source for file in variant.code_files}
        for spec in (s for arm in self.arms for s in arm.strategies if s.path or s.lists):
            content = spec.knowledge if spec.built_in else spec.source
            held.add(json.dumps([content, spec.params, spec.lists]))
        text = "\n".join(sorted(held - {""}))
        return text and hashlib.sha256(text.encode()).hexdigest()[:10]


def is_person(spec: StrategySpec) -> bool:
    return spec.built_in == PERSON


def plays_its_best(spec: StrategySpec) -> bool:
    return spec.built_in == TRAINED and not (spec.params.get("slips") or spec.params.get("greed"))


def is_beginner(spec: StrategySpec) -> bool:
    """Whether it makes some of its moves at random, as greedy does when it cannot score."""
    thinks = spec.built_in is None or spec.built_in.rpartition(".")[2] in THINKERS
    return not thinks or bool(spec.built_in and spec.params.get("slips"))


def has_people(arm: Arm) -> bool:
    return any(map(is_person, arm.strategies))


def game_number(arm: Arm, deal: int) -> int:
    """The number of the game that people play on a deal.

    They meet each deal only once, so each deal takes the next rotation.
    """
    return deal * arm.rotations + deal % arm.rotations
