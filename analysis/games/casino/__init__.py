"""Casino's own report sections and thresholds, and what tuning needs to know of it."""

from analysis.games import GameReview
from analysis.games.casino.cards import cards_section
from analysis.games.casino.hands import hands_section
from analysis.games.casino.ladders import ladders_section
from analysis.games.casino.points import points_section
from analysis.games.casino.substances import substances_section
from analysis.games.casino.targets import targets_section
from analysis.games.casino.tuning import TUNING
from analysis.stats.thresholds import RUNS_OUT, Threshold

THRESHOLDS = {
    "dead_card": Threshold(
        0.33, "Casino: a card is dead when it scores under this part as often as the average one."
    ),
    "top_substance": Threshold(
        0.15, "Casino: a larger share of the points from one substance is a fault."
    ),
    "unfamiliar": Threshold(
        0.25, "Casino: a larger share of tricks from outside the school list is a fault."
    ),
    "crowded_table": Threshold(
        15, "Casino: more loose cards than this on the average table is a fault."
    ),
    "overpaid": Threshold(
        1.75, "Casino: a price is too high at this many times the usual for so hard a substance."
    ),
    "big_trick": Threshold(
        0.33, "Casino: a larger share of the winner's score from one trick is a fault."
    ),
    "gift": Threshold(
        0.5, "Casino: a trick is a gift when upgrades give each rival this part of its points, net."
    ),
}
REVIEW = GameReview(
    sections=[
        cards_section,
        substances_section,
        hands_section,
        points_section,
        ladders_section,
        targets_section,
    ],
    seat_lever="head_start or finish_round",
    draw_lever="finish_round",
    thresholds=THRESHOLDS | RUNS_OUT,
    tuning=TUNING,
)
