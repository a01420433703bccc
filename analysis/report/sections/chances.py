"""The section on how well trained players estimate their chances of winning.

The module also has the warnings about trained players, and the fault "a runaway leader".
Estimates are counted in bands, each a tenth of the range of chances.
"""

from collections.abc import Iterator

from analysis.report.arms import ReportArm
from analysis.report.exhibits import DataSeries, LineChart, Section
from analysis.report.faults import Fault, Outcome, Severities, over, until_teams_are_declared
from analysis.report.strength import beaten_warnings, other_rules_warnings, with_arms
from analysis.stats.calibration import MOST_ERROR, calibration_error
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, figure
from sim.model.totals import WHOLE_WIN


def chances_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in ReportArm.in_focus(run) if run.gives_chances(arm.figures)]
    if not arms:
        return None
    chart = LineChart(
        id="calibration",
        title="The chances that players gave themselves, and how often they then won",
        note="Honest chances lie along the dark line.",
        series=[DataSeries("Honest chances", [0.0, 1.0], x=[0, 100]), *map(_series, arms)],
        x_axis="Chance given, in %",
        axis="Games won",
        unit="share",
    )
    paragraphs = [
        f"After each move, a trained player estimates its chance of winning. The figures on "
        f"{_resting_on_chances(run)} rest on those chances.",
        *map(_error_sentence, arms),
    ]
    return Section("chances", "The chance of winning", paragraphs, [chart])


def _resting_on_chances(run: RunFigures) -> str:
    """The figures that depend on the players' estimates, as a phrase."""
    favourites = "" if run.is_cooperative else ", early favourites"
    return f"doubt{favourites} and decisions that matter"


def _error_sentence(arm: ReportArm) -> str:
    error = figure(calibration_error(arm.figures), "points")
    return arm.says(f"the chances are out by {error} on average.")


def _series(arm: ReportArm) -> DataSeries:
    moves, won, expected = (arm.count(f"chance_{name}") for name in ("moves", "won", "expected"))
    x = [round(100 * expected[band].sum() / WHOLE_WIN / moves[band].sum()) for band in moves.keys]
    return arm.series([arm.figures.share(won[b] / WHOLE_WIN, moves[b]) for b in moves.keys], x)


def doubts_about_players(run: RunFigures) -> Iterator[str]:
    """Warnings about trained players that were beaten, play other rules, or misjudge chances."""
    yield from beaten_warnings(run)
    yield from other_rules_warnings(run)
    unsure = [
        figures
        for figures in run.focus
        if figures.arm.is_self_play and calibration_error(figures, surely=True) > MOST_ERROR
    ]
    if unsure:
        so = "do not trust" if run.trusts_chances else "the report leaves out"
        yield (
            f"The trained players misjudge their chances of winning{with_arms(run, unsure)}, so "
            f"{so} the figures on {_resting_on_chances(run)}."
        )


def _early_lead(arm: ReportArm) -> Severities:
    """The severity of "a runaway leader".

    It measures how far the early favourite's wins are along the way from an even share to all.
    """
    even = 1 / len(arm.figures.arm.variant.sides)
    edge: Estimate = arm.metric("early_leader_wins").plus(-even).times(1 / (1 - even))
    return {"": over(edge, arm.run.thresholds["runaway"])}


RUNAWAY_LEADER = Fault(
    "runaway_leader",
    "A runaway leader",
    ReportArm,
    _early_lead,
    lambda arm, _: (
        f"whoever has the best chance after a third of the game wins "
        f"{arm.metric('early_leader_wins')} of games, so the rest is mostly played out."
    ),
    "swing-table",
    needs_trained=True,
    # A favourite is expected to win more often where its side is the larger or the stronger.
    applies=lambda arm: arm.figures.arm.variant.has_equal_sides,
    obstacle=until_teams_are_declared,
    outcome=Outcome(
        "the early favourite then wins {new} of games, not {old}",
        lambda arm, _: arm.metric("early_leader_wins"),
    ),
)
