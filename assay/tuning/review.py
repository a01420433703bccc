"""The ordinary before-and-after report, opened by the changes and the goals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from analysis.report.exhibits import Bars, Section, Series, Table
from analysis.report.review import Review
from analysis.report.verdict import UNMEASURED, Answer
from assay.tuning.goals import Verdict
from assay.tuning.outcome import Tuned, shown
from assay.tuning.verification import AFTER, BEFORE, Check
from sim.words import capital, counted, seat_name

MOST_CHARTS = 12


def tuning_review(ordinary: Review, tuned: Tuned) -> Review:
    return replace(
        ordinary,
        headline=tuned.headline,
        caveat="",
        answers=[*_opening(tuned), *(each for each in ordinary.answers if each.lean != UNMEASURED)],
        sections=[_goals_section(tuned), _changes_section(tuned), *ordinary.sections],
    )


def _opening(tuned: Tuned) -> Iterator[Answer]:
    """A line for each change, and one for each goal with its worst verdict among the players."""
    yield from (Answer("changes", "", change) for change in tuned.changes)
    by_goal = defaultdict(list)
    for check in tuned.goals:
        by_goal[f"{check.goal.subject}, {check.goal.wanted}."].append(check)
    for goal, checks in by_goal.items():
        verdicts = {check.verdict for check in checks}
        worst = max(verdicts, key=lambda verdict: verdict.severity)
        results = (
            f"{capital(check.verdict)} with {check.players}: "
            f"{' / '.join(map(str, check.before))} → {' / '.join(map(str, check.after))}."
            for check in checks
        )
        lean = "partly met" if worst == Verdict.UNMET and Verdict.MET in verdicts else worst
        yield Answer("goals", lean, " ".join([goal, *results]))


def _goals_section(tuned: Tuned) -> Section:
    own = [check for check in tuned.goals if not check.is_stronger][:MOST_CHARTS]
    guards = _table("guard-table", "Guards: limits that come before any goal", tuned.guards)
    return Section(
        "goals",
        "Goals: before and after",
        [
            f"The search tried {counted(tuned.found.tried, 'design')}. These figures come from "
            "deals that it never saw. A goal is met when the whole range of its figure lies inside "
            "the limits, and unmet when it lies wholly outside. The trained player learned "
            "each of the two designs anew.",
            *tuned.advice,
        ],
        [
            _table("goal-table", "Goals", tuned.goals),
            *(_chart(number, check) for number, check in enumerate(own)),
            *[guards] * bool(tuned.guards),
        ],
    )


def _table(name: str, title: str, checks: Sequence[Check]) -> Table:
    return Table(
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


def _chart(number: int, check: Check) -> Bars:
    goal, seats = check.goal, len(check.after)
    if seats > 1:
        categories, line, meaning = [seat_name(s) for s in range(seats)], 1 / seats, "an even share"
        series = [Series(BEFORE, check.before, 0), Series(AFTER, check.after, 1)]
    else:
        categories, meaning = ["before", "after"], "the nearest limit"
        line = min(goal.bounds, key=lambda bound: abs(bound - check.after[0].value))
        series = [Series(goal.subject, [*check.before, *check.after])]
    return Bars(
        id=f"goal-{number}",
        title=goal.subject,
        note=f"Wanted: {goal.wanted}, with {check.players}. The line is {meaning}.",
        categories=categories,
        series=series,
        variants=None if seats > 1 else [0, 1],
        unit=goal.unit,
        reference=line,
        small=True,
    )


def _changes_section(tuned: Tuned) -> Section:
    space, design = tuned.brief.space, tuned.found.design
    changed = {dial.option for dial in space.changed(design)}
    charts = [
        Bars(
            id=f"changed-{numbers.option}",
            title=numbers.label,
            categories=list(numbers.present),
            series=[
                Series(BEFORE, list(numbers.present.values()), 0),
                Series(
                    AFTER, [design.get(column.key(c), n) for c, n in numbers.present.items()], 1
                ),
            ],
            small=True,
        )
        for column in space.columns
        if (numbers := column.numbers).option in changed
    ]
    return Section("changes", "Changes", tuned.changes or ["None."], charts)
