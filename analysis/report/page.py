"""Reports, replays and handouts, each as one HTML file that needs no network."""

import base64
import csv
import io
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from analysis.report.exhibits import Checkerboard, HeatMap, PeriodicTable, Table, Value
from analysis.report.films import Gallery
from analysis.report.review import Review
from analysis.report.style import variant_colour
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import NO_FIGURE, Estimate, figure
from analysis.store.exports import inert
from analysis.store.paths import text_without_folders
from analysis.store.reader import StoredRun
from sim.model.options import as_typed
from sim.words import capital, listing


def render_page(
    review: Review, stored: StoredRun, gallery: Gallery, commands: Sequence[str] = ()
) -> str:
    """`commands` play the same games again."""
    run, template = review.figures, _templates().get_template("report.html")
    guessed = dict.fromkeys(name for f in run.all_arms for name in f.arm.variant.guessed_components)
    return template.render(
        review=review,
        stored=stored,
        gallery=gallery,
        commands=commands,
        typed=text_without_folders(stored.plan.command),
        study=text_without_folders(stored.plan.study),
        game=run.game,
        games=sum(figures.games for figures in run.all_arms),
        guessed=list(guessed),
        charts=review.charts(),
        appendix=[_arms_table(run), _options_table(run), _thresholds_table(run)],
        plotly=(resources.files("plotly") / "package_data/plotly.min.js").read_text("utf-8"),
    )


def render_replays(gallery: Gallery, stored: StoredRun) -> str:
    template = _templates().get_template("replay.html")
    return template.render(gallery=gallery, stored=stored, game=stored.plan.game)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("analysis.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {"capital": capital, "listing": listing, "cell": _cell}
    environment.filters |= {"colour": variant_colour, "csv_link": _csv_link, "coded": _coded}
    environment.tests |= {"table": lambda exhibit: isinstance(exhibit, Table), "wide": _is_wide}
    return environment


def _coded(text: str) -> Markup:
    """What stands between backticks is set as code."""
    parts = text.split("`")
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if n % 2 else part for n, part in enumerate(parts))


def _is_wide(exhibit: object) -> bool:
    """Whether a narrow screen should scroll a chart sideways, not squeeze it."""
    is_wide_map = isinstance(exhibit, HeatMap) and len(exhibit.columns) > 5
    return is_wide_map or isinstance(exhibit, Checkerboard | PeriodicTable)


def _cell(value: Value | str, signed: bool = False) -> str:
    if isinstance(value, Estimate):
        return value.in_full(signed=signed)
    if isinstance(value, float):
        return figure(value)
    return NO_FIGURE if value is None else f"{value:,}" if isinstance(value, int) else value


def _csv_link(table: Table) -> str:
    """The table as a file, with each estimate as three columns of plain numbers."""
    has_interval = [
        any(isinstance(cell, Estimate) for cell in column)
        for column in zip(*table.rows, strict=True)
    ]

    def spread(cell: Value | str, is_wide: bool) -> list[Any]:
        if isinstance(cell, Estimate):
            return [None if x is None else f"{x:.5g}" for x in cell.as_dict().values()]
        return [inert(cell) if isinstance(cell, str) else cell, *[None, None] * is_wide]

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        inert(name + suffix)
        for name, is_wide in zip(table.columns, has_interval, strict=False)
        for suffix in ["", *[" (low)", " (high)"] * is_wide]
    )
    for row in table.rows:
        writer.writerow(
            part for pair in zip(row, has_interval, strict=True) for part in spread(*pair)
        )
    # The byte-order mark tells Excel that the file is UTF-8.
    return "data:text/csv;base64," + base64.b64encode(text.getvalue().encode("utf-8-sig")).decode()


def _arms_table(run: RunFigures) -> Table:
    rows: list[list[Value | str]] = [
        [
            figures.arm.number,
            figures.arm.variant_name,
            ", ".join(
                f"{name}={as_typed(figures.rules[name])}"
                for name in figures.arm.variant.changed_options
            ),
            ", ".join(figures.arm.strategy_names),
            figures.games,
            figures.metric("turns"),
            figures.metric("scoring_rate"),
        ]
        for figures in run.all_arms
    ]
    return Table(
        id="arms",
        title="Everything that was played",
        note="The numbers are those that replays and SQL use. Other options are as usual.",
        columns=["No.", "Variant", "Options", "Players", "Games", "Turns", "Turns that score"],
        rows=rows,
        folded=True,
    )


def _options_table(run: RunFigures) -> Table:
    variant = run.all_arms[0].arm.variant
    return Table(
        id="options-used",
        title="Every option of the first variant",
        columns=["Option", "Value", "Meaning"],
        rows=[[name, as_typed(v), variant.meaning(name)] for name, v in variant.rules.items()],
        folded=True,
    )


def _thresholds_table(run: RunFigures) -> Table:
    return Table(
        id="thresholds",
        title="Limits: what counts as a difference or a fault",
        note=(
            "Shares are fractions: 0.02 is 2 points. Change one with assay report --threshold "
            "KEY=VALUE."
        ),
        columns=["Threshold", "Value", "Meaning"],
        rows=[[name, f"{t.value:g}", t.meaning] for name, t in run.thresholds.by_name.items()],
        folded=True,
    )
