"""The plain statements of the rules give the worked examples."""

import csv
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.helpers.processes import ROOT
from tests.plain.casino import Casino, atoms, higher_oxidations, is_higher
from tests.plain.measures import measures
from tests.plain.uranium import Uranium, sums, ways_to_build


def rows(name):
    text = (ROOT / "data" / name).read_text(encoding="utf-8")
    return [
        {key: int(cell) if cell.isdigit() else cell for key, cell in row.items()}
        for row in csv.DictReader(text.splitlines())
    ]


VALUES = {row["element"]: row["value"] for row in rows("casino/deck.csv")}
DECK = [row["element"] for row in rows("casino/deck.csv") for _ in range(row["count"])]
SUBSTANCES = tuple(row["formula"] for row in rows("casino/substances.csv"))
BOARD = rows("uranium/board.csv")
OXIDISERS = ("F", "O", "Cl", "S")
CASINO = {
    "seats": 2,
    "cards_per_turn": 1,
    "target": 100,
    "hand_size": 6,
    "table_cards": 1,
    "trick_bonus": 1,
    "atom_bonus": 1,
    "upgrade_bonus": 0,
    "dealer_opening": True,
    "upgrades": True,
    "closed_tricks": "leave",
    "max_open_tricks": "any",
    "refill": "full",
    "captures_per_turn": 1,
    "upgrade_rule": "oxidation",
    "min_atoms": 2,
    "min_table_cards": 0,
    "must_capture": False,
    "upgrade_steals": False,
    "oxidisers": OXIDISERS,
    "finish_round": False,
    "head_start": [],
    "price": {},
    "max_turns": 5000,
}
URANIUM = {
    "seats": 2,
    "hand_size": 4,
    "pawns": 8,
    "goal": "U",
    "stars_by_period": [5, 5, 10, 10, 20, 20, 20],
    "subtraction": True,
    "swap": "when_stuck",
    "stars_per_side": "any",
    "finish_round": False,
    "tie_break": "draw",
    "max_turns": 500,
}


def casino(first_hand, second_hand, table, **options):
    sizes = {"hand_size": len(first_hand.split()), "table_cards": len(table.split())}
    deck = f"{first_hand} {second_hand} {table}".split()
    return Casino(CASINO | sizes | options, VALUES, SUBSTANCES, deck)


def capture(substance, hand, points):
    return {"move": "capture", "substance": substance, "hand": hand, "points": points}


def build(atom, protons, neutrons):
    return {"move": "build", "atom": atom, "protons": protons, "neutrons": neutrons}


def test_brackets_multiply():
    assert atoms("Ca(OH)2") == {"Ca": 1, "O": 2, "H": 2}
    assert atoms("K4[Fe(CN)6]·3H2O") == {"K": 4, "Fe": 1, "C": 6, "N": 6, "H": 6, "O": 3}


def test_water_scores_12():
    assert capture("H2O", ["H"], 12) in casino("H", "Si", "H O").legal_moves()


def test_lime_scores_8_and_its_upgrade_scores_9_and_closes():
    game = casino("Ca Al", "O Si", "O")
    game.play(capture("CaO", ["Ca"], 8))
    game.play({"move": "upgrade", "trick": 0, "substance": "CaO2", "hand": ["O"], "points": 9})
    assert (game.scores, game.tricks, game.seat) == ([8, 9], {}, 1)
    assert [move["move"] for move in game.legal_moves()] == ["trail", "pass"]


@pytest.mark.parametrize(
    ("low", "high", "by_oxidation", "by_containing"),
    [
        ("CaO", "CaO2", True, True),
        ("FeO", "Fe2O3", True, True),
        ("FeS", "FeS2", True, True),
        ("O2", "O3", False, True),
        ("CaO", "CaCO3", False, True),
        ("Ca", "CaH2", False, True),
        ("CaO", "CaO", False, False),
    ],
)
def test_higher_oxidation(low, high, by_oxidation, by_containing):
    assert is_higher(low, high, "oxidation", OXIDISERS) == by_oxidation
    assert is_higher(low, high, "containing", OXIDISERS) == by_containing


def test_the_bundled_data_gives_the_stated_counts():
    higher = higher_oxidations(SUBSTANCES, "oxidation", OXIDISERS).values()
    assert (sum(map(len, higher)), sum(map(bool, higher))) == (261, 121)
    assert sum(not atoms(substance) <= Counter(DECK) for substance in SUBSTANCES) == 39


def test_the_dealer_opens_on_iron_but_not_on_oxygen():
    assert casino("H", "H", "O").turn == 1
    game = casino("H", "H", "Fe", target=8)
    game.play(capture("Fe", [], 8))
    assert (game.ending, game.winners, game.checkpoints) == ("target", [1], [(0, [0, 8])])
    assert measures(game, 4) == {"lead_changes": 0, "comeback": False, "decided_at": 1, "margin": 8}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cards_per_turn": "any", "captures_per_turn": "any", "upgrade_steals": True},
        {"closed_tricks": "return", "max_open_tricks": 1, "refill": "one", "finish_round": True},
        {"seats": 3, "target": 10_000, "must_capture": True},
    ],
)
def test_a_casino_game_ends_and_loses_no_card(options):
    rng = random.Random(0)
    game = Casino(CASINO | options, VALUES, SUBSTANCES, rng.sample(DECK, len(DECK)))
    while not game.ending:
        game.play(rng.choice(game.legal_moves()))
        assert game.all_cards() == Counter(DECK)
    seats = len(game.scores)
    assert [turn for turn, _ in game.checkpoints] == [*range(seats, game.turn, seats), game.turn]


def test_2_2_5_and_a_star_make_72():
    assert ((2, 2, 5), frozenset([10])) in sums((2, 2, 5), frozenset([10]), False)[72]


def test_uranium_is_built_with_two_stars():
    game = Uranium(URANIUM, BOARD, [4, 5, 2, 1] * 2, [3, 4, 5, 1] * 2)
    move = build("U", [[4, 10], [5, 10], [2, 1]], [[3, 20], [4, 20], [5, 1], [1, 1]])
    with pytest.raises(AssertionError, match="stars"):
        game.play(move)
    game.stars[0] = [10, 20]
    assert ((2, 4, 5), (1, 3, 4, 5)) in ways_to_build(BOARD[-1], game.hand, [10, 20], URANIUM)
    game.play(move)
    assert (game.ending, game.winners, game.checkpoints) == ("goal", [0], [(1, [92, 0])])


def test_one_star_cannot_serve_both_sides():
    neon, hand = {"protons": 10, "neutrons": 10}, {"protons": [1], "neutrons": [1]}
    assert ways_to_build(neon, hand, [10], URANIUM) == set()
    assert ways_to_build(neon, hand, [10, 10], URANIUM) == {((1,), (1,))}


def test_hydrogen_needs_no_neutrons_and_cards_may_cancel():
    ways = ways_to_build(BOARD[0], {"protons": [1, 5, 5], "neutrons": [2, 2]}, [], URANIUM)
    assert ways == {(p, n) for p in [(1,), (1, 5, 5)] for n in [(), (2, 2)]}


def test_a_builder_gains_a_star_and_a_stuck_player_swaps():
    game = Uranium(URANIUM | {"hand_size": 1}, BOARD, [2, 2, 3], [2, 2, 4])
    assert (game.buildable(), game.swaps()) == ({"He"}, set())
    game.play(build("He", [[2, 1]], [[2, 1]]))
    assert (game.stars, game.pawns, game.scores) == ([[5], []], [7, 8], [2, 0])
    assert game.hands[0] == {"protons": [3], "neutrons": [4]}
    assert game.swaps() == {((2,), ()), ((), (2,)), ((2,), (2,))}
    game.play({"move": "swap", "protons": [2], "neutrons": []})
    assert (game.turn, game.scoring_turns, game.checkpoints) == (3, 1, [(2, [2, 0])])


@pytest.mark.parametrize(
    ("history", "winners", "expected"),
    [
        ([[9, 0], [9, 9], [50, 40], [60, 70], [80, 80], [90, 101]], [1], (1, True, 8 / 12, 11)),
        ([[0, 0], [50, 50], [100, 60]], [0], (0, False, 1, 40)),
        ([[9, 0], [20, 10]], [0], (0, None, 2 / 4, 10)),
        ([[9, 0], [9, 60], [70, 70]], [0, 1], (1, None, None, 0)),
    ],
)
def test_measures(history, winners, expected):
    checkpoints = [(2 * n, scores) for n, scores in enumerate(history, start=1)]
    turn, scores = checkpoints[-1]
    game = SimpleNamespace(checkpoints=checkpoints, turn=turn, scores=scores, winners=winners)
    names = ("lead_changes", "comeback", "decided_at", "margin")
    assert measures(game, 50) == dict(zip(names, expected, strict=True))
