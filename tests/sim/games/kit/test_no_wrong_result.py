"""A game that would give a wrong figure is refused, by every command that plays it."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import assay
from sim.errors import InputError, RuleError
from sim.games import find_game
from sim.games.kit import engine
from tests.helpers.games import play
from tests.helpers.house_rules import rows_of
from tests.helpers.own_games import marked_line, toy

pytestmark = pytest.mark.usefixtures("folder")

COIN = """
from assay.kit import Game, Move, Number, counter
class Coin(Game):
    coin = Number(secret=True)
    TOSS = Move("tosses")
    CALL = Move("calls {number}")
    heads = counter("Tosses that came up heads.", public=PUBLIC)
    def moves(game):
        if game.seat == 0:
            game.offer(game.TOSS)
        else:
            game.offer(game.CALL, number=1)
            game.offer(game.CALL, number=2)
    def play(game, move):
        if move.kind == game.TOSS:
            game.coin = game.roll(2)
            game.heads += game.coin == 1
            game.next_turn()
        else:
            game.win(1 if move.number == game.coin else 0)
"""
PEEK = "game.offer(game.PLAY, card=game.hand[game.seat][0], points=game.cards.rank[game.deck[-1]])"
ONE_IN_EACH = "row = np.zeros(2)\ngame.highs += (row[0] == 0) + (row[1] == 0)\nUSUAL"
RANKS = "best = Number(of=cards)\n@table\ndef ranks(game):\n    return list(game.cards.rank)"


def play_some(path, strategy="random"):
    return play(find_game(path).variant({}), [strategy], range(5), logged=5)


def with_top(path, top):
    Path(path).write_text(Path(path).read_text().replace("class Toy", f"{top}\nclass Toy"))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"play": "game.scores[0] += game.cards.weight[move.card] #!\nUSUAL"}, "Count in halves"),
        ({"play": "game.highs += 0.5 #!\nUSUAL"}, "Count in halves"),
        ({"play": "game.highs += game.chance(25) #!\nUSUAL"}, "For 25%, write 0.25"),
        ({"declared": RANKS, "play": "game.highs += game.ranks[game.best] #!\nUSUAL"}, "no card"),
        ({"play": "print(game.deck.deal(game.stack)) #!\nUSUAL"}, "it may only look"),
        ({"play": "game.highs += game.deck is game.stack #!\nUSUAL"}, "only for None"),
    ],
)
def test_what_is_refused_in_a_run_is_refused_in_plain_python_too(parts, words):
    path = toy(**parts)
    for command in (play_some, partial(assay.step, players="greedy")):
        with pytest.raises((InputError, RuleError), match=rf"line {marked_line(path)}\b") as caught:
            command(path)
        assert words in str(caught.value)


@pytest.mark.slow
def test_a_game_that_plain_python_plays_otherwise_is_refused():
    """NumPy's True + True is True, and numba's is 2."""
    with pytest.raises(RuleError, match="plain Python plays another game"):
        play_some(with_top(toy(play=ONE_IN_EACH), "import numpy as np"))


@pytest.mark.slow
def test_the_games_own_rows_of_numbers_add_up_as_pythons_do():
    body = "game.highs += (game.row[0] == 0) + (game.row[1] == 0)\ngame.end()"
    assert play_some(toy("row = Numbers(2)", play=body)).totals["counters"]["highs"].sum() == 10


@pytest.mark.parametrize("command", ["run", "tournament", "train", "play", "step", "check"])
def test_every_command_objects_to_points_that_show_a_hidden_card(cli, command):
    players = ["random", "greedy"] if command == "tournament" else []
    said = cli(command, toy(moves=PEEK), *players, status=None)
    assert said.exit_code
    assert "give away a secret: they change when deck" in " ".join(said.output.split())


@pytest.mark.slow
@pytest.mark.parametrize(("is_public", "share"), [(False, 0.5), (True, 1.0)])
@pytest.mark.usefixtures("brief_training")
def test_a_trained_player_sees_a_counter_only_if_it_is_public(is_public, share):
    Path("coin.py").write_text(COIN.replace("PUBLIC", str(is_public)))
    games = play(find_game("coin.py").variant({}), ["trained"], range(4000)).games
    assert (games["winners"] == 0b10).mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(
    ("top", "declared", "read"),
    [
        ("import json\nPRIZES = json.load(open('prizes.json')) #!", "", "prizes.json"),
        ("", "@table\ndef t(game):\n    return eval(open('prizes.json').read()) #!", "prizes.json"),
        ("import own_prizes #!", "", "the module own_prizes"),
        ("import os\nPRIZE = os.environ.get('PRIZE') #!", "", "os.environ"),
        ("from time import time\nPRIZE = time() #!", "", "time.time"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_game_may_read_nothing_that_a_run_does_not_store(top, declared, read, monkeypatch):
    Path("prizes.json").write_text("[1, 2]")
    Path("own_prizes.py").write_text("PRIZES = [1, 2]")
    monkeypatch.syspath_prepend(Path.cwd())
    path = with_top(toy(declared), top)
    with pytest.raises(InputError, match=f"line {marked_line(path)}: it reads {read}, which"):
        play_some(path)


def test_a_table_may_use_libraries_and_luck_with_a_seed():
    table = "@table\ndef t(game):\n    import colorsys\n    return [random.Random(SEED).random()]"
    assert find_game(with_top(toy(table.replace("SEED", "1")), "import random")).variant({})
    with pytest.raises(InputError, match=r"game\.roll"):
        find_game(with_top(toy(table.replace("SEED", "")), "import random"))


def test_an_option_cannot_take_the_name_that_a_view_gives_to_a_piles_size():
    with pytest.raises(
        InputError, match=r"view\.stack_size would mean both stack_size and the size"
    ):
        find_game(toy('stack_size = option(5, 1, 9, "Cards in the stack.")'))


@pytest.mark.slow
def test_a_search_plays_the_same_each_time_where_a_move_is_offered_twice():
    variant, search = find_game(toy()).variant({"size": 5}), ["ismcts[simulations=1000]"]
    first, *others = (rows_of(play(variant, search, range(40), logged=40)) for _ in range(3))
    assert others == [first, first]


def test_a_content_is_checked_once_and_each_new_one_again(monkeypatch):
    checked = []
    monkeypatch.setattr("sim.play.verification.cache_folder", lambda _: Path.cwd())
    monkeypatch.setattr("sim.play.verification._passed", passed := set())
    monkeypatch.setattr(engine, "check_no_peeking", lambda e: checked.append(e.facts.size))
    game = find_game(toy())
    for size in (3, 3, 4, 3):
        game.engine(game.variant({"size": size}))
        passed.clear()  # as in a new process
    assert checked == [3, 4]


@pytest.mark.slow
def test_a_new_process_compiles_nothing_for_an_unchanged_file_and_plays_the_same():
    script = (
        "from numba.core import event\n"
        "from sim.games import find_game\n"
        "from tests.helpers.games import play\n"
        "with event.install_recorder('numba:compile') as compiles:\n"
        "    games = play(find_game('toy.py').variant({}), ['random'], range(5)).games\n"
        "print(len(compiles.buffer), {name: rows.tolist() for name, rows in games.items()})"
    )
    games = {name: rows.tolist() for name, rows in play_some(toy()).games.items()}
    root = f"import sys; sys.path.insert(0, {str(Path(assay.__file__).parents[1])!r})\n"
    said = subprocess.run([sys.executable, "-c", root + script], capture_output=True, text=True)
    assert said.stdout.strip() == f"0 {games}", said.stderr


@pytest.mark.slow
def test_a_constant_that_a_table_sets_is_compiled_in_anew_for_each_variant():
    table = "@table\ndef t(game):\n    global SIZE\n    SIZE = game.size\n    return [0]"
    game = find_game(toy(table, play="game.highs += SIZE\ngame.end()"))
    for size in (2, 4):
        chunk = play(game.variant({"size": size}), ["random"], range(1))
        assert chunk.totals["counters"]["highs"].sum() == size
