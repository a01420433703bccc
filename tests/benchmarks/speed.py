"""Work per CPU-second, against tuned C, OpenSpiel and plain Python."""

import json
import random
import subprocess
import time
from functools import cache
from pathlib import Path
from statistics import median

import assay
from sim.games import find_game
from sim.model.components import data_folder
from tests.helpers.games import table_of
from tests.helpers.house_rules import EXAMPLES
from tests.helpers.own_games import EXAMPLES as OWN_GAMES
from tests.plain.casino import Casino
from tests.plain.test_examples import CASINO, DECK, SUBSTANCES, VALUES

HERE = Path(__file__).parent
CARD_RULES = (1, "any")

COPY_OF_GREEDY = """
def choose(view, moves, params, rng):
    best, ties = 0, 0
    for i in range(len(moves.points)):
        if moves.points[i] > moves.points[best]:
            best, ties = i, 0
        if moves.points[i] == moves.points[best]:
            ties += 1
    skip = rng.integers(ties)
    for i in range(best, len(moves.points)):
        if moves.points[i] == moves.points[best]:
            if skip == 0:
                return i
            skip -= 1
    return best
"""


def per_cpu_second(work):
    """`work` returns how much it did."""
    started = time.process_time()
    done = work()
    return done / (time.process_time() - started)


def side_by_side(measure, ours, theirs, unit, pairs=25):
    """Short pairs are the steadiest, since both halves meet the same load on the machine."""
    rates = [(ours(), theirs()) for _ in range(pairs)]
    ratio = median(a / b for a, b in rates)
    a, b = (median(column) for column in zip(*rates, strict=True))
    shown = f"{ratio:,.0f}×" if ratio > 50 else f"{ratio:.2f}×"
    return measure, shown, f"{a:,.0f} against {b:,.0f} {unit} per CPU-second"


@cache
def yardstick():
    subprocess.run(["cc", "-O3", "-march=native", HERE / "casino.c", "-o", "casino"], check=True)
    data = data_folder() / "casino"
    return ["./casino", data / "deck.csv", data / "substances.csv"]


def c_rate(strategy, cards, games=100_000):
    flags = ["--games", str(games), "--strategy", strategy, "--cards-per-turn", str(cards)]
    printed = subprocess.run([*yardstick(), *flags], capture_output=True, check=True).stdout
    return json.loads(printed)["games_per_cpu_second"]


def engine_rate(game, settings, strategy, games, counting="games"):
    table = table_of(find_game(game).variant(settings), [strategy])
    table.play(range(2))
    return per_cpu_second(lambda: int(table.play(range(games)).totals[counting].all.sum()))


def pipeline_rate(game, games, counting="games", players="greedy", **flags):
    """From the flags to the report, with default logging, in a process that has started."""

    def whole_run(n):
        Path("assay.duckdb").unlink(missing_ok=True)
        results = assay.run(
            game, players=players, games=n, threads=1, report="report.html", **flags
        )
        return results.sql(f"SELECT total FROM totals WHERE counter = '{counting}'").item()

    whole_run(10)
    return per_cpu_second(lambda: whole_run(games))


def engine_against_c():
    for strategy in ("greedy", "random"):
        for cards in CARD_RULES:
            yield side_by_side(
                f"engine with its counters / C: {strategy}, cards_per_turn={cards}",
                lambda s=strategy, c=cards: engine_rate(
                    "casino", {"cards_per_turn": c}, s, 100_000
                ),
                lambda s=strategy, c=cards: c_rate(s, c),
                "games",
            )


def pipeline_against_c():
    for strategy in ("greedy", "random"):
        for cards in CARD_RULES:
            flags = {"set": {"cards_per_turn": cards}, "players": strategy}
            yield side_by_side(
                f"whole pipeline / C: {strategy}, cards_per_turn={cards}",
                lambda flags=flags: pipeline_rate("casino", 2_000_000, **flags),
                lambda s=strategy, c=cards: c_rate(s, c, 1_000_000),
                "games",
                pairs=3,
            )


def fastest_card_game():
    from tests.benchmarks import openspiel_rate

    games = openspiel_rate.GAMES
    rounds = [{game: openspiel_rate.measure(game, 0.05)[0] for game in games} for _ in range(25)]
    return max(games, key=lambda game: median(rates[game] for rates in rounds))


def against_openspiel():
    from tests.benchmarks import openspiel_rate

    rival = fastest_card_game()

    def fastest():
        return openspiel_rate.measure(rival, 0.25)[0]

    for strategy in ("random", "greedy"):
        yield side_by_side(
            f"Casino's engine, {strategy} / OpenSpiel's fastest card game, {rival}",
            lambda s=strategy: engine_rate("casino", {}, s, 100_000, "decisions"),
            fastest,
            "decisions",
        )
    yield side_by_side(
        "Uranium's whole pipeline, four greedy seats / the same",
        lambda: pipeline_rate(
            "uranium", 1_000_000, "decisions", players="greedy", set={"seats": 4}
        ),
        fastest,
        "decisions",
        pairs=3,
    )
    for game in ("casino", "uranium"):
        yield side_by_side(
            f"ismcts in {game.title()} / OpenSpiel's on Oh Hell",
            lambda game=game: our_search_rate(game),
            openspiel_search_rate,
            "simulations",
            pairs=3,
        )


def our_search_rate(game, simulations=1000):
    """A decision with one option needs no search, and is not counted; nor is a second stage."""
    table = table_of(find_game(game).variant({}), [f"ismcts[simulations={simulations}]"], logged=30)
    table.play(range(1))

    def search():
        moves = table.play(range(30)).moves
        last = [*(moves["game"][:-1] != moves["game"][1:]), True]
        ends_at_once = [game == "uranium" and is_last for is_last in last]
        return simulations * sum(
            n > 1 and not skip for n, skip in zip(moves["options"], ends_at_once, strict=True)
        )

    return per_cpu_second(search)


def openspiel_search_rate(simulations=1000):
    import pyspiel

    game, rng = pyspiel.load_game("oh_hell"), random.Random(0)
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(
        0, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, simulations, -1, policy, False, False
    )

    def search():
        searches = 0
        for _ in range(3):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node() or len(state.legal_actions()) == 1:
                    state.apply_action(rng.choice(state.legal_actions()))
                else:
                    state.apply_action(bot.step(state))
                    searches += 1
        return searches * simulations

    return per_cpu_second(search)


def plug_ins_and_plain_rules():
    def built_in():
        return engine_rate("casino", {}, "greedy", 100_000)

    Path("compiled.py").write_text(COPY_OF_GREEDY)
    Path("plain.py").write_text(
        COPY_OF_GREEDY.replace("    best, ties = 0, 0", "    import math\n    best, ties = 0, 0")
    )
    for name, games in (("compiled", 100_000), ("plain", 1000)):
        yield side_by_side(
            f"a {name} plug-in copy of greedy / the built-in",
            lambda name=name, games=games: engine_rate("casino", {}, f"{name}.py", games),
            built_in,
            "games",
        )
    yield side_by_side("engine / the tests' plain-Python rules", built_in, plain_rate, "games", 3)


def house_rules():
    def no_rule():
        return engine_rate("casino", {}, "greedy", 100_000, "decisions")

    sweep = {"house_rules": EXAMPLES["sweep"]}
    yield side_by_side(
        "the house rule sweep / no rule",
        lambda: engine_rate("casino", sweep, "greedy", 100_000, "decisions"),
        no_rule,
        "decisions",
    )


def plain_rate(games=15):
    rng = random.Random(0)

    def play():
        for _ in range(games):
            game = Casino(CASINO, VALUES, SUBSTANCES, rng.sample(DECK, len(DECK)))
            while not game.ending:
                game.play(max(game.legal_moves(), key=lambda move: move["points"]))
        return games

    Casino(CASINO, VALUES, SUBSTANCES, DECK)
    return per_cpu_second(play)


def own_games():
    from tests.benchmarks import openspiel_rate

    rival = fastest_card_game()
    yield side_by_side(
        "Pig in one file, whole pipeline, random / OpenSpiel's Pig",
        lambda: pipeline_rate(OWN_GAMES["pig"], 1_000_000, players="random"),
        lambda: openspiel_rate.measure("pig", 1)[1],
        "games",
        pairs=5,
    )
    yield side_by_side(
        f"Scopa in one file, the same / OpenSpiel's fastest card game, {rival}",
        lambda: pipeline_rate(OWN_GAMES["scopa"], 200_000, "decisions", players="random"),
        lambda: openspiel_rate.measure(rival, 1)[0],
        "decisions",
        pairs=5,
    )
    for name in ("spades", "goofspiel"):
        path = str(HERE.parent / "games" / f"{name}.py")
        yield side_by_side(
            f"{name.title()} in one file, whole pipeline, random / OpenSpiel's",
            lambda path=path: pipeline_rate(path, 400_000, players="random"),
            lambda name=name: openspiel_rate.measure(name, 1)[1],
            "games",
            pairs=5,
        )
    yield side_by_side(
        "Casino in one file / the built-in, engine, greedy",
        lambda: engine_rate(OWN_GAMES["chemical_casino"], {}, "greedy", 3000),
        lambda: engine_rate("casino", {}, "greedy", 100_000),
        "games",
        pairs=5,
    )
