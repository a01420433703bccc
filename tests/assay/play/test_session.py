"""The game session, asked directly."""

import pytest

from assay.play.people import seat_players
from assay.play.session import GameSession
from sim.errors import InputError
from sim.games import find_game
from sim.play.host import RefusedError


@pytest.fixture(params=["casino", "uranium"])
def session(request):
    """Two people, at the start of a game."""
    session = GameSession(seat_players(["me", "me"], find_game(request.param).variant({})), 1)
    session.begin(0)
    return session


def first_move(session):
    move = session.legal_moves(session.to_move)[0]
    while not move.is_whole:
        move = session.legal_moves(session.to_move, move.choices)[0]
    return move.choices


def test_a_seat_sees_its_own_secrets_and_no_others(session):
    for seat in (0, 1):
        secrets = [spread for spread in session.view(seat).scene.spreads if spread.is_secret]
        assert {spread.seat for spread in secrets if spread.items} == {0, 1}
        assert {spread.seat for spread in secrets if any(spread.items)} == {seat}


def test_a_seat_learns_nothing_of_the_movers_moves(session):
    waiting = 1 - session.to_move
    assert session.legal_moves(waiting) == session.hint(waiting) == session.chances(waiting) == []
    with pytest.raises(RefusedError, match="not a legal move now"):
        session.read_move(waiting, "pass")


def test_a_move_that_is_illegal_or_out_of_turn_changes_nothing(session):
    mover, move = session.to_move, first_move(session)
    before = session.view(mover), session.legal_moves(mover)
    wrong = [move[:-1], (*move, 0), (-1, *move[1:]), (*move[:-1], 10**6)]
    for seat, choices in [(1 - mover, move), *((mover, each) for each in wrong)]:
        with pytest.raises(InputError, match="not a legal move now"):
            session.apply(seat, choices)
        assert (session.view(mover), session.legal_moves(mover)) == before
    session.apply(mover, move)
    assert len(session.log(mover)) == 1
    assert session.log(mover) == session.log(1 - mover)
