"""Storing people's games as a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.store.database import Database, transaction
from analysis.store.writer import amend_settings, replan, store_chunks, store_plan
from assay import __version__
from assay.play.finished import EVERY_GAME, FinishedGame
from assay.runner.run import uninterrupted
from assay.shell import DATABASE, command_line
from sim.model.plan import Arm, Plan, Settings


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

    def store(self, game: FinishedGame) -> None:
        """Add a game to the run, which the first game creates."""
        chunk = game.chunk  # made before the database is locked
        with self.database.writing(create=True) as connection, uninterrupted():
            with transaction(connection):
                run = self.run or store_plan(connection, self._plan, __version__, None)
                replan(connection, run, [self.games + 1])
                store_chunks(connection, run, [chunk])
                if game.marks:
                    self._marks[game.number] = game.marks
                    amend_settings(connection, run, Settings(marks=self._marks))
            self.run, self.games = run, self.games + 1

    def keep_rungs(self, rungs: Mapping[str, Any]) -> None:
        """Store the baselines' figures, so that a report need not run the game's code again."""
        if self.run is not None:
            with self.database.writing() as connection:
                amend_settings(connection, self.run, Settings(rungs=rungs))

    def replay_command(self, game: int) -> str:
        elsewhere = [] if self.database.path == DATABASE else ["--db", str(self.database.path)]
        return command_line(["assay", "replay", str(self.run), "--game", str(game), *elsewhere])
