"""The words for those common metrics that a one-file game's designer could misread.

Such a game may have rounds of its own, and may give points to others than the mover.
"""

from dataclasses import replace
from typing import Any

from sim.model.metrics import Metric

ROUND = (
    "A round here is one turn for each player who is not out, or one turn in which all move at "
    "once. Your rules may call something else a round."
)
CHECKPOINTS = f"The lead is noted only after each round and at the end. {ROUND}"
NOT_COUNTED = "Points that another player gets in that turn do not count."

WORDS: dict[str, dict[str, Any]] = {
    "scoring_rate": {
        "label": "Turns that change the mover's score",
        "meaning": f"The share of turns in which the mover's own score changes. {NOT_COUNTED}",
        "more": "more turns that change the mover's score",
        "less": "fewer turns that change the mover's score",
    },
    "scoring_turns": {
        "label": "Mover's scoring turns per game",
        "meaning": f"Turns in which the mover's own score changes. {NOT_COUNTED}",
    },
    "rounds": {"label": "Rounds of turns per game", "meaning": ROUND},
    "lead_changes": {"meaning": f"How often a new leader replaces an earlier one. {CHECKPOINTS}"},
    "early_leader_wins": {
        "meaning": "The share of wins by whoever had the best chance after a third of the rounds. "
        + ROUND
    },
    "decided_at": {
        "meaning": f"How far through the game the winner took the lead for good. {CHECKPOINTS}"
    },
}


def for_own_game(metric: Metric) -> Metric:
    """A metric with the words that it has in a one-file game's report."""
    return replace(metric, **WORDS.get(metric.name, {}))
