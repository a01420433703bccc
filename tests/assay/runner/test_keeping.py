"""Naming, deleting, exporting and querying runs."""

import csv
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import assay
from assay import api
from tests.helpers.processes import query, results_of

AWKWARD = ["Robert'); DROP TABLE runs;--", '[red]"x"[/blue] :smile:', "=SUM(A1)", "Колода №2"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "assay.duckdb"
    api.run("casino", players="greedy", games=20, log_moves=2, db=path)
    api.run("uranium", players="greedy", games=10, log_moves=2, db=path)
    return path


@pytest.fixture(autouse=True)
def database(original, folder):
    return Path(shutil.copy(original, folder))


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_a_name_stays_text_everywhere(cli, name):
    assert name in cli("name", 1, name).stdout
    assert name in cli("runs").stdout
    assert json.loads(cli("sql", "FROM runs", "--format", "json").stdout)[0]["name"] == name
    cli("export", name, "--table", "runs", "--output", "runs.csv")
    cli("export", name, "--table", "runs", "--output", "runs.parquet")
    assert read_csv("runs.csv")[0]["name"] == "'" * name.startswith("=") + name
    assert pl.read_parquet("runs.parquet")["name"].to_list() == [name]
    assert name in cli("delete", name, input="y\n").stderr
    assert query("SELECT run FROM runs") == [(2,)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("first", "already named"), (" ", "empty"), ("7", "number"), ("a\x1b[2Jb", "printable")],
)
def test_refuses_a_name_that_would_not_find_the_run(cli, name, cause):
    cli("name", 1, "first")
    assert cause in cli("name", 2, name, status=2).stderr
    assert cause in cli("run", "casino", "--games", 1, "--name", name, status=2).stderr
    assert query("SELECT name FROM runs ORDER BY run") == [("first",), (None,)]


def test_a_name_can_be_given_again_and_cleared(cli):
    cli("name", 1, "first")
    cli("name", "first", "first")
    cli("name", 1, status=2)
    cli("name", "first", "--clear")
    assert query("SELECT count(name) FROM runs") == [(0,)]


def test_deleting_leaves_nothing_of_a_run_and_all_of_the_others(cli):
    kept = results_of(1)
    cli("delete", 2, "--yes")
    by_run = "SELECT table_name FROM duckdb_columns() WHERE column_name = 'run'"
    left = [table for (table,) in query(by_run) if query(f"FROM {table} WHERE run = 2")]
    assert left == ["deleted_runs"]
    assert query("FROM sources WHERE content LIKE '%Hydrogen%period%'") == []
    assert results_of(1) == kept
    assert api.replay(1, game=19)["game"] == 19


def test_a_deleted_runs_number_is_not_given_out_again(cli):
    cli("delete", 2, "--yes")
    cli("delete", 1, "--yes")
    assert api.run("casino", players="greedy", games=1).run == 3


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_deletes_only_when_told_yes(cli, answer):
    assert "10 games of uranium" in cli("delete", 2, input=answer, status=1).stderr
    assert query("SELECT count(*) FROM runs") == [(2,)]


def test_exports_the_tables_of_one_run(cli):
    written = cli("export", 1).stdout.split()
    tables = {"runs", "arms", "games", "moves", "totals", "elements", "substances"}
    assert {Path(path).stem for path in written} == tables
    games = pl.read_parquet("assay-run-1/games.parquet")
    assert games.rows() == query(
        "SELECT * EXCLUDE (result, winning_team, teams, factions) FROM games WHERE run = 1 "
        "ORDER BY game"
    )
    cli("export", 1, "--output", "it's.csv")
    assert [json.loads(row["scores"]) for row in read_csv("it's.csv")] == games["scores"].to_list()


def test_an_export_changes_no_cell_that_has_no_path(cli):
    cli("export", 1)
    for table in ("runs", "arms"):
        exported = assay.sql(f"FROM 'assay-run-1/{table}.parquet'")
        assert exported.equals(assay.sql(f"FROM {table} WHERE run = 1"))


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_an_export_has_no_folders_but_those_that_tell_files_apart(cli, folder, form):
    home = folder / "O'Brien - private, 2.0"
    decks = [home / draft / "deck.csv" for draft in ("old", "new")]
    for deck in decks:
        deck.parent.mkdir(parents=True)
        deck.write_text("element,count,value\nH,30,1\nO,50,1\nC,12,3\n")
    study, paths = home / "study.toml", json.dumps(list(map(str, decks)))
    study.write_text(f'game = "casino"\ntitle = "Hit / miss / draw"\nvary.deck = {paths}')
    cli("run", study, "--players", "greedy", "--games", 2, "--no-report")
    files = assay.export(format=form)
    tables = {file.stem: getattr(pl, f"read_{form}")(file) for file in files}
    everything = str([table.rows() for table in tables.values()])
    assert [word for word in ("private", "Brien", folder.name) if word in everything] == []
    assert [json.loads(cell) for cell in tables["arms"]["varied"]] == [
        {"deck": "…/old/deck.csv"},
        {"deck": "…/new/deck.csv"},
    ]
    assert "…/study.toml" in tables["runs"]["command"][0]
    assert 'title = "Hit / miss / draw"' in tables["runs"]["study"][0]


def test_an_export_replaces_a_file_only_when_told_and_the_database_never(cli, database):
    Path("games.csv").write_text("mine")
    assert "--overwrite" in cli("export", "--output", "games.csv", status=2).stderr
    assert Path("games.csv").read_text() == "mine"
    cli("export", "--output", "games.csv", "--overwrite")
    assert len(read_csv("games.csv")) == 10

    before = database.read_bytes()
    Path("linked.parquet").hardlink_to(database)
    for output in ("assay.duckdb", "assay.duckdb.wal", "linked.parquet"):
        assert "database" in cli("export", "--output", output, "--overwrite", status=2).stderr
    assert database.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--table", "game"), "Did you mean 'games'?"),
        (("--format", "xlsx"), "Unknown format"),
        (("--format", "csv", "--output", "a.parquet"), "named as parquet"),
        (("--table", "runs", "--table", "arms", "--output", "a.csv"), "only one table"),
        (("--output", "missing/a.csv"), "no folder"),
    ],
)
def test_export_refuses(cli, flags, cause):
    assert cause in cli("export", *flags, status=2).stderr


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM runs",
        "SELECT 1; DROP TABLE runs",
        "COPY runs TO 'copy.csv'",
        "EXPLAIN ANALYZE COPY runs TO 'copy.csv'",
        "EXPLAIN (ANALYZE) COPY runs TO 'copy.csv'",
        "COPY (PIVOT games ON winner) TO 'copy.csv'",
        "ATTACH 'other.duckdb'",
        "EXPORT DATABASE 'dump'",
        "",
    ],
)
def test_sql_only_reads(cli, folder, database, statement):
    before = database.read_bytes()
    cli("sql", statement, status=2)
    assert list(folder.iterdir()) == [database]
    assert database.read_bytes() == before


@pytest.mark.parametrize(
    "statement",
    [
        "EXPLAIN FROM games",
        "DESCRIBE games",
        "SHOW TABLES",
        "SUMMARIZE games;",
        "PIVOT games ON winner USING count(*) GROUP BY run",
    ],
)
def test_sql_takes_every_kind_of_query(cli, statement):
    assert cli("sql", statement).stdout.strip()


def test_every_column_has_a_comment():
    columns = query("SELECT column_name, comment FROM duckdb_columns() WHERE NOT internal")
    assert len(columns) > 100
    assert [name for name, comment in columns if not comment] == []
