"""Games read the same whether or not their rows were packed."""

import duckdb
import numpy as np
import pytest

import assay
from analysis.store.packing import LARGEST, can_pack
from analysis.store.schema import create_schema
from analysis.store.writer import store_chunks
from sim.games import find_game
from sim.model.totals import Chunk, Count
from tests.helpers.games import play
from tests.helpers.processes import query


def games_of(seats, first, numbers):
    """Three games, with `numbers(largest)` in each column."""
    columns = list(LARGEST)[: len(LARGEST) - 7 + seats]
    games = {name: np.array(numbers(LARGEST[name]), np.int32) for name in columns}
    return {"game": np.arange(first, first + 3), **games}


def stored(parts):
    totals = {"games": Count(("",), np.ones((1, 1), np.int64))}
    with duckdb.connect() as connection:
        create_schema(connection)
        store_chunks(connection, 1, [Chunk(0, range(1), games, None, totals, 0) for games in parts])
        rows = connection.sql("SELECT * EXCLUDE (run, arm) FROM game_rows ORDER BY game").fetchall()
        ((packed,),) = connection.sql("SELECT count(*) FROM packed_game_rows").fetchall()
    return rows, packed


def as_rows(parts, seats):
    rows = [zip(*(column.tolist() for column in games.values()), strict=True) for games in parts]
    return [(*row, *[None] * (7 - seats), None, None) for part in rows for row in part]


@pytest.mark.parametrize("seats", range(2, 8))
def test_every_column_is_kept_up_to_its_largest_and_beyond(seats):
    rng = np.random.default_rng(seats)
    parts = [games_of(seats, 0, lambda largest: [0, rng.integers(largest), largest])]
    for column in list(parts[0])[1:]:
        for beyond in (LARGEST[column] + 1, *[-1] * column.startswith("score_")):
            for is_beyond in (True, False):
                games = games_of(
                    seats, 3 * len(parts), lambda largest: rng.integers(largest, size=3)
                )
                games[column][1] = beyond if is_beyond else LARGEST[column]
                assert can_pack(games) != is_beyond
                parts.append(games)
    assert stored(parts) == (as_rows(parts, seats), 3 * (len(parts) // 2 + 1))


def test_teams_and_factions_are_kept_in_every_seat():
    games = games_of(7, 0, lambda largest: [0, 1, largest])
    games |= {"teams": np.array([0, 1, 0x6666666]), "factions": np.array([0x1F << 48, 1, 0])}
    assert stored([games]) == ([row[:-2] for row in as_rows([games], 7)], 0)


def test_a_run_with_large_scores_is_stored_whole_and_deleted_whole(folder):
    results = assay.run(
        "casino", vary={"trick_bonus": [1, 5000]}, players="greedy", games=30, seed=3
    )
    for table in ("packed_game_rows", "wide_game_rows"):
        assert query(f"SELECT count(*) FROM {table}") == [(30,)]
    played = play(find_game("casino").variant({"trick_bonus": 5000}), ["greedy"], range(30), seed=3)
    scores = np.column_stack([played.games["score_0"], played.games["score_1"]])
    assert results.games.filter(arm=1)["scores"].to_list() == scores.tolist()
    assay.delete(results.run)
    assert query("FROM game_rows") == []
