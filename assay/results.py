"""A stored run, as a notebook uses it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl
from duckdb import DuckDBPyConnection

from analysis.games import analysis_of, checked_ignore, default_thresholds
from analysis.report.page import render_page
from analysis.report.privacy import without_folders
from analysis.report.replays import ReplaySet
from analysis.report.review import Review, review_run
from analysis.report.sections.testers import pace
from analysis.report.summary import in_full
from analysis.stats import tables
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.store import reader
from analysis.store.database import Database
from analysis.store.exports import query_of_run
from analysis.store.queries import frame_of
from analysis.store.reader import StoredRun
from analysis.store.single_games import read_lengths, read_move_hashes
from assay.design.grids import MOST_GAMES
from assay.shell import DATABASE, command_line
from sim.errors import AssayError, InputError
from sim.files.atomic_write import check_destination, write_atomically
from sim.model.plan import has_people
from sim.model.totals import Columns, Totals

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

T = TypeVar("T")

# The ratings of a sitting need single games, and read only so many, so that their cost is bounded.
SAMPLE_DEALS = 20_000
DETAILED_ARMS = 32  # whose long counters are kept in memory at once


class Results:
    """A run's figures. It reads the database when asked, and never keeps it open."""

    def __init__(
        self,
        database: Database,
        run: int | str | None,
        thresholds: Mapping[str, float] | None = None,
        ignore: str | Sequence[str] | None = None,
    ) -> None:
        self._database = database
        with database.reading() as connection:
            self._stored = reader.read_run(connection, run)
            totals = reader.read_short_totals(connection, self.run)
        self._file_label = f"run-{self.run}"
        plan = self._stored.plan
        details = lru_cache(DETAILED_ARMS)(self._details)
        arms = [
            ArmFigures(
                arm,
                totals[n],
                load_details=partial(details, n),
                first_games=partial(self._first_games, n),
                load_lengths=partial(self._read, read_lengths, n),
                load_move_hashes=partial(self._read, read_move_hashes, n),
            )
            for n, arm in enumerate(plan.arms)
        ]
        changes = {**plan.settings.thresholds, **(thresholds or {})}
        ignored = [*plan.settings.ignore, *checked_ignore(ignore or ())]
        limits = default_thresholds().changed(changes).ignoring(ignored)
        self._figures = RunFigures(arms, limits, plan.settings.tournaments)

    @property
    def run(self) -> int:
        """The run's number in its database."""
        return self._stored.number

    @property
    def status(self) -> str:
        """ "complete" or "incomplete"."""
        return self._stored.status

    @property
    def verdict(self) -> str:
        """The sentences that the report opens with."""
        return in_full(self._review)

    @property
    def arms(self) -> pl.DataFrame:
        """One row for each arm, with the varied options and each metric's mean."""
        return tables.arms(self._figures)

    @property
    def metrics(self) -> pl.DataFrame:
        """One row for each arm and metric, with its 95% interval."""
        return tables.metrics(self._figures)

    @property
    def differences(self) -> pl.DataFrame:
        """Each arm minus the arm with the first value of a varied option, for each metric."""
        return tables.differences(self._figures)

    @property
    def wins(self) -> pl.DataFrame:
        """The share of wins of each seat, of each place in the line-up, and of each team."""
        return tables.wins(self._figures)

    @property
    def matchups(self) -> pl.DataFrame:
        """Each faction's wins against each that it met."""
        return tables.matchups(self._figures)

    @property
    def cards(self) -> pl.DataFrame:
        """The card table: how often each card is taken, and what denying or forcing it does."""
        return tables.cards(self._figures)

    @property
    def challenges(self) -> pl.DataFrame:
        """For each arm of trained players, the wins of their best challenger, and the verdict."""
        return tables.challenges(self._figures)

    @property
    def ratings(self) -> pl.DataFrame:
        """A tournament's ratings on the Elo scale, best first."""
        return tables.ratings(self._figures)

    @property
    def games(self) -> pl.DataFrame:
        """One row for each game. For millions of games, sum them up with `sql`."""
        return self._rows_of("games", "arm, game")

    @property
    def moves(self) -> pl.DataFrame:
        """One row for each move of the logged games."""
        return self._rows_of("moves", "arm, game, step")

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """The report's charts as Plotly figures, by name."""
        from plotly.graph_objects import Figure  # slow, and only notebooks need it

        return {
            name: Figure(chart) for name, chart in self._review.charts(for_notebook=True).items()
        }

    def sql(self, query: str) -> pl.DataFrame:
        """A read-only query on the whole database."""
        return frame_of(self._database, query)

    def report(self, path: str | Path | None = None) -> Path:
        """Write the report as one HTML file, by default beside the database, and give its path."""
        database = self._database.path
        path = Path(path or database.with_name(f"{database.stem}-{self._file_label}.html"))
        check_report_path(path, self._database)
        return write_atomically(path, self._page(self._review))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        with self._database.reading():
            review, told = self._review, {"run": self.run, "status": self.status}
            told |= tables.as_json(self._figures)
            told["findings"] = [finding.as_dict() for finding in review.findings]
            told |= review.doubts.as_dict()
            if review.versions:
                told["versions"] = [version.as_dict() for version in review.versions]
            if review.testers:
                seconds = pace(review.testers, self._stored.plan.settings.recorded)
                told["testers"] = review.testers.as_dict() | {"seconds_per_turn": seconds.as_dict()}
            return told

    def __repr__(self) -> str:
        return f"Run {self.run} of {self._database.path}\n{self.verdict}"

    @cached_property
    def _review(self) -> Review:
        with self._database.reading():
            review = review_run(without_folders(self._figures), self._with_baselines(), analysis_of)
        return replace(review, command=partial(self._command, self._database.path))

    def _with_baselines(self) -> StoredRun:
        """People's games get their bots now, if they lack them and no stored code is needed."""
        stored, arm = self._stored, self._stored.plan.arms[0]
        if stored.plan.settings.rungs or not has_people(arm) or len(stored.plan.arms) > 1:
            return stored
        # Imported here, since it needs numba and figures do not.
        from assay.runner.baselines import baselines_without_trust

        settings = stored.plan.settings.model_copy(
            update={"rungs": baselines_without_trust(stored)}
        )
        return replace(stored, plan=replace(stored.plan, settings=settings))

    def _page(self, review: Review) -> str:
        """A page lies beside its database, and should not show its author's folders."""
        command = partial(self._command, Path(self._database.path.name))
        review = replace(review, command=review.command and command)
        with self._database.reading():
            return render_page(review, self._stored, self._gallery(), self._repeat_commands)

    def _command(self, database: Path, lead: Sequence[str], words: Sequence[str] = ()) -> str:
        elsewhere = ["--db", database] * (database != DATABASE)
        return command_line(["assay", *lead, self.run, *words, *elsewhere])

    @property
    def _repeat_commands(self) -> list[str]:
        plan = self._stored.plan
        if any(map(has_people, plan.arms)) or not plan.files_digest:
            return [plan.command]
        return [self._command(Path(self._database.path.name), ["run", "--from"])]

    def _rows_of(self, table: str, order: str) -> pl.DataFrame:
        with self._database.reading() as connection:
            query = query_of_run(connection, table, self.run)
        return self.sql(f"{query} ORDER BY {order}")

    def _gallery(self) -> ReplaySet:
        if self._stored.plan.settings.recorded:
            return ReplaySet([], "")
        from assay.play.examples import example_games  # needs numba, which figures do not

        return example_games(self._database, self._stored, self._review.figures)

    def _read(self, read: Callable[[DuckDBPyConnection, int, int], T], arm: int) -> T:
        with self._database.reading() as connection:
            return read(connection, self.run, arm)

    def _details(self, arm: int) -> Totals:
        totals = self._read(reader.read_totals, arm)
        if totals and totals["games"].all.sum() != self._figures.all_arms[arm].games:
            raise AssayError(f"Run {self.run} has changed since it was loaded. Load it again.")
        return totals

    def _first_games(self, arm: int) -> Columns:
        figures = self._figures.all_arms[arm]
        games = min(figures.deals, SAMPLE_DEALS) * figures.arm.rotations
        games = MOST_GAMES if has_people(figures.arm) else games  # theirs may be of any deal
        with self._database.reading() as connection:
            return dict(connection.execute(reader.FIRST_GAMES, [self.run, arm, games]).fetchnumpy())


def check_report_path(path: Path, database: Database, what: str = "report") -> None:
    check_destination(path, what)
    is_page = path.suffix.lower() in (".html", ".htm")
    if database.is_stored_in(path) or (not is_page and path.is_file() and path.stat().st_size):
        raise InputError(f"The {what} would overwrite {path}. Give it a name that ends in .html.")
    if not is_page and path.suffix[1:].isalpha():
        raise InputError(
            f"The {what} is a web page, so it cannot be {path}. Give it a name that ends in .html. "
            "A browser can save it as a PDF."
        )
