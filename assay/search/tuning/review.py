"""The report of a search: the usual before-and-after report, with the changes and goals first."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.report.exhibits import BarChart, DataSeries, DataTable, Section
from analysis.report.faults import find_faults
from analysis.report.pictures import MOST_ROWS, BarGroup, Picture, bars_of
from analysis.report.review import Review
from analysis.stats.estimates import Estimate
from assay.search.tuning.goals import TEAM_WINS
from assay.search.tuning.outcome import Tuned, shown
from assay.search.tuning.verification import AFTER, BEFORE, Check
from sim.words import capital, counted, seat_name

MOST_CHARTS = 12


def tuning_review(ordinary: Review, tuned: Tuned) -> Review:
    """The review of a search's check. Its findings are those that the tuned design still has."""
    arms = ordinary.versions[-1].arms if ordinary.versions else None
    return replace(
        ordinary,
        warnings=[*filter(None, [tuned.warning]), *ordinary.warnings],
        changes=[change.removesuffix(".") for change in tuned.changes] or ["nothing"],
        headline=tuned.headline,
        caveats=[line.partition(". ")[0] + "." for line in tuned.constraints],
        picture=_picture(tuned),
        findings=find_faults(ordinary.figures, ordinary.faults, arms),
        sections=[_changes_section(tuned), _goals_section(tuned), *ordinary.sections],
        command=None,
    )


def _picture(tuned: Tuned) -> Picture:
    """Bars for each goal, before and after. A goal on every seat shows its worst seat."""

    def worst(check: Check, estimates: Sequence[Estimate]) -> Estimate:
        middle = sum(check.goal.bounds) / len(check.goal.bounds)
        return max(estimates, key=lambda each: abs(each.value - middle))

    rows = [
        BarGroup(
            f"{check.goal.subject}: {check.goal.wanted}, with {check.players}",
            bars_of({0: worst(check, check.before), 1: worst(check, check.after)}),
            check.verdict,
            "goals",
        )
        for check in tuned.goals[:MOST_ROWS]
    ]
    return Picture("Your goals", rows, {0: capital(BEFORE), 1: capital(AFTER)})


def _goals_section(tuned: Tuned) -> Section:
    own = [check for check in tuned.goals if not check.is_stronger][:MOST_CHARTS]
    guards = _table("guard-table", "Guards: limits that come before any goal", tuned.listed_guards)
    learned = f", and trained players learned {tuned.found.learned}" if tuned.found.learned else ""
    return Section(
        "goals",
        "Goals: before and after",
        [
            f"The search tried {counted(tuned.found.tried, 'design')}{learned}. These figures "
            "come from deals that it never saw. A goal is met when the whole range of its figure "
            "lies inside the limits, and unmet when it lies wholly outside. The trained players "
            "were trained on each of the two designs anew.",
            *tuned.advice,
        ],
        [
            _table("goal-table", "Goals", tuned.goals),
            *(_chart(number, check) for number, check in enumerate(own)),
            *([guards] if tuned.guards else []),
        ],
    )


def _table(name: str, title: str, checks: Sequence[Check]) -> DataTable:
    return DataTable(
        id=name,
        title=title,
        columns=["Figure", "Wanted", "Players", "Before", "After", "Verdict"],
        rows=[
            [
                check.goal.subject,
                check.goal.wanted,
                check.players,
                shown(check.before),
                shown(check.after),
                capital(check.verdict),
            ]
            for check in checks
        ],
    )


def _chart(number: int, check: Check) -> BarChart:
    goal, seats = check.goal, len(check.after)
    if seats > 1:
        variant = check.arm.variant
        categories, meaning = [seat_name(seat) for seat in range(seats)], "an even share"
        line = 1 / len(variant.sides) if variant.has_equal_sides else None
        if goal.figure == TEAM_WINS:
            categories, line = list(variant.game.teams), 1 / seats
        series = [DataSeries(BEFORE, check.before, 0), DataSeries(AFTER, check.after, 1)]
    else:
        categories, meaning = ["before", "after"], "the nearest limit"
        line = min(goal.bounds, key=lambda bound: abs(bound - check.after[0].value))
        series = [DataSeries(goal.subject, [*check.before, *check.after])]
    return BarChart(
        id=f"goal-{number}",
        title=goal.subject,
        note=f"Wanted: {goal.wanted}, with {check.players}."
        + ("" if line is None else f" The line is {meaning}."),
        categories=categories,
        series=series,
        variants=None if seats > 1 else [0, 1],
        unit=goal.unit,
        reference=line,
        small=True,
    )


def _changes_section(tuned: Tuned) -> Section:
    space, candidate = tuned.spec.space, tuned.found.candidate
    changed = {parameter.option for parameter in space.changed(candidate)}
    charts = [
        BarChart(
            id=f"changed-{numbers.option}",
            title=numbers.label,
            categories=list(numbers.present),
            series=[
                DataSeries(BEFORE, list(numbers.present.values()), 0),
                DataSeries(
                    AFTER, [candidate.get(column.key(c), n) for c, n in numbers.present.items()], 1
                ),
            ],
            small=True,
        )
        for column in space.columns
        if (numbers := column.numbers).option in changed
    ]
    return Section("changes", "Changes", tuned.changes or ["None."], charts)
