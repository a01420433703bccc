"""The example games give figures that were worked out without the kit."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import assay
from sim.games import find_game
from sim.model.totals import FACTION_BITS
from tests import games
from tests.helpers.games import play
from tests.helpers.house_rules import total
from tests.helpers.own_games import EXAMPLES

FOLDER = Path(games.__path__[0])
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


def old_and_new(example, strategy, **settings):
    """The rows of an example, and of the same game as it had to be written for Assay 0.1."""
    bot = FOLDER / f"{example}_bot.py"
    player = str(bot) if strategy == "bot" else strategy
    paths = str(FOLDER / "before" / f"{example}.py"), example
    return [games_of(path, player, 2000, **settings).games for path in paths]


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["random", "bot"])
def test_whist_is_won_by_the_pair_whose_seats_shared_the_best_score(strategy):
    old, new = old_and_new("whist", strategy)
    assert (new["winners"] == old["winners"]).all()
    assert (new["score_0"] + new["score_2"] == old["score_0"]).all()
    assert set(new["winners"]) == {0b0101, 0b1010}


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["random", "bot"])
def test_coop_is_won_by_all_where_twelve_cards_were_laid_and_else_by_nobody(strategy):
    old, new = old_and_new("coop", strategy)
    assert (new["turns"] == old["turns"]).all()
    assert (new["winners"] == np.where(old["score_0"] == 12, 0b11, 0)).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "strategy", "settings", "picks_in_a_turn"),
    [
        ("liars_dice", "random", {}, 1),
        ("deck_builder", "random", {}, 1),
        ("deck_builder", "bot", {}, 1),
        ("draft", "random", {"seats": 2}, 2),
        ("draft", "bot", {"seats": 3}, 3),
    ],
)
def test_an_example_has_its_old_versions_rows(example, strategy, settings, picks_in_a_turn):
    old, new = old_and_new(example, strategy, **settings)
    assert (new["turns"] * picks_in_a_turn == old["turns"]).all()
    for column in ("winners", "score_0", "score_1"):
        assert (new[column] == old[column]).all(), column


@pytest.mark.slow
def test_each_matchup_of_the_duel_has_its_old_versions_means():
    new = games_of("duel", "greedy", 60_000).games
    assert len(set(new["factions"])) == 6
    for first, second in permutations(range(3), 2):
        path = str(FOLDER / "before" / "duel.py")
        old = games_of(path, "greedy", 10_000, first=first, second=second).games
        is_matchup = new["factions"] == first | second << FACTION_BITS
        assert is_matchup.mean() == pytest.approx(1 / 6, abs=0.006)
        for column in ("turns", "winners", "score_0", "score_1"):
            error = old[column].std() * (2 / 10_000) ** 0.5
            assert new[column][is_matchup].mean() == pytest.approx(
                old[column].mean(), abs=4 * error
            )


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_each_passes_the_check_where_init_writes_it(example, folder):
    assay.init(folder)
    (found,) = assay.check(f"games/{example}.py")
    assert (found.kind, found.faults) == ("game", [])
    if example != "chemical_casino":  # whose jokers are rightly noted as never played
        assert found.doubts == []


@pytest.mark.slow
def test_a_games_spreadsheet_is_checked_with_it(folder):
    assay.init(folder)
    assert [each.kind for each in assay.check("games/scopa.py", "games/scopa.csv")] == ["game"]
