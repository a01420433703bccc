"""How well `trained` plays, how fast, and what its training costs."""

import time
from pathlib import Path

from assay.runner.learning import Training, train
from assay.runner.starts import shipped_player
from sim.games import find_game
from tests.benchmarks.speed import engine_rate, side_by_side
from tests.helpers.games import figures_of, table_of
from tests.helpers.own_games import EXAMPLES as OWN_GAMES
from tests.helpers.own_games import HOLD_AT_20

ANY = {"cards_per_turn": "any"}
SHIPPED = [("casino", {}), ("casino", ANY), ("uranium", {})]
NEARBY = [("casino", {"min_atoms": 1}), ("casino", {**ANY, "refill": "one"})]


def named(game, settings):
    return " ".join([Path(game).stem, *(f"{key}={value}" for key, value in settings.items())])


def wins():
    Path("hold_at_20.py").write_text(HOLD_AT_20)
    matches = [
        *((game, settings, "trained", "careful", 50_000) for game, settings in SHIPPED + NEARBY),
        ("casino", {}, "trained[simulations=100]", "careful", 5000),
        (OWN_GAMES["pig"], {}, "trained", "hold_at_20.py", 50_000),
        (OWN_GAMES["scopa"], {}, "trained", "greedy", 5000),
        (OWN_GAMES["scopa"], {}, "trained", "ismcts[simulations=100]", 500),
    ]
    for game, settings, ours, theirs, deals in matches:
        table = table_of(find_game(game).variant(settings), [ours, theirs])
        share = figures_of(table, range(deals)).strategy_wins()[0]
        yield f"{ours} against {theirs}: {named(game, settings)}", share.in_full(), "of wins"


def speed():
    for game, settings in SHIPPED:
        for rival, games in (("careful", 2000), ("greedy", 50_000)):
            yield side_by_side(
                f"trained / {rival}: {named(game, settings)}",
                lambda g=game, s=settings: engine_rate(g, s, "trained", 5000),
                lambda g=game, s=settings, r=rival, n=games: engine_rate(g, s, r, n),
                "games",
                pairs=9,
            )


def training():
    own = [(OWN_GAMES[name], {}) for name in ("pig", "scopa")]
    for game, settings in SHIPPED + NEARBY + own:
        variant = find_game(game).variant(settings)
        start = shipped_player(variant, 0) if (game, settings) in NEARBY else ""
        train(Training(variant, {}, 0.001), 2)  # compiles
        cpu, wall = time.process_time(), time.monotonic()
        train(Training(variant, {}, start=start), 2)
        cost = f"{time.process_time() - cpu:.1f} CPU-seconds"
        yield f"training: {named(game, settings)}", cost, f"{time.monotonic() - wall:.1f} s on two"
