"""Casino under house rules. It is compiled only for a variant that has some."""

from sim.games.casino.house import steps, views
from sim.games.casino.state import Casino
from sim.house.rulebook import Adapter

ADAPTER = Adapter(
    Casino,
    view_classes={"view": views.CasinoRuleView, "move": views.CasinoMove, "game": views.CasinoGame},
    rows={
        "element": lambda engine: engine.chemistry.elements,
        "substance": lambda engine: engine.chemistry.formulas,
    },
    indexed_by={
        "hand": ["element"],
        "table": ["element"],
        "unseen": ["element"],
        "values": ["element"],
        "atomic_numbers": ["element"],
        "from_hand": ["element"],
        "from_table": ["element"],
        "hands": [None, "element"],
        "prices": ["substance"],
        "upgrade_starts": ["substance"],
        "atoms": ["substance", "element"],
    },
    details=frozenset(("unseen", "trick_number", "trick_substance", "trick_owner", "trick_points")),
    second_stage=frozenset(),
    set_up=steps.set_up,
    list_moves=steps.list_moves,
    play=steps.play,
    determinize=steps.determinize,
)
