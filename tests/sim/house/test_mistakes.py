"""A wrong rule gets a message with its line, and never a wrong figure."""

import pytest

from sim.errors import InputError, RuleError
from tests.helpers.games import play
from tests.helpers.house_rules import under, written

pytestmark = pytest.mark.usefixtures("folder")

POINTS = "def points(view, move, params):\n    "
ALLOWS = "def allows(view, move, params):\n    "
AFTER = "def after_turn(game, params):\n    "
NO_STARS = "\n    for star in (5, 10, 20):\n        game.take_star(0, star)"


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("def pionts(view, move, params):\n    return 1", 1, "Did you mean 'points'?"),
        (POINTS + "return 1\ndef on_turn(game, params):\n    pass", 3, "Choose from: points,"),
        ("x = 1", 1, "none of a house rule's functions"),
        ("def points(view, move):\n    return 1", 1, "def points(view, move, params)"),
        (POINTS + "return move.form_table.sum()", 2, "Did you mean from_table?"),
        (POINTS + "return view.formula_of(1, 2)", 2, "Write view.formula_of(substance)"),
        (POINTS + "return move.turn", 2, "Did you mean view.turn?"),
        (POINTS + "return move.is_trail()", 2, "takes no round brackets"),
        (POINTS + "view.give_points(0, 1)\n    return 0", 2, "Only game has it"),
        (AFTER + "game.play_again", 2, "does nothing without round brackets"),
        (AFTER + "return 5", 2, "It acts by verbs"),
        (AFTER + 'game.remember(0, "sweeps", game.recall(0, "sweep"))', 2, "mean 'sweeps'?"),
        (POINTS + 'return params["bonus"]', 2, "Unknown parameter 'bonus'"),
        ("import random\n" + POINTS + "return random.randint(1, 6)", 3, "game.roll"),
        (POINTS + "return points(view, move, params)", 1, "calls itself"),
        (POINTS + 'return move.number("danger")', 2, "has nothing under 'danger'"),
        ("PARAMS = {'a': 2 * 3}\n" + POINTS + "return 1", 1, "plain numbers"),
        (POINTS + "return bonus", 2, "Nothing is called bonus"),
        ("PARAMS = {'a': 1}\n" + POINTS + "return PARAMS['a']", 3, 'params["name"]'),
        ("B = {'acid': 1}\n" + POINTS + "return B[move.formula]", 3, "use if and elif"),
        (POINTS + 'return move.kind == "trail"', 2, "move.is_trail"),
        (POINTS + "return 5 * ('Cl' in move.formula)", 2, "not inside one"),
        (POINTS + "return 5 * (move.formula == f'H{2}')", 2, "as an f-string does"),
        (POINTS + "return len(move.formula.lower())", 2, "can only be compared"),
        (POINTS + "import math\n    return 1", 2, "imports at the top"),
        ("n = 0\n" + AFTER + "global n\n    n += 1", 4, "game.remember"),
        (AFTER + "game.scores[0] += 1", 2, "only through verbs"),
        (AFTER + "game.seat = 1", 2, "only through verbs"),
        ("PARAMS = {'a': 1}\n" + POINTS + "return view.scores[params[0]]", 3, "int()"),
        (POINTS + "h = view.hand\n    return h['O']", 3, 'view.hand["O"]'),
        ("def f(x):\n    return open(x)\n" + POINTS + "return f(1)", 2, "open cannot be used"),
    ],
)
def test_what_shows_before_playing(source, line, words):
    with pytest.raises(InputError) as caught:
        play(under("casino", written(source)), ["greedy"], range(1))
    assert f"rule.py, line {line}: " in str(caught.value)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("game", "source", "line", "words"),
    [
        ("casino", POINTS + "x = 1\n    return view.scores[7]", 3, "out of range"),
        ("casino", POINTS + "return view.prices[move.substance]", 2, "where a move makes nothing"),
        slow("casino", POINTS + "return view.hand[99]", 2, "index 99 is out of range"),
        slow("casino", POINTS + "return view.hand['Au']", 2, "no 'Au'"),
        ("casino", "def f(x):\n    return x\n" + POINTS + "return f(1) // f(0)", 4, "by zero"),
        slow("casino", "def f(x):\n    return 1 // x\n" + POINTS + "return f(0)", 2, "by zero"),
        ("casino", POINTS + "raise ValueError('oh')", 2, "it raised ValueError: oh"),
        ("casino", POINTS + "return 2.5", 2, "2.5 is not a whole number"),
        slow("casino", "import math\n" + POINTS + "return math.nan", 3, "not a whole number"),
        slow("casino", POINTS + "return 10**12", 2, "the limit is a million"),
        slow("casino", POINTS + "return 'five'", 2, "must return a number"),
        slow("casino", POINTS + "return move.is_trail", 2, "must return a number"),
        ("casino", POINTS + "if move.is_capture:\n        return 1", 3, "must return a number"),
        ("casino", ALLOWS + "if move.is_pass:\n        return False", 3, "True or False"),
        ("casino", ALLOWS + "x = 1\n    return view.turn < 3", 3, "no legal move"),
        slow("uranium", ALLOWS + "return view.turn < 3", 2, "no legal move"),
        ("casino", POINTS + "while True:\n        pass", 2, "never ends"),
        ("casino", AFTER + "for i in range(999):\n        game.miss_turn(i % 2)", 3, "never ends"),
        slow(
            "uranium",
            AFTER + "game.play_again()" + NO_STARS,
            2,
            "never ends",
        ),
        ("casino", AFTER + "game.draw(game.seat, 20)", 2, "the limit is 30"),
        slow("casino", AFTER + "game.draw(game.seat, -1)", 2, "cannot be -1"),
        ("casino", AFTER + "game.give_points(game.seat + 1, 1)", 2, "no seat 2"),
        slow("casino", AFTER + "for _ in range(9):\n        game.discard(0, 'O')", 3, "no O there"),
        slow("casino", POINTS + "return move.number('name')", 2, "is not a number"),
        slow("casino", "def after_deal(game, params):\n    game.end()", 2, "before its first move"),
        slow("casino", AFTER + "while True:\n        game.take_points(0, 10**6)", 3, "past"),
        slow("uranium", AFTER + "game.give_star(0, 7)", 2, "no ×7 star"),
    ],
)
def test_what_shows_in_a_game(game, source, line, words):
    with pytest.raises(RuleError) as caught:
        play(under(game, written(source)), ["greedy"], range(5))
    assert caught.match(rf"'rule' \(.*rule\.py, line {line}\) failed in game \d, turn \d+, of arm")
    assert words in str(caught.value)


def test_a_rule_that_fails_in_a_search_is_blamed_and_not_the_strategy():
    rule = written(AFTER + "game.give_points(0, 1 // (game.turn - 5))")
    with pytest.raises(RuleError, match=r"line 2.*turn [01],.* as 'ismcts.*' imagined it"):
        play(under("casino", rule), ["ismcts[simulations=10]"], range(1))


def test_a_name_that_the_game_lacks_gets_a_note(notes):
    rule = written(POINTS + 'return 1 if move.text("class") in ("Acid", "salt") else 0')
    play(under("casino", rule), ["greedy"], range(1))
    (note,) = [note for note in notes if "rule.py" in note]
    assert note.endswith("line 2: Nothing in this game is called 'Acid'. Did you mean 'acid'?")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"house_rules": "nowhere.py"}, "There is no file"),
        ({"house_rules": "sweep"}, "is a .py file, or none"),
        ({"house_rules": 5}, "It takes a .py file"),
        ({"house_rules": ["a.py", "a.py"]}, "Two house rules are named a"),
        ({"house_rules": "count.py"}, "cannot be that of an option"),
        ({"house_rules": "a.py", "a.bonsu": 1}, "Did you mean 'a.bonus'?"),
        ({"house_rules": "a.py", "a.bonus": 11}, "bonus of house rule 'a' cannot be '11'"),
        ({"a.bonus": 1}, "set house_rules too"),
        ({"house_rules": "broken.py"}, "line 1 raised SyntaxError"),
    ],
)
def test_wrong_settings(settings, words):
    for name in ("a", "count"):
        written("PARAMS = {'bonus': {'default': 1, 'high': 10}}\n" + POINTS + "return 1", name)
    written("def points(", "broken")
    with pytest.raises(InputError) as caught:
        under("casino").game.variant(settings)
    assert words in str(caught.value)
