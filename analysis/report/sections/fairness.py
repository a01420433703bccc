"""The section on wins by seat or by fixed team, with the faults of seat bias and of many draws."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from analysis.report.arms import ReportArm, draws_clause, draws_heading, seat_columns, seat_wins
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, Section
from analysis.report.faults import (
    Fault,
    Outcome,
    Severities,
    keeps_edge,
    over,
    severities_of,
    until_teams_are_declared,
)
from analysis.report.strength import NO_FINDING
from analysis.report.sureness import what_it_takes
from analysis.stats.challenges import ArmChallenge
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, simultaneous
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from analysis.stats.partners import undeclared_teams
from sim.model.totals import WHOLE_WIN
from sim.words import capital, listing, ordinal, seat_name

MOST_SERIES = 6


class SideStats(ReportArm):
    """An arm's sides: its fixed teams, or else its seats. Side n holds seat n."""

    @property
    def is_by_team(self) -> bool:
        variant = self.figures.arm.variant
        return variant.has_teams and not variant.has_secret_teams

    @property
    def names(self) -> list[str]:
        if self.is_by_team:
            return list(self.figures.arm.variant.game.teams)
        return list(map(seat_name, range(self.figures.seats)))

    @cached_property
    def wins(self) -> list[Estimate]:
        return self.figures.seat_wins()[: len(self.names)]

    def with_seats(self, side: int) -> str:
        """A side's name, and for a team where it sits."""
        if not self.is_by_team:
            return self.names[side]
        seats = [ordinal(seat + 1) for seat in self.figures.arm.variant.sides[side]]
        return f"{self.names[side]} ({listing(seats)} seat{'s' if len(seats) > 1 else ''})"

    @property
    def compared(self) -> list[int]:
        """The sides that should win equally often. Teams of unequal size need not.

        Nor need a seat that is always in the same secret team, whose wins are that team's.
        """
        figures, sides = self.figures, range(len(self.names))
        if not figures.arm.variant.has_secret_teams:
            return list(sides) if figures.arm.variant.has_equal_sides else []
        games = self.count("team_seats").by_key() if figures.deals >= FEWEST_DEALS else {}
        bound = {int(key.partition(":")[2]) for key, n in games.items() if n == figures.games}
        free = [seat for seat in sides if seat not in bound]
        return free if len(free) > 1 else []

    @property
    def fair_share(self) -> float:
        """A side's exact fair share of wins, or without one, the compared sides' average."""
        average = sum(self.wins[side].value for side in self.compared) / len(self.compared)
        return self.figures.exact_fair_share or average

    @property
    def edges(self) -> dict[str, Estimate]:
        """How far each compared side's wins lie above the fair share."""
        if fair := self.figures.exact_fair_share:
            return {self.names[side]: self.wins[side].plus(-fair) for side in self.compared}
        wins = {self.names[s]: self.count("seat_wins")[s] / WHOLE_WIN for s in self.compared}
        average, games = sum(wins.values()) / len(wins), self.count("games_with_order").all
        return {name: self.figures.mean(won - average, games) for name, won in wins.items()}


def fairness_section(run: RunFigures) -> Section | None:
    """The section on wins by seat or team. There is none without rivals."""
    arms = [SideStats(run, each) for each in _by_seat_count(run) if _has_rivals(each)]
    if not arms:
        return None
    by_seats = defaultdict(list)
    for arm in arms:
        by_seats[arm.figures.seats].append(arm)
    charts: list[Exhibit] = [
        _chart(group, small=len(by_seats) > 1) for _, group in sorted(by_seats.items())
    ]
    unit = "team" if _have_the_same_teams(arms) else "seat"
    paragraphs = [_summary(arm) for arm in SideStats.of_main(run) if _has_rivals(arm.figures)]
    return Section("fairness", f"Fairness by {unit}", paragraphs, [*charts, _table(arms, unit)])


def _has_rivals(figures: ArmFigures) -> bool:
    return not figures.arm.variant.is_cooperative


def _have_the_same_teams(arms: Sequence[SideStats]) -> bool:
    return all(arm.is_by_team and arm.names == arms[0].names for arm in arms)


def _by_seat_count(run: RunFigures) -> list[ArmFigures]:
    """The main comparison, and its repeats with other numbers of the same players."""

    def but_for_seats(figures: ArmFigures) -> object:
        return figures.rules | {"seats": 0}, set(figures.arm.strategy_names)

    usual = but_for_seats(run.main.base)
    alike = [
        each
        for each in run.repeats
        if but_for_seats(each.base) == usual and not each.base.arm.equal_length
    ]
    return [figures for comparison in (run.main, *alike) for figures in comparison.arms]


def _table(arms: Sequence[SideStats], unit: str) -> DataTable:
    every = [arm.figures for arm in arms]
    sides = list(map(capital, arms[0].names))
    if unit == "seat":
        sides = seat_columns(max(figures.seats for figures in every))
    lost = ["Nobody wins"] if any(figures.nobody_wins for figures in every) else []
    return DataTable(
        id="seats-table",
        title=f"Wins by {unit}, and {draws_heading(every).lower()}",
        note=f"A draw gives each tied {'team' if arms[0].figures.team_wins() else 'seat'} an equal "
        "share of the win.",
        columns=["Variant", *sides, draws_heading(every), *lost],
        rows=[
            [
                capital(arm.name),
                *(arm.wins if unit == "team" else seat_wins(arm.figures, len(sides))),
                arm.metric("draw_rate"),
                *(arm.figures.share_of_games(arm.count("lost_games").all) for _ in lost),
            ]
            for arm in arms
        ],
        folded=True,
    )


def _chart(group: Sequence[SideStats], *, small: bool) -> BarChart:
    shown, run = group if len(group) <= MOST_SERIES else [group[0], group[-1]], group[0].run
    seats = group[0].figures.seats
    categories, wins = seat_columns(seats), [arm.figures.seat_wins() for arm in shown]
    if _have_the_same_teams(shown):
        categories = [capital(shown[0].with_seats(side)) for side in range(len(shown[0].names))]
        wins = [arm.wins for arm in shown]
    fair, *others = {arm.fair_share if arm.compared else None for arm in shown}
    fair = None if others else fair
    line = "a fair share" if shown[0].figures.exact_fair_share else "the average seat's wins"
    return BarChart(
        id=f"seats-{seats}",
        title=f"Share of wins with {seats} players",
        note=f"The dotted line is {line}, {percent(fair)}." if fair else "",
        categories=categories,
        series=[
            DataSeries(capital(run.variant_name(arm.figures)), shares, run.colour(arm.figures))
            for arm, shares in zip(shown, wins, strict=True)
        ],
        unit="share",
        reference=fair,
        small=small,
    )


def _summary(arm: SideStats) -> str:
    figures = arm.figures
    lost = f"Nobody wins in {figures.nobody_wins} of games." if figures.nobody_wins else ""
    if undeclared_teams(figures):
        why = "Each counts as a draw, so the seats are not judged until the teams are declared."
        return arm.says(f"{draws_clause(figures)}.", why)
    if not arm.compared:
        why = "The seats are not compared, since their teams do not change from game to game."
        if arm.is_by_team:
            why = "The teams differ in size, so there is no fair share to set their wins against."
        return arm.says(f"{draws_clause(figures)}.", lost, why)
    left_out = [f"the {name}" for side, name in enumerate(arm.names) if side not in arm.compared]
    bound = f"That leaves out {listing(left_out)}, whose team never changes." if left_out else ""
    return arm.says(f"{draws_clause(figures)}.", lost, _reading(arm), bound)


def _reading(arm: SideStats) -> str:
    """A sentence on whether the compared sides win equally often."""
    band, unit = arm.run.thresholds["seat_bias"], "team" if arm.is_by_team else "seat"
    limit, edges = f"{100 * band:g} percentage points", arm.edges
    if SEAT_BIAS.read(arm.run, arm.figures).is_sure:
        return capital(_bias_clause(arm, ()))
    if arm.run.is_beaten(arm.figures):
        return f"{capital(_bias_clause(arm, ()))} {NO_FINDING}"
    if all(edge.is_above(-band) and edge.is_below(band) for edge in edges.values()):
        return f"Every {unit} is within {limit} of its fair share."
    do_differ = any(abs(edge).is_above(0) for edge in simultaneous(edges).values())
    if arm.figures.deals >= FEWEST_DEALS and do_differ:
        purpose = f"to say whether one is over {limit} from its fair share"
        need = what_it_takes(purpose, edges.values())
        return f"{capital(_bias_clause(arm, ()))} The {unit}s surely differ. {need}"
    return what_it_takes(f"to say whether the {unit}s are fair", edges.values())


def _bias(arm: SideStats) -> Severities:
    """The severity of "seat bias" for each side."""
    band = arm.run.thresholds["seat_bias"]
    return severities_of(arm.edges, lambda _, edge: over(abs(edge), band))


def _keeps_bias(arm: SideStats, name: str, challenge: ArmChallenge) -> bool:
    """Whether a side stays ahead against the challenger, or stays behind in its hands."""
    is_behind = arm.edges[name].value < 0
    edge = challenge.seat_wins(arm.names.index(name), of_challenger=is_behind).plus(-arm.fair_share)
    if is_behind and edge.low is not None and edge.high is not None:
        edge = Estimate(-edge.value, -edge.high, -edge.low)
    return keeps_edge(edge, arm.run.thresholds["seat_bias"])


def _bias_clause(arm: SideStats, _: Sequence[str]) -> str:
    wins = arm.wins
    best, worst = (pick(arm.compared, key=lambda side: wins[side].value) for pick in (max, min))
    ahead, behind = arm.with_seats(best), arm.with_seats(worst)
    shares = f"the {ahead} wins {wins[best]} of games and the {behind} {wins[worst]}"
    if arm.is_by_team:
        shares = f"{wins[best]} of games go to {ahead} and {wins[worst]} to {behind}"
    clause = f"{shares}, where {percent(arm.fair_share)} would be fair."
    if len({*arm.figures.arm.variant.factions}) > 1:
        clause += " That is not owed to the factions, which have each seat equally often."
    return clause


def _draws(figures: ArmFigures) -> Estimate:
    """The share of games that are drawn, not counting those that were cut off."""
    return figures.share_of_games((figures.count("draws").all - figures.cut_off).clip(0))


def _draws_clause(arm: ReportArm, _: Sequence[str]) -> str:
    is_plain = not (arm.figures.arm.variant.has_teams or arm.figures.nobody_wins)
    return f"{_draws(arm.figures)} of games {'have no single winner' if is_plain else 'are drawn'}."


SEAT_BIAS = Fault(
    "seat_bias",
    "Seat bias",
    SideStats,
    _bias,
    _bias_clause,
    "seats",
    _by_seat_count,
    is_basic=True,
    applies=lambda arm: bool(arm.compared),
    survives=_keeps_bias,
    obstacle=until_teams_are_declared,
    outcome=Outcome(
        "the side that wins most then wins {new} of games, not {old}",
        lambda arm, _: max((arm.wins[side] for side in arm.compared), key=lambda wins: wins.value),
    ),
)
MANY_DRAWS = Fault(
    "many_draws",
    "Many draws",
    ReportArm,
    lambda arm: {"": over(_draws(arm.figures), arm.run.thresholds["draws"])},
    _draws_clause,
    "seats-table",
    _by_seat_count,
    is_basic=True,
    applies=lambda arm: _has_rivals(arm.figures),
    obstacle=until_teams_are_declared,
    outcome=Outcome("{new} of games are then drawn, not {old}", lambda arm, _: _draws(arm.figures)),
)
