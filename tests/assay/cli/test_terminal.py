"""What reaches standard output and the terminal, and commands that can be pasted back."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import assay
from assay.shell import command_line
from tests.helpers.processes import python, query, results_of

PRINTS = """
print("loaded")
def choose(view, moves, params, rng):
    if view.turn == 3:
        print("turn", view.turn)
    return 0
"""
ESCAPES = """
game = "casino"
players = "greedy"
games = 40
title = "\\u001b]0;title\\u0007"
[[variants]]
name = "\\u001b[2Jone"
[[variants]]
name = "two\\u009b"
set = { target = 50 }
"""


def test_what_a_plug_in_prints_stays_out_of_the_json(cli):
    Path("bot.py").write_text(PRINTS)
    flags = ("--players", "bot.py", "--games", 2, "--log-moves", 0)
    for command in (("run", "casino", *flags), ("resume", "--games", 4), ("replay",)):
        result = cli(*command, "--json")
        assert json.loads(result.stdout)
        assert "turn 3" in result.stderr


def test_escape_codes_are_shown_as_text(cli):
    Path("study.toml").write_text(ESCAPES)
    Path("wrong.toml").write_text('game = "\\u001b[2J"')
    results = [
        cli("run", "study.toml"),
        cli("sql", "SELECT variant FROM arms"),
        cli("run", "wrong.toml", status=2),
        cli("check", "wrong.toml", status=2),
    ]
    for result in results:
        assert "\\x1b[2J" in result.output
        assert not set(result.output) & set("\x1b\x07\x9b")
    assert query("SELECT variant FROM arms WHERE arm = 0") == [("\x1b[2Jone",)]


def test_the_windows_form_of_a_command_has_plain_quotes_and_plays_the_same(cli, monkeypatch):
    Path("my files").mkdir()
    Path("my files/deck.csv").write_text("element,count,value\nO,40,1\nCa,20,5\nCl,9,3\n")
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        typed = command_line(
            [
                *("run", "casino", "--set", "deck=my files\\deck.csv"),
                *("--set", 'oxidisers=["Cl","O"]', "--vary", "hand_size=4,5", "--games", 4),
            ]
        )
    assert typed == (
        "run casino --set \"deck=my files/deck.csv\" --set \"oxidisers=['Cl','O']\" "
        '--vary "hand_size=4,5" --games 4'
    )
    cli(*shlex.split(typed), "--players", "greedy", "--no-report")
    settings = {"deck": "my files/deck.csv", "oxidisers": ["Cl", "O"]}
    assay.run("casino", set=settings, vary={"hand_size": [4, 5]}, players="greedy", games=4)
    assert results_of(1) == results_of(2)


@pytest.mark.parametrize(
    ("setting", "guess"), [("jokers=2", None), ("handsize=2", "hand_size"), ("hand=2", "hand_size")]
)
def test_an_unknown_option_gets_no_far_fetched_guess(cli, setting, guess):
    refusal = cli("run", "casino", "--set", setting, status=2).stderr
    assert "`assay rules GAME` lists the options" in refusal
    assert f"Did you mean '{guess}'?" in refusal if guess else "oxidisers" not in refusal


def test_a_report_is_not_written_under_the_name_of_another_format(cli, folder):
    assert "a web page" in cli("run", "casino", "--report", "x.pdf", status=2).stderr
    assert not list(folder.iterdir())
    cli("run", "casino", "--players", "greedy", "--games", 2, "--no-report")
    assert "a web page" in cli("report", "--output", "x.PDF", status=2).stderr


def test_with_the_compiler_switched_off_it_says_so(folder, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    with python("-m", "assay", "run", "casino", "--players", "greedy") as process:
        said = process.communicate()[1]
    assert said == "Error: Assay's games run only compiled. Unset NUMBA_DISABLE_JIT to play them.\n"


def test_games_that_were_cut_off_are_not_called_draws_and_intervals_have_a_width(cli):
    flags = ("--set", "max_turns=1", "--games", 300)
    verdict = cli("run", "uranium", "--players", "greedy", *flags, "--report", "page.html").stdout
    assert "cut off" in verdict
    assert "draw" not in verdict + cli("replay").stdout.lower()
    assert "of games are drawn" not in Path("page.html").read_text(encoding="utf-8")

    flags += ("--vary", "pawns=9,10", "--json", "--no-report")
    summary = json.loads(cli("tournament", "uranium", "greedy", "random", *flags).stdout)
    estimates = [*summary["ratings"], *summary["differences"]]
    for arm in summary["arms"]:
        estimates += [*arm["metrics"].values(), *arm["seat_wins"], *arm["strategy_wins"]]
    assert len(summary["ratings"]) == 4
    assert all(each["low"] is None or each["low"] < each["high"] for each in estimates)
