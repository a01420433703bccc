"""The Play screen, used in Chromium against the real server. One lab serves all the games."""

import json
import re
import shutil
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest
from playwright.sync_api import expect

import assay
from tests.helpers.lab import PATIENCE_SECONDS, lab
from tests.helpers.lab_page import new_tab
from tests.helpers.lab_play import open_game, write_study
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import query

pytestmark = pytest.mark.slow

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
SCRIPT = "text/javascript"
SMALLEST_TYPE = """(all) => Math.min(...all.flatMap((each) =>
    [null, "::after"].map((part) => parseFloat(getComputedStyle(each, part).fontSize))))"""


def best_move(view):
    moves = view["moves"]
    return max(range(len(moves)), key=lambda n: (moves[n]["points"], len(moves[n]["pieces"])))


class Screen:
    """A lab and its Play screen."""

    def __init__(self, context):
        self.page, self.running = context.new_page(), ExitStack()

    def restart(self):
        self.page.goto("about:blank")
        self.running.close()
        self.server = self.running.enter_context(lab("play.toml"))
        self.page.goto(self.server.address)

    def answer_to(self, route, action):
        """Do something on the page, and give the view that comes of it once that is drawn."""
        with self.page.expect_response(f"**/{route}") as response:
            action()
        assert response.value.ok, response.value.text()
        view = response.value.json()
        self.page.wait_for_selector(f"#game[data-position='{view['position']}']")
        return view

    def click(self, route, selector):
        return self.answer_to(route, lambda: self.page.click(selector))

    def begin(self, button="#sit-down button"):
        """Press a button that begins a game, and give up the present one if asked."""
        self.page.click(button)
        if self.page.is_visible("#give-up"):
            self.page.click("#give-up >> text=Give it up")

    def new_game(self, game, size=LAPTOP, **settings):
        open_game(self.server, f"{game}.py" if game in EXAMPLES else game, **settings)
        self.page.set_viewport_size(size)
        self.page.select_option("#rival select", "greedy")
        return self.answer_to("sit-down", self.begin)

    def make_move(self, view):
        """Click the pieces of the move that scores most, and then that move."""
        move = view["moves"][best_move(view)]
        for piece in move["pieces"]:
            place = piece["places"][0]
            where = ".replay-board" if place == "board" else f"[data-place='{place}']"
            self.page.click(f"#scene {where} [aria-pressed=false][data-name='{piece['name']}']")
        return self.click("move", f'#moves span:text-is("{move["words"]}")')

    def skip(self, view, until):
        """Make moves without the page, which is quicker, and then show the game."""
        while not until(view):
            view = self.server.ask("move", move=best_move(view), position=view["position"])
        self.page.click("[data-view=play]")
        self.page.wait_for_selector(f"#game[data-position='{view['position']}']")
        return view

    def play_out(self, view):
        while not view["outcome"]:
            view = self.make_move(view)
        expect(self.page.locator("#prompt")).to_have_text(view["outcome"])
        return view


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    shutil.copytree(Path(EXAMPLES["pig"]).parent, folder, dirs_exist_ok=True)
    with chdir(folder), browser.new_context() as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        # Play has no charts, and loading their library takes seconds for each page.
        context.add_init_script("if (location.port) sessionStorage.view = 'play'")
        context.route("**/plotly.js", lambda route: route.fulfill(body="", content_type=SCRIPT))
        screen = Screen(context)
        with screen.running:
            write_study("casino")
            screen.restart()
            yield screen


@pytest.fixture
def screen(shared):
    """Fails on any error in the page, or a request to elsewhere."""
    faults, context = [], shared.page.context
    listeners = {
        "weberror": lambda error: faults.append(error.error),
        "request": lambda r: re.match("http://127.0.0.1:|data:|blob:", r.url) or faults.append(r),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield shared
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert faults == []


@pytest.mark.parametrize(
    ("game", "settings", "shown"),
    [
        ("casino", {"target": 15}, r"\d+ points?"),
        ("whist", {}, r"(?s)suit\s+\d\s+rank.*greedy 2 \(your partner"),
        ("draft", {"rounds": 1, "seats": 5}, r"Round\s+1"),
        ("deck_builder", {"cell.Castle.cost": 2, "cell.Castle.count": 2}, r"cost\s+3\s+coins\s+2"),
        ("duel", {"cell.Slash.hit": 9, "cell.Bash.hit": 9, "cell.Drain.hit": 9}, r"hit\s+\d"),
        ("coop", {}, r"(?s)rank\s+\d.*your partner"),
        ("liars_dice", {}, r"Die\s+secret"),
    ],
)
def test_a_whole_game_by_clicking_its_pieces(screen, game, settings, shown):
    view = screen.new_game(game, **settings)
    assert re.search(shown, screen.page.inner_text("#scene"))
    view = screen.play_out(view)
    expect(screen.page.locator("#play-remark")).to_contain_text("It is stored as game 0 of run")
    ((scores, moves),) = query("SELECT scores, decisions FROM games ORDER BY run DESC LIMIT 1")
    assert view["step"]["scores"] in (scores, [])
    assert moves == len(view["log"]) * (5 if game == "draft" else 1)
    if game == "draft":
        expect(screen.page.locator("#news")).to_contain_text(re.compile("All at once.* scores "))


def test_what_scored_at_the_end_of_a_scopa_hand_is_said_in_play_and_in_its_replay(screen):
    page, view = screen.page, screen.new_game("scopa", target=1, sweep_points=0)
    while not view["outcome"]:  # a hand has 36 turns, and a tie calls for another
        view = screen.make_move(screen.skip(view, lambda view: len(view["log"]) % 36 >= 34))
    remarks = page.locator("#news .remark").all_inner_texts()
    prizes = [each.strip().partition(" scores 1 for ") for each in remarks if " scores " in each]
    assert "the seven of coins" in [prize for *_, prize in prizes]
    changes = page.locator("#scene .replay-change").all_inner_texts()
    assert sum(map(int, changes)) == len(prizes)

    page.click("#stored-game summary")
    page.fill("#take-over [name=run]", re.search(r"run (\d+)", view["remark"])[1])
    with new_tab(page) as tabs:
        page.click("#watch")
    page.click("#stored-game summary")
    with tabs[0] as replay:
        replay.get_by_label("Last step").click()
        for *_, prize in prizes:
            expect(replay.locator(".replay-words")).to_contain_text(f"scores 1 for {prize}")
        assert replay.locator(".replay-change").all_inner_texts() == changes


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_pigs_moves_keep_their_places(screen, size):
    def places():
        return [screen.page.locator(f"#moves button:has-text('{w}')").bounding_box() for w in words]

    words, view = ("rolls", "holds"), screen.new_game("pig", size, target=10_000)
    at_first = places()
    while not view["moves"][1]["points"]:
        view = screen.click("move", "#moves >> text=rolls")
    assert places() == at_first


def test_a_double_click_or_a_click_in_a_stale_tab_makes_no_other_move(screen):
    def own_moves():
        return sum(line.startswith("Player") for line in screen.server.ask("table")["log"])

    page = screen.page
    screen.new_game("pig", target=10_000)
    with page.context.new_page() as stale:
        stale.goto(screen.server.address)
        stale.wait_for_selector("#moves button")
        # The answer comes between the two clicks, as it does for a person.
        view = screen.click("move", "#moves >> text=rolls")
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

        stale.click("#moves >> text=holds")
        expect(stale.locator("#notice")).to_contain_text("The game had moved on")
        expect(stale.locator("#log li")).to_have_count(len(view["log"]))
        assert own_moves() == 1
        with stale.expect_response("**/move"):
            stale.click("#moves >> text=holds")
        assert own_moves() == 2
    page.click("[data-view=play]")
    expect(page.locator("#log li")).not_to_have_count(len(view["log"]))


def test_new_game_can_be_pressed_while_the_screen_is_still_opening(screen):
    page, held = screen.page, []
    screen.new_game("pig")

    def press_at_once():
        page.route("**/table", lambda route: held.append(route), times=1)
        with page.expect_request("**/table"):
            page.click("[data-view=play]")
        screen.begin()
        held[0].continue_()

    assert screen.answer_to("sit-down", press_at_once)["moves"]


def test_a_refused_new_game_or_take_over_leaves_the_game_going_on(screen):
    page, view = screen.page, screen.make_move(screen.new_game("pig", target=10_000))
    page.select_option("#rival select", label="Type a name…")
    for typed, message in {"gredy": "Did you mean 'greedy'", "me": "'me' is a person"}.items():
        page.fill("#rival input", typed)
        screen.begin()
        expect(page.locator("#notice")).to_contain_text(message)
    page.fill("#rival input", "random")
    page.click("#stored-game summary")
    page.fill("#take-over [name=run]", "999")
    screen.begin("#take-over >> text='Take over'")
    expect(page.locator("#notice")).to_contain_text(re.compile("999|no database"))
    assert screen.make_move(view)["log"][: len(view["log"])] == view["log"]
    assert "random" in screen.answer_to("sit-down", screen.begin)["players"]


def test_undo_takes_back_a_move_and_new_game_asks_first(screen):
    page, first = screen.page, screen.new_game("pig", target=10_000)
    screen.server.ask("edit", key="@seed", text="5")
    expect(page.locator("#undo")).to_be_disabled()
    for undo in (lambda: page.click("#undo"), lambda: page.keyboard.press("Control+z")):
        screen.make_move(first)
        assert screen.answer_to("take-back", undo)["log"] == first["log"]
    assert screen.server.until(bool)["design"]["seed"] == 5

    view = screen.make_move(first)
    page.click("#sit-down button")
    expect(page.locator("#give-up")).to_contain_text("This game is not finished")
    page.keyboard.press("Enter")
    expect(page.locator("#give-up")).to_be_hidden()
    assert screen.make_move(view)["log"][: len(view["log"])] == view["log"]
    assert not screen.answer_to("sit-down", screen.begin)["can_undo"]


def test_typing_any_words_of_a_move_goes_to_it_and_makes_no_other(screen):
    page, view = screen.page, screen.new_game("deck_builder")
    for typed, move in (("buys cott", "buys Cottage"), ("bli", "buys Blight")):
        page.locator("#moves button").first.focus()
        page.keyboard.press("Home")
        page.keyboard.type(typed)
        expect(page.locator("#moves button:focus")).to_contain_text(move)
    assert screen.server.ask("table")["log"] == view["log"]


def test_uranium_on_a_phone_by_keyboard_alone(screen):
    page, view = screen.page, screen.new_game("uranium", PHONE, goal="C")
    assert page.eval_on_selector_all(".replay-board span, .card-name", SMALLEST_TYPE) >= 11
    assert page.locator("#scene .replay-board span").first.bounding_box()["width"] >= 40
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.keyboard.press("ArrowRight")
    expect(page.locator(":focus")).to_have_attribute("data-name", "He")
    while not view["outcome"]:
        if not view["has_menu"]:
            builds = [piece for move in view["moves"] for piece in move["pieces"]]
            for piece in [each for each in builds if each["name"] == "C"] or builds[-1:]:
                page.keyboard.type(piece["name"])
                expect(page.locator(":focus")).to_have_attribute("data-name", piece["name"])
                page.keyboard.press("Space")
            page.keyboard.press("Tab")
        expect(page.locator("#moves button:focus")).to_be_in_viewport(ratio=1)
        view = screen.answer_to("move", lambda: page.keyboard.press("Enter"))
    expect(page.locator("#prompt:focus")).to_be_in_viewport(ratio=1)
    assert assay.replay()["scores"] == view["step"]["scores"]


def test_hints_chances_and_taking_over_a_stored_game(screen):
    page, run = screen.page, assay.run("casino", players="greedy", games=2).run
    screen.new_game("casino")
    page.select_option("#rival select", "trained")
    page.click("#stored-game summary")
    page.fill("#take-over [name=run]", str(run))
    page.fill("#take-over [name=move]", "4")
    assert "trained" in screen.click("take-over", "#take-over >> text='Take over'")["players"]
    expect(page.locator("#log li")).to_have_count(3)
    expect(page.locator("#take-back")).to_be_disabled()
    page.click("#chances")
    expect(page.locator("#moves button").first).to_contain_text(re.compile(r"\d+% to win"))
    page.click("#aim")
    with new_tab(page) as tabs:
        page.click("#hint-table")
    with tabs[0] as rules:
        expect(rules.locator("#hints")).to_contain_text("water")
    screen.new_game("casino")
    expect(page.locator("#chances")).to_have_attribute("aria-pressed", "false")


def test_a_game_outlives_a_restart_and_a_failed_write_at_its_end(screen):
    page, database = screen.page, Path("assay.duckdb")
    first = screen.new_game("casino", target=150)
    screen.make_move(first)
    view = screen.make_move(screen.click("take-back", "#take-back"))
    open_game(screen.server, "casino", target=999)
    screen.restart()
    restored = screen.server.ask("table")
    assert restored | {"position": ""} == view | {"position": ""}
    expect(page.locator("#log li")).to_have_count(len(view["log"]))

    assay.run("casino", players="greedy", games=2)
    games = query("FROM games")
    database.rename("aside.duckdb")
    database.write_text("Another program's file.")
    view = screen.skip(restored, lambda view: view["outcome"])
    expect(page.locator("#play-remark")).to_contain_text(re.compile("not stored yet.*duckdb"))
    page.click("#sit-down button")
    expect(page.locator("#give-up")).to_contain_text("not stored yet")
    screen.restart()
    expect(page.locator("#prompt")).to_have_text(view["outcome"])

    Path("aside.duckdb").replace(database)
    assert "A move was taken back" in screen.click("store-game", "#store-game")["remark"]
    assert len(query("FROM games")) == len(games) + 1
    record = assay.replay()
    assert (record["scores"], record["rules"]["target"]) == (view["step"]["scores"], 150)
    assert len(record["moves"]) == len(view["log"])
    assert json.loads(Path("assay-lab.json").read_text())["games_in_progress"] == {"play.toml": {}}
