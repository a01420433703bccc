"""What a game's functions and its strategies can see and do."""

from pathlib import Path

import numpy as np
import pytest

import assay
from sim.games import find_game
from sim.play.stepper import Stepper
from tests.helpers.games import play
from tests.helpers.house_rules import total
from tests.helpers.own_games import toy

pytestmark = pytest.mark.usefixtures("folder")

EVERY_KIND = {
    "declared": """
        shown = Hands(cards, public=True)
        pot = Number()
        trump = Number(of=cards)
        key = Number(secret=True)
        row = Numbers(2)
        chips = PerSeat()
        bet = PerSeat(secret=True)
        dice = PerSeat(2, secret=True)
        GIVE = Move("gives {cards} to {seat} for {number}")
        @table
        def squares(game):
            return [n * n for n in range(game.size)]
        """,
    "set_up": """
        for seat in range(game.seats):
            for name in ("Low", "Mid", "Low"):
                game.deck.give(game.cards[name], game.hand[seat])
            game.chips[seat], game.bet[seat], game.dice[seat, 1] = seat, 10 + seat, 20 + seat
        game.deck.give(2, game.shown[1])
        game.deck.give(2, game.stack)
        game.deck.give_under(1, game.stack)
        game.pot, game.key, game.row[1] = game.squares[2], 9, game.stack.count(2)
        game.next_turn(1)
        """,
    "moves": "game.offer(game.GIVE, cards=game.hand[game.seat], seat=0, number=7, points=2)",
    "play": """
        if game.seat == 1:
            game.say("and shows {card}", card=move.cards[1])
            game.ask(move.seat)
        else:
            game.win(1)
        """,
    "guess": "game.key = 5",
}


def dealt(path, is_plain=False):
    variant = find_game(path).variant({})
    engine = variant.game.engine(variant)
    engine.is_plain = is_plain
    stepper = Stepper(engine, [])
    stepper.deal(0, 0)
    return stepper


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("game"))
        return str(Path(toy(**EVERY_KIND)).resolve())


@pytest.mark.parametrize("is_plain", [False, True])
def test_a_view_has_all_that_the_mover_knows_and_no_more(every_kind, is_plain):
    view = dealt(every_kind, is_plain).view
    names = [name for name in dir(view) if name[0] != "_" and name not in ("stage", "shown")]
    assert {name: np.array(getattr(view, name)).tolist() for name in names} == {
        "seat": 1,
        "seats": 2,
        "turn": 1,
        "scores": [0, 0],
        "PLAY": 0,
        "GIVE": 1,
        "size": 3,
        "squares": [0, 1, 4],
        "cards_name": [0, 1, 2],
        "cards_rank": [1, 2, 3],
        "cards_weight": [0.5, 1.5, 2.5],
        "cards_suit": [0, 1, 0],
        "deck_size": 7,
        "deck_counts": [0, 0, 0],
        "deck_known": [-1] * 7,
        "stack": [1, 2],
        "stack_size": 2,
        "stack_counts": [0, 1, 1],
        "hand": [0, 1, 0],
        "hand_sizes": [3, 3],
        "hand_counts": [[0, 0, 0], [2, 1, 0]],
        "shown_sizes": [0, 1],
        "shown_counts": [[0, 0, 0], [0, 0, 1]],
        "pot": 4,
        "trump": -1,
        "row": [0, 1],
        "chips": [0, 1],
        "bet": 11,
        "dice": [0, 21],
    }
    assert view.shown[:, :2].tolist() == [[-1, -1], [2, -1]]


@pytest.mark.parametrize("is_plain", [False, True])
def test_a_move_is_told_and_another_seat_can_answer_within_the_turn(every_kind, is_plain):
    stepper = dealt(every_kind, is_plain)
    assert stepper.moves.cards[0, :4].tolist() == [0, 1, 0, -1]
    made = stepper.decide([0])
    assert made.told["words"] == "gives Low ×2 and Mid to the 1st seat for 7"
    assert (made.points, stepper.view.seat, stepper.view.turn) == (2, 0, 1)
    stepper.play(0)
    assert stepper.state.winners == 0b10


def test_an_imagined_game_keeps_what_is_seen_and_guesses_the_rest(every_kind):
    real, world, rivals_hands = dealt(every_kind), dealt(every_kind), set()
    for seed in range(20):
        world.determinize(real.state, seed)
        assert not world.engine.miscounted(world.state)
        differences = set(world.engine.differences(world.state, real.state))
        assert differences - {"deck", "hand"} == {"key", "bet", "dice"}
        assert world.view.hand.tolist() == [0, 1, 0]
        assert world.state.own__bet.tolist() == [11, 11]
        assert 5 in world.state.cells
        rivals_hands.add(tuple(world.state.own__hand[0]))
    assert len(rivals_hands) > 8


def test_where_the_lowest_wins_scores_keep_their_sign_and_players_seek_few():
    lowest = toy(flags="lowest_wins=True", play="USUAL\ngame.scores[game.seat] -= 2")
    results = assay.run(lowest, players="greedy,random", games=2000, report="page.html")
    scores, winners = np.array(results.games["scores"].to_list()), results.games["winner"]
    assert scores.min() == -2
    is_decided = scores[:, 0] != scores[:, 1]
    assert winners.drop_nulls().to_list() == scores[is_decided].argmin(axis=1).tolist()
    assert results.sql("SELECT min(points), max(points) FROM moves").row(0) == (1, 3)
    points = "SELECT sum(total) FROM totals WHERE counter = 'seat_points'"
    assert results.sql(points).item() == int(scores.sum())
    (arm,) = results.to_dict()["arms"]
    assert arm["metrics"]["margin"]["mean"] == pytest.approx(np.ptp(scores, axis=1).mean())
    assert results.wins.filter(strategy="greedy")["low"].item() > 0.55


def test_the_counters_agree_with_the_moves():
    chunk = play(find_game(toy()).variant({}), ["random"], range(200), logged=200)
    highs = total(chunk, "counters", "highs")
    assert 0 < highs == total(chunk, "card_uses", "High") == (chunk.moves["points"] == 3).sum()
    assert total(chunk, "moves_made") == total(chunk, "moves_offered") == 800


@pytest.mark.slow
def test_a_suit_is_kept_and_shown_through_a_second_spreadsheet():
    Path("suits.csv").write_text("suit\nred\nblue\n")
    declared = 'suits = Cards("suits.csv", suit=str)\ntrump = Number(of=suits)'
    stepper = dealt(toy(declared, set_up="USUAL\ngame.trump = game.suits[game.cards.suit[1]]"))
    variant = stepper.engine.variant
    shown = {each.label: each.items for each in variant.game.host(variant).scene(stepper).spreads}
    assert shown["Trump"] == ["blue"]


def test_moves_that_differ_only_in_their_seat_and_cards_have_different_codes():
    moves = """
        for seat in range(game.seats):
            for card in game.cards:
                game.offer(game.PLAY, cards=(card,), seat=seat)
        """
    codes = dealt(toy(moves=moves, play="game.end()")).codes()
    assert len(set(codes)) == len(codes) == 6
