"""The section on hands with no scoring move and on the size of the table, turn by turn.

Its faults are idle turns, a crowded table and near-solitaire. A "dry" turn or hand is one with no
scoring move.
"""

from collections.abc import Callable

from analysis.report.arms import ReportArm
from analysis.report.exhibits import DataSeries, LineChart, Section
from analysis.report.faults import upper_limit_fault
from analysis.report.style import place_name
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets
from sim.model.totals import LENGTH_SPANS

# The curves stop at the turns that less than this share of games reach.
RARE_TURN = 0.05

IDLE_TURNS = upper_limit_fault(
    "idle_turns",
    "Idle turns",
    "{} of turns begin with no way to score.",
    metric="dry_turn_rate",
    threshold="dry_turns",
    exhibit="dry-turns",
    then="{new} of turns then begin with no way to score, not {old}",
)
CROWDED_TABLE = upper_limit_fault(
    "crowded_table",
    "A crowded table",
    "{} loose cards lie on it at the average turn.",
    metric="table_size",
    threshold="crowded_table",
    exhibit="table-size",
    then="{new} loose cards then lie on the table, not {old}",
)
SOLITAIRE = upper_limit_fault(
    "solitaire",
    "Near-solitaire",
    "{} of captures ignore the table, so players mostly lay down what they were dealt.",
    metric="hand_only_rate",
    threshold="solitaire",
    exhibit="choice-table",
    then="{new} of captures then ignore the table, not {old}",
)


def hands_section(run: RunFigures) -> Section:
    arms = ReportArm.in_focus(run)
    dry = LineChart(
        id="dry-turns",
        title="Turns that begin with no scoring move",
        note="The player can only lay a card down.",
        series=[_by_turn(arm, "turn_dry_hands", arm.figures.share) for arm in arms],
        x_axis="Turn",
        unit="share",
        small=True,
    )
    table = LineChart(
        id="table-size",
        title="Loose cards on the table",
        note="Each point averages the games that reach that turn.",
        series=[_by_turn(arm, "turn_table_cards", arm.figures.mean) for arm in arms],
        x_axis="Turn",
        axis="Cards",
        small=True,
    )
    paragraphs = list(map(_summary, arms))
    return Section("hands", "Hands and the table", paragraphs, [dry, table])


def _turns_shown(arm: ReportArm) -> list[range]:
    """The ranges of turns that enough games reach. Early ranges are single turns."""
    starts, least = arm.count("turn_starts"), RARE_TURN * arm.figures.games
    return [turns for turns in LENGTH_SPANS if starts[turns.start].sum() >= least * len(turns)]


def _by_turn(
    arm: ReportArm, counter: str, ratio: Callable[[Buckets, Buckets], Estimate]
) -> DataSeries:
    """A curve of one counter's mean or share at each turn."""
    top, starts = arm.count(counter), arm.count("turn_starts")
    turns = _turns_shown(arm)
    return arm.series([ratio(top[span.start], starts[span.start]) for span in turns], turns)


def _summary(arm: ReportArm) -> str:
    figures, turns = arm.figures, _turns_shown(arm)
    if not turns:
        return arm.says("hardly a game gets past the dealer's opening.")
    starts = figures.count("turn_starts")
    first = figures.share(figures.count("turn_dry_hands")[1], starts[1])
    last = turns[-1]
    late = figures.mean(figures.count("turn_table_cards")[last.start], starts[last.start])
    return arm.says(
        f"{figures.metric('dry_turn_rate')} of turns begin with no scoring move; on the first "
        f"turn it is {first}.",
        f"The table holds {figures.metric('table_size')} loose cards on average, and {late} in "
        f"games that reach turn {place_name(last)}.",
    )
