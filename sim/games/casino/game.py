"""The `GameSpec` of Chemical Casino, through which the rest of Assay uses the game."""

from collections.abc import Mapping
from typing import Any

from sim.games.casino.checks import doubts
from sim.games.casino.components import DECK, SUBSTANCES, settle
from sim.games.casino.formulas import atoms_of, with_subscripts
from sim.games.casino.metrics import METRICS
from sim.games.casino.options import ENDINGS, CasinoOptions
from sim.model.game import GameSpec, Variant


def _engine(variant: Variant) -> Any:
    # Imported here so that reports and help do not wait for numba.
    from sim.games.casino.engine import CasinoEngine

    return CasinoEngine(variant)


def _host(variant: Variant) -> Any:
    from sim.games.casino.host import CasinoHost

    return CasinoHost(variant)


def _say_move(move: Mapping[str, Any]) -> str:
    cards, made = " ".join(move["hand"]), with_subscripts(move.get("substance", ""))
    match move["move"]:
        case "capture":
            return f"captures {made} " + (f"with {cards}" if cards else "as the dealer's opening")
        case "upgrade":
            return f"upgrades trick {move['trick']} to {made} with {cards}"
        case "trail":
            return f"trails {cards}"
    return "passes"


def _names(variant: Variant) -> dict[str, str]:
    """What a report calls each substance.

    Ours are in English, and the formula says more, so only a designer's own names are used.
    """
    is_own = "substances" not in variant.guessed_components
    return {
        row["formula"]: (f"{row.get('name') or ''} ".lstrip() if is_own else "")
        + with_subscripts(row["formula"])
        for row in variant.components["substances"]
        if atoms_of(row["formula"]).total() > 1
    }


GAME = GameSpec(
    name="casino",
    title="Chemical Casino",
    credit="Chemical Casino is by Dmitry Lesnoy, with Olga Gulish as scientific consultant.",
    version=1,
    options=CasinoOptions,
    components={"deck": DECK, "substances": SUBSTANCES},
    endings=ENDINGS,
    metrics=METRICS,
    length_option="target",
    settle=settle,
    doubts=doubts,
    engine=_engine,
    say_move=_say_move,
    host=_host,
    names=_names,
    sheets={"element": "deck", "substance": "substances", "": "substances"},
    restrictions={
        "upgrades": "false denies the player upgrades.",
        "cards_per_turn": "Holds the player's captures to so many cards.",
    },
)
