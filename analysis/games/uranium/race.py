"""The section on the race to the goal, and the fault "a short race".

It shows how long the race takes and who wins, by number of players and by rules.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from analysis.report.arms import (
    ArmsByValue,
    ReportArm,
    draws_clause,
    draws_heading,
    seat_columns,
    seat_wins,
    sweep_chart,
    sweeps,
    too_few_games,
)
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, LineChart, Section
from analysis.report.faults import Fault, Outcome, under
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.totals import LENGTH_STEPS
from sim.words import capital, listing

# The chart of rounds stops once it holds this share of the games that reach the goal.
CHARTED_SHARE = 0.99
MOST_RULES = 8
USUAL_SEATS = 4


def rule_sets(run: RunFigures) -> dict[str, ArmsByValue]:
    """The run's different sets of rules by name, each with its arms by number of seats."""
    return dict(list(sweeps(run, "seats").items())[:MOST_RULES])


def usual_table(by_seats: ArmsByValue) -> ArmFigures:
    """The arm that stands for a set of rules in sentences: the nearest to `USUAL_SEATS`."""
    return by_seats[min(by_seats, key=lambda seats: abs(seats - USUAL_SEATS))]


def seats_chart(
    rules: Mapping[str, ArmsByValue], figure: Callable[[ArmFigures], Estimate], **labels: Any
) -> LineChart | BarChart:
    """A chart of one figure: curves if the number of players varies, and bars if it does not."""
    if any(len(by_seats) > 1 for by_seats in rules.values()):
        return sweep_chart(rules, figure, x_axis="Players", small=True, **labels)
    series = DataSeries(labels["title"], [figure(usual_table(each)) for each in rules.values()])
    return BarChart(categories=list(map(capital, rules)), series=[series], small=True, **labels)


def race_section(run: RunFigures) -> Section:
    arms = ReportArm.in_focus(run)
    rules = rule_sets(run)
    exhibits: list[Exhibit] = [_rounds_chart(arms)]
    if len(run.arms) > 1:
        exhibits = [*_comparisons(rules), *exhibits, _table(rules)]
    paragraphs = [*too_few_games(arms), *(_summary(name, each) for name, each in rules.items())]
    return Section("race", "The race to the goal", paragraphs, exhibits)


def _summary(name: str, by_seats: ArmsByValue) -> str:
    figures = usual_table(by_seats)
    goal, seats = figures.rules["goal"], figures.seats
    rounds = figures.metric("rounds_to_goal")
    race = (
        f"never build {goal}"
        if rounds.mean is None
        else f"build {goal} in round {rounds} on average"
    )
    sentence = (
        f"{capital(name)}: {seats} players {race}. The seats win {listing(figures.seat_wins())} in "
        f"order of play, and {draws_clause(figures)}."
    )
    shared = figures.metric("shared_goal_rate")
    if figures.rules["tie_break"] != "draw" and shared.value:
        sentence += f" The tie-break is needed in {shared} of games."
    return sentence


def _every_arm(rules: Mapping[str, ArmsByValue]) -> list[ArmFigures]:
    return [figures for by_seats in rules.values() for figures in by_seats.values()]


def _first_seat_edge(figures: ArmFigures) -> Estimate:
    """The first seat's wins, as a multiple of its fair share."""
    share = figures.seat_wins()[0].times(figures.seats)
    return Estimate(share.mean, share.low, share.high)


def _comparisons(rules: Mapping[str, ArmsByValue]) -> list[Exhibit]:
    """Charts that compare the sets of rules: the first seat's edge, draws, and rounds."""
    return [
        seats_chart(
            rules,
            _first_seat_edge,
            id="first-seat",
            title="The first seat's wins, in fair shares",
            note="1 is fair, and 2 is twice as many wins as is fair.",
            reference=1,
        ),
        seats_chart(
            rules,
            lambda figures: figures.metric("draw_rate"),
            id="race-draws",
            title=draws_heading(_every_arm(rules)),
            note="Finishing the round lets several players build the goal.",
            unit="share",
        ),
        seats_chart(
            rules,
            lambda figures: figures.metric("rounds_to_goal"),
            id="race-rounds",
            title="Rounds to the goal",
            note="The round in which it is first built, on average. Equal curves hide each other.",
        ),
    ]


def _rounds_chart(arms: Sequence[ReportArm]) -> LineChart:
    return LineChart(
        id="goal-rounds",
        title="Games in which the goal is built by each round",
        note="The steeper the curve, the more alike games are in length.",
        series=list(map(_built_by_round, arms)),
        x_axis="Round",
        unit="share",
        small=True,
    )


def _built_by_round(arm: ReportArm) -> DataSeries:
    """The cumulative share of games in which the goal is built by each round."""
    lengths, games = arm.count("goal_lengths"), arm.count("games").all
    built, enough = 0 * games, CHARTED_SHARE * lengths.all.sum()
    shares = {}
    for step, next_step in pairwise(LENGTH_STEPS[1:]):
        built = built + lengths[step]
        shares[next_step - 1] = arm.figures.share(built, games)
        if built.sum() >= enough:
            break
    return arm.series(list(shares.values()), list(shares))


def _table(rules: Mapping[str, ArmsByValue]) -> DataTable:
    most = max(seats for by_seats in rules.values() for seats in by_seats)
    draws = draws_heading(_every_arm(rules))
    return DataTable(
        id="race-table",
        title="Rounds and wins by seat, for every set of rules",
        note="A draw gives each tied seat an equal share of the win.",
        columns=["Rules", "Players", "Rounds to the goal", draws, *seat_columns(most)],
        rows=[
            [
                capital(name),
                seats,
                figures.metric("rounds_to_goal"),
                figures.metric("draw_rate"),
                *seat_wins(figures, most),
            ]
            for name, by_seats in rules.items()
            for seats, figures in by_seats.items()
        ],
        folded=True,
    )


SHORT_RACE = Fault(
    "short_race",
    "A short race",
    ReportArm,
    lambda arm: {"": under(arm.metric("rounds_to_goal"), arm.run.thresholds["short_race"])},
    lambda arm, _: (
        f"the winner needs only {arm.metric('rounds_to_goal')} turns to build {arm.rules['goal']}."
    ),
    "goal-rounds",
    outcome=Outcome(
        "the winner then needs {new} turns, not {old}", lambda arm, _: arm.metric("rounds_to_goal")
    ),
)
