"""A designer's own piles, boards and options."""

import random

import pytest

from sim.errors import InputError
from sim.model.components import data_folder
from tests.helpers.uranium import GAME, engine_for, own_values, play_chunk, sit_down


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"goal": "Pu"}, "goal Pu is not on the board isotope.*heaviest is U"),
        ({"goal": "Uu"}, "Option goal: 'Uu' is not an element"),
        ({"seats": 7, "hand_size": 8}, "50 proton cards, but the deal takes 56"),
        ({"seats": 7, "neutrons": dict.fromkeys("123", 0)}, "20 neutron cards, but .* takes 28"),
        ({"protons.1": 10_000}, "10,040 proton cards; the limit is 10,000"),
        ({"stars_by_period": [5, 10]}, "each of the 7 periods .* but has 2"),
        ({"stars_by_period": [1] * 7}, "stars_by_period cannot be .* from 2 to 1,000"),
        ({"protons.five": 3}, "protons.five: after the dot comes a card's value"),
        ({"neutrons.101": 3}, "neutrons.101: .* from 1 to 100"),
        ({"seats": 8}, "from 2 to 7"),
        (own_values(range(1, 32)), "31 different card values; the limit is 30"),
        ({"hand_size": 8, **own_values(range(1, 13))}, "hand_size can be 7 at most, not 8"),
    ],
)
def test_wrong_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message):
        GAME.variant(settings)


def test_a_dotted_option_changes_one_pile_and_can_add_a_value():
    usual = sit_down(engine_for({})).piles
    changed = sit_down(engine_for({"protons.5": 2, "protons.40": 3})).piles
    assert sorted(changed["protons"]) == sorted([1, 2, 3, 4] * 10 + [5, 5, 40, 40, 40])
    assert changed["neutrons"] == usual["neutrons"] != usual["protons"]


def test_the_order_of_rows_changes_nothing(tmp_path):
    settings = {}
    for option, name in (("deck", "particles.csv"), ("board", "board.csv")):
        header, *rows = (data_folder() / "uranium" / name).read_text().splitlines()
        random.Random(0).shuffle(rows)
        (tmp_path / name).write_text("\n".join([header, *rows]))
        settings[option] = str(tmp_path / name)
    usual, mixed = (play_chunk(engine_for(each), "random", 50, 0, 50) for each in ({}, settings))
    assert all((usual.moves[name] == mixed.moves[name]).all() for name in usual.moves)


@pytest.mark.parametrize(
    ("deck_header", "board_header"),
    [
        ("Номинал;Протоны;Нейтроны", "Элемент;Период;Протоны;Нейтроны"),
        ("Valeur;Protons;Neutrons", "Symbole;Période;Nombre de protons;Nombre de neutrons"),
    ],
)
def test_russian_and_french_headings(deck_header, board_header, tmp_path):
    deck, board = tmp_path / "deck.csv", tmp_path / "board.csv"
    deck.write_text(f"{deck_header}\n7;9;8\n", encoding="utf-8")
    board.write_text(f"{board_header}\nLi;2;3;4\n", encoding="utf-8")
    settings = {"deck": str(deck), "board": str(board), "goal": "li", "stars_by_period": [2, 3]}
    assert GAME.variant(settings).components == {
        "deck": [{"value": 7, "protons": 9, "neutrons": 8}],
        "board": [{"element": "Li", "period": 2, "protons": 3, "neutrons": 4}],
    }


def test_atoms_are_listed_by_the_boards_own_weights(tmp_path):
    board = tmp_path / "board.csv"
    board.write_text("element,period,protons,neutrons\nH,1,9,0\nHe,1,2,2\nU,2,5,5\n")
    view = sit_down(engine_for({"board": str(board), "stars_by_period": [8, 3]})).view
    assert (view.protons.tolist(), view.neutrons.tolist(), view.goal) == ([2, 5, 9], [2, 5, 0], 1)
    assert view.star_values[view.star_given].tolist() == [8, 3, 8]
