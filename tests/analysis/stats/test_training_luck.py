"""Intervals where several independently trained players share the deals, on made-up buckets."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.games import default_thresholds
from analysis.report.faults import InconclusiveFaults, over, severities_of
from analysis.report.sections.fairness import SEAT_BIAS
from analysis.report.sureness import single_players
from analysis.report.verdict import PLAYERS_DIFFER, UNSURE, Answer, headline
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Contrast, Direction, judge
from analysis.stats.estimates import share_below
from analysis.stats.factions import first_seat_share
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import Ratio, slope_within_seats
from analysis.stats.ratings import HeadToHeadGames, Tournament, match_wins
from analysis.stats.testers import moments_of
from assay.design.precision import imprecise_figures
from sim.games import find_game
from sim.model.plan import Arm, StrategySpec
from sim.model.totals import BUCKETS, WHOLE_WIN, Count

PLAYERS = 4
PLAYER = np.arange(BUCKETS) % PLAYERS  # of each bucket
ONES = np.ones(BUCKETS)
# The standard deviation between trainings, as a multiple of the deals' standard error.
SPREADS = [0, 2, 4, 12]
TRIALS = 1500
# 5%, and three standard errors of a count of so many trials.
MOST_MISSES = 0.05 + 3 * (0.05 * 0.95 / TRIALS) ** 0.5


def luck_of_deals(rng):
    """A value for each bucket, such that their mean has a standard error of 1."""
    return rng.normal(0, BUCKETS**0.5, BUCKETS)


def luck_of_training(rng, spread, players=PLAYERS):
    return rng.normal(0, spread, players)[np.arange(BUCKETS) % players]


def mean_of(values, trainings=PLAYERS, deals=ONES):
    return Ratio(values * deals, deals, deals, trainings=trainings)


def ends(estimate):
    return estimate.low, estimate.high


def misses(estimate, truth):
    return estimate.is_above(truth) or estimate.is_below(truth)


def arm_with(counters, players=PLAYERS, names=("trained", "trained")):
    """An arm of Casino, with so many stand-ins for its first strategy's trained players."""
    knowledge = json.dumps([{}] * players) if players > 1 else "{}"
    specs = [StrategySpec(n, n, knowledge=knowledge if n == names[0] else "") for n in names]
    totals = {}
    for name, values in counters.items():
        by_key = np.reshape(values, (BUCKETS, -1))
        keys = map(str, range(by_key.shape[1])) if by_key.shape[1] > 1 else [""]
        totals[name] = Count(tuple(keys), by_key)
    return ArmFigures(Arm(0, find_game("casino").variant({}), tuple(specs)), totals)


def duels(chances, each=400, seed=0):
    """The counters of games that the first seat or place wins with each player's own chance."""
    won = np.random.default_rng(seed).binomial(each, np.take(chances, PLAYER))
    wins = WHOLE_WIN * np.column_stack([won, each - won])
    games = dict.fromkeys(("deals", "games", "matchup_games"), np.full(BUCKETS, each))
    by_order = {"matchup_first_wins": wins[:, 0], "matchup_second_wins": wins[:, 1]}
    return games | by_order | {"seat_wins": wins, "place_wins": wins}


def test_players_that_differ_give_students_interval_of_their_own_means():
    rng = np.random.default_rng(1)
    before, after = (1000 + luck_of_deals(rng) + luck_of_training(rng, 30) for _ in range(2))
    own, others = (each.reshape(-1, PLAYERS).mean(axis=0) for each in (after, before))
    for many in (1, 40):
        level = 1 - 0.05 / many
        alone, paired = stats.ttest_1samp(own, 0), stats.ttest_rel(own, others)
        mean, difference = mean_of(after).estimate(), mean_of(after).minus(mean_of(before))
        assert ends(mean.bonferroni(many)) == pytest.approx(alone.confidence_interval(level))
        assert ends(difference.bonferroni(many)) == pytest.approx(paired.confidence_interval(level))


@pytest.mark.parametrize("spread", SPREADS)
def test_a_mean_is_covered_and_is_never_surer_than_by_its_deals(spread):
    rng, missed, missed_by_deals = np.random.default_rng(2), [], []
    for _ in range(TRIALS):
        values = 1000 + luck_of_deals(rng) + luck_of_training(rng, spread)
        mean, by_deals = mean_of(values).estimate(), mean_of(values, 1).estimate()
        assert mean.low <= by_deals.low < by_deals.high <= mean.high
        missed.append(misses(mean, 1000))
        missed_by_deals.append(misses(by_deals, 1000))
    assert 0.01 < np.mean(missed) < MOST_MISSES
    assert (np.mean(missed_by_deals) > MOST_MISSES) == (spread > 0)


@pytest.mark.parametrize("spread", SPREADS)
def test_a_share_is_covered(spread):
    rng, games = np.random.default_rng(3), 40 * ONES
    error = (0.2 * 0.8 / games.sum()) ** 0.5
    wins = (rng.binomial(40, 0.2 + luck_of_training(rng, spread * error)) for _ in range(TRIALS))
    shares = (Ratio(each, games, games, True, PLAYERS).estimate() for each in wins)
    assert 0.01 < np.mean([misses(share, 0.2) for share in shares]) < MOST_MISSES


@pytest.mark.parametrize("spread", [0, 4, 12])
@pytest.mark.parametrize("other", ["alike", "one player", "fewer deals", "eight players"])
def test_a_difference_that_is_not_there_is_covered_and_not_claimed(other, spread):
    rng, missed, claimed = np.random.default_rng(4), [], []
    players = {"one player": 1, "eight players": 8}.get(other, PLAYERS)
    deals = ONES * (np.arange(BUCKETS) < (70 if other == "fewer deals" else BUCKETS))
    for _ in range(TRIALS):
        shared = 1000 + luck_of_deals(rng)
        own = shared + luck_of_deals(rng) + luck_of_training(rng, spread)
        theirs = (
            shared + luck_of_deals(rng) + luck_of_training(rng, spread * (players > 1), players)
        )
        difference = mean_of(own).minus(mean_of(theirs, players, deals))
        missed.append(misses(difference, 0))
        claimed.append(not judge(difference, 1e-6, BUCKETS).is_unsure)
    assert 0.01 < np.mean(missed) < MOST_MISSES
    assert np.mean(claimed) < 0.005  # each of 40 comparisons may mislead one time in 800


def test_luck_of_training_that_two_arms_share_cancels():
    rng = np.random.default_rng(5)
    before = 1000 + luck_of_deals(rng) + luck_of_training(rng, 100)
    after = before + 30 + luck_of_deals(rng)
    assert mean_of(before).estimate().half_width > 30
    assert judge(mean_of(after).minus(mean_of(before)), 20, BUCKETS) is Direction.HIGHER
    assert judge(mean_of(before).minus(mean_of(before)), 20, BUCKETS) is Direction.NEGLIGIBLE


@pytest.mark.parametrize(
    ("before", "after", "error", "spread"),
    [(19.7, 10.4, 0.015, 6), (54, 88, 0.03, 12), (1.38, 0.8, 0.004, 1), (19.7, 18.2, 0.015, 6)],
)
def test_effects_of_the_size_of_casinos_stay_claims(before, after, error, spread):
    """Its turns, turns that score and lead changes in 100,000 games, and 8% fewer turns."""
    rng = np.random.default_rng(6)

    def arm(mean):
        return mean_of(mean + error * (luck_of_deals(rng) + luck_of_training(rng, spread)))

    changes = [judge(arm(after).minus(arm(before)), 0.02 * before, BUCKETS) for _ in range(200)]
    assert np.mean([each.sign == np.sign(after - before) for each in changes]) > 0.97


def test_a_figure_that_only_one_player_gives_says_nothing_of_the_others():
    tries = 10.0 * (PLAYER == 2)
    wins = np.random.default_rng(7).binomial(10, 0.5, BUCKETS) * (PLAYER == 2)
    assert ends(Ratio(wins, tries, ONES, True, PLAYERS).estimate()) == (0, 1)
    mean = Ratio(wins, tries, ONES, trainings=PLAYERS)
    assert ends(mean.estimate()) == ends(mean.minus(mean_of(wins))) == (None, None)


def test_players_that_never_vary_but_differ_are_unsure():
    """In a game without chance, one player may always win from the first seat and three never."""
    first_wins = Ratio(1.0 * (PLAYER == 0), ONES, ONES, True, PLAYERS)
    assert first_wins.estimate().low < 0.05 < 0.8 < first_wins.estimate().high
    difference = first_wins.minus(replace(first_wins, top=0 * ONES))
    assert judge(difference, 0.01, BUCKETS) is Direction.PLAYERS_DIFFER


def test_every_kind_of_figure_covers_how_the_players_differ():
    chances = [0.4, 0.5, 0.6, 0.7]  # Student's interval of these is ±0.21

    def half_widths(players):
        alike, match = (arm_with(duels(chances), players, ("a", rival)) for rival in "ab")
        rng = np.random.default_rng(8)
        chance = np.take(chances, np.arange(8000) % PLAYERS)[:, None]
        won = rng.random((8000, 2)) < chance
        copies = rng.integers(0, 2, (8000, 2))
        wins = rng.random((8000, 2)) < 0.2 + copies * chance
        sums = [x.reshape(-1, 20, 2).sum(axis=0) for x in (copies, copies, copies * wins, wins)]
        estimates = [
            alike.seat_wins()[0],
            match.wins_per_seat("a").estimate(),
            first_seat_share(alike),
            Tournament([match]).head_to_head("a", "b"),
            Tournament([match]).ratings["a"].times(1 / 350),  # about so many points to a share
            match_wins(HeadToHeadGames(2 * won - 1, won, ~won, players), 1),
            slope_within_seats(*sums, np.full(20, 400), players).estimate(),
        ]
        return [each.half_width for each in estimates]

    assert half_widths(PLAYERS) == pytest.approx([0.2] * 7, abs=0.025)
    assert max(half_widths(1)) < 0.06


def test_a_baseline_of_players_that_differ_is_worth_fewer_games():
    deal = np.arange(4000) // 2
    turns = np.random.default_rng(9).normal(20 + deal % PLAYERS, 3)
    _, second, _, worth, _, _ = moments_of(turns, 2, PLAYERS)
    own = [turns[deal % PLAYERS == player].mean() for player in range(PLAYERS)]
    low, high = stats.ttest_1samp(own, 0).confidence_interval()
    assert 1.96 * (second / worth) ** 0.5 == pytest.approx((high - low) / 2, rel=0.1)
    assert moments_of(turns, 2)[3] == 4000


@pytest.mark.parametrize("spread", [0, 4, 12])
def test_a_fault_of_many_parts_is_neither_named_nor_ruled_out_by_luck(spread):
    """All of twelve parts lie at the limit, or one does and the rest are far within it."""
    rng, named, ruled_out = np.random.default_rng(10), [], []
    for _ in range(300):
        values = (1000 + luck_of_deals(rng) + luck_of_training(rng, spread) for _ in range(12))
        figures = dict(enumerate(mean_of(each).estimate() for each in values))
        severities = severities_of(figures, lambda _, figure: over(figure, 1000))
        named.append(any(each.is_above(1) for each in severities.values()))
        ruled_out.append(severities[0].is_below(1))
    assert max(np.mean(named), np.mean(ruled_out)) <= 0.05


def test_counting_rare_parts_does_not_ask_that_each_be_sure_among_all():
    rng, games = np.random.default_rng(11), 400 * ONES
    made = (rng.binomial(400, 0.001, BUCKETS) for _ in range(300))
    shares = [Ratio(each, games, games, True, PLAYERS).estimate() for each in made]
    assert share_below(dict(enumerate(shares)), 0.002).low > 0.95
    assert share_below(dict(enumerate(shares)), 0.001).low < 0.01


@pytest.mark.parametrize(
    ("chances", "each", "advice"),
    [
        ([0.48, 0.5, 0.52, 0.54], 400, "More games will not help"),
        ([0.5] * 4, 2, "takes more games"),
    ],
)
def test_more_games_are_advised_only_where_they_would_help(chances, each, advice):
    figures = arm_with(duels(chances, each))
    bias = SEAT_BIAS.read(RunFigures([figures], default_thresholds()), figures)
    assert bias.is_unsure
    (sentence,) = InconclusiveFaults([bias]).sentences
    assert advice in sentence
    assert "“seat bias”" in sentence


def test_a_metrics_difference_keeps_its_players_spread():
    rng = np.random.default_rng(12)
    base, other = (
        arm_with(
            {"deals": ONES, "games": ONES, "turns": mean + luck_of_deals(rng) + offsets[PLAYER]}
        )
        for mean, offsets in ((1000, np.zeros(4)), (1100, np.array([-30, -10, 10, 30])))
    )
    contrast = Contrast(base.metrics["turns"], base, other, default_thresholds())
    assert contrast.difference.is_above(0)  # but not once 40 comparisons are allowed for
    assert contrast.change is Direction.PLAYERS_DIFFER


@pytest.mark.parametrize(
    ("leans", "opening"),
    [
        ([UNSURE], "There are too few games to tell"),
        ([PLAYERS_DIFFER], "The trained players differ too much to tell"),
        ([UNSURE, PLAYERS_DIFFER], "This run cannot tell"),
    ],
)
def test_a_headline_blames_the_games_only_if_they_alone_are_the_cause(leans, opening):
    drafts = [arm_with(duels([0.5] * 4, seed=seed)) for seed in range(2)]
    named = [replace(f, arm=replace(f.arm, variant_name=str(n))) for n, f in enumerate(drafts)]
    given = [Answer("pace", lean, "") for lean in leans]
    assert headline(RunFigures(named, default_thresholds()), given).startswith(opening)


@pytest.mark.parametrize("spread", [0, 0.5, 1, 4])
def test_a_precision_ends_the_doubling_and_keeps_intervals_honest(spread):
    """The first deals give ±2, and ±1 is asked. The rule is that of a run."""
    rng, missed, played = np.random.default_rng(13), [], []
    for _ in range(600):
        level, total, batches = 1000 + luck_of_training(rng, spread), 0, 0
        for _ in range(12):
            more = max(batches, 1)
            total, batches = total + more * level + more**0.5 * luck_of_deals(rng), batches + more
            turns = Ratio(total, batches * ONES, batches * ONES, trainings=PLAYERS).estimate()
            if turns.half_width <= 1 or turns.is_limited_by_training:
                break
        missed.append(misses(turns, 1000))
        played.append(batches)
    assert max(played) <= 64
    assert np.mean(missed) < 0.075


def test_a_precision_names_the_figures_that_lack_it():
    figures = arm_with(duels([0.4, 0.5, 0.6, 0.7]))
    lacking = imprecise_figures(figures, {"wins": 0.01}, wins_only=False)
    assert [each.is_limited_by_training for each in lacking] == [True, True]
    assert not imprecise_figures(figures, {"wins": 0.3}, wins_only=False)


def test_a_single_player_is_named_as_one():
    several, one = (arm_with({}, players, ("eight.json", "greedy")) for players in (PLAYERS, 1))
    (sentence,) = single_players([several, one])
    assert "eight.json is a single trained player" in sentence
    assert not list(single_players([several]))
