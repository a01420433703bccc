import pytest

from sim.games.uranium.wording import say_move, write_sum


@pytest.mark.parametrize(
    ("laid", "written"),
    [
        ([[3, 1]], "3"),
        ([[4, 10]], "4 × 10 = 40"),
        ([[2, 1], [4, 10], [5, 10]], "(4 + 5) × 10 + 2 = 92"),
        ([[1, -1], [5, 20], [5, 1], [4, 1]], "5 × 20 + 5 + 4 − 1 = 108"),
        ([[2, -10], [5, 10]], "(5 − 2) × 10 = 30"),
        ([[4, 20], [2, -5], [3, -5]], "4 × 20 − (2 + 3) × 5 = 55"),
        ([[4, 20], [2, 5], [3, -5]], "4 × 20 − (3 − 2) × 5 = 75"),
        ([[1, -20], [5, 10], [2, 1]], "5 × 10 − 1 × 20 + 2 = 32"),
        ([[3, -1], [3, 1]], "3 − 3 = 0"),
    ],
)
def test_sums_are_written_as_a_person_would(laid, written):
    assert write_sum(laid) == written


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ({"move": "build", "atom": "H"}, "builds H"),
        (
            {"move": "build", "atom": "H", "protons": [[1, 1]], "neutrons": []},
            "builds H from protons 1",
        ),
        ({"move": "swap"}, "swaps cards"),
        ({"move": "swap", "protons": [], "neutrons": [4]}, "swaps neutrons 4"),
        ({"move": "swap", "protons": [1, 1], "neutrons": [4]}, "swaps protons 1 1 and neutrons 4"),
    ],
)
def test_moves_in_words(move, words):
    assert say_move(move) == words
