"""Student's t for whole degrees of freedom. Importing SciPy's would take a tenth of every start."""

import math
from functools import cache

import numpy as np

# Beyond this the tail is summed directly, as 1 − the rest would lose its digits.
FAR_OUT = 3.0
PRECISION = 1e-17


def chance_beyond(t: float, freedom: int) -> float:
    """The chance of a value further from 0 than `t`, on either side.

    The series is Abramowitz and Stegun's 26.7.3 and 26.7.4. Without an end, it sums to 1.
    """
    angle = math.atan(abs(t) / math.sqrt(freedom))
    cos, is_odd, kept = math.sqrt(freedom / (freedom + t * t)), freedom % 2, freedom // 2
    further = math.ceil(math.log(PRECISION) / math.log(cos * cos)) if abs(t) > FAR_OUT else 0
    steps = np.arange(1, kept + further) * 2 + is_odd
    ratios = np.concatenate([[cos**is_odd * math.sin(angle)], (steps - 1) / steps * cos * cos])
    terms = ratios.cumprod()
    scale = 2 / math.pi if is_odd else 1
    if further:
        return float(scale * terms[kept:].sum())
    return float(1 - scale * (is_odd * angle + terms[:kept].sum()))


@cache
def value_exceeded(chance: float, freedom: int) -> float:
    """The inverse of `chance_beyond`."""
    log_peak = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    peak = math.exp(log_peak) / math.sqrt(freedom * math.pi)
    t, step = 0.0, math.inf
    while step > 1e-9:  # Newton's method, which on this curve never overshoots
        density = peak * (1 + t * t / freedom) ** (-(freedom + 1) / 2)
        step = (chance_beyond(t, freedom) - chance) / (2 * density)
        t += step
    return t
