"""Two options at once, as heat maps."""

from collections.abc import Iterator

from analysis.report.exhibits import HeatMap, Section
from analysis.stats.comparisons import RunFigures
from sim.model.options import as_typed
from sim.words import capital


def grid_section(run: RunFigures) -> Iterator[Section]:
    """The first two varied options, with any others at their first value."""
    base = run.main.base.arm
    if len(base.varied) < 2:
        return
    first, second, *others = base.varied
    cells = {
        (as_typed(arm.varied[first]), as_typed(arm.varied[second])): figures
        for figures in run.arms
        if (arm := figures.arm).variant_name == base.variant_name
        and arm.line_up == base.line_up
        and all(arm.varied[option] == base.varied[option] for option in others)
    }
    values = [list(dict.fromkeys(cell[side] for cell in cells)) for side in (0, 1)]
    # The option with more values runs down the page, where there is room for it.
    down = int(len(values[1]) >= len(values[0]))
    (columns, across_name), (rows, down_name) = (
        (values[s], (first, second)[s]) for s in (1 - down, down)
    )
    grid = [[cells.get((c, r) if down else (r, c)) for c in columns] for r in rows]
    metrics = [metric for metric in run.main.base.metrics.values() if metric.headline]
    charts = [
        HeatMap(
            id=f"grid-{metric.name}",
            title=metric.label,
            rows=rows,
            columns=columns,
            values=[[f.metric(metric.name) if f else None for f in row] for row in grid],
            unit=metric.unit,
            x_axis=across_name,
            axis=down_name,
            small=len(columns) <= 4,
        )
        for metric in metrics
    ]
    sentences = []
    for metric in metrics[:3]:
        low, *_, high = sorted([*cells.values()] * 2, key=lambda f: f.metric(metric.name).value)
        sentences.append(
            f"{metric.label}: from {low.metric(metric.name)} with {run.name(low)}, "
            f"to {high.metric(metric.name)} with {run.name(high)}."
        )
    yield Section("grid", capital(f"varying {first} and {second} together"), sentences, charts)
