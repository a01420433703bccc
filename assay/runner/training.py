"""Choosing the trainings that give each `trained` its knowledge.

In a run it is several independently trained players, so that intervals can include the luck of
training. Player k of every arm has the same seed and the same kind of start, so that a baseline is
trained just as its variants are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from assay.runner.learning import Training
from assay.runner.player_cache import bot_content, cached_player
from assay.runner.starts import common_variant, shipped_player
from assay.runner.training_queue import train_all
from assay.runner.training_task import TrainingTask
from assay.terminal import Watch
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import knowledge_of, read_knowledge, rules_digest
from sim.model.plan import TRAINED, Arm, StrategySpec

PLAYERS = 4  # to an arm. It divides the number of buckets, so that each bucket is one player's.
MOST_FROM_NOTHING = 2  # variants of a designer's game. More are a sweep.

# By arm and place in its line-up, the training of each player.
ArmTasks = Mapping[tuple[Arm, int], Sequence[TrainingTask]]


@dataclass(frozen=True)
class TrainingPlan:
    """How the players of a run's arms, and of changes to those arms, are all trained alike.

    A built-in game's players go on from shipped ones. Those of a designer's game start from
    nothing, or in a sweep from common players, which learn one of its variants first.
    """

    arms: Sequence[Arm]
    seed: int  # the run's
    sweep: Sequence[Variant] = ()  # the variants that common players may learn

    @classmethod
    def of(cls, arms: Sequence[Arm], seed: int) -> Self:
        """The plan for a run that has these arms and this seed."""
        learned = (arm.variant for arm in arms if any(map(learns, arm.strategies)))
        own = {rules_digest(each, {}): each for each in learned if each.game.file}
        return cls(arms, seed, list(own.values()) if len(own) > MOST_FROM_NOTHING else ())

    @property
    def is_cached(self) -> bool:
        """Whether `trained_arms` has nothing to train."""
        tasks = self._tasks([(arm, arm) for arm in self.arms], range(PLAYERS))
        return all(cached_player(task.key) for each in tasks.values() for task in each)

    def trained_arms(
        self, numbers: Sequence[int] = range(PLAYERS), *, watch: Watch | None = None
    ) -> list[Arm]:
        """The run's arms, with the players that have these numbers. A player file is left alone."""
        return self._trained([(arm, arm) for arm in self.arms], numbers, watch)

    def trained_changes(
        self, changes: Sequence[tuple[Arm, Arm]], *, watch: Watch | None = None
    ) -> list[Arm]:
        """Changed arms, each given after the run's arm that it replaces, with their players."""
        return self._trained(changes, range(PLAYERS), watch)

    def _trained(
        self, changes: Sequence[tuple[Arm, Arm]], numbers: Sequence[int], watch: Watch | None
    ) -> list[Arm]:
        return with_players([arm for _, arm in changes], self._tasks(changes, numbers), watch)

    def _tasks(self, changes: Sequence[tuple[Arm, Arm]], numbers: Sequence[int]) -> ArmTasks:
        return {
            (arm, place): [self._task(arm.variant, original.variant, spec, k) for k in numbers]
            for original, arm in changes
            for place, spec in enumerate(arm.strategies)
            if learns(spec)
        }

    def _task(
        self, variant: Variant, original: Variant, spec: StrategySpec, number: int
    ) -> TrainingTask:
        """The training of one player of `variant`, which meets the bots that `original` has."""

        def training(rules: Variant, bots_of: Variant, *, goes_on: bool) -> Training:
            seed = training_seed(self.seed, number, goes_on=goes_on)
            bots = self._bots(bots_of)
            return Training(rules, spec.restrictions, spec.params["effort"], seed, bots=bots)

        if start := shipped_player(variant, number):
            return TrainingTask(replace(training(variant, original, goes_on=True), start=start))
        if not self.sweep:
            return TrainingTask(training(variant, original, goes_on=False))
        common = common_variant(variant, self.sweep)
        first = TrainingTask(training(common, common, goes_on=False))
        return TrainingTask(training(variant, original, goes_on=True), after=first)

    def _bots(self, variant: Variant) -> list[StrategySpec]:
        """The designer's own strategies that play a variant in the run.

        Their order follows from their content, so that renaming a file changes no player.
        """
        own = [(arm.variant, spec) for arm in self.arms for spec in arm.strategies if spec.path]
        digests = {each: rules_digest(each, {}) for each in {variant, *(each for each, _ in own)}}
        bots = {
            bot_content(spec): spec
            for played, spec in reversed(own)
            if digests[played] == digests[variant]
        }
        return [bots[content] for content in sorted(bots)]


def with_players(arms: Sequence[Arm], tasks: ArmTasks, watch: Watch | None) -> list[Arm]:
    """The arms, with the players that these trainings give."""
    players = train_all([task for each in tasks.values() for task in each], watch)

    def taught(arm: Arm, place: int) -> StrategySpec:
        if (arm, place) not in tasks:
            return arm.strategies[place]
        knowledge = knowledge_of([players[task] for task in tasks[arm, place]])
        return replace(arm.strategies[place], knowledge=knowledge)

    return [
        replace(arm, strategies=tuple(taught(arm, p) for p in range(len(arm.strategies))))
        for arm in arms
    ]


def learns(spec: StrategySpec) -> bool:
    """Whether a strategy learns the rules that it plays, as `trained` does and a file does not."""
    return spec.built_in == TRAINED and not spec.path


def training_seed(run_seed: int, number: int, *, goes_on: bool) -> int:
    """The seed of a run's player. One that goes on from another gets other deals than that had."""
    sequence = np.random.SeedSequence(run_seed, spawn_key=(number, int(goes_on)))
    return int(sequence.generate_state(1)[0])


def with_one_player(arm: Arm, *, watch: Watch | None = None) -> Arm:
    """The arm with one player for each `trained`, which is enough for an opponent."""

    def taught(spec: StrategySpec) -> StrategySpec:
        if not learns(spec):
            return spec
        knowledge = one_player(arm.variant, spec.restrictions, spec.params["effort"], watch=watch)
        return replace(spec, knowledge=knowledge)

    return replace(arm, strategies=tuple(map(taught, arm.strategies)))


def one_player(
    variant: Variant,
    restrictions: Restrictions | None = None,
    effort: float = 1,
    *,
    watch: Watch | None = None,
) -> str:
    """The checkpoint of a player of some rules: a shipped one that has learned them, or a new one.

    The new one is the first player of a run of these rules with seed 0, which may be cached.
    """
    restrictions, start = restrictions or {}, shipped_player(variant, 0)
    if start:
        shipped = read_knowledge(start)
        if (shipped.rules_digest, shipped.effort) == (rules_digest(variant, restrictions), effort):
            return start
    seed = training_seed(0, 0, goes_on=bool(start))
    return train_one(Training(variant, restrictions, effort, seed, start), watch)


def train_one(training: Training, watch: Watch | None = None) -> str:
    """The checkpoint that a training gives, from the cache if it is there."""
    task = TrainingTask(training)
    return train_all([task], watch)[task]


def taught_like(arm: Arm, other: Arm) -> Arm:
    """The arm with the knowledge of `other`'s players, to save training for a similar design."""
    pairs = zip(arm.strategies, other.strategies, strict=True)
    return replace(arm, strategies=tuple(replace(a, knowledge=b.knowledge) for a, b in pairs))
