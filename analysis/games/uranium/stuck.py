"""How often a player can build nothing, or has no pawn left."""

from collections import defaultdict
from collections.abc import Mapping

from analysis.games.uranium.race import rule_sets, seats_chart, usual_table
from analysis.report.exhibits import Finding, Section
from analysis.report.subjects import Ceiling, Subject, Sweep, first_found, severity
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from sim.words import capital

IDLE_TURNS = Ceiling(
    "Idle turns",
    "the player can build nothing in {} of turns.",
    metric="stuck_rate",
    threshold="dry_turns",
    lever="pawns, hand_size or subtraction",
    exhibit="stuck-turns",
)


def stuck_section(run: RunFigures) -> Section:
    arms = Subject.in_focus(run)
    rules = rule_sets(run)
    charts = [
        seats_chart(
            rules,
            lambda figures: figures.metric("stuck_rate"),
            id="stuck-turns",
            title="Turns with nothing to build",
            note="The player can only swap cards.",
            unit="share",
        ),
        seats_chart(
            rules,
            lambda figures: figures.metric("pawns_run_out_rate"),
            id="pawns",
            title="Games in which someone runs out of pawns",
            note="That player can then build only the goal.",
            unit="share",
        ),
    ]
    # Other readings of the rules are judged too, since it is there that pawns run out.
    others = [usual_table(each) for each in rules.values() if run.focus[0] not in each.values()]
    judged = [*arms, *(Subject(run, figures) for figures in others if figures not in run.focus)]
    return Section(
        "stuck",
        "Stuck, or out of pawns",
        _summaries(rules),
        charts,
        first_found(judged, IDLE_TURNS, _pawns_run_out),
    )


def _summaries(rules: Mapping[str, Sweep]) -> list[str]:
    """Rules that come out the same share a paragraph."""
    alike = defaultdict(list)
    for name, by_seats in rules.items():
        alike[_summary(usual_table(by_seats))].append(name)
    return [f"{capital('; '.join(names))}: {summary}" for summary, names in alike.items()]


def _summary(figures: ArmFigures) -> str:
    return (
        f"{figures.seats} players can build nothing in "
        f"{figures.metric('stuck_rate')} of turns. Someone places their last pawn in "
        f"{figures.metric('pawns_run_out_rate')} of games, and "
        f"{figures.metric('out_of_pawns_rate')} of turns are played without one."
    )


def _pawns_run_out(arm: Subject) -> Finding | None:
    share, threshold = arm.metric("pawns_run_out_rate"), arm.run.thresholds["runs_out"]
    if not share.is_above(threshold):
        return None
    return arm.finding(
        "Pawns run out",
        f"someone places their last pawn in {share} of games, and "
        f"{arm.metric('out_of_pawns_rate')} of turns are played without one.",
        severity=severity(share.value, threshold),
        lever="pawns",
        exhibit="pawns",
    )
