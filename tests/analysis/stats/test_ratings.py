import json
from collections import Counter
from itertools import permutations

import choix
import numpy as np
import pytest

import assay
from analysis.stats.figures import ArmFigures
from analysis.stats.ratings import (
    ELO,
    HeadToHeadGames,
    Tournament,
    head_to_head_games,
    match_wins,
    point_difference_wins,
)
from assay.design.plans import seatings
from sim.games import find_game
from sim.model.totals import BUCKETS, Count
from tests.helpers.games import arm_of

NAMES = ["random", "novice", "greedy", "careful"]
VARIANT = find_game("casino").variant({})
ARMS = {pair: arm_of(VARIANT, list(pair)) for pair in permutations(NAMES, 2)}


def made_up(pair, chance, deals, rng):
    """A table at which the first wins both games of a deal, or neither."""
    bucket = np.arange(deals) % BUCKETS
    played = np.bincount(bucket, minlength=BUCKETS)
    won = np.bincount(bucket, rng.random(deals) < chance, BUCKETS).astype(int)
    totals = {
        "deals": Count(("",), played[:, None]),
        "games": Count(("",), 2 * played[:, None]),
        "place_wins": Count(("0", "1"), 840 * np.column_stack([won, played - won])),
    }
    return ArmFigures(ARMS[pair], totals)


def test_ratings_agree_with_choix(cli):
    printed = json.loads(
        cli("tournament", "casino", *NAMES, "--games", 400, "--json", "--no-report").stdout
    )
    wins = 0.5 * (1 - np.eye(4))
    results = "SELECT strategies, rotation, winners FROM games JOIN arms USING (run, arm)"
    for line_up, rotation, winners in assay.sql(results).iter_rows():
        for seat in winners:
            winner, loser = (NAMES.index(line_up[(s + rotation) % 2]) for s in (seat, 1 - seat))
            wins[winner, loser] += 1 / len(winners)
    expected = dict(zip(NAMES, ELO * choix.ilsr_pairwise_dense(wins, tol=1e-12), strict=True))
    assert {r["strategy"]: r["mean"] for r in printed["ratings"]} == pytest.approx(
        expected, abs=1e-4
    )
    assert [rating["strategy"] for rating in printed["ratings"]] == NAMES[::-1]


def test_rating_intervals_hold_the_truth_though_games_share_deals():
    rng, truth = np.random.default_rng(0), {"random": -150, "novice": 30, "greedy": 120}
    held = []
    for _ in range(300):
        tables = [
            made_up(pair, 1 / (1 + 10 ** ((truth[pair[1]] - truth[pair[0]]) / 400)), 300, rng)
            for pair in seatings(list(truth), 2, field=False)
        ]
        held += [r.low < truth[name] < r.high for name, r in Tournament(tables).ratings.items()]
    assert 0.93 < np.mean(held) < 0.97


def test_a_clean_sweep_stays_readable():
    best = Tournament([made_up(("greedy", "random"), 1, 3, np.random.default_rng(0))]).ratings[
        "greedy"
    ]
    assert best.mean == pytest.approx(200 * np.log10(6.5 / 0.5))
    assert best.low < 0 < best.mean < best.high < 2000


@pytest.mark.parametrize(("last", "circles"), [(0.7, [("greedy", "novice", "random")]), (0.3, [])])
def test_a_circle_is_noticed(last, circles):
    rng = np.random.default_rng(0)
    chances = {("greedy", "novice"): 0.7, ("novice", "random"): 0.7, ("random", "greedy"): last}
    assert (
        Tournament([made_up(pair, p, 500, rng) for pair, p in chances.items()]).cycles() == circles
    )


@pytest.mark.parametrize("seats", range(2, 8))
@pytest.mark.parametrize("entrants", [2, 3, 5, 7])
def test_who_follows_whom_is_balanced(entrants, seats):
    names = list("abcdefg"[:entrants])
    tables = seatings(names, seats, field=False)
    follows = Counter((table[seat - 1], table[seat]) for table in tables for seat in range(seats))
    assert len({follows[pair] for pair in permutations(names, 2)}) == 1
    assert len(set(Counter(name for table in tables for name in table).values())) == 1


def test_one_against_a_field(cli):
    arguments = ("greedy", "random", "careful", "--field", "--set", "seats=3", "--games", 900)
    printed = json.loads(cli("tournament", "uranium", *arguments, "--json").stdout)
    assert [arm["strategies"] for arm in printed["arms"]] == [
        ["greedy", "random", "random"],
        ["greedy", "careful", "careful"],
    ]
    assert [rating["strategy"] for rating in printed["ratings"]] == ["careful", "greedy", "random"]


def test_sittings_worked_by_hand():
    """The player wins three games in four by 1 point, and loses the fourth by 5."""
    lead = np.tile(np.array([1, 1, 1, -5])[:, None], (20, 2))
    results = HeadToHeadGames(lead, lead > 0, lead < 0)
    assert match_wins(results, 1).mean == pytest.approx(0.75)
    assert match_wins(results, 2).mean == pytest.approx(0.75**2 * (1 + 2 * 0.25))
    assert point_difference_wins(results, 6).mean == pytest.approx(0.75**6 + 6 * 0.75**5 * 0.25 / 2)


def test_the_deal_passes_to_the_left():
    """Whoever sits first always wins, so two games are level and a match goes to its opener."""
    lead = np.tile([3, -3], (40, 1))
    results = HeadToHeadGames(lead, lead > 0, lead < 0)
    assert point_difference_wins(results, 2).mean == pytest.approx(0.5)
    assert match_wins(results, 3).mean == pytest.approx(0.5)


def test_one_game_sittings_match_the_stored_wins(folder):
    results = assay.run("casino", players="greedy,novice,random", games=3000)
    table = results._figures.arms[0]
    wins = [share.mean for share in table.strategy_wins()]
    single = match_wins(head_to_head_games(table, "novice", "greedy"), 1)
    assert single.mean == pytest.approx(wins[1] / (wins[0] + wins[1]), abs=0.002)
