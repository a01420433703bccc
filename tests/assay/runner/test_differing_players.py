"""Real games of players that differ: the intervals, the report and a precision allow for it."""

from dataclasses import replace
from pathlib import Path

import pytest
from scipy import stats

from analysis.games import default_thresholds
from analysis.games.casino.ladders import LadderStats
from analysis.stats.comparisons import RunFigures
from analysis.store.database import Database
from assay.results import Results
from assay.runner.evaluator import Evaluator
from assay.runner.run import played_run
from assay.runner.starts import shipped_player
from sim.games import find_game
from sim.model.knowledge import knowledge_of
from sim.model.plan import Arm, Plan, Settings
from strategies.specs import read_strategy

CASINO = find_game("casino")
# The second has learned other rules, so the two play very differently.
ONE_CARD, ANY_CARDS = (shipped_player(CASINO.variant({"cards_per_turn": n}), 0) for n in (1, "any"))


def arm_with(*players):
    """An arm of Casino whose trained players are given, as a file's are."""
    variant = CASINO.variant({})
    spec = read_strategy("trained", variant, Path())
    spec = replace(spec, knowledge=knowledge_of(players), path="given.json")
    return Arm(0, variant, (spec, spec))


def test_gifts_to_rivals_cover_how_the_players_differ():
    arms = [
        arm_with(ONE_CARD, ANY_CARDS, ANY_CARDS, ONE_CARD),
        arm_with(ONE_CARD),
        arm_with(ANY_CARDS),
    ]
    with Evaluator(0) as evaluator:
        played = [evaluator.figures([arm], range(4000))[0] for arm in arms]
    ladders = [LadderStats(RunFigures([each], default_thresholds()), each) for each in played]
    by_formula = [
        {low.formula: each.given_away(low) for low in each.low_oxides} for each in ladders
    ]
    commonest = [low.formula for low in ladders[0].low_oxides[:5]]
    shared, one, other = max(
        ([gifts[formula] for gifts in by_formula] for formula in commonest),
        key=lambda gifts: gifts[0].training_ratio,
    )
    low, high = stats.ttest_1samp([one.mean, other.mean] * 2, 0).confidence_interval()
    assert shared.half_width > 2 * max(one.half_width, other.half_width)
    assert shared.half_width == pytest.approx((high - low) / 2, rel=0.4)


@pytest.mark.parametrize("players", [(ONE_CARD, ANY_CARDS) * 2, (ONE_CARD,)], ids=["four", "one"])
@pytest.mark.usefixtures("brief_training")
def test_no_more_games_are_played_for_a_precision_that_training_rules_out(folder, capsys, players):
    settings = Settings(precision={"scoring_rate": 0.002}, most_deals=[4096])
    database = Database("assay.duckdb")
    with played_run(Plan([arm_with(*players)], [256], settings=settings), database) as number:
        pass
    results, said = Results(database, number), capsys.readouterr().err
    is_one = len(players) == 1
    assert (results.arms["games"].item() == 4096) == is_one
    assert ("limit on games" in said) == is_one
    assert ("More games will not help" in said) != is_one
    assert ("for that one player" in results.verdict) == is_one
