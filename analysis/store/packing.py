"""A counter's buckets as a few bytes each. The view `totals` unpacks them in SQL.

As lists of BIGINT, the buckets of a few hundred arms would fill the writer's memory at every
checkpoint, and be written out again each time.
"""

import numpy as np
from numpy.typing import NDArray

from sim.results import Columns


def pack(by_key: NDArray[np.int64]) -> Columns:
    """A row for each key. Each bucket is `smallest` plus a big-endian number of `width` bytes."""
    smallest = by_key.min(axis=1)
    excess = by_key - smallest[:, None]
    widths = 1 << np.searchsorted([1 << 8, 1 << 16, 1 << 32], excess.max(axis=1), side="right")
    in_width = {width: excess.astype(f">u{width}") for width in set(widths.tolist())}
    rows = (in_width[width][key].tobytes() for key, width in enumerate(widths.tolist()))
    buckets = np.fromiter(rows, object)
    return {"smallest": smallest, "width": widths, "buckets": buckets}


def unpack(smallest: int, width: int, buckets: bytes) -> NDArray[np.int64]:
    return np.frombuffer(buckets, f">u{width}").astype(np.int64) + smallest
