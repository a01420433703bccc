"""What `game` can do in a designer's functions, the same compiled and in plain Python."""

from typing import Any

from numba.core import types
from numba.extending import overload, register_jitable

from sim.compiled.jit import INNER_OPTIONS, compiled, signed, unsigned
from sim.games.kit.piles import (
    EVERYONE,
    LISTING,
    NO_CARD,
    NOBODY,
    PLAYING,
    REVEALING,
    SETTING_UP,
    move_lowest,
)
from sim.games.kit.state import Kit, first_from, seats_in
from sim.house.referee import note, tell_only
from sim.model.totals import TEAM_BITS
from sim.play.house import House
from sim.play.streams import LARGEST_CHOICE
from sim.scripts.guards import MistakeError, UnlikePythonError, about, is_within, probability, whole
from sim.scripts.texts import TEXT, code_of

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
    move = unsigned(add_move(trace, game, whole(trace, kind), whole(trace, points)))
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
    if move == game.most_moves:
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
    if len(game.eliminated):
        skip_eliminated(trace, game)
    game.seat, game.decisions = game.owner, 0
    game.turn += int(is_playing(trace))


@compiled
def skip_eliminated(trace: House, game: Kit) -> None:
    seats = seats_in(game)
    if not seats:
        if game.is_ended:
            return
        raise MistakeError("every seat is out, so nobody has the next turn. End the game first")
    owner = first_from(game, game.owner, seats)
    if is_playing(trace) and game.revealed_turn != game.turn:
        game.extra_turns += (owner - game.owner) % game.seats
    game.owner = owner


@compiled
def is_playing(trace: House) -> bool:
    return trace.hook == PLAYING or trace.hook == REVEALING


@compiled
def ask(trace: House, game: Kit, seat: int) -> None:
    check_acting(trace)
    game.seat = seat_numbered(trace, game, seat)


@compiled
def end(trace: House, game: Kit) -> None:
    if not is_playing(trace):
        raise MistakeError("only play can end the game")
    game.is_ended = True


@verb
def win(trace: House, game: Kit, seat: Any = None) -> None:
    """`seat` may be a team's name instead. Where all play together, it may be left out."""
    end(trace, game)
    if seat is None:
        if game.n_teams != 1:
            raise MistakeError("say who wins, as in game.win(game.seat)")
        game.named_teams = 1
    elif is_text(seat):
        game.named_teams |= 1 << team_numbered(trace, game, seat)
    else:
        game.named_winners |= 1 << seat_numbered(trace, game, number_of(seat))


@compiled
def lose(trace: House, game: Kit) -> None:
    end(trace, game)
    game.is_lost = True


@compiled
def join_team(trace: House, game: Kit, seat: int, team: Any) -> None:
    others = game.teams & ~((1 << TEAM_BITS) - 1 << TEAM_BITS * seat)
    game.teams = others | team_numbered(trace, game, team) << TEAM_BITS * seat


@compiled
def team_numbered(trace: House, game: Kit, team: Any) -> int:
    """A team's number, from its name or its number."""
    if not is_text(team):
        if not 0 <= whole(trace, number_of(team)) < game.n_teams:
            raise MistakeError("there is no team {number}. They are numbered from 0")
        return int(number_of(team))
    for number in range(len(game.team_names)):
        if game.team_names[number] == number_of(team):
            return number
    trace.text = int(number_of(team))
    raise MistakeError("there is no team '{text}'. Name the teams on the class's line")


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def number_of(value: Any) -> Any:
    """A number as it is, and a text's code: so one function can be compiled for either."""
    return code_of(value) if is_text(value) else value


@overload(is_text, jit_options=INNER_OPTIONS, strict=False)
def _is_text(value: Any) -> Any:
    answer = value == TEXT
    return lambda value: answer


@overload(number_of, jit_options=INNER_OPTIONS, strict=False)
def _number_of(value: Any) -> Any:
    return (lambda value: code_of(value)) if value == TEXT else lambda value: value


@verb
def pass_on(trace: House, game: Kit, hands: Any, step: int = 1) -> None:
    """Give each seat's pile to the next seat that is not out, or with −1 to the one before."""
    if whole(trace, step) != 1 and step != -1:
        raise MistakeError("pass_on takes 1 for the next seat, or -1 for the one before")
    seats = seats_in(game)
    first = giver = first_from(game, 0, seats) if seats else 0
    cards = len(hands[giver])
    for steps in range(1, game.seats + 1):
        taker = (first + steps * int(step)) % game.seats
        if seats >> taker & 1:
            # What the taker held lies under what it is given, and is what it passes on in turn.
            held = len(hands[taker])
            move_lowest(hands[giver], cards, hands[taker])
            giver, cards = taker, held


@verb
def say(
    trace: House,
    game: Kit,
    words: Any,
    card: int = NO_CARD,
    seat: int = NOBODY,
    number: int = 0,
    to: int = EVERYONE,
) -> None:
    if is_playing(trace) or trace.hook == SETTING_UP:
        name = 0 if card == NO_CARD else signed(game.names[card_numbered(trace, game, card)])
        who = game.seat if seat == NOBODY else seat_numbered(trace, game, seat)
        note(trace, words, who, whole(trace, number), name)
        if to != EVERYONE:
            tell_only(trace, 1 << seat_numbered(trace, game, to))


@compiled
def check_acting(trace: House) -> None:
    if trace.hook == LISTING:
        raise MistakeError("moves may only look and offer. Do this in play")


@compiled
def seat_numbered(trace: House, game: Kit, seat: Any) -> int:
    if not is_within(trace, seat, 0, game.seats):
        raise MistakeError("there is no seat {number}. The next one is (seat + 1) % game.seats")
    return int(seat)


@compiled
def card_numbered(trace: House, game: Kit, card: Any) -> int:
    if not is_within(trace, card, 0, len(game.copies)):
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
    if not is_within(trace, card, first, stop):
        raise MistakeError("this spreadsheet has no card {number}")
    return int(card)


@compiled
def row_named(trace: House, game: Kit, name: Any, first: int, stop: int) -> int:
    for card in range(first, stop):
        if game.names[card] == code_of(name):
            return card
    about(trace, name)
    raise MistakeError("this spreadsheet has no '{text}'")
