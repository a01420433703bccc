"""Colours and layout that all charts share."""

import html
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from analysis.report.exhibits import FigureValue, Place
from analysis.stats.estimates import Estimate, figure, signed_points
from sim.model.metrics import Unit

PlotlyJson = dict[str, Any]

# Okabe and Ito's colours, which stay apart under colour blindness, then darker ones of Paul Tol's.
VARIANT_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#882255",
    "#999933", "#44AA99",
)  # fmt: skip
# For series that are not variants, so that the two are never confused.
OTHER_COLOURS = (
    "#3B4A5A", "#88CCEE", "#117733", "#DDCC77", "#AA4499", "#BBBBBB", "#CC6677", "#332288",
)  # fmt: skip
INK, FAINT, PAPER = "#1F2933", "#E4E7EB", "#FFFFFF"
# Pale enough throughout for dark text.
RISING = [[0, "#F7F5FC"], [1, "#A08FD8"]]
DIVERGING = [[0, "#D8A14F"], [0.5, "#F5F5F5"], [1, "#4FB3A9"]]
# In letters: what fits on a phone.
LEGEND_WIDTH = 30
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'DejaVu Sans', sans-serif"


def variant_colour(variant: int) -> str:
    return VARIANT_COLOURS[variant % len(VARIANT_COLOURS)]


def series_colour(variant: int | None, position: int) -> str:
    return (
        OTHER_COLOURS[position % len(OTHER_COLOURS)] if variant is None else variant_colour(variant)
    )


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def label(text: object, width: int = 200) -> str:
    """Text that is escaped and wrapped for Plotly, which would otherwise read tags in it."""
    lines = [part for line in str(text).splitlines() for part in _lines(line, width)]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def _lines(line: str, width: int) -> list[str]:
    """Wrap one line. Most need no wrapping, and skip `textwrap`, which is slow."""
    is_ready = 0 < len(line) <= width and line.isprintable() and not line[-1].isspace()
    return [line] if is_ready else textwrap.wrap(re.sub(r"(?<=\w)\[", " [", line), width)


def as_estimate(value: FigureValue, unit: Unit) -> Estimate:
    return value if isinstance(value, Estimate) else Estimate(value, unit=unit)


def short(value: Estimate) -> str:
    """A value as it fits on a bar or in a cell."""
    if value.mean is not None and value.unit == "points":
        return signed_points(value.mean)
    if value.mean is not None and value.unit == "share":
        return figure(value.mean, "share").replace("under ", "<").replace("over ", ">")
    return str(value)


def place_name(place: Place) -> str:
    if isinstance(place, range):
        return f"{place[0]:,}" if len(place) == 1 else f"{place[0]:,} to {place[-1]:,}"
    return str(place)


def rounded(value: float | None) -> float | None:
    """A value to five significant digits, which keeps the page small."""
    return None if value is None else float(f"{value:.5g}")


def axis(title: str = "", unit: Unit = "number", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": label(title, 48), "standoff": 8, "font": {"size": 13}},
        "tickformat": "" if unit == "number" else ".3~%",
        "gridcolor": FAINT,
        "zerolinecolor": "#9AA5B1",
        "automargin": True,
        "fixedrange": True,
    } | more


def category_axis(names: list[str], title: str = "", **more: Any) -> dict[str, Any]:
    """Categories by position, so that equal names and numbers stay as they are."""
    ticks: dict[str, Any] = {"tickvals": list(range(len(names))), "ticktext": names}
    return axis(title, showgrid=False, zeroline=False, ticks="", ticksuffix=" ", **ticks, **more)


def legend_height(names: Sequence[str]) -> int:
    """Room for the legend on a narrow screen, where each name takes its own lines."""
    lines = sum(label(name, LEGEND_WIDTH).count("<br>") + 1 for name in names)
    return 0 if len(names) < 2 else 6 + 19 * lines


def layout(height: int, **more: Any) -> dict[str, Any]:
    return {
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8, "pad": 3},
        "font": {"family": FONT, "size": 13, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        # Placed by the container on one axis only, a legend would squeeze the chart sideways.
        "legend": {
            "orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container",
            "yanchor": "bottom", "traceorder": "normal",
        },
        "hovermode": "closest",
    } | more  # fmt: skip
