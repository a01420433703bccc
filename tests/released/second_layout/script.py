"""A program written against the release with the second layout. It must keep working as it is.

Run by that release in an empty folder, it made the database beside it and printed `printed.json`.
"""

import json
from pathlib import Path

import assay
from sim.games import find_game
from strategies.fitting import fit

# It began as a copy of a built-in strategy, and so imports what those did.
PLUG_IN = """
from sim.state import LegalMoves, SeatView
from sim.streams import Stream
from strategies.kit import Params

def choose(view: SeatView, moves: LegalMoves, params: Params, rng: Stream) -> int:
    return rng.integers(moves.scoring) if moves.scoring else 0
"""

Path("bot.py").write_text(PLUG_IN)
shared = {"games": 60, "log_moves": 2, "seed": 3}
cards = assay.run("casino", vary={"cards_per_turn": [1, "any"]}, name="cards", **shared)
rated = assay.tournament("uranium", ["careful", "greedy"], thresholds={"draws": 0.2}, **shared)
assay.run("casino", players="bot.py,greedy", precision="1%", **shared)
assay.name(2, "rated")
variant = find_game("casino").variant({})
printed = {
    "cards": cards.to_dict(),
    "frames": {
        name: getattr(rated, name).columns
        for name in ("arms", "metrics", "differences", "wins", "ratings", "games", "moves")
    },
    "ratings": rated.ratings.rows(),
    "compared": assay.compare("cards", 1).differences.height,
    "replay": assay.replay("rated", game=5),
    "runs": assay.runs().select("run", "name", "status", "games", "command").rows(),
    "sql": assay.sql("SELECT element, drawn FROM elements WHERE run = 1 ORDER BY ALL").rows(),
    "exported": [path.name for path in assay.export(1, format="csv")],
    "started": sorted(path.name for path in assay.init("mine") if path.suffix == ".csv"),
    "checked": [(each.kind, each.faults) for each in assay.check("mine/uranium/board.csv")],
    "fitted": list(fit(variant, 0, 0.001, 1).against),
}
print(json.dumps(printed, indent=1))
