"""Every way of turning bits into a list gives the same list."""

import subprocess
import sys

import pytest

from sim.compiled.lists import HAS_AVX2
from tests.helpers.processes import ROOT

LIST_EVERY_SET = """
import sys
import numba, numpy as np
from numba.core import registry
registry.cpu_target.target_context  # the compiler keeps this processor's own features
numba.config.CPU_FEATURES = ",".join(sys.argv[1:])
from sim.compiled import lists
from sim.compiled.lists import list_bits, list_chosen
assert lists.HAS_AVX2 + lists.HAS_AVX512 == len(sys.argv[1:])

@numba.njit
def list_all(out, row, bits):
    return list_chosen(out, list_bits(out, 1, 100, bits), row, 2, bits)

row, out = np.arange(18, dtype=np.int32) * -3, np.zeros(100, np.int32)
for bits in range(2**16):
    places = [i for i in range(16) if bits >> i & 1]
    expected = [0, *(100 + i for i in places), *(-3 * (2 + i) for i in places)]
    assert out[: list_all(out, row, bits)].tolist() == expected, bits
"""


# LLVM can spell AVX-512's instruction out for any processor, but not AVX2's.
@pytest.mark.parametrize("features", ["", "+avx2", "+avx2 +avx512f"])
@pytest.mark.slow
def test_every_set_of_16_is_listed_in_order(features):
    if features == "+avx2" and not HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    command = [sys.executable, "-c", LIST_EVERY_SET, *features.split()]
    subprocess.run(command, cwd=ROOT, check=True)
