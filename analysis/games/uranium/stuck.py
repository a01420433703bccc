"""The section and the two faults on players who can build nothing, or have no pawn left."""

from collections import defaultdict
from collections.abc import Mapping

from analysis.games.uranium.race import rule_sets, seats_chart, usual_table
from analysis.report.arms import ArmsByValue, main_arms
from analysis.report.exhibits import Section
from analysis.report.faults import upper_limit_fault
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from sim.words import capital


def stuck_section(run: RunFigures) -> Section:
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
    return Section("stuck", "Stuck, or out of pawns", _summaries(rules), charts)


def _summaries(rules: Mapping[str, ArmsByValue]) -> list[str]:
    """A paragraph for each set of rules. Those with the same figures share one."""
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


def _every_reading(run: RunFigures) -> list[ArmFigures]:
    """The arms to search for these faults: the main ones, and one for each other set of rules."""
    others = [each for each in rule_sets(run).values() if run.focus[0] not in each.values()]
    is_trained = run.main.base.arm.is_self_play
    tables = [each for each in map(usual_table, others) if each.arm.is_self_play == is_trained]
    return list(dict.fromkeys([*main_arms(run), *tables]))


IDLE_TURNS = upper_limit_fault(
    "idle_turns",
    "Idle turns",
    "the player can build nothing in {} of turns.",
    metric="stuck_rate",
    threshold="dry_turns",
    exhibit="stuck-turns",
    arms=_every_reading,
    then="the player can then build nothing in {new} of turns, not {old}",
)
PAWNS_RUN_OUT = upper_limit_fault(
    "pawns_run_out",
    "Pawns run out",
    "someone places their last pawn in {} of games, and can then build only the goal.",
    metric="pawns_run_out_rate",
    threshold="runs_out",
    exhibit="pawns",
    arms=_every_reading,
    then="pawns then run out in {new} of games, not {old}",
)
