"""A section for each of the report's questions, such as pace or skill, with its evidence.

The section on two options that vary together is here too.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from analysis.report.arms import draws_heading
from analysis.report.difficulty import difficulty_exhibits
from analysis.report.exhibits import (
    BarChart,
    Chart,
    DataSeries,
    DataTable,
    Exhibit,
    FigureValue,
    HeatMap,
    LineChart,
    Section,
)
from analysis.report.verdict import Answer, questions_of
from analysis.stats.comparisons import Comparison, RunFigures
from analysis.stats.contrasts import Contrast, Direction, SkillMatch, skill_matches
from analysis.stats.estimates import Estimate, percent
from sim.model.metrics import Metric, Unit
from sim.model.options import as_typed
from sim.words import capital, listing

DIFFERENCE = "Difference"


class ComparedValue(NamedTuple):
    """A variant's figure, set against the base's."""

    variant: str
    value: Estimate
    difference: Estimate
    reading: str  # the difference in words


class FigureRow(NamedTuple):
    """One figure, in every variant."""

    label: str
    base: Estimate
    others: list[ComparedValue]
    meaning: str = ""


def question_sections(run: RunFigures, answers: Sequence[Answer]) -> Iterator[Section]:
    for answer in answers:
        question = answer.question
        exhibits = _skill_exhibits(run) if question == "skill" else _metric_exhibits(run, question)
        title = f"{capital(question)}: {questions_of(run)[question].lower()}"
        charts = [each for each in exhibits if isinstance(each, Chart) and len(run.main.arms) <= 2]
        shown = [each for each in exhibits if each not in charts]
        if question == "difficulty":
            shown += difficulty_exhibits(run)
        lean = _badge(run, answer)
        yield Section(question, title, answer.remarks, shown, lean, answer.variant, charts)


def _badge(run: RunFigures, answer: Answer) -> str:
    """An answer's lean. Of three variants or more, it names the two that were compared."""
    if answer.variant is None or len(run.main.arms) <= 2:
        return answer.lean
    behind = next(each for each in run.focus if run.colour(each) != answer.variant)
    return f"{answer.lean}, against {run.variant_name(behind)}"


def _is_sweep(comparison: Comparison) -> bool:
    """Whether the variants are points along a scale, which a curve shows best."""
    values = [figures.arm.varied.get(comparison.axis) for figures in comparison.arms]
    return len(values) > 3 and all(type(value) is int for value in values)


def _along_axis(
    run: RunFigures, comparison: Comparison, values: Sequence[Estimate], unit: Unit, **labels: Any
) -> Exhibit:
    """A small chart of one figure for each variant."""
    arms, series = comparison.arms, [DataSeries(labels["title"], values)]
    if _is_sweep(comparison):
        x = [figures.arm.varied[comparison.axis] for figures in arms]
        return LineChart(
            x=x, series=series, x_axis=comparison.axis, unit=unit, small=True, **labels
        )
    return BarChart(
        categories=[capital(run.variant_name(figures)) for figures in arms],
        series=series,
        variants=[run.colour(figures) for figures in arms],
        unit=unit,
        small=True,
        **labels,
    )


def _metric_exhibits(run: RunFigures, question: str) -> list[Exhibit]:
    """A chart for each metric of a question, and a table of them all."""
    base, metrics = run.main.base, run.metrics_on(question)
    charts = [
        _along_axis(
            run,
            run.main,
            [figures.metric(metric.name) for figures in run.main.arms],
            metric.unit,
            id=metric.name,
            title=metric.label,
            note=metric.meaning,
        )
        for metric in metrics
    ]
    if question == "pace":
        names = ("scoring_rate", "rounds", "scoring_turns")
        background = (run.as_judged(base.metrics[name]) for name in names if run.applies(name))
        metrics += [metric for metric in background if not metric.question]
    rows = [_metric_row(run, run.main, metric) for metric in metrics]
    return [*charts, _table(run, question, rows)] if rows else []


def _metric_row(run: RunFigures, comparison: Comparison, metric: Metric) -> FigureRow:
    base, *others = comparison.arms
    compared = []
    for other in others:
        contrast = Contrast(metric, base, other, run.thresholds)
        reading = contrast.change.value
        if contrast.livelier and not run.varies_seats:
            reading = f"more dynamic with {run.variant_name(contrast.livelier)}"
        compared.append(
            ComparedValue(run.variant_name(other), contrast.after, contrast.difference, reading)
        )
    meaning = metric.meaning
    if metric.name == "settled_at":
        meaning += " A player judges its chance only when it moves, so this is never before then."
    return FigureRow(metric.label, base.metric(metric.name), compared, meaning)


def _skill_exhibits(run: RunFigures) -> list[Exhibit]:
    found = skill_matches(run)
    charts = [
        _along_axis(
            run,
            match.comparison,
            [match.wins(figures).estimate() for figures in match.comparison.arms],
            "share",
            id=f"skill-{number}",
            title=_wins_label(match),
            note="The more the stronger player wins, the more skill counts."
            + (" The dotted line is a fair share." if match.fair_share else ""),
            reference=match.fair_share,
        )
        for number, match in enumerate(found)
    ]
    rows = [row for match in found for row in _match_rows(run, match)]
    return [*charts, _table(run, "skill", rows)] if found else []


def _wins_label(match: SkillMatch) -> str:
    return f"Wins of {match.winner}{match.label.removeprefix(match.stronger)}"


def _fair_shares(match: SkillMatch) -> str:
    fair = sorted({(figures.seats, figures.fair_share) for figures in match.comparison.arms})
    shares = listing(dict.fromkeys(f"{percent(share)} with {n} players" for n, share in fair))
    return f"A fair share for one seat is {shares}."


def _match_rows(run: RunFigures, match: SkillMatch) -> Iterator[FigureRow]:
    base, *others = match.comparison.arms
    wins = []
    for other in others:
        difference, change = match.difference(run, other)
        winner = other if change is Direction.HIGHER else base
        reading = (
            f"skill counts more with {run.variant_name(winner)}" if change.sign else change.value
        )
        wins.append(
            ComparedValue(
                run.variant_name(other), match.wins(other).estimate(), difference, reading
            )
        )
    yield FigureRow(_wins_label(match), match.wins(base).estimate(), wins, _fair_shares(match))
    draws = _metric_row(run, match.comparison, base.metrics["draw_rate"])
    yield draws._replace(label=f"… and {draws_heading(match.comparison.arms).lower()}")


def _table(run: RunFigures, question: str, figures: Sequence[FigureRow]) -> DataTable:
    names = [capital(run.variant_name(each)) for each in run.main.arms]
    rows: list[list[FigureValue | str]] = []
    if len(names) == 1:
        columns = ["Figure", names[0]]
        rows = [[label, base] for label, base, *_ in figures]
    elif len(names) == 2:
        columns = ["Figure", *names, DIFFERENCE, "Reading"]
        rows = [[label, base, *others[0][1:]] for label, base, others, _ in figures if others]
    else:
        columns = ["Figure", "Variant", "Value", DIFFERENCE, "Reading"]
        for label, base, others, _ in figures:
            rows.append([label, names[0], base, None, ""])
            rows += [[label, capital(other.variant), *other[1:]] for other in others]
    return DataTable(
        id=f"{question}-table",
        title=f"{capital(question)} in figures",
        note=f"Differences are from “{names[0]}”." if len(names) > 1 else "",
        meanings={row.label: row.meaning for row in figures if row.meaning},
        columns=columns,
        rows=rows,
        signed=[DIFFERENCE],
        folded=len(names) > 2,
    )


def grid_section(run: RunFigures) -> Section | None:
    """The section on the first two varied options, with any others at their first value."""
    base = run.main.base.arm
    if len(base.varied) < 2:
        return None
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
    metrics = [m for m in run.main.base.metrics.values() if m.headline and run.applies(m.name)]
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
        ranked = sorted(cells.values(), key=lambda f: f.metric(metric.name).value)
        low, high = ranked[0], ranked[-1]
        sentences.append(
            f"{metric.label}: from {low.metric(metric.name)} with {run.name(low)}, "
            f"to {high.metric(metric.name)} with {run.name(high)}."
        )
    return Section("grid", capital(f"varying {first} and {second} together"), sentences, charts)
