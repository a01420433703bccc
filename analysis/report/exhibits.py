"""The parts of a report, as plain data. All text is plain text, never markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from analysis.stats.estimates import Estimate
from sim.model.metrics import Unit

FigureValue = Estimate | float | None
# A place on an axis. A range of turns or rounds is drawn at its middle.
Place = float | str | range


@dataclass(frozen=True)
class DataSeries:
    """The values of one curve or one set of bars."""

    name: str
    values: Sequence[FigureValue]
    variant: int | None = None  # gives it that variant's colour
    x: Sequence[Place] | None = None  # where it differs from the chart's


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """A chart or a table."""

    id: str
    title: str
    note: str = ""  # how to read it


@dataclass(frozen=True, kw_only=True)
class Chart(Exhibit):
    """What all kinds of chart have in common."""

    axis: str = ""  # the title of its values, or of a heat map's rows
    x_axis: str = ""
    unit: Unit = "number"
    small: bool = False  # small ones stand side by side


@dataclass(frozen=True, kw_only=True)
class BarChart(Chart):
    """Horizontal bars with their intervals. `reference` draws a dotted line."""

    categories: Sequence[str]
    series: Sequence[DataSeries]
    reference: float | None = None
    stacked: bool = False
    variants: Sequence[int] | None = None  # colours the bars of a single series


@dataclass(frozen=True, kw_only=True)
class LineChart(Chart):
    """Curves with their intervals as bands. `reference` draws a dotted line."""

    series: Sequence[DataSeries]
    x: Sequence[float | str] = ()  # for the series that have none of their own
    reference: float | None = None
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True, kw_only=True)
class ScatterChart(Chart):
    """Points on logarithmic or plain axes. Only the `named` ones carry their label."""

    labels: Sequence[str]
    x: Sequence[float]
    y: Sequence[float]
    named: Sequence[str] = ()
    trend: Sequence[float] = ()  # a straight line's height at each x
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """A grid of numbers, each coloured by its size."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[FigureValue]]
    centre: float | None = None  # colours diverge from here


@dataclass(frozen=True, kw_only=True)
class TextGrid(Chart):
    """Cells of text, each in the colour of the variant that it favours, if any."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[tuple[str, int | None]]]
    legend: Mapping[int | None, str]


@dataclass(frozen=True, kw_only=True)
class PeriodicTable(Chart):
    """Elements in their places. A value whose interval includes `centre` is coloured as neutral."""

    values: Mapping[str, FigureValue]  # by symbol; None marks an element in the game with no figure
    centre: float | None = None
    darkest: float | None = None  # where the colours stop, if not at the largest value


@dataclass(frozen=True, kw_only=True)
class SankeyChart(Chart):
    """Flows between named nodes, as bands as wide as their sizes."""

    links: Sequence[tuple[str, str, float, str]]  # from, to, size, kind
    kinds: Sequence[str]  # in the order of their colours
    counts: str = ""  # what a size means, as in "in 100 games"


@dataclass(frozen=True, kw_only=True)
class DataTable(Exhibit):
    """A table, which the page also offers as a CSV file."""

    columns: Sequence[str]
    rows: Sequence[Sequence[FigureValue | str]]
    folded: bool = False  # long tables wait for a click
    signed: Sequence[str] = ()  # the columns that hold differences
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the rows, by their first cell


@dataclass(frozen=True)
class Section:
    """One part of a report: its paragraphs, then its exhibits."""

    id: str
    title: str
    paragraphs: Sequence[str]
    exhibits: Sequence[Exhibit]
    # Its answer in a few words, which show while it is closed.
    lean: str = ""
    variant: int | None = None  # the variant that the answer favours, for its colour
    for_notebooks: Sequence[Exhibit] = ()  # charts that would only repeat a table on the page
