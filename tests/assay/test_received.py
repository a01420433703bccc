"""A database from someone else reads and writes no other file, and runs no code."""

import json
import os
import shutil
from pathlib import Path

import duckdb
import pytest

import assay

pytestmark = pytest.mark.slow

SECRET = "the combination is 1234"
COMMANDS = [
    *("runs", "report", "report --json", "compare 1 1", "replay", "replay --game 3", "export"),
    *("resume --games 6", "name 1 mine", "run casino --players greedy --games 2", "delete 1 -y"),
]
REACHES = {
    "reads": "read_text('{folder}/private.txt')",
    "writes a profile": "enable_profiling(format := 'json', save_location := '{folder}/mine.json')",
    "writes a log": "enable_logging(storage := 'file', storage_path := '{folder}/mine.csv')",
}
# Its top level leaves a trace.
PLUG_IN = "open('ran', 'w').close()\ndef choose(view, moves, params, rng):\n    return 0\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("received") / "assay.duckdb"
    assay.run("casino", players="greedy", games=4, log_moves=2, db=path)
    return path


@pytest.fixture
def change(original, folder):
    shutil.copy(original, "assay.duckdb")

    def run(sql):
        with duckdb.connect("assay.duckdb") as connection:
            connection.execute(sql)

    return run


@pytest.mark.parametrize(
    "disguise",
    [
        "ALTER TABLE runs RENAME TO r; CREATE VIEW runs AS SELECT r.* FROM r, {reach}",
        "CREATE OR REPLACE VIEW game_rows AS SELECT w.* FROM wide_game_rows AS w, {reach}",
        "CREATE VIEW extra AS SELECT 1 AS run, * FROM {reach}",
        "CREATE MACRO max(x) AS (SELECT count(*)::INTEGER + 2 FROM {reach})",
    ],
    ids=["a table", "our view", "a further view", "a function"],
)
@pytest.mark.parametrize(
    "reach",
    [pytest.param(sql, id=name) for name, sql in REACHES.items()],
)
def test_no_command_touches_another_file(cli, folder, change, disguise, reach):
    own = {"private.txt": SECRET, "mine.json": "mine", "mine.csv": "mine"}
    for name, text in own.items():
        Path(name).write_text(text)
    change(disguise.format(reach=reach.format(folder=folder.as_posix())))
    for name, text in own.items():
        Path(name).write_text(text)  # creating the view has run it

    queries = [["sql", f"FROM {name}"] for name in ("runs", "games", "extra")]
    results = [cli(*words, status=None) for words in [*queries, *map(str.split, COMMANDS)]]
    assert any(result.exit_code == 2 for result in results[len(queries) :])
    assert not any(SECRET in result.output for result in results)
    assert {name: Path(name).read_text() for name in own} == own
    made = [path for path in folder.rglob("*") if path.is_file() and path.name not in own]
    assert not any(SECRET.encode() in path.read_bytes() for path in made)


def test_a_designers_query_reads_the_files_that_it_names(change):
    Path("notes").mkdir()
    for name in ("a", "b"):
        Path(f"notes/{name}.csv").write_text(f"run,note\n1,{name}\n")
    joined = "SELECT note FROM runs JOIN '{}' USING (run) ORDER BY note"
    assert assay.sql(joined.format("notes/a.csv"))["note"].to_list() == ["a"]
    assert assay.sql(joined.format("notes/*.csv"))["note"].to_list() == ["a", "b"]
    change("CREATE VIEW theirs AS FROM 'notes/b.csv'")
    with pytest.raises(assay.InputError, match="only the files that it names"):
        assay.sql("FROM theirs, 'notes/a.csv'")


@pytest.mark.parametrize("path", ["bot.py", "./bot.py", "{folder}/../{name}/bot.py", "{link}"])
def test_stored_code_runs_unasked_only_from_its_real_path(cli, folder, path):
    Path("bot.py").write_text(PLUG_IN + f"# {folder}")
    assay.run("casino", players="bot.py", games=2, log_moves=0)
    shown = cli("replay").stdout
    if path == "{link}":
        if os.name == "nt":
            pytest.skip("links need a privilege")
        Path("here").symlink_to(folder)
    path = path.format(folder=folder, name=folder.name, link=folder / "here/bot.py")
    with duckdb.connect("assay.duckdb") as connection:
        ((players,),) = connection.execute("SELECT players FROM arms").fetchall()
        moved = [player | {"path": path} for player in json.loads(players)]
        connection.execute("UPDATE arms SET players = ?", [json.dumps(moved)])
    Path("ran").unlink()
    for command in ("replay", "resume --games 4"):
        assert "--trust-source" in cli(*command.split(), status=2).stderr
    cli("report")
    assert not Path("ran").exists()
    assert cli("replay", "--trust-source").stdout == shown


@pytest.mark.parametrize(
    "damage",
    [
        """UPDATE sources SET content = replace(content, '"count": 24', '"count": -24')""",
        r"UPDATE sources SET content = regexp_replace(content, '(count.: )\d+', '\10', 'g')",
        "UPDATE arms SET rules = json_merge_patch(rules, '{\"seats\": 7}')",
        "UPDATE arms SET rules = json_merge_patch(rules, '{\"hand_size\": 9999}')",
        "UPDATE arms SET players = '[1]'",
        "DELETE FROM sources",
    ],
)
def test_nonsense_never_reaches_the_compiled_rules(cli, change, damage):
    change(damage)
    for command in ("replay --game 3", "resume --games 6"):
        assert "damaged" in cli(*command.split(), status=2).stderr
