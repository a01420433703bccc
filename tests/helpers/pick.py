"""A third game, for what shared code must not assume.

Each turn offers three numbers, most of them below 0 and in no order. There is no finish line,
and every score starts at `start`.
"""

from typing import Annotated

import numpy as np

from sim.compiled.structs import Index
from sim.model.game import GameSpec
from sim.model.metrics import Metric
from sim.model.options import About, Options
from sim.play import state as steps
from sim.play.engine import StoredMove
from sim.play.house import House
from sim.play.results import standings
from sim.play.state import LegalMoves, SeatView, State, copy_play, restart_play
from sim.play.streams import Stream, below, restart
from sim.play.tally import CARD_LANES, Tally, common_keys

ENDINGS = ("rounds", "turns")
ROUNDS = 4


class PickOptions(Options):
    seats: Annotated[int, About("How many play.", "{} players")] = 2
    start: Annotated[int, About("The first score.", "a start of {}", {0: "no start"})] = 0


class Pick(State):
    luck: Stream
    start: int
    deal: Index


@steps.deal_game.of(Pick)
def set_up(game, seed, deal):
    restart_play(game)
    game.turn, game.deal = 1, deal
    for seat in range(game.seats):
        game.scores[seat] = game.start


@steps.find_moves.of(Pick)
def list_moves(game):
    restart(game.luck, game.deal, 0, game.turn)
    game.n_moves = game.options = 3
    game.n_scoring = 0
    for move in range(3):
        game.points[move] = below(game.luck, 12) - 9
        game.n_scoring += game.points[move] > 0


@steps.make_move.of(Pick)
def play(game, move):
    game.scores[game.seat] += game.points[move]
    game.scoring_turns += game.points[move] > 0
    if game.turn == ROUNDS * game.seats:
        game.is_over, game.winners = True, standings(game).leaders
    else:
        game.seat, game.turn = game.turn % game.seats, game.turn + 1


@steps.redeal.of(Pick)
def determinize(world, game, rng):
    copy_play(world, game)
    world.deal = game.deal


steps.move_code.of(Pick)(lambda game, move: move)
steps.describe_moves.of(Pick)(lambda game: None)
steps.count_move.of(Pick)(lambda game, move, tally: None)
steps.count_game.of(Pick)(lambda game, tally: None)


class PickView(SeatView, onto=Pick):
    pass


class PickMoves(LegalMoves, onto=Pick):
    pass


class PickEngine:
    state_class, view_class, moves_class = Pick, PickView, PickMoves

    def __init__(self, variant):
        self.variant, self.seats, self.start = variant, variant.seats, variant.options.start

    def new_state(self, restrictions):
        return Pick(
            scores=np.zeros(self.seats, np.int64),
            points=np.zeros(3, np.int32),
            opening_hands=np.zeros((self.seats, CARD_LANES), np.int16),
            house=House.of(),
            luck=Stream(),
            seats=self.seats,
            start=self.start,
        )

    def new_tally(self):
        return Tally(common_keys(self.variant, []))

    def name_totals(self, counted):
        return counted

    def stored_move(self, code):
        return StoredMove("pick", None, "")


GAME = GameSpec(
    name="pick",
    title="Pick",
    credit="Pick is made up.",
    version=1,
    options=PickOptions,
    components={},
    endings=ENDINGS,
    metrics=(Metric("points", "Points per game", "Of all seats.", "seat_points", "games"),),
    length_option=None,
    settle=lambda variant: variant,
    doubts=lambda variant: (),
    engine=PickEngine,
    say_move=str,
    host=None,
)
