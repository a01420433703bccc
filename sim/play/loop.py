"""The play loop, written once for all games and all strategies.

`world` is a spare state for strategies that search. `race` follows who leads.
"""

from typing import Any

import numpy as np

from sim.compiled.intrinsics import call
from sim.compiled.jit import compiled, entry_point
from sim.compiled.lanes import prefetch
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.model.totals import BUCKETS
from sim.play.measures import LeadTracker, count_decision, count_result, follow_race, start_race
from sim.play.results import count_sides
from sim.play.state import (
    State,
    count_game,
    count_move,
    describe_moves,
    list_moves,
    move_code,
    place_of,
    play,
    set_up,
)
from sim.play.streams import Stream, restart
from sim.play.tally import Counters, Tally, close_bucket


class Player(Struct, constant=True):
    """A strategy in its place in the line-up."""

    params: Row[np.float64]
    rng: Stream
    scratch: Struct  # its own memory
    address: int  # of the compiled strategy
    reads_details: bool  # needs `describe_moves` to have filled in the views
    uses_scratch: bool  # takes `scratch` after the usual four arguments
    searches: bool  # takes `scratch`, a spare state to play on, and the halt flag


class Outcomes(Struct):
    """One row for each game of a chunk."""

    winners: Row[np.uint8]
    ending: Row[np.uint8]
    turns: Row[np.int32]
    decisions: Row[np.int32]
    scoring_turns: Row[np.int32]
    lead_changes: Row[np.int32]
    scores: Grid[np.int32]  # by seat, then game
    # Each is empty in a game that has none.
    teams: Row[np.int32]
    factions: Row[np.int64]


class MoveLog(Struct):
    """A row for each time that a strategy is asked. A `size` beyond the rows means an overflow."""

    game: Row[np.int64]
    turn: Row[np.int32]
    seat: Row[np.uint8]
    stage: Row[np.uint8]
    choice: Row[np.int32]
    code: Row[np.int64]
    points: Row[np.int32]
    options: Row[np.int32]
    size: Index
    first_unlogged_game: int


class Halt(Struct):
    """Another thread's way to stop the loop."""

    requested: bool


class Batch(Struct):
    """The deals to play, who plays them, and where the results go."""

    players: tuple[Player, ...]  # by training, then by place in the line-up
    outcomes: Outcomes
    log: MoveLog
    race: LeadTracker
    halt: Halt
    by_bucket: Grid[np.int64]
    self_play: Counters  # empty, unless the players give their chances
    self_play_by_bucket: Grid[np.int64]
    self_play_recorder: int  # the address of `play_and_note`, or 0
    seed: int
    first_deal: Index
    stop_deal: Index
    rotations: Index
    trainings: Index  # which take the buckets in turn
    first_player: Index  # of the present bucket's training
    # Kept up to date so that an error can say where it happened.
    game: Index
    place: Index  # in `players`
    choice: int


class IllegalMoveError(Exception):
    """A strategy chose a move that is not in the list."""


@entry_point
def play_deals(batch: Batch, state: Any, view: Any, moves: Any, world: Any, tally: Any) -> None:
    """Play a batch's deals, each in every rotation.

    They are played a bucket at a time, so that one small set of counters stays in the processor's
    cache.
    """
    for first in range(batch.first_deal, min(batch.first_deal + BUCKETS, batch.stop_deal)):
        batch.first_player = first % batch.trainings * state.seats
        for deal in range(first, batch.stop_deal, BUCKETS):
            ever_won, always_won = 0, -1
            for rotation in range(batch.rotations):
                play_game(batch, deal, rotation, state, (view, moves, world), tally)
                ever_won, always_won = ever_won | state.winners, always_won & state.winners
            if batch.halt.requested:
                return
            tally.deals += 1
            tally.deals_won_by_one_seat += (ever_won == always_won) & (
                count_sides(state, ever_won) == 1
            )
        close_bucket(tally, batch.by_bucket[first % BUCKETS])
        close_bucket(batch.self_play, batch.self_play_by_bucket[first % BUCKETS])


@compiled
def play_game(
    batch: Batch, deal: int, rotation: int, state: State, views: Any, tally: Tally
) -> None:
    batch.game = deal * batch.rotations + rotation
    state.rotation = rotation
    for seat in range(state.seats):
        player = batch.players[batch.first_player + place_of(state, seat)]
        restart(player.rng, batch.seed, seat, batch.game)
    set_up(state, batch.seed, deal)
    start_race(batch.race)
    expect_outcome(batch, state)
    decisions = 0
    while not state.is_over:
        if batch.halt.requested:
            return
        batch.place = batch.first_player + place_of(state, state.seat)
        player = batch.players[batch.place]
        list_moves(state)
        move = ask(batch, player, state, views)
        if batch.game < batch.log.first_unlogged_game:
            log_move(batch.log, batch.game, state, move)
        if state.stage == 0:
            decisions += 1
            count_decision(state, tally)
        count_move(state, move, tally)
        if batch.self_play_recorder:
            call(batch.self_play_recorder, (batch.self_play, state, move))
        else:
            play(state, move)
        follow_race(batch.race, state, tally)
    tally.decisions += decisions
    count_result(batch.race, state, tally)
    count_game(state, tally)
    note_outcome(batch, state, decisions)


@compiled
def ask(batch: Batch, player: Player, state: State, views: Any) -> int:
    """Call a player's strategy, and return its move if that is legal."""
    view, moves, world = views
    if player.reads_details:
        describe_moves(state)
    usual = (view, moves, player.params, player.rng)
    if player.searches:
        move = call(player.address, (*usual, player.scratch, world, batch.halt))
    elif player.uses_scratch:
        move = call(player.address, (*usual, player.scratch))
    else:
        move = call(player.address, usual)
    if not 0 <= move < state.n_moves:
        batch.choice = move
        raise IllegalMoveError
    return int(move)


@compiled
def log_move(log: MoveLog, game: int, state: State, move: int) -> None:
    row = log.size
    log.size += 1
    if row < len(log.game):
        log.game[row], log.turn[row], log.seat[row] = game, state.turn, state.seat
        log.stage[row], log.choice[row], log.code[row] = state.stage, move, move_code(state, move)
        log.points[row], log.options[row] = state.points[move], state.options


@compiled
def expect_outcome(batch: Batch, state: State) -> None:
    """Prefetch the row that this game's outcome will be written to.

    A bucket's rows lie far apart, so each must come from memory.
    """
    outcomes, row = batch.outcomes, batch.game - batch.first_deal * batch.rotations
    prefetch(outcomes.winners, row)
    prefetch(outcomes.ending, row)
    prefetch(outcomes.turns, row)
    prefetch(outcomes.decisions, row)
    prefetch(outcomes.scoring_turns, row)
    prefetch(outcomes.lead_changes, row)
    for seat in range(state.seats):
        prefetch(outcomes.scores[seat], row)


@compiled
def note_outcome(batch: Batch, state: State, decisions: int) -> None:
    outcomes, row = batch.outcomes, batch.game - batch.first_deal * batch.rotations
    outcomes.winners[row] = state.winners
    outcomes.ending[row] = state.ending
    outcomes.turns[row] = state.turn
    outcomes.decisions[row] = decisions
    outcomes.scoring_turns[row] = state.scoring_turns
    outcomes.lead_changes[row] = batch.race.lead_changes
    for seat in range(state.seats):
        outcomes.scores[seat, row] = state.scores[seat]
    if len(outcomes.teams):
        outcomes.teams[row] = state.teams
    if len(outcomes.factions):
        outcomes.factions[row] = state.factions
