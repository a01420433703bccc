"""The games behind a card table: what one seat does with each card, and what that is worth to it.

A deal is played once freely. It is then played again for each card move that the seat made, which
is now denied to it, and for each that it passed over at its first chance, which it must now take.
Any other experiment would repeat the free game, and so is not played.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from sim.compiled.jit import compiled, entry_point
from sim.compiled.structs import Index, Row, Struct
from sim.model.game import Restrictions
from sim.model.knowledge import Checkpoint
from sim.model.totals import BUCKETS, WHOLE_GAME, WHOLE_WIN, Totals, pair_key
from sim.play import steps
from sim.play.engine import Engine
from sim.play.holdings import Holdings, copies_held, has_gained_cards, new_holdings, note_holdings
from sim.play.house import STEP_UNTRAINED
from sim.play.loop import Halt
from sim.play.results import win_share
from sim.play.state import card_moves_in
from sim.play.streams import Stream, restart
from sim.play.tally import Counters, Keys, close_bucket
from strategies.learning.denial import Denial, avoid_denied, insist_on, new_denial
from strategies.learning.network import Network, chance_from, chosen_move, judge_moves, network_for
from strategies.learning.self_play import WORK_OF_ASKING

NONE = -1  # in the place of a card move


class CardCounters(Counters):
    """The counters of a card table, of the tested seat alone. Meanings: docs/database.md."""

    table_offers: Row[np.int64]
    table_takes: Row[np.int64]
    table_games_offered: Row[np.int64]
    table_games_taken: Row[np.int64]
    table_games_passed_over: Row[np.int64]
    table_take_times: Row[np.int64]
    table_take_points: Row[np.int64]
    table_takes_kept: Row[np.int64]
    table_held: Row[np.int64]
    table_stakes: Row[np.int64]
    table_games_tested: Row[np.int64]
    table_denied: Row[np.int64]
    table_forced: Row[np.int64]
    table_shifts: Row[np.int64]
    table_games: int
    table_wins: int
    table_work: int


class Choices(Struct):
    """What the tested seat was offered in one game, and what it took. Rows are by card move."""

    offered: Row[np.int64]  # a list of the card moves
    n_offered: Index
    offers: Row[np.int64]
    takes: Row[np.int64]
    turns: Row[np.int64]  # of the takes, summed
    was_passed_over: Row[np.uint8]  # at the first chance
    # Of the decision in hand.
    in_decision: Row[np.int64]  # a list of the card moves
    moves: Row[np.int64]  # how many moves make it
    best_odds: Row[np.float64]  # of those moves
    latest_take: int  # if the seat's last move named one card alone
    before: Holdings  # that move
    after: Holdings


class Experiments(Struct):
    """One thread's players and memory for the games of a card table."""

    own: Network  # the tested seat's
    rivals: Network
    denial: Denial
    rng: Stream
    halt: Halt
    choices: Choices
    counters: CardCounters
    is_tested: Row[np.uint8]  # by card move
    # The card moves that are followed through each other's denial.
    followed: Row[np.int64]
    followed_takes: Row[np.int64]  # in the latest game
    seed: int
    deal: int
    seat: Index


class CardTester:
    """Plays one player's share of a card table, on one thread."""

    def __init__(
        self,
        engine: Engine,
        restrictions: Sequence[Restrictions],
        player: Checkpoint,
        halt: Halt,
        *,
        tested: Collection[str] = (),
        followed: Sequence[str] = (),
        instead: tuple[Checkpoint, Collection[str]] | None = None,
    ) -> None:
        """`instead` is another player for the tested seat, and the card moves denied to it."""
        names = engine.card_moves()
        own, denied = instead or (player, ())
        rows = [name for name, field in CardCounters._fields.items() if not field.is_number]
        keys = {name: Keys(names) for name in rows if name.startswith("table_")}
        keys["table_shifts"] = Keys([pair_key(a, b) for a in followed for b in followed])
        by_card_move = ("offered", "offers", "takes", "turns", "in_decision", "moves")
        self._state = engine.new_state(restrictions)
        self._state.is_simulated = True
        self._experiments = Experiments(
            own=network_for(own, engine),
            rivals=network_for(player, engine),
            denial=new_denial(engine, denied),
            rng=Stream(),
            halt=halt,
            choices=Choices(
                **{name: np.zeros(len(names), np.int64) for name in by_card_move},
                was_passed_over=np.zeros(len(names), np.uint8),
                best_odds=np.zeros(len(names)),
                before=new_holdings(),
                after=new_holdings(),
            ),
            counters=CardCounters(keys),
            is_tested=np.array([name in tested for name in names], np.uint8),
            followed=np.array(list(map(names.index, followed)), np.int64),
            followed_takes=np.zeros(len(followed), np.int64),
        )

    def play(self, seed: int, deals: range, buckets: Sequence[int], players: int) -> Totals:
        """The totals of those deals that fall in some buckets. The seats are tested in turn."""
        experiments, state = self._experiments, self._state
        by_bucket = np.zeros((BUCKETS, len(experiments.counters.cells)), np.int64)
        experiments.seed = seed
        for bucket in buckets:
            for deal in deals[(bucket - deals.start) % BUCKETS :: BUCKETS]:
                experiments.deal, experiments.seat = deal, deal // players % state.seats
                try:
                    test_deal(experiments, state)
                except Exception as error:
                    where = f"turn {state.turn} of a game that was played for the card table"
                    raise state.house.fault(error, where, STEP_UNTRAINED) or error from None
            _close_bucket(experiments.counters, by_bucket[bucket])
        return experiments.counters.totals(by_bucket)


@entry_point
def _close_bucket(counters: CardCounters, bucket: Row[np.int64]) -> None:
    close_bucket(counters, bucket)


@entry_point
def test_deal(x: Experiments, state: Any) -> None:
    """Play a deal freely, and then each experiment that would go otherwise."""
    choices, counters = x.choices, x.counters
    x.own.work = x.rivals.work = 0
    wins = play_once(x, state, NONE, True)
    counters.table_games += 1
    counters.table_wins += wins
    counters.table_work += x.own.work + x.rivals.work
    for place in range(choices.n_offered):
        count_choices(x, state, choices.offered[place])
    for place in range(choices.n_offered):
        card_move = choices.offered[place]
        counters.table_games_tested[card_move] += x.is_tested[card_move]
        if x.is_tested[card_move] and choices.takes[card_move]:
            x.denial.is_on, x.denial.is_denied[card_move] = True, 1
            counters.table_denied[card_move] += play_once(x, state, NONE, False) - wins
            x.denial.is_on, x.denial.is_denied[card_move] = False, 0
            count_shifts(x, card_move)
        if x.is_tested[card_move] and choices.was_passed_over[card_move]:
            counters.table_forced[card_move] += play_once(x, state, card_move, False) - wins
    for place in range(choices.n_offered):
        card_move = choices.offered[place]
        choices.offers[card_move] = choices.takes[card_move] = choices.turns[card_move] = 0
    choices.n_offered = 0


@entry_point
def play_once(x: Experiments, state: Any, forced: int, is_free: bool) -> int:
    """Play the deal, and return the tested seat's wins. Its choices are noted in the free game."""
    restart(x.rng, x.seed, 0, x.deal)
    steps.deal(state, x.seed, x.deal)
    x.choices.latest_take = NONE
    for place in range(len(x.followed)):
        x.followed_takes[place] = 0
    while not (state.is_over or x.halt.requested):
        steps.list_legal(state)
        is_tested_seat, move = state.seat == x.seat, 0
        net = x.own if is_tested_seat else x.rivals
        if is_tested_seat and is_free:
            note_what_was_kept(x, state)
        if state.n_moves > 1 or net.last_stage:
            judge_moves(net, state)
            if is_tested_seat and x.denial.is_on:
                avoid_denied(x.denial, net, state)
            if is_tested_seat and forced != NONE and insist_on(forced, x.denial.found, net, state):
                forced = NONE
            move = chosen_move(net, state, x.rng)
            if is_tested_seat and is_free:
                note_decision(x, state, move)
            elif is_tested_seat:
                note_followed(x, state, move)
        net.work += WORK_OF_ASKING
        steps.make(state, move)
    return int((state.winners >> x.seat & 1) * win_share(state))


@compiled
def note_decision(x: Experiments, state: Any, move: int) -> None:
    """Note each card move that the seat could both make and leave, and those that it makes."""
    choices, counters, found = x.choices, x.counters, x.denial.found
    n_listed = list_card_moves(x, state)
    for place in range(n_listed):
        card_move = choices.in_decision[place]
        if choices.moves[card_move] < state.n_moves:
            if not choices.offers[card_move]:
                choices.offered[choices.n_offered] = card_move
                choices.n_offered += 1
                choices.was_passed_over[card_move] = 1
                counters.table_stakes[card_move] += stake_of(x, card_move, move)
            choices.offers[card_move] += 1
    n_named = card_moves_in(state, move, found)
    for place in range(n_named):
        card_move = found[place]
        if choices.moves[card_move] < state.n_moves:
            choices.was_passed_over[card_move] &= choices.offers[card_move] > 1
            choices.takes[card_move] += 1
            choices.turns[card_move] += state.turn
            counters.table_take_points[card_move] += state.points[move]
            if n_named == 1:
                choices.latest_take = card_move
                note_holdings(state, x.seat, choices.before)
    for place in range(n_listed):
        choices.moves[choices.in_decision[place]] = 0


@compiled
def list_card_moves(x: Experiments, state: Any) -> int:
    """List the card moves of a decision, and return how many there are."""
    choices, found, n_listed = x.choices, x.denial.found, 0
    for move in range(state.n_moves):
        for place in range(card_moves_in(state, move, found)):
            card_move = found[place]
            if not choices.moves[card_move]:
                choices.in_decision[n_listed], choices.best_odds[card_move] = card_move, -np.inf
                n_listed += 1
            choices.moves[card_move] += 1
            choices.best_odds[card_move] = max(choices.best_odds[card_move], x.own.odds[move])
    return n_listed


@compiled
def stake_of(x: Experiments, card_move: int, chosen: int) -> int:
    """What the player itself thinks that it would lose by a card move, in place of its choice."""
    loss = chance_from(x.own.odds[chosen]) - chance_from(x.choices.best_odds[card_move])
    return int(abs(loss) * WHOLE_WIN)


@compiled
def note_what_was_kept(x: Experiments, state: Any) -> None:
    """At the seat's next decision, see whether its last move has added to one of its piles."""
    choices = x.choices
    if choices.latest_take != NONE:
        note_holdings(state, x.seat, choices.after)
        is_kept = has_gained_cards(choices.before, choices.after)
        x.counters.table_takes_kept[choices.latest_take] += is_kept
        choices.latest_take = NONE


@compiled
def note_followed(x: Experiments, state: Any, move: int) -> None:
    for named in range(card_moves_in(state, move, x.denial.found)):
        for place in range(len(x.followed)):
            x.followed_takes[place] += x.followed[place] == x.denial.found[named]


@compiled
def count_choices(x: Experiments, state: Any, card_move: int) -> None:
    """Add the free game, which has just ended, to the counters of one card move."""
    choices, counters = x.choices, x.counters
    counters.table_offers[card_move] += choices.offers[card_move]
    counters.table_takes[card_move] += choices.takes[card_move]
    counters.table_games_offered[card_move] += 1
    counters.table_games_taken[card_move] += choices.takes[card_move] > 0
    counters.table_games_passed_over[card_move] += choices.was_passed_over[card_move]
    times = WHOLE_GAME * choices.turns[card_move] // max(state.turn, 1)
    counters.table_take_times[card_move] += times
    counters.table_held[card_move] += copies_held(state, x.seat, card_move)


@compiled
def count_shifts(x: Experiments, denied: int) -> None:
    """Count how much more often each followed card move was made while this one was denied."""
    n = len(x.followed)
    for row in range(n):
        for column in range(n if x.followed[row] == denied else 0):
            shift = x.followed_takes[column] - x.choices.takes[x.followed[column]]
            x.counters.table_shifts[row * n + column] += shift
