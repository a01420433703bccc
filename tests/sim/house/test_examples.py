"""House rules against the options that they restate, and against the plain rules."""

import random

import pytest

from sim.games import find_game
from sim.play.stepper import Stepper
from tests.helpers.games import play
from tests.helpers.house_rules import EXAMPLES, rows_of, total, under, written
from tests.helpers.uranium import random_settings
from tests.plain import house_rules as plain
from tests.plain.casino import Casino
from tests.plain.uranium import Uranium
from tests.sim.games.casino.test_rules import check_move_by_move, random_variant
from tests.sim.games.uranium.test_games import check_game

pytestmark = pytest.mark.slow

TRICK_BONUS = """
PARAMS = {"bonus": 0}
def points(view, move, params):
    return params[0] if move.kind == 0 else 0
"""
TABLE_CARDS = """
PARAMS = {"fewest": 0}
def allows(view, move, params):
    return move.kind != 0 or view.turn == 0 or move.from_table.sum() >= params[0]
"""
IDLE = """
def points(view, move, params):
    return 0 * move.cards
def allows(view, move, params):
    return view.unseen.sum() >= 0
def after_turn(game, params):
    game.remember(game.seat, "luck", game.roll(6))
"""
TWINS = {
    "sweep": plain.Sweep,
    "double_acids": plain.DoubleAcids,
    "no_oxygen_trail": plain.NoOxygenTrail,
    "fresh_hand": plain.FreshHand,
    "catch_up": plain.CatchUp,
    "noble_gases": plain.NobleGases,
    "decay": plain.Decay,
}
*CASINO_RULES, _, _ = TWINS
LINE_UPS = (["greedy", "random"], ["careful", "novice"], ["ismcts[simulations=10]", "patient"])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    sources = {"trick": TRICK_BONUS, "table": TABLE_CARDS, "idle": IDLE}
    folder = tmp_path_factory.mktemp("rules")
    return {name: written(source, name, folder) for name, source in sources.items()}


def test_every_example_has_a_twin():
    assert TWINS.keys() == EXAMPLES.keys()


@pytest.mark.parametrize("seed", range(30))
def test_rules_that_restate_options_give_their_rows(files, seed):
    variant = random_variant(seed)
    restated = variant.rules | {
        "trick_bonus": 0,
        "trick.bonus": variant.rules["trick_bonus"],
        "min_table_cards": 0,
        "table.fewest": variant.rules["min_table_cards"],
    }
    twin = under("casino", files["trick"], files["table"], **restated)
    chunks = [play(each, LINE_UPS[seed % 3], range(12), seed, 100) for each in (variant, twin)]
    assert rows_of(chunks[0]) == rows_of(chunks[1])
    assert total(chunks[1], "point_sources") == total(chunks[1], "seat_points")


@pytest.mark.parametrize("seed", range(6))
def test_a_rule_that_does_nothing_changes_no_game_of_uranium(files, seed, full_board):
    settings = random_settings(random.Random(seed), full_board)
    line_up = (["greedy", "random"], ["careful", "novice"])[seed % 2]
    usual, ruled = (
        play(under("uranium", *rules, **settings), line_up, range(3), seed, 100)
        for rules in ([], [files["idle"]])
    )
    assert rows_of(usual) == rows_of(ruled)
    assert total(ruled, "house_games") == 0


@pytest.mark.parametrize("seed", range(48))
def test_casinos_examples_agree_move_by_move(seed):
    names = CASINO_RULES if seed % 6 == 5 else [CASINO_RULES[seed % 6]]
    rules = random_variant(seed // 2).rules | {"target": 150, "head_start": []}
    rules |= {"catch_up.behind": 5} if "catch_up" in names else {}
    variant = under("casino", *names, **rules)
    acids = {row["formula"] for row in variant.components["substances"] if row["class"] == "acid"}
    twin = type("Twin", (*map(TWINS.get, names), plain.ExtraPoints, Casino), {"acids": acids})
    check_move_by_move(variant, seed, twin)


@pytest.mark.parametrize("seed", range(12))
def test_uraniums_examples_agree_move_by_move(seed, full_board):
    rng = random.Random(seed)
    settings = random_settings(rng, full_board) | {"decay.chance": 1, "decay.protons": 8}
    variant = under("uranium", "noble_gases", "decay", **settings)
    stepper = Stepper(find_game("uranium").engine(variant), [{}] * variant.seats)
    stepper.deal(seed, 0)
    twin = type("Twin", (plain.Decay, plain.NobleGases, Uranium), {})
    check_game(stepper, twin(variant.rules, variant.components["board"], **stepper.piles), rng)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_acts_and_points_by_source_add_up(name):
    game = "casino" if name in CASINO_RULES else "uranium"
    chunk = play(under(game, name), ["greedy", "random"], range(200))
    assert 20 < total(chunk, "house_games", name) <= 400
    if game == "casino":
        assert total(chunk, "point_sources") == total(chunk, "seat_points")


def test_the_counters_count_what_the_replayed_moves_show():
    variant = under("casino", "sweep", "no_oxygen_trail", "fresh_hand", sweep__bonus=7)
    chunk = play(variant, ["greedy"], range(20), logged=20)
    stepper, made = Stepper(variant.game.engine(variant), [{}] * 2), []
    for game in range(20):
        stepper.deal(0, game)
        made += [stepper.decide([c]) for c in chunk.moves["choice"][chunk.moves["game"] == game]]
    events = [event.rule for decision in made for event in decision.events]
    assert total(chunk, "house_scores", "sweep") == events.count("sweep") > 0
    assert total(chunk, "point_sources", "house rule sweep") == 7 * events.count("sweep")
    assert total(chunk, "house_bans", "no_oxygen_trail") == sum(bool(d.barred) for d in made) > 0
    assert total(chunk, "house_acts", "fresh_hand") == (chunk.moves["move"] == "trail").sum()
