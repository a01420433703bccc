"""Playing a range of whole deals, and handing the results over as columns."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sim.arms import Arm, StrategySpec
from sim.compiled.jit import ready
from sim.errors import StrategyError
from sim.games import Engine
from sim.loop import Batch, Halt, IllegalMoveError, MoveLog, Outcomes, Player, play_deals
from sim.measures import Race
from sim.results import Chunk, Columns
from sim.totals import BUCKETS

EXPECTED_ASKS_PER_GAME = 200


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
    strategies: Sequence[Strategy]
    seed: int
    logged_games: int
    keeps_rows: bool = True  # False keeps only the totals


class HaltedError(Exception):
    pass


class Table:
    """One thread's memory for playing a job."""

    def __init__(self, job: Job, halt: Halt | None = None) -> None:
        self.job = job
        self.halt = halt or Halt()
        restrictions = [spec.restrictions for spec in job.arm.strategies]
        self.state = job.engine.new_state(restrictions)
        self.world = job.engine.new_state(restrictions)
        self.view = job.engine.view_class(self.state)
        self.moves = job.engine.moves_class(self.state)
        self.players = tuple(each.take_place(self.view, self.moves) for each in job.strategies)

    def play(self, deals: range) -> Chunk:
        games = range(deals.start * self.job.arm.rotations, deals.stop * self.job.arm.rotations)
        logged = len(range(games.start, min(games.stop, self.job.logged_games)))
        batch, tally = self._play(deals, logged * EXPECTED_ASKS_PER_GAME)
        if batch.log.size > len(batch.log.game):
            batch, tally = self._play(deals, batch.log.size)
        outcomes = _arrays(batch.outcomes)
        scores = {f"score_{seat}": row for seat, row in enumerate(outcomes.pop("scores"))}
        rows = {"game": np.arange(games.start, games.stop), **outcomes, **scores}
        return Chunk(
            arm=self.job.arm.number,
            deals=deals,
            games=rows if self.job.keeps_rows else {},
            moves=_decisions(batch.log, self.job.engine) if logged else None,
            totals=self.job.engine.name_totals(tally.totals(batch.by_bucket)),
            seconds=self._seconds,
        )

    def _play(self, deals: range, log_rows: int) -> tuple[Batch, Any]:
        arm, tally = self.job.arm, self.job.engine.new_tally()
        games = len(deals) * arm.rotations
        scores = np.empty((arm.variant.seats, games), np.int32)
        batch = Batch(
            players=self.players,
            outcomes=Outcomes(**_empty_rows(Outcomes, games) | {"scores": scores}),
            log=MoveLog(
                **_empty_rows(MoveLog, log_rows), first_unlogged_game=self.job.logged_games
            ),
            race=Race(),
            halt=self.halt,
            by_bucket=np.zeros((BUCKETS, len(tally.cells)), np.int64),
            seed=self.job.seed,
            first_deal=deals.start,
            stop_deal=deals.stop,
            rotations=arm.rotations,
        )
        arguments = (batch, self.state, self.view, self.moves, self.world, tally)
        ready(play_deals, *arguments)
        started = time.perf_counter()
        try:
            play_deals(*arguments)
        except Exception as error:
            raise self._blame(batch, error) from error
        self._seconds = time.perf_counter() - started
        if self.halt.requested:
            raise HaltedError
        return batch, tally

    def _blame(self, batch: Batch, error: Exception) -> StrategyError:
        strategy, player = self.job.strategies[batch.place], self.players[batch.place]
        where = f"game {batch.game}, turn {self.state.turn}, of arm {self.job.arm.number}"
        if isinstance(error, IllegalMoveError):
            return fault_of(strategy, where, no_such_move(batch.choice, self.state.n_moves))
        return fault_of(strategy, where, strategy.explain(error, self.view, self.moves, player))


def fault_of(strategy: Strategy, where: str, cause: str) -> StrategyError:
    name, path = strategy.spec.name, strategy.spec.path or "built in"
    return StrategyError(f"Strategy '{name}' ({path}) failed in {where}: {cause}.")


def no_such_move(choice: int, n_moves: int) -> str:
    return f"it chose move {choice}, but the moves are 0 to {n_moves - 1}"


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
