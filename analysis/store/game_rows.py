"""A game's row in a few words. The view `game_rows` unpacks them in SQL."""

import numpy as np

from sim.results import Columns

SCORE_BITS = 10
# Stands for a seat that the game does not have.
NO_SCORE = (1 << SCORE_BITS) - 1
# For each word, the bits of its columns, lowest first.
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
LARGEST = {
    column: NO_SCORE - 1 if column.startswith("score_") else (1 << bits) - 1
    for word in WORDS.values()
    for column, bits in word.items()
}


def can_pack(games: Columns) -> bool:
    numbers = games.keys() - {"game"}
    return all(games[name].min() >= 0 and games[name].max() <= LARGEST[name] for name in numbers)


def pack_games(games: Columns) -> Columns:
    """A word with none of its columns is left out."""
    packed = {"game": games["game"]}
    for name, columns in WORDS.items():
        if columns.keys() & games.keys():
            word = np.zeros(len(games["game"]), np.int64)
            for column, bits in reversed(columns.items()):
                word <<= bits
                word |= games.get(column, NO_SCORE)
            packed[name] = word
    return packed
