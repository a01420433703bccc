"""Casino's own report sections, and what tuning needs to know of it."""

from analysis.games import GameReview
from analysis.games.casino.cards import cards_section
from analysis.games.casino.hands import hands_section
from analysis.games.casino.ladders import ladders_section
from analysis.games.casino.played import Played
from analysis.games.casino.points import points_section
from analysis.games.casino.substances import substances_section
from analysis.games.casino.targets import targets_section
from analysis.games.casino.tuning import TUNING
from analysis.report.exhibits import Section
from analysis.stats.comparisons import RunFigures


def sections(run: RunFigures) -> list[Section]:
    arms = Played.in_focus(run)
    return [
        cards_section(arms),
        substances_section(arms),
        hands_section(arms),
        points_section(arms),
        *ladders_section(arms),
        targets_section(run, arms),
    ]


REVIEW = GameReview(sections, TUNING)
