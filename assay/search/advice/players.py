"""Teaching an arm's trained players a change, and the unchanged design in just the same way."""

from assay.runner.learning import Training
from assay.runner.training import PLAYERS, TrainingPlan, learns, training_seed, with_players
from assay.runner.training_task import TrainingTask
from assay.terminal import Watch
from sim.model.knowledge import players_in, read_knowledge
from sim.model.plan import Arm, StrategySpec

# A designer's game takes too long to learn again from nothing, so the run's players go on, with
# this part of their effort.
FURTHER_EFFORT = 0.5


def has_learners(arm: Arm) -> bool:
    return any(map(learns, arm.strategies))


def taught_for_proof(plan: TrainingPlan, original: Arm, changed: Arm, watch: Watch) -> Arm:
    """A changed arm, or the original itself, with players who have learned it.

    A built-in game's are those that a run of the change would train.
    """
    if original.variant.game.file:
        return taught_further(changed, plan.seed, FURTHER_EFFORT, watch)
    learners = filter(learns, original.strategies)
    if changed is original and all(_is_trained_by(plan, spec) for spec in learners):
        return original
    return plan.trained_changes([(original, changed)], watch=watch)[0]


def taught_further(arm: Arm, seed: int, effort: float, watch: Watch) -> Arm:
    """The arm, after its players have gone on learning its rules with a part of their effort."""

    def task(spec: StrategySpec, number: int, start: str) -> TrainingTask:
        own_seed = training_seed(seed, PLAYERS + number, goes_on=True)
        own_effort = effort * spec.params["effort"]
        return TrainingTask(Training(arm.variant, spec.restrictions, own_effort, own_seed, start))

    tasks = {
        (arm, place): [task(spec, *each) for each in enumerate(players_in(spec.knowledge))]
        for place, spec in enumerate(arm.strategies)
        if learns(spec)
    }
    return with_players([arm], tasks, watch)[0]


def _is_trained_by(plan: TrainingPlan, spec: StrategySpec) -> bool:
    """Whether a strategy has the plan's players, unlike one that an earlier release stored."""
    seeds = [read_knowledge(player).seed for player in players_in(spec.knowledge)]
    return seeds == [training_seed(plan.seed, k, goes_on=True) for k in range(PLAYERS)]
