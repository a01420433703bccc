"""A run's parentage and command come from its stored origin, or from an older run's command."""

import shlex
from pathlib import Path

import duckdb
import pytest

import assay
from analysis.store.origins import origin_of_old_run
from assay.design.commands import origin_of, repeat_command
from sim.model.plan import Origin
from tests.helpers.processes import query, results_of

DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCl,12,6\n"
FORGET_ORIGINS = """UPDATE runs SET settings = json_merge_patch(settings, '{"origin": null}')"""


def change(sql):
    with duckdb.connect("assay.duckdb") as connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    ("words", "flags"),
    [
        (["run", "casino"], {"games": [4, 6], "set": {"deck": "O'Brien --games 3.csv"}}),
        (["run", "--from", "7"], {"from_run": 7, "precision": {"turns": 0.5, "draw_rate": 0.1}}),
        (["run", "casino"], {"games": 9, "players": "greedy,random@10", "files": "abc"}),
        (["tournament", "casino", "greedy@4", "random"], {"tournament": ["greedy@4", "random"]}),
    ],
)
def test_an_older_runs_command_gives_the_origin_that_is_now_stored(words, flags):
    command = repeat_command(words, flags)
    assert origin_of_old_run(command, command) == origin_of(words, flags)


def test_an_older_recorded_run_has_its_parent():
    recorded = "assay record 'our games.csv' --like 12"
    assert origin_of_old_run(recorded, recorded).parent == 12
    assert origin_of_old_run("", "") == Origin()


@pytest.mark.parametrize("sql", ["UPDATE runs SET command = ''", FORGET_ORIGINS])
def test_changes_are_from_the_parent_and_not_from_the_run_before(folder, sql):
    assay.run("casino", set={"target": 20}, players="greedy", games=2, name="first")
    assay.run("casino", set={"hand_size": 4}, players="greedy", games=2)
    assay.run(from_run="first", set={"target": 30})
    change(sql)
    assert assay.runs(detailed=True)["changes"][2] == "target: 20 → 30"


@pytest.mark.parametrize("is_old", [False, True])
def test_a_resumed_run_is_found_by_its_command_after_its_file_is_edited(cli, is_old):
    Path("deck.csv").write_text(DECK)
    assay.run("casino", set={"deck": "deck.csv"}, players="greedy", games=2)
    if is_old:
        change(FORGET_ORIGINS)
    assay.resume(games=4)
    Path("deck.csv").write_text(DECK.replace("60", "50"))
    ((command,),) = query("SELECT command FROM runs")
    assert command.count("--games") == 1
    assert "those that run 1 stored" in cli(*shlex.split(command)[1:], "--no-report").stderr
    assert results_of(2) == results_of(1)
