"""The sections on how long games run, and on how the gap between the players grows."""

from itertools import count

from analysis.report.arms import ReportArm
from analysis.report.exhibits import DataSeries, LineChart, Section
from analysis.report.style import place_name
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.own_games import CHECKPOINTS
from sim.model.totals import LENGTH_SPANS
from sim.words import counted

MOST_POINTS = 300
# The chart of lengths leaves out the first share of games at each end. The chart of gaps stops at
# the rounds that less than the second share reach. Points beyond those would rest on very few
# games.
RARE_LENGTH, RARE_ROUND = 0.001, 0.02


def lengths_section(run: RunFigures) -> Section | None:
    """The section on game length. There is none if a score sheet gives no turns."""
    arms = [arm for arm in ReportArm.of_main(run) if arm.figures.lengths]
    if not arms:
        return None
    width = max(_turns_per_point(arm.figures) for arm in arms)
    lengths = LineChart(
        id="lengths-chart",
        title="How many games end at each length",
        note="The narrower the curve, the more predictable a game's length."
        + (f" Each point counts the games in a range of {width:,} turns." if width > 1 else ""),
        series=[_length_series(arm, width) for arm in arms],
        x_axis="Turns",
        axis="Share of games",
        unit="share",
    )
    sentences = list(map(_length_sentence, arms))
    return Section("lengths", "Game length", sentences, [lengths])


def gap_section(run: RunFigures) -> Section | None:
    """The section on the leader's lead. There is none unless someone leads on points."""
    arms = [arm for arm in ReportArm.of_main(run) if arm.metric("margin").mean is not None]
    if not run.scores_show_lead or not any(arm.count("round_gaps").all.any() for arm in arms):
        return None
    rounds = "" if run.game.file else "A round is one turn for each player. "
    gap = LineChart(
        id="gap-chart",
        title="The leader's lead over the runner-up, round by round",
        note=(
            f"{rounds}Each point averages the games that reach that round, so the curve can fall "
            "where lopsided games end."
        ),
        series=[arm.series(list(_gaps(arm).values()), list(_gaps(arm))) for arm in arms],
        x_axis="Round",
        axis="Lead in points",
    )
    sentences = map(_gap_sentence, arms)
    opening = [CHECKPOINTS] if run.game.file else []
    return Section("gap", "How the score gap develops", [*opening, *sentences], [gap])


def _length_sentence(arm: ReportArm) -> str:
    short, median, long = (arm.figures.length_quantile(share) for share in (0.05, 0.5, 0.95))
    length = counted(median[0], "turn") if len(median) == 1 else f"{place_name(median)} turns"
    if len(arm.figures.lengths) == 1:
        return arm.says(f"every game that was played lasted {length}.")
    if short == long:
        return arm.says(f"at least nine games in ten last {length}.")
    return arm.says(
        f"the median game lasts {length}, and at least nine in ten last from {short[0]:,} to "
        f"{long[-1]:,}."
    )


def _lengths_shown(figures: ArmFigures) -> list[range]:
    first, last = (figures.length_quantile(share).start for share in (RARE_LENGTH, 1 - RARE_LENGTH))
    return [turns for turns in figures.lengths if first <= turns.start <= last]


def _turns_per_point(figures: ArmFigures) -> int:
    """How many turns one point of the chart covers.

    It is the least round number that keeps the points few, and is as wide as the ranges in which
    lengths were counted.
    """
    shown = _lengths_shown(figures)
    counted_in = max((len(turns) for turns in shown if turns in LENGTH_SPANS), default=1)
    least = max(counted_in, (shown[-1].start - shown[0].start) / MOST_POINTS)
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(width for width in widths if width >= least))


def _length_series(arm: ReportArm, width: int) -> DataSeries:
    """The share of games at each length. Empty lengths get a point, so no line skips them."""
    shown, none = _lengths_shown(arm.figures), 0 * arm.count("games").all
    first, last = (turns.start // width for turns in (shown[0], shown[-1]))
    spans = {n: range(n * width, (n + 1) * width) for n in range(first, last + 1)}
    games = dict.fromkeys(spans, none)
    for turns, buckets in arm.figures.lengths.items():
        if (n := turns.start // width) in spans:
            games[n] = games[n] + buckets
            # Without rows, the very longest games are counted in one range.
            spans[n] = max(spans[n], turns, key=len)
    return arm.series(list(map(arm.figures.share_of_games, games.values())), list(spans.values()))


def _gaps(arm: ReportArm) -> dict[range, Estimate]:
    """The leader's mean lead after each round that enough games reach."""
    reached, gaps = arm.count("round_checkpoints"), arm.count("round_gaps")
    return {
        rounds: arm.figures.mean(gaps[rounds.start], reached[rounds.start])
        for rounds in LENGTH_SPANS
        if reached[rounds.start].sum() >= RARE_ROUND * arm.figures.games * len(rounds)
    }


def _gap_sentence(arm: ReportArm) -> str:
    """A sentence on the final margin and the half-way lead. First rounds often score nothing."""
    turns, seats = arm.figures.total("turns"), arm.figures.seats
    # Simultaneous turns, and seats that are out, make a round take fewer turns.
    in_full = turns + arm.figures.total("extra_turns")
    half = arm.figures.length_quantile(0.5).start * in_full // max(2 * seats * turns, 1)
    margin = f"the winning margin averages {arm.metric('margin')} points."
    for rounds, gap in _gaps(arm).items():
        if half in rounds and gap.value:
            return arm.says(
                f"the lead averages {gap} points after round {place_name(rounds)}, about half-way "
                f"through the median game, and {margin}"
            )
    return arm.says(margin)
