"""The section on wins by seat, with the faults of seat bias and of many draws."""

from collections import defaultdict
from collections.abc import Sequence

from analysis.report.arms import ReportArm, draws_clause, draws_heading, seat_columns, seat_wins
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, Section
from analysis.report.faults import Fault, Severities, over
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, simultaneous
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from sim.words import capital, seat_name

MOST_SERIES = 6


def fairness_section(run: RunFigures) -> Section:
    arms = _by_seat_count(run)
    by_seats = defaultdict(list)
    for figures in arms:
        by_seats[figures.seats].append(figures)
    charts: list[Exhibit] = [
        _chart(run, seats, group, len(by_seats) > 1) for seats, group in sorted(by_seats.items())
    ]
    most_seats = max(by_seats)
    table = DataTable(
        id="seats-table",
        title=f"Wins by seat, and {draws_heading(arms).lower()}",
        note="A draw gives each tied seat an equal share of the win.",
        columns=["Variant", *seat_columns(most_seats), draws_heading(arms)],
        rows=[
            [capital(run.name(f)), *seat_wins(f, most_seats), f.metric("draw_rate")] for f in arms
        ],
        folded=True,
    )
    paragraphs = [_summary(run, figures) for figures in run.focus]
    return Section("fairness", "Fairness by seat", paragraphs, [*charts, table])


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


def _chart(run: RunFigures, seats: int, group: Sequence[ArmFigures], small: bool) -> BarChart:
    shown = group if len(group) <= MOST_SERIES else [group[0], group[-1]]
    return BarChart(
        id=f"seats-{seats}",
        title=f"Share of wins with {seats} players",
        note=f"The dotted line is a fair share, {percent(1 / seats)}.",
        categories=seat_columns(seats),
        series=[
            DataSeries(capital(run.variant_name(f)), f.seat_wins(), run.colour(f)) for f in shown
        ],
        unit="share",
        reference=1 / seats,
        small=small,
    )


def _summary(run: RunFigures, figures: ArmFigures) -> str:
    wins, fair, band = figures.seat_wins(), 1 / figures.seats, run.thresholds["seat_bias"]
    arm, limit = ReportArm(run, figures), f"{100 * band:g} percentage points"
    edges = simultaneous({str(seat): share.plus(-fair) for seat, share in enumerate(wins)}).values()
    if SEAT_BIAS.read(run, figures).is_sure:
        reading = capital(_bias_clause(arm, ()))
    elif all(share.is_above(fair - band) and share.is_below(fair + band) for share in wins):
        reading = f"Every seat is within {limit} of its fair share."
    elif figures.deals >= FEWEST_DEALS and any(abs(edge).is_above(0) for edge in edges):
        reading = (
            f"{capital(_bias_clause(arm, ()))} The seats surely differ, but it takes more games to "
            f"say whether one is over {limit} from its fair share."
        )
    else:
        reading = "It takes more games to say whether the seats are fair."
    return arm.says(f"{draws_clause(figures)}.", reading)


def _bias(arm: ReportArm) -> Severities:
    """The severity of "seat bias" for each seat."""
    wins, band = arm.figures.seat_wins(), arm.run.thresholds["seat_bias"]
    edges = {seat_name(seat): share.plus(-1 / len(wins)) for seat, share in enumerate(wins)}
    return {seat: over(abs(edge), band) for seat, edge in simultaneous(edges).items()}


def _bias_clause(arm: ReportArm, _: Sequence[str]) -> str:
    wins = arm.figures.seat_wins()
    best, worst = (pick(range(len(wins)), key=lambda seat: wins[seat].value) for pick in (max, min))
    return (
        f"the {seat_name(best)} wins {wins[best]} of games and the {seat_name(worst)} "
        f"{wins[worst]}, where {percent(1 / len(wins))} would be fair."
    )


def _draws(figures: ArmFigures) -> Estimate:
    """The share of games that are drawn, not counting those that were cut off."""
    return figures.share_of_games((figures.count("draws").all - figures.cut_off).clip(0))


SEAT_BIAS = Fault(
    "seat_bias", "Seat bias", ReportArm, _bias, _bias_clause, "seats", _by_seat_count, is_basic=True
)
MANY_DRAWS = Fault(
    "many_draws",
    "Many draws",
    ReportArm,
    lambda arm: {"": over(_draws(arm.figures), arm.run.thresholds["draws"])},
    lambda arm, _: f"{_draws(arm.figures)} of games have no single winner.",
    "seats-table",
    _by_seat_count,
    is_basic=True,
)
