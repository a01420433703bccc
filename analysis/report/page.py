"""Renders reports and replays, each as one HTML file that needs no network."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from analysis.report.csv_links import csv_link
from analysis.report.exhibits import DataTable, FigureValue, HeatMap, PeriodicTable, TextGrid
from analysis.report.replays import ReplaySet
from analysis.report.review import Review
from analysis.report.style import rounded, variant_colour
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import NO_FIGURE, Estimate, figure
from analysis.stats.thresholds import COMMON, PLAYING_TIME
from analysis.store.paths import text_without_folders
from analysis.store.reader import StoredRun
from sim.model.metrics import WIN_RATE
from sim.model.options import as_typed
from sim.words import capital, listing

CSV_UNITS = {"number": (1, ""), "share": (100, "%"), "points": (100, "percentage points")}


def render_page(
    review: Review, stored: StoredRun, replay_set: ReplaySet, commands: Sequence[str] = ()
) -> str:
    """The HTML of a report. `commands` are those that play the same games again."""
    run, template = review.figures, _templates().get_template("report.html")
    guessed = dict.fromkeys(name for f in run.all_arms for name in f.arm.variant.guessed_components)
    return template.render(
        review=review,
        stored=stored,
        replay_set=replay_set,
        commands=commands,
        typed=text_without_folders(stored.plan.command),
        study=text_without_folders(stored.plan.study),
        game=run.game,
        games=sum(figures.games for figures in run.all_arms),
        guessed=list(guessed),
        charts=review.charts(),
        appendix=[_arms_table(run), _options_table(run), _thresholds_table(review)],
        plotly=(resources.files("plotly") / "package_data/plotly.min.js").read_text("utf-8"),
    )


def render_replays(replay_set: ReplaySet, stored: StoredRun) -> str:
    template = _templates().get_template("replay_page.html")
    return template.render(replay_set=replay_set, stored=stored, game=stored.plan.game)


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
    environment.tests |= {"table": lambda exhibit: isinstance(exhibit, DataTable), "wide": _is_wide}
    return environment


def _coded(text: str) -> Markup:
    """The text as HTML, with what stands between backticks set as code."""
    parts = text.split("`")
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if n % 2 else part for n, part in enumerate(parts))


def _is_wide(exhibit: object) -> bool:
    """Whether a narrow screen should scroll a chart sideways, not squeeze it."""
    is_wide_map = isinstance(exhibit, HeatMap) and len(exhibit.columns) > 5
    return is_wide_map or isinstance(exhibit, TextGrid | PeriodicTable)


def _cell(value: FigureValue | str, signed: bool = False) -> str:
    if isinstance(value, Estimate):
        return value.in_full(signed=signed)
    if isinstance(value, float):
        return figure(value)
    return NO_FIGURE if value is None else f"{value:,}" if isinstance(value, int) else value


def _csv_link(table: DataTable) -> Markup:
    """The attributes of a link to the table as a CSV file of numbers, in the page's units."""
    columns = [
        column
        for place, name in enumerate(table.columns)
        for column in _csv_columns(name, [row[place] for row in table.rows])
    ]
    return csv_link(zip(*columns, strict=True))


def _csv_columns(name: str, cells: Sequence[FigureValue | str]) -> list[list[FigureValue | str]]:
    """A table's column as those of a file, each with its heading first.

    Estimates take three columns. Their unit is in the heading, or in a fourth if it varies by row.
    """
    if not any(isinstance(cell, Estimate) for cell in cells):
        return [[name, *cells]]
    means, lows, highs, units = zip(*map(_csv_cells, cells), strict=True)
    used = {unit for mean, unit in zip(means, units, strict=True) if mean is not None}
    shared = min(used) if len(used) == 1 else ""
    columns = [
        [f"{name} ({shared})" if shared else name, *means],
        [f"{name} (low)", *lows],
        [f"{name} (high)", *highs],
    ]
    return [*columns, [f"{name} (unit)", *units]] if len(used) > 1 else columns


def _csv_cells(
    cell: FigureValue | str,
) -> tuple[FigureValue | str, float | None, float | None, str]:
    """The mean, the two ends of its interval, and the unit."""
    if not isinstance(cell, Estimate):
        return cell, None, None, ""
    scale, unit = CSV_UNITS[cell.unit]
    mean, low, high = map(rounded, cell.times(scale).as_dict().values())
    return mean, low, high, unit


def _arms_table(run: RunFigures) -> DataTable:
    metrics = {"turns": "Turns"}
    if any(figures.arm.variant.is_cooperative for figures in run.all_arms):
        metrics[WIN_RATE.name] = WIN_RATE.label
    if run.applies("scoring_rate"):
        metrics["scoring_rate"] = run.all_arms[0].metrics["scoring_rate"].label
    rows: list[list[FigureValue | str]] = [
        [
            figures.arm.number,
            figures.arm.variant_name,
            ", ".join(
                f"{name}={as_typed(figures.rules[name])}"
                for name in figures.arm.variant.changed_options
            ),
            ", ".join(figures.arm.strategy_names),
            figures.games,
            *map(figures.metric, metrics),
        ]
        for figures in run.all_arms
    ]
    return DataTable(
        id="arms",
        title="Everything that was played",
        note="The numbers are those that replays and SQL use. Other options are as usual.",
        columns=["No.", "Variant", "Options", "Players", "Games", *metrics.values()],
        rows=rows,
        folded=True,
    )


def _options_table(run: RunFigures) -> DataTable:
    variant = run.all_arms[0].arm.variant
    return DataTable(
        id="options-used",
        title="Every option of the first variant",
        columns=["Option", "Value", "Meaning"],
        rows=[[name, as_typed(v), variant.meaning(name)] for name, v in variant.rules.items()],
        folded=True,
    )


def _thresholds_table(review: Review) -> DataTable:
    """The thresholds of faults that this kind of game can have, and any that the user set."""
    run = review.figures
    variants = [figures.arm.variant for figures in run.all_arms]
    fits = {
        **dict.fromkeys([*COMMON, *PLAYING_TIME, *review.own_thresholds], True),
        "rule_points": any(variant.house_rules for variant in variants),
        **dict.fromkeys(("seat_bias", "draws", "runaway"), not run.is_cooperative),
        **dict.fromkeys(("fewest_wins", "fewest_losses"), any(v.is_cooperative for v in variants)),
        "stalling": run.scores_show_lead,
        "matchup": any(variant.factions for variant in variants),
        **dict.fromkeys(run.thresholds.set_by_user, True),
    }
    shown = {name: each for name, each in run.thresholds.by_name.items() if fits.get(name)}
    return DataTable(
        id="thresholds",
        title="Limits: what counts as a difference or a fault",
        note=(
            "Shares are fractions: 0.02 is 2 points. Change one with assay report --threshold "
            "KEY=VALUE."
        ),
        columns=["Threshold", "Value", "Meaning"],
        rows=[[name, f"{t.value:g}", t.meaning] for name, t in shown.items()],
        folded=True,
    )
