"""The section on playing time at each target score, and the fault "the cards run out"."""

from collections.abc import Mapping, Sequence

from analysis.report.arms import (
    ArmsByValue,
    ReportArm,
    main_arms,
    sweep_chart,
    sweeps,
)
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, Section
from analysis.report.faults import upper_limit_fault
from analysis.report.units import with_unit
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from analysis.stats.figures import ArmFigures
from sim.words import capital, counted

MOST_CURVES = 8
RUNS_OUT = "out_of_cards_rate"  # the metric's name


def targets_section(run: RunFigures) -> Section:
    arms = ReportArm.in_focus(run)
    curves = {name: arms for name, arms in sweeps(run, "target").items() if len(arms) > 1}
    seconds = with_unit(f"{run.thresholds['seconds_per_turn']:g}", "second")
    pace = (
        f"Minutes assume {seconds} a turn. To use your own pace, set the threshold "
        "seconds_per_turn."
    )
    if not curves:
        paragraphs = [*map(_summary, arms), pace]
        runs_out = any(arm.metric(RUNS_OUT).value for arm in arms)
        charts = [_endings_chart(arms)] if runs_out else []
        return Section("targets", "Playing time", paragraphs, charts)
    shown = dict(list(curves.items())[:MOST_CURVES])
    return Section(
        "targets",
        "Targets and playing time",
        [*(_curve_summary(run, name, arms) for name, arms in shown.items()), pace],
        [*_charts(run, shown), _table(run, curves)],
    )


def _minutes(run: RunFigures, figures: ArmFigures) -> Estimate:
    return figures.metric("turns").times(run.thresholds["seconds_per_turn"] / 60)


def _length(run: RunFigures, figures: ArmFigures) -> str:
    minutes = counted(round(_minutes(run, figures).value), "minute")
    return f"{figures.metric('turns')} turns ({minutes})"


def _summary(arm: ReportArm) -> str:
    figures = arm.figures
    runs_out = figures.metric(RUNS_OUT)
    return arm.says(
        f"a game to {counted(figures.rules['target'], 'point')} takes {_length(arm.run, figures)}.",
        f"The cards run out first in {runs_out} of games."
        if runs_out.value
        else "The cards never ran out.",
    )


def _first_out_of_reach(run: RunFigures, by_target: ArmsByValue) -> int | None:
    """The lowest target at which the cards surely run out too often, if there is one."""
    for target, figures in by_target.items():
        is_judged = ReportArm(run, figures).has_enough_games
        if is_judged and figures.metric(RUNS_OUT).is_above(run.thresholds["runs_out"]):
            return target
    return None


def _curve_summary(run: RunFigures, name: str, by_target: ArmsByValue) -> str:
    lowest, *_, highest = by_target
    at_highest, first = by_target[highest].metric(RUNS_OUT), _first_out_of_reach(run, by_target)
    cards = (
        f"the cards run out first in {at_highest} of games"
        if at_highest.value
        else "the cards last"
    )
    if first not in (None, highest):
        cards += f", and in over {percent(run.thresholds['runs_out'])} from {first:,} on"
    return (
        f"{capital(name)}: a game takes {_length(run, by_target[lowest])} at a target of "
        f"{lowest:,}, and {_length(run, by_target[highest])} at {highest:,}, where {cards}."
    )


def _charts(run: RunFigures, curves: Mapping[str, ArmsByValue]) -> list[Exhibit]:
    minutes = sweep_chart(
        curves,
        lambda figures: _minutes(run, figures),
        id="target-minutes",
        title="Minutes per game, by target",
        note="A curve flattens where the cards run out. Equal curves hide each other.",
        x_axis="Target",
    )
    cards = sweep_chart(
        curves,
        lambda figures: figures.metric(RUNS_OUT),
        id="target-cards",
        title="Games in which the cards run out first",
        note="These games go to the highest score, with the target not reached.",
        x_axis="Target",
        unit="share",
    )
    return [minutes, cards]


def _table(run: RunFigures, curves: Mapping[str, ArmsByValue]) -> DataTable:
    return DataTable(
        id="target-table",
        title="Length and ending at every target",
        columns=["Rules", "Target", "Turns", "Minutes", "Target reached", "Cards run out"],
        rows=[
            [
                capital(name),
                target,
                figures.metric("turns"),
                _minutes(run, figures),
                figures.share_of_games(figures.count("endings")["target"]),
                figures.metric(RUNS_OUT),
            ]
            for name, by_target in curves.items()
            for target, figures in by_target.items()
        ],
        folded=True,
    )


def _endings_chart(arms: Sequence[ReportArm]) -> BarChart:
    return BarChart(
        id="target-cards",
        title="Games in which the cards run out first",
        categories=[capital(arm.name) for arm in arms],
        series=[DataSeries("Cards run out", [arm.metric(RUNS_OUT) for arm in arms])],
        variants=[arm.run.colour(arm.figures) for arm in arms],
        unit="share",
    )


def _every_target(run: RunFigures) -> list[ArmFigures]:
    """The main arms, and all those of a sweep over targets."""
    curves = [arms for arms in sweeps(run, "target").values() if len(arms) > 1]
    swept = [figures for arms in curves for figures in arms.values()]
    return list(dict.fromkeys([*main_arms(run), *swept]))


CARDS_RUN_OUT = upper_limit_fault(
    "cards_run_out",
    "The cards run out",
    "{} of games end before anyone has {target:,} points.",
    metric=RUNS_OUT,
    threshold="runs_out",
    exhibit="target-cards",
    arms=_every_target,
    then="the cards then run out in {new} of games, not {old}",
)
