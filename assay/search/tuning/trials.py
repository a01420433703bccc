"""Trials: the figures of one design at one stage, from the search's folder or the evaluator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.stats.estimates import Estimate
from assay.design.grids import LineUp
from assay.runner.evaluator import Evaluator
from assay.runner.training import taught_like
from assay.search.tuning.brief import FEWEST_GAMES, Brief
from assay.search.tuning.designs import Design
from assay.search.tuning.folder import SearchFolder
from assay.search.tuning.goals import Goal, estimates_of
from sim.errors import InputError
from sim.model.plan import Arm

# By figure: the mean and the ends of the interval, once or for each seat.
StoredFigures = Mapping[str, Sequence[Sequence[float | None]]]


@dataclass(frozen=True)
class Stage:
    """The deals that every design gets at one stage, in multiples of the file's `games`."""

    name: str
    first: float
    size: float

    def deals(self, games: int, rotations: int) -> range:
        deals = max(games, FEWEST_GAMES) / rotations
        return range(round(self.first * deals), round((self.first + self.size) * deals))


@dataclass(frozen=True)
class Trial:
    """The figures that one design gave at one stage, with each line-up."""

    design: Design
    stage: Stage
    figures: Mapping[LineUp, StoredFigures]

    def estimates(self, goal: Goal) -> Sequence[Estimate]:
        stored = self.figures[goal.line_up][goal.figure]
        return goal.own([Estimate(mean, low, high, goal.unit) for mean, low, high in stored])


def play_trials(
    brief: Brief,
    folder: SearchFolder,
    evaluator: Evaluator,
    designs: Sequence[Design],
    stage: Stage,
) -> list[Trial | None]:
    """A trial of each design. Those that the folder lacks are played, and stored there.

    None stands for a design that the game refuses, such as a head start above the target.
    """
    keys: list[dict[str, Any]] = [
        {"stage": stage.name, "changes": brief.space.settings(design)} for design in designs
    ]
    new = list({repr(key): key for key in keys if not folder.has(key)}.values())
    results = _measure(brief, evaluator, [key["changes"] for key in new], stage)
    for key, result in zip(new, results, strict=True):
        folder.store(key, result)
    return [
        Trial(design, stage, dict(zip(brief.line_ups, result, strict=True)))
        if (result := folder.result(key))
        else None
        for design, key in zip(designs, keys, strict=True)
    ]


def _measure(
    brief: Brief, evaluator: Evaluator, changes: Sequence[Mapping[str, Any]], stage: Stage
) -> list[list[StoredFigures]]:
    """For each set of changes, the figures of each line-up, or none if the game refuses it."""
    named = [goal.figure for goal in (*brief.goals, *brief.guards)]
    figures = list(dict.fromkeys([*named, *brief.default_guards]))
    playable = [arms for number, each in enumerate(changes) if (arms := _arms(brief, number, each))]
    results: list[list[StoredFigures]] = [[] for _ in changes]
    if not playable:
        return results
    for place, line_up in enumerate(brief.line_ups):
        arms = [by_line_up[place] for by_line_up in playable]
        deals = stage.deals(line_up.games or brief.file.games, arms[0].rotations)
        for played in evaluator.figures(arms, deals):
            results[played.arm.number].append(
                {
                    name: [[e.mean, e.low, e.high] for e in estimates_of(played, name)]
                    for name in figures
                }
            )
    return results


def _arms(brief: Brief, number: int, changes: Mapping[str, Any]) -> list[Arm]:
    """An arm for each line-up, whose trained players know only the present design."""
    try:
        arms = list(brief.arms(number, changes))
    except InputError:
        return []
    return list(map(taught_like, arms, brief.trained_arms))
