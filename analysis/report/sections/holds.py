"""Where the answer holds and where it flips, on one chart."""

from collections.abc import Iterator

from analysis.comparisons import RunFigures
from analysis.judging import Change, Contrast
from analysis.report.scope import repeat_of, repeats, scope
from sim.review.estimates import capital
from sim.review.exhibits import Checkerboard, Section, Table

COMPONENTS_MARK = " †"


def holds_section(run: RunFigures) -> Iterator[Section]:
    main, others = repeat_of(run, run.main), repeats(run)
    if main is None or not others:
        return
    base, rival = (run.variant_name(figures) for figures in run.focus)
    rows = [main, *others]
    names = [capital(repeat.name) + COMPONENTS_MARK * repeat.changes_components for repeat in rows]
    judged = [i for i, contrast in enumerate(main.contrasts) if contrast.metric.livelier]

    def cell(contrast: Contrast, usual: Contrast) -> tuple[str, int | None]:
        flips = contrast.change.sign * usual.change.sign < 0
        mark = "flips" if flips else "unsure" if contrast.change is Change.UNSURE else ""
        colour = run.colour(contrast.livelier) if contrast.livelier else None
        return f"{contrast.before} → {contrast.after}\n{mark}".strip(), colour

    chart = Checkerboard(
        id="holds-chart",
        title="Which variant is the more dynamic, setting by setting",
        note=f"Each cell reads: {base} → {rival}. Its colour is that of the more dynamic one."
        + " † changes the components, not the rules." * any(r.changes_components for r in rows),
        rows=names,
        columns=[main.contrasts[i].metric.label for i in judged],
        cells=[[cell(repeat.contrasts[i], main.contrasts[i]) for i in judged] for repeat in rows],
        legend={run.colour(f): capital(run.variant_name(f)) for f in run.focus} | {None: "Neither"},
    )
    table = Table(
        id="holds-table",
        title="Every setting in figures",
        columns=["Setting", "Figure", capital(base), capital(rival), "Difference"],
        rows=[
            [name, contrast.metric.label, contrast.before, contrast.after, contrast.difference]
            for name, repeat in zip(names, rows, strict=True)
            for contrast in repeat.contrasts
        ],
        signed=["Difference"],
        folded=True,
    )
    lead = f"What the game gains with {rival}, and whether that survives other settings:"
    yield Section(
        "holds", "Where the answer holds", [lead, *scope(run, headlines_only=False)], [chart, table]
    )
