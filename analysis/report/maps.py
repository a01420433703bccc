"""Draws the charts that are made of coloured cells: heat maps, text grids and periodic tables."""

from collections.abc import Sequence
from typing import Any

from analysis.report.exhibits import HeatMap, PeriodicTable, TextGrid
from analysis.report.style import (
    DIVERGING,
    INK,
    LEGEND_WIDTH,
    RISING,
    PlotlyJson,
    as_estimate,
    category_axis,
    label,
    layout,
    rounded,
    short,
    tint,
    variant_colour,
)
from analysis.stats.estimates import Estimate
from sim.elements import place_on_table
from sim.model.metrics import Unit

NEUTRAL = "#EEF0F2"
MOST_WRITTEN_CELLS = 150  # a larger heat map shows colours without numbers


def legend_entry(name: str, colour: str) -> PlotlyJson:
    """An empty trace, which only adds a colour to the legend."""
    marker = {"color": colour, "size": 14, "symbol": "square"}
    nowhere = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return nowhere | {"name": label(name, LEGEND_WIDTH), "marker": marker}


def _cells(**trace: Any) -> PlotlyJson:
    return {
        "type": "heatmap",
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "text",
        "hoverongaps": False,
        "texttemplate": "%{text}",
    } | trace


def _scale(unit: Unit, centre: float | None, title: str = "") -> dict[str, Any]:
    bar: dict[str, Any] = {
        "thickness": 12,
        "outlinewidth": 0,
        "tickformat": "" if unit == "number" else ".3~%",
    }
    bar["title"] = {"text": label(title), "side": "right"}
    return {"colorbar": bar} | (
        {"colorscale": RISING} if centre is None else {"colorscale": DIVERGING, "zmid": centre}
    )


def _shade(value: Estimate, centre: float | None, cells: int) -> float | None:
    """The value that colours a cell: the centre, unless the cell surely differs from it."""
    if centre is None or value.low is None:
        return rounded(value.mean)
    return rounded(value.mean) if abs(value.plus(-centre).bonferroni(cells)).is_above(0) else centre


def heat_map(chart: HeatMap) -> PlotlyJson:
    values = [[as_estimate(value, chart.unit) for value in row] for row in chart.values]
    cells = len(chart.rows) * len(chart.columns)
    is_written = cells <= MOST_WRITTEN_CELLS
    trace = _cells(
        z=[[_shade(value, chart.centre, cells) for value in row] for row in values],
        text=[
            [label(short(v)) if is_written and v.mean is not None else "" for v in row]
            for row in values
        ],
        hovertext=[
            [
                label(f"{name}, {column}: {value.in_full()}")
                for column, value in zip(chart.columns, row, strict=True)
            ]
            for name, row in zip(chart.rows, values, strict=True)
        ],
        textfont={"size": 12, "color": INK},
        showscale=not is_written,
        **_scale(chart.unit, chart.centre),
    )
    return {
        "data": [trace],
        "layout": layout(
            90 + min(38 * len(chart.rows), 900),
            xaxis=category_axis([label(name, 14) for name in chart.columns], chart.x_axis),
            yaxis=category_axis(
                [label(name, 24) for name in chart.rows], chart.axis, autorange="reversed"
            ),
        ),
    }


def text_grid(chart: TextGrid) -> PlotlyJson:
    colours = {v: NEUTRAL if v is None else tint(variant_colour(v), 0.35) for v in chart.legend}
    shades = list(colours)
    trace = _cells(
        z=[[shades.index(variant) for _, variant in row] for row in chart.cells],
        text=[[label(text) for text, _ in row] for row in chart.cells],
        hovertext=[[label(chart.legend[variant]) for _, variant in row] for row in chart.cells],
        colorscale=[[i / (len(shades) - 1), colour] for i, colour in enumerate(colours.values())],
        zmin=0,
        zmax=len(shades) - 1,
        textfont={"size": 11, "color": INK},
        showscale=False,
    )
    page = layout(
        130 + 42 * len(chart.rows),
        showlegend=True,
        xaxis=category_axis(
            [label(name, 11) for name in chart.columns],
            side="top",
            tickangle=0,
            tickfont={"size": 12},
        ),
        yaxis=category_axis(
            [label(name, 20) for name in chart.rows],
            range=[len(chart.rows) - 0.5, -0.5],
            tickfont={"size": 12},
        ),
    )
    return {
        "data": [trace, *(legend_entry(chart.legend[v], c) for v, c in colours.items())],
        "layout": page,
    }


def periodic_table(chart: PeriodicTable) -> PlotlyJson:
    values = {symbol: as_estimate(value, chart.unit) for symbol, value in chart.values.items()}
    places = {symbol: place_on_table(symbol) for symbol in values}
    height = max((row for row, _ in places.values()), default=1)

    def grid(cells: dict[str, Any], empty: Any) -> list[list[Any]]:
        by_place = {places[symbol]: cell for symbol, cell in cells.items()}
        return [[by_place.get((r, c), empty) for c in range(1, 19)] for r in range(1, height + 1)]

    def layer(symbols: Sequence[str], **look: Any) -> PlotlyJson:
        return _cells(
            z=grid({s: _shade(values[s], chart.centre, 1) or 0 for s in symbols}, None),
            text=grid({symbol: _element_cell(symbol, values[symbol]) for symbol in symbols}, ""),
            hovertext=grid({s: label(f"{s}: {values[s].in_full()}") for s in symbols}, ""),
            textfont={"size": 11, "color": INK},
            **look,
        )

    blank = [symbol for symbol, value in values.items() if value.mean is None]
    colours = _scale(chart.unit, chart.centre, chart.axis)
    if chart.darkest is not None:
        colours |= {"zmin": 0, "zmax": chart.darkest}
    layers = [layer([symbol for symbol in values if symbol not in blank], **colours)]
    if blank:
        layers.append(layer(blank, colorscale=[[0, "#D9DDE1"], [1, "#D9DDE1"]], showscale=False))
    hidden = {"visible": False, "fixedrange": True}
    return {
        "data": layers,
        "layout": layout(40 + 44 * height, xaxis=hidden, yaxis=hidden | {"autorange": "reversed"}),
    }


def _element_cell(symbol: str, value: Estimate) -> str:
    return f"<b>{symbol}</b><br>{label(short(value))}"
