"""Playing a range of whole deals, and handing the results over as columns.

It also watches the strategies, and names one that fails or falls silent. An "ask" is one call to a
strategy. A decision takes one ask, or two if it is made in two stages.
"""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.compiled.jit import ready
from sim.compiled.struct_views import behind
from sim.errors import RuleError, StrategyError
from sim.model.plan import Arm, StrategySpec
from sim.model.totals import BUCKETS, Chunk, Columns
from sim.play.engine import Engine
from sim.play.loop import Batch, Halt, IllegalMoveError, MoveLog, Outcomes, Player, play_deals
from sim.play.measures import LeadTracker
from sim.play.self_play_stats import new_self_play_stats
from sim.waiting import interruptible

T = TypeVar("T")

log = logging.getLogger("assay")

EXPECTED_ASKS_PER_GAME = 200
NO_LIMIT = 1 << 62
SILENT_SECONDS = 5  # after which a plug-in that has not answered gets a warning
# Games that never end are cut off if the first so many deals have at most so many of them.
TRIAL_DEALS, MOST_ENDLESS = 100, 2


class Strategy(Protocol):
    """A strategy that is ready to play one game."""

    spec: StrategySpec

    def take_place(self, view: Any, moves: Any) -> Player:
        """A player of its own, for one thread to use."""

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        """What an exception that it raised means, and where in its file."""


@dataclass(frozen=True)
class Job:
    """An arm, ready to be played. Threads share it."""

    arm: Arm
    engine: Engine
    strategies: Sequence[Strategy]  # by training, then by place in the line-up
    seed: int
    logged_games: int
    keeps_rows: bool = True  # False keeps only the totals
    stops_endless_games: bool = False  # as in a search, however many there are


class HaltedError(Exception):
    """Play was stopped at another thread's request."""


class Dealer:
    """The state, players and views with which one thread plays a job."""

    def __init__(self, job: Job, halt: Halt | None = None) -> None:
        self.job = job
        self.halt = halt or Halt()
        restrictions = [spec.restrictions for spec in job.arm.strategies]
        self.state = job.engine.new_state(restrictions)
        self.state.is_simulated = job.stops_endless_games
        # A spare state, on which searching strategies play out their simulations.
        self.world = job.engine.new_state(restrictions)
        self.view = job.engine.view_class(self.state)
        self.moves = job.engine.moves_class(self.state)
        self.players = tuple(each.take_place(self.view, self.moves) for each in job.strategies)
        game = job.arm.variant.game
        self._unused_columns = [name for name in ("teams", "factions") if not getattr(game, name)]

    def play(self, deals: range, most_asks: int = NO_LIMIT) -> Chunk:
        """Play some deals.

        If their log would have more than `most_asks` rows, only the first deals that fit are
        played, and at least one. A log that outgrows its room is found afterwards, and the deals
        are played again. So they are if a game never ends, but such games prove to be rare.
        """
        try:
            return self._chunk(deals, most_asks)
        except RuleError:
            if not (self.state.is_endless and self._allows_cutting_off()):
                raise
        return self._chunk(deals, most_asks)

    def _allows_cutting_off(self) -> bool:
        """Allow endless games to be cut off, if they are rare.

        The first deals decide, so that the answer is the same however a run is divided.
        """
        self.state.may_be_cut_off, endless = True, 0
        cut_off = len(self.job.arm.variant.game.endings) - 1
        for deal in range(TRIAL_DEALS):
            batch, _ = self._play(range(deal, deal + 1), 0)
            endless += cut_off in batch.outcomes.ending
            if endless > MOST_ENDLESS:
                self.state.may_be_cut_off = False
                return False
        return True

    def _chunk(self, deals: range, most_asks: int) -> Chunk:
        room = min(len(self._logged(deals)) * EXPECTED_ASKS_PER_GAME, most_asks)
        batch, tally = self._play(deals, room)
        while (asks := batch.log.size) > room:
            deals = deals[: max(1, len(deals) * most_asks // asks)]
            room = min(asks, most_asks) if len(deals) > 1 else asks
            batch, tally = self._play(deals, room)
        games = range(deals.start * self.job.arm.rotations, deals.stop * self.job.arm.rotations)
        outcomes = _arrays(batch.outcomes)
        for name in self._unused_columns:
            del outcomes[name]
        if self.state.lowest_wins:
            outcomes["scores"] *= -1
            batch.log.points[: batch.log.size] *= -1
        scores = {f"score_{seat}": row for seat, row in enumerate(outcomes.pop("scores"))}
        rows = {"game": np.arange(games.start, games.stop), **outcomes, **scores}
        return Chunk(
            arm=self.job.arm.number,
            deals=deals,
            games=rows if self.job.keeps_rows else {},
            moves=_decisions(batch.log, self.job.engine) if batch.log.size else None,
            totals=self.job.engine.name_totals(tally.totals(batch.by_bucket))
            | batch.self_play.totals(batch.self_play_by_bucket),
            seconds=self._seconds,
        )

    def _logged(self, deals: range) -> range:
        """The numbers of those of the deals' games whose moves are logged."""
        rotations = self.job.arm.rotations
        return range(deals.start * rotations, min(deals.stop * rotations, self.job.logged_games))

    def _play(self, deals: range, log_rows: int) -> tuple[Batch, Any]:
        arm, tally = self.job.arm, self.job.engine.new_tally()
        games = len(deals) * arm.rotations
        outcomes = _empty_rows(Outcomes, games)
        outcomes["scores"] = np.empty((arm.variant.seats, games), np.int32)
        outcomes |= {name: outcomes[name][:0] for name in self._unused_columns}
        self_play, self_play_recorder = new_self_play_stats(arm, self.job.engine)
        if arm.trainings > 1:  # only the buckets tell the players apart
            tally, self_play = tally.with_all_buckets(), self_play.with_all_buckets()
        batch = Batch(
            players=self.players,
            outcomes=Outcomes(**outcomes),
            log=MoveLog(
                **_empty_rows(MoveLog, log_rows), first_unlogged_game=self.job.logged_games
            ),
            race=LeadTracker(),
            halt=self.halt,
            by_bucket=np.zeros((BUCKETS, len(tally.cells)), np.int64),
            self_play=self_play,
            self_play_by_bucket=np.zeros((BUCKETS, len(self_play.cells)), np.int64),
            self_play_recorder=self_play_recorder,
            seed=self.job.seed,
            first_deal=deals.start,
            stop_deal=deals.stop,
            rotations=arm.rotations,
            trainings=len(self.players) // arm.variant.seats,
        )
        arguments = (batch, self.state, self.view, self.moves, self.world, tally)
        ready(play_deals, *arguments)

        def timed() -> float:
            started = time.perf_counter()
            play_deals(*arguments)
            return time.perf_counter() - started

        def asked() -> Asked:
            where = f"game {batch.game}, turn {self.state.turn}, of arm {arm.number}"
            return Asked(self.job.strategies[batch.place], self.players[batch.place], where)

        self._seconds = watched(timed, batch, (self.view, self.moves, self.world), asked)
        if self.halt.requested:
            raise HaltedError
        return batch, tally


class Asked(NamedTuple):
    """The strategy that is being asked for a move, and where, for error messages."""

    strategy: Strategy
    player: Player
    where: str

    def __str__(self) -> str:
        return f"Strategy '{self.strategy.spec.name}' ({self.strategy.spec.path or 'built in'})"


def watched(call: Callable[[], T], batch: Any, views: Any, asked: Callable[[], Asked]) -> T:
    """Make a call that asks strategies and house rules, and name one that fails or falls silent.

    `asked` says who is being asked at the moment. An endless loop cannot be stopped, so on a halt
    its thread is abandoned.
    """
    (view, moves, world), last, since = views, asked(), time.monotonic()

    def look_in() -> None:
        nonlocal last, since
        if batch.halt.requested:
            raise HaltedError
        if (now := asked()).where != last.where or now.player is not last.player:
            last, since = now, time.monotonic()
        elif time.monotonic() - since > SILENT_SECONDS and not now.strategy.spec.built_in:
            since = math.inf
            log.warning(
                f"{now} has not answered for {SILENT_SECONDS} seconds, in {now.where}. "
                "It may be in an endless loop. Ctrl-C stops it."
            )

    try:
        return interruptible(call, partial(setattr, batch.halt, "requested", True), look_in)
    except HaltedError:
        raise
    except IllegalMoveError:
        cause = f"it chose move {batch.choice}, but the moves are 0 to {len(moves.points) - 1}"
    except Exception as error:
        where = asked().where
        imagined = f"{where}, as '{asked().strategy.spec.name}' imagined it going on"
        if fault := behind(view).house.fault(error, where) or world.house.fault(error, imagined):
            raise fault from None
        cause = asked().strategy.explain(error, view, moves, asked().player)
    raise StrategyError(f"{asked()} failed in {asked().where}: {cause}.")


def _empty_rows(struct_class: Any, length: int) -> dict[str, NDArray[Any]]:
    rows = {name: field.type for name, field in struct_class._fields.items() if not field.is_number}
    return {name: np.empty(length, row.dtype.name) for name, row in rows.items()}


def _arrays(struct: Any) -> Columns:
    return {name: getattr(struct, name) for name, f in struct._fields.items() if not f.is_number}


def _decisions(log: MoveLog, engine: Engine) -> Columns:
    """One row for each decision, in order of play, from one row for each time of asking."""
    order = np.argsort(log.game[: log.size], kind="stable")
    asks = {name: column[order] for name, column in _arrays(log).items()}
    first = np.flatnonzero(asks["stage"] == 0)
    last = np.append(first[1:], log.size) - 1
    game = asks["game"][first]
    codes, which = np.unique(asks["code"][last], return_inverse=True)
    told = [engine.stored_move(code) for code in codes.tolist()]
    return {
        "game": game,
        "step": np.arange(len(game)) - np.searchsorted(game, game),
        **{name: asks[name][first] for name in ("turn", "seat", "points", "options", "choice")},
        "second_choice": np.where(last > first, asks["choice"][last], -1),
        "move": np.array([move.move for move in told], object)[which],
        "subject": np.array([move.subject or "" for move in told], object)[which],
        "cards": np.array([move.cards for move in told], object)[which],
        "trick": np.array([-1 if move.trick is None else move.trick for move in told])[which],
    }
