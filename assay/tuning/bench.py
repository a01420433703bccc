"""Playing designs for their figures. What has been played before is read from the folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.stats.estimates import Estimate
from assay.runner.jobs import measure
from assay.study.grids import LineUp
from assay.tuning.brief import FEWEST_GAMES, Brief
from assay.tuning.designs import Design
from assay.tuning.folder import SearchFolder
from assay.tuning.goals import Goal, estimates_of
from sim.errors import InputError
from sim.model.plan import Arm
from sim.play.workers import Workers


@dataclass(frozen=True)
class Stage:
    """The deals that every design gets at one stage, in multiples of the file's `games`."""

    name: str
    first: float
    size: float

    def deals(self, games: int, rotations: int) -> range:
        deals = max(games, FEWEST_GAMES) / rotations
        return range(round(self.first * deals), round((self.first + self.size) * deals))


GLANCE = Stage("glance", 0, 0.25)
FULL = Stage("full", 0, 1)
# The best of many designs owes something to its deals, so the final has new ones.
FINAL = Stage("final", 1, 4)


@dataclass(frozen=True)
class Trial:
    design: Design
    stage: Stage
    figures: Mapping[LineUp, Mapping[str, Sequence[Sequence[float | None]]]]

    def estimates(self, goal: Goal) -> Sequence[Estimate]:
        stored = self.figures[goal.line_up][goal.figure]
        return goal.own([Estimate(mean, low, high, goal.unit) for mean, low, high in stored])


class Bench:
    def __init__(self, brief: Brief, workers: Workers, folder: SearchFolder) -> None:
        self._brief, self._workers, self._folder = brief, workers, folder
        named = [goal.figure for goal in (*brief.goals, *brief.guards)]
        self._figures = list(dict.fromkeys([*named, *brief.default_guards]))

    def play(self, designs: Sequence[Design], stage: Stage) -> list[Trial | None]:
        """None stands for a design that the game refuses, such as a head start above the target."""
        settings, folder = self._brief.space.settings, self._folder
        keys: list[dict[str, Any]] = [
            {"stage": stage.name, "changes": settings(design)} for design in designs
        ]
        new = list({repr(key): key for key in keys if not folder.has(key)}.values())
        results = self._measure([key["changes"] for key in new], stage)
        for key, result in zip(new, results, strict=True):
            folder.store(key, result)
        return [
            Trial(design, stage, dict(zip(self._brief.line_ups, result, strict=True)))
            if (result := folder.result(key))
            else None
            for design, key in zip(designs, keys, strict=True)
        ]

    def _measure(self, changes: Sequence[Mapping[str, Any]], stage: Stage) -> list[list[Any]]:
        tables = [self._arms(number, each) for number, each in enumerate(changes)]
        results: list[list[Any]] = [[] for _ in changes]
        for place, line_up in enumerate(self._brief.line_ups):
            if not (arms := [table[place] for table in tables if table]):
                break
            deals = stage.deals(line_up.games or self._brief.file.games, arms[0].rotations)
            for played in measure(self._workers, arms, deals):
                results[played.arm.number].append(
                    {
                        name: [[e.mean, e.low, e.high] for e in estimates_of(played, name)]
                        for name in self._figures
                    }
                )
        return results

    def _arms(self, number: int, changes: Mapping[str, Any]) -> list[Arm]:
        try:
            return list(self._brief.arms(number, changes))
        except InputError:
            return []
