"""The section on how well trained players estimate their chances of winning.

The module also has the warnings about trained players who failed to learn, and the fault "a runaway
leader". Estimates are counted in bands, each a tenth of the range of chances.
"""

from collections.abc import Iterator, Mapping, Sequence

from analysis.report.arms import ReportArm
from analysis.report.exhibits import DataSeries, LineChart, Section
from analysis.report.faults import Fault, Severities, over, until_teams_are_declared
from analysis.report.learning import exam_result, has_failed, is_for_other_rules
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, figure, simultaneous
from analysis.stats.figures import ArmFigures
from sim.model.totals import WHOLE_WIN
from sim.words import listing

# Chances that are out by more than this, on average, are not to be trusted.
MOST_ERROR = 0.05


def chances_section(run: RunFigures) -> Section | None:
    arms = [arm for arm in ReportArm.in_focus(run) if arm.figures.has_good_players]
    if not arms or not run.trusts_chances:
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


def calibration_error(figures: ArmFigures, *, surely: bool = False) -> float:
    """The mean gap between estimated and actual wins. With `surely`, its lower bound."""
    moves, won, expected = (figures.count(f"chance_{n}") for n in ("moves", "won", "expected"))
    gaps = {
        band: abs(figures.mean((won[band] - expected[band]) / WHOLE_WIN, moves[band]))
        for band in moves.keys
    }
    sizes = {
        band: gap.low or 0 if surely else gap.value for band, gap in simultaneous(gaps).items()
    }
    return float(sum(size * moves[band].sum() for band, size in sizes.items()) / moves.all.sum())


def doubts_about_learning(run: RunFigures) -> Iterator[str]:
    """Warnings about trained players who failed to learn, or who misjudge their chances."""
    failures: dict[str, dict[str, str]] = {}  # by player, then by arm: the exam's result
    strangers: dict[str, list[str]] = {}  # by player: the arms whose rules it was not trained on
    for figures in run.arms:
        variant = figures.arm.variant
        for spec in filter(lambda spec: spec.knowledge, figures.arm.strategies):
            if has_failed(spec, variant):
                failures.setdefault(spec.name, {})[run.name(figures)] = exam_result(spec, variant)
            if is_for_other_rules(spec, variant):
                strangers.setdefault(spec.name, []).append(run.name(figures))
    for player, results in failures.items():
        yield _failure(run, player, results)
    for player, names in strangers.items():
        yield (
            f"'{player}' played rules that it has not learned{_with(run, names)}. "
            "Plain 'trained' learns each variant anew."
        )
    unsure = [
        run.name(figures)
        for figures in run.focus
        if figures.has_good_players and calibration_error(figures, surely=True) > MOST_ERROR
    ]
    if unsure:
        yield (
            f"The trained players misjudge their chances of winning{_with(run, unsure)}, so do not "
            f"trust the figures on {_resting_on_chances(run)}."
        )


def _failure(run: RunFigures, player: str, results: Mapping[str, str]) -> str:
    """The warning about a player that failed its exam, with the figures of the first failure."""
    name, result = next(iter(results.items()))
    if len({*results.values()}) > 1:
        result = f"With {name}: {result}"
    has_one_variant = all(each.rules == run.arms[0].rules for each in run.arms)
    where = "" if has_one_variant else _with(run, list(results))
    return (
        f"'{player}' has not surely learned the game{where}. {result} So its games do not show "
        "how good players play. There may be little to learn, the game may be beyond it, or it may "
        "need more effort, as in 'trained[effort=5]'."
    )


def _with(run: RunFigures, names: Sequence[str]) -> str:
    """Words such as " with greedy players" that name some arms, or "" if the run has only one."""
    return f" with {listing(dict.fromkeys(names), most=3)}" if len(run.arms) > 1 else ""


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
)
