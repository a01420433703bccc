"""Uranium under house rules. It is compiled only for a variant that has some."""

from sim.games.uranium.house import steps, views
from sim.games.uranium.options import SIDES
from sim.games.uranium.state import Uranium
from sim.house.rulebook import Adapter

ADAPTER = Adapter(
    Uranium,
    view_classes={
        "view": views.UraniumRuleView,
        "move": views.UraniumMove,
        "game": views.UraniumGame,
    },
    rows={
        "atom": lambda engine: engine.symbols,
        "card": lambda engine: [f"{side[0]}{value}" for side in SIDES for value in engine.values],
    },
    indexed_by={
        "hand": ["card"],
        "unseen": ["card"],
        "values": ["card"],
        "from_hand": ["card"],
        "protons": ["atom"],
        "neutrons": ["atom"],
        "star_given": ["atom"],
        "free": ["atom"],
    },
    details=frozenset(("hand", "unseen", "free")),
    second_stage=frozenset(("cards", "from_hand")),
    set_up=steps.set_up,
    list_moves=steps.list_moves,
    play=steps.play,
    determinize=steps.determinize,
)
