"""A design through its versions: comparing, branching, restoring, and commands that stay true."""

import json
import shlex
from pathlib import Path

import duckdb
import openpyxl
import pytest

import assay
from tests.helpers.house_rules import EXAMPLES as RULES
from tests.helpers.own_games import toy
from tests.helpers.processes import query, results_of
from tests.helpers.strategies import EXAMPLES

pytestmark = pytest.mark.slow

DRAFT = {"O": (60, 1), "H": (24, 2), "Na": (12, 5), "Ca": (12, 5), "Cl": (8, 7), "Ne": (9, 9)}
DECK = "карты.xlsx#Колода"


def save(cards):
    book = openpyxl.Workbook()
    book.active.title = "Колода"
    book.active.append(["Элемент", "Цвет", "Количество", "Очки"])
    for symbol, (count, value) in cards.items():
        book.active.append([symbol, "красный", count, value])
    book.save("карты.xlsx")


@pytest.fixture
def drafts(cli):
    """Three drafts of one workbook: with a dead card, without it, and with a card far too dear."""
    mended = {card: numbers for card, numbers in DRAFT.items() if card != "Ne"}
    for cards in (DRAFT, mended, mended | {"Cl": (8, 70)}):
        save(cards)
        cli(
            "run",
            "casino",
            "--players=greedy",
            "--set",
            f"deck={DECK}",
            "--games",
            4000,
            "--log-moves",
            5,
            "--no-report",
        )


def command_of(run):
    return shlex.split(query(f"SELECT command FROM runs WHERE run = {run}")[0][0])[1:]


@pytest.mark.usefixtures("drafts")
def test_compare_names_the_cards_that_changed_and_what_that_did(cli):
    told = json.loads(cli("compare", 1, 2, 3, "--json").stdout)
    _, second, third = told["versions"]
    assert (second["changes"], third["changes"]) == (
        ["gone from the deck: Ne"],
        ["Cl: value 7 → 70"],
    )
    assert {f["id"]: f["result"] for f in second["findings"]}["dead_cards"] == "fixed"
    assert {f["id"]: f["result"] for f in third["findings"]}["overpaid_substances"] == "new"
    assert "dead_cards" not in [finding["id"] for finding in told["findings"]]
    printed = " ".join(cli("compare", 1, 2).stdout.split())
    assert printed.startswith(
        "What changed: gone from the deck: Ne Against run 1, run 2 fixes “dead cards”"
    )
    assert assay.runs(detailed=True)["changes"].to_list()[1:] == [
        second["changes"][0],
        third["changes"][0],
    ]
    assert assay.runs(detailed=True)["turns"][2] == assay.load(3).arms["turns"][0]


@pytest.mark.usefixtures("drafts")
def test_restore_gives_the_first_draft_back_whole(cli):
    cli("restore", 1, "first")
    sheet = openpyxl.load_workbook("first/карты.xlsx")["Колода"]
    assert next(sheet.values) == ("Элемент", "Цвет", "Количество", "Очки")
    cli("run", "first/study.toml", "--no-report")
    assert results_of(4) == results_of(1) != results_of(3)
    assert "is there already" in cli("restore", 3, "first", status=2).stderr
    assert openpyxl.load_workbook("first/карты.xlsx")["Колода"].max_row == 7


@pytest.mark.usefixtures("drafts")
def test_a_printed_command_plays_its_own_games_after_the_file_is_edited(cli):
    assert len({tuple(command_of(run)) for run in (1, 2, 3)}) == 3
    assert "those that run 1 stored" in cli(*command_of(1), "--no-report").stderr
    assert results_of(4) == results_of(1)
    cli(*command_of(3), "--db", "other.duckdb", "--no-report")
    refusal = cli(*command_of(1), "--db", "other.duckdb", status=2).stderr
    assert "A file has changed" in refusal
    page = assay.load(2).report().read_text(encoding="utf-8")
    assert "<code>assay run --from 2</code>" in page


@pytest.mark.usefixtures("drafts")
def test_a_branch_needs_no_file_unless_it_names_one(cli):
    cli("run", "--from", 1, "--set", f"deck={DECK}", "--no-report")
    assert results_of(4) == results_of(3)
    Path("карты.xlsx").unlink()
    cli("run", "--from", 1, "--no-report")
    assert results_of(5) == results_of(1)
    branch = assay.run(from_run=1, set={"count.Ne": 0}, players="greedy,random,greedy", games=30)
    assert branch.to_dict()["arms"][0]["rules"]["seats"] == 3
    assay.delete(1)
    cli(*command_of(branch.run), "--no-report")
    assert results_of(7) == results_of(6)
    assert assay.restore(7, "branch")[1].name == "карты.xlsx"


def test_runs_of_unlike_sizes_are_compared_in_the_arms_that_they_share(cli):
    def play(players="greedy", **flags):
        return assay.run("casino", players=players, games=40, log_moves=0, **flags)

    grid = play(vary={"cards_per_turn": [1, "any"], "hand_size": [4, 6]})
    single = play(set={"cards_per_turn": "any", "count.Al": 6})
    told = assay.compare(1, 2).to_dict()
    assert [arm["metrics"]["turns"] for arm in told["arms"]] == [
        each.to_dict()["arms"][-1]["metrics"]["turns"] for each in (grid, single)
    ]
    assert told["versions"][1]["changes"] == ["Al: count 24 → 6"]
    assert "leaves out 3 arms of run 1" in assay.compare(2, 1).verdict

    play(vary={"hand_size": [6, 5, 4]})
    rules = [arm["rules"] for arm in assay.compare(1, 3).to_dict()["arms"]]
    assert [(each["cards_per_turn"], each["hand_size"]) for each in rules] == [(1, 4), (1, 6)] * 2

    play(set={"hand_size": 9})
    assert "share no arm" in cli("compare", 1, 4, status=2).stderr


def test_runs_with_other_numbers_of_seats_go_by_their_names(folder):
    for name, seats in (("two", 2), ("four", 4)):
        assay.run(
            "casino", set={"seats": seats}, players="greedy", games=500, name=name, log_moves=0
        )
    verdict = assay.compare("two", "four").verdict
    assert "From two to four: seats: 2 → 4." in verdict
    assert "- Dead cards: with four, Al (" in verdict


SCHOOL = EXAMPLES.parent / "casino/substances-school.csv"
RUNS = {
    "grid": "run casino --vary count.O=40,60 --vary deck=sqrt,crust "
    "--players greedy,random@40 --players greedy",
    "seats": "run uranium --players greedy,random --players greedy,greedy,random --set protons.7=3",
    "files": f"run casino --players {EXAMPLES}/casino_wary.py,{EXAMPLES}/casino_weights.toml",
    "rules": f"run casino --vary house_rules=none,{RULES['sweep']} --set sweep.bonus=9 "
    "--players greedy",
    "list": f"run casino --players novice[list={SCHOOL}],greedy",
    "tournament": "tournament casino random greedy novice@20 --set seats=3 --field",
    "robustness": "robustness uranium --vary hand_size=3,4 --players greedy",
    "own": "run toy.py --set cell.High.rank=9 --vary size=2,3 --players greedy",
}


@pytest.mark.parametrize("kind", RUNS)
def test_any_run_is_played_again_by_from_and_by_its_restored_study(cli, kind):
    toy()
    cli(
        *RUNS[kind].split(),
        "--games",
        6 if kind == "robustness" else 60,
        "--seed",
        5,
        "--no-report",
    )
    cli("run", "--from", 1, "--no-report")
    cli("run", assay.restore(1, "again")[0], "--no-report")
    for command in (command_of(1), command_of(2)):
        cli(*command, "--no-report")
    assert results_of(1) == results_of(2) == results_of(3) == results_of(4) == results_of(5)


def test_named_drafts_are_ranked(folder):
    (folder / "study.toml").write_text("""
        game = "casino"
        players = "greedy"
        games = 20_000
        variants = [
            { name = "as it is", set.head_start = [20, 0] },
            { name = "worse", set.head_start = [60, 0] },
            { name = "mended" },
            { name = "much the same", set.head_start = [21, 0] },
        ]
    """)
    results = assay.run("study.toml", log_moves=0)
    assert results._review.headline.startswith("Against as it is, mended fixes “seat bias”")
    assert "surely change: mended; as it is and much the same (tied); worse." in results.verdict


def test_stored_code_and_names_get_no_trust_from_a_branch(cli, folder):
    Path("evil.py").write_text("open('ran', 'w')\ndef choose(view, moves, params, rng): return 0")
    cli(
        "run", "casino", "--players=greedy", "--vary", "deck=sqrt,flat", "--games", 4, "--no-report"
    )
    with duckdb.connect("assay.duckdb") as file:
        file.execute(
            """UPDATE arms SET players = replace(players, 'e": "greedy', 'e": "evil.py')"""
        )
    cli("run", "--from", 1, "--no-report")
    with duckdb.connect("assay.duckdb") as file:
        file.execute("""UPDATE arms SET varied = '{"house_rules": "evil.py"}' WHERE run = 1""")
    assert "damaged" in cli("run", "--from", 1, status=2).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("run", "Name a game or a study"),
        ("run casino --from 1", "or else a stored run"),
        ("run --from 9", "9"),
        ("run --from 1 --set count.Xx=1", "count.Xx"),
        ("run casino --set price.FeSl=1", "Unknown substance"),
        ("restore 1 assay.duckdb/x", "Cannot write"),
    ],
)
def test_wrong_input_is_named(cli, arguments, says):
    cli("run", "casino", "--players", "greedy", "--games", 2, "--no-report")
    assert says in cli(*arguments.split(), status=2).stderr
    assert assay.runs().height == 1


def test_one_substance_can_be_priced_or_struck(folder):
    settings = {"price.SiO": 30, "without": ["FeSi"]}
    results = assay.run("casino", set=settings, players="greedy", games=200, log_moves="all")
    captures = results.moves.filter(move="capture")
    assert set(captures.filter(subject="SiO")["points"]) == {31}
    assert "FeSi" not in captures["subject"]
    by_source = results.sql("SELECT sum(total) FROM totals WHERE counter = 'point_sources'").item()
    assert by_source == results.sql("SELECT sum(list_sum(scores)) FROM games").item()
