"""How long the race takes and who wins it, for each number of players and each set of rules."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from analysis.games.uranium.by_seats import BySeats, rule_sets, seats_chart, usual_table
from analysis.report.exhibits import Exhibit, Finding, Lines, Section, Series, Table
from analysis.report.findings import first_found, severity
from analysis.report.subjects import Subject, draws_clause, draws_heading, too_few_games
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.totals import LENGTH_STEPS
from sim.words import capital, listing, seat_name

# The chart of rounds stops once it holds this share of the games that reach the goal.
MOST_GAMES = 0.99


def race_section(run: RunFigures, arms: Sequence[Subject]) -> Section:
    rules = rule_sets(run)
    exhibits: list[Exhibit] = [_rounds_chart(arms)]
    if len(run.arms) > 1:
        exhibits = [*_comparisons(rules), *exhibits, _table(rules)]
    paragraphs = [*too_few_games(arms), *(_summary(name, each) for name, each in rules.items())]
    return Section("race", "The race to the goal", paragraphs, exhibits, first_found(arms, _short))


def _summary(name: str, by_seats: BySeats) -> str:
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


def _every_arm(rules: Mapping[str, BySeats]) -> list[ArmFigures]:
    return [figures for by_seats in rules.values() for figures in by_seats.values()]


def _first_seat_edge(figures: ArmFigures) -> Estimate:
    share = figures.seat_wins()[0].times(figures.seats)
    return Estimate(share.mean, share.low, share.high)


def _comparisons(rules: Mapping[str, BySeats]) -> list[Exhibit]:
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


def _rounds_chart(arms: Sequence[Subject]) -> Lines:
    return Lines(
        id="goal-rounds",
        title="Games in which the goal is built by each round",
        note="The steeper the curve, the more alike games are in length.",
        x=[],
        series=list(map(_built_by_round, arms)),
        x_axis="Round",
        unit="share",
        small=True,
    )


def _built_by_round(arm: Subject) -> Series:
    lengths, games = arm.figures.count("goal_lengths"), arm.figures.count("games").all
    built, enough = 0 * games, MOST_GAMES * lengths.all.sum()
    shares = {}
    for step, next_step in pairwise(LENGTH_STEPS[1:]):
        built = built + lengths[step]
        shares[next_step - 1] = arm.figures.share(built, games)
        if built.sum() >= enough:
            break
    return arm.series(list(shares.values()), list(shares))


def _table(rules: Mapping[str, BySeats]) -> Table:
    most = max(seats for by_seats in rules.values() for seats in by_seats)
    seat_names = [capital(seat_name(seat)) for seat in range(most)]
    return Table(
        id="race-table",
        title="Rounds and wins by seat, for every set of rules",
        note="A draw gives each tied seat an equal share of the win.",
        columns=[
            "Rules",
            "Players",
            "Rounds to the goal",
            draws_heading(_every_arm(rules)),
            *seat_names,
        ],
        rows=[
            [
                capital(name),
                seats,
                figures.metric("rounds_to_goal"),
                figures.metric("draw_rate"),
                *figures.seat_wins(),
                *[None] * (most - seats),
            ]
            for name, by_seats in rules.items()
            for seats, figures in by_seats.items()
        ],
        folded=True,
    )


def _short(arm: Subject) -> Finding | None:
    rounds, threshold = arm.figures.metric("rounds_to_goal"), arm.run.thresholds.short_race
    if not rounds.is_below(threshold):
        return None
    clause = f"the winner needs only {rounds} turns to build {arm.figures.rules['goal']}."
    return Finding(
        severity=severity(threshold, rounds.value),
        sentence=arm.finds("A short race", clause),
        lever="stars_per_side, stars_by_period or hand_size",
        exhibit="goal-rounds",
        from_components=True,
    )
