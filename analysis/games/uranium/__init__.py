"""Uranium's own report sections, and what tuning needs to know of it."""

from analysis.games import GameReview
from analysis.games.uranium.atoms import atoms_section
from analysis.games.uranium.cards import cards_section
from analysis.games.uranium.race import race_section
from analysis.games.uranium.routes import routes_section
from analysis.games.uranium.stuck import stuck_section
from analysis.games.uranium.tuning import TUNING
from analysis.report.exhibits import Section
from analysis.report.subjects import Subject
from analysis.stats.comparisons import RunFigures


def sections(run: RunFigures) -> list[Section]:
    arms = Subject.in_focus(run)
    return [
        race_section(run, arms),
        atoms_section(arms),
        routes_section(arms),
        stuck_section(run, arms),
        cards_section(arms),
    ]


REVIEW = GameReview(sections, TUNING)
