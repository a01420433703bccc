"""All that a designer stored with the release that `make.py` names stays usable."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import assay
from tests.helpers.lab import lab
from tests.helpers.processes import query, results_of

ARCHIVE = Path(__file__).with_name("designer.tar.xz")
with tarfile.open(ARCHIVE) as packed:
    EXPECTED = json.load(packed.extractfile("expected.json"))

WAGER, FOUR, OWN_FILES, RECORDED, PERSON, URANIUM, FROM_THE_LAB = range(1, 8)


def compiling(run):
    """A run whose game or players take seconds to compile."""
    return pytest.param(run, marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ARCHIVE) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(autouse=True)
def _designers_folder(unpacked, tmp_path_factory, monkeypatch):
    """A fresh copy, always at the same path, so that its code is compiled once."""
    folder = tmp_path_factory.getbasetemp() / "designer"
    shutil.rmtree(folder, ignore_errors=True)
    monkeypatch.chdir(shutil.copytree(unpacked, folder))


def as_json(value):
    return json.loads(json.dumps(value))


def without_additions(found, expected):
    """`found`, less the keys that later releases have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: without_additions(found[key], item) for key, item in expected.items()}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(without_additions, found, expected))
    return pytest.approx(found) if isinstance(found, float) else found


def released_rows(run):
    """A run's rows, without the four columns that `games` has gained since."""
    rows = as_json(results_of(run))
    return rows | {"games": [row[:-4] for row in rows["games"]]}


def assert_same_rows(run, expected):
    rows = released_rows(run)
    assert rows["games"] == expected["games"]
    assert rows["moves"] == expected["moves"]
    counters = {counter for _, counter, *_ in expected["totals"]}
    assert [row[:-1] for row in rows["totals"] if row[1] in counters] == expected["totals"]


def test_is_small():
    assert ARCHIVE.stat().st_size < 300_000


@pytest.mark.parametrize("run", range(1, 8))
def test_a_run_gives_the_same_figures(run):
    expected, found = EXPECTED["reports"][str(run)], as_json(assay.load(run).to_dict())
    assert found["status"] == expected["status"]
    assert without_additions(found["arms"], expected["arms"]) == expected["arms"]


@pytest.mark.parametrize(
    ("run", "title"),
    [(WAGER, "Wager"), (OWN_FILES, "Chemical Casino"), (RECORDED, "Wager"), (URANIUM, "Uranium")],
)
@pytest.mark.slow
def test_a_run_has_its_report(run, title):
    assert title in assay.load(run).report("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "run", [FOUR, URANIUM, *map(compiling, (WAGER, OWN_FILES, PERSON, FROM_THE_LAB))]
)
def test_a_game_replays_with_the_same_moves(run):
    expected = EXPECTED["replays"][str(run)]
    found = as_json(assay.replay(run, game=expected["game"], trust_source=True))
    assert without_additions(found, expected) == expected


@pytest.mark.parametrize("run", [FOUR, *map(compiling, (URANIUM, WAGER, OWN_FILES))])
def test_a_run_resumes_to_the_same_rows(run):
    """Wager's players were shown its counter, and go on as they began."""
    assert query(f"SELECT status FROM runs WHERE run = {run}") == [("incomplete",)]
    assay.resume(run, trust_source=True)
    assert_same_rows(run, EXPECTED["resumed"][str(run)])


@pytest.mark.parametrize(
    ("run", "names"),
    [
        (WAGER, {"wager.py", "wager.xlsx", "wager.json"}),
        (OWN_FILES, {"deck.xlsx", "bonus.py", "bot.py"}),
    ],
)
def test_files_are_restored_whole_with_both_sheets_of_a_workbook(run, names):
    assay.restore(run, "restored")
    for name in names:
        assert Path("restored", name).read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize("run", [WAGER, OWN_FILES, FROM_THE_LAB])
def test_an_export_has_no_path_to_a_game_a_sheet_or_a_player(run):
    files = assay.export(run, format="csv")
    exported = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "…/" in exported
    assert "/tmp" not in exported
    assert "designer/" not in exported


def test_a_player_file_plays_the_same_games():
    """Both of the stored run's players had the file's weights, and each deal was played twice."""
    played = assay.run("casino", set={"hand_size": 4}, players="four.json", games=20, seed=1)
    stored = EXPECTED["resumed"][str(FOUR)]["games"][::2]
    assert [row[2:] for row in released_rows(played.run)["games"]] == [r[2:] for r in stored]


@pytest.mark.slow
def test_a_player_file_of_a_one_file_game_plays():
    played = assay.run("wager.py", players="wager.json,random", games=40)
    assert played.games.height == 40


@pytest.mark.slow
def test_the_lab_opens_with_its_edits_its_pin_and_its_undo():
    def means(state):
        return {metric["name"]: metric["mean"] for metric in state["figures"]["metrics"]}

    with lab() as page:
        state = page.final()
        assert state["pinned_run"] == FROM_THE_LAB
        assert state["design"]["players"] == "greedy"
        assert without_additions(means(state), means(EXPECTED["lab"])) == means(EXPECTED["lab"])
        page.ask("step", back=True)
        assert means(page.final())["turns"] == 5


@pytest.mark.parametrize("search", ["finished", "unfinished"])
@pytest.mark.slow
def test_a_search_goes_on_to_the_same_design(search):
    journal = Path(search, "trials.jsonl")
    before = journal.read_bytes()
    tuned = assay.tune("goals.toml", output=search).to_dict()
    for key in ("settings", "designs_tried"):
        assert tuned[key] == EXPECTED["tuned"][key]
    assert journal.read_bytes().startswith(before)


def test_the_check_of_a_finished_search_opens():
    arms = assay.load(db="finished/assay.duckdb").to_dict()["arms"]
    assert {arm["metrics"]["turns"]["mean"] for arm in arms} == {4, 5}
