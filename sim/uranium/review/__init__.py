"""Uranium's own metrics and report sections."""

from sim.review.exhibits import Section
from sim.review.sources import RunFigures
from sim.review.subjects import Subject
from sim.uranium.review.atoms import atoms_section
from sim.uranium.review.cards import cards_section
from sim.uranium.review.metrics import METRICS
from sim.uranium.review.race import race_section
from sim.uranium.review.routes import routes_section
from sim.uranium.review.stuck import stuck_section

__all__ = ["METRICS", "sections"]


def sections(run: RunFigures) -> list[Section]:
    arms = Subject.in_focus(run)
    return [
        race_section(run, arms),
        atoms_section(arms),
        routes_section(arms),
        stuck_section(run, arms),
        cards_section(arms),
    ]
