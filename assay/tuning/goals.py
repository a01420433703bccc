"""A goal is a range for one figure of one line-up. A guard is one that comes before the rest."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from analysis.games import review_of
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from assay.study.grids import LineUp, read_line_ups
from assay.study.values import check_keys, whole
from sim.errors import InputError, unknown
from sim.model.game import Game
from sim.model.metrics import COMMON_METRICS, Unit
from sim.words import seat_name

SEAT_WINS, STRATEGY_WINS = "seat_wins", "strategy_wins"
# The search aims this many half-intervals inside a range, so that its luck does not undo a goal.
SAFETY = 1.5
# The miss of a figure that the games do not give, such as comebacks when all are drawn.
UNMEASURED = 10.0

RANGE_KEYS = ("min", "max", "within", "seat", "players")
# By default a game may become this many times longer or shorter,
LENGTH_FACTOR = 1.5
# and its shares of draws and of stuck turns may rise by this much.
SHARE_RISE = 0.1


class Verdict(StrEnum):
    MET = "met"
    UNMET = "unmet"
    CLOSE = "too close to call"


@dataclass(frozen=True)
class Goal:
    figure: str
    label: str
    unit: Unit
    line_up: LineUp
    low: float = -math.inf
    high: float = math.inf
    seat: int | None = None  # a goal on seat_wins is for every seat, unless it names one
    is_guard: bool = False

    def own(self, estimates: Sequence[Estimate]) -> Sequence[Estimate]:
        """Of a figure's estimates, those that the goal is about."""
        return estimates if self.seat is None else estimates[self.seat : self.seat + 1]

    def verdict(self, estimates: Sequence[Estimate]) -> Verdict:
        if any(each.is_below(self.low) or each.is_above(self.high) for each in estimates):
            return Verdict.UNMET
        is_inside = all(
            each.low is not None and self.low <= each.low and (each.high or 0) <= self.high
            for each in estimates
        )
        return Verdict.MET if is_inside else Verdict.CLOSE

    def miss(self, estimates: Sequence[Estimate], narrowing: float = 0.0) -> float:
        """How far the worst estimate is from safely inside, in steps that compare across goals.

        `narrowing` scales the intervals to those by which the search will finally choose.
        """
        return max(self._miss(each, narrowing) for each in estimates)

    def _miss(self, estimate: Estimate, narrowing: float) -> float:
        if estimate.mean is None or estimate.low is None:
            return UNMEASURED
        width = self.high - self.low
        margin = min(SAFETY * narrowing * estimate.half_width, width / 4)
        # No figure is below 0, so that end needs no margin.
        below = self.low + margin - estimate.mean if self.low > 0 else 0.0
        step = max(min(width, max(self.bounds) / 10), 0.01)
        return max(below, estimate.mean - self.high + margin, 0.0) / step

    @property
    def bounds(self) -> list[float]:
        return [bound for bound in (self.low, self.high) if math.isfinite(bound)]

    @property
    def subject(self) -> str:
        return self.label if self.seat is None else f"Wins of the {seat_name(self.seat)}"

    @property
    def wanted(self) -> str:
        scale, sign = (100, "%") if self.unit == "share" else (1, "")
        ends = [f"{float(f'{bound * scale:.4g}'):g}{sign}" for bound in self.bounds]
        if len(ends) == 2:
            return " to ".join(ends)
        return f"at {'least' if math.isfinite(self.low) else 'most'} {ends[0]}"


def estimates_of(figures: ArmFigures, figure: str) -> list[Estimate]:
    """One estimate, or one for each seat."""
    if figure == SEAT_WINS:
        return figures.seat_wins()
    if figure == STRATEGY_WINS:
        return [figures.wins_of(figures.arm.strategy_names[0]).estimate()]
    return [figures.metric(figure)]


def figures_of(game: Game) -> dict[str, tuple[str, Unit]]:
    """The label and unit of each figure that a goal can name."""
    metrics = {metric.name: (metric.label, metric.unit) for metric in COMMON_METRICS + game.metrics}
    return metrics | {
        SEAT_WINS: ("Wins of each seat", "share"),
        STRATEGY_WINS: ("Wins of the first strategy named", "share"),
    }


def read_goals(
    table: Mapping[str, Any],
    game: Game,
    line_ups: Sequence[LineUp],
    folder: Path,
    seats_of: Callable[[LineUp], int],
) -> Iterator[Goal]:
    """A goal for each figure, range and line-up. A figure set to false has none."""
    figures = figures_of(game)
    for name, given in table.items():
        if name not in figures:
            raise unknown("figure", name, figures)
        if given is False:
            continue
        for entry in given if isinstance(given, list) and given else [given]:
            if not isinstance(entry, dict):
                raise InputError(
                    f"{name} takes a range, as in {name} = {{ min = 0.2, max = 0.3 }}."
                )
            check_keys(entry, RANGE_KEYS)
            own = read_line_ups(entry["players"], folder) if "players" in entry else line_ups
            for line_up in own:
                yield _with_range(Goal(name, *figures[name], line_up), entry, seats_of(line_up))


def _with_range(goal: Goal, entry: Mapping[str, Any], seats: int) -> Goal:
    name = goal.figure
    ends = {key: _bound(goal, key, entry[key]) for key in ("min", "max", "within") if key in entry}
    if name != SEAT_WINS and entry.keys() & {"seat", "within"}:
        raise InputError(f"{name} takes min and max. Only {SEAT_WINS} takes within and seat.")
    if name == STRATEGY_WINS and len(set(goal.line_up.strategies)) == 1:
        raise InputError(f'{name} needs unlike players, as in players = "greedy,random".')
    if not ends or ("within" in ends and len(ends) > 1):
        raise InputError(
            f"{name} needs min, max or both{', or else within' * (name == SEAT_WINS)}."
        )
    if "within" in ends:
        ends = {"min": max(1 / seats - ends["within"], 0), "max": 1 / seats + ends["within"]}
    low, high = ends.get("min", -math.inf), ends.get("max", math.inf)
    if low >= high:
        raise InputError(f"The range of {name} is empty: its min must be below its max.")
    seat = whole("seat", entry["seat"], 0, seats - 1) if "seat" in entry else None
    return replace(goal, low=low, high=high, seat=seat)


def _bound(goal: Goal, key: str, given: Any) -> float:
    is_share, number = goal.unit == "share", given
    if is_share and isinstance(given, str) and re.fullmatch(r"\d*\.?\d+ ?%", given):
        number = float(given.rstrip("% ")) / 100
    if type(number) not in (int, float) or not 0 <= number <= (1 if is_share else 1e9):
        takes = 'a share, such as "49%" or 0.49' if is_share else "a number from 0"
        raise InputError(f"The {key} of {goal.figure} cannot be '{given}'. It takes {takes}.")
    return float(number)


def guarded_figures(game: Game) -> tuple[str, ...]:
    return ("turns", "draw_rate", review_of(game).tuning.stuck_metric)


def default_guard(
    game: Game, figure: str, line_up: LineUp, present: float, goals: Sequence[Goal]
) -> Goal:
    """A range around the present figure, stretched to wherever a goal asks it to go."""
    asked = [
        min(max(present, goal.low), goal.high)
        for goal in goals
        if (goal.figure, goal.line_up) == (figure, line_up)
    ]
    least, most = min([present, *asked]), max([present, *asked])
    guard = Goal(figure, *figures_of(game)[figure], line_up, is_guard=True)
    if guard.unit == "share":
        return replace(guard, high=round(most + SHARE_RISE, 2))
    return replace(
        guard, low=math.floor(least / LENGTH_FACTOR), high=math.ceil(most * LENGTH_FACTOR)
    )
