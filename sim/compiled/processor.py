"""Which vector instructions the compiler may use. Results are the same with any of them."""

import llvmlite.binding
import numba


def _has(feature: str) -> bool:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = llvmlite.binding.get_host_cpu_features().flatten()
    return f"+{feature}" in features.split(",")


HAS_AVX2 = _has("avx2")
HAS_AVX512 = _has("avx512f")
