"""The example games give figures that were worked out without the kit."""

from pathlib import Path

import numpy as np
import pytest

import assay
from sim.games import find_game
from tests.helpers.games import play
from tests.helpers.house_rules import total
from tests.helpers.own_games import EXAMPLES

HOLD_AT_20 = """
def choose(view, moves, params, rng):
    return int(view.at_stake >= min(20, view.target - view.scores[view.seat]))
"""


def games_of(example, strategy, deals, **settings):
    return play(
        find_game(EXAMPLES.get(example, example)).variant(settings), [strategy], range(deals)
    )


def mean_and_error(chunk, counter):
    """For each game, by buckets of deals."""
    means = chunk.totals[counter].all / chunk.totals["games"].all
    return total(chunk, counter) / total(chunk, "games"), means.std(ddof=1) / len(means) ** 0.5


@pytest.mark.usefixtures("folder")
def test_in_pig_the_first_of_two_who_hold_at_20_wins_as_value_iteration_says():
    Path("hold.py").write_text(HOLD_AT_20)
    winners = games_of("pig", "hold.py", 400_000).games["winners"]
    assert np.mean(winners == 1) == pytest.approx(0.5347, abs=0.002)


@pytest.mark.slow
def test_scopa_between_random_players_is_as_in_a_plain_simulation():
    chunk = games_of("scopa", "random", 40_000)
    assert chunk.games["turns"].mean() == pytest.approx(162.6, abs=0.5)
    assert total(chunk, "options") / total(chunk, "decisions") == pytest.approx(2.065, abs=0.001)
    assert total(chunk, "margin") / 40_000 == pytest.approx(5.47, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "settings"),
    [
        ("greedy", {}),
        ("greedy", {"cards_per_turn": "any"}),
        ("random", {"seats": 3, "cards_per_turn": 2}),
    ],
)
def test_the_one_file_casino_has_the_built_in_games_means(strategy, settings):
    own = games_of("chemical_casino", strategy, 20_000, **settings)
    built_in = games_of("casino", strategy, 200_000, **settings)
    for counter in ("turns", "decisions", "options", "margin", "scoring_turns", "lead_changes"):
        (ours, error), (theirs, _) = mean_and_error(own, counter), mean_and_error(built_in, counter)
        assert ours == pytest.approx(theirs, abs=3.5 * error), counter
        assert error < 0.01 * ours


@pytest.mark.slow
def test_jokers_are_played_and_open_more_captures():
    plain, wild = (games_of("chemical_casino", "greedy", 2000, jokers=n) for n in (0, 20))
    assert total(plain, "counters", "jokers_played") == 0
    assert total(wild, "counters", "jokers_played") > 2000
    few, many = (total(each, "options") / total(each, "decisions") for each in (plain, wild))
    assert many > few + 0.5


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_each_passes_the_check_where_init_writes_it(example, folder):
    assay.init(folder)
    (found,) = assay.check(f"games/{example}.py")
    assert (found.kind, found.faults) == ("game", [])


@pytest.mark.slow
def test_a_games_spreadsheet_is_checked_with_it(folder):
    assay.init(folder)
    assert [each.kind for each in assay.check("games/scopa.py", "games/scopa.csv")] == ["game"]
