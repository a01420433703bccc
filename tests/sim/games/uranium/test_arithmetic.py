"""The atoms and cards that the engine lists, against a brute-force solver."""

import random

import pytest

from tests.helpers.uranium import GAME, atoms_listed, cards_listed, engine_for, own_values, position
from tests.plain.uranium import subsets, ways_to_build

TWELVE_VALUES = [1, 2, 3, 5, 7, 10, 13, 20, 31, 50, 64, 100]
SEVEN_STARS = [2, 3, 5, 7, 11, 16, 20]


def check_position(engine, protons, neutrons, stars, rng):
    hand, rules = {"protons": protons, "neutrons": neutrons}, engine.variant.rules
    ways = {atom["element"]: ways_to_build(atom, hand, stars, rules) for atom in engine.board}
    buildable = [symbol for symbol in ways if ways[symbol]]
    assert atoms_listed(position(engine, protons, neutrons, stars)) == buildable
    for move in rng.sample(range(len(buildable)), min(len(buildable), 5)):
        stepper = position(engine, protons, neutrons, stars)
        stepper.play(move)
        assert sorted(cards_listed(stepper)) == sorted(ways[buildable[move]])


@pytest.mark.parametrize(
    ("settings", "positions", "most_stars"),
    [
        ({}, 40, 5),
        ({"subtraction": False}, 30, 5),
        ({"stars_per_side": 1}, 30, 5),
        ({"stars_per_side": 2, "board": "weight"}, 20, 6),
        ({"hand_size": 1}, 20, 3),
        ({"hand_size": 6}, 4, 3),
        ({"hand_size": 10, "subtraction": False}, 2, 1),
        ({"hand_size": 6, **own_values(TWELVE_VALUES)}, 4, 2),
        ({"hand_size": 3, "stars_by_period": SEVEN_STARS, **own_values(TWELVE_VALUES)}, 15, 9),
        ({"stars_by_period": [999, 1000, 64, 64, 63, 63, 63], **own_values([1, 2, 99, 100])}, 8, 4),
    ],
)
@pytest.mark.slow
def test_random_positions_agree_with_brute_force(settings, positions, most_stars):
    rng, engine = random.Random(1), engine_for(settings)
    for number in range(positions):
        hands = [rng.choices(engine.values, k=engine.options.hand_size) for _ in range(2)]
        stars = rng.choices(engine.star_values, k=most_stars - number % (most_stars + 1))
        check_position(engine, *hands, stars, rng)


def test_seven_single_stars_on_a_full_board(full_board):
    engine = engine_for({"hand_size": 3, "stars_by_period": SEVEN_STARS, "board": full_board})
    check_position(engine, [2, 4, 5], [3, 4, 5], SEVEN_STARS, random.Random(2))
    assert "Og" in atoms_listed(position(engine, [2, 4, 5], [3, 4, 5], SEVEN_STARS))


def test_one_star_cannot_serve_both_sides():
    # Calcium is 20 and 20, which a 2 makes only with a star of 10.
    engine = engine_for({"hand_size": 1})
    assert "Ca" not in atoms_listed(position(engine, [2], [2], [10]))
    assert "Ca" not in atoms_listed(position(engine, [2], [2], [10, 5]))
    assert "Ca" in atoms_listed(position(engine, [2], [2], [10, 10]))


def test_cards_are_paired_only_if_the_stars_go_round():
    stepper = position(engine_for({"hand_size": 2}), [2, 4], [2, 4], [5, 10])
    stepper.play(atoms_listed(stepper).index("Ca"))
    assert ((2,), (4,)) in cards_listed(stepper)
    assert ((2,), (2,)) not in cards_listed(stepper)


def said(stepper, atom, cards):
    stepper.play(atoms_listed(stepper).index(atom))
    return GAME.say_move(stepper.tell(cards_listed(stepper).index(cards)))


def test_the_sheets_72():
    stepper = position(engine_for({"hand_size": 3}), [2, 2, 5], [5, 4, 4], [10, 20])
    assert said(stepper, "Hf", ((2, 2, 5), (4, 4, 5))) == (
        "builds Hf from protons (2 + 5) × 10 + 2 = 72 and neutrons 5 × 20 + 4 + 4 = 108"
    )


def test_the_uranium_example():
    stepper = position(engine_for({}), [4, 5, 2, 1], [3, 4, 5, 1], [10, 20])
    assert atoms_listed(stepper)[stepper.moves.goal] == "U"
    assert said(stepper, "U", ((2, 4, 5), (1, 3, 4, 5))) == (
        "builds U from protons (4 + 5) × 10 + 2 = 92 and neutrons (3 + 4) × 20 + 1 + 5 = 146"
    )


def test_the_simplest_factors_use_no_star_that_is_not_needed():
    stepper = position(engine_for({}), [1, 2, 3, 4], [1, 1, 5, 5], [5, 5, 10, 10])
    assert said(stepper, "Ne", ((1, 2, 3, 4), (5, 5))) == (
        "builds Ne from protons 1 + 2 + 3 + 4 = 10 and neutrons 5 + 5 = 10"
    )


def test_hydrogen_takes_no_neutrons_or_ones_that_cancel():
    stepper = position(engine_for({"hand_size": 2}), [1, 5], [3, 3], [])
    stepper.play(atoms_listed(stepper).index("H"))
    assert cards_listed(stepper) == [((1,), ()), ((1,), (3, 3))]


def test_the_longest_list_is_whole():
    protons, neutrons = TWELVE_VALUES[:6], TWELVE_VALUES[6:]
    engine = engine_for({"hand_size": 6, "swap": "always", **own_values(TWELVE_VALUES)})
    stepper = position(engine, protons, neutrons, [])
    stepper.play(stepper.state.n_moves - 1)
    swaps = sorted((p, n) for p in subsets(protons) for n in subsets(neutrons) if p or n)
    assert len(swaps) == 4095
    assert sorted(cards_listed(stepper)) == swaps
