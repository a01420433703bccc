"""Casino's own metrics and report sections."""

from sim.casino.review.cards import cards_section
from sim.casino.review.hands import hands_section
from sim.casino.review.ladders import ladders_section
from sim.casino.review.metrics import METRICS
from sim.casino.review.played import Played
from sim.casino.review.points import points_section
from sim.casino.review.substances import substances_section
from sim.casino.review.targets import targets_section
from sim.review.exhibits import Section
from sim.review.sources import RunFigures

__all__ = ["METRICS", "sections"]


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
