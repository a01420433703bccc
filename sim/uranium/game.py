"""Uranium, as the rest of Assay meets it."""

from sim.games import Engine, Game, Variant
from sim.hosting import Host
from sim.uranium.checks import doubts
from sim.uranium.components import BOARD, DECK, settle
from sim.uranium.options import ENDINGS, UraniumOptions
from sim.uranium.review import METRICS, sections
from sim.uranium.review.tuning import TUNING
from sim.uranium.wording import say_move


def _engine(variant: Variant) -> Engine:
    # Imported here so that reports and help do not wait for numba.
    from sim.uranium.engine import UraniumEngine

    return UraniumEngine(variant)


def _host(variant: Variant) -> Host:
    from sim.uranium.host import UraniumHost

    return UraniumHost(variant)


GAME = Game(
    name="uranium",
    title="Uranium",
    credit="Uranium is modelled from its French rule sheet, which names no author.",
    version=1,
    options=UraniumOptions,
    components={"deck": DECK, "board": BOARD},
    endings=ENDINGS,
    metrics=METRICS,
    length_option=None,
    settle=settle,
    doubts=doubts,
    engine=_engine,
    say_move=say_move,
    host=_host,
    sections=sections,
    has_points=False,
    tuning=TUNING,
)
