"""Statistics of self-play: trained players' chances of winning, and their move frequencies.

A band is a tenth of the range of chances. A habit is a sort of move, such as trailing an O: see
`Engine.habits`. A seat is "sure" while its chance is at least `SURE`.
"""

from functools import cache
from typing import Any

import numpy as np
from numba import int64

from sim.compiled.intrinsics import address_of
from sim.compiled.jit import compiled, entry_point
from sim.compiled.structs import Grid, Row, Struct
from sim.model.metrics import SURE, TELLING
from sim.model.plan import Arm
from sim.model.totals import CHANCE_BANDS, LENGTH_STEPS, WHOLE_GAME, WHOLE_WIN
from sim.play import steps
from sim.play.engine import Engine
from sim.play.holdings import Holdings, has_invested, new_holdings, note_holdings
from sim.play.measures import length_step
from sim.play.results import count_sides, turns_elapsed, win_share
from sim.play.state import BELOW_ANY_SCORE, State, is_out, move_habit
from sim.play.tally import Counters, Keys

# The early favourite is the one after a third of the game's rounds.
EARLY = 3


class GameProgress(Struct):
    """What must be remembered of the current game until its result is known."""

    chances: Row[np.float64]  # by seat, as it last saw them
    sure_since: Row[np.int64]  # by seat: the turn since which it has been sure, or −1
    by_band: Grid[np.int64]  # by seat and band: how many of its moves
    favourites: Row[np.int64]  # by `length_step` of the round: the seat with the best chance, or −1
    habit: int  # of the decision in hand
    declines: bool  # whether that scores nothing, although it could
    before: Holdings  # the mover's, if it declines
    after: Holdings


class SelfPlayStats(Counters):
    """The counters that are kept only when trained players meet. Meanings: docs/database.md."""

    chance_moves: Row[np.int64]
    chance_expected: Row[np.int64]
    chance_won: Row[np.int64]
    habit_made: Row[np.int64]
    habit_greedy: Row[np.int64]
    habit_declines: Row[np.int64]
    habit_idle: Row[np.int64]
    habit_random: Row[np.int64]
    habit_ends_turn: Row[np.int64]
    habit_ruled: Row[np.int64]
    open_decisions: int
    telling_decisions: int
    points_passed_up: int
    declines_seen: int
    settled_at: int
    early_leads: int
    early_leads_won: int
    progress: GameProgress


def new_self_play_stats(arm: Arm, engine: Engine) -> tuple[Counters, int]:
    """The counters, and the address of the function that plays a move and adds to them."""
    if not arm.is_self_play:
        return Counters({}), 0
    bands, habits, seats = (
        Keys([*map(str, range(CHANCE_BANDS))]),
        engine.habits(),
        arm.variant.seats,
    )
    keys = {f"chance_{name}": bands for name in ("moves", "expected", "won")}
    keys |= {f"habit_{name}": Keys(habits) for name in ("made", "greedy", "declines", "idle")}
    keys |= {f"habit_{name}": Keys(habits, False) for name in ("random", "ends_turn", "ruled")}
    progress = GameProgress(
        chances=np.zeros(seats),
        sure_since=np.full(seats, -1, np.int64),
        by_band=np.zeros((seats, CHANCE_BANDS), np.int64),
        favourites=np.full(len(LENGTH_STEPS), -1, np.int64),
        before=new_holdings(),
        after=new_holdings(),
    )
    return SelfPlayStats(keys, progress=progress), _recorder_address(
        engine.state_class._numba_type_
    )


@cache
def _recorder_address(state_type: Any) -> int:
    return address_of(play_and_note, (SelfPlayStats._numba_type_, state_type, int64))


@entry_point
def play_and_note(stats: SelfPlayStats, state: Any, move: int) -> int:
    """Make a move, and add it to the statistics."""
    progress, turn, seat = stats.progress, state.turn, state.seat
    if state.stage == 0:
        note_chance(stats, state)
        note_habit(stats, state, move)
    steps.make(state, move)
    if state.stage == 0:
        if progress.declines:
            note_holdings(state, seat, progress.after)
            stats.declines_seen += 1
            stats.habit_idle[progress.habit] += not has_invested(progress.before, progress.after)
        stats.habit_ends_turn[progress.habit] += state.turn != turn or state.is_over
        stats.habit_ruled[progress.habit] += state.house.n_rules > 0 and state.house.n_events > 0
    if state.is_over:
        note_result(stats, state)
    return 0


@compiled
def note_chance(stats: SelfPlayStats, state: State) -> None:
    """Count the mover's own estimate of its chance of winning."""
    progress, seat, chance = stats.progress, state.seat, state.chance
    band = min(int(chance * CHANCE_BANDS), CHANCE_BANDS - 1)
    progress.by_band[seat, band] += 1
    stats.chance_expected[band] += int(chance * WHOLE_WIN + 0.5)
    outcomes = max(state.n_teams, 2) if state.n_teams else state.seats
    stats.open_decisions += 2 * (1 - SURE) / outcomes < chance < SURE
    stats.telling_decisions += state.stake >= TELLING
    if chance < SURE:
        progress.sure_since[seat] = -1
    elif progress.sure_since[seat] < 0:
        progress.sure_since[seat] = state.turn
    progress.chances[seat], favourite = chance, 0
    for other in range(state.seats):
        if is_out(state, other):  # it makes no more moves, so its chance is out of date
            progress.chances[other] = 0
        favourite = other if progress.chances[other] > progress.chances[favourite] else favourite
    progress.favourites[length_step(round_of(state))] = favourite


@compiled
def round_of(state: State) -> int:
    return (turns_elapsed(state) + state.seats - 1) // state.seats


@compiled
def note_habit(stats: SelfPlayStats, state: Any, move: int) -> None:
    """Set the move beside what a greedy and a random player would do in the very same place."""
    most, ties = BELOW_ANY_SCORE, 0
    for each in range(state.n_moves):
        ties = ties * (state.points[each] <= most) + (state.points[each] >= most)
        most = max(most, state.points[each])
    by_luck, by_greed, goal = WHOLE_GAME // state.n_moves, WHOLE_GAME // ties, state.goal_move
    for each in range(state.n_moves):
        habit = move_habit(state, each)
        stats.habit_random[habit] += by_luck
        stats.habit_greedy[habit] += by_greed * ((state.points[each] == most) & (goal < 0))
    if goal >= 0:
        stats.habit_greedy[move_habit(state, goal)] += WHOLE_GAME
    habit = stats.progress.habit = move_habit(state, move)
    stats.habit_made[habit] += 1
    stats.progress.declines = state.points[move] <= 0 < most
    if stats.progress.declines:
        stats.habit_declines[habit] += 1
        note_holdings(state, state.seat, stats.progress.before)
    stats.points_passed_up += state.points[move] < most


@compiled
def winners_sure_since(progress: GameProgress, state: State) -> int:
    """The turn from which every winner was sure of it, or −1."""
    since = 0
    for seat in range(state.seats):
        if state.winners >> seat & 1:
            if progress.sure_since[seat] < 0:
                return -1
            since = max(since, progress.sure_since[seat])
    return since


@compiled
def note_result(stats: SelfPlayStats, state: State) -> None:
    """Set the game's chances against its result, and clear them for the next game."""
    progress = stats.progress
    if count_sides(state, state.winners) == 1:
        early = round_of(state) // EARLY
        favourite = progress.favourites[length_step(early)] if early else -1
        since = winners_sure_since(progress, state)
        stats.settled_at += WHOLE_GAME if since < 0 else WHOLE_GAME * since // max(state.turn, 1)
        stats.early_leads += favourite >= 0
        stats.early_leads_won += favourite >= 0 and state.winners >> favourite & 1 == 1
    for step in range(length_step(round_of(state)) + 1):
        progress.favourites[step] = -1
    for seat in range(state.seats):
        won = (state.winners >> seat & 1) * win_share(state)
        progress.chances[seat], progress.sure_since[seat] = 0, -1
        for band in range(CHANCE_BANDS):
            stats.chance_moves[band] += progress.by_band[seat, band]
            stats.chance_won[band] += progress.by_band[seat, band] * won
            progress.by_band[seat, band] = 0
