"""Playing until the figures are as precise as the designer asked.

The width of the intervals alone decides, and only at doubling numbers of deals. Stopping as soon
as a difference looks real would find differences that are not there. More games do
not narrow the part of an interval that is owed to training, so they are not played for that.
"""

from collections.abc import Iterator, Mapping, Sequence

from analysis.stats.estimates import Estimate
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


def imprecise_figures(
    figures: ArmFigures, precision: Mapping[str, float], *, wins_only: bool
) -> list[Estimate]:
    """The named figures whose intervals have a larger half-width than `precision` asks.

    With `wins_only`, a precision asked of every figure applies to the wins alone.
    """
    return [
        estimate
        for name, wanted in precision.items()
        for estimate in _estimates(figures, WINS if wins_only and name == EVERY_FIGURE else name)
        if estimate.half_width > wanted
    ]


def _estimates(figures: ArmFigures, name: str) -> Iterator[Estimate]:
    """The estimates that a precision's key covers.

    Under `EVERY_FIGURE`, a metric that is not a share is measured relative to its mean.
    """
    if name in (WINS, EVERY_FIGURE):
        yield from figures.seat_wins() + figures.strategy_wins()
    for metric in figures.metrics.values():
        if name == metric.name or (name == EVERY_FIGURE and metric.question):
            estimate = figures.metric(metric.name)
            is_relative = name == EVERY_FIGURE and metric.unit != "share"
            if estimate.mean is not None:
                yield estimate.times(1 / (estimate.mean or 1)) if is_relative else estimate
