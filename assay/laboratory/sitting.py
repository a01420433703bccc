"""The lab's one table: seating a person, and storing the games that they finish."""

import threading
from collections.abc import Callable
from typing import Any

from assay.design.grids import LineUp
from assay.laboratory.designs import Folder
from assay.laboratory.runs import Runs
from assay.laboratory.seat import Seat
from assay.play.live import Finished
from assay.play.recorder import Recorder, as_chunk
from sim.model.game import Variant
from sim.model.knowledge import rules_digest
from sim.model.plan import game_number


class Sitting:
    def __init__(self, runs: Runs, folder: Folder) -> None:
        self._runs, self._folder, self._lock = runs, folder, threading.RLock()
        self._seat: Seat | None = None
        self._recorder: tuple[Seat, Recorder] | None = None
        self._terms: tuple[str, str] | None = None  # further games on these join the same run

    def sit_down(self, variant: Variant, rival: str) -> dict[str, Any]:
        terms = rules_digest(variant, {}), rival
        self._folder.admit_players(LineUp((rival,)))
        with self._lock:
            if self._seat and self._seat.is_over and self._terms == terms:
                self._seat.next_deal()
            else:
                self._seat, self._terms = Seat.fresh(variant, rival, self._store), terms
            return self._seat.view()

    def take_over(self, run: int, arm: int, game: int, move: int, rival: str) -> dict[str, Any]:
        self._folder.admit_players(LineUp((rival,)))
        with self._lock:
            replay = self._runs.replay(run, arm, game)
            self._seat, self._terms = Seat.taking_over(replay, move, rival, self._store), None
            return self._seat.view()

    def at_table(self, act: Callable[[Seat], Any] = lambda seat: None) -> Any:
        """What the act gives, or else the view after it."""
        with self._lock:
            if self._seat is None:
                return None
            given = act(self._seat)
            return self._seat.view() if given is None else given

    def _store(self, seat: Seat, game: Finished) -> str:
        table, database = seat.table, self._runs.database
        with self._runs.lock:
            if self._recorder is None or self._recorder[0] is not seat:
                self._recorder = seat, Recorder(database, table.arm, table.seed, "assay lab")
            recorder, number = self._recorder[1], game_number(table.arm, game.deal)
            marks = ["taken_back"] * seat.was_taken_back + ["taken_over"] * seat.was_taken_over
            recorder.store(as_chunk(game, table.arm, table.engine, table.seed), marks)
        marked = "".join(f", marked as {mark.replace('_', ' ')}" for mark in marks)
        return f"It is stored as game {number} of run {recorder.run}{marked}."
