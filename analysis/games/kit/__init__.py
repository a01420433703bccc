"""The sections of every one-file game: its counters, its kinds of move, and its cards."""

from analysis.games import GameAnalysis
from analysis.games.kit.cards import adjustments_for, cards_section
from analysis.games.kit.moves import counters_section, moves_section
from analysis.games.kit.prototype import prototype
from analysis.report.faults import SWINGY_CARDS

ANALYSIS = GameAnalysis(
    sections=[counters_section, moves_section, cards_section],
    faults=[SWINGY_CARDS],
    is_reconstruction=False,
    may_score_only_at_end=True,
    prototype=prototype,
    adjustments_for=adjustments_for,
)
