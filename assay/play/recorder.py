"""Storing people's games as a run.

Each finished game goes through the real play loop once more, with its answers read back, so
its rows and totals are made by the same code as those of any run.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np

from analysis.store.database import Database, transaction
from analysis.store.writer import amend_settings, replan, store_chunks, store_plan
from assay import __version__
from assay.play.live import Finished
from assay.runner.run import uninterrupted
from assay.shell import DATABASE, command_line
from sim.model.plan import Arm, Plan, Settings, game_number
from sim.model.totals import Chunk, Count
from sim.play.dealer import Dealer, Job
from sim.play.engine import Engine
from strategies.plug_ins.plain import PlainPlugIn

EVERY_GAME = 10**12
COUNTERS_BY_PLACE = ("place_wins", "place_points")


class _Seating(Arm):
    """A line-up as it sat for one game."""

    @property
    def rotations(self) -> int:
        return 1


def as_chunk(game: Finished, arm: Arm, engine: Engine, seed: int) -> Chunk:
    # A cycle, since the loop plays a long game twice to make room for its moves.
    answers = cycle(game.choices)
    seated = tuple(arm.strategies[place] for place in game.places)
    readers = [PlainPlugIn(spec, lambda *_: next(answers), np.zeros(0)) for spec in seated]
    job = Job(_Seating(arm.number, arm.variant, seated), engine, readers, seed, EVERY_GAME)
    chunk = Dealer(job).play(range(game.deal, game.deal + 1))

    # The loop took the seats for the line-up's places, and the deal for the game's number.
    number, seats = game_number(arm, game.deal), np.argsort(game.places)
    assert chunk.moves
    for rows in (chunk.games, chunk.moves):
        rows["game"] = np.full_like(rows["game"], number)
    by_place = {
        name: Count(chunk.totals[name].keys, chunk.totals[name].values[:, seats])
        for name in COUNTERS_BY_PLACE
    }
    return replace(chunk, totals=chunk.totals | by_place)


class Recorder:
    """Adds games to one run. The database is open only while a game is being written."""

    def __init__(self, database: Database, arm: Arm, seed: int, command: str) -> None:
        self.database = database
        self.run: int | None = None
        self.games = 0
        self._marks: dict[int, Sequence[str]] = {}
        self._plan = Plan([arm], [1], seed, EVERY_GAME, command=command)
        database.check_writable()
        if database.path.exists() and database.path.stat().st_size:
            with database.reading():
                pass  # A file that would be refused is refused before anyone has played.

    def store(self, chunk: Chunk, marks: Sequence[str] = ()) -> None:
        """A mark says that the game was not played straight through."""
        with self.database.writing(create=True) as connection, uninterrupted():
            with transaction(connection):
                run = self.run or store_plan(connection, self._plan, __version__, None)
                replan(connection, run, [self.games + 1])
                store_chunks(connection, run, [chunk])
                if marks:
                    self._marks[int(chunk.games["game"][0])] = marks
                    amend_settings(connection, run, Settings(marks=self._marks))
            self.run, self.games = run, self.games + 1

    def keep_rungs(self, rungs: Mapping[str, Any]) -> None:
        """So that a report need not run the game's code to compare with bots."""
        if self.run is not None:
            with self.database.writing() as connection:
                amend_settings(connection, self.run, Settings(rungs=rungs))

    def replay_command(self, game: int) -> str:
        elsewhere = ["--db", str(self.database.path)] * (self.database.path != DATABASE)
        return command_line(["assay", "replay", str(self.run), "--game", str(game), *elsewhere])
