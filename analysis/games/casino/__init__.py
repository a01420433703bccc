"""Casino's `ANALYSIS`: its report sections, faults, thresholds, prototype and tuning hints."""

from analysis.games import GameAnalysis
from analysis.games.casino import cards, hands, ladders, points, substances, targets
from analysis.games.casino.adjustments import adjustments_for
from analysis.games.casino.prototype import prototype
from analysis.games.casino.tuning import TUNING
from analysis.report.faults import SWINGY_CARDS
from analysis.stats.thresholds import OF_BUILT_IN_GAMES, Threshold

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
    "solitaire": Threshold(
        0.67, "Casino: a larger share of captures made wholly from the hand is a fault."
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
    "games_per_evening": Threshold(5, "Casino: how many games an evening holds."),
}
ANALYSIS = GameAnalysis(
    sections=[
        cards.cards_section,
        substances.substances_section,
        hands.hands_section,
        points.points_section,
        ladders.ladders_section,
        targets.targets_section,
    ],
    faults=[
        cards.DEAD_CARDS,
        SWINGY_CARDS,
        substances.UNFAMILIAR,
        substances.TOP_SUBSTANCE,
        substances.UNUSED,
        hands.IDLE_TURNS,
        hands.CROWDED_TABLE,
        hands.SOLITAIRE,
        points.BIG_TRICK,
        points.OVERPAID,
        ladders.GIFTS,
        targets.CARDS_RUN_OUT,
    ],
    thresholds=THRESHOLDS | OF_BUILT_IN_GAMES,
    tuning=TUNING,
    prototype=prototype,
    adjustments_for=adjustments_for,
)
