"""What must hold for every game: seeds, chunks, threads and the compiled cache."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import closing
from functools import reduce

import numpy as np
import pytest
from scipy import stats

from sim.compiled.cache import source_digest
from sim.games import find_game, game_names
from sim.model.totals import add_totals
from sim.play import dealer, workers
from sim.play.loop import play_deals
from sim.play.piles import new_pile, shuffled
from strategies.jobs import job_maker
from tests.helpers.games import arm_of, play, table_of
from tests.helpers.processes import ROOT


@pytest.fixture(params=game_names())
def variant(request):
    return find_game(request.param).variant({"seats": 3})


def joined(parts):
    columns = {}
    for table in ("games", "moves"):
        pieces = [getattr(chunk, table) for chunk in parts if getattr(chunk, table)]
        columns |= {(table, k): np.concatenate([p[k] for p in pieces]).tolist() for k in pieces[0]}
    totals = reduce(add_totals, (chunk.totals for chunk in parts))
    return columns | {name: count.values.tolist() for name, count in totals.items()}


@pytest.mark.parametrize(("threads", "most_games"), [(1, 900), (3, 100), (8, 33)])
def test_rows_are_the_same_at_any_thread_count_or_chunk_size(
    variant, threads, most_games, monkeypatch
):
    monkeypatch.setattr(workers, "MOST_GAMES", most_games)
    arm = arm_of(variant, ["greedy", "random"])
    with closing(workers.Threads(job_maker(5, 200), threads)) as pool:
        parts = list(workers.play_in_order(pool, [(arm, range(400))]))
    assert len(parts) > 1200 / most_games
    assert joined(parts) == joined([play(variant, ["greedy", "random"], range(400), 5, 200)])


def test_a_game_alone_equals_that_game_in_a_batch(variant):
    batch = play(variant, ["random"], range(600)).games
    for deal in (0, 255, 256, 599):
        alone = play(variant, ["random"], range(deal, deal + 1)).games
        assert {k: v[0] for k, v in alone.items()} == {k: v[deal] for k, v in batch.items()}


def test_a_log_that_outgrows_its_buffer_is_whole(variant, monkeypatch):
    roomy = play(variant, ["random"], range(20), logged=20)
    monkeypatch.setattr(dealer, "EXPECTED_ASKS_PER_GAME", 1)
    assert joined([play(variant, ["random"], range(20), logged=20)]) == joined([roomy])


def test_no_strategy_can_change_a_deal(variant):
    opened = [
        play(variant, [name], range(300)).totals["opening_copies"].values
        for name in ("greedy", "random", "careful")
    ]
    assert (opened[0] == opened[1]).all()
    assert (opened[0] == opened[2]).all()
    assert not (opened[0][0] == opened[0][1]).all()


def test_opening_hands_are_summed_for_their_slopes(variant):
    table = table_of(variant, ["greedy"])
    chunks_ = [table.play(range(deal, deal + 1)).totals for deal in (0, 256, 512)]
    copies = [totals["opening_copies"].values[0] for totals in chunks_]
    together = table.play(range(513)).totals
    assert (together["opening_copies_squared"].values[0] == sum(n * n for n in copies)).all()


def test_shuffles_are_uniform_and_differ_by_seed_and_deal():
    pile = new_pile([1, 1, 1, 1])
    orders = Counter(tuple(shuffled(pile, seed, deal)) for seed in range(60) for deal in range(80))
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.01


def test_options_components_and_strategies_never_recompile_the_loop():
    casino = find_game("casino")
    play(casino.variant({}), ["greedy"], range(1))
    compiled = len(play_deals.signatures)
    other = casino.variant({"seats": 4, "deck": "crust", "hand_size": 9, "cards_per_turn": "any"})
    play(other, ["random", "careful"], range(1))
    assert len(play_deals.signatures) == compiled


PLAY_ELSEWHERE = """
import sys
from sim.games import find_game
from sim.play.loop import play_deals
from tests.helpers.games import play
variant = find_game("casino").variant({"cards_per_turn": "any"})
chunk = play(variant, ["greedy", "random"], range(500))
if play_deals.stats.cache_hits:
    assert "numba.np.arrayobj" not in sys.modules, "loading has imported the compiler"
print(sum(play_deals.stats.cache_hits.values()), chunk.games["score_0"].tolist())
"""


def play_elsewhere(**environment):
    command = [sys.executable, "-c", PLAY_ELSEWHERE]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    hits, _, scores = done.stdout.strip().partition(" ")
    variant = find_game("casino").variant({"cards_per_turn": "any"})
    assert scores == str(play(variant, ["greedy", "random"], range(500)).games["score_0"].tolist())
    return int(hits)


def test_a_second_process_finds_the_compiled_loop():
    play(find_game("casino").variant({}), ["greedy", "random"], range(1))
    assert play_elsewhere() == 1


@pytest.mark.slow
def test_a_processor_without_avx_and_no_writable_cache_plays_the_same_games(tmp_path):
    (tmp_path / "file").touch()
    assert play_elsewhere(NUMBA_ENABLE_AVX="0", ASSAY_CACHE=str(tmp_path / "file/cache")) == 0


def test_an_edit_to_any_engine_file_changes_the_cache(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/helper.py").write_text("LIMIT = 1")
    before = source_digest(tmp_path)
    (tmp_path / "deep/helper.py").write_text("LIMIT = 2")
    assert source_digest(tmp_path) != before


def test_long_logs_are_cut_into_chunks_of_bounded_size(variant, monkeypatch):
    monkeypatch.setattr(workers, "MOST_ASKS", 300)
    # As if the first game were so short that it gave no warning.
    monkeypatch.setattr(workers, "_chunk_size", lambda *_: 1000)
    arm = arm_of(variant, ["random"])
    with closing(workers.Threads(job_maker(5, 40), 2)) as pool:
        parts = list(workers.play_in_order(pool, [(arm, range(50))]))
    assert all(part.logged_moves <= 300 or len(part.deals) == 1 for part in parts)
    assert sum(part.logged_moves for part in parts) > 900
    assert joined(parts) == joined([play(variant, ["random"], range(50), 5, 40)])
