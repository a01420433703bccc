"""Draws charts as Plotly figures. They are plain dicts, since Plotly's classes are slow."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from analysis.report import maps
from analysis.report.exhibits import (
    BarChart,
    Chart,
    HeatMap,
    LineChart,
    PeriodicTable,
    Place,
    SankeyChart,
    ScatterChart,
    TextGrid,
)
from analysis.report.label_places import label_places
from analysis.report.style import (
    INK,
    LEGEND_WIDTH,
    OTHER_COLOURS,
    PlotlyJson,
    as_estimate,
    axis,
    category_axis,
    label,
    layout,
    legend_height,
    place_name,
    rounded,
    series_colour,
    short,
    tint,
    variant_colour,
)
from analysis.stats.estimates import Estimate

DOTTED = {"color": INK, "width": 1.5, "dash": "dot"}
INSIDE = {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
# In pixels. Plotly cuts off the axis rather than draw a plot that is less high than this.
LOWEST_PLOT = 68
TITLE_HEIGHT = 44


def draw(chart: Chart, *, titled: bool = False) -> PlotlyJson:
    """The Plotly figure of a chart. The page sets its own titles; a notebook needs `titled`."""
    figure = DRAWERS[type(chart)](chart)
    if titled:
        page, place = figure["layout"], {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}}
        page["title"] = {"text": label(chart.title), **place}
        page["margin"]["t"] += TITLE_HEIGHT
        page["height"] += TITLE_HEIGHT
    return figure


def _scatter(
    mode: str, x: Iterable[Any], y: Iterable[Any], hints: Iterable[str] | None = None, **look: Any
) -> PlotlyJson:
    """A trace of points, a line or labels. Without hints, it ignores the mouse."""
    trace = {"type": "scatter", "mode": mode, "x": list(x), "y": list(y), "hoverinfo": "skip"}
    if hints is not None:
        trace |= {"hovertext": list(map(label, hints)), "hoverinfo": "text"}
    return trace | look


def _bars(chart: BarChart) -> PlotlyJson:
    names = [label(name, 16 if chart.small else 24) for name in chart.categories]
    lanes = 1 if chart.stacked else len(chart.series)
    traces, ends = [], [0.0, chart.reference or 0.0]
    for position, series in enumerate(chart.series):
        values = [as_estimate(value, chart.unit) for value in series.values]
        colours = [variant_colour(variant) for variant in chart.variants or []]
        offset = 0.8 * ((position % lanes + 0.5) / lanes - 0.5)
        rows = [row + offset for row in range(len(values))]
        hints = [
            label(f"{name}, {series.name}: {v.in_full()}")
            for name, v in zip(chart.categories, values, strict=True)
        ]
        bar = {
            "type": "bar",
            "orientation": "h",
            "name": label(series.name, LEGEND_WIDTH),
            "x": [rounded(value.mean) for value in values],
            "y": rows,
            "width": 0.72 / lanes,
            "marker": {"color": colours or series_colour(series.variant, position)},
            "hovertext": hints,
            "hoverinfo": "text",
        }
        if chart.stacked:
            text = [label(short(value)) for value in values]
            traces.append(bar | {"text": text, **INSIDE})
            continue
        # A label stands clear of its bar's interval, and right of zero.
        tips = [max(value.high or value.value, 0) for value in values]
        if chart.reference:
            # It stands clear of the dotted line, too.
            tips = [
                max(tip, chart.reference) if tip > 0.85 * chart.reference else tip for tip in tips
            ]
        ends += tips + [value.low or value.value for value in values]
        traces += [bar | {"error_x": _whiskers(values)}, _bar_labels(tips, rows, values)]

    low, high = min(ends), max(ends)
    room = (high - low or 1) * (0.45 if chart.small else 0.35)
    row_height = max(
        22 * lanes + 6, 17 * max((name.count("<br>") + 1 for name in names), default=1) + 6
    )
    if len(names) < 4:
        row_height = max(row_height, 40)
    bars_height = max(row_height * len(names), LOWEST_PLOT)
    height = 36 + bars_height + (24 if chart.axis else 0)
    return {
        "data": traces,
        "layout": layout(
            height + legend_height([series.name for series in chart.series]),
            barmode="relative" if chart.stacked else "overlay",
            showlegend=len(chart.series) > 1,
            uniformtext={"mode": "hide", "minsize": 11},
            xaxis=axis(
                chart.axis,
                chart.unit,
                nticks=5,
                tickangle=0,
                range=None if chart.stacked else [low * 1.05, high + room],
            ),
            yaxis=category_axis(names, range=[len(names) - 0.5, -0.5]),
            shapes=_reference("x", chart.reference),
        ),
    }


def _bar_labels(
    tips: Sequence[float], rows: Sequence[float], values: Sequence[Estimate]
) -> PlotlyJson:
    text = ["\u00a0\u00a0" + label(short(value)) for value in values]
    look = {"textposition": "middle right", "cliponaxis": False, "showlegend": False}
    return _scatter("text", map(rounded, tips), rows, text=text) | look


def _whiskers(values: Sequence[Estimate]) -> dict[str, Any]:
    """Plotly's error bars for these intervals."""
    return {
        "type": "data",
        "visible": any(value.high is not None for value in values),
        "symmetric": False,
        "array": [None if v.high is None else rounded(v.high - v.value) for v in values],
        "arrayminus": [None if v.low is None else rounded(v.value - v.low) for v in values],
        "color": INK,
        "thickness": 1.2,
        "width": 3,
    }


def _reference(along: str, level: float | None) -> list[dict[str, Any]]:
    """A dotted line across the chart at this level, or none."""
    across = "y" if along == "x" else "x"
    ends = {f"{along}0": level, f"{along}1": level, f"{across}0": 0, f"{across}1": 1}
    return (
        [] if level is None else [{"type": "line", f"{across}ref": "paper", "line": DOTTED, **ends}]
    )


def _position(place: Place) -> float | str:
    if isinstance(place, range):
        return place[0] if len(place) == 1 else (place[0] + place[-1]) / 2
    return place


def _lines(chart: LineChart) -> PlotlyJson:
    traces: list[PlotlyJson] = []
    for position, series in enumerate(chart.series):
        colour = series_colour(series.variant, position)
        values = (as_estimate(value, chart.unit) for value in series.values)
        names = {_position(place): place_name(place) for place in series.x or chart.x}
        points = list(zip(map(_position, series.x or chart.x), values, strict=True))
        if all(not isinstance(x, str) for x, _ in points):
            points.sort(key=lambda point: point[0])
        sure = [(x, value) for x, value in points if value.low is not None]
        band = [(x, v.high) for x, v in sure] + [(x, v.low) for x, v in reversed(sure)]
        shade = {"fill": "toself", "fillcolor": tint(colour, 0.2), "showlegend": False}
        traces += [
            _scatter("none", (x for x, _ in band), (rounded(y) for _, y in band)) | shade,
            _scatter(
                "lines+markers" if len(points) <= 40 else "lines",
                x=(x for x, _ in points),
                y=(rounded(value.mean) for _, value in points),
                hints=(f"{series.name} at {names[x]}: {v.in_full()}" for x, v in points),
                name=label(series.name, LEGEND_WIDTH),
                line={"color": colour, "width": 2.5},
                # Shapes tell the series apart in print, too.
                marker={"size": 7, "symbol": position % 6},
            ),
        ]
    places = sorted({x for trace in traces for x in trace["x"]}, key=str)
    ticks: dict[str, Any] = {"tickvals": places} if len(places) <= 8 or chart.log_x else {}
    if len(places) > 8 and all(isinstance(x, str) for x in places):
        ticks = {"dtick": 1, "tickfont": {"size": 10}, "range": [-0.5, len(places) - 0.5]}
    return {
        "data": traces,
        "layout": layout(
            (220 if chart.small else 300) + legend_height([series.name for series in chart.series]),
            showlegend=len(chart.series) > 1,
            xaxis=axis(
                chart.x_axis,
                showgrid=False,
                zeroline=False,
                type="log" if chart.log_x else "-",
                **ticks,
            ),
            yaxis=axis(chart.axis, chart.unit, rangemode="normal" if chart.reference else "tozero")
            | ({"type": "log", "dtick": 1} if chart.log_y else {}),
            shapes=_reference("y", chart.reference),
        ),
    }


def _scatter_chart(chart: ScatterChart) -> PlotlyJson:
    named = [name in chart.named for name in chart.labels]
    dots = zip(chart.labels, chart.x, chart.y, strict=True)
    trace = _scatter(
        "markers+text",
        x=map(rounded, chart.x),
        y=map(rounded, chart.y),
        hints=(f"{name}: {x:,.3g}, {y:,.3g}" for name, x, y in dots),
        text=[
            label(name) if shown else "" for name, shown in zip(chart.labels, named, strict=True)
        ],
        textposition=label_places(chart),
        cliponaxis=False,
        marker={"size": 8, "color": [INK if n else tint(OTHER_COLOURS[0], 0.3) for n in named]},
    )
    line = sorted(zip(chart.x, chart.trend, strict=False))
    ends = line[:1] + line[-1:]
    trend = _scatter(
        "lines", (rounded(x) for x, _ in ends), (rounded(y) for _, y in ends), line=DOTTED
    )
    logarithmic = {"type": "log", "dtick": 1, "exponentformat": "none", "tickformat": ",~r"}
    return {
        "data": [trace, trend],
        "layout": layout(
            400,
            xaxis=axis(chart.x_axis) | (logarithmic if chart.log_x else {}),
            yaxis=axis(chart.axis) | (logarithmic if chart.log_y else {}),
        ),
    }


def _sankey(chart: SankeyChart) -> PlotlyJson:
    nodes = list(dict.fromkeys(name for link in chart.links for name in link[:2]))
    colours = {kind: tint(series_colour(None, i), 0.55) for i, kind in enumerate(chart.kinds)}
    flow = {
        "type": "sankey",
        "valueformat": ",.1f",
        "valuesuffix": label(chart.counts) and f" {label(chart.counts)}",
        "node": {"label": [label(name) for name in nodes], "color": INK, "pad": 14, "thickness": 8},
        "link": {
            "source": [nodes.index(link[0]) for link in chart.links],
            "target": [nodes.index(link[1]) for link in chart.links],
            "value": [rounded(link[2]) for link in chart.links],
            "label": [label(link[3]) for link in chart.links],
            "color": [colours[link[3]] for link in chart.links],
        },
    }
    hidden = {"visible": False}
    return {
        "data": [flow, *(maps.legend_entry(kind, colour) for kind, colour in colours.items())],
        "layout": layout(120 + 20 * len(nodes), showlegend=True, xaxis=hidden, yaxis=hidden),
    }


DRAWERS: dict[type[Chart], Callable[[Any], PlotlyJson]] = {
    BarChart: _bars,
    LineChart: _lines,
    ScatterChart: _scatter_chart,
    SankeyChart: _sankey,
    HeatMap: maps.heat_map,
    TextGrid: maps.text_grid,
    PeriodicTable: maps.periodic_table,
}
