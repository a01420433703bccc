"""A house rule is a rule like any other, in every command."""

import json
import re
import shlex
from pathlib import Path

import pytest

import assay
from sim.games.casino.house import ADAPTER as CASINO
from sim.games.casino.view import CasinoView
from sim.games.uranium.house import ADAPTER as URANIUM
from sim.games.uranium.view import UraniumView
from sim.model.components import data_folder
from tests.helpers.house_rules import written
from tests.helpers.processes import ROOT, python, query, results_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("brief_training")]

PAGE = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8")
SWEEP = "house_rules=casino/sweep.py"
LEAVES_A_MARK = """
open("mark", "w").close()
def points(view, move, params):
    return 1
"""


@pytest.fixture(autouse=True)
def _examples(folder):
    assay.init(folder)


def test_its_parameters_are_options_and_the_report_tells_what_it_did(cli):
    flags = ["--set", SWEEP, "--vary", "sweep.bonus=0,5,10", "--games", 300]
    printed = json.loads(cli("run", "casino", "--players", "greedy", *flags, "--json").stdout)
    assert [arm["rules"]["sweep.bonus"] for arm in printed["arms"]] == [0, 5, 10]
    turns = [arm["metrics"]["turns"]["mean"] for arm in printed["arms"]]
    assert turns == sorted(turns, reverse=True)
    page = Path("assay-run-1.html").read_text(encoding="utf-8")
    assert "“Clearing the table earns a bonus of 10.” With sweep bonus 10, it acts in" in page
    assert "The house rule sweep never acted with sweep bonus 0, in 300 games." in page
    assert "House rule sweep</" in page  # among the sources of points
    assert "[sweep adds 10 points to the move]" in page  # in an example game
    sums = "SELECT arm, sum(total) FROM totals WHERE counter = '{}' GROUP BY arm ORDER BY arm"
    assert query(sums.format("point_sources")) == query(sums.format("seat_points"))
    ((command,),) = query("SELECT command FROM runs")
    cli(*shlex.split(command)[1:], "--no-report")
    assert results_of(1) == results_of(2)


def test_identical_games_are_said_plainly():
    vary = {"house_rules": ["none", "casino/sweep.py"]}
    results = assay.run("casino", vary=vary, set={"sweep.bonus": 0}, players="greedy", games=100)
    assert "The games are identical with no house rule and the house rule sweep" in results.verdict
    assert "little difference" not in results.verdict
    assert "identical" not in assay.run("casino", vary=vary, players="greedy", games=100).verdict


def test_a_study_names_rules_from_its_own_folder_and_a_variant_can_drop_them():
    Path("casino/rules.toml").write_text("""
        game = "casino"
        players = "greedy"
        games = 50
        set = { house_rules = ["sweep.py", "catch_up.py"], sweep.bonus = 9 }
        variants = [{ name = "both" }, { name = "none", set = { house_rules = "none" } }]
    """)
    assert not assay.check("casino/rules.toml")[0].faults
    both, none = (arm["rules"] for arm in assay.run("casino/rules.toml").to_dict()["arms"])
    assert (both["sweep.bonus"], both["catch_up.behind"]) == (9, 20)
    assert none["house_rules"] == []
    assert "sweep.bonus" not in none


def test_runs_with_and_without_a_rule_compare():
    for rules in ("none", "casino/sweep.py"):
        assay.run("casino", set={"house_rules": rules}, players="greedy", games=50)
    for runs in ((1, 2), (2, 1)):
        assert re.search(
            "From run . to run .: .*the house rule sweep", assay.compare(*runs).verdict
        )


def test_replay_and_resume_use_the_stored_rule_and_need_trust_once_its_file_changes(cli):
    flags = ["--set", "house_rules=[casino/sweep.py,casino/no_oxygen_trail.py]", "--no-report"]
    cli("run", "casino", "--players", "greedy", *flags, "--games", 20, "--log-moves", 1)
    cli("run", "casino", "--players", "greedy", *flags, "--games", 40, "--log-moves", 1)
    told = cli("replay", 1, "--game", "0:5").stdout
    assert "House rule sweep (sweep.bonus=5): Clearing the table earns a bonus of 5." in told
    assert "[sweep adds 5 points to the move]" in told
    assert "[no_oxygen_trail forbade: trails O]" in told
    moves = [move for game in range(5) for move in assay.replay(1, game=game)["moves"]]
    assert "sweep adds 5 points to the move" in {r for m in moves for r in m.get("house_rules", [])}

    Path("casino/sweep.py").write_text(LEAVES_A_MARK)
    for command in (["replay", 1], ["resume", 1, "--games", 40]):
        assert "has changed since the run" in cli(*command, status=2).stderr
    assert cli("replay", 1, "--game", "0:5", "--trust-source").stdout == told
    cli("resume", 1, "--games", 40, "--trust-source", "--no-report")
    assert results_of(1) == results_of(2)
    assert not Path("mark").exists()


def test_a_later_report_runs_no_rule():
    assay.run("casino", set={"house_rules": written(LEAVES_A_MARK)}, players="greedy", games=20)
    Path("mark").unlink()
    with python("-m", "assay", "report", "--output", "later.html") as report:
        assert report.wait() == 0
    assert not Path("mark").exists()
    page = Path("later.html").read_text(encoding="utf-8")
    assert "A report runs no stored code" in page
    assert "How often each house rule acts" in page


def test_at_the_keyboard_it_says_why_a_move_is_forbidden_and_when_a_rule_acts(cli):
    rules = "house_rules=casino/no_oxygen_trail.py,casino/fresh_hand.py"
    flags = [
        "--set",
        rules,
        "--set",
        "dealer_opening=false",
        "--players",
        "me,greedy",
        "--seed",
        0,
        "--no-store",
    ]
    hand = re.search(r"Hand: (.*)", cli("play", "casino", *flags, input="quit\n").stdout)[1].split()
    assert "O" in hand
    typed = f"trail O\ntrail Au\ntrail {hand[-1]}\nquit\n"
    said = " ".join(cli("play", "casino", *flags, input=typed).stdout.split())
    assert "That is forbidden. House rule no_oxygen_trail: Oxygen may not be trailed" in said
    assert "Your hand lacks Au." in said
    assert "[fresh_hand makes Player discard a hand of 5] [fresh_hand lets Player draw 6" in said


def test_in_uranium_it_says_which_rule_forbids_an_atom_or_its_cards(cli):
    short = '"""Few cards."""\ndef allows(view, move, params):\n    return move.cards <= 2'
    no_h = '"""No H."""\ndef allows(view, move, params):\n    return move.symbol != "H"'
    rules = f"house_rules=[{written(short, 'short')},{written(no_h, 'no_h')}]"
    typed = "H\nswap all\nB\nquit\n"
    flags = [
        "--set",
        rules,
        "--set",
        "swap=always",
        "--players",
        "me,greedy",
        "--seed",
        2,
        "--no-store",
    ]
    said = " ".join(cli("play", "uranium", *flags, input=typed).stdout.split())
    assert "H That is forbidden. House rule no_h: No H." in said
    assert "swap all That is forbidden. House rule short: Few cards." in said


def test_a_game_that_a_rule_ended_is_stored_and_replayed_as_such():
    rule = written("def after_turn(game, params):\n    if game.turn == 4:\n        game.win(1)")
    results = assay.run(
        "uranium", set={"house_rules": rule}, players="greedy", games=40, report="page.html"
    )
    assert results.games["ending", "winner"].unique().rows() == [("house_rule", 1)]
    assert assay.replay()["ending"] == "house_rule"
    assert "cut off" not in results.verdict


def test_games_that_a_rule_keeps_from_ending_are_laid_to_it():
    rule = written("def allows(view, move, params):\n    return move.symbol != 'U'", "no_goal")
    verdict = assay.run("uranium", set={"house_rules": rule}, players="greedy", games=5).verdict
    assert (
        "no_goal.py may keep them from ending by turn 500, as in `assay replay --arm 0" in verdict
    )


def test_tune_turns_a_rules_parameter():
    Path("goals.toml").write_text("""
        game = "casino"
        players = "greedy,greedy"
        set.house_rules = "casino/sweep.py"
        goals.turns.max = 13
        change.sweep.bonus = "0:20:5"
        games = 400
        check_games = 1000
        stronger_games = 100
        fit_effort = 0.02
    """)
    tuned = assay.tune("goals.toml")
    assert tuned.settings["sweep.bonus"] > 5
    assert "Clearing the table" in Path("goals/table-test.html").read_text(encoding="utf-8")


def test_check_tells_rules_from_strategies_and_finds_their_faults(cli):
    assert (
        "no_oxygen_trail.py: this Chemical Casino house rule is fine"
        in cli("check", "casino").stdout
    )
    written("def after_turn(game, params):\n    game.give_pawn(0)", "pawns")
    assert assay.check("pawns.py")[0].kind == "Uranium house rule"
    written("def alows(view, move, params):\n    return move.knid", "wrong")
    faults = cli("check", "wrong.py", status=2).stderr
    assert "line 1: Unknown function 'alows'. Did you mean 'allows'?" in faults
    assert "line 2: move has no knid. Did you mean kind?" in faults


@pytest.mark.parametrize("heading", ["price", "Points", "Очки", "prix"])
def test_listed_prices(cli, heading):
    Path("list.csv").write_text(f"formula,{heading}\nSiO,30\nCaO,2\nCaO2,50\n", encoding="utf-8")
    flags = ["run", "casino", "--players", "greedy", "--set", "substances=list.csv", "--games", 50]
    assert f"To play with '{heading}', set prices=listed." in cli(*flags, "--no-report").stderr
    assert "not affect play" not in cli(*flags, "--set", "prices=listed").stderr
    points = "SELECT DISTINCT subject, points FROM moves WHERE run = 2 AND points > 0 ORDER BY ALL"
    assert query(points) == [("CaO", 3), ("CaO2", 50), ("CaO2", 51), ("SiO", 31)]
    sums = "SELECT sum(total) FROM totals WHERE run = 2 AND counter = '{}'"
    assert query(sums.format("point_sources")) == query(sums.format("seat_points"))
    assert assay.replay(2)["rules"]["prices"] == "listed"


def test_listed_prices_need_their_column(cli):
    assert "lacks 'price'" in cli("run", "casino", "--set", "prices=listed", status=2).stderr
    Path("list.csv").write_text("formula,price\nSiO,30\nCaO,free\n")
    flags = ["--set", "prices=listed", "--set", "substances=list.csv"]
    refusal = cli("run", "casino", *flags, status=2).stderr
    assert "row 3: price 'free' is not a number" in refusal


def test_the_page_shows_the_examples_as_they_are_and_names_all_that_a_rule_has():
    examples = [path.read_text() for path in (data_folder() / "house-rules").glob("*/*.py")]
    blocks = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) > 2
    assert all(block in examples for block in blocks)
    for name, window in [*CASINO.view_classes.items(), *URANIUM.view_classes.items()]:
        as_strategies = dir(CasinoView) + dir(UraniumView) if name != "move" else []
        for field in {field for field in dir(window) if field[0] != "_"} - set(as_strategies):
            assert re.search(rf"`({name}|view|)\.?{field}[`(\[]", PAGE), f"{name}.{field}"


def test_the_bans_on_a_rival_are_not_told_at_the_keyboard(cli):
    rule = written("def allows(view, move, params):\n    return not move.is_capture")
    flags = ["--set", f"house_rules={rule}", "--players", "greedy,me", "--seed", 0, "--no-store"]
    said = cli("play", "casino", *flags, input="hint\nquit\n").stdout
    assert "greedy trails" in said
    assert "forbade" not in said
    assert "A house rule forbids some moves now" in said


def test_a_column_that_only_one_arm_reads_is_not_called_unused(notes):
    Path("deck.csv").write_text("element,count,value,Toxic\nO,40,1,0\nH,30,2,1\n")
    rule = written("def points(view, move, params):\n    return view.element_number(0, 'toxic')")
    assay.run(
        "casino",
        set={"deck": "deck.csv"},
        vary={"house_rules": ["none", rule]},
        players="greedy",
        games=5,
    )
    assert not [note for note in notes if "not affect play" in note]
