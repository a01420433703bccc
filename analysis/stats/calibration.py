"""How well trained players estimate their chances of winning."""

from analysis.stats.estimates import simultaneous
from analysis.stats.figures import ArmFigures
from sim.model.totals import WHOLE_WIN

# Chances that are out by more than this, on average, are not to be trusted.
MOST_ERROR = 0.05


def calibration_error(figures: ArmFigures, *, surely: bool = False) -> float:
    """The mean gap between estimated and actual wins. With `surely`, its lower bound."""
    moves, won, expected = (figures.count(f"chance_{n}") for n in ("moves", "won", "expected"))
    gaps = {
        band: abs(figures.mean((won[band] - expected[band]) / WHOLE_WIN, moves[band]))
        for band in moves.keys
    }
    sizes = {
        band: gap.low or 0 if surely else gap.value for band, gap in simultaneous(gaps).items()
    }
    total = sum(size * moves[band].sum() for band, size in sizes.items())
    return float(total / max(moves.all.sum(), 1))
