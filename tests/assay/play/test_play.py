"""`assay play`, through a real terminal and through a pipe."""

import os
import re
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

import assay
from analysis.store.database import Database
from analysis.store.reader import read_totals
from assay.play import keyboard
from assay.play.keyboard import CLEAR_SCREEN_AND_SCROLLBACK
from assay.runner import baselines
from sim.play.self_play_stats import SelfPlayStats
from tests.helpers.games import just_dealt

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("brief_training")]

PROMPT = re.compile(r"(> |Which\? |\[y/N\] |Enter\. )$")
PATIENCE_SECONDS = 300  # the engine may have to be compiled first
SMALL_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
# With a target of 1, an eager player's game is over in a few turns.
SHORT = ("--players=me,greedy", "--set", "target=1", "--set", "dealer_opening=false", "--seed", 3)


class Terminal:
    """`assay play` as another process, whose controlling terminal is a pseudo-terminal."""

    def __init__(self, *arguments):
        self._master, slave = pytest.importorskip("pty").openpty()
        launch = "import os; os.login_tty(0); from tests.training_limits import main; main()"
        source = str(Path(assay.__file__).parents[1])
        self.process = subprocess.Popen(
            [sys.executable, "-c", launch, "play", *map(str, arguments)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            # Rich takes a dumb terminal for 80 columns wide, unless it is told the height too.
            env=os.environ
            | {"PYTHONPATH": source, "TERM": "dumb", "COLUMNS": "200", "LINES": "50"},
        )
        os.close(slave)
        self.screen = self._read()

    def type(self, text, end="\n"):
        """Type, and give what appears up to the next prompt or the program's end."""
        os.write(self._master, (text + end).encode())
        self.screen = self._read()
        return self.screen

    def interrupt(self):
        # Python's readline sleeps through a signal that comes between its prompt and its wait.
        time.sleep(0.5)
        return self.type("\x03", end="")

    def _read(self):
        seen = b""
        while not PROMPT.search(seen.decode(errors="replace")):
            assert select.select([self._master], [], [], PATIENCE_SECONDS)[0], seen
            try:
                more = os.read(self._master, 65536)
            except OSError:
                break
            if not more:
                break
            seen += more
        return re.sub(r" *\r?\n  (?=[a-z])", " ", seen.decode()).replace("\r", "")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)


@pytest.fixture
def terminal(folder):
    opened = []

    def start(*arguments):
        opened.append(Terminal(*arguments))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


def follow_the_hint(terminal):
    """Make the move that the hint puts first, or the plainest one."""
    hint = terminal.type("hint")
    if found := re.search(r"^(?:capture|upgrade .* to) (\S+)|star: (\w+)", hint, re.MULTILINE):
        terminal.type((found[1] or found[2]).translate(SMALL_DIGITS).lower())
    else:
        terminal.type("swap all" if "Swap" in hint else "pass" if "or pass" in hint else "trail")
    if terminal.screen.endswith("Which? "):
        assert "Type a number from 1" in terminal.type("99")
        terminal.type("1")


def check_stored_game(game, screen):
    record = assay.replay(1, game=game)
    twin = just_dealt(record)
    for move in record["moves"]:
        twin.play(move)
    assert twin.ending
    assert re.search("Scores: " + " and ".join(f"{n} for .+" for n in twin.scores), screen)
    return record


def test_a_whole_game_of_casino_with_mistakes_then_ctrl_c(terminal):
    game = terminal("casino", "--players", "me,greedy", "--seed", 1, "--set", "target=40")
    assert game.screen.count("Hand:") == 1
    assert "trail Si" in game.type("help")
    assert "try help" in game.type("blah")
    assert "You may pass only after" in game.type("pass")
    assert "Your hand lacks Au" in game.type("trail Au")
    assert "Ca(OH)₂, your hand and the table together lack O O H H" in game.type("ca(oh)2")
    while game.screen.endswith("> "):
        follow_the_hint(game)
    # The person is being waited for, so the database must be free.
    assert check_stored_game(0, game.screen)["strategies"] == ["human", "greedy"]

    assert "In order of play: greedy, Player" in game.type("y")
    assert "holds 1 finished game" in game.interrupt()
    assert game.process.wait(30) == 130
    assert "Traceback" not in game.screen
    assert assay.load().status == "complete"


def test_a_whole_game_of_uranium_between_two_people_then_end_of_input(terminal):
    game = terminal("uranium", "--players", "human:Ann,human:Bob", "--seed", 1, "--set", "goal=Fe")
    assert "Protons:" not in game.screen
    assert re.search(r"Ann, score 0\n  Protons:.*\n  Neutrons:.*\n.*\nBob", game.type(""))
    assert "cannot make 92" in game.type("U")
    assert "option swap" in game.type("swap p 1")
    assert "not an element" in game.type("Xx")
    while not game.screen.endswith("[y/N] "):
        if game.screen.endswith("Enter. "):
            assert "Protons:" not in game.screen.split(CLEAR_SCREEN_AND_SCROLLBACK)[1]
            assert " builds " in game.type("")
            assert game.screen.count("Protons:") == 1
        if "The goal, Fe, is within reach" not in game.type("hint"):
            follow_the_hint(game)
        elif game.type("iron").endswith("Which? "):
            game.type("1")
    assert check_stored_game(0, game.screen)["ending"] == "goal"

    last_words = game.type("\x04", end="")
    assert game.process.wait(30) == 0
    assert re.search(r"Here \(1 game\) +random +novice +greedy +careful +trained", last_words)
    assert re.search(r"Wins of the first seat +(0|100)% \(.*?\)( +[\d.]+%){5}", last_words)


@pytest.fixture
def first_mover(folder, monkeypatch):
    """People who always take the first legal move, and a plug-in that does the same."""

    def first_move(session, seat):
        move = session.legal_moves(seat)[0]
        return (move if move.is_whole else session.legal_moves(seat, move.choices)[0]).choices

    monkeypatch.setattr(keyboard, "ask_for_move", first_move)
    (folder / "first.py").write_text("def choose(view, moves, params, rng):\n    return 0\n")


@pytest.mark.parametrize(("game", "setting"), [("casino", "target=40"), ("uranium", "goal=Fe")])
def test_a_match_is_stored_as_the_same_games_of_a_run(cli, first_mover, game, setting):
    common = (game, "--set", setting, "--seed", 7)
    flags = ("--players", "me,random,greedy", "--match", 3)
    said = cli("play", *common, *flags, input="\n" * 50).stdout
    cli("run", *common, "--players", "first.py,random,greedy", "--games", 60, "--no-report")

    played = assay.load(1).games
    assert played["deal"].to_list() == list(range(len(played)))
    assert played["rotation"].to_list() == [deal % 3 for deal in range(len(played))]
    for table in ("games", "moves"):
        rows = f"SELECT * EXCLUDE run FROM {table} WHERE run ="
        assert assay.sql(f"{rows} 1 EXCEPT {rows} 2").is_empty()
    assert len(assay.load(1).moves) == played["decisions"].sum()

    places = ((played["winner"] + played["rotation"]) % 3).to_list()
    assert max(map(places.count, range(3))) == places.count(places[-1]) == 3
    assert f"{['Player', 'random', 'greedy'][places[-1]]} wins the match." in said
    (arm,) = assay.load(1).to_dict()["arms"]
    assert arm["games"] == len(played)
    shares = [places.count(place) / len(played) for place in range(3)]
    assert [wins["mean"] for wins in arm["strategy_wins"]] == pytest.approx(shares)
    with Database("assay.duckdb").reading() as connection:
        points = read_totals(connection, 1, 0)["place_points"].by_key()
    own = sum(s[-r % 3] for s, r in played.select("scores", "rotation").rows())
    assert points["0"] == own


def test_peoples_games_can_be_replayed_and_reported_but_not_resumed(cli, first_mover):
    said = cli("play", "casino", *SHORT, input="y\nn\n").stdout
    assert re.findall(r"To watch it: assay replay 1 --game (\d+)", said) == ["0", "3"]
    assert cli("replay", "--game", "0:100").stdout.count("Chemical Casino, game") == 2
    assert "It has only 0 and 3" in cli("replay", "--game", 1, status=2).stderr
    cli("report", "--output", "report.html")
    assert "1st seat (human)" in Path("report.html").read_text("utf-8")
    assert "played by people" in cli("resume", "--games", 100, status=2).stderr
    assert len(assay.load().games) == 2


def test_a_game_against_trained_is_no_self_play_whoever_sits_first(cli, first_mover, monkeypatch):
    monkeypatch.setattr(baselines, "BASELINES", ("random",))
    cli("play", "casino", *SHORT, "--players", "trained[effort=0.001],me", input="y\nn\n")
    assert len(assay.load(1).games) == 2
    counters = set(assay.sql("SELECT counter FROM totals")["counter"])
    assert "seat_wins" in counters
    assert not counters & SelfPlayStats._fields.keys()


def test_no_store_writes_nothing(cli, folder, first_mover):
    assert "Nothing was stored" in cli("play", "casino", *SHORT, "--no-store", input="n\n").stdout
    assert not (folder / "assay.duckdb").exists()


def test_each_start_has_a_fresh_seed_and_quitting_at_once_writes_nothing(cli, folder):
    said = [
        cli("play", "casino", "--players", "me,greedy", input=typed).stdout
        for typed in ("quit\n", "")
    ]
    assert len({re.search(r"The seed is (\d+)", text)[1] for text in said}) == 2
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--players", "greedy,random"], "Nobody is playing"),
        (["--players", "human:Ann,me:Ann"], "twice"),
        (["--players", "me,gredy"], "Did you mean 'greedy'"),
        (["--players", "me,me,me", "--set", "seats=2"], "too long for 2 seats"),
        (["--match", "0"], "match cannot be"),
        (["--db", "notes.txt"], "not an Assay database"),
    ],
)
def test_wrong_input_is_refused_before_any_play(cli, folder, flags, message):
    (folder / "notes.txt").write_text("Not a database, but long enough to look at.")
    result = cli("play", "casino", *flags, status=2)
    assert message in result.stderr
    assert result.stdout == ""
