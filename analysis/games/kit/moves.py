"""The sections on a one-file game's own counters, and on how often each kind of move is made."""

from collections.abc import Iterator

from analysis.report.arms import ReportArm
from analysis.report.exhibits import BarChart, DataTable, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from sim.words import capital, listing

MOST_COLUMNS = 8


def counters_section(run: RunFigures) -> Section | None:
    if not (metrics := run.game.metrics):
        return None
    arms = run.main.arms if len(run.main.arms) <= MOST_COLUMNS else run.focus
    differences = ["Difference"] if len(arms) == 2 else []
    table = DataTable(
        id="counters-table",
        title="The game's own counters",
        note="Each is a mean over games, for all players together.",
        columns=["Counter", "Meaning", *(capital(run.name(each)) for each in arms), *differences],
        rows=[
            [
                metric.label,
                metric.meaning,
                *(each.metric(metric.name) for each in arms),
                *(arms[1].metric(metric.name, minus=arms[0]) for _ in differences),
            ]
            for metric in metrics
        ],
        signed=differences,
    )
    paragraphs = [
        arm.says(
            f"the average game has {listing(_counted(arm, metric.name) for metric in metrics)}."
        )
        for arm in ReportArm.of_main(run)
    ]
    return Section("counters", "What the game counts", paragraphs, [table])


def moves_section(run: RunFigures) -> Section:
    arms = ReportArm.of_main(run)
    kinds = list(dict.fromkeys(kind for arm in arms for kind in arm.count("moves_offered").keys))
    chart = BarChart(
        id="move-kinds",
        title="How often each kind of move is made",
        note="Share of all moves.",
        categories=[capital(_in_words(kind)) for kind in kinds],
        series=[arm.series([_share(arm, kind) for kind in kinds]) for arm in arms],
        unit="share",
    )
    paragraphs = [_summary(arm, kinds) for arm in arms]
    return Section("moves", "Kinds of move", paragraphs, [chart, *(_table(a, kinds) for a in arms)])


def _in_words(name: str) -> str:
    return name.replace("_", " ").strip()


def _counted(arm: ReportArm, counter: str) -> str:
    return f"{arm.metric(counter)} {_in_words(counter)}"


def _share(arm: ReportArm, kind: str) -> Estimate:
    return arm.figures.share(arm.count("moves_made")[kind], arm.count("decisions").all)


def _summary(arm: ReportArm, kinds: list[str]) -> str:
    made = [kind for kind in kinds if _share(arm, kind).value]
    shares = listing(f"{_in_words(kind)} ({_share(arm, kind)})" for kind in made)
    never = _never_made_clause(arm)
    return arm.says(f"the moves made are {shares}.", never and f"{capital(never)}.")


def never_made(run: RunFigures) -> Iterator[str]:
    """For the report's opening: the kinds of move that are never made, in enough games to tell."""
    arms = ReportArm.of_main(run)
    clauses = {arm: _never_made_clause(arm) for arm in arms if arm.has_enough_games}
    if len(clauses) == len(arms) and len({*clauses.values()}) == 1:
        yield from (f"{capital(clause)}." for clause in {*clauses.values()} if clause)
    else:
        yield from (arm.says(f"{clause}.") for arm, clause in clauses.items() if clause)


def _never_made_clause(arm: ReportArm) -> str:
    """A clause on the kinds of move that are never chosen, and on those never even offered."""
    made, offered = arm.count("moves_made"), arm.count("moves_offered")
    never = [kind for kind in offered.keys if not made[kind].any()]
    clauses = []
    for is_offered, verb in ((True, "chosen"), (False, "offered")):
        if names := [f"“{_in_words(k)}”" for k in never if offered[k].any() == is_offered]:
            subject = "move {} is" if len(names) == 1 else "moves {} are"
            clauses.append(f"the {subject.format(listing(names))} never {verb}")
    return ", and ".join(clauses)


def _table(arm: ReportArm, kinds: list[str]) -> DataTable:
    made, offered = arm.count("moves_made"), arm.count("moves_offered")
    return DataTable(
        id=arm.id("move-kinds-table"),
        title=arm.title("Each kind of move"),
        columns=["Move", "Per game", "Decisions that offer it", "Made when offered"],
        rows=[
            [
                capital(_in_words(kind)),
                arm.figures.per_game(made[kind]),
                arm.figures.share(offered[kind], arm.count("decisions").all),
                arm.figures.share(made[kind], offered[kind]),
            ]
            for kind in kinds
        ],
    )
