"""The `GameSpec` of Uranium, through which the rest of Assay uses the game."""

from typing import Any

from sim.games.uranium.checks import doubts
from sim.games.uranium.components import BOARD, DECK, settle
from sim.games.uranium.metrics import METRICS
from sim.games.uranium.options import ENDINGS, SIDES, UraniumOptions
from sim.games.uranium.wording import say_move
from sim.model.game import GameSpec, Variant


def _engine(variant: Variant) -> Any:
    # Imported here so that reports and help do not wait for numba.
    from sim.games.uranium.engine import UraniumEngine

    return UraniumEngine(variant)


def _host(variant: Variant) -> Any:
    from sim.games.uranium.host import UraniumHost

    return UraniumHost(variant)


def _names(variant: Variant) -> dict[str, str]:
    values = [row["value"] for row in variant.components["deck"]]
    cards = {f"{value} {side}": f"a {side[:-1]} {value}" for value in values for side in SIDES}
    atoms = [] if "board" in variant.guessed_components else variant.components["board"]
    return cards | {a["element"]: f"{a['name']} {a['element']}" for a in atoms if a.get("name")}


GAME = GameSpec(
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
    names=_names,
    has_points=False,
    sheets={"atom": "board", "": "board"},
)
