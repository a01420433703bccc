"""Setting up games and positions, and random variants that between them use every option."""

from pathlib import Path

import numpy as np

from sim.compiled.jit import entry_point
from sim.elements import PERIODS
from sim.games import find_game
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.options import SIDES
from sim.model.plan import Arm
from sim.play.dealer import Dealer, Job
from sim.play.state import describe_moves, list_moves
from sim.play.stepper import Stepper
from strategies.preparation import prepare
from strategies.specs import read_strategy
from tests.plain import uranium as plain

GAME = find_game("uranium")


def engine_for(settings):
    return GAME.engine(GAME.variant(settings))


def sit_down(engine, seed=0, deal=0):
    stepper = Stepper(engine, [{}] * engine.variant.seats)
    stepper.deal(seed, deal)
    return stepper


def plain_twin(stepper):
    """The plain rules' game for a stepper that has just been dealt."""
    variant = stepper.engine.variant
    return plain.Uranium(variant.rules, variant.components["board"], **stepper.piles)


def play_chunk(engine, strategy, games, seed=0, logged_games=0):
    variant = engine.variant
    spec = read_strategy(strategy, variant, Path())
    arm = Arm(0, variant, (spec,) * variant.seats)
    job = Job(arm, engine, [prepare(spec, engine)] * variant.seats, seed, logged_games)
    return Dealer(job).play(range(games))


@entry_point
def look(state):
    list_moves(state)
    describe_moves(state)


def position(engine, protons, neutrons, stars):
    """The first turn, with seat 0 holding these cards and stars."""
    stepper = sit_down(engine)
    state = stepper.state
    for side, values in ((state.protons, protons), (state.neutrons, neutrons)):
        side.hands[0] = NO_CARDS
        for value in values:
            side.hands[0] = engine.handfuls.with_card[side.hands[0], engine.values.index(value)]
    for star, value in enumerate(engine.star_values):
        state.stars[0, star] = stars.count(value)
        state.stars_held[0] |= (stars.count(value) >= 1) << star
        state.stars_doubled[0] |= (stars.count(value) >= 2) << star
    look(state)
    return stepper


def atoms_listed(stepper):
    return [stepper.engine.symbols[atom] for atom in stepper.moves.atom if atom >= 0]


def by_side(view, copies):
    """Copies by card as (proton values, neutron values)."""
    parts = (np.split(row, [view.first_neutron_card]) for row in (view.values, copies))
    return tuple(tuple(np.repeat(*side).tolist()) for side in zip(*parts, strict=True))


def cards_listed(stepper):
    return [by_side(stepper.view, copies) for copies in stepper.moves.from_hand]


def own_values(values, copies=12):
    """Settings that replace the bundled piles with cards of these values."""
    counts = dict.fromkeys(range(1, 6), 0) | dict.fromkeys(values, copies)
    return {f"{side}.{value}": n for side in SIDES for value, n in counts.items()}


def write_full_board(folder):
    """All 118 elements, with made-up neutrons."""
    rows = ["element,period,protons,neutrons"]
    for period, symbols in enumerate(PERIODS, start=1):
        for symbol in symbols.split():
            rows.append(f"{symbol},{period},{len(rows)},{(len(rows) - 1) * 3 // 2}")
    (folder / "full.csv").write_text("\n".join(rows))
    return str(folder / "full.csv")


def random_settings(rng, full_board):
    settings = {
        "seats": rng.randint(2, 7),
        "hand_size": rng.choice([1, 2, 3, 3, 4, 4]),
        "pawns": rng.choice([1, 2, 4, 8, 118]),
        "goal": rng.choice(["U", "U", "Fe", "Ne", "Gd", "He"]),
        "stars_by_period": rng.choice(
            [[5, 5, 10, 10, 20, 20, 20], [3] * 7, [12, 2, 7, 2, 30, 7, 2]]
        ),
        "subtraction": rng.random() < 0.7,
        "swap": rng.choice(["when_stuck", "always"]),
        "stars_per_side": rng.choice(["any", "any", 1, 2]),
        "finish_round": rng.random() < 0.5,
        "tie_break": rng.choice(["draw", "fewest_protons"]),
        "max_turns": rng.choice([1, 9, 25, 40]),
        "board": rng.choice(["isotope", "weight", full_board]),
    }
    # Piles that the deal empties, or nearly, have their cards come round again at once.
    dealt = settings["seats"] * settings["hand_size"]
    small_piles = own_values([1, 2, 4, 7], -(-dealt // 4))
    return settings | rng.choice([{}, small_piles, {"protons.9": 6, "neutrons.2": 0}])
