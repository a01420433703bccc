"""Packs counters' buckets, and games' rows, into few bytes. Views unpack both in SQL.

As lists of BIGINT, the buckets of a few hundred arms would fill the writer's memory at every
checkpoint, and be written out again each time.
"""

import numpy as np
from numpy.typing import NDArray

from sim.model.totals import Columns

SCORE_BITS = 10
# Stands for a seat that the game does not have.
NO_SCORE = (1 << SCORE_BITS) - 1
# A "word" is one integer that holds several of a game's columns. For each word, this gives how
# many bits each column takes, from the lowest bits up.
WORDS = {
    "outcome": {
        "winners": 7,
        "ending": 2,
        "turns": 10,
        "decisions": 10,
        "scoring_turns": 8,
        "lead_changes": 6,
        "score_0": SCORE_BITS,
        "score_1": SCORE_BITS,
    },
    "middle_scores": dict.fromkeys(("score_2", "score_3", "score_4"), SCORE_BITS),
    "last_scores": dict.fromkeys(("score_5", "score_6"), SCORE_BITS),
}
# The largest value that fits in each column.
LARGEST = {
    column: NO_SCORE - 1 if column.startswith("score_") else (1 << bits) - 1
    for word in WORDS.values()
    for column, bits in word.items()
}


def pack(by_key: NDArray[np.int64]) -> Columns:
    """Pack a counter, one row for each key.

    Each bucket is `smallest` plus a big-endian number of `width` bytes.
    """
    smallest = by_key.min(axis=1)
    excess = by_key - smallest[:, None]
    widths = 1 << np.searchsorted([1 << 8, 1 << 16, 1 << 32], excess.max(axis=1), side="right")
    in_width = {width: excess.astype(f">u{width}") for width in set(widths.tolist())}
    rows = (in_width[width][key].tobytes() for key, width in enumerate(widths.tolist()))
    buckets = np.fromiter(rows, object)
    return {"smallest": smallest, "width": widths, "buckets": buckets}


def unpack(smallest: int, width: int, buckets: bytes) -> NDArray[np.int64]:
    return np.frombuffer(buckets, f">u{width}").astype(np.int64) + smallest


def can_pack(games: Columns) -> bool:
    """Whether every number of these games fits its bits in `WORDS`."""
    numbers = games.keys() - {"game"}
    return numbers >= WORDS["outcome"].keys() and all(
        games[name].min() >= 0 and games[name].max() <= LARGEST[name] for name in numbers
    )


def pack_games(games: Columns) -> Columns:
    """Pack games' columns into the integers of `WORDS`, leaving out those with no column."""
    packed = {"game": games["game"]}
    for name, columns in WORDS.items():
        if columns.keys() & games.keys():
            word = np.zeros(len(games["game"]), np.int64)
            for column, bits in reversed(columns.items()):
                word <<= bits
                word |= games.get(column, NO_SCORE)
            packed[name] = word
    return packed
