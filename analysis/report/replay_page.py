"""Stored games as one HTML file that needs no network."""

from analysis.report.films import Gallery
from analysis.report.page import templates
from analysis.store.reading import StoredRun


def render_replays(gallery: Gallery, stored: StoredRun) -> str:
    template = templates().get_template("replay.html")
    return template.render(gallery=gallery, stored=stored, game=stored.plan.game)
