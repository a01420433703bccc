"""The sections of every one-file game: its counters, its kinds of move, and its cards."""

from analysis.games import GameAnalysis
from analysis.games.kit.adjustments import adjustments_for, scales, substitutes_for
from analysis.games.kit.cards import cards_section
from analysis.games.kit.moves import counters_section, moves_section, never_made
from analysis.games.kit.prototype import prototype
from analysis.report.difficulty import TOO_EASY, TOO_HARD
from analysis.report.faults import SWINGY_CARDS
from analysis.report.sections.card_table import MUST_HAVE_CARDS, UNWANTED_CARDS
from analysis.report.sections.factions import UNFAIR_MATCHUP

ANALYSIS = GameAnalysis(
    sections=[counters_section, moves_section, cards_section],
    faults=[MUST_HAVE_CARDS, UNWANTED_CARDS, SWINGY_CARDS, UNFAIR_MATCHUP, TOO_EASY, TOO_HARD],
    remarks=never_made,
    is_reconstruction=False,
    may_score_only_at_end=True,
    prototype=prototype,
    adjustments_for=adjustments_for,
    scales=scales,
    substitutes_for=substitutes_for,
)
