"""The sections of every one-file game: its counters, its kinds of move, and its cards."""

from analysis.games import GameReview
from analysis.games.kit.cards import cards_section, levers_for
from analysis.games.kit.moves import counters_section, moves_section
from analysis.games.kit.prototype import prototype
from analysis.report.faults import SWINGY_CARDS

REVIEW = GameReview(
    sections=[counters_section, moves_section, cards_section],
    faults=[SWINGY_CARDS],
    prototype=prototype,
    levers_for=levers_for,
)
