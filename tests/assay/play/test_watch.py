"""The games that a report embeds, and the pages that step through games."""

import json
import re
import shlex
import shutil
from statistics import median

import duckdb
import pytest

import assay
from analysis.store.database import Database
from assay.play.examples import MOST_MOVES_SHOWN
from assay.play.replays import Replay, find_replays
from sim.games.casino.formulas import with_subscripts
from tests.helpers.games import just_dealt

pytestmark = pytest.mark.slow

LOGGED = 24
EXAMPLE = re.compile(
    r'<article class="replay.*?aria-label="(.*?)">.*?<code>(.*?)</code>', re.DOTALL
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """Run 1 is of Casino in two variants, and run 2 of Uranium."""
    path = tmp_path_factory.mktemp("watch") / "assay.duckdb"
    settings = {"substances": "school", "upgrade_steals": True, "target": 60}
    vary = {"cards_per_turn": [1, "any"]}
    assay.run(
        "casino", set=settings, vary=vary, players="greedy", games=200, log_moves=LOGGED, db=path
    )
    assay.run("uranium", set={"seats": 3}, players="greedy", games=20, db=path)
    return path


def examples_in(report):
    """Each embedded game's title, arm and number, as its command gives them."""
    for title, command in EXAMPLE.findall(report.read_text("utf-8")):
        words = shlex.split(command)
        yield title.lower(), *(int(words[words.index(flag) + 1]) for flag in ("--arm", "--game"))


def measure(record):
    twin, winner, deficit = just_dealt(record), record["winner"], 0
    for move in record["moves"]:
        twin.play(move)
        deficit = max(deficit, max(twin.scores) - twin.scores[winner])
    second, first = sorted(twin.scores)[-2:]
    return {"longest": twin.turn, "lopsided": first - second, "comeback": deficit}


def test_the_examples_are_what_their_titles_say(db, folder):
    report = assay.load(1, db=db).report("report.html")
    assert f"first {LOGGED} games with stored moves of each variant" in report.read_text("utf-8")
    for arm in (0, 1):
        replays = find_replays(Database(db), 1, arm, range(LOGGED), False)
        games = list(map(measure, map(Replay.as_record, replays)))
        chosen = {
            title: games[game] for title, its_arm, game in examples_in(report) if its_arm == arm
        }
        for kind in ("longest", "lopsided", "comeback"):
            (example,) = (game for title, game in chosen.items() if kind in title)
            assert example[kind] == max(game[kind] for game in games)
        (typical,) = (game for title, game in chosen.items() if "typical" in title)
        for kind in ("longest", "lopsided"):
            gaps = sorted(abs(game[kind] - median(g[kind] for g in games)) for game in games)
            assert abs(typical[kind] - median(g[kind] for g in games)) <= gaps[LOGGED // 3]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("DELETE FROM moves", "the run has no stored moves"),
        ("UPDATE arms SET rules_version = 0", "version 0 of the casino engine"),
        ("UPDATE moves SET choice = 999", "does not come out as run 1 stored it"),
    ],
)
def test_a_report_without_games_to_show_says_why_in_one_line(db, folder, change, reason):
    shutil.copy(db, "assay.duckdb")
    with duckdb.connect("assay.duckdb") as connection:
        connection.execute(change)
    page = assay.load(1).report("report.html").read_text("utf-8")
    assert re.search(f'<p id="examples">No example games.*{reason}', page)
    assert not EXAMPLE.search(page)


def test_long_games_are_cut_short_and_stay_light(folder, open_page):
    settings = {"target": 5000, "closed_tricks": "return", "seats": 4, "hand_size": 12}
    results = assay.run(
        "casino", set=settings, vary={"table_cards": [1, 60]}, players="greedy", games=12
    )
    report = results.report("report.html")
    section = re.search(r'id="examples">.*?id="how-to-read"', report.read_text("utf-8"), re.S)
    assert len(section[0].encode()) < 150_000
    _, arm, game = next(examples_in(report))
    record = assay.replay(arm=arm, game=game)
    with open_page(report) as page:
        page.click("nav [href='#examples']")
        example = page.locator(".replay.chosen")
        assert "cut short" in example.locator(".replay-cut").inner_text()
        assert int(example.locator("input").get_attribute("max")) <= MOST_MOVES_SHOWN + 1
        example.get_by_label("Last step").click()
        assert example.locator(".replay-score").all_inner_texts() == [
            f"{n:,}" for n in record["scores"]
        ]
        page.locator("[data-replay]").last.click()
        page.keyboard.press("ArrowRight")
        assert page.locator(".replay:visible .replay-when").inner_text().startswith("Move 1 of")
        assert page.locator(".replay").last.is_visible()


def shown(page):
    """The table as the browser has it: by label, one sorted list for each spread."""
    return page.evaluate("""() => {
        const shown = {};
        for (const spread of document.querySelectorAll(".replay.chosen .spread")) {
            const items = [...spread.querySelectorAll("li")].map((item) => item.textContent);
            (shown[spread.firstChild.textContent] ??= []).push(items.sort());
        }
        return shown;
    }""")


def test_stepping_through_casino_shows_the_table_hands_and_tricks(cli, db, folder, open_page):
    cli("replay", 1, "--arm", 1, "--game", 100, "--output", "game.html", "--db", db)
    record = assay.replay(1, arm=1, game=100, db=db)
    twin, tables = just_dealt(record), []
    with open_page(folder / "game.html") as page:
        for step, move in enumerate(record["moves"]):
            tables.append(shown(page))
            if step % 4:
                page.keyboard.press("ArrowRight")
            else:
                page.get_by_text("Next ›").click()
            twin.play(move)
            table = shown(page)
            assert table["Table"] == [sorted(twin.table.elements())]
            assert table["Hand"] == [sorted(hand.elements()) for hand in twin.hands]
            assert table["Open tricks"] == [
                sorted(
                    f"#{number} {with_subscripts(trick.substance)}"
                    for number, trick in twin.tricks.items()
                    if trick.owner == seat
                )
                for seat in range(2)
            ]
            assert page.locator(".replay-score").all_inner_texts() == list(map(str, twin.scores))
            words = page.locator(".replay-words").inner_text()
            assert move["move"] in words
            assert with_subscripts(move.get("substance", "")) in words
        assert re.search("[₂₃₄]", page.locator(".replay-moves").inner_text())
        assert page.locator(".replay-cut").is_hidden()

        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowLeft")
        assert shown(page) == tables[-1]
        page.get_by_label("Step", exact=True).fill("2")
        assert shown(page) == tables[2]
        page.keyboard.press("Home")
        assert shown(page) == tables[0]


def test_uranium_has_its_board_and_fits_a_phone(cli, db, folder, open_page):
    cli("replay", 2, "--game", "3:5", "--output", "games.html", "--db", db)
    record = assay.replay(2, game=4, db=db)
    twin = just_dealt(record)
    with open_page(folder / "games.html", width=360) as page:
        page.get_by_role("button", name="Game 4").click()
        for move in record["moves"][:5]:
            page.keyboard.press("ArrowRight")
            twin.play(move)
        for seat, built in enumerate(twin.built):
            cells = page.locator(f".replay.chosen .replay-board .seat-{seat}").all_inner_texts()
            assert sorted(cells) == sorted(built)
        assert shown(page)["Protons"] == [sorted(map(str, h["protons"])) for h in twin.hands]
        assert shown(page)["Stars"] == [sorted(f"×{n}" for n in stars) for stars in twin.stars]
        assert page.locator(".replay.chosen .goal").inner_text() == "U"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_users_text_stays_text(cli, db, folder, open_page):
    name = "</script><img src=x onerror=alert(1)><b>bold"
    shutil.copy(db, "assay.duckdb")
    with duckdb.connect("assay.duckdb") as connection:
        ((players,),) = connection.execute("SELECT players FROM arms WHERE run = 2").fetchall()
        renamed = [player | {"name": name} for player in json.loads(players)]
        connection.execute("UPDATE arms SET players = ? WHERE run = 2", [json.dumps(renamed)])
    cli("replay", 2, "--output", "game.html")
    with open_page(folder / "game.html") as page:
        page.keyboard.press("ArrowRight")
        assert name in page.locator(".replay-words").inner_text()
        assert page.locator("img, b").count() == 0
