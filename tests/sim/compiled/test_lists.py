"""Every way of turning bits into a list gives the same list."""

import subprocess
import sys

import pytest

from sim.compiled.lists import HAS_AVX2
from tests.helpers.processes import ROOT

LIST_EVERY_SET = """
import sys
import numba, numpy as np
from sim.compiled import lists as processor
processor.HAS_AVX2, processor.HAS_AVX512 = (name in sys.argv for name in ("avx2", "avx512"))
from sim.compiled.lists import list_bits
from sim.compiled.lists import list_chosen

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
@pytest.mark.parametrize("features", ["", "avx2", "avx2 avx512"])
@pytest.mark.slow
def test_every_set_of_16_is_listed_in_order(features):
    if features == "avx2" and not HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    command = [sys.executable, "-c", LIST_EVERY_SET, *features.split()]
    subprocess.run(command, cwd=ROOT, check=True)
