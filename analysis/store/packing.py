"""A counter's buckets as a few bytes each. The view `totals` unpacks them in SQL.

As lists of BIGINT, the buckets of a few hundred arms would fill the writer's memory at every
checkpoint, and be written out again each time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Packed(NamedTuple):
    """Each bucket is `smallest` plus a big-endian number of `width` bytes."""

    smallest: int
    width: int
    buckets: bytes


def pack(by_key: NDArray[np.int64]) -> Iterator[Packed]:
    smallest = by_key.min(axis=1)
    excess = by_key - smallest[:, None]
    widths = 1 << np.searchsorted([1 << 8, 1 << 16, 1 << 32], excess.max(axis=1), side="right")
    as_bytes = {width: excess.astype(f">u{width}") for width in set(widths.tolist())}
    for key, (least, width) in enumerate(zip(smallest.tolist(), widths.tolist(), strict=True)):
        yield Packed(least, width, as_bytes[width][key].tobytes())


def unpack(smallest: int, width: int, buckets: bytes) -> NDArray[np.int64]:
    return np.frombuffer(buckets, f">u{width}").astype(np.int64) + smallest
