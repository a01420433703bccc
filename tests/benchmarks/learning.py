"""How well `trained` plays, how fast, and what its training costs."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from assay.runner.learning import Training, train
from assay.runner.starts import shipped_player
from sim.games import find_game
from sim.model.knowledge import BEST_RESPONSE
from sim.play.workers import available_cores
from tests.benchmarks.speed import engine_rate, side_by_side
from tests.helpers.learners import TEST_GAMES, figures_with, wins_against
from tests.helpers.liars_dice import wins_of_best_response
from tests.helpers.own_games import EXAMPLES, HOLD_AT_20

ANY = {"cards_per_turn": "any"}
SHIPPED = [("casino", {}), ("casino", ANY), ("uranium", {})]
SEEDS = (1, 2, 3)


def named(game, settings):
    return " ".join([Path(game).stem, *(f"{key}={value}" for key, value in settings.items())])


def against(rival, deals):
    return f"against {Path(rival).stem}", partial(wins_against, rival=rival, deals=deals)


def first_seat(variant, player):
    return figures_with(variant, player, None, 50_000).seat_wins()[0].value


def win_rate(variant, player):
    return figures_with(variant, player, None, 20_000).metric("win_rate").value


def learned_response(_, player):
    wins = {match.by: match.wins.mean for match in player.challenge.matches}
    return wins.get(BEST_RESPONSE, max(wins.values()))


FIRST_SEAT = "first seat", first_seat
EXACT_RESPONSE = "exact best response", lambda _, player: wins_of_best_response(player.as_text())
MATCHES = [
    (EXAMPLES["draft"], {"seats": 3}, [against(TEST_GAMES / "draft_bot.py", 3000)]),
    (EXAMPLES["deck_builder"], {}, [against(TEST_GAMES / "deck_builder_bot.py", 2000)]),
    (EXAMPLES["whist"], {}, [against(TEST_GAMES / "whist_bot.py", 20_000)]),
    (EXAMPLES["coop"], {}, [("win rate", win_rate)]),
    (EXAMPLES["liars_dice"], {}, [EXACT_RESPONSE, FIRST_SEAT]),
    (TEST_GAMES / "five_bids.py", {}, [("challenger", learned_response), FIRST_SEAT]),
    (TEST_GAMES / "nim.py", {"last": 6}, [FIRST_SEAT]),
    (TEST_GAMES / "nim.py", {"last": 7}, [FIRST_SEAT]),
    (EXAMPLES["pig"], {}, [against("hold_at_20.py", 100_000)]),
    (EXAMPLES["scopa"], {}, [against("greedy", 2000)]),
    *((game, settings, [against("careful", 25_000)]) for game, settings in SHIPPED),
    ("casino", {"min_atoms": 1}, [against("careful", 25_000)]),
    ("casino", {**ANY, "refill": "one"}, [against("careful", 25_000)]),
]


def strength(matches=MATCHES):
    """Each game's figures for three players, trained as a run trains them."""
    Path("hold_at_20.py").write_text(HOLD_AT_20)
    for game, settings, measures in matches:
        variant = find_game(str(game)).variant(settings)
        trainings = [
            Training(variant, {}, 1, seed, shipped_player(variant, seed)) for seed in SEEDS
        ]
        train(replace(trainings[0], effort=0.001), 1)  # compiles
        started = time.process_time()
        with ThreadPoolExecutor(len(SEEDS)) as pool:
            threads = max(available_cores() // len(SEEDS), 1)
            players = list(pool.map(partial(train, threads=threads), trainings))
        seconds = (time.process_time() - started) / len(SEEDS)
        games = sum(player.games for player in players) / len(SEEDS)
        beaten = sum(player.challenge.is_beaten for player in players)
        detail = f"{beaten} beaten; each {games:,.0f} games in {seconds:.0f} CPU-seconds"
        for name, measure in measures:
            shares = ", ".join(f"{measure(variant, player):.1%}" for player in players)
            yield f"{named(game, settings)}: {name}", shares, detail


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
