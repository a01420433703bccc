"""Charts of one figure against the number of players, with a series for each set of rules."""

from collections.abc import Callable, Mapping

from analysis.report.exhibits import Bars, Lines, Series
from analysis.report.subjects import sweeps
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.metrics import Unit
from sim.words import capital

MOST_RULES = 8
USUAL_SEATS = 4

BySeats = Mapping[int, ArmFigures]


def rule_sets(run: RunFigures) -> dict[str, BySeats]:
    return dict(list(sweeps(run, "seats").items())[:MOST_RULES])


def usual_table(by_seats: BySeats) -> ArmFigures:
    """The arm that stands for its rules in a sentence: the nearest to a family's size."""
    return by_seats[min(by_seats, key=lambda seats: abs(seats - USUAL_SEATS))]


def seats_chart(
    rules: Mapping[str, BySeats],
    figure: Callable[[ArmFigures], Estimate],
    *,
    id: str,
    title: str,
    note: str,
    unit: Unit = "number",
    reference: float | None = None,
) -> Lines | Bars:
    """Curves where the number of players varies, and bars where it does not."""
    if all(len(by_seats) == 1 for by_seats in rules.values()):
        values = [figure(usual_table(by_seats)) for by_seats in rules.values()]
        return Bars(
            id=id,
            title=title,
            note=note,
            categories=[capital(name) for name in rules],
            series=[Series(title, values)],
            unit=unit,
            reference=reference,
            small=True,
        )
    return Lines(
        id=id,
        title=title,
        note=note,
        x=[],
        series=[
            Series(capital(name), list(map(figure, by_seats.values())), x=list(by_seats))
            for name, by_seats in rules.items()
        ],
        x_axis="Players",
        unit=unit,
        reference=reference,
        small=True,
    )
