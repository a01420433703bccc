"""Asking the house rules, and counting what they do. A game's own house steps call these."""

from typing import Any

from numba.extending import overload

from sim.compiled.intrinsics import call
from sim.compiled.jit import INNER_OPTIONS, compiled, entry_point, signed
from sim.play.house import (
    ACTS,
    AFTER_MOVE,
    ALLOWS,
    AT_END,
    BANS,
    OFFERS,
    POINTS,
    POINTS_GIVEN,
    POINTS_TAKEN,
    SCORES,
    House,
)
from sim.play.results import standings
from sim.play.state import State, describe_moves, move_code
from sim.play.streams import HOUSE_STREAM, Stream, restart
from sim.scripts.guards import MistakeError
from sim.scripts.texts import code_of, known

# The most turns in a row that may be extra or missed ones.
MOST_ODD_TURNS = 200
MOST_POINTS = 1_000_000_000  # a stored score has 32 bits
ADDS = known("adds {number} point{s} to the move")
DEDUCTS = known("takes {number} point{s} off the move")


@compiled
def begin_game(state: State, seed: int, deal: int) -> None:
    """Reset the house rules for a new game.

    A rule's luck belongs to the deal, so every rotation and every variant meets the same.
    """
    house = state.house
    restart(house.rng, seed, HOUSE_STREAM, deal)
    house.odd_turns = house.winners = house.n_events = 0
    house.plays_again = house.is_ended = False
    for seat in range(state.seats):
        house.given[seat] = house.misses[seat] = 0
        for memory in range(house.memory.shape[1]):
            house.memory[seat, memory] = 0
    for counter in range(len(house.counts)):
        for rule in range(house.n_rules):
            house.counts[counter, rule] = 0


@compiled
def copy_house(copy: House, house: House, rng: Stream) -> None:
    """Copy the house rules' state for a search.

    What the rules remember is public. Their random numbers are not, so the copy gets its own.
    """
    restart(copy.rng, signed(rng.position), HOUSE_STREAM, 0)
    copy.odd_turns, copy.odd_rule, copy.odd_line = house.odd_turns, house.odd_rule, house.odd_line
    copy.plays_again, copy.is_ended, copy.winners = house.plays_again, False, 0
    for seat in range(len(house.given)):
        copy.given[seat], copy.misses[seat] = house.given[seat], house.misses[seat]
        for memory in range(house.memory.shape[1]):
            copy.memory[seat, memory] = house.memory[seat, memory]


@entry_point
def describe_view(state: Any) -> int:
    """Fill in the view's details, without those of the legal moves."""
    n_moves, state.n_moves = state.n_moves, 0
    describe_moves(state)
    state.n_moves = n_moves
    return 0


def refresh(state: State) -> None:
    """Bring the view's details up to date, if any rule reads them."""
    if state.house.describe:
        describe_view(state)


@overload(refresh, jit_options=INNER_OPTIONS, strict=False)
def _refresh(state: Any) -> Any:
    def by_address(state: State) -> None:
        """A direct call would compile the description, whether or not a rule needs it."""
        if state.house.describe:
            call(state.house.describe, (state,))

    return by_address


@compiled
def ask(state: State, rule: int, hook: int) -> int:
    """Call one hook of one rule.

    The view and the move are struct views, so to compiled code both are the state's address.
    """
    house = state.house
    address, params = house.rules[rule].hooks[hook], house.rules[rule].params
    house.rule, house.hook, house.steps = rule, hook, 0
    if hook <= ALLOWS or hook == AFTER_MOVE:
        return int(call(address, (house, state, state, params)))
    return int(call(address, (house, state, params)))


@compiled
def begin_listing(state: State) -> None:
    """Prepare to `judge` the moves of a decision."""
    state.house.offering = state.house.banning = 0
    refresh(state)


@compiled
def judge(state: State, code: int, points: int, place: int) -> bool:
    """Whether the rules allow a move. If so, its points are written as those of move `place`.

    Each rule's `points` hook sees only the game's own points, so the rules' order does not matter.
    """
    house, stage = state.house, 1 << state.stage
    house.code, house.points, offering = code, points, 0
    for rule in range(house.n_rules):
        is_asked = house.rules[rule].hooks[POINTS] and house.rules[rule].stages & stage
        extra = ask(state, rule, POINTS) if is_asked else 0
        if not state.stage:
            house.first_extras[rule] = extra
        house.extras[rule, place] = extra = extra or signed(house.first_extras[rule])
        points += extra
        offering |= signed(extra != 0) << rule
    house.points = points
    for rule in range(house.n_rules):
        is_asked = house.rules[rule].hooks[ALLOWS] and house.rules[rule].stages & stage
        if is_asked and not house.overruled >> rule & 1 and not ask(state, rule, ALLOWS):
            house.banning |= 1 << rule
            house.ban_rule, house.ban_line, house.line = rule, house.line, 0
            return False
    state.points[place] = points
    house.offering |= offering
    house.line = 0
    return True


@compiled
def end_listing(state: State) -> None:
    """Raise if the rules left no legal move, and note whether scoring moves still come first."""
    house = state.house
    if not state.n_moves:
        house.rule, house.line = house.ban_rule, house.ban_line
        raise MistakeError("it leaves the player no legal move. Allow one when all else is barred")
    state.scoring_first = True
    for move in range(state.n_scoring, state.n_moves):
        state.scoring_first &= state.points[move] == 0


@compiled
def count_listing(house: House) -> None:
    """Count the latest decision for each rule that changed points or forbade a move in it."""
    for rule in range(house.n_rules):
        house.counts[OFFERS, rule] += house.offering >> rule & 1
        house.counts[BANS, rule] += house.banning >> rule & 1


@compiled
def take_move(state: State, move: int) -> None:
    """Note a whole move that is about to be made. The game adds its points to the score."""
    house = state.house
    house.code, house.points, house.n_events = move_code(state, move), state.points[move], 0
    for rule in range(house.n_rules):
        extra = signed(house.extras[rule, move])
        if extra:
            house.rule = rule
            house.counts[SCORES, rule] += 1
            book_points(house, state.seat, extra)
            note(house, ADDS if extra > 0 else DEDUCTS, state.seat, abs(extra), 0)
            if abs(state.scores[state.seat]) > MOST_POINTS:
                house.line = 1
                raise MistakeError("it takes a score past a thousand million")


@compiled
def book_points(house: House, seat: int, points: int) -> None:
    """Count points that the running rule gave or took. The caller changes the score."""
    house.given[seat] += points
    house.counts[POINTS_GIVEN if points > 0 else POINTS_TAKEN, house.rule] += abs(points)


@compiled
def note(house: House, words: Any, seat: int, number: int, name: int) -> None:
    """Log an event of the running rule. `words` is a template, for the seat, number and name."""
    house.has_acted = True
    if house.n_events < len(house.events):
        event = house.events[house.n_events]
        event[0], event[1], event[2] = house.rule, code_of(words), seat
        event[3], event[4], event[5] = number, name, 0
    house.n_events += 1


@compiled
def tell_only(house: House, seats: int) -> None:
    """Keep the event that was just noted from all but these seats."""
    if house.n_events <= len(house.events):
        house.events[house.n_events - 1, 5] = ~seats


@compiled
def react(state: State, hook: int) -> None:
    """Call one hook of each rule that has it, in the order in which the rules were named."""
    house = state.house
    for rule in range(house.n_rules):
        if house.rules[rule].hooks[hook]:
            refresh(state)
            house.has_acted = False
            ask(state, rule, hook)
            house.counts[ACTS, rule] += house.has_acted
    house.line = 0


@compiled
def begin_turn(state: State) -> bool:
    """Go on to the next turn, and say whether it is played and not missed."""
    house = state.house
    is_extra, house.plays_again = house.plays_again and state.turn > 0, False
    if not is_extra:
        state.seat = state.seat + 1 if state.seat + 1 < state.seats else 0
    state.turn += 1
    is_missed = not is_extra and house.misses[state.seat] > 0
    house.misses[state.seat] -= is_missed
    house.odd_turns = house.odd_turns + 1 if is_extra or is_missed else 0
    if house.odd_turns > MOST_ODD_TURNS:
        house.rule, house.line = house.odd_rule, house.odd_line
        raise MistakeError("the game never ends: 200 turns in a row were extra ones, or missed")
    return not is_missed


@compiled
def check_begun(state: State) -> None:
    """Raise if the game is over before its first move, since it could not be stored or shown."""
    if state.is_over:
        state.house.line = 1
        raise MistakeError("the game is over before its first move")


@compiled
def finish(state: State, ending: int, by_score: bool) -> None:
    """Run the rules' last hook if the game is over, and settle the winners.

    `ending` is the ending to record if a rule ended the game.
    """
    house = state.house
    if house.is_ended:
        state.is_over, state.ending, by_score = True, ending, True
    elif not state.is_over:
        return
    react(state, AT_END)
    if house.winners or by_score:
        state.winners = house.winners or standings(state).leaders
