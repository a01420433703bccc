"""Who is ahead and who has won. A side is a team, or a seat that plays for itself.

Sets of seats and of sides, such as the arguments `seats` and `winners`, have a bit for each.
"""

from typing import NamedTuple

from sim.compiled.intrinsics import count_bits, lowest_bit
from sim.compiled.jit import compiled, signed
from sim.model.totals import TEAM_BITS, WHOLE_WIN
from sim.play.state import BELOW_ANY_SCORE, State


class Standings(NamedTuple):
    """Who leads, and by how much."""

    top_score: int
    lead: int  # over the next side
    leaders: int  # one bit for each seat of the sides with the top score


@compiled
def end_game(state: State, ending: int, winners: int) -> None:
    state.is_over, state.ending, state.winners = True, ending, winners


@compiled
def side_of(state: State, seat: int) -> int:
    return state.teams >> TEAM_BITS * seat & (1 << TEAM_BITS) - 1 if state.n_teams else signed(seat)


@compiled
def sides_among(state: State, seats: int) -> int:
    """A bit for each side that has one of these seats."""
    if not state.n_teams:
        return seats
    sides = 0
    for seat in range(state.seats):
        sides |= (seats >> seat & 1) << side_of(state, seat)
    return sides


@compiled
def seats_of(state: State, sides: int) -> int:
    """A bit for each seat of these sides."""
    seats = 0
    for seat in range(state.seats):
        seats |= (sides >> side_of(state, seat) & 1) << seat
    return seats


@compiled
def count_sides(state: State, seats: int) -> int:
    """How many sides have a seat in this set."""
    return int(count_bits(sides_among(state, seats)))


@compiled
def side_score(state: State, seat: int) -> int:
    """The score of a seat's side. A team's is the sum of its seats' scores."""
    if not state.n_teams:
        return int(state.scores[seat])
    score = 0
    for other in range(state.seats):
        score += state.scores[other] * (side_of(state, other) == side_of(state, seat))
    return score


@compiled
def best_rival_score(state: State, seat: int) -> int:
    """The best score of the other sides, or 0 if there are none."""
    best = BELOW_ANY_SCORE
    for other in range(state.seats):
        if side_of(state, other) != side_of(state, seat):
            best = max(best, side_score(state, other))
    return 0 if best == BELOW_ANY_SCORE else best


@compiled
def standings(state: State) -> Standings:
    if state.n_teams:
        return team_standings(state)
    best, second, leaders = state.scores[0], BELOW_ANY_SCORE, 1
    for seat in range(1, state.seats):
        score = state.scores[seat]
        leaders = leaders * (score <= best) | signed(score >= best) << seat
        best, second = max(best, score), max(second, min(best, score))
    return Standings(best, best - second, leaders)


@compiled
def team_standings(state: State) -> Standings:
    best = second = BELOW_ANY_SCORE
    leaders, waiting = 0, (1 << state.seats) - 1
    while waiting:
        seat = lowest_bit(waiting)
        seats, score = seats_of(state, 1 << side_of(state, seat)), side_score(state, seat)
        leaders = leaders * (score <= best) | seats * (score >= best)
        best, second = max(best, score), max(second, min(best, score))
        waiting &= ~seats
    return Standings(best, 0 if second == BELOW_ANY_SCORE else best - second, leaders)


@compiled
def best_among(state: State, seats: int) -> int:
    """Those of some seats whose sides have the best score among them."""
    best, leaders = BELOW_ANY_SCORE, 0
    for seat in range(state.seats):
        if seats >> seat & 1:
            score = side_score(state, seat)
            leaders = leaders * (score <= best) | signed(score >= best) << seat
            best = max(best, score)
    return leaders


@compiled
def result_of(state: State, seat: int) -> float:
    """A seat's result: 1 for a win, 0 for a loss, and an equal share among the sides that draw."""
    return float((state.winners >> seat & 1) / max(count_sides(state, state.winners), 1))


@compiled
def win_share(state: State) -> int:
    """The result of each winner, in units of which WHOLE_WIN make a win."""
    return WHOLE_WIN // max(count_sides(state, state.winners), 1)


@compiled
def turns_elapsed(state: State) -> int:
    """The turns so far, counted so that a round is one for each seat."""
    return state.turn + state.extra_turns
