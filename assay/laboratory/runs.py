"""The lab's access to the database, which is open only while one request uses it."""

import hashlib
import io
import threading
import zipfile
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from analysis.store.database import Database
from analysis.store.reader import read_run
from assay import archive
from assay.design.studies import Study
from assay.play.replays import Replay, find_replays
from assay.results import Results
from assay.runner.planning import stored_study
from assay.runner.run import played_run
from assay.terminal import pass_progress
from assay.versions import Versions, history
from sim.model.options import as_typed
from sim.model.plan import Plan


class Runs:
    """The lab's access to stored runs. Take its lock last, to avoid a deadlock.

    `own_code` gives the digests of code that is trusted because it was kept in this lab.
    """

    def __init__(
        self,
        database: Database,
        own_code: Callable[[], Container[str]],
        admit: Callable[[str], None],
        trusts: bool,
    ) -> None:
        self.database, self.lock = database, threading.RLock()
        self._own_code, self._admit, self._trusts = own_code, admit, trusts

    def keep(self, plan: Plan, name: str | None, threads: int | None) -> int:
        """Play a plan as an ordinary run, write its report, and give its number."""
        with self.lock:
            pass_progress("Starting the run")
            with played_run(plan, self.database, threads, name=name) as run:
                results = Results(self.database, run)
            pass_progress("Writing the report")
            results.report()
        return run

    def listed(self) -> list[dict[str, Any]]:
        with self.lock:
            frame = history(self.database) if self.database.path.exists() else None
        return [] if frame is None else frame.drop("started", "command").reverse().to_dicts()

    def report(self, runs: Sequence[int]) -> str:
        with self.lock:
            each = [Results(self.database, run) for run in runs]
            results = Versions(each) if len(each) > 1 else each[0]
            return results._page(results._review)

    def files(self, run: int, sheets: Mapping[str, bytes]) -> bytes:
        """A ZIP archive of a run's restored files, and of its `sheets` with the edits applied."""
        packed = io.BytesIO()
        with self.lock, TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as file:
            for path in archive.restore(run, folder, db=self.database.path):
                file.write(path, Path(path).relative_to(folder))
            for name, content in sheets.items():
                file.writestr(f"with-your-edits/{name}", content)
        return packed.getvalue()

    def replay(self, run: int, arm: int, game: int) -> Replay:
        with self.lock:
            games = range(game, game + 1)
            return next(find_replays(self.database, run, arm, games, self._may_run(run)))

    def study(self, run: int, for_people: str) -> Study:
        with self.lock:
            return stored_study(self.database, run, self._may_run(run), for_people=for_people)

    def _plan(self, run: int) -> Plan:
        with self.database.reading() as connection:
            return read_run(connection, run).plan

    def _may_run(self, run: int) -> bool:
        """Whether a run's stored code is trusted as it is.

        It is if this lab kept the run, or with --trust-source. Unless this lab kept it, the code's
        files must lie in the lab's folder.
        """
        plan = self._plan(run)
        if code_digest(plan) in self._own_code():
            return True
        for path, _ in _code_of(plan):
            self._admit(path)
        return self._trusts


def _code_of(plan: Plan) -> list[tuple[str, str]]:
    files = [file for arm in plan.arms for file in arm.variant.code_files]
    plug_ins = [spec for arm in plan.arms for spec in arm.strategies if spec.built_in is None]
    return sorted({(str(each.path), each.source) for each in (*files, *plug_ins)})


def code_digest(plan: Plan) -> str:
    """A digest of all the designer's Python in a plan."""
    return hashlib.sha256(as_typed(_code_of(plan)).encode()).hexdigest()
