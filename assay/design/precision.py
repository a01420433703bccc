"""Playing until the figures are as precise as the designer asked.

The width of the intervals alone decides, and only at doubling numbers of deals. Stopping as soon
as a difference looks real would find differences that are not there.
"""

from collections.abc import Iterator, Mapping, Sequence

from analysis.stats.figures import ArmFigures
from assay.design.studies import EVERY_FIGURE
from sim.errors import unknown
from sim.model.plan import Arm

FIRST_CHECK = 256
WINS = "wins"


def check_precision(precision: Mapping[str, float], arms: Sequence[Arm]) -> None:
    for arm in arms:
        known = [EVERY_FIGURE, WINS, *ArmFigures(arm, {}).metrics]
        for name in precision:
            if name not in known:
                raise unknown("figure for a precision", name, known)


def is_precise(figures: ArmFigures, precision: Mapping[str, float], *, wins_only: bool) -> bool:
    return all(
        width <= reach
        for name, reach in precision.items()
        for width in _half_widths(figures, WINS if wins_only and name == EVERY_FIGURE else name)
    )


def _half_widths(figures: ArmFigures, name: str) -> Iterator[float]:
    """For every figure at once, those that are not shares count relative to their size."""
    if name in (WINS, EVERY_FIGURE):
        yield from (share.half_width for share in figures.seat_wins() + figures.strategy_wins())
    for metric in figures.metrics.values():
        if name == metric.name or (name == EVERY_FIGURE and metric.question):
            estimate = figures.metric(metric.name)
            is_relative = name == EVERY_FIGURE and metric.unit != "share"
            if estimate.mean is not None:
                yield estimate.half_width / ((estimate.mean or 1) if is_relative else 1)
