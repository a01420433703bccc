"""Uranium's `ANALYSIS`: its report sections, faults, thresholds, prototype and tuning hints."""

from dataclasses import replace

from analysis.games import GameAnalysis
from analysis.games.uranium.atoms import UNUSED_ATOMS, atoms_section
from analysis.games.uranium.cards import adjustments_for, cards_section
from analysis.games.uranium.prototype import prototype
from analysis.games.uranium.race import SHORT_RACE, race_section
from analysis.games.uranium.routes import routes_section
from analysis.games.uranium.stuck import IDLE_TURNS, PAWNS_RUN_OUT, stuck_section
from analysis.games.uranium.tuning import TUNING
from analysis.report.faults import SWINGY_CARDS
from analysis.stats.thresholds import OF_BUILT_IN_GAMES, Threshold

THRESHOLDS = {
    "short_race": Threshold(5, "Uranium: reaching the goal in fewer rounds is a fault."),
}
ANALYSIS = GameAnalysis(
    sections=[race_section, atoms_section, routes_section, stuck_section, cards_section],
    faults=[
        SHORT_RACE,
        UNUSED_ATOMS,
        IDLE_TURNS,
        PAWNS_RUN_OUT,
        replace(SWINGY_CARDS, exhibit="worth"),
    ],
    thresholds=OF_BUILT_IN_GAMES | THRESHOLDS,
    tuning=TUNING,
    prototype=prototype,
    adjustments_for=adjustments_for,
)
