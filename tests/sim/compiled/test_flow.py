"""Loops that the compiler rewrites must run as they do in plain Python."""

import itertools

import numba

from sim.compiled.flow import either, strides, unrolled
from sim.compiled.jit import ENGINE_OPTIONS


def wander(stop, limit):
    trail = 0
    for at in strides(stop, 3):
        for i in unrolled(2):
            if at + i == limit:
                continue
            trail = (7 * trail + either(i, at, -at - 1)) % 1_000_003
        if at > limit + 4:
            break
        if trail % 11 == limit:
            return -trail
    return trail


def test_peeled_loops_agree_with_plain_ones():
    compiled = numba.njit(**ENGINE_OPTIONS)(wander)
    for stop, limit in itertools.product(range(14), range(12)):
        assert compiled(stop, limit) == wander(stop, limit)
