"""What a report says of teams: their wins, and warnings about how they are declared or seated."""

from collections.abc import Iterator

from analysis.report.arms import ReportArm, main_arms
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.stats.partners import constant_partners, undeclared_teams
from sim.words import capital, listing, ordinal


def result_sentences(run: RunFigures) -> Iterator[str]:
    """For the report's opening: how often each team wins, and how often nobody does."""
    for arm in (ReportArm(run, figures) for figures in main_arms(run)):
        clauses = [_wins_clause(arm.figures)] if arm.figures.team_wins() else []
        if arm.figures.nobody_wins:
            clauses.append(f"nobody wins in {arm.figures.nobody_wins} of games")
        if clauses:
            yield arm.says(f"{'; '.join(clauses)}.")


def _wins_clause(figures: ArmFigures) -> str:
    (first, share), *others = zip(figures.arm.variant.game.teams, figures.team_wins(), strict=True)
    return listing([f"{share} of games go to {first}", *(f"{won} to {t}" for t, won in others)])


def secret_teams_section(run: RunFigures) -> Section | None:
    """The section on teams that are dealt in secret. Fixed ones are in that on fairness."""
    teams = run.main.base.arm.variant.game.teams
    arms = [
        ReportArm(run, each)
        for each in main_arms(run)
        if each.arm.variant.has_secret_teams and each.arm.variant.game.teams == teams
    ]
    if not arms:
        return None
    chart = BarChart(
        id="teams-chart",
        title="Share of wins by team",
        categories=list(map(capital, teams)),
        series=[
            DataSeries(capital(arm.name), arm.figures.team_wins(), run.colour(arm.figures))
            for arm in arms
        ],
        unit="share",
    )
    table = DataTable(
        id="teams-table",
        title="Each team's wins and size",
        note="A draw gives each tied team an equal share of the win.",
        columns=["Variant", "Team", "Wins", "Seats in the average game"],
        rows=[
            [capital(arm.name), capital(team), wins, _size(arm.figures, number)]
            for arm in arms
            for number, (team, wins) in enumerate(zip(teams, arm.figures.team_wins(), strict=True))
        ],
    )
    paragraphs = [arm.says(f"{_wins_clause(arm.figures)}.") for arm in arms]
    paragraphs.append(
        "Secret teams have no known fair share, so these shares raise no finding. They also depend "
        "on how well the players hide and guess the teams, and bots do not talk."
    )
    return Section("teams", "Wins by team", paragraphs, [chart, table])


def _size(figures: ArmFigures, team: int) -> Estimate:
    seats = figures.count("team_seats")
    return figures.per_game(
        sum((seats[f"{team}:{s}"] for s in range(figures.seats)), 0 * seats.all)
    )


def team_warnings(run: RunFigures) -> Iterator[str]:
    """Warnings about teams that the game should declare, and about line-ups that mix partners."""
    if undeclared := next(filter(undeclared_teams, run.arms), None):
        yield _pointer(undeclared)
    mixed = (each for each in run.arms if each.mixes_partners and each.arm.variant.has_equal_sides)
    if figures := next(mixed, None):
        partners = next(team for team in figures.teams_of_places if len(set(team)) > 1)
        yield (
            f"In the line-up {','.join(figures.arm.strategy_names)}, "
            f"{listing(dict.fromkeys(partners))} are partners, so they share their wins. To have "
            "strategies meet as teams, name one for each team."
        )


def _pointer(figures: ArmFigures) -> str:
    """What shows that a game has teams, and how to declare them."""
    groups = constant_partners(figures)
    if groups == [list(range(figures.seats))]:
        return (
            "Every game ends in a win for all the seats, which counts as a draw. If they win or "
            "lose together, add `teams=1` to the game's class, and end it with `game.win()` or "
            "`game.lose()`. The report then says how often they win."
        )
    if not groups:
        return (
            "Most games name several winners, which counts as a draw. If they are a team, add "
            "`teams=` to the game's class, and say who is in which with `def team(game, seat)`."
        )
    seats = ", and ".join(
        f"the {ordinal(first + 1)} with the {listing(ordinal(seat + 1) for seat in others)}"
        for first, *others in groups
    )
    teams = figures.seats - sum(len(group) - 1 for group in groups)
    is_in_turn = all(group == list(range(group[0], figures.seats, teams)) for group in groups)
    return (
        f"Some seats always share their wins, which counts as a draw: {seats}. If they are "
        f"partners, add `teams={teams}` to the game's class"
        + ("" if is_in_turn else ", with `def team(game, seat)` to say who is in which")
        + ". A team's score is then the sum of its seats' scores, so give each point only once."
    )
