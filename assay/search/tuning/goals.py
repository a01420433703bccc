"""Goals and guards: reading them from a goals file, and judging figures against them.

A goal is a range in which one figure should lie, with one line-up of players. A guard is a range
that takes priority: the search never leaves it for the sake of a goal. Either may be relative to
the present design, and then has its limit only once that design has been played.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from analysis.games import analysis_of, default_thresholds
from analysis.report.sections.card_table import CARD_TABLE_FAULTS
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from assay.design.forms import OR_PERCENTAGE, Form, Switch, checked, takes
from assay.design.grids import LineUp, PlayersKey, StudyGrid
from assay.design.values import whole
from sim.errors import InputError, unknown
from sim.model.game import GameSpec, Variant
from sim.model.metrics import COMMON_METRICS, WIN_RATE, Unit
from sim.model.plan import Arm
from sim.words import seat_name

SEAT_WINS, STRATEGY_WINS, TEAM_WINS = "seat_wins", "strategy_wins", "team_wins"
NO_NEW_FINDINGS = "no_new_findings"
# The search aims this many half-widths of an interval inside a goal's range, so that a design
# chosen with some luck still meets the goal on fresh deals.
SAFETY = 1.5
# The miss of a figure that the games do not give, such as comebacks when all are drawn.
UNMEASURED = 10.0

# The default guards let a game become this many times longer or shorter,
LENGTH_FACTOR = 1.5
# and let its shares of draws and of stuck turns rise by this much.
SHARE_RISE = 0.1

Amount = Annotated[float, Field(ge=0, le=1e9), takes("a number from 0")]
Share = Annotated[float, Field(ge=0, le=1), OR_PERCENTAGE, takes('a share, such as "49%" or 0.49')]


class Range(Form):
    """One range under [goals] or [guards]. A figure takes a range, a list of ranges, or false."""

    min: Amount = -math.inf
    max: Amount = math.inf
    within: Amount = 0  # of an even share of the wins
    lower_by: Share = 0  # of the present design's figure
    seat: Any = None  # checked against each line-up's seats
    team: Any = None  # its name, or its number from 0
    players: PlayersKey = ()  # by default, the file's


class ShareRange(Range):
    """The range of a figure that is a share, which may be given in per cent."""

    min: Share = -math.inf
    max: Share = math.inf
    within: Share = 0


class Verdict(StrEnum):
    """Where a figure's interval lies: inside a goal's range, across a limit, or outside."""

    MET = "met"
    UNPROVEN = "unproven"  # inside, but with players who were beaten
    CLOSE = "too close to call"
    UNMET = "unmet"

    @property
    def severity(self) -> int:
        """The verdict's rank, from 0 for met."""
        return list(Verdict).index(self)


@dataclass(frozen=True)
class Goal:
    """The range that one figure should lie in, with one line-up."""

    figure: str
    label: str
    unit: Unit
    line_up: LineUp
    low: float = -math.inf
    high: float = math.inf
    seat: int | None = None  # a goal on seat_wins is for every seat, unless it names one
    team: int | None = None  # likewise for team_wins
    is_guard: bool = False
    is_fault: bool = False  # whether the figure is a fault's severity
    bars_new_finding: bool = False  # it holds only if the present design lacks this fault
    lower_by: float | None = None  # the part of the present figure that must go
    high_error: float = 0.0  # how unsure `high` is, where it comes from the present figure

    def given(self, present: Sequence[Estimate]) -> "Goal | None":
        """The goal for a present design that has these figures, or None if it then asks nothing."""
        was = present[0]
        if self.bars_new_finding and (was.mean is None or was.is_above(1)):
            return None
        if self.lower_by is None:
            return self
        # A fault that is within its threshold is gone, and need not fall further.
        least = 1.0 if self.is_fault else 0.0
        high, lowest = (max((1 - self.lower_by) * (end or 0), least) for end in (was.mean, was.low))
        return replace(self, high=high, high_error=high - lowest)

    def own(self, estimates: Sequence[Estimate]) -> Sequence[Estimate]:
        """Of a figure's estimates, those that the goal is about."""
        place = self.team if self.seat is None else self.seat
        return estimates if place is None else estimates[place : place + 1]

    def verdict(self, estimates: Sequence[Estimate]) -> Verdict:
        estimates = [_widened(each, self.high_error) for each in estimates]
        if any(each.is_below(self.low) or each.is_above(self.high) for each in estimates):
            return Verdict.UNMET
        is_inside = all(
            each.low is not None and self.low <= each.low and (each.high or 0) <= self.high
            for each in estimates
        )
        return Verdict.MET if is_inside else Verdict.CLOSE

    def miss(self, estimates: Sequence[Estimate], interval_scale: float = 0.0) -> float:
        """How far the worst estimate lies outside the range, or 0 if all are inside.

        The unit is a tenth of the larger bound, or the range's width if that is less, so that the
        misses of different goals can be added. With an `interval_scale`, an estimate must also be
        inside by a safety margin, which grows with its interval times that scale.
        """
        return max(self._miss(each, interval_scale) for each in estimates)

    def _miss(self, estimate: Estimate, interval_scale: float) -> float:
        if estimate.mean is None or estimate.low is None:
            return UNMEASURED
        width = self.high - self.low
        margin = min(SAFETY * interval_scale * estimate.half_width, width / 4)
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
        """The range in words, such as "at most 30"."""
        scale, sign = (100, "%") if self.unit == "share" else (1, "")
        digits = 4 if self.lower_by is None else 3
        ends = [f"{float(f'{bound * scale:.{digits}g}'):g}{sign}" for bound in self.bounds]
        if len(ends) == 2:
            return " to ".join(ends)
        words = f"at {'least' if math.isfinite(self.low) else 'most'} {ends[0]}"
        if self.bars_new_finding:
            return f"{words} (no new finding)"
        if self.lower_by is None:
            return words
        if self.is_fault and self.high == 1:
            return f"{words} (gone)"
        return f"{words} ({f'{100 * self.lower_by:g}% lower' if self.lower_by else 'no higher'})"


def _widened(estimate: Estimate, error: float) -> Estimate:
    """The estimate with an interval that also allows for an independent error of its limit."""
    if not error or estimate.low is None or estimate.high is None:
        return estimate
    mean = estimate.value
    below, above = (math.hypot(end - mean, error) for end in (estimate.low, estimate.high))
    return replace(estimate, low=mean - below, high=mean + above)


def estimates_of(figures: ArmFigures, figure: str, *, to_rank: bool = False) -> list[Estimate]:
    """An arm's estimates of a figure that a goal can name: one, or one for each seat or team.

    A fault's severity counts only the cards that are surely at fault, so in few games it jumps
    about. `to_rank` counts them all, which compares designs better, but overstates the fault.
    """
    if figure == TEAM_WINS and figures.arm.variant.has_teams:
        return figures.team_wins()
    if figure == SEAT_WINS:
        return figures.seat_wins()
    if figure == STRATEGY_WINS:
        strategy = figures.arm.strategy_names[0]
        # Partners share one win, which their seats together would count once for each.
        has_partners = bool(figures.arm.variant.game.teams)
        return [(figures.wins_per_seat if has_partners else figures.wins_of)(strategy).estimate()]
    for fault in analysis_of(figures.arm.variant.game).all_faults:
        if fault.id == figure and figure not in figures.metrics:
            thresholds = default_thresholds().changed({"fewest_games": 0})
            reading = fault.measure(RunFigures([figures], thresholds), figures)
            if reading.unmeasured:
                return [Estimate(None)]
            severity = reading.estimate_from(list(reading.parts)) if to_rank else reading.estimate
            ratio = max((part.training_ratio for part in reading.open_parts), default=0)
            return [replace(severity, training_ratio=ratio)]
    return [figures.metric(figure)]


def figures_of(game: GameSpec) -> dict[str, tuple[str, Unit]]:
    """The label and unit of each figure that a goal can name."""
    metrics = {metric.name: (metric.label, metric.unit) for metric in COMMON_METRICS + game.metrics}
    faults: dict[str, tuple[str, Unit]] = {
        fault.id: (f"{fault.name}, in multiples of the limit", "number")
        for fault in analysis_of(game).all_faults
    }
    if len(game.teams) == 1 or game.seat_counts[0] == 1:
        metrics[WIN_RATE.name] = WIN_RATE.label, WIN_RATE.unit
    if len(game.teams) > 1:
        metrics[TEAM_WINS] = "Wins of each team", "share"
    return (
        faults
        | metrics
        | {
            SEAT_WINS: ("Wins of each seat", "share"),
            STRATEGY_WINS: ("Wins of the first strategy named", "share"),
        }
    )


def read_goals(table: Mapping[str, Any], grid: StudyGrid, folder: Path) -> Iterator[Goal]:
    """A goal for each figure, range and line-up. A figure set to false has none."""
    figures = figures_of(grid.game)
    for name, given in table.items():
        if name == NO_NEW_FINDINGS:
            raise InputError(f"{name} is a guard, so it belongs under [guards].")
        if name not in figures:
            raise unknown("figure", name, [*figures, NO_NEW_FINDINGS])
        if given is False:
            continue
        for entry in given if isinstance(given, list) and given else [given]:
            if not isinstance(entry, dict):
                raise InputError(
                    f"{name} takes a range, as in {name} = {{ min = 0.2, max = 0.3 }}."
                )
            label, unit = figures[name]
            form = ShareRange if unit == "share" else Range
            wanted = form.read(entry, folder, subject=f"The {{}} of {name}")
            for line_up in wanted.players or grid.line_ups:
                variant = grid.game.variant(grid.settings_with({}, line_up))
                _check_figure(name, variant, line_up)
                goal = Goal(name, label, unit, line_up, is_fault=name in _fault_ids(grid.game))
                yield _with_range(goal, wanted, variant)


def read_guards(table: Mapping[str, Any], grid: StudyGrid, folder: Path) -> Iterator[Goal]:
    """The guards of a goals file. `no_new_findings` gives one for each fault and line-up."""
    ranges = {name: given for name, given in table.items() if name != NO_NEW_FINDINGS}
    yield from (replace(each, is_guard=True) for each in read_goals(ranges, grid, folder))
    if not checked(NO_NEW_FINDINGS, table.get(NO_NEW_FINDINGS, False), Switch):
        return
    figures = figures_of(grid.game)
    for line_up, name in product(grid.line_ups, _fault_ids(grid.game)):
        if name not in ranges:
            guard = Goal(name, *figures[name], line_up, high=1, is_guard=True, is_fault=True)
            yield replace(guard, bars_new_finding=True)


def _fault_ids(game: GameSpec) -> list[str]:
    """The figures that are faults' severities. A metric of the same name comes first."""
    metrics = {metric.name for metric in COMMON_METRICS + game.metrics}
    return [fault.id for fault in analysis_of(game).all_faults if fault.id not in metrics]


def _check_figure(name: str, variant: Variant, line_up: LineUp) -> None:
    """Refuse a figure that this line-up, or a table of this size, cannot give."""
    faults = analysis_of(variant.game).all_faults
    if any(fault.id == name for fault in CARD_TABLE_FAULTS):
        raise InputError(
            f"{name} comes from the card table, which takes too long to make for every design of "
            "a search. Use assay advise for it."
        )
    needs_trained = any(fault.id == name and fault.needs_trained for fault in faults)
    if needs_trained and not Arm(0, variant, line_up.seated(variant)).is_self_play:
        raise InputError(f'Only trained players show {name}. Give it players = "trained".')
    if variant.is_cooperative and name in (SEAT_WINS, STRATEGY_WINS):
        raise InputError(f"{name} needs rivals. Where there are none, aim at {WIN_RATE.name}.")
    is_own = any(metric.name == name for metric in variant.game.metrics)
    if name == WIN_RATE.name and not (variant.is_cooperative or is_own):
        raise InputError(f"{name} is for a table with no rivals. Put seats = 1 under [set].")


def _with_range(goal: Goal, wanted: Range, variant: Variant) -> Goal:
    """The goal with the limits and any seat or team that `wanted` gives, once they are checked."""
    name, low, high, teams = goal.figure, wanted.min, wanted.max, variant.game.teams
    is_by_team = name == TEAM_WINS and variant.has_teams
    if wanted.has("team") and not is_by_team:
        raise InputError(f"{name} takes no team. Only {TEAM_WINS} does, in a game with teams.")
    if name != SEAT_WINS and (wanted.has("seat") or (wanted.has("within") and not is_by_team)):
        raise InputError(f"{name} takes min and max. Only {SEAT_WINS} takes within and seat.")
    if name == STRATEGY_WINS and len(set(goal.line_up.strategies)) == 1:
        raise InputError(f'{name} needs unlike players, as in players = "greedy,random".')
    if wanted.has("lower_by"):
        if name in (SEAT_WINS, TEAM_WINS):
            raise InputError(f"{name} takes no lower_by. Give it a range, or lower seat_bias.")
        if wanted.has("min") or wanted.has("max"):
            raise InputError(f"{name} takes either lower_by, or min and max.")
        return replace(goal, lower_by=wanted.lower_by)
    if wanted.has("within") == (wanted.has("min") or wanted.has("max")):
        other_way = ", or else within" if name == SEAT_WINS or is_by_team else ", or else lower_by"
        raise InputError(f"{name} needs min, max or both{other_way}.")
    if wanted.has("within"):
        if not (is_by_team or variant.has_equal_sides):
            raise InputError(f"With these teams a seat has no even share. Give {name} min and max.")
        even = 1 / len(teams if is_by_team else variant.sides)
        low, high = max(even - wanted.within, 0), even + wanted.within
    if low >= high:
        raise InputError(f"The range of {name} is empty: its min must be below its max.")
    seat = whole("seat", wanted.seat, 0, variant.seats - 1) if wanted.has("seat") else None
    goal = replace(goal, low=low, high=high, seat=seat)
    return _for_team(goal, wanted.team, teams) if wanted.has("team") else goal


def _for_team(goal: Goal, given: Any, teams: Sequence[str]) -> Goal:
    if isinstance(given, str) and given not in teams:
        raise unknown("team", given, teams)
    team = teams.index(given) if given in teams else whole("team", given, 0, len(teams) - 1)
    return replace(goal, team=team, label=f"Wins of {teams[team]}")


def default_guard(
    game: GameSpec, figure: str, line_up: LineUp, present: float, goals: Sequence[Goal]
) -> Goal:
    """A guard around a figure's `present` value, widened to reach any goal on that figure."""
    same = (goal for goal in goals if (goal.figure, goal.line_up) == (figure, line_up))
    ranges = filter(None, (goal.given([Estimate(present)]) for goal in same))
    asked = [min(max(present, goal.low), goal.high) for goal in ranges]
    least, most = min([present, *asked]), max([present, *asked])
    guard = Goal(figure, *figures_of(game)[figure], line_up, is_guard=True)
    if guard.unit == "share":
        return replace(guard, high=round(most + SHARE_RISE, 2))
    return replace(
        guard, low=math.floor(least / LENGTH_FACTOR), high=math.ceil(most * LENGTH_FACTOR)
    )
