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
    steps = np.arange(1, kept + further + 1) * 2 + is_odd
    terms = np.cumprod([cos**is_odd, *((steps - 1) / steps * cos * cos)]) * math.sin(angle)
    scale = 2 / math.pi if is_odd else 1
    if further:
        return float(scale * terms[kept:].sum())
    return float(1 - scale * (is_odd * angle + terms[:kept].sum()))


@cache
def value_exceeded(chance: float, freedom: int) -> float:
    """The inverse of `chance_beyond`."""
    low, high = 0.0, 1 / chance
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if chance_beyond(middle, freedom) > chance else (low, middle)
    return high
