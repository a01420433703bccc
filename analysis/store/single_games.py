"""The few things that a report reads from the rows of games and moves, since totals lack them."""

import numpy as np
from duckdb import DuckDBPyConnection

from sim.model.totals import BUCKETS, Count

LENGTHS = f"""
    SELECT turns, deal % {BUCKETS} AS bucket, count(*) AS games FROM games
    WHERE run = ? AND arm = ? AND turns IS NOT NULL GROUP BY ALL"""
MOVE_HASHES = """
    SELECT game, bit_xor(hash(
        step, turn, seat, move, points, options, subject, cards, trick, choice, second_choice
    )) FROM moves WHERE run = ? AND arm = ? GROUP BY game"""


def read_lengths(connection: DuckDBPyConnection, run: int, arm: int) -> Count:
    """An arm's stored games, counted by their exact number of turns."""
    rows = connection.execute(LENGTHS, [run, arm]).fetchnumpy()
    turns, columns = np.unique(rows["turns"], return_inverse=True)
    games = np.zeros((BUCKETS, len(turns)), np.int64)
    games[rows["bucket"], columns] = rows["games"]
    return Count(tuple(map(str, turns)), games)


def read_move_hashes(connection: DuckDBPyConnection, run: int, arm: int) -> dict[int, int]:
    """A hash of the moves of each game that has its moves stored, by the game's number."""
    return dict(connection.execute(MOVE_HASHES, [run, arm]).fetchall())
