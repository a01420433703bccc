"""Playing until the figures are as precise as the designer asked.

The width of the intervals alone decides, and only at doubling numbers of deals. Stopping as soon
as a difference looks real would find differences that are not there.
"""

from collections.abc import Iterator, Mapping, Sequence

from analysis.stats.figures import ArmFigures
from assay.design.studies import EVERY_FIGURE
from sim.errors import unknown
from sim.model.plan import Arm

FIRST_CHECK = 256  # deals that are played before the precision is first checked
WINS = "wins"


def check_precision(precision: Mapping[str, float], arms: Sequence[Arm]) -> None:
    """Refuse a precision that names a figure that some arm lacks."""
    for arm in arms:
        known = [EVERY_FIGURE, WINS, *ArmFigures(arm, {}).metrics]
        for name in precision:
            if name not in known:
                raise unknown("figure for a precision", name, known)


def is_precise(figures: ArmFigures, precision: Mapping[str, float], *, wins_only: bool) -> bool:
    """Whether each named figure's interval has at most the half-width that `precision` asks.

    With `wins_only`, a precision asked of every figure applies to the wins alone.
    """
    return all(
        width <= wanted
        for name, wanted in precision.items()
        for width in _half_widths(figures, WINS if wins_only and name == EVERY_FIGURE else name)
    )


def _half_widths(figures: ArmFigures, name: str) -> Iterator[float]:
    """The half-widths of the intervals that a precision's key covers.

    Under `EVERY_FIGURE`, a metric that is not a share is measured relative to its mean.
    """
    if name in (WINS, EVERY_FIGURE):
        yield from (share.half_width for share in figures.seat_wins() + figures.strategy_wins())
    for metric in figures.metrics.values():
        if name == metric.name or (name == EVERY_FIGURE and metric.question):
            estimate = figures.metric(metric.name)
            is_relative = name == EVERY_FIGURE and metric.unit != "share"
            if estimate.mean is not None:
                yield estimate.half_width / ((estimate.mean or 1) if is_relative else 1)
