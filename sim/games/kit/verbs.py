"""What `game` can do in a designer's functions, the same compiled and in plain Python."""

from typing import Any

from numba.core import types
from numba.extending import overload, register_jitable

from sim.compiled.jit import INNER_OPTIONS, compiled, signed
from sim.games.kit.piles import LISTING, NO_CARD, NOBODY, PLAYING, SETTING_UP
from sim.games.kit.state import Kit
from sim.house.referee import note
from sim.play.house import House
from sim.play.streams import LARGEST_CHOICE
from sim.scripts.guards import MistakeError, UnlikePythonError, about, probability, whole
from sim.scripts.texts import code_of

MOST_CARDS_IN_MOVE = 32
LARGEST = 1_000_000_000
# These may be given lists, which need reference counting.
verb = register_jitable(_nrt=True, forceinline=True)


@verb
def offer(
    trace: House,
    game: Kit,
    kind: int,
    card: int = NO_CARD,
    cards: Any = None,
    seat: int = NOBODY,
    number: int = 0,
    points: int = 0,
) -> None:
    move = add_move(trace, game, whole(trace, kind), whole(trace, points))
    game.move_card[move] = NO_CARD if card == NO_CARD else card_numbered(trace, game, card)
    game.move_seat[move] = NOBODY if seat == NOBODY else seat_numbered(trace, game, seat)
    game.move_number[move] = whole(trace, number)
    if cards is not None:
        for each in cards:
            add_card(trace, game, move, card_numbered(trace, game, each))


@compiled
def add_move(trace: House, game: Kit, kind: int, points: int) -> int:
    move = game.n_moves
    if trace.hook != LISTING:
        raise MistakeError("only moves may offer")
    if move == len(game.move_kind):
        trace.number = move
        raise MistakeError("too many moves: over {number}. Raise most_moves on the class's line")
    if not (0 <= kind < game.n_kinds and -LARGEST <= points <= LARGEST):
        raise MistakeError("offer takes a Move first, and points within a thousand million")
    for place in range(game.move_size[move]):
        game.move_cards[move, place] = NO_CARD
    game.move_kind[move], game.move_size[move] = kind, 0
    game.points[move] = -points if game.lowest_wins else points
    game.n_moves, game.n_scoring = move + 1, game.n_scoring + (points > 0)
    game.offered |= 1 << kind
    return move


@compiled
def add_card(trace: House, game: Kit, move: int, card: int) -> None:
    if game.move_size[move] == MOST_CARDS_IN_MOVE:
        raise MistakeError("a move can name 32 cards at most")
    game.move_cards[move, game.move_size[move]] = card
    game.move_size[move] += 1


@compiled
def roll(trace: House, game: Kit, sides: int) -> int:
    check_acting(trace)
    if not 1 <= whole(trace, sides) <= LARGEST_CHOICE:
        raise MistakeError("a die cannot have {number} sides")
    return game.luck.integers(int(sides)) + 1


@compiled
def chance(trace: House, game: Kit, share: float) -> bool:
    check_acting(trace)
    return game.luck.random() < probability(trace, share)


@verb
def next_turn(trace: House, game: Kit, seat: Any = None) -> None:
    check_acting(trace)
    if seat is None:
        game.owner = game.owner + 1 if game.owner + 1 < game.seats else 0
    else:
        game.owner = seat_numbered(trace, game, seat)
    game.seat, game.decisions = game.owner, 0
    game.turn += int(trace.hook == PLAYING)


@compiled
def ask(trace: House, game: Kit, seat: int) -> None:
    check_acting(trace)
    game.seat = seat_numbered(trace, game, seat)


@compiled
def end(trace: House, game: Kit) -> None:
    if trace.hook != PLAYING:
        raise MistakeError("only play can end the game")
    game.is_ended = True


@compiled
def win(trace: House, game: Kit, seat: int) -> None:
    end(trace, game)
    game.named_winners |= 1 << seat_numbered(trace, game, seat)


@verb
def say(
    trace: House, game: Kit, words: Any, card: int = NO_CARD, seat: int = NOBODY, number: int = 0
) -> None:
    if trace.hook == PLAYING or trace.hook == SETTING_UP:
        name = 0 if card == NO_CARD else signed(game.names[card_numbered(trace, game, card)])
        who = game.seat if seat == NOBODY else seat_numbered(trace, game, seat)
        note(trace, words, who, whole(trace, number), name)


@compiled
def check_acting(trace: House) -> None:
    if trace.hook == LISTING:
        raise MistakeError("moves may only look and offer. Do this in play")


@compiled
def seat_numbered(trace: House, game: Kit, seat: Any) -> int:
    if not 0 <= whole(trace, seat) < game.seats:
        raise MistakeError("there is no seat {number}. The next one is (seat + 1) % game.seats")
    return int(seat)


@compiled
def card_numbered(trace: House, game: Kit, card: Any) -> int:
    if not 0 <= whole(trace, card) < len(game.copies):
        raise MistakeError("there is no card {number}")
    return int(card)


def present(trace: House, index: Any) -> Any:
    """An index that may stand for no card or seat."""
    raise TypeError("only compiled code can call this")


@overload(present, jit_options=INNER_OPTIONS | {"_nrt": True}, strict=False)
def _present(trace: Any, index: Any) -> Any:
    def checked(trace: House, index: int) -> int:
        if index == NO_CARD:
            raise UnlikePythonError("the index is −1, for no card or seat. Test for that first")
        return index

    return checked if isinstance(index, types.Integer) else lambda trace, index: index


@compiled
def row_within(trace: House, card: Any, first: int, stop: int) -> int:
    if not first <= whole(trace, card) < stop:
        raise MistakeError("this spreadsheet has no card {number}")
    return int(card)


@compiled
def row_named(trace: House, game: Kit, name: Any, first: int, stop: int) -> int:
    for card in range(first, stop):
        if game.names[card] == code_of(name):
            return card
    about(trace, name)
    raise MistakeError("this spreadsheet has no '{text}'")
