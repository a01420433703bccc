"""`assay run` and its companions, as a user or an outside program meets them."""

import json
import shlex
import subprocess
import sys

import duckdb
import polars as pl
import pytest
from plotly.graph_objects import Figure

import assay
from assay.design.plans import plan_study
from assay.design.studies import open_study
from tests.helpers.processes import ROOT

REPORTS = ROOT / "reports"
QUICK = ("--games", 200, "--no-report", "--json")


def run_json(cli, *arguments):
    return json.loads(cli("run", *QUICK, *arguments).stdout)


def rows(query):
    return assay.sql(query).rows()


def test_arms_are_ordered_and_set_against_their_first_value(cli):
    grid = ("--vary", "cards_per_turn=1,any", "--vary", "target=40:80:20")
    printed = run_json(cli, "casino", *grid, "--players", "greedy", "--players", "greedy,random")
    arms = [
        (a["rules"]["cards_per_turn"], a["rules"]["target"], a["strategies"][1])
        for a in printed["arms"]
    ]
    assert arms == [
        (c, t, s) for c in (1, "any") for t in (40, 60, 80) for s in ("greedy", "random")
    ]
    turns = [d for d in printed["differences"] if d["metric"] == "turns"]
    assert {(d["option"], d["arm"], d["against"]) for d in turns} == {
        *(("cards_per_turn", arm + 6, arm) for arm in range(6)),
        *(("target", arm + step, arm) for arm in (0, 1, 6, 7) for step in (2, 4)),
    }
    means = dict(rows("SELECT arm, avg(turns) FROM games GROUP BY arm"))
    for difference in turns:
        assert difference["mean"] == pytest.approx(
            means[difference["arm"]] - means[difference["against"]]
        )
    assert (printed["run"], printed["status"]) == (1, "complete")


def test_rotations_and_the_tables(cli):
    printed = run_json(
        cli, "casino", "--players", "greedy,random", "--set", "seats=3", "--log-moves", 7
    )
    (arm,) = printed["arms"]
    assert (arm["games"], arm["strategies"]) == (201, ["greedy", "random", "greedy"])
    assert rows("SELECT count(*) FROM games WHERE game = deal * 3 + rotation") == [(201,)]
    assert rows(
        "SELECT count(*) FROM games WHERE scores[winner + 1] = list_max(scores) AND winners "
        "= [winner]"
    ) == [(201,)]
    wins = dict(rows("SELECT (winner + rotation) % 3, count(*) / 201 FROM games GROUP BY ALL"))
    assert [share["mean"] for share in arm["strategy_wins"]] == pytest.approx(
        [wins.get(p, 0) for p in range(3)]
    )
    logged = "SELECT game, count(*), max(turn), sum(points) FROM moves GROUP BY game ORDER BY game"
    assert rows(logged) == rows(
        "SELECT game, decisions, turns, list_sum(scores) FROM games WHERE game < 7 ORDER BY game"
    )


@pytest.mark.parametrize("game", ["casino", "uranium"])
def test_every_column_has_a_comment_and_a_run_keeps_its_sources(cli, game):
    run_json(cli, game, "--players", "greedy")
    assert (
        rows(
            "SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND "
            "comment IS NULL"
        )
        == []
    )
    kept = [content for (content,) in rows("SELECT content FROM sources")]
    assert len(kept) == 3
    assert any("def choose" in content for content in kept)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("casin", "Did you mean 'casino'?"),
        ("casino --set targt=5", "Unknown option 'targt'. Did you mean 'target'?"),
        ("casino --set refill=ful", "Did you mean full?"),
        ("casino --set seats=9", "Did you mean 4?"),
        ("casino --set target=2.5", "Option target cannot be '2.5'"),
        ("casino --set target=true", "Option target cannot be 'true'"),
        ("casino --set target=nan", "Option target cannot be"),
        ("casino --set upgrades=flase", "Did you mean false?"),
        ("casino --set target", "KEY=VALUE"),
        ("casino --set deck=crusty", "Did you mean 'crust'?"),
        ("casino --set count.Fee=3", "Did you mean 'count.Fe'?"),
        ("casino --set head_start=[100]", "not below the target"),
        ("casino --set oxidisers=[O,Xx]", "'Xx' is not an element"),
        ("casino --set table_cards=250", "the deal takes 262"),
        ("casino --vary cards_per_turn=1,ayn", "Did you mean any?"),
        ("casino --vary target=5:1", "is empty"),
        ("casino --set target=5 --vary target=1,2", "both set and varied"),
        ("casino --players gredy", "Did you mean 'greedy'?"),
        ("casino --players greedy,,random", "The players cannot be"),
        ("casino --players greedy,random,greedy --set seats=2", "too long for 2 seats"),
        ("casino --games 0", "games cannot be '0'"),
        ("casino --seed -1", "seed cannot be '-1'"),
        ("casino --threads 0", "threads cannot be '0'"),
        ("casino --log-moves some", "log_moves"),
        ("casino --precision trns=1", "Did you mean 'turns'?"),
        ("casino --precision 1% --seconds 3", "not both"),
        ("casino --threshold seat_bais=0.1", "Did you mean 'seat_bias'?"),
        ("casino --report nowhere/page.html", "there is no folder"),
        ("casino --db nowhere/a.duckdb", "there is no folder"),
        ("casino --name 12", "number"),
        ("missing.toml", "no such file"),
    ],
)
def test_wrong_input_is_named_and_nothing_is_written(cli, folder, arguments, message):
    result = cli("run", *arguments.split(), status=2)
    assert message in result.stderr
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert list(folder.iterdir()) == []


def test_flags_override_every_part_of_a_study(cli, folder):
    (folder / "study.toml").write_text("""
        game = "casino"
        players = "greedy"
        games = 5000
        seed = 3
        set = { target = 50, count.O = 60 }
        vary = { refill = ["full", "one"] }
        [[variants]]
        name = "plain"
        [[variants]]
        name = "long"
        set = { target = 70, hand_size = 4 }
        players = "random@999"
    """)
    arms = run_json(cli, "study.toml", "--set", "target=30", "--set", "refill=one")["arms"]
    assert [(a["variant"], a["games"], a["strategies"][0]) for a in arms] == [
        ("plain", 200, "greedy"),
        ("long", 200, "random"),
    ]
    assert [(a["rules"]["target"], a["rules"]["hand_size"], a["rules"]["count"]) for a in arms] == [
        (30, 6, {"O": 60}),
        (30, 4, {"O": 60}),
    ]
    assert rows("SELECT seed FROM runs") == [(3,)]


@pytest.mark.parametrize(
    "arguments",
    [
        (
            "run casino --set head_start=[0,3] --vary oxidisers=[O],[F,O] --players "
            "novice,random@60 --seed 4"
        ),
        "run casino --players greedy --players careful --seconds 0.3",
        "run uranium --players greedy --precision 10% --vary seats=2,3",
        "tournament casino greedy random --field --games 50 --set seats=3",
    ],
)
@pytest.mark.slow
def test_the_stored_command_repeats_the_run(cli, arguments):
    cli(*arguments.split(), "--no-report")
    ((command,),) = rows("SELECT command FROM runs")
    cli(*shlex.split(command)[1:], "--no-report", "--threads", 1)
    first, second = (assay.load(run).games.drop("run") for run in (1, 2))
    assert first.equals(second)


def test_a_precision_is_met_at_a_doubling_count(cli):
    (arm,) = json.loads(
        cli(
            "run", "casino", "--players=greedy", "--precision", "turns=0.1", "--json", "--no-report"
        ).stdout
    )["arms"]
    assert arm["games"] in {256 * 2**n for n in range(1, 10)}
    assert 0.05 < arm["metrics"]["turns"]["high"] - arm["metrics"]["turns"]["mean"] <= 0.1
    capped = cli(
        "run",
        "casino",
        "--players=greedy",
        "--precision",
        "turns=0.001",
        "--games",
        700,
        "--no-report",
    )
    assert "limit on games" in capped.stderr
    assert rows("SELECT count(*) FROM games WHERE run = 2") == [(700,)]


def test_totals_alone_give_the_same_figures(cli):
    arguments = ("casino", "--vary", "cards_per_turn=1,any", "--players", "greedy,random")
    whole, totals = run_json(cli, *arguments), run_json(cli, *arguments, "--totals-only")
    assert whole | {"run": 2} == totals
    assert assay.load(1).verdict == assay.load(2).verdict
    assert rows("SELECT DISTINCT run FROM games") == [(1,)]


@pytest.mark.slow
def test_equal_lengths_are_found_by_a_pilot(cli, folder):
    flags = ("--games", 2000, "--players", "greedy", "--no-advise")
    arms = run_json(cli, REPORTS / "cards-per-turn.toml", *flags)["arms"]
    one, any_ = (arm for arm in arms if arm["variant"] == "equally long games")
    assert (one["rules"]["target"], any_["rules"]["target"]) == (100, 160)
    assert any_["metrics"]["turns"]["mean"] == pytest.approx(
        one["metrics"]["turns"]["mean"], rel=0.03
    )


@pytest.mark.parametrize("study", [p.name for p in REPORTS.glob("*.toml") if "tune" not in p.name])
def test_the_bundled_studies_are_valid(study):
    assert len(plan_study(open_study(REPORTS / study)).arms) > 1


def test_one_game_gives_null_and_never_nan(cli):
    printed = cli(
        "run", "casino", "--players", "greedy", "--vary", "target=1,2", "--games", 1, "--json"
    ).stdout
    assert "NaN" not in printed
    assert json.loads(printed)["arms"][0]["metrics"]["turns"]["low"] is None
    assert "too few" in cli("report").stdout


def test_sql_prints_three_formats_and_runs_lists(cli):
    run_json(cli, "casino", "--players", "greedy", "--name", "first")
    query = (
        "SELECT game, scores, 0.5 AS half, 'nan'::DOUBLE AS odd FROM games ORDER BY game LIMIT 2"
    )
    records = json.loads(cli("sql", query, "--format", "json").stdout)
    assert [(r["game"], len(r["scores"]), r["half"], r["odd"]) for r in records] == [
        (0, 2, 0.5, None),
        (1, 2, 0.5, None),
    ]
    assert cli("sql", query, "--format", "csv").stdout.splitlines()[0] == "game,scores,half,odd"
    assert str(records[0]["scores"]) in cli("sql", query).stdout
    assert json.loads(cli("sql", "FROM games WHERE false", "--format", "json").stdout) == []
    assert "gams" in cli("sql", "FROM gams", status=2).stderr
    assert "first" in cli("runs").stdout
    assert "Did you mean 'first'?" in cli("report", "frist", status=2).stderr


def test_rules_and_strategies_are_listed(cli):
    assert "cards_per_turn" in cli("rules", "casino").stdout
    assert "simulations=" in cli("strategies").stdout
    assert "Did you mean 'uranium'?" in cli("rules", "uranim", status=2).stderr


def test_fitted_weights_are_a_strategy(cli):
    cli("fit", "casino", "--set", "cards_per_turn=2", "--effort", 0.02, "--output", "mine.toml")
    (arm,) = run_json(cli, "casino", "--set", "cards_per_turn=2", "--players", "mine.toml,random")[
        "arms"
    ]
    assert arm["strategy_wins"][0]["low"] > 0.8
    assert "new file name" in cli("fit", "casino", "--output", "mine.toml", status=2).stderr


def test_the_python_api_gives_frames_and_figures(folder):
    results = assay.run("casino", vary={"cards_per_turn": (1, "any")}, players="greedy", games=500)
    assert [path.name for path in folder.iterdir()] == ["assay.duckdb"]
    assert results.arms["cards_per_turn"].to_list() == ["1", "any"]
    by_arm = results.games.group_by("arm").agg(pl.mean("turns")).sort("arm")["turns"]
    assert results.metrics.filter(metric="turns")["mean"].to_list() == pytest.approx(
        by_arm.to_list()
    )
    assert results.differences.filter(metric="turns")["high"].item() < -5
    assert results.wins.filter(arm=0, of="seat")["mean"].sum() == pytest.approx(1)
    assert results.moves["game"].n_unique() == 500
    assert all(isinstance(figure, Figure) for figure in results.figures.values())
    assert results.figures["turns"].data[0].x == pytest.approx(by_arm.to_list(), rel=1e-4)
    duckdb.connect("assay.duckdb").close()
    with pytest.raises(assay.InputError, match="Did you mean 'games'"):
        assay.run("casino", gmes=5)


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_help_imports_no_heavy_library(folder):
    code = (
        "import sys, assay.cli; print({'numpy', 'duckdb', 'polars', 'pydantic', 'rich'} & "
        "{*sys.modules})"
    )
    assert python(code, folder).stdout == "set()\n"


def test_a_clashing_file_is_named(folder):
    (folder / "analysis.py").touch()
    assert "analysis.py hides Assay's own package" in python("import assay", folder).stderr
