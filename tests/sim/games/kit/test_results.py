"""Who wins a one-file game: teams, seats that are out, and a table that loses together."""

from pathlib import Path

import numpy as np
import pytest

from sim.errors import InputError, RuleError
from sim.games import find_game
from sim.model.totals import TEAM_BITS
from sim.play import steps
from tests.helpers.games import play
from tests.helpers.own_games import toy

# Seat 1 is out from the start, with the best score. The spy is whoever rolled for it.
SPIES = {
    "flags": 'seats=4, teams=("loyal", "spy")',
    "declared": """
        ending = option("score", among=("score", "team", "seat", "loss", "both", "typo"))
        out = Eliminated()
        spy = Number(secret=True)
        PICK = Move("picks {card}", simultaneous=True)
        def team(game, seat):
            return "spy" if seat == game.spy else "loyal"
        def reveal(game, moves):
            for seat in range(game.seats):
                game.highs += moves[seat].kind == game.PICK
            game.hand.pass_on()
            game.next_turn()
        """,
    "set_up": """
        USUAL
        game.spy, game.out[1], game.scores[1] = game.roll(4) - 1, 1, 100
        """,
    "moves": "game.offer(game.PICK if game.turn == 4 else game.PLAY, card=game.hand[game.seat][0])",
    "play": """
        game.scores[game.seat] += 1
        if game.turn < 5:
            game.next_turn()
            return
        if game.ending in ("team", "both"):
            game.win("spy")
        if game.ending in ("loss", "both"):
            game.lose()
        if game.ending == "seat":
            game.win(0)
        if game.ending == "typo":
            game.win("spies")
        game.end()
        """,
}


@pytest.fixture(scope="module")
def spies(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("game"))
        return find_game(str(Path(toy(**SPIES)).resolve()))


def spies_and_winners(game, ending):
    rows = play(game.variant({"ending": ending}), ["random"], range(200)).games
    spies = sum((rows["teams"] >> TEAM_BITS * seat & 1) << seat for seat in range(4))
    assert set(spies) == {1, 2, 4, 8}
    return spies, rows["winners"]


def test_a_team_that_is_named_wins_with_all_its_seats(spies):
    spy, winners = spies_and_winners(spies, "team")
    assert (winners == spy).all()


def test_a_seat_that_is_named_wins_for_its_team(spies):
    spy, winners = spies_and_winners(spies, "seat")
    assert (winners == np.where(spy == 1, 1, 0b1111 - spy)).all()


def test_a_team_whose_seats_are_all_out_cannot_win_on_score(spies):
    spy, winners = spies_and_winners(spies, "score")
    assert (winners == 0b1111 - spy).all()


def test_everyone_can_lose(spies):
    assert not spies_and_winners(spies, "loss")[1].any()


@pytest.mark.parametrize(
    ("ending", "message"), [("both", "both won and lost"), ("typo", "there is no team 'spies'")]
)
def test_an_unclear_result_is_a_mistake(spies, ending, message):
    with pytest.raises(RuleError, match=message):
        spies_and_winners(spies, ending)


def test_a_choice_of_texts_refuses_any_other(spies):
    with pytest.raises(InputError, match="ending"):
        spies.variant({"ending": "draw"})


def test_a_seat_that_is_out_has_no_turn_no_pick_and_no_hand_passed_to_it(spies):
    variant = spies.variant({})
    state, movers = variant.game.engine(variant).new_state(), []
    steps.deal(state, 0, 0)
    hands = [list(hand) for hand in state.own__hand]
    while not state.is_over:
        movers.append((state.turn, state.seat))
        steps.list_legal(state)
        steps.make(state, 0)
    assert movers == [(1, 0), (2, 2), (3, 3), (4, 0), (4, 2), (4, 3), (5, 2)]
    assert [list(hand) for hand in state.own__hand] == [hands[seat] for seat in (3, 1, 0, 2)]
    assert state.cells[0] == 3
