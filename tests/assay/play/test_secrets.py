"""A seat is told and shown what it could know, and nothing else."""

import re
from pathlib import Path
from random import Random

import pytest

import assay
from assay.play.narration import say_outcome, scene_lines
from assay.play.people import seat_players
from assay.play.session import GameSession
from sim.games import find_game
from sim.games.kit.piles import EVERYONE
from tests.helpers.own_games import EXAMPLES

pytestmark = pytest.mark.slow

TEST_GAMES = Path(__file__).parents[2] / "games"
GAMES = EXAMPLES | {
    name: str(TEST_GAMES / f"{name}.py") for name in ("sealed", "spies", "before/draft")
}
NAMES = ["Ann", "Bob", "Cy", "Di"]


def table_of(game, **settings):
    """A session in which people have every seat, at the start of a game."""
    variant = find_game(GAMES[game]).variant(settings)
    people = [f"human:{name}" for name in NAMES[: variant.seats]]
    session = GameSession(seat_players(people, variant), 0)
    session.begin(0)
    return session


def make(session, pattern):
    """Make the first move whose words match, and give those words."""
    seat = session.to_move
    move = next(each for each in session.legal_moves(seat) if re.match(pattern, each.words))
    session.apply(seat, move.choices)
    return move.words


def given_to(session, seat):
    return session.view(seat), session.legal_moves(seat), session.hint(seat)


def table_for(session, seat):
    view = session.view(seat)
    return "\n".join(scene_lines(view.scene, (), session.names, view.scores))


def last_lines(session):
    return [session.log(seat)[-1] for seat in session.people]


def in_sight(session, seat):
    """What a seat would see at a real table, read straight from the state."""
    state = session._stepper.state
    piles = [list(p) if p.seen_by in (EVERYONE, seat) else len(p) for p in state.piles]
    said = [event for event in state.house.told() if not event.hidden_from >> seat & 1]
    return piles, said, state.scores.tolist(), state.seat, state.is_over


def change_a_secret(session, seat, rng):
    """Just after the deal, swap two cards that a seat cannot tell apart, or turn a rival's die."""
    state = session._stepper.state
    if not state.n_piles:
        state.own__die[1 - seat] = state.own__die[1 - seat] % 6 + 1
        return
    hidden = [pile for pile in state.piles if pile.seen_by not in (EVERYONE, seat)]
    if not any(pile.starts_full for pile in hidden):  # each seat's own cards are then known
        owner = rng.randrange(state.seats)
        hidden = [pile for pile in hidden if pile.holder == owner]
    (one, here), (other, there) = rng.sample([(p, i) for p in hidden for i in range(len(p))], 2)
    cards = one[here], other[there]
    for pile, place, (old, new) in ((one, here, cards), (other, there, cards[::-1])):
        pile.slots[place] = new
        pile.copies[old] -= 1
        pile.copies[new] += 1
    session._stepper.look()


@pytest.mark.parametrize(
    "game", ["whist", "coop", "duel", "liars_dice", "draft", "deck_builder", "before/draft"]
)
def test_hidden_cards_and_dice_change_nothing_that_a_seat_is_given(game):
    real, twin, rng, compared = table_of(game), table_of(game), Random(0), 0
    for deal in range(40):
        seat = deal % real.variant.seats
        real.begin(deal)
        twin.begin(deal)
        change_a_secret(twin, seat, rng)
        while real.to_move is not None and in_sight(real, seat) == in_sight(twin, seat):
            assert given_to(real, seat) == given_to(twin, seat)
            compared += 1
            code = rng.choice(real._stepper.codes())
            if code not in twin._stepper.codes() or len(real.log(seat)) > 20:
                break
            for session in (real, twin):
                session.apply(session.to_move, (session._stepper.codes().index(code),))
    assert compared > 80


@pytest.mark.parametrize(
    ("game", "settings", "secret_moves", "movers"),
    [
        ("draft", {"seats": 3}, ".", "all but the last"),
        ("before/draft", {"seats": 3}, "picks", [0, 1]),
        ("sealed", {}, "bids", [0]),
        ("spies", {}, "buries", range(4)),
        ("spies", {}, "signs", range(4)),
        ("spies", {"choosing": "at once"}, "hides", range(4)),
    ],
)
def test_a_rivals_secret_move_changes_nothing_that_a_seat_is_given(
    game, settings, secret_moves, movers
):
    session, rng, compared = table_of(game, **settings), Random(0), 0
    seats = range(session.variant.seats)
    for deal in range(8):
        session.begin(deal)
        made = []
        while (mover := session.to_move) is not None and len(made) < 15:
            moves = session.legal_moves(mover)
            secret = [move for move in moves if re.match(secret_moves, move.words)]
            is_last = len(made) % len(seats) == seats[-1]
            if len(secret) > 1 and (not is_last if isinstance(movers, str) else mover in movers):
                given = []
                for move in rng.sample(secret, 2):
                    session.take_over(deal, [*made, move.choices])
                    given.append([given_to(session, seat) for seat in seats if seat != mover])
                assert session.is_finished or given[0] == given[1]
                compared += not session.is_finished
            made.append(rng.choice(moves).choices)
            session.take_over(deal, made)
    assert compared > 15


@pytest.mark.parametrize(
    "game", ["scopa", "pig", "whist", "coop", "duel", "liars_dice", "deck_builder"]
)
def test_open_moves_are_told_to_all_in_full(game):
    session, rng = table_of(game), Random(0)
    for deal in range(5):
        session.begin(deal)
        while (mover := session.to_move) is not None and len(session.log(mover)) < 100:
            move = rng.choice(session.legal_moves(mover))
            session.apply(mover, move.choices)
            (line,) = set(last_lines(session))
            assert line.startswith(f"{session.names[mover]} {move.words}")


def test_a_bid_into_a_secret_number_is_not_told_even_if_it_is_the_same_again():
    session = table_of("sealed")
    for _ in range(4):
        make(session, "bids 1")
    assert session.log(1) == ("Ann bids a number", "Bob bids 1") * 2


def test_simultaneous_moves_are_told_together_and_passed_hands_are_remembered():
    session = table_of("draft")
    hand = [move.words.removeprefix("picks ") for move in session.legal_moves(0)]
    first = make(session, "picks")
    assert session.log(0) == session.log(1) == ()
    second = make(session, "picks")
    assert session.log(0) == session.log(1) == (f"All at once: Ann {first}; Bob {second}",)
    (remembered,) = re.findall(r"Hand: 9 cards \((.*)\)", table_for(session, 0))
    assert all(card in remembered for card in hand[1:])


def test_a_simultaneous_move_may_stay_secret_and_what_is_told_is_remembered():
    session = table_of("spies", choosing="at once")
    cards = [make(session, words).split()[-1] for words in ("hides", "stores", "hides", "hides")]
    assert session.log(3) == (
        f"All at once: Ann hides a card; Bob stores {cards[1]}; Cy hides a card; "
        f"Di hides {cards[3]}",
    )
    vaults = re.findall("Vault: (.*)", table_for(session, 3))
    assert vaults == ["1 card", f"1 card ({cards[1]})", "1 card", f"1 card ({cards[3]})"]
    while session.to_move is not None:
        make(session, "hides")
    outcome = session.result().outcome
    assert say_outcome(session.variant, outcome, NAMES) == "Nobody wins after 3 turns."


def test_a_move_whose_kind_would_give_its_card_away_is_secret():
    session = table_of("spies", choosing="at once")
    for words in ("drops", "waits", "drops", "waits"):
        make(session, words)
    assert session.log(0) == (
        "All at once: Ann drops the first; Bob waits; Cy makes a secret move; Di waits",
    )


def test_a_move_that_names_a_seat_is_offered_and_typed_with_the_players_name():
    session = table_of("spies")
    (way,) = session.read_move(0, "shoots cy").ways
    assert way.words == "shoots Cy"
    assert session.hint(0, "shoots Cy") == [f"  {way.choices[0] + 1}. shoots Cy"]


def test_each_seat_is_told_what_it_could_see_of_a_move():
    session = table_of("spies")
    assert [len(session.log(seat)) for seat in range(4)] == [0, 1, 0, 0]
    assert "[you are the spy]" in session.log(1)[0]

    card = make(session, "passes .* Bob").split()[1]
    assert last_lines(session) == [f"Ann passes {c} to Bob" for c in [card] * 2 + ["a card"] * 2]
    assert f"(including {card})" in table_for(session, 0)
    assert card not in table_for(session, 2).split()

    make(session, "peeks")
    a, b, c = session._stepper.piles["deck"][12:15]
    sight = f"Bob sees in the deck: {a}, {b} and {c}"
    assert last_lines(session)[:2] == ["Bob peeks", f"Bob peeks  [{sight}]"]
    assert f"Deck: 12 cards, with {a}, then {b}, then {c} on top" in table_for(session, 1)
    assert "Deck: 12 cards\n" in table_for(session, 0)

    make(session, "buries")
    assert last_lines(session)[0] == "Cy buries something"

    card = make(session, "banks").split()[1]
    assert last_lines(session)[0] == f"Di banks {card}"
    assert re.findall("Vault: (.*)", table_for(session, 0))[2:] == ["1 card", f"1 card ({card})"]

    card = make(session, "shows .* Cy").split()[1]
    assert last_lines(session)[1:3] == [
        "Ann shows a card to Cy  [briefly]",
        f"Ann shows {card} to Cy  [Cy sees in Ann's hand: {card}]  [briefly]",
    ]

    card = make(session, "lays .* Cy").split()[1]
    assert last_lines(session)[0] == f"Bob lays a card and robs Cy  [reveals {card}]"

    make(session, "signs rock")
    assert last_lines(session)[1:3] == ["Cy makes a secret move", "Cy signs rock"]


def test_seats_that_are_out_show_at_once_and_secret_teams_at_the_end():
    session = table_of("spies")
    make(session, "shoots Cy")
    assert table_for(session, 0).count("Status: out") == 1
    assert "Team" not in table_for(session, 0)
    make(session, "shoots Di")
    assert re.findall("Team: (.*)", table_for(session, 0)) == ["loyal", "spy", "loyal", "loyal"]
    said = say_outcome(session.variant, session.result().outcome, NAMES)
    assert said == "Bob wins as the spy team after 2 turns."


def test_a_supply_and_a_seats_own_deck_are_shown_as_counts():
    table = table_for(table_of("deck_builder"), 0)
    assert "Supply: Copper ×46, Silver ×40, Gold ×30, Cottage ×8," in table
    own, rivals = re.findall("Deck: (.*)", table)
    assert re.fullmatch(r"5 cards \(Copper ×\d( and Cottage( ×\d)?)?\)", own)
    assert rivals == "5 cards"


def test_people_at_one_keyboard_each_get_only_their_own_lines(cli):
    players = "human:Ann,human:Bob,human:Cy,human:Di"
    typed = "\npeeks\n\nsigns rock\n\npeeks\n\n"
    said = cli("play", GAMES["spies"], "--players", players, "--no-store", input=typed).stdout
    before, anns, bobs, cys, dis = said.split("Pass the keyboard to ")
    assert ["you are the spy" in each for each in (before, anns, bobs, cys)] == [0, 0, 1, 0]
    assert ["Ann sees" in each for each in (anns, bobs, cys, dis)] == [1, 0, 0, 0]
    assert "Ann peeks\nBob makes a secret move\nCy peeks\n" in dis


def test_check_names_the_moves_that_are_secret_without_being_declared_so():
    (found,) = assay.check(GAMES["sealed"])
    (doubt,) = found.doubts
    assert re.match("BID seems to be secret.* told 'bids a number'", doubt)
