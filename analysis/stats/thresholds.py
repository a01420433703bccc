"""How large something must be before a report calls it a difference or a fault.

These are the thresholds that any game may use. A game's own are in its folder of analysis/games.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sim.errors import InputError, unknown


class Threshold(NamedTuple):
    """A limit's value, and the sentence that explains it in a report."""

    value: float
    meaning: str


COMMON = {
    "negligible_share": Threshold(0.01, "Two shares closer than this count as the same."),
    "negligible_ratio": Threshold(
        0.02, "Two other figures count as the same when they differ by less than this part."
    ),
    "seat_bias": Threshold(0.02, "A seat is favoured when it wins this much over its share."),
    "draws": Threshold(0.1, "More draws than this share of games is a fault."),
    "matchup": Threshold(0.1, "A matchup is unfair when one faction wins this much over half."),
    "fewest_wins": Threshold(
        0.1, "A co-operative or solo game is too hard when a smaller share of games is won."
    ),
    "fewest_losses": Threshold(
        0.1, "A co-operative or solo game is too easy when a smaller share of games is lost."
    ),
    "fewest_games": Threshold(
        200, "With fewer games than this, a game's own sections raise no finding."
    ),
    "card_worth": Threshold(
        0.05, "A card is too strong or weak when one in the opening hand moves wins this much."
    ),
    "must_have": Threshold(
        0.33, "A card is a must-have when to take it is worth this share of a player's wins."
    ),
    "unwanted": Threshold(
        0.2, "A rarely taken card is unwanted when to take it once costs this share of the wins."
    ),
    "runaway": Threshold(
        0.7, "A leader runs away if the early favourite's wins are this far from even to certain."
    ),
    "one_line": Threshold(
        0.33,
        "One move is a fault above this share of trained players' moves, if that is also three "
        "times its share in random play.",
    ),
    "stalling": Threshold(
        0.25, "A larger share of trained players' moves that gain nothing, by choice, is a fault."
    ),
    "rule_points": Threshold(0.5, "A larger share of all points from one house rule is a fault."),
}
# Casino and Uranium both list these among their own.
OF_BUILT_IN_GAMES = {
    "dry_turns": Threshold(0.33, "A larger share of turns with no way to score is a fault."),
    "rare": Threshold(0.002, "A substance or atom is rare below this share of games."),
    "unused": Threshold(0.5, "A larger share of rare substances or atoms is a fault."),
    "runs_out": Threshold(
        0.1, "Running out of cards or pawns in a larger share of games is a fault."
    ),
}
# This judges nothing, so it is listed last.
PLAYING_TIME = {
    "seconds_per_turn": Threshold(30, "The pace at which turns are counted as minutes."),
}


@dataclass(frozen=True)
class Thresholds:
    """The thresholds of a run, by name."""

    by_name: Mapping[str, Threshold]
    set_by_user: frozenset[str] = frozenset()
    # What the designer intends: faults' ids, or single parts, as in "unwanted_cards:Curse".
    ignored: frozenset[str] = frozenset()

    def __getitem__(self, name: str) -> float:
        return self.by_name[name].value

    def changed(self, changes: Mapping[str, Any]) -> "Thresholds":
        """A copy with a user's values, which are checked."""
        by_name = dict(self.by_name)
        for name, value in changes.items():
            if name not in by_name:
                raise unknown("threshold", name, by_name)
            if type(value) not in (int, float) or not 0 <= value <= 1e6:
                raise InputError(f"Threshold {name} cannot be '{value}'. It takes a number from 0.")
            by_name[name] = by_name[name]._replace(value=value)
        return replace(self, by_name=by_name, set_by_user=self.set_by_user.union(changes))

    def ignoring(self, findings: Iterable[str]) -> "Thresholds":
        return replace(self, ignored=self.ignored.union(findings))
