"""Trials: the figures of one design at one stage, read from the search's folder or played anew.

Training takes far longer than a trial's games. So `trained` is a single player here, and it may
have learned another design than the one that it plays.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.stats.estimates import Estimate
from assay.design.grids import LineUp
from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan, learns, taught_like
from assay.search.tuning.folder import SearchFolder
from assay.search.tuning.goals import Goal, estimates_of
from assay.search.tuning.space import Candidate
from assay.search.tuning.spec import FEWEST_GAMES, TuningSpec
from sim.errors import InputError
from sim.model.plan import Arm

# By figure, a list of [mean, low, high]. It has one entry, or one for each seat.
StoredFigures = Mapping[str, Sequence[Sequence[float | None]]]


@dataclass(frozen=True)
class Stage:
    """A block of deals on which designs are compared.

    It begins at `first` and is `size` long, both in multiples of the goals file's `games`.
    """

    name: str
    first: float
    size: float
    is_reported: bool = False  # whether the designer sees its figures, or they only rank designs

    def deals(self, games: int, rotations: int) -> range:
        deals = max(games, FEWEST_GAMES) / rotations
        return range(round(self.first * deals), round((self.first + self.size) * deals))


@dataclass(frozen=True)
class Trial:
    """The figures that one design gave at one stage, with each line-up."""

    candidate: Candidate
    stage: Stage
    figures: Mapping[LineUp, StoredFigures]
    learned: Candidate  # the design that any trained players had learned

    def estimates(self, goal: Goal) -> Sequence[Estimate]:
        # A search that an earlier version began has no figure for a fault that was added since.
        stored = self.figures[goal.line_up].get(goal.figure, [[None] * 3])
        return goal.own([Estimate(mean, low, high, goal.unit) for mean, low, high in stored])


def play_trials(
    spec: TuningSpec,
    folder: SearchFolder,
    evaluator: Evaluator,
    candidates: Sequence[Candidate],
    stage: Stage,
    learned: Candidate,
) -> list[Trial | None]:
    """A trial of each design, by players who have learned the design `learned`.

    Those that the folder lacks are played, and stored there.
    None stands for a design that the game refuses, such as a head start above the target.
    """
    known = spec.space.settings(learned) if has_learners(spec) else {}
    keys: list[dict[str, Any]] = [
        {"stage": stage.name, "changes": spec.space.settings(candidate)}
        | ({"learned": known} if known else {})
        for candidate in candidates
    ]
    new = list({repr(key): key for key in keys if not folder.has(key)}.values())
    results = _measure(spec, evaluator, [key["changes"] for key in new], stage, known)
    for key, result in zip(new, results, strict=True):
        folder.store(key, result)
    return [
        Trial(candidate, stage, dict(zip(spec.line_ups, result, strict=True)), learned)
        if (result := folder.result(key))
        else None
        for candidate, key in zip(candidates, keys, strict=True)
    ]


def own_trial(
    spec: TuningSpec, folder: SearchFolder, evaluator: Evaluator, candidate: Candidate, stage: Stage
) -> Trial | None:
    """A trial of one design, by players who have learned that very design."""
    return play_trials(spec, folder, evaluator, [candidate], stage, candidate)[0]


def has_learners(spec: TuningSpec) -> bool:
    """Whether any of the search's line-ups has a player that learns the design."""
    return any(learns(each) for design in spec.designs.values() for each in design.arm.strategies)


def _measure(
    spec: TuningSpec,
    evaluator: Evaluator,
    changes: Sequence[Mapping[str, Any]],
    stage: Stage,
    learned: Mapping[str, Any],
) -> list[list[StoredFigures]]:
    """For each set of changes, the figures of each line-up, or none if the game refuses it."""
    named = [goal.figure for goal in (*spec.goals, *spec.guards)]
    figures = list(dict.fromkeys([*named, *spec.default_guards]))
    playable = [arms for number, each in enumerate(changes) if (arms := _arms(spec, number, each))]
    results: list[list[StoredFigures]] = [[] for _ in changes]
    if not playable:
        return results
    trained = TrainingPlan.of(_arms(spec, 0, learned), evaluator.seed).trained_arms([0])
    for place, line_up in enumerate(spec.line_ups):
        arms = [taught_like(by_line_up[place], trained[place]) for by_line_up in playable]
        deals = stage.deals(line_up.games or spec.file.games, arms[0].rotations)
        for played in evaluator.figures(arms, deals):
            estimates = {n: estimates_of(played, n, to_rank=not stage.is_reported) for n in figures}
            results[played.arm.number].append(
                {name: [[e.mean, e.low, e.high] for e in each] for name, each in estimates.items()}
            )
    return results


def _arms(spec: TuningSpec, number: int, changes: Mapping[str, Any]) -> list[Arm]:
    """An arm for each line-up, or [] if the game refuses the changes."""
    try:
        return list(spec.arms(number, changes))
    except InputError:
        return []
