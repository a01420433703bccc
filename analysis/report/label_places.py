"""Where the labels of a scatter chart go, so that they hide neither dots nor each other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from analysis.report.exhibits import ScatterChart

# In pixels: the area of the dots on a narrow page, and a label's letter.
WIDTH, HEIGHT, LETTER_WIDTH, LETTER_HEIGHT = 300, 310, 7, 13
DOT_RADIUS, MARGIN = 5, 20
# Plotly's name for each place, and the way from the dot to it. The first are the easiest to read.
PLACES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}


class Rectangle(NamedTuple):
    """A rectangle, by its centre and its size."""

    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Rectangle") -> float:
        across = (self.width + other.width) / 2 - abs(self.x - other.x)
        up = (self.height + other.height) / 2 - abs(self.y - other.y)
        return max(across, 0) * max(up, 0)


def label_places(chart: ScatterChart) -> list[str]:
    """For each dot in turn, the place at which its label covers least of what is there already."""
    xs, ys = _pixels(chart.x, chart.log_x, WIDTH), _pixels(chart.y, chart.log_y, HEIGHT)
    dots = [Rectangle(x, y, 2 * DOT_RADIUS, 2 * DOT_RADIUS) for x, y in zip(xs, ys, strict=True)]
    sides = (-MARGIN - WIDTH / 2, MARGIN + WIDTH * 3 / 2)
    taken = [*dots, *(Rectangle(x, HEIGHT / 2, WIDTH, 2 * HEIGHT) for x in sides)]
    places = []
    for name, dot in zip(chart.labels, dots, strict=True):
        labels = {place: _label(name, dot, *way) for place, way in PLACES.items()}
        best = next(iter(PLACES))
        if name in chart.named:
            best = min(labels, key=lambda place: sum(map(labels[place].overlap, taken)))
            taken.append(labels[best])
        places.append(best)
    return places


def _label(name: str, dot: Rectangle, right: int, up: int) -> Rectangle:
    width = LETTER_WIDTH * len(name)
    x, y = right * (DOT_RADIUS + width / 2), up * (DOT_RADIUS + LETTER_HEIGHT / 2)
    return Rectangle(dot.x + x, dot.y + y, width, LETTER_HEIGHT)


def _pixels(values: Sequence[float], is_logarithmic: bool, length: int) -> list[int]:
    scaled = [math.log(max(each, 1e-9)) for each in values] if is_logarithmic else values
    low, high = min(scaled, default=0), max(scaled, default=0)
    return [round(length * (each - low) / (high - low or 1)) for each in scaled]
