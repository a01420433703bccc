"""The rules by which a result is trustworthy, as docs/method.md gives them.

That no strategy cheats is held by tests/strategies/test_conformance.py.
"""

import re
import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import assay
from analysis.games import analysis_of, default_thresholds
from analysis.report.faults import GAINS, LOSSES, find_faults
from analysis.report.verdict import PLAYERS_DIFFER, SAME, UNMEASURED, UNSURE, answers
from analysis.stats.calibration import calibration_error
from analysis.stats.comparisons import RunFigures
from assay.runner.starts import shipped_player
from sim.games import find_game
from sim.model.reserved import BASELINE_SEED, EXAM_SEED, TRAINING_SEED
from tests.helpers.games import figures_of, table_of
from tests.helpers.house_rules import written
from tests.helpers.processes import ROOT
from tests.helpers.reports import Report
from tests.training_limits import briefly

NO_CLAIMS = (SAME, UNSURE, PLAYERS_DIFFER, UNMEASURED)
CARD_RULES = {"cards_per_turn": [1, "any"]}
GREEDY_STUDY = """
    game = "casino"
    players = "greedy"
    games = 20_000
    log_moves = 0
    vary.cards_per_turn = [1, "any"]
"""
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """Casino's question, for beginners and for trained players, and at equal lengths."""
    folder = tmp_path_factory.mktemp("learned")
    # Under the name that it has in the main study, so that the cache gives both the same players.
    shutil.copy(ROOT / "reports/sensible.py", folder)
    line_ups = [["trained", "trained"], ["trained", "sensible.py"]]
    (folder / "study.toml").write_text(f"""
        game = "casino"
        games = 40_000
        log_moves = 0
        vary.cards_per_turn = [1, "any"]
        [[variants]]
        name = "the default rules"
        players = {[["greedy", "greedy"], *line_ups, ["trained", "greedy"]]}
        [[variants]]
        name = "equally long games"
        players = {line_ups}
        equal_length = true
    """)
    with briefly(0.25):  # each player goes on from a shipped one
        return Report(assay.run(folder / "study.toml", db=folder / "runs.duckdb"))


def answer(review, question):
    return next(each for each in review.answers if each.question == question)


def test_a_sure_but_tiny_difference_is_no_difference(folder):
    results = assay.run(
        "casino", vary={"target": [100, 101]}, players="greedy", games=50_000, log_moves=0
    )
    assert results.differences.filter(metric="turns")["low"].item() > 0
    assert answer(results._review, "pace").lean == SAME


@pytest.mark.parametrize("seed", [TRAINING_SEED, EXAM_SEED, BASELINE_SEED])
def test_no_run_can_have_the_deals_of_training(folder, seed):
    assert len({TRAINING_SEED, EXAM_SEED, BASELINE_SEED}) == 3
    with pytest.raises(assay.InputError, match="seed"):
        assay.run("casino", players="greedy", seed=seed)


@slow
def test_a_finding_is_told_for_trained_players_and_says_how_beginners_differ(learned):
    finding = learned.findings["Swingy cards"]
    readings = [finding.measurement, *finding.others, finding.beginners]
    arms = [reading.arm.figures for reading in readings]
    assert [(each.arm.strategy_names, each.rules["cards_per_turn"]) for each in arms] == [
        (["trained"] * 2, "any"),
        (["trained"] * 2, 1),
        (["greedy"] * 2, "any"),
    ]
    assert [reading.subjects[0] for reading in readings[:2]] == ["N", "N"]
    # N swings most with one card per turn, but the cards together do so with any number.
    assert arms[0].card_worth["N"].value < arms[1].card_worth["N"].value
    assert 0.24 < arms[1].card_worth["N"].value < 0.32
    run = learned.review.figures
    assert set(finding.fault.read(run, run.beginners_of(arms[1])).subjects) == {"S", "O"}
    assert "Among beginners (greedy players), being dealt" in finding.sentence
    assert "have not learned" not in learned.results.verdict


def test_a_fault_is_as_severe_as_in_its_worst_variant(folder):
    starts = {"head_start": [[0, 0], [15, 0], [60, 0], [30, 0]]}
    results = assay.run("casino", vary=starts, players="greedy", games=2000, log_moves=0).to_dict()
    (finding,) = [each for each in results["findings"] if each["id"] == "seat_bias"]
    assert finding["arm"] == 2
    edge = results["arms"][2]["seat_wins"][0]["mean"] - 0.5
    assert finding["severity"] == pytest.approx(edge / 0.02)


def test_a_run_of_weak_players_says_so_and_gives_the_flag(folder):
    results = assay.run("casino", players="greedy", games=50, log_moves=0)
    assert re.search("have not learned the game.*--players trained", results.verdict)
    assert "open_rate" not in results.to_dict()["arms"][0]["metrics"]


@slow
def test_a_player_fits_the_rules_that_it_judges(folder):
    rules = {"cards_per_turn": "any", "refill": "one"}
    players = ["greedy,greedy", "trained[effort=0.3]"]  # the main study's, which are cached
    with briefly(0.25):
        results = assay.run("casino", set=rules, players=players, games=3000)
    greedy, trained = results.arms["options"]
    assert greedy < 5 < 8 < trained


def test_beating_a_beginner_is_no_measure_of_skill(folder):
    players = ["greedy,greedy", "greedy,novice"]
    review = assay.run("casino", vary=CARD_RULES, players=players, games=2000, log_moves=0)._review
    assert answer(review, "skill").lean == UNMEASURED
    assert "trained,trained[greed=1]" in answer(review, "skill").remarks[0]


@slow
def test_skill_is_judged_against_a_sensible_opponent_at_equal_lengths(learned):
    skill = answer(learned.review, "skill")
    assert "greedy" not in skill.sentence
    any_number, one_card = map(float, re.findall(r"([\d.]+)%", skill.sentence))
    assert (any_number, one_card) == pytest.approx((60, 67), abs=1.5)
    # At equal lengths some 2 points of the 7 are left, which four players can neither confirm nor
    # rule out. So neither rule is put ahead.
    assert "On skill, the difference may be an effect of length alone" in learned.results.verdict
    assert "may be owed to the games' length" in skill.remarks[0]


@slow
def test_suspense_is_judged_by_chances_that_are_calibrated(learned):
    run = learned.review.figures
    voters = [metric.name for metric in run.metrics_on("suspense") if metric.livelier]
    assert voters == ["open_rate", "settled_at"]
    assert {"decided_at", "margin"} <= learned.results.to_dict()["arms"][1]["metrics"].keys()
    assert max(map(calibration_error, run.focus)) < 0.03
    assert not learned.review.warnings


@slow
@pytest.mark.usefixtures("brief_training")
def test_chances_of_other_rules_are_not_trusted(folder):
    shipped = folder / "default.json"
    shipped.write_text(shipped_player(find_game("casino").variant({}), 0), encoding="utf-8")
    rules = {"cards_per_turn": "any", "hand_size": 12, "target": 30}
    assert (
        "misjudge their chances"
        in assay.run("casino", set=rules, players=str(shipped), games=2000).verdict
    )


def test_an_effect_that_fails_with_other_components_is_said_to_be_owed_to_them(folder):
    (folder / "study.toml").write_text(
        GREEDY_STUDY
        + """
        variants = [{}, { set.substances = "school" }, { set.deck = "crust" }]
    """
    )
    fates = Report(assay.run("study.toml")).exhibits["holds-fates"]
    assert {row[-1] for row in fates.rows} == {"yes", ""}


def test_an_effect_of_length_alone_is_called_that(folder):
    (folder / "study.toml").write_text(
        GREEDY_STUDY
        + """
        [[variants]]
        [[variants]]
        equal_length = true
    """
    )
    (remark,) = answer(assay.run("study.toml")._review, "suspense").remarks
    assert re.search("Length alone gives .*a winner who emerges later", remark)
    assert (
        "nor equal lengths"
        in assay.run("casino", vary=CARD_RULES, players="greedy", games=500).verdict
    )


@cache
def true_severities(game, player):
    """By fault, the severity of each of its parts, from many games on deals of their own."""
    table = table_of(find_game(game).variant({}), [player])
    truth = figures_of(table, range(10**6, 10**6 + 100_000))
    run = RunFigures([truth], default_thresholds())
    return {fault: fault.read(run, truth).parts for fault in analysis_of(run.game).all_faults}


@slow
@pytest.mark.parametrize("games", [40, 200, 2000])
@pytest.mark.parametrize(
    ("game", "player"), [("casino", "greedy"), ("casino", "trained"), ("uranium", "greedy")]
)
def test_like_against_like_finds_nothing(game, player, games):
    """A claim is a side on any question, a fault that has changed, or one that is not there."""
    table = table_of(find_game(game).variant({}), [player])
    faults, thresholds = analysis_of(find_game(game)).all_faults, default_thresholds()
    real = true_severities(game, player)

    def draft(number):
        figures = figures_of(table, range(number * games, (number + 1) * games))
        return replace(figures, arm=replace(figures.arm, variant_name=f"draft {number}"))

    def claims(first, second):
        run = RunFigures([first, second], thresholds)
        readings = [(fault.read(run, first), fault.read(run, second)) for fault in faults]
        return (
            any(each.lean not in NO_CLAIMS for each in answers(run))
            or any(after.trend_from(before) in GAINS + LOSSES for before, after in readings)
            or any(
                part in real[finding.fault] and real[finding.fault][part].value < 1
                for finding in find_faults(run, faults)
                for part in finding.measurement.at_fault
            )
        )

    assert np.mean([claims(draft(2 * n), draft(2 * n + 1)) for n in range(120)]) <= 0.05


def test_a_rare_card_is_not_blamed_or_coloured_for_its_luck(folder):
    results = assay.run("casino", players="greedy", games=200, seed=21056, log_moves=0)
    assert results._figures.arms[0].card_worth["Zr"].value < -0.3
    assert "swingy_cards" not in [finding["id"] for finding in results.to_dict()["findings"]]
    assert "Zr (" not in Report(results).text("deck")
    cells = results.figures["card-worth-0"].data[0]
    shades = dict(zip(np.ravel(cells.text), np.ravel(cells.z), strict=True))
    assert [re.search(r">(\w+)<", cell)[1] for cell, shade in shades.items() if shade] == ["O"]


def test_with_too_few_games_nothing_is_claimed(folder):
    results = assay.run(
        "casino", vary=CARD_RULES, set={"head_start": [90, 0]}, players="greedy", games=10
    )
    assert results._review.headline.startswith("There are too few games to tell")
    assert results.to_dict()["findings"] == []


def test_near_solitaire_is_found(folder):
    results = assay.run(
        "casino", vary=CARD_RULES, players="greedy", games=1000, log_moves=0
    ).to_dict()
    assert [each["arm"] for each in results["findings"] if each["id"] == "solitaire"] == [1]


@slow
def test_trained_players_find_an_exploit_that_greedy_ones_cannot_see(folder):
    rule = written(
        """
        def after_move(game, move, params):
            if move.is_trail:
                game.give_points(game.seat, 14)
        """,
        name="consolation",
    )
    flags = {"set": {"house_rules": rule}, "games": 2000, "log_moves": 0}
    with briefly(0.25):
        report = Report(assay.run("casino", players=["greedy,greedy", "trained,trained"], **flags))
    usual = Report(assay.run("casino", players="trained", games=2000))
    assert "The house rule consolation acts on 100%" in report.findings["Stalling pays"].sentence
    assert report.findings["A house rule takes over"].measurement.subjects == ["consolation"]
    assert "Stalling pays" not in usual.findings


@slow
@briefly(0.1)
def test_one_line_of_play_and_a_runaway_leader_are_found(folder):
    rule = written(
        """
        def after_move(game, move, params):
            if move.formula == "SiO":
                game.give_points(game.seat, 40)
                game.draw(game.seat, 1)
        """,
        name="glass",
    )
    rules = {"house_rules": rule, "count.Si": 200, "count.O": 200, "cards_per_turn": "any"}
    flags = {"players": "trained[effort=0.1]", "games": 1000, "log_moves": 0}
    report = Report(assay.run("casino", set=rules, **flags))
    assert re.search(
        "make SiO in .* The house rule glass", report.findings["One line of play"].sentence
    )
    for head_start, is_found in (([0, 0], False), ([70, 0], True)):
        report = Report(assay.run("casino", set={"head_start": head_start}, **flags))
        assert ("A runaway leader" in report.findings) == is_found


@slow
@pytest.mark.usefixtures("brief_training")
def test_habits_agree_with_the_moves(folder):
    report = Report(assay.run("casino", players="trained", games=300, log_moves="all"))
    made = report.rows("SELECT key, total FROM totals WHERE counter = 'habit_made' ORDER BY ALL")
    assert made == report.rows("""
        SELECT CASE move WHEN 'pass' THEN 'pass:' WHEN 'trail' THEN 'trail:' || cards
               ELSE 'make:' || subject END, count(*)
        FROM moves GROUP BY ALL ORDER BY ALL""")
    moves = report.one("SELECT count(*) FROM moves")
    for counter, unit in (("habit_greedy", 1e9), ("habit_random", 1e9), ("chance_moves", 1)):
        total = report.one(f"SELECT sum(total) FROM totals WHERE counter = '{counter}'")
        assert total / unit == pytest.approx(moves)
