"""Which vector instructions the compiler may use. Results are the same with any of them."""

import numba
from numba.core.codegen import get_host_cpu_features


def _has(feature: str) -> bool:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = get_host_cpu_features()  # unlike llvmlite's, it heeds NUMBA_ENABLE_AVX
    return f"+{feature}" in features.split(",")


HAS_AVX2 = _has("avx2")
HAS_AVX512 = _has("avx512f")
