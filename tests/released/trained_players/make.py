"""Makes `designer.tar.xz`: a designer's folder, with everything that release 2d04b5d stores.

That release ran this, in an empty /tmp/designer. Do not run it with a later one, which must open
the folder as it is. `expected.json`, in the archive, holds what the release itself then gave when
it reported, replayed and resumed.
"""

import json
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import openpyxl

import assay
from analysis.store.database import Database
from analysis.store.reader import read_run
from analysis.store.writer import revise_plan
from tests.helpers.lab import lab
from tests.helpers.processes import python, results_of

ARCHIVE = Path(__file__).with_name("designer.tar.xz")
GAMES = 20
INCOMPLETE = (1, 2, 3, 6)

# The counter gives the face-down card away, and this release showed counters to trained players.
WAGER = '''"""A card is dealt face down. Call it high or low, and score its value if right."""

from assay.kit import Cards, Game, Move, Number, Pile, counter, option


class Wager(Game, seats=(2, 3)):
    calls = option(4, 2, 6, "How many cards are called.")
    cards = Cards("wager.xlsx", name=str, value=int)

    deck = Pile(cards)
    face_down = Pile(cards)
    shown = Pile(cards, public=True)

    highs = counter("High cards that were dealt.")
    highs_shown = Number()

    HIGH = Move("calls high")
    LOW = Move("calls low")

    def set_up(game):
        game.deal_one()

    def moves(game):
        game.offer(game.HIGH)
        game.offer(game.LOW)

    def play(game, move):
        value = game.cards.value[game.face_down.deal(game.shown)]
        if value > 2:
            game.highs_shown += 1
        if (value > 2) == (move.kind == game.HIGH):
            game.scores[game.seat] += value
        if len(game.shown) == game.calls:
            game.end()
        else:
            game.deal_one()
            game.next_turn()

    def deal_one(game):
        if game.cards.value[game.deck.deal(game.face_down)] > 2:
            game.highs += 1
'''
RULE = '''"""A capture earns a bonus."""

PARAMS = {"bonus": 2}


def points(view, move, params):
    if move.is_capture:
        return params["bonus"]
    return 0
'''
BOT = '''"""Makes any move that scores."""


def choose(view, moves, params, rng):
    return rng.integers(moves.scoring) if moves.scoring else 0
'''
GOALS = """game = "wager.py"
players = "trained[effort=0.1],random"
trials = 12
games = 100
check_games = 100
stronger_games = 100
fit_effort = 0.1
goals.turns = { min = 4.5, max = 5.5 }
change.calls = "2:6"
"""
FILES = {
    "wager.py": WAGER,
    "bonus.py": RULE,
    "bot.py": BOT,
    "scores.csv": "Player 1,Player 2,Score 1,Score 2\nA,B,5,3\nB,A,0,4\nA,B,7,2\n",
    "goals.toml": GOALS,
}
WORKBOOKS = {
    "wager.xlsx": [
        ("name", "value", "count"),
        *(("One", 1, 3), ("Two", 2, 3), ("Three", 3, 3), ("Four", 4, 3)),
    ],
    "deck.xlsx": [
        ("element", "count", "value"),
        *(("H", 30, 1), ("O", 50, 1), ("C", 12, 3), ("Na", 12, 4), ("Cl", 12, 4), ("S", 10, 5)),
    ],
}


def write_files() -> None:
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    for name, rows in WORKBOOKS.items():
        book = openpyxl.Workbook()
        book.active.title = "Deck"
        for row in rows:
            book.active.append(row)
        book.create_sheet("Notes").append(["Ask the printer about linen finish."])
        book.save(name)


def play_runs() -> None:
    assay.train("wager.py", effort=0.3, output="wager.json", threads=1)
    assay.train("casino", set={"hand_size": 4}, effort=0.02, output="four.json", threads=1)
    shared = {"games": GAMES, "log_moves": 2 * GAMES, "seed": 1, "threads": 1}
    wager = [["trained[effort=0.3]"], ["wager.json", "random"]]
    assay.run("wager.py", players=wager, name="wager", **shared)
    casino = {"hand_size": 4}
    assay.run("casino", set=casino, players="four.json,trained[effort=0.02]", name="four", **shared)
    own = {"deck": "deck.xlsx", "house_rules": "bonus.py"}
    assay.run("casino", set=own, players="bot.py,greedy", name="own files", **shared)
    assay.record("scores.csv", like="wager.py", name="recorded")
    person = ("play", "wager.py", "--players", "wager.json,me", "--seed", 1)
    with python("-m", "assay", *person) as game:
        game.communicate("high\nlow\n")
    assay.name(5, "person")
    assay.run("uranium", players="trained,greedy", name="uranium", **shared)


def leave_incomplete(run: int) -> None:
    with Database("assay.duckdb").writing() as connection:
        plan = read_run(connection, run).plan
        command = plan.command.replace(f"--games {GAMES}", f"--games {2 * GAMES}")
        deals = [2 * deals for deals in plan.deals]
        revise_plan(connection, run, replace(plan, deals=deals, command=command))


def edit_in_the_lab() -> dict:
    with lab("wager.py", "--threads", 1) as page:
        page.ask("edit", key="@games", text="100")
        page.ask("edit", key="calls", text="5")
        page.ask("pin", run=page.ask("keep", name="from the lab")["run"])
        page.ask("edit", key="cell.Four.count", text="5")
        page.ask("edit", key="calls", text="6")
        return page.final()


def tune() -> dict:
    tuned = assay.tune("goals.toml", output="finished", threads=1)
    for page in Path("finished").glob("*.html"):  # large, and written again by the next search
        page.unlink()
    with patch("assay.search.tuning.search.Search._final", side_effect=KeyboardInterrupt):
        try:
            assay.tune("goals.toml", output="unfinished", threads=1)
        except KeyboardInterrupt:
            return tuned.to_dict()
    raise AssertionError("The search was not interrupted.")


def what_the_release_gives() -> dict:
    runs = range(1, 8)
    reports = {run: assay.load(run).to_dict() for run in runs}
    replays = {run: assay.replay(run, game=0 if run == 5 else 7) for run in runs if run != 4}
    shutil.copy("assay.duckdb", "resumed.duckdb")
    for run in INCOMPLETE:
        assay.resume(run, db="resumed.duckdb", threads=1)
    rows = {run: results_of(run, "resumed.duckdb") for run in INCOMPLETE}
    for tables in rows.values():
        tables["totals"] = [row[:-1] for row in tables["totals"]]  # without the buckets
    Path("resumed.duckdb").unlink()
    return {"reports": reports, "replays": replays, "resumed": rows}


def pack() -> None:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        if member.name.endswith((".html", "__pycache__")):
            return None
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(ARCHIVE, "w:xz", preset=9) as archive:
        for path in sorted(Path().iterdir()):
            archive.add(path, filter=without_owner)


if __name__ == "__main__":
    write_files()
    play_runs()
    for number in INCOMPLETE:
        leave_incomplete(number)
    expected = {"lab": edit_in_the_lab(), "tuned": tune(), **what_the_release_gives()}
    Path("expected.json").write_text(json.dumps(expected), encoding="utf-8")
    pack()
