"""The evaluator gives what one dealer would, plays no cached deal again, and can be cancelled."""

import numpy as np
import pytest

from assay.runner.evaluator import Evaluator
from assay.search.advice.budget import GLANCE, LOOK, PILOT, PROOF
from sim.games import find_game
from sim.model import reserved
from sim.play.workers import Threads
from strategies.evaluator import ARMS_CACHED
from tests.helpers.games import arm_of, play

CASINO = find_game("casino")
SEED, PLAYERS = 7, ["greedy", "random"]


class CancelledError(Exception):
    pass


def casino(**settings):
    return arm_of(CASINO.variant(settings), PLAYERS)


def as_lists(totals):
    return {name: (count.keys, count.values.tolist()) for name, count in totals.items()}


def dealt_directly(arm, deals):
    return play(arm.variant, PLAYERS, deals, SEED)


def assert_plays_as_a_dealer(evaluator, arms, deals):
    for arm, totals in zip(arms, evaluator.totals(arms, deals), strict=True):
        assert as_lists(totals) == as_lists(dealt_directly(arm, deals).totals)


@pytest.fixture
def evaluator():
    with Evaluator(SEED, threads=2, keeps_rows=True) as evaluator:
        yield evaluator


@pytest.fixture
def submitted(monkeypatch):
    """Every deal that is handed to the workers."""
    deals, submit = [], Threads.submit

    def noting(self, arm, chunk):
        deals.extend(chunk)
        return submit(self, arm, chunk)

    monkeypatch.setattr(Threads, "submit", noting)
    return deals


def test_arms_of_the_same_number_get_their_own_totals(evaluator):
    short, long = casino(target=30), casino(target=90)
    assert_plays_as_a_dealer(evaluator, [short, long, short], range(5, 25))


def test_the_rows_are_those_of_a_dealer(evaluator):
    arm, deals = casino(), range(5, 25)
    np.testing.assert_equal(evaluator.games(arm, deals), dealt_directly(arm, deals).games)


@pytest.mark.parametrize(
    ("deals", "played"),
    [
        (range(10, 20), range(0)),
        (range(10, 30), range(20, 30)),
        (range(10, 15), range(10, 15)),
        (range(15, 30), range(15, 30)),
    ],
    ids=["the same", "more", "fewer", "others"],
)
def test_cached_totals_serve_only_deals_that_begin_with_theirs(evaluator, submitted, deals, played):
    arm = casino()
    evaluator.totals([arm], range(10, 20))
    submitted.clear()
    assert_plays_as_a_dealer(evaluator, [arm], deals)
    assert submitted == list(played)


def test_the_arm_that_was_used_longest_ago_leaves_the_cache(evaluator):
    first, second, *others, last = (casino() for _ in range(ARMS_CACHED + 1))
    for arm in (first, second, *others, first, last):
        evaluator.totals([arm], range(2))
    assert [evaluator.cached_deals(arm) for arm in (first, second)] == [range(2), range(0)]


def test_cancelled_play_keeps_what_it_finished_and_can_go_on(evaluator):
    arm = casino()

    def cancel_once_begun():
        if evaluator.cached_deals(arm):
            raise CancelledError

    with pytest.raises(CancelledError):
        evaluator.totals([arm], range(10**9), cancel_once_begun)
    assert evaluator.cached_deals(arm) == range(1)
    assert_plays_as_a_dealer(evaluator, [arm], range(20))


def test_reserved_seeds_and_deals_stay_as_they_were_released():
    assert (reserved.TRAINING_SEED, reserved.EXAM_SEED, reserved.BASELINE_SEED) == (-1, -2, -3)
    assert [stage.first_deal / 2**36 for stage in (PILOT, GLANCE, LOOK, PROOF)] == [1, 2, 3, 4]
    assert reserved.RUN_PILOT_DEAL == 2**38
