"""A wrong game gets a message with its line, and never a wrong figure."""

from pathlib import Path

import pytest

import assay
from sim.errors import InputError, RuleError
from sim.games import find_game
from tests.helpers.games import play
from tests.helpers.own_games import CARDS, marked_line, toy

pytestmark = pytest.mark.usefixtures("folder")


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


def play_some(path, strategy="random"):
    return play(find_game(path).variant({}), [strategy], range(5))


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"play": "game.scroes[0] = 1 #!\nUSUAL"}, "Did you mean 'scores'?"),
        ({"play": "game.pot = 1 #!\nUSUAL"}, "pot = Number()"),
        ({"play": "game.seat = 1 #!\nUSUAL"}, "game.next_turn()"),
        ({"play": "game.next_turn #!\nUSUAL"}, "without round brackets"),
        ({"play": "game.roll() #!\nUSUAL"}, "Write game.roll(sides)"),
        ({"play": "game.deck.pop() #!\nUSUAL"}, "Its size is len(pile)"),
        ({"play": "x = len(game.hand) #!\nUSUAL"}, "game.hand[game.seat]"),
        ({"play": "x = game.cards.rnak[0] #!\nUSUAL"}, "Did you mean 'rank'?"),
        ({"play": "x = move.crad #!\nUSUAL"}, "Did you mean 'card'?"),
        ({"play": "x = random.random() #!\nUSUAL"}, "game.roll"),
        ({"play": "game.say(f'{game.turn}') #!\nUSUAL"}, "with no f"),
        ({"moves": "game.highs += 1 #!\nUSUAL"}, "may only look and offer"),
        ({"declared": "def setup(game): #!\n    pass"}, "Did you mean 'set_up'?"),
        ({"declared": "GO = Move('goes {where}') #!"}, "Unknown part of a wording 'where'"),
        ({"declared": "low = option(9, 1, 5) #!"}, "outside the limits"),
        ({"declared": "@table\ndef t(game):\n    return [1 // 0] #!"}, "ZeroDivisionError"),
        slow({"play": "x = game.deck + 1 #!\nUSUAL"}, "cannot compile `x = game.deck + 1"),
        slow({"play": "game.highs = game.cards.suit[0] #!\nUSUAL"}, "Number(of=cards)"),
        ({"moves": "game.offer(game.PLAY, suit=1) #!"}, "game.offer has no suit="),
    ],
)
def test_what_shows_before_playing(parts, words):
    with pytest.raises(
        InputError, match=rf"toy\.py.* line {marked_line(toy(**parts))}\b"
    ) as caught:
        play_some("toy.py")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"play": "x = game.stack[5] #!\nUSUAL"}, "stack has no card at place 5"),
        slow({"play": "game.scores[2] = 1 #!\nUSUAL"}, "out of"),
        slow({"play": "game.stack.deal(game.deck) #!\nUSUAL"}, "stack has too few cards"),
        slow({"play": "game.stack.give(0, game.deck) #!\nUSUAL"}, "does not hold"),
        slow({"play": "game.hand[game.seats].shuffle() #!\nUSUAL"}, "there is no seat 2"),
        slow({"play": "x = game.cards.rank[move.seat] #!\nUSUAL"}, "has no card -1"),
        slow({"play": "game.highs = 1 // game.seat #!\nUSUAL"}, "by zero"),
        slow({"moves": "USUAL\nx = game.roll(6) #!"}, "may only look and offer"),
        slow({"moves": "USUAL\ngame.deck.shuffle() #!"}, "may only look and offer"),
        slow({"moves": "for n in range(501):\n    game.offer(game.PLAY) #!"}, "Raise most_moves"),
        slow(
            {"play": "for card in game.deck: game.deck.give(card, game.stack) #!\nUSUAL"},
            "Loop over list(...)",
        ),
    ],
)
def test_what_shows_in_a_game_compiled_and_in_plain_python(parts, words):
    line = marked_line(toy(**parts))
    with pytest.raises(RuleError, match=rf"toy\.py, line {line}\b.* game 0, turn \d") as caught:
        play_some("toy.py")
    assert words in str(caught.value)
    with pytest.raises(RuleError, match=rf"toy\.py, line {line}\b") as caught:
        assay.step("toy.py", players="random")
    assert words in str(caught.value)


NEVER = "if game.turn < 0:\n    game.end()\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"moves": "if game.turn < 2:\n    game.offer(game.PLAY, card=game.hand[0][0])"}, "a pass"),
        ({"play": NEVER + "game.next_turn()"}, "the game never ends"),
        ({"play": NEVER}, "the turn never ends"),
        ({"play": NEVER + "while game.turn:\n    game.highs += 1"}, "loop"),
        ({"play": "USUAL\ngame.scores[0] = 10**12"}, "a score is past"),
    ],
)
def test_a_game_that_cannot_go_on(parts, words):
    with pytest.raises(RuleError, match=r"toy\.py, line \d+.* game 0, turn") as caught:
        play_some(toy(**parts))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"play": "game.next_turn()"}, "The game never ends"),
        ({"declared": "seat = Number()"}, "Assay's own name"),
        ({"declared": "pot = Number"}, "needs round brackets"),
        ({"declared": "turns = counter()"}, "has a metric called turns"),
        ({"flags": "seats=0"}, "seats are from 1 to 7"),
    ],
)
def test_a_wrong_class(parts, words):
    with pytest.raises(InputError, match=words):
        play_some(toy(**parts))


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        (CARDS.replace("Mid,2", ",2"), "row 3: the name is missing"),
        (CARDS.replace("Mid,2", "Mid,two"), "row 3"),
        (CARDS.replace("1.5", "#N/A"), "row 3"),
        (CARDS.replace("blue,6", "blue,-"), "row 3: count '-' could be 0 or 1"),
        (CARDS.replace("suit", "colour"), "nothing under 'suit'"),
        (CARDS.replace("rank", "level"), "lacks 'rank'"),
        (CARDS.replace(",6", ",9000"), "the limit is 10,000"),
    ],
)
def test_a_wrong_spreadsheet(cards, words):
    Path("toy.csv").write_text(cards)
    with pytest.raises(InputError, match=words):
        find_game(toy()).variant({})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (
            {"moves": "game.offer(game.PLAY, game.hand[game.seat][0], points=game.deck[-1])"},
            "give away a secret: they change when deck or hand does",
        ),
        (
            {
                "declared": "bet = PerSeat(secret=True)",
                "set_up": "USUAL\ngame.bet[0] = game.roll(6)",
                "moves": "game.offer(game.PLAY, game.hand[game.seat][0], points=game.bet[0])",
            },
            "bet",
        ),
        ({"play": "USUAL\ngame.highs = 2**62 * game.turn * 4 > 0"}, "a number is too large"),
    ],
)
def test_check_finds_what_no_single_game_shows(parts, words):
    (found,) = assay.check(toy(**parts))
    (fault,) = found.faults
    assert words in fault


@pytest.mark.slow
def test_check_doubts_a_repeated_move_a_misspelt_text_and_a_strategys_field():
    game = toy(play="USUAL\ngame.highs += game.cards.suit[move.card] == 'Red'")
    Path("mine.py").write_text("def choose(view, moves, params, rng): return view.cards_rnak[0]")
    strategy, game = (" ".join(each.doubts) for each in assay.check("mine.py", game))
    assert "The nearest is cards_rank" in strategy
    assert "is offered 2 times" in game
    assert "nothing in this game is called 'Red'. Did you mean 'red'?" in game


@pytest.mark.parametrize("test", ["view.cards_suit[0] != 'red'", "suit in ('red', 'blue')"])
def test_a_strategy_that_compares_with_a_text_is_refused(test):
    head = "def choose(view, moves, params, rng):\n    suit = view.cards_suit[0]\n"
    Path("mine.py").write_text(f"{head}    return int({test})")
    with pytest.raises(InputError, match=r"mine\.py, line 3: a strategy sees only numbers"):
        play_some(toy(), "mine.py")
