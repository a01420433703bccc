"""A stored run, as a notebook uses it."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from analysis.games import default_thresholds, review_of
from analysis.report.films import Gallery
from analysis.report.page import render_page
from analysis.report.review import Review, review_run
from analysis.stats import tables
from analysis.stats.comparisons import RUNS, RunFigures
from analysis.stats.figures import ArmFigures
from analysis.store import reader
from analysis.store.database import Database
from analysis.store.queries import frame_of
from analysis.store.reader import StoredRun
from sim.errors import AssayError, InputError
from sim.files.drafts import check_destination, write_whole
from sim.model.game import Variant
from sim.model.totals import Columns, Totals
from sim.words import counted, listing

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# The one section that needs single games reads only so many, so its cost is bounded.
SAMPLE_DEALS = 20_000
DETAILED_ARMS = 32  # whose long counters are kept in memory at once


class Results:
    """A run's figures. It reads the database when asked, and never keeps it open."""

    def __init__(
        self,
        database: Database,
        run: int | str | None,
        thresholds: Mapping[str, float] | None = None,
    ) -> None:
        self._database = database
        with database.reading() as connection:
            self._stored = reader.read_run(connection, run)
            totals = reader.read_short_totals(connection, self.run)
        self._file_label = f"run-{self.run}"
        plan = self._stored.plan
        details = lru_cache(DETAILED_ARMS)(self._details)
        arms = [
            ArmFigures(arm, totals[n], partial(details, n), partial(self._first_games, n))
            for n, arm in enumerate(plan.arms)
        ]
        changes = {**plan.settings.thresholds, **(thresholds or {})}
        tournaments = plan.settings.tournaments
        self._figures = RunFigures(arms, default_thresholds().changed(changes), tournaments)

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
        return self._review.as_text()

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
        """The share of wins of each seat, and of each place in the line-up."""
        return tables.wins(self._figures)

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

        return {name: Figure(chart) for name, chart in self._review.charts(titled=True).items()}

    def sql(self, query: str) -> pl.DataFrame:
        """A read-only query on the whole database."""
        return frame_of(self._database, query)

    def report(self, path: str | Path | None = None) -> Path:
        """Write the report as one HTML file, by default beside the database, and give its path."""
        database = self._database.path
        path = Path(path or database.with_name(f"{database.stem}-{self._file_label}.html"))
        check_report_path(path, self._database)
        with self._database.reading():
            page = render_page(self._review, self._stored, self._gallery())
        return write_whole(path, page)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        with self._database.reading():
            findings = {"findings": [finding.as_dict() for finding in self._review.findings]}
            return (
                {"run": self.run, "status": self.status} | tables.as_json(self._figures) | findings
            )

    def __repr__(self) -> str:
        return f"Run {self.run} of {self._database.path}\n{self.verdict}"

    @cached_property
    def _review(self) -> Review:
        with self._database.reading():
            return review_run(self._figures, self._stored, review_of)

    def _rows_of(self, table: str, order: str) -> pl.DataFrame:
        return self.sql(f"FROM {table} WHERE run = {self.run} ORDER BY {order}")

    def _gallery(self) -> Gallery:
        from assay.watch.examples import example_games  # needs numba, which figures do not

        return example_games(self._database, self._stored, self._figures)

    def _details(self, arm: int) -> Totals:
        with self._database.reading() as connection:
            totals = reader.read_totals(connection, self.run, arm)
        if totals and totals["games"].all.sum() != self._figures.all_arms[arm].games:
            raise AssayError(f"Run {self.run} has changed since it was loaded. Load it again.")
        return totals

    def _first_games(self, arm: int) -> Columns:
        figures = self._figures.all_arms[arm]
        games = min(figures.deals, SAMPLE_DEALS) * figures.arm.rotations
        with self._database.reading() as connection:
            return dict(connection.execute(reader.FIRST_GAMES, [self.run, arm, games]).fetchnumpy())


class RunPair(Results):
    """Two stored runs. The first run's arms come first, and differences are second minus first."""

    def __init__(self, first: Results, second: Results) -> None:
        self._database, self._runs = first._database, (first.run, second.run)
        self._stored, self._figures = side_by_side(
            [(r._stored, r._figures) for r in (first, second)]
        )
        self._file_label = f"runs-{first.run}-and-{second.run}"

    def _rows_of(self, table: str, order: str) -> pl.DataFrame:
        return self.sql(f"FROM {table} WHERE run IN {self._runs} ORDER BY run, {order}")

    def _gallery(self) -> Gallery:
        return Gallery([], "Example games are in each run's own report.")


def check_report_path(path: Path, database: Database) -> None:
    check_destination(path, "report")
    is_page = path.suffix.lower() in (".html", ".htm")
    if database.is_stored_in(path) or (not is_page and path.is_file() and path.stat().st_size):
        raise InputError(f"The report would overwrite {path}. Give it a name that ends in .html.")
    if not is_page and path.suffix[1:].isalpha():
        raise InputError(
            f"The report is a web page, so it cannot be {path}. Give it a name that ends in .html. "
            "A browser can save it as a PDF."
        )


def side_by_side(runs: Sequence[tuple[StoredRun, RunFigures]]) -> tuple[StoredRun, RunFigures]:
    """Each arm is paired with the other run's arm of the same number."""
    (first, figures), (second, _) = runs
    for what, a, b in (
        ("play different games", first.plan.game.title, second.plan.game.title),
        ("differ in size", *(counted(len(run.plan.arms), "arm") for run in (first, second))),
    ):
        if a != b:
            raise InputError(f"Runs {first.number} and {second.number} {what}: {a} and {b}.")

    arms: list[ArmFigures] = []
    # Drafts of a designer's game may have different counters.
    shared = set.intersection(*({m.name for m in run.plan.game.metrics} for run in (first, second)))
    for (run, its), (other, _), nth in zip(runs, reversed(runs), ("", " again"), strict=True):
        label = _label(run, other) + nth * (first.number == second.number)
        for own, template in zip(its.all_arms, first.plan.arms, strict=True):
            varied = {RUNS: label, **template.varied}
            arm = replace(
                template,
                number=len(arms),
                variant=_with_metrics(own.arm.variant, shared),
                strategies=own.arm.strategies,
                varied=varied,
            )
            arms.append(replace(own, arm=arm))
    plan = replace(
        first.plan,
        arms=[each.arm for each in arms],
        deals=[*first.plan.deals, *second.plan.deals],
        title=f"{first.plan.game.title}: run {first.number} against run {second.number}",
        command=f"{first.plan.command}\n{second.plan.command}",
        study="",
    )
    status = first.status if second.status == "complete" else second.status
    return replace(second, plan=plan, status=status), RunFigures(arms, figures.thresholds)


def _with_metrics(variant: Variant, names: Container[str]) -> Variant:
    if not variant.game.file:
        return variant
    metrics = tuple(metric for metric in variant.game.metrics if metric.name in names)
    return replace(variant, game=replace(variant.game, metrics=metrics))


def _label(run: StoredRun, other: StoredRun) -> str:
    """The run's name, or else its number and what sets its first arm apart."""
    if run.name:
        return run.name
    arm, theirs = run.plan.arms[0], other.plan.arms[0]
    rules, options = arm.variant.rules, run.plan.game.options
    apart = [options.phrase(k, v) for k, v in rules.items() if v != theirs.variant.rules.get(k, v)]
    sources = [[rule.source for rule in each.variant.house_rules] for each in (arm, theirs)]
    if not apart and sources[0] != sources[1]:
        apart.append("its own version of the house rules")
    if not apart and arm.variant.components != theirs.variant.components:
        apart.append("its own version of the components")
    if not apart and arm.variant.game.file != theirs.variant.game.file:
        apart.append("its own version of the game")
    if set(arm.strategy_names) != set(theirs.strategy_names):
        apart.append("/".join(dict.fromkeys(arm.strategy_names)))
    return f"run {run.number}" + f" ({listing(apart, most=2)})" * bool(apart)
