"""Where the answer holds and where it flips, on one chart."""

from collections.abc import Iterator, Sequence

from analysis.report.exhibits import Checkerboard, Section, Table
from analysis.report.scope import Fate, Repeat, Scope, fate_of
from analysis.report.style import short
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Contrast
from sim.words import capital, counted, listing

MARKS = {Fate.FLIPS: "flips", Fate.UNSURE: "unsure"}


def holds_section(scope: Scope) -> Iterator[Section]:
    if scope.main is None or not scope.repeats:
        return
    run, rows = scope.run, [scope.main, *scope.repeats]
    base, rival = (run.variant_name(figures) for figures in run.focus)
    names = [capital(repeat.name) + " †" * repeat.changes_components for repeat in rows]
    fates = Table(
        id="holds-fates",
        title=f"What {rival} brings, and where that fails",
        columns=["Effect", "Holds in", "Flips with", "Fades with", "Owed to the components"],
        rows=[
            [
                capital(effect.contrast.effect),
                f"{len(effect.where(Fate.HOLDS))} of {len(effect.fates)}",
                listing(effect.where(Fate.FLIPS)),
                listing(effect.where(Fate.FADES)),
                "yes" * effect.is_owed_to_components,
            ]
            for effect in scope.effects
        ],
    )
    figures = Table(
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
    lead = (
        f"The comparison was repeated in {counted(len(scope.repeats), 'other setting')}. A column "
        "of one colour is an answer to rely on; a mixed one depends on who plays, or on how the "
        f"rules are read. {scope.caveat()}"
    )
    exhibits = [_chart(run, rows, names), *[fates] * bool(fates.rows), figures]
    yield Section("holds", "Where the answer holds", [lead.strip()], exhibits)


def _chart(run: RunFigures, rows: Sequence[Repeat], names: Sequence[str]) -> Checkerboard:
    usual = rows[0].contrasts
    judged = [column for column, contrast in enumerate(usual) if contrast.metric.livelier]
    base, rival = (run.variant_name(figures) for figures in run.focus)

    def cell(column: int, contrast: Contrast) -> tuple[str, int | None]:
        before, after = short(contrast.before), short(contrast.after)
        mark = MARKS.get(fate_of(usual[column], contrast), "")
        colour = run.colour(contrast.livelier) if contrast.livelier else None
        return f"{before.removesuffix('%')}→{after}\n{mark}".strip(), colour

    return Checkerboard(
        id="holds-chart",
        title="Which variant is the more dynamic, setting by setting",
        note=f"Each cell reads: {base} → {rival}. Its colour is that of the more dynamic one."
        + " † changes the components, not the rules." * any(r.changes_components for r in rows),
        rows=names,
        columns=[usual[column].metric.label for column in judged],
        cells=[[cell(column, repeat.contrasts[column]) for column in judged] for repeat in rows],
        legend={run.colour(f): capital(run.variant_name(f)) for f in run.focus} | {None: "Neither"},
    )
