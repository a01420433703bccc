"""What a game's scores say about who is ahead, judged from its rules and its games."""

from collections.abc import Sequence
from enum import Enum

from analysis.stats.figures import ArmFigures
from analysis.stats.partners import undeclared_teams

# Scores decide a game if the winner alone has the best in at least this share of decided games.
WON_ON_SCORE = 0.75


class ScoreUse(Enum):
    """Whether the scores show who is ahead. Any other value says why not, as a clause."""

    SHOW_THE_LEAD = ""
    NO_RIVALS = "there are no rivals"
    SECRET_TEAMS = "the teams are not known until the end"
    UNDECLARED_TEAMS = "seats that always share their wins count as rivals"
    NO_SCORES = "the game has no scores"
    DO_NOT_DECIDE = "the best score often does not decide who wins"
    COUNTED_AT_THE_END = "the scores differ only at the end"


def score_use(arms: Sequence[ArmFigures]) -> ScoreUse:
    """What the scores show in some arms of one game, taken together."""
    rivals = [each for each in arms if not each.arm.variant.is_cooperative]
    if not rivals:
        return ScoreUse.NO_RIVALS
    if all(each.arm.variant.has_secret_teams for each in rivals):
        return ScoreUse.SECRET_TEAMS
    if all(map(undeclared_teams, rivals)):
        return ScoreUse.UNDECLARED_TEAMS
    if not any(each.total("decided_games") for each in rivals):
        return ScoreUse.SHOW_THE_LEAD  # these games cannot tell
    signs = ("scoring_turns", "seat_points", "margin")
    if not any(f.totals[c].values.any() for f in rivals for c in signs if c in f.totals):
        return ScoreUse.NO_SCORES
    # The built-in games, score sheets and runs that Assay 0.1 stored do not count `led_games`.
    counted = [each for each in rivals if "led_games" in each.totals]
    on_score, decided, led = (
        sum(each.total(counter) for each in counted)
        for counter in ("won_on_score", "decided_games", "led_games")
    )
    if on_score < WON_ON_SCORE * decided:
        return ScoreUse.DO_NOT_DECIDE
    return ScoreUse.COUNTED_AT_THE_END if counted and not led else ScoreUse.SHOW_THE_LEAD
