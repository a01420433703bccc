"""Metrics. Each is the ratio of two totals, so each gets its interval in the same way."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sim.model.totals import WHOLE_GAME, Count

# "points" is a difference of shares, in percentage points.
Unit = Literal["number", "share", "points"]


@dataclass(frozen=True)
class Metric:
    """A figure that is one counter divided by another, with the words that reports use for it."""

    name: str
    label: str
    meaning: str
    top: str  # a counter, or "rounds"
    bottom: str
    unit: Unit = "number"
    scale: int = 1  # how many of the top's units make one
    question: str | None = None  # which side of "more dynamic" it speaks to
    # +1 if more of it is more dynamic, -1 if less is, 0 if it only gives background.
    livelier: int = 0
    # What a higher and a lower value mean, as things that a rule gives.
    more: str = ""
    less: str = ""
    noun: str = ""  # what a value counts, where a sentence needs it
    headline: bool = False  # the report's opening says where it holds
    top_keys: tuple[str, ...] | Literal["all", "largest"] = "all"  # which of the top's keys count

    def top_buckets(self, top: Count) -> NDArray[np.int64]:
        if self.top_keys == "all":
            return top.all
        if self.top_keys == "largest":
            return top[max(top.keys, key=top.by_key().__getitem__, default="")]
        return np.asarray(sum(top[key] for key in self.top_keys))


COMMON_METRICS = (
    Metric(
        "turns", "Turns per game", "Turns begun in a game.", "turns", "games",
        question="pace", livelier=-1, more="longer games", less="shorter games",
        noun="turns", headline=True,
    ),
    Metric(
        "scoring_rate", "Turns that score", "The share of turns in which the mover scores.",
        "scoring_turns", "turns", "share",
        question="pace", livelier=1, more="more turns that score", less="fewer turns that score",
        headline=True,
    ),
    Metric(
        "lead_changes", "Lead changes per game",
        "How often a new leader replaces an earlier one. The lead is noted after each round and at "
        "the end.",
        "lead_changes", "games", question="swing", livelier=1,
        more="more lead changes per game", less="fewer lead changes per game", headline=True,
    ),
    Metric(
        "lead_change_rate", "Lead changes per round",
        "Lead changes for each round played, which allows for games of unequal length.",
        "lead_changes", "rounds", question="swing", livelier=1,
        more="more lead changes per round", less="fewer lead changes per round",
    ),
    Metric(
        "comeback_rate", "Comebacks",
        "The share of wins by a player who was behind when someone first got half-way.",
        "comebacks", "comeback_games", "share",
        question="swing", livelier=1, more="more comebacks", less="fewer comebacks",
    ),
    Metric(
        "decided_at", "Decided at",
        "How far through the game the winner took the lead for good.",
        "decided_at", "decided_games", "share", scale=WHOLE_GAME, question="suspense", livelier=1,
        more="a winner who emerges later", less="a winner who emerges earlier",
        noun="of the way through", headline=True,
    ),
    Metric(
        "margin", "Winning margin", "The winner's score minus the runner-up's; 0 in a draw.",
        "margin", "games",
        question="suspense", livelier=-1, more="wider margins", less="closer finishes",
        noun="points",
    ),
    Metric(
        "options", "Options per decision", "How many legal moves a player chooses among.",
        "options", "decisions", question="choice", livelier=1,
        more="more moves to choose from", less="fewer moves to choose from", headline=True,
    ),
    Metric(
        "rich_choice_rate", "Two or more ways to score",
        "The share of decisions that offer two or more scoring moves.",
        "rich_decisions", "decisions", "share", question="choice", livelier=1,
        more="more choices between scoring moves", less="fewer choices between scoring moves",
    ),
    Metric(
        "rounds", "Rounds per game",
        "A round is one turn for each seat that is not out, or one turn in which all move at once.",
        "rounds", "games",
    ),
    Metric("decisions", "Decisions per game", "Moves chosen in a game.", "decisions", "games"),
    Metric(
        "scoring_turns", "Scoring turns per game", "Turns in which the mover scores.",
        "scoring_turns", "games",
    ),
    Metric(
        "no_score_rate", "No way to score", "The share of decisions that offer no scoring move.",
        "dry_decisions", "decisions", "share",
    ),
    Metric("draw_rate", "Draws", "The share of games that are drawn.", "draws", "games", "share"),
)  # fmt: skip

# Only a game in which the whole table wins or loses together has this.
WIN_RATE = Metric(
    "win_rate", "Games won", "The share of games that are won.", "decided_games", "games", "share",
    question="difficulty", more="more wins", less="fewer wins", noun="of games", headline=True,
)  # fmt: skip

# A game is as good as won from this chance up.
SURE = 0.8
# A decision matters when a random move would lose this much of the chance of winning.
TELLING = 0.02
# Only trained players who meet their like have these, since only they know their chances.
CHANCE_METRICS = (
    Metric(
        "open_rate", "Moves with the result in doubt",
        "The share of moves after which the mover's chance of winning is under 80%, and over two "
        "fifths of an even chance.",
        "open_decisions", "decisions", "share", question="suspense", livelier=1,
        more="a result that stays in doubt for longer", less="a result that is clear sooner",
        noun="of moves", headline=True,
    ),
    Metric(
        "settled_at", "Really decided at",
        "How far through the game the winner's chance of winning passed 80% for good.",
        "settled_at", "decided_games", "share", scale=WHOLE_GAME, question="suspense", livelier=1,
        more="games that are really decided later", less="games that are really decided earlier",
        noun="of the way through",
    ),
    Metric(
        "early_leader_wins", "Wins of the early favourite",
        "The share of wins by whoever had the best chance after a third of the rounds.",
        "early_leads_won", "early_leads", "share", question="swing", livelier=-1,
        more="more wins by the early favourite", less="fewer wins by the early favourite",
    ),
    Metric(
        "telling_rate", "Decisions that matter",
        "The share of decisions at which a random move would cost two points or more of the "
        "chance of winning.",
        "telling_decisions", "decisions", "share", question="choice", livelier=1,
        more="more decisions that matter", less="fewer decisions that matter",
    ),
)  # fmt: skip
