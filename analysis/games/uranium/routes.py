"""The section on how winners reach the goal: the stars that they hold and the atoms they build.

A route is the atoms that a winner built, in order, and a step is a place in that order.
"""

from collections import Counter

from analysis.report.arms import ReportArm
from analysis.report.exhibits import BarChart, DataTable, Exhibit, HeatMap, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from sim.words import capital, listing, ordinal

MOST_STAR_SETS = 6
MOST_STEPS = 10
ATOMS_NAMED = 3
# A step is shown only if at least this share of winners build so many atoms.
RARE_STEP = 0.05


def routes_section(run: RunFigures) -> Section:
    arms = ReportArm.in_focus(run)
    won = [arm for arm in arms if _winner_count(arm)]
    exhibits: list[Exhibit] = [
        *(_stars_chart(arm, small=len(won) > 1) for arm in won),
        *map(_route_chart, won),
        *map(_route_table, won),
    ]
    return Section("routes", "How winners get there", list(map(_summary, arms)), exhibits)


def _winner_count(arm: ReportArm) -> int:
    return int(arm.count("route_lengths").all.sum())


def _star_sets(arm: ReportArm) -> dict[str, float]:
    """The commonest sets of stars held when the goal is first built, with their shares."""
    sets = Counter(arm.count("goal_star_sets").by_key())
    return {
        "no star" if stars == "none" else " ".join(f"×{star}" for star in stars.split()): n
        / sets.total()
        for stars, n in sets.most_common(MOST_STAR_SETS)
    }


def _steps(arm: ReportArm) -> list[int]:
    """The steps of a route (first atom, second atom…) that enough winners reach."""
    lengths = {int(n): winners for n, winners in arm.count("route_lengths").by_key().items()}
    return [
        step
        for step in range(1, MOST_STEPS + 1)
        if sum(winners for n, winners in lengths.items() if n >= step)
        >= RARE_STEP * _winner_count(arm)
    ]


def _atoms_at(arm: ReportArm, step: int) -> Counter[str]:
    """How many winners built each atom at this step of their route."""
    prefix, built = f"{step}:", arm.count("route_atoms").by_key()
    return Counter({k.removeprefix(prefix): n for k, n in built.items() if k.startswith(prefix)})


def _summary(arm: ReportArm) -> str:
    if not _winner_count(arm):
        return arm.says("nobody built the goal.")
    figures = arm.figures
    lengths, holders = figures.count("route_lengths"), figures.count("goal_star_holders")
    atoms = figures.mean(lengths.values @ [int(n) for n in lengths.keys], lengths.all)
    held = listing(
        f"a ×{star} star in {figures.share(holders[star], figures.count('goal_games').all)}"
        for star in sorted(holders.keys, key=int)
    )
    opening, times = _atoms_at(arm, 1).most_common(1)[0]
    return arm.says(
        f"a winner builds {atoms} atoms, the goal included, and most often begins with {opening} "
        f"({percent(times / _winner_count(arm))} of winners).",
        f"Whoever first builds the goal holds {held} of games." if held else "",
    )


def _stars_chart(arm: ReportArm, *, small: bool) -> BarChart:
    sets = _star_sets(arm)
    return BarChart(
        id=arm.id("stars"),
        title=arm.title("Stars held when the goal is first built"),
        note="The commonest sets. A third copy of a star adds nothing, and is not counted.",
        categories=[capital(stars) for stars in sets],
        series=[arm.series(list(sets.values()))],
        unit="share",
        small=small,
    )


def _route_chart(arm: ReportArm) -> HeatMap:
    board, goal = arm.figures.arm.variant.components["board"], arm.rules["goal"]
    stars = arm.rules["stars_by_period"]
    rows = {
        f"Row {period} (×{stars[period - 1]})": [
            atom["element"]
            for atom in board
            if atom["period"] == period and atom["element"] != goal
        ]
        for period in sorted({atom["period"] for atom in board})
    } | {f"The goal, {goal}": [goal]}
    steps = {step: _atoms_at(arm, step) for step in _steps(arm)}
    winners = _winner_count(arm)
    return HeatMap(
        id=arm.id("route"),
        title=arm.title("The winners' route down the table"),
        note="Share of winners whose first, second… atom is in each row. Rows give the star shown.",
        rows=list(rows),
        columns=[ordinal(step) for step in steps],
        values=[
            [sum(built[atom] for atom in atoms) / winners or None for built in steps.values()]
            for atoms in rows.values()
        ],
        unit="share",
        x_axis="The winner's atom",
    )


def _route_table(arm: ReportArm) -> DataTable:
    winners = _winner_count(arm)
    steps = {step: _atoms_at(arm, step) for step in _steps(arm)}
    return DataTable(
        id=arm.id("route-atoms"),
        title=arm.title("The winners' commonest atoms, step by step"),
        columns=["Atom", "Winners who build so many", "Commonest, as a share of all winners"],
        rows=[
            [
                ordinal(step),
                Estimate(built.total() / winners, unit="share"),
                listing(f"{a} ({percent(n / winners)})" for a, n in built.most_common(ATOMS_NAMED)),
            ]
            for step, built in steps.items()
        ],
        folded=True,
    )
