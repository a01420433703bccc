"""What a rule can read and do, and that strategies see and obey it."""

from collections import Counter

import numpy as np
import pytest

from sim.play.stepper import Stepper
from tests.helpers.games import play
from tests.helpers.house_rules import rows_of, total, under, written
from tests.sim.games.uranium.test_games import check_cards_are_conserved

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.slow]

SEARCH = "ismcts[simulations=20]"
CHAOS = """
def after_deal(game, params):
    game.turn_up(2)
    game.give_points(1, game.roll(4))

def after_move(game, move, params):
    seat, other = game.seat, game.roll(game.seats) - 1
    card = game.random_card(other)
    deed = game.roll(9)
    if deed == 1 and game.hand_sizes[other] < 25:
        game.draw(other, 3)
    elif deed == 2 and card >= 0:
        game.discard(other, card)
    elif deed == 3 and card >= 0 and game.hand_sizes[seat] < 25:
        game.give_card(other, seat, card)
    elif deed == 4:
        game.discard_hand(other)
    elif deed == 5 and game.table["O"]:
        game.clear_away("O")
    elif deed == 6:
        game.take_points(other, 9)
    elif deed == 7:
        game.miss_turn(other)
    elif deed == 8:
        game.play_again()

def points(view, move, params):
    return 2 if move.is_trail else -1 if move.trick_owner == view.seat else 0

def at_end(game, params):
    for seat in range(game.seats):
        game.take_points(seat, game.hands[seat].sum())
"""
URANIUM_CHAOS = """
def after_turn(game, params):
    other, deed = game.roll(game.seats) - 1, game.roll(8)
    if deed == 1:
        game.give_star(other, 20)
    elif deed == 2:
        game.take_star(other, 5)
    elif deed == 3:
        game.give_pawn(other)
    elif deed == 4:
        game.take_pawn(other)
    elif deed == 5:
        game.discard_hand(other)
    elif deed == 6 and game.hand["n3"]:
        game.discard(game.seat, "n3")
    elif deed == 7:
        game.miss_turn(other)
    else:
        game.play_again()
"""


def moves_of(chunk):
    columns = rows_of(chunk)[1]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def stepped(variant, deals):
    """Each position of some games of random moves."""
    stepper = Stepper(variant.game.engine(variant), [{}] * variant.seats)
    rng = np.random.default_rng(0)
    for deal in range(deals):
        stepper.deal(0, deal)
        while not stepper.over:
            yield stepper
            stepper.play(int(rng.integers(stepper.state.n_moves)))


def test_no_verb_loses_a_card_or_a_point_in_casino():
    rule = written(CHAOS)
    variant = under("casino", rule, seats=3, cards_per_turn="any", captures_per_turn=2)
    sizes = set()
    for stepper in stepped(variant, 12):
        state = stepper.state
        deck = np.roll(state.deck.cards[: state.deck.capacity], -state.deck.top)[: state.deck.size]
        hidden = np.bincount(deck, minlength=32) + state.hands.sum(axis=0) - state.hands[state.seat]
        assert hidden[:24].tolist() == stepper.view.unseen.tolist()
        assert state.hands.min() >= 0 <= state.table.min()
        assert state.hands.sum(axis=1).tolist() == state.held.tolist()
        assert state.table.sum() == state.table_size
        sizes.update(state.held.tolist())
    assert min(sizes) == 0 < 6 < max(sizes)
    chunk = play(variant, ["careful", "random", SEARCH], range(10))
    assert total(chunk, "point_sources") == total(chunk, "seat_points")
    assert total(chunk, "point_sources", "lost to house rule rule") < 0
    left = total(chunk, "element_left_in_hand") + total(chunk, "element_left_on_table")
    assert total(chunk, "element_drawn") - left == total(chunk, "element_scored")
    scores = np.array([chunk.games[f"score_{seat}"] for seat in range(3)])
    leaders = (1 << np.arange(3)) @ (scores == scores.max(axis=0))
    assert chunk.games["winners"].tolist() == leaders.tolist()


def test_no_verb_loses_a_card_or_a_star_in_uranium():
    variant = under("uranium", written(URANIUM_CHAOS), seats=3, pawns=2, finish_round=True)
    for stepper in stepped(variant, 6):
        check_cards_are_conserved(stepper)
        state = stepper.state
        for held, copies in ((state.stars_held, 1), (state.stars_doubled, 2)):
            assert held.tolist() == ((state.stars >= copies) @ [1, 2, 4]).tolist()
        assert state.pawns.min() >= 0
    routes = play(variant, ["careful", "greedy"], range(100)).totals["route_lengths"].by_key()
    assert routes["5"] > 0  # which two pawns alone would not allow


def test_a_rules_luck_follows_the_deal_and_leaves_the_cards_alone():
    rule = written("""
        def after_deal(game, params):
            game.give_points(0, game.roll(50))
    """)
    variants = under("casino", rule), under("casino")
    steppers = [Stepper(each.game.engine(each), [{}] * 2) for each in variants]
    starts = []
    for deal, rotation in np.ndindex(60, 2):
        for stepper in steppers:
            stepper.deal(0, deal, rotation)
        assert np.array_equal(*(stepper.state.hands for stepper in steppers))
        starts.append(int(steppers[0].view.scores[0]))
    assert starts[::2] == starts[1::2]
    assert len(set(starts)) > 25


def test_search_does_not_know_a_rules_luck():
    """Each trail is a gamble of 60 points either way, which foresight would always win."""
    rule = written("""
        def after_move(game, move, params):
            if move.is_trail and game.turn == 1:
                game.give_points(game.seat, 60 if game.chance(0.5) else -60)
    """)
    chunk = play(under("casino", rule, max_turns=2), [SEARCH], range(400))
    given, taken = (total(chunk, f"house_points_{way}") / 60 for way in ("given", "taken"))
    assert given + taken > 100
    assert abs(given - taken) < 3 * (given + taken) ** 0.5


def test_turns_are_missed_and_repeated():
    rule = written("""
        def after_deal(game, params):
            game.miss_turn(0)
        def after_turn(game, params):
            game.remember(game.seat, "turns", game.recall(game.seat, "turns") + 1)
            if game.seat == 2 and game.recall(2, "turns") == 1:
                game.play_again()
                game.miss_turn(1)
    """)
    for game in ("casino", "uranium"):
        chunk = play(under(game, rule, seats=3, max_turns=8), ["random"], range(1), logged=1)
        seats = {move["turn"]: move["seat"] for move in moves_of(chunk) if move["turn"]}
        assert seats == {2: 1, 3: 2, 4: 2, 5: 0, 7: 2, 8: 0}


@pytest.mark.parametrize("game", ["casino", "uranium"])
def test_a_rule_ends_the_game_and_names_the_winners(game):
    rule = written("""
        PARAMS = {"turn": 3}
        def after_turn(game, params):
            if game.turn == params["turn"]:
                game.end()
        def at_end(game, params):
            for seat in range(game.seats):
                if game.turn > 3 and game.scores[seat] == game.scores.min():
                    game.win(seat)
    """)
    for turn, best in ((3, np.max), (4, np.min)):
        chunk = play(under(game, rule, rule__turn=turn), ["random"], range(50))
        scores = np.array([chunk.games["score_0"], chunk.games["score_1"]])
        assert chunk.games["winners"].tolist() == ([1, 2] @ (scores == best(scores, 0))).tolist()
        assert total(chunk, "endings", "house_rule") == (chunk.games["turns"] == turn).sum() == 50


@pytest.mark.parametrize("strategy", ["greedy", "novice", "patient", "careful", SEARCH])
def test_every_strategy_of_casino_takes_the_points_and_obeys_the_ban(strategy):
    rule = written("""
        def points(view, move, params):
            return 90 * (move.is_trail and move.from_hand["Al"])
        def allows(view, move, params):
            return move.formula not in ["SiO2", "H2O"]
    """)
    variant = under("casino", rule, target=400, dealer_opening=False, upgrades=False)
    chunk = play(variant, [strategy], range(20), logged=20)
    assert not {"SiO2", "H2O"} & set(chunk.moves["subject"])
    assert total(chunk, "house_scores") > 0.8 * total(chunk, "house_offers") > 20


@pytest.mark.parametrize("strategy", ["greedy", "novice", "careful", SEARCH])
def test_every_strategy_of_uranium_takes_the_points_and_obeys_the_ban(strategy):
    rule = written("""
        def points(view, move, params):
            return 5000 if move.symbol == "He" else 0
        def allows(view, move, params):
            return move.is_swap or move.cards <= 4
    """)
    moves = moves_of(play(under("uranium", rule, max_turns=9), [strategy], range(30), logged=30))
    builds = [move for move in moves if move["move"] == "build"]
    assert max(sum(map(str.isdigit, move["cards"])) for move in builds) == 4
    first = Counter(move["subject"] for move in moves if move["turn"] == 1)
    assert first["He"] >= 20


def test_a_player_who_is_allowed_no_atom_swaps():
    rule = written("""
        def allows(view, move, params):
            return move.is_swap or view.turn > 2 or view.stage == 1
    """)
    moves = moves_of(play(under("uranium", rule), ["greedy"], range(5), logged=5))
    assert {(move["move"], move["options"]) for move in moves if move["turn"] <= 2} == {("swap", 0)}


def test_it_reads_names_and_the_designers_own_columns(folder):
    (folder / "list.csv").write_bytes("formula;Класс;Danger\nH2O;safe;\nSiO2;sand;1,5".encode())
    (folder / "deck.csv").write_text("element,count,value,Hue\nO,40,1,red\nH,30,1,\nSi,20,2,grey")
    rule = written("""
        def red_cards(view, move):
            return sum(move.from_hand[e] for e in range(3) if view.element_text(e, "hue") == "red")

        def points(view, move, params):
            if not move.is_capture:
                return 0
            is_sand = move.text("class") == "sand" and view.formula_of(move.substance) == "SiO2"
            is_sand = is_sand and any(view.symbol_of(e) == "Si" for e in range(3))
            return 100 * is_sand + 20 * move.number("danger") + 1000 * red_cards(view, move)
    """)
    variant = under("casino", rule, deck="deck.csv", substances="list.csv", target=10**5)
    moves = moves_of(play(variant, ["random"], range(20), logged=20))
    points = {(m["subject"], m["cards"]): m["points"] for m in moves if m["move"] == "capture"}
    assert points == {("H2O", "H"): 6, ("H2O", "O"): 1006, ("SiO2", "Si"): 137, ("SiO2", "O"): 1137}


def test_a_helper_can_return_an_array_or_a_list():
    rule = written("""
        def left(view, move):
            return view.hand - move.from_hand
        def kinds(cards):
            return [n for n in cards if n]
        def points(view, move, params):
            hand, again = left(view, move), left(view, move) * 0
            return len(kinds(hand)) + again.sum() - (view.hand > move.from_hand).sum()
    """)
    assert total(play(under("casino", rule), ["greedy"], range(300)), "house_offers") == 0
