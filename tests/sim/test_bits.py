"""Every way of turning bits into a list gives the same list."""

import subprocess
import sys
from pathlib import Path

import pytest

from sim.compiled.processor import HAS_AVX2

LIST_EVERY_SET = """
import sys
import numba, numpy as np
from sim.compiled import processor
processor.HAS_AVX2, processor.HAS_AVX512 = (name in sys.argv for name in ("avx2", "avx512"))
from sim.compiled.bits import list_bits, list_chosen, list_few_bits

@numba.njit
def list_all(out, row, bits, wide_bits):
    end = list_chosen(out, list_bits(out, 1, 100, bits), row, 2, bits)
    return list_few_bits(out, end, 200, wide_bits)

row, out = np.arange(18, dtype=np.int32) * -3, np.zeros(100, np.int32)
for bits in range(2**16):
    wide_bits = bits * 0x10001 if bits % 2 else bits << 11
    places = [i for i in range(16) if bits >> i & 1]
    expected = [0, *(100 + i for i in places), *(-3 * (2 + i) for i in places)]
    expected += [200 + i for i in range(32) if wide_bits >> i & 1]
    assert out[: list_all(out, row, bits, wide_bits)].tolist() == expected, bits
"""


# LLVM can spell AVX-512's instruction out for any processor, but not AVX2's.
@pytest.mark.parametrize("features", ["", "avx2", "avx2 avx512"])
def test_every_set_of_16_is_listed_in_order(features):
    if features == "avx2" and not HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    command = [sys.executable, "-c", LIST_EVERY_SET, *features.split()]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
