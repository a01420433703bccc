"""Tuning with trained players, and goals that are relative to the present design."""

from dataclasses import replace
from pathlib import Path

import pytest

import assay
from analysis.stats.estimates import Estimate
from assay.design.grids import LineUp
from assay.runner.evaluator import Evaluator
from assay.search.tuning.folder import SearchFolder
from assay.search.tuning.goals import Goal, Verdict
from assay.search.tuning.search import GLANCE, find_design
from assay.search.tuning.spec import open_spec
from assay.search.tuning.trials import play_trials
from sim.model.knowledge import players_in, read_knowledge, rules_digest

pytestmark = pytest.mark.usefixtures("folder")

PIG = Path(assay.__file__).parents[1] / "data/games/pig.py"
THIRTY_TURNS = """
game = "casino"
goals.turns = { min = 29, max = 31 }
guards = { turns = false, draw_rate = false, no_score_rate = false }
"""
PRESENT = {"target": 100, "hand_size": 6}


def spec_of(text):
    Path("goals.toml").write_text(text)
    return open_spec("goals.toml")


@pytest.fixture
def search(monkeypatch):
    """Runs a search in which `figures(played, learned)` stands in for the games."""

    def run(text, figures):
        def measure(spec, evaluator, changes, stage, learned):
            made_up = (figures(PRESENT | each, PRESENT | learned) for each in changes)
            return [[{k: [[v, v - 0.01, v + 0.01]] for k, v in each.items()}] for each in made_up]

        monkeypatch.setattr("assay.search.tuning.trials._measure", measure)
        spec = spec_of(text)
        found = find_design(spec, SearchFolder(Path("out"), spec.fingerprint))
        return spec.space.settings(found.candidate), found

    return run


def slow_to_adapt(played, learned):
    """Players who have learned a target need a fifth as many turns. Others lag behind."""
    return {"turns": played["target"] / 5 - (played["target"] - learned["target"]) / 20}


def test_the_search_goes_on_until_a_leader_holds_with_its_own_players(search):
    goals = THIRTY_TURNS + 'change.target = "100:200:10"'
    settings, found = search(goals, slow_to_adapt)
    # The present players would choose 170, and those of 170 would choose 140.
    assert (settings, found.learned) == ({"target": 150}, 4)
    assert search(goals, lambda *_: pytest.fail("A resumed search plays nothing."))[0] == settings


def test_a_design_that_only_its_own_players_can_play_well_is_found(search):
    def figures(played, learned):
        if played["hand_size"] != learned["hand_size"]:
            return {"turns": 200}
        return {"turns": 30 if played["hand_size"] == 3 else 20}

    assert search(THIRTY_TURNS + "change.hand_size = [3, 6]", figures)[0] == {"hand_size": 3}


def test_the_result_leaves_room_for_another_training(search):
    settings, _ = search(
        THIRTY_TURNS + "change.target = [100, 146, 150]", lambda d, _: {"turns": d["target"] / 5}
    )
    assert settings == {"target": 150}  # 146 is nearer, but gives only 29.2


def test_a_change_is_kept_if_only_the_leaders_habits_made_it_seem_needless(search):
    def figures(played, learned):
        return {"turns": 30 if 7 in (played["hand_size"], learned["hand_size"]) else 20}

    assert search(THIRTY_TURNS + "change.hand_size = [6, 7]", figures)[0] == {"hand_size": 7}


@pytest.mark.parametrize(("guard", "target"), [("false", 200), ("true", 160)])
def test_a_fault_is_lowered_as_far_as_no_new_finding_allows(search, guard, target):
    def figures(played, _):
        target = played["target"]
        old = {"swingy_cards": 4 - (target - 100) / 48, "gifts_to_rivals": target / 50}
        return old | {"idle_turns": target / 165}

    goals = f"""
        game = "casino"
        goals.swingy_cards.lower_by = "50%"
        guards.no_new_findings = {guard}
        guards.turns = false
        guards.draw_rate = false
        guards.no_score_rate = false
        change.target = "100:300:10"
    """
    assert search(goals, figures)[0] == {"target": target}


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_a_trial_has_one_player_who_learned_the_design_that_is_named(monkeypatch):
    spec, arms, play = spec_of(THIRTY_TURNS + "change.target = [60, 80]"), [], Evaluator.figures
    monkeypatch.setattr(Evaluator, "figures", lambda e, a, d: arms.extend(a) or play(e, a, d))
    with Evaluator(0) as evaluator:
        folder = SearchFolder(Path("out"), spec.fingerprint)
        play_trials(spec, folder, evaluator, [{"target": 60}], GLANCE, {"target": 80})
    (arm,) = arms
    (player,) = players_in(arm.strategies[0].knowledge)
    assert arm.variant.rules["target"] == 60
    assert read_knowledge(player).rules_digest == rules_digest(spec.variant({"target": 80}), {})


@pytest.mark.slow
def test_no_goal_is_met_on_the_word_of_beaten_players(monkeypatch):
    monkeypatch.setattr("assay.runner.training.shipped_player", lambda *_: "")
    Path("goals.toml").write_text("""
        game = "casino"
        players = "trained[effort=0.001]"
        games = 100
        check_games = 400
        stronger_games = 200
        fit_effort = 0.002
        goals.turns.min = 1
        change.target = [100]
    """)
    tuned = assay.tune("goals.toml")
    assert [goal["verdict"] for goal in tuned.to_dict()["goals"]] == ["unproven"] * 2
    assert "0 of 1 goal is met" in tuned.headline
    assert "Every guard holds" not in tuned.headline
    assert "a higher effort under players and raise fit_effort" in tuned.as_text()


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_the_check_names_a_new_finding_and_sets_each_limit_from_its_own_games():
    Path("goals.toml").write_text("""
        game = "casino"
        players = "greedy,greedy"
        games = 400
        check_games = 4000
        stronger_games = 200
        fit_effort = 0.001
        goals.turns.lower_by = "10%"
        guards.no_new_findings = true
        change.head_start = [[40, 0]]
    """)
    tuned = assay.tune("goals.toml")
    goal = tuned.to_dict()["goals"][0]
    assert goal["max"] == pytest.approx(0.9 * goal["before"][0]["mean"])
    assert goal["verdict"] == "met"
    new = {c.goal.figure: c for c in tuned.guards if c.goal.bars_new_finding and not c.is_stronger}
    assert (new["seat_bias"].verdict, new["many_draws"].verdict) == (Verdict.UNMET, Verdict.MET)
    assert "unfamiliar_substances" not in new  # the present design has it
    assert "Unmet. Seat bias, in multiples" in tuned.as_text()
    assert "Many draws" not in tuned.as_text()


HALVED = Goal("dead_cards", "", "number", LineUp(("trained",)), is_fault=True, lower_by=0.5)


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ((4, 3.9, 4.1), (1.8, 1.7, 1.9), "met"),
        ((4, 3.0, 5.0), (1.8, 1.7, 1.9), "too close to call"),  # it may have been 3
        ((4, 3.9, 4.1), (2.4, 2.3, 2.5), "unmet"),
        ((1.2, 1.1, 1.3), (0.9, 0.8, 0.99), "met"),  # it is gone
    ],
)
def test_a_fault_is_halved_only_if_that_is_sure(before, after, verdict):
    assert HALVED.given([Estimate(*before)]).verdict([Estimate(*after)]) == verdict


def test_only_a_fault_may_stop_at_its_threshold():
    goal = replace(HALVED, figure="lead_changes", is_fault=False)
    assert goal.given([Estimate(1.2, 1.1, 1.3)]).wanted == "at most 0.6 (50% lower)"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("goals.turns.lower_by = 2", "takes a share"),
        ("goals.turns = { lower_by = 0.5, max = 9 }", "either lower_by, or min and max"),
        ("goals.seat_wins.lower_by = 0.5", "takes no lower_by"),
        ("goals.no_new_findings = true", r"belongs under \[guards\]"),
        ('guards.no_new_findings = "yes"', "true or false"),
        ("guards.no_new_finding = true", "Did you mean 'no_new_findings'"),
    ],
)
def test_wrong_goals_are_explained(line, message):
    with pytest.raises(assay.InputError, match=message):
        spec_of(f'game = "casino"\ngoals.rounds.max = 5\nchange.target = [50]\n{line}')


def test_a_fault_that_no_trial_measures_is_refused():
    with pytest.raises(assay.InputError, match="comes from the card table"):
        spec_of(f"game = '{PIG}'\ngoals.must_have_cards.max = 1\nchange.target = [50]")
