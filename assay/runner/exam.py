"""A newly trained player's wins against greedy players, a figure that decides nothing."""

from typing import Any

from assay.runner.matches import Matches, built_in_player, teams_judged
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import Checkpoint, TeamRecord, WinRecord
from sim.model.plan import TRAINED
from sim.model.reserved import EXAM_SEED
from strategies.evaluator import Poll

EXAM_DEALS = 500  # at effort 1
FEWEST_EXAM_DEALS = 100


def examine(
    variant: Variant, restrictions: Restrictions, knowledge: Checkpoint, threads: int, poll: Poll
) -> WinRecord:
    """The share of games that a newly trained player wins against greedy ones."""
    learner = built_in_player(TRAINED, variant, restrictions, knowledge)
    greedy = built_in_player("greedy", variant, restrictions)
    deals = max(int(EXAM_DEALS * min(knowledge.effort, 1)), FEWEST_EXAM_DEALS)
    with Matches(variant, greedy, EXAM_SEED, threads, poll) as matches:

        def record(team: int | None) -> dict[str, Any]:
            wins, fair = matches.wins(learner, deals, team)
            return wins.as_dict() | {"fair": fair}

        by_team = {name: record(team) for name, team in teams_judged(variant).items() if name}
        teams = [
            TeamRecord(team=n, **each) for n, each in by_team.items() if each["low"] is not None
        ]
        return WinRecord(**record(None), teams=teams)
