"""A page to print for people who will test a variant at a table."""

from collections.abc import Sequence

from analysis.report.page import templates
from sim.games import Variant


def render_handout(variant: Variant, changes: Sequence[str]) -> str:
    game, template = variant.game, templates().get_template("handout.html")
    return template.render(
        game=game,
        handout=game.tuning.handout(variant),
        changes=changes,
        guessed=variant.guessed_components,
    )
