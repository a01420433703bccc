"""What the state of every game holds, and the steps that every game's rules supply."""

from typing import Any

import numpy as np

from sim.compiled.intrinsics import call
from sim.compiled.jit import GameStep, compiled, signed
from sim.compiled.struct_views import StructView, behind, read_only
from sim.compiled.structs import Grid, Index, Row, Struct
from sim.play.house import House
from sim.play.streams import Stream

BELOW_ANY_SCORE = -(1 << 62)


class State(Struct):
    """The base of every game's state: the fields that the play loop reads."""

    house: House
    scores: Row[np.int64]
    points: Row[np.int32]  # of each legal move, after `list_moves`
    opening_hands: Grid[np.int16]  # by seat and kind of card, padded to whole lanes
    seats: Index
    finish_line: int  # the score that a game is played to; 0 if it has none
    lowest_wins: bool  # if so, scores and points are turned round here, so more is still better
    games_begun: int  # by which a player notices a new game
    rotation: Index  # of the line-up around the table
    seat: Index  # who decides next
    turn: Index  # turns begun
    stage: int  # 0, unless a decision is asked in parts and the first is answered
    n_moves: Index
    n_scoring: int  # how many of the decision's options score
    scoring_first: bool  # whether those are listed first
    options: int  # how many options the decision counts as having
    goal_move: int  # the listed move that reaches a game's goal whatever it scores, or -1
    scoring_turns: int
    extra_turns: int  # that count towards rounds: of seats that were skipped, or moved with others
    is_move_hidden: bool  # whether the last move was kept from the other seats
    sealed: int  # a bit for each seat whose simultaneous move waits to be revealed
    n_teams: Index  # 0 if each seat plays for itself, and 1 if all win or lose together
    teams: int  # each seat's, in TEAM_BITS; its own number for as long as the teams are secret
    factions: int  # each seat's, in FACTION_BITS
    is_over: bool
    winners: int  # once it is over: a bit for each seat that has won or shares the win, if any
    ending: Index
    # What a trained player has made of its latest choice.
    chance: float  # of winning, after it
    stake: float  # how much of its best chance a random move would lose
    is_simulated: bool  # by a search or a learner, so no figure rests on it
    # In a designer's game, one that does not end is a mistake unless it may be cut off.
    may_be_cut_off: bool
    is_endless: bool  # whether that is the mistake that stopped it


@GameStep
def deal_game(state: Any, seed: int, deal: int) -> None:
    """Shuffle, deal, and stop at the first decision."""


@GameStep
def find_moves(state: Any) -> None:
    """Find the legal moves, in the order that a seed's games depend on."""


@GameStep
def describe_moves(state: Any) -> None:
    """Fill in what only some strategies read: all of the views beyond their basics."""


@GameStep
def make_move(state: Any, move: int) -> None:
    """Make a listed move, and go on to the next decision or the end."""


@GameStep
def move_code(state: Any, move: int) -> int:  # type: ignore[empty-body]
    """A number that names a listed move, whichever other moves are legal."""


@GameStep
def move_habit(state: Any, move: int) -> int:  # type: ignore[empty-body]
    """A listed first part's place among `Engine.habits`."""


@GameStep
def card_moves_in(state: Any, move: int, found: Row[np.int64]) -> int:  # type: ignore[empty-body]
    """Write a listed move's places among `Engine.card_moves`, and return how many it has."""


@GameStep
def redeal(world: Any, state: Any, rng: Stream) -> None:
    """Make `world` a copy of `state` in which all that the seat to move cannot see is redealt."""


@GameStep
def count_move(state: Any, move: int, tally: Any) -> None:
    """Add a move that is about to be made to the game's own counters."""


@GameStep
def count_game(state: Any, tally: Any) -> None:
    """Add a finished game to the game's own counters."""


@GameStep
def is_out(state: Any, seat: int) -> bool:  # type: ignore[empty-body]
    """Whether a seat is eliminated."""


@is_out.of(State)
def is_never_out(state: State, seat: int) -> bool:
    return False


# House rules replace those four steps that make a game, so everything plays through these.
@compiled
def set_up(state: State, seed: int, deal: int) -> None:
    if state.house.n_rules:
        call(state.house.set_up, (state, seed, deal))
    else:
        deal_game(state, seed, deal)


@compiled
def list_moves(state: State) -> None:
    if state.house.n_rules:
        call(state.house.list_moves, (state,))
    else:
        find_moves(state)


@compiled
def play(state: State, move: int) -> None:
    if state.house.n_rules:
        call(state.house.play, (state, signed(move)))
    else:
        make_move(state, move)


@compiled
def determinize(world: State, state: State, rng: Stream) -> None:
    """Make `world` a copy of `state` in which all that the mover cannot see is dealt again."""
    if state.house.n_rules:
        call(state.house.determinize, (world, state, rng))
    else:
        redeal(world, state, rng)


@compiled
def place_of(state: State, seat: int) -> int:
    """The place in the line-up of whoever plays a seat."""
    place = seat + state.rotation
    return place if place < state.seats else place - state.seats


@compiled
def restart_play(state: State) -> None:
    """Reset the fields of `State` for a new game, apart from the scores."""
    state.seat = state.turn = state.stage = state.scoring_turns = state.winners = 0
    state.extra_turns, state.goal_move, state.is_over = 0, -1, False
    state.games_begun += 1


@compiled
def copy_play(world: State, state: State) -> None:
    """Copy the scores, whose turn it is and the like from `state` into `world`."""
    for seat in range(state.seats):
        world.scores[seat] = state.scores[seat]
    world.seat, world.turn, world.stage = state.seat, state.turn, state.stage
    world.scoring_turns, world.extra_turns = state.scoring_turns, state.extra_turns
    world.is_over, world.winners = state.is_over, state.winners
    world.rotation, world.goal_move = state.rotation, state.goal_move
    world.games_begun = state.games_begun


class SeatView(StructView[Any]):
    """What a seat may know in every game."""

    __slots__ = ()

    @property
    def seat(self) -> int:
        """Your seat, from 0."""
        return int(behind(self).seat)

    @property
    def seats(self) -> int:
        """How many seats there are."""
        return int(behind(self).seats)

    @property
    def turn(self) -> int:
        """The number of this turn, from 1."""
        return int(behind(self).turn)

    @property
    def stage(self) -> int:
        """Which part of the decision this is, from 0."""
        return int(behind(self).stage)

    @property
    def scores(self) -> Row[np.int64]:
        """By seat: the score."""
        return read_only(behind(self).scores)


class LegalMoves(StructView[Any]):
    """The columns that the legal moves have in every game."""

    __slots__ = ()

    @property
    def points(self) -> Row[np.int32]:
        """By move: what it scores."""
        state = behind(self)
        return read_only(state.points[: state.n_moves])

    @property
    def scoring(self) -> int:
        """How many moves, from the first, may score. The rest score nothing."""
        state = behind(self)
        return int(state.n_scoring if state.scoring_first and not state.stage else state.n_moves)

    @property
    def goal(self) -> int:
        """The move that reaches the game's goal, whatever it scores, or −1."""
        return int(behind(self).goal_move)

    @property
    def options(self) -> int:
        """How many moves, from the first, count as options. A last resort does not."""
        state = behind(self)
        return int(state.n_moves if state.stage else state.options)


# Stored runs may hold copies of Assay 0.1's strategies, which import this name.
imagine = determinize
