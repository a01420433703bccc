"""Counters are added key by key, whichever keys each has."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sim.model.totals import Count

BUCKETS = 3
COUNTS = st.dictionaries(
    st.sampled_from("abcde"), st.lists(st.integers(-99, 99), min_size=BUCKETS, max_size=BUCKETS)
)


def count_of(by_key):
    return Count(tuple(by_key), np.array([*by_key.values()], np.int64).reshape(-1, BUCKETS).T)


@given(COUNTS, COUNTS)
def test_a_sum_has_every_key_of_both_with_those_of_the_second_first(first, second):
    total = count_of(first) + count_of(second)
    assert total.keys == tuple(second | first)
    for bucket in range(BUCKETS):
        expected = Counter({key: counts[bucket] for key, counts in first.items()})
        expected.update({key: counts[bucket] for key, counts in second.items()})
        assert dict(zip(total.keys, total.values[bucket], strict=True)) == expected
