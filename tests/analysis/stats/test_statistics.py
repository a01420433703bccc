"""Intervals against outside references, and by how often they hold the truth."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from analysis.stats.contrasts import Direction, judge
from analysis.stats.estimates import Estimate, critical_t, figure
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import Ratio, slope_within_seats
from assay.design.precision import imprecise_figures
from sim.games import find_game
from sim.model.totals import Count
from tests.helpers.games import arm_of, figures_of, table_of

CASINO = find_game("casino")
ONES = np.ones(40)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 100, 254, 255])
def test_students_t_agrees_with_scipy(freedom):
    assert critical_t(freedom + 1) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-10)


def ends(estimate):
    return estimate.low, estimate.high


def test_a_mean_has_students_interval():
    values = np.random.default_rng(1).poisson(17, 40)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert ends(Ratio(values, ONES, ONES).estimate()) == pytest.approx(expected)


def test_a_difference_is_paired():
    rng = np.random.default_rng(2)
    before = rng.poisson(17, 40)
    after = before + rng.integers(0, 3, 40)
    expected = stats.ttest_rel(after, before).confidence_interval()
    assert ends(Ratio(after, ONES, ONES).minus(Ratio(before, ONES, ONES))) == pytest.approx(
        expected
    )


def test_a_ratio_has_the_cluster_robust_interval():
    rng = np.random.default_rng(3)
    bucket, values = rng.integers(0, 40, 900), rng.poisson(5, 900)
    fit = sm.OLS(values, np.ones(900)).fit(
        cov_type="cluster", cov_kwds={"groups": bucket}, use_t=True
    )
    sizes = np.bincount(bucket)
    ratio = Ratio(np.bincount(bucket, values), sizes, sizes)
    assert ends(ratio.estimate()) == pytest.approx(fit.conf_int()[0])


@pytest.mark.parametrize("wins", [0, 40])
def test_none_and_all_get_wilsons_interval(wins):
    share = Ratio(ONES * (wins > 0), ONES, ONES, is_share=True)
    assert ends(share.estimate()) == pytest.approx(proportion_confint(wins, 40, method="wilson"))
    none = Ratio(0 * ONES, ONES, ONES, is_share=True)
    expected = confint_proportions_2indep(wins, 40, 0, 40, method="newcomb")
    assert ends(share.minus(none)) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=30))
def test_a_share_stays_between_none_and_all(buckets):
    won, lost = np.array(buckets).T
    share = Ratio(won, won + lost, won + lost, is_share=True).estimate()
    assert share.mean is None or 0 <= share.low <= share.mean <= share.high <= 1
    assert "nan" not in share.in_full()


@pytest.mark.parametrize("many", [1, 2, 24, 324])
def test_intervals_of_many_are_bonferronis(many):
    wide = Estimate(5, *stats.norm.interval(0.95, 5, 2)).bonferroni(many)
    assert ends(wide) == pytest.approx(stats.norm.interval(1 - 0.05 / many, 5, 2))


def test_a_cards_slope_is_the_regression_within_seats():
    rng = np.random.default_rng(4)
    copies = rng.poisson([1, 2], (600, 2))
    wins = (rng.random((600, 2)) < [0.2, 0.5] + 0.05 * copies).astype(float)
    sums = [x.reshape(30, 20, 2).sum(axis=1) for x in (copies, copies**2, copies * wins, wins)]
    slope = slope_within_seats(*sums, np.full(30, 20))
    design = np.column_stack([copies.ravel(), np.tile(np.eye(2), (600, 1))])
    groups = {"groups": np.repeat(np.arange(30), 40)}
    fit = sm.OLS(wins.ravel(), design).fit(cov_type="cluster", cov_kwds=groups)
    assert slope.mean == pytest.approx(fit.params[0])
    assert slope.variance**0.5 == pytest.approx(fit.bse[0], rel=0.002)


def test_metrics_worked_by_hand():
    """Two games of three seats: one of 9 turns that is won, one of 6 that two seats draw."""
    counters = {
        "deals": (1, 1),
        "games": (1, 1),
        "turns": (9, 6),
        "scoring_turns": (5, 4),
        "lead_changes": (2, 0),
        "decisions": (12, 8),
        "options": (70, 30),
        "rich_decisions": (3, 2),
        "decided_games": (1, 0),
        "decided_at": (10**9 * 6 // 9, 0),
        "comeback_games": (1, 0),
        "comebacks": (1, 0),
        "margin": (14, 0),
        "draws": (0, 1),
    }
    totals = {name: Count(("",), np.array(pair)[:, None]) for name, pair in counters.items()}
    totals["seat_wins"] = Count(("0", "1", "2"), np.array([[420, 0, 0], [210, 210, 0]]))
    figures = ArmFigures(arm_of(CASINO.variant({"seats": 3}), ["greedy"]), totals)
    expected = {
        "turns": 7.5,
        "scoring_rate": 0.6,
        "lead_changes": 1,
        "lead_change_rate": 0.4,
        "comeback_rate": 1,
        "decided_at": 2 / 3,
        "margin": 7,
        "options": 5,
        "rich_choice_rate": 0.25,
        "draw_rate": 0.5,
    }
    assert {name: figures.metric(name).mean for name in expected} == pytest.approx(expected)
    assert [wins.mean for wins in figures.seat_wins()] == [0.75, 0.25, 0]
    assert [wins.mean for wins in figures.strategy_wins()] == [1 / 3] * 3


def holds(estimate, truth):
    return estimate.low <= truth.mean <= estimate.high


@pytest.mark.slow
def test_intervals_hold_the_truth_95_times_in_100():
    one, any_ = (
        table_of(CASINO.variant({"cards_per_turn": cards}), ["greedy", "novice"])
        for cards in (1, "any")
    )

    def estimates(first, deals, fewer):
        a, b = (
            figures_of(one, range(first, first + deals)),
            figures_of(any_, range(first, first + fewer)),
        )
        names = ("turns", "scoring_rate", "lead_change_rate", "comeback_rate", "decided_at")
        return [
            *(a.metric(name) for name in names),
            *(b.ratio(name).minus(a.ratio(name)) for name in names),
            a.seat_wins()[0],
            a.strategy_wins()[0],
        ]

    truth = estimates(10**6, 120_000, 120_000)
    trials = [list(map(holds, estimates(1000 * trial, 300, 150), truth)) for trial in range(300)]
    assert 0.935 < np.mean(trials) < 0.965
    assert np.mean(trials, axis=0).min() > 0.91


@pytest.mark.slow
def test_stopping_on_width_keeps_intervals_honest():
    table = table_of(CASINO.variant({"cards_per_turn": "any"}), ["greedy"])
    turns = table.play(range(1500 * 1024)).games["turns"]
    truth = Estimate(turns.mean())

    def after(deals, trial):
        by_bucket = {"turns": trial[:deals], "games": np.ones(deals), "deals": np.ones(deals)}
        totals = {
            k: Count(("",), v.reshape(-1, 256).sum(axis=0)[:, None]) for k, v in by_bucket.items()
        }
        return ArmFigures(table.job.arm, totals)

    stops = []
    for trial in turns.reshape(-1, 1024):
        checks = (after(deals, trial) for deals in (256, 512, 1024))
        precise = (f for f in checks if not imprecise_figures(f, {"turns": 0.25}, wins_only=False))
        stops.append(next(precise))
    assert len({figures.games for figures in stops}) > 1
    assert 0.935 < np.mean([holds(figures.metric("turns"), truth) for figures in stops]) < 0.965


@pytest.mark.parametrize(
    ("low", "high", "deals", "change"),
    [
        (2, 4, 100, Direction.HIGHER),
        (-4, -2, 100, Direction.LOWER),
        (0.1, 0.3, 100, Direction.NEGLIGIBLE),
        (0.4, 1.2, 100, Direction.SLIGHT),
        (0.1, 5, 100, Direction.UNSURE),  # one of so many would often be this far out by luck
        (-0.5, 3, 100, Direction.UNSURE),
        (2, 4, 5, Direction.UNSURE),
    ],
)
def test_size_comes_before_significance(low, high, deals, change):
    assert judge(Estimate((low + high) / 2, low, high), 1, deals) is change


def test_figures_are_written_with_the_digits_that_they_support():
    assert Estimate(17.1512, 17.14, 17.162).in_full() == "17.15 ± 0.01"
    assert Estimate(0.63, 0.58, 0.68, "share").in_full() == "63 ± 5%"
    assert Estimate(0, 0, 0.39, "share").in_full() == "0% (at most 39%)"
    assert Estimate(0.9, 0.6, 0.98, "share").in_full() == "90% (60 to 98)"
    assert Estimate(-0.021, -0.028, -0.014, "points").in_full(signed=True) == "−2.1 ± 0.7 pts"
    assert figure(0.99999, "share") == "over 99.9%"
